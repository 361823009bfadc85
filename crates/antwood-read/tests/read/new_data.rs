//! Reading new data for a fitted model.

use antwood_core::ColumnSpec;
use antwood_read::{InferenceBatch, read_new_data};

use crate::*;

/// Reads `new_data` for a model whose column `x` was trained on `training_cells`.
fn read_for_model(
    training_cells: &str,
    new_data: &str,
    passthrough_names: &[String],
) -> Result<InferenceBatch> {
    let kind = read_contents(build_column_file(training_cells)).table.column("x").unwrap().values.kind();
    let specs =
        [ColumnSpec { name: "x".into(), kind, had_gaps: false, gap_spellings: Vec::new(), is_binary: false }];
    read_new_data(create_file(new_data).path(), &ReadOptions::default(), &specs, passthrough_names)
}

#[test]
fn kinds_and_spellings_come_from_the_model() {
    for (training_cells, new_data, expected) in [
        ("1|b|c", "1|1.0|2", "categories: 1|1|2"),
        ("01234|20456", "1234|20456", "categories: 01234|20456"),
        ("yes|no", "TRUE| No|0|NA", "categories: yes|no|no|~"),
        ("EU|NA", "NA|eu|None|Asia", "categories: NA|EU|~|Asia"),
        ("AA|Aa|aa", "aA|aa", "categories: aA|aa"),
        ("1|2", "NA|00012", "numbers: ~|12"),
        ("1.5|2", "2,5", "numbers: 2.5"),
        ("2024-01-01", "31.01.2024", "dates: 2024-01-31"),
    ] {
        assert_eq!(
            format_column(
                &read_for_model(training_cells, &build_column_file(new_data), &[]).unwrap().table,
                "x"
            ),
            expected
        );
    }
}

#[test]
fn a_category_does_not_depend_on_other_cells() {
    for new_data in ["x,n\n-,1\na,2\n", "x,n\n-,1\na,-\n"] {
        assert_eq!(
            format_column(&read_for_model("a|b", new_data, &[]).unwrap().table, "x"),
            "categories: ~|a"
        );
    }
}

#[test]
fn only_the_model_columns_can_cause_errors() {
    assert_eq!(read_for_model("1|2", "d,x\n01/02/2024,1\n", &[]).unwrap().table.rows(), 1);
    assert_error_contains(read_for_model("1|2", "y,x\n1,many\n", &[]), &["line 2", "\"x\"", "not a number"]);
    assert_error_contains(read_for_model("1|2", "y,z\n1,2\n", &[]), &["no column \"x\""]);
    assert_error_contains(read_for_model("2024-01-01", "x\n45352\n", &[]), &["line 2", "serial number"]);
}

#[test]
fn empty_rows_keep_their_position() {
    for (new_data, expected) in [
        ("x,y\n1,2\n,\n\n3,4\n,\n", "1|~|3"),
        ("x\n1\n\n3\n\"\"\n\n", "1|~|3|~"),
        ("x\r\n\r\n3\r\n", "~|3"),
        ("x,y\n", ""),
    ] {
        assert_eq!(
            format_column(&read_for_model("1|2", new_data, &[]).unwrap().table, "x"),
            format!("numbers: {expected}")
        );
    }
    let without_columns =
        read_new_data(create_file("a,b\n1,2\n3,4\n").path(), &ReadOptions::default(), &[], &[]);
    assert_eq!(without_columns.unwrap().table.rows(), 2);
}

#[test]
fn passthrough_columns_are_not_parsed() {
    let batch = read_for_model("1|2", "key,x\n007,1.50\n NA,2\n", &["key".into(), "x".into()]).unwrap();
    let passthrough = Table::new(batch.passthrough_columns).unwrap();
    assert_eq!(format_column(&passthrough, "key"), "categories: 007| NA");
    assert_eq!(format_column(&passthrough, "x"), "categories: 1.50|2");
}
