//! ARFF.

use crate::*;

pub const SAMPLE_FILE: &str = "% remark\n@RELATION r\n@attribute 'a b' REAL\n@attribute kind {1, '?', \"it's\", A, a}\n\
    @attribute day date \"dd/MM/yyyy HH:mm\"\n@attribute text string\n@data\n\
    1.5,'?','02/01/2024 10:30','say \\'hi\\'' % remark\n?,?,?,?\n\n{0 -2, 2 ?, 3 x}, {2.5}\n{1 A, 2 ?}\n";

#[test]
fn dense_and_sparse_rows_are_read() {
    let reading =
        read_table(create_file(SAMPLE_FILE).path(), &ReadOptions::default(), &Roles::default()).unwrap();
    assert_eq!(reading.weight.as_deref(), Some("instance_weight"));
    let table = reading.table;
    assert_eq!(format_column(&table, "a b"), "numbers: 1.5|~|-2|0");
    assert_eq!(format_column(&table, "kind"), "categories: ?|~|1|A");
    assert_eq!(format_column(&table, "day"), "dates: 2024-01-02 10:30|~|~|~");
    assert_eq!(format_column(&table, "text"), "categories: say 'hi'|~|x|~");
    assert_eq!(format_column(&table, "instance_weight"), "numbers: 1|1|2.5|1");
    assert!(table.locate(2, "kind").contains("line 11"));
}

#[test]
fn dates_follow_their_pattern() {
    for (pattern, text, expected) in [
        ("", "2024-03-01T08:15:00", "dates: 2024-03-01 08:15"),
        ("yyyy-MM", "2024-03", "dates: 2024-03-01"),
        ("yyyyMMdd", "20240301", "dates: 2024-03-01"),
        ("'d MMM yy h:mm a Z'", "'1 Mar 24 2:00 PM +0100'", "dates: 2024-03-01 13:00"),
        ("HH:mm:ss.SSS", "08:15:00.250", "times of day: 08:15:00.25"),
    ] {
        let table = read_contents(format!("@relation r\n@attribute x date {pattern}\n@data\n{text}\n")).table;
        assert_eq!(format_column(&table, "x"), expected);
    }
}

#[test]
fn invalid_rows_are_rejected() {
    for (row, fragment) in [
        ("1,a,surplus", "3 values"),
        (",a", "1 value"),
        ("one,a", "not a number"),
        ("1,A", "declared"),
        ("1,'a", "quote"),
        ("{1 a, 0 1}", "rising"),
        ("{2 a}", "rising"),
    ] {
        let text = format!("@relation r\n@attribute x numeric\n@attribute y {{a}}\n@data\n{row}\n");
        assert_error_contains(read_with_options(text, &[]), &["line 5", fragment]);
    }
    assert_error_contains(
        read_with_options("@relation r\n@attribute bag relational\n", &[]),
        &["line 2", "flatten"],
    );
}
