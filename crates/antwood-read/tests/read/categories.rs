//! Categorical columns.

use antwood_core::{Categories, Matching};

use crate::*;

pub fn get_categories(reading: &Reading) -> &Categories {
    let Values::Categories(categories) = &reading.table.column("x").unwrap().values else {
        panic!("{reading:?}")
    };
    categories
}

#[test]
fn spellings_merge_into_the_most_frequent() {
    assert_eq!(parse_column("Red| red|Red |RED|blue"), "categories: Red|Red|Red|Red|blue");
    assert_eq!(parse_column("café|cafe\u{301}|a\u{a0}b|a b"), "categories: café|café|a b|a b");
    assert_eq!(parse_column("north|north.|south"), "categories: north|north|south");
    assert_eq!(parse_column("yes|Y|1|no|yes|no|FALSE"), "categories: yes|yes|yes|no|yes|no|no");
    assert_eq!(parse_column("TRUE|FALSE"), "categories: true|false");
    assert_eq!(parse_column("T|F|N"), "categories: T|F|N");
    assert_eq!(
        format_column(&read_with_target("x", build_column_file("True|False")).unwrap().table, "x"),
        "categories: True|False"
    );
}

#[test]
fn case_is_kept_if_it_is_the_only_difference_or_on_request() {
    let merged = read_contents(build_column_file("a|A|b"));
    assert_eq!(get_categories(&merged).matching, Matching::IgnoreCase);
    assert_has_note(&merged.notes, "`keep_case`");
    for reading in [
        read_contents(build_column_file("AA|Aa|aa")),
        read_with_options(build_column_file("a|A|b"), &[("keep_case", "true")]).unwrap(),
    ] {
        assert_eq!(
            (get_categories(&reading).levels.len(), get_categories(&reading).matching),
            (3, Matching::Exact)
        );
    }
}

#[test]
fn na_is_missing_only_if_a_numeric_column_uses_it() {
    assert_eq!(parse_column("NA|None|low|?|"), "categories: NA|None|low|~|~");
    let table = read_contents("mass,sex,region\nNA,NA,EU\n3,male,NA\n4,female,APAC\n").table;
    assert_eq!(format_column(&table, "sex"), "categories: ~|male|female");
    assert_eq!(format_column(&table, "region"), "categories: EU|NA|APAC");
    let labels = read_with_target("y", "x,y\nNA,None\n2,NA\n3,\n").unwrap().table;
    assert_eq!(format_column(&labels, "y"), "categories: None|NA|~");
}

#[test]
fn declared_categories_keep_their_spelling() {
    let reading =
        read_with_options(build_column_file("1.0|1|007|a|A|NA"), &[("column_type", "x=category")]).unwrap();
    assert_eq!(format_column(&reading.table, "x"), "categories: 1.0|1|007|a|A|NA");
    assert_error_contains(
        read_with_options("a,b\n1,2\n", &[("column_type", "c=date")]),
        &["`column_type`", "no column \"c\""],
    );
}

#[test]
fn a_long_numeric_column_provides_missing_tokens_and_decimal_mark_to_other_columns() {
    let reading =
        read_contents(format!("n;c;x\n{}none;none;1.234\n", "1,5;a;1.234\n2;b;2.345\n".repeat(1500)));
    assert!(
        format_column(&reading.table, "c").ends_with("a|b|~")
            && format_column(&reading.table, "x").ends_with("2345|1234")
    );
}
