//! Numbers, dates and times.

use crate::*;

#[test]
fn formatted_numbers_are_parsed() {
    for (cells, expected) in [
        ("1.0000000000000002|16777217|1e300|-inf|Infinity", "1.0000000000000002|16777217|1e300|-inf|inf"),
        ("1|NA|n/a|?||#DIV/0!|-|NULL| 2 ", "1|~|~|~|~|~|~|~|2"),
        ("1,234.5|12,34,567|7", "1234.5|1234567|7"),
        ("1.234,5|0,25|1.000", "1234.5|0.25|1000"),
        ("1\u{a0}234,5|1'000", "1234.5|1000"),
        ("$5|-$2.50|$-3|($1,200.00)|4", "5|-2.5|-3|-1200|4"),
        ("5 €|2,5 €", "5|2.5"),
        ("12%|0.7 %|0", "0.12|0.007|0"),
        ("−4|5-|１２", "-4|-5|12"),
        ("36 months|60 months", "36|60"),
        ("1.234|2.500", "1.234|2.5"),
        ("01|02|0830", "1|2|830"),
    ] {
        assert_eq!(parse_column(cells), format!("numbers: {expected}"));
    }
}

#[test]
fn codes_and_scales_stay_categories() {
    for cells in ["01234|20456", "1st|2nd|3rd", "1|2|2|1|1|3+|3+", "1.2.10|1.3.11", "2011-12|2012-13|2013-14"]
    {
        assert_eq!(parse_column(cells), format!("categories: {cells}"));
    }
    assert_has_note(&read_contents(build_column_file("1|2|a|b|c")).notes, "read as categories");
    assert_eq!(
        format_column(&read_with_target("x", build_column_file("1 star|2 star")).unwrap().table, "x"),
        "categories: 1 star|2 star"
    );
}

#[test]
fn an_invalid_token_is_rejected_with_its_line() {
    let text = build_column_file("1.5|2|about 3|4");
    assert_error_contains(
        read_with_options(&text, &[]),
        &["line 4", "\"x\"", "about 3", "`missing` = \"about 3\"", "`column_type` = \"x=category\""],
    );
    assert_eq!(
        format_column(&read_with_options(&text, &[("missing", "about 3")]).unwrap().table, "x"),
        "numbers: 1.5|2|~|4"
    );
    let roles = Roles { ignore: &["x".to_owned()], ..Roles::default() };
    let reading = read_table(create_file(&text).path(), &ReadOptions::default(), &roles).unwrap();
    assert_eq!((list_names(&reading.table), reading.columns()[0].read_as), (vec!["other"], "unread"));

    let mostly_unparsed: Vec<String> =
        (0..60).map(|row| if row % 3 == 0 { row.to_string() } else { "<LOD".into() }).collect();
    for cells in ["5 kg|6 kg|7 lb", "5%|6%|0.07", "$5|$6|€7", "1.5|2,5", &mostly_unparsed.join("|")] {
        assert_error_contains(read_with_options(build_column_file(cells), &[]), &["line", "\"x\""]);
    }
}

#[test]
fn other_columns_resolve_an_ambiguous_decimal_mark() {
    assert_eq!(format_column(&read_contents("x;y\n1.234;0,5\n2.000;1\n").table, "x"), "numbers: 1234|2000");
    assert_eq!(format_column(&read_contents("x;y\n1.234;0.5\n2.000;1\n").table, "x"), "numbers: 1.234|2");
    assert_eq!(format_column(&read_contents("x,y\n\"1,234\",5\n12,1\n").table, "x"), "numbers: 1234|12");
    for text in ["x;y\n1.234;5\n", "x;y\n1,234;5\n", "x\ty\n1,234\t5\n"] {
        assert_error_contains(read_with_options(text, &[]), &["line 2", "`decimal`"]);
    }
    assert_eq!(
        format_column(&read_with_options("x;y\n1.234;5\n", &[("decimal", "comma")]).unwrap().table, "x"),
        "numbers: 1234"
    );
}

#[test]
fn a_number_can_be_a_missing_token() {
    let reading = read_with_options(build_column_file("1|-999|-999.0"), &[("missing", "-999")]).unwrap();
    assert_eq!(format_column(&reading.table, "x"), "numbers: 1|~|~");
}

#[test]
fn integers_that_lose_precision_get_a_note() {
    assert_has_note(&read_contents(build_column_file("1|9007199254740993")).notes, "2^53");
    assert!(read_contents(build_column_file("1|9007199254740992|1e300")).notes.is_empty());
}

#[test]
fn common_date_formats_are_parsed() {
    for cells in [
        "2024-01-31|2024-02-03 14:30",
        "2024/1/31|2024-02-03T14:30:00Z",
        "31/01/2024|03/02/2024 14:30",
        "1/31/24|2/3/24 2:30 PM",
        "31.01.2024|03.02.2024 14:30:00",
        "31-Jan-24|Sat, 3 Feb 2024 16:30:00 +0200",
        "January 31st, 2024|2024-02-03T09:00-05:30",
    ] {
        assert_eq!(parse_column(cells), "dates: 2024-01-31|2024-02-03 14:30");
    }
    assert_eq!(parse_column("2024-01|NA|2024-02"), "dates: 2024-01-01|~|2024-02-01");
    assert_eq!(parse_column("9:05|12:00 AM|23:59:59.5"), "times of day: 09:05|00:00|23:59:59.5");
    assert_error_contains(
        read_with_options(build_column_file("2024-01-01|2024-02-30|2024-03-01"), &[]),
        &["line 3", "not a date"],
    );
}

#[test]
fn an_ambiguous_date_order_is_an_error() {
    let text = build_column_file("01/01/2024|01/02/2024");
    assert_error_contains(read_with_options(&text, &[]), &["line 3", "`date_order`"]);
    let month_first = read_with_options(&text, &[("date_order", "mdy")]).unwrap();
    assert_eq!(format_column(&month_first.table, "x"), "dates: 2024-01-01|2024-01-02");
    assert_eq!(format_column(&read_contents("x,y\n01/02/2024,25/12/2024\n").table, "x"), "dates: 2024-02-01");
}
