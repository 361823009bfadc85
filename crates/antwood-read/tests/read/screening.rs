//! Columns that screening excludes, and similar ones that it keeps.

use antwood_core::Column;
use antwood_read::{Frame, Role};

use crate::*;

/// The reason for excluding `column` as the first of two inputs, if any.
fn find_exclusion_reason(column: Column) -> Option<String> {
    let mut frame = Frame::new("frame", column.values.rows());
    frame.push(&column.name, column.values).unwrap();
    frame.push("other", Values::Numbers(vec![1.0; frame.rows()])).unwrap();
    frame.read_table(&ReadOptions::default(), &Roles::default()).unwrap().columns().remove(0).reason
}

fn screen_sequence(name: &str, start: u32, step: u32) -> Option<String> {
    find_exclusion_reason(Column::numbers(name, (0..50).map(|row| f64::from(start + step * row))))
}

fn screen_text(row_count: usize, format_cell: impl Fn(usize) -> String) -> Option<String> {
    let cells: Vec<String> = (0..row_count).map(format_cell).collect();
    find_exclusion_reason(Column::categories("c", cells.iter().map(String::as_str)))
}

#[test]
fn row_numbers_and_identifiers_are_excluded() {
    for (name, start, step) in [
        ("id", 7, 13),
        ("PassengerId", 892, 1),
        ("column1", 0, 1),
        ("patient", 1, 1),
        ("Account No.", 500_000, 37),
    ] {
        assert_eq!(screen_sequence(name, start, step), Some("it identifies the rows".into()), "{name}");
    }
}

#[test]
fn unique_quantities_are_kept() {
    for (name, start, step) in [
        ("year", 1970, 1),
        ("dose", 0, 1),
        ("x", 0, 1),
        ("paid", 7, 13),
        ("heat index", 60, 2),
        ("day_no", 1, 1),
    ] {
        assert_eq!(screen_sequence(name, start, step), None, "{name}");
    }
    assert_eq!(
        find_exclusion_reason(Column::numbers("store_id", (0..50).map(|row| f64::from(row % 4)))),
        None
    );
}

#[test]
fn high_cardinality_text_is_excluded() {
    assert_eq!(screen_text(50, |row| format!("c{row}")), Some("it identifies the rows".into()));
    assert_eq!(
        screen_text(50, |row| format!("the parcel came {} days late", row % 30)),
        Some("it is free text".into())
    );
    assert_eq!(
        screen_text(9000, |row| format!("c{}", row % 3000)),
        Some("it has 3,000 different values".into())
    );
    assert_eq!(screen_text(50, |row| format!("I agree with it {} times", row % 5)), None);
    assert_eq!(screen_text(5, |row| format!("c{row}")), None);
}

#[test]
fn an_exclusion_is_reported_and_can_be_overridden() {
    let text = "id,gone,x,c\n1,,5,a\n2,,,b\n3,,7.5,b\n";
    let reading = read_contents(text);
    assert_eq!(list_names(&reading.table), ["x", "c"]);
    assert_has_note(&reading.notes, "`use_column` = \"id\"");
    let [id, empty, x, c] = &reading.columns()[..] else { panic!() };
    assert_eq!((id.role, empty.role, x.role), (Role::Unused, Role::Unused, Role::Input));
    assert_eq!((x.missing, x.distinct, x.range.clone()), (1, 2, Some(("5".into(), "7.5".into()))));
    assert_eq!(c.commonest, [("b".into(), 2), ("a".into(), 1)]);
    assert_eq!(
        list_names(&read_with_options(text, &[("use_column", "id")]).unwrap().table),
        ["id", "x", "c"]
    );
    assert_eq!(list_names(&read_with_target("id", text).unwrap().table), ["id", "x", "c"]);
}
