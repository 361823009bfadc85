//! The schema file.

use antwood_core::{Categories, Ramp};

use crate::categories::get_categories;
use crate::*;

fn read_with_schema(text: &str, schema: impl AsRef<[u8]>) -> Result<Reading> {
    read_with_options(text, &[("schema", create_file(schema).path().to_str().unwrap())])
}

#[test]
fn a_schema_declares_level_orders_missing_tokens_and_terms() {
    let schema = "[columns.x]\norder = ['low', 'mid', 'high']\n\
                  [columns.heat]\nmissing = [0]\nterms.fever = { rises = [37.5, 39] }\n";
    let reading = read_with_schema("x,heat\nHigh,38\nlow,0\nNA,36\n", schema).unwrap();
    assert!(get_categories(&reading).ordered);
    assert_eq!(get_categories(&reading).codes, [2, 0, Categories::MISSING]);
    assert_eq!(format_column(&reading.table, "heat"), "numbers: 38|~|36");
    let term = &reading.table.column("heat").unwrap().terms[0];
    assert_eq!((term.word.as_str(), term.rises), ("fever", Some(Ramp { from: 37.5, to: 39.0 })));
    assert_error_contains(read_with_schema("x,heat\nhuge,38\n", schema), &["line 2", "huge", "`schema`"]);
}

#[test]
fn terms_are_sorted_by_label_and_accept_integer_bounds() {
    let schema = "[columns.x.terms]\nwarm.rises = [2, 3]\ncold.falls = [-1, 0x10]\nHot.rises = [4, 5.5]\n";
    let table = read_with_schema("x,y\n1,2\n", schema).unwrap().table;
    let terms = &table.column("x").unwrap().terms;
    let actual: Vec<_> = terms.iter().map(|term| (term.word.as_str(), term.rises, term.falls)).collect();
    let create_ramp = |from, to| Some(Ramp { from, to });
    let expected = [
        ("Hot", create_ramp(4.0, 5.5), None),
        ("cold", None, create_ramp(-1.0, 16.0)),
        ("warm", create_ramp(2.0, 3.0), None),
    ];
    assert_eq!(actual, expected);
}

#[test]
fn columns_are_applied_in_sorted_key_order() {
    // Both keys match column x, and lowercase sorts last.
    let schema = "[columns.x]\ntype = 'category'\n[columns.X]\ntype = 'number'\n";
    assert_eq!(format_column(&read_with_schema("x,y\n1,2\n", schema).unwrap().table, "x"), "categories: 1");
}

#[test]
fn levels_can_be_integers() {
    let schema = "[columns.x]\norder = [3, 'two', -1, 1_000]\nmissing = [-99]\n";
    let reading = read_with_schema("x,y\n1000,a\n3,a\n-99,a\ntwo,a\n", schema).unwrap();
    assert_eq!(get_categories(&reading).levels, ["3", "two", "-1", "1000"]);
    assert_eq!(get_categories(&reading).codes, [3, 0, Categories::MISSING, 1]);
}

#[test]
fn equivalent_toml_forms_give_the_same_table() {
    let read_columns = |schema: &str| read_with_schema("x,y\n1,2\n", schema).unwrap().table.into_columns();
    let expected = read_columns("[columns.x.terms.mid]\nrises = [1, 2]\nfalls = [3, 4]\n");
    for schema in [
        "columns.x.terms.mid = { falls = [3.0, 4.0], rises = [1.0, 2.0] }",
        "[columns]\r\n\"x\" = {\r\n  terms.mid = { rises = [1, 2], falls = [3, 4] },\r\n}\r\n",
        "columns.x.terms.mid = [[1, 2], [3, 4]]",
        "columns.x = ['number', [], [], { mid = [[1, 2], [3, 4]] }]",
    ] {
        assert_eq!(read_columns(schema), expected, "{schema}");
    }
    for schema in ["", "[columns]", "[columns.x]"] {
        assert_eq!(read_columns(schema), read_contents("x,y\n1,2\n").table.columns(), "{schema}");
    }
}

#[test]
fn a_byte_order_mark_selects_the_encoding() {
    let schema = "\u{feff}[columns.x]\norder = ['été', 'hiver']\n";
    let encode_utf16 = |to_bytes: fn(u16) -> [u8; 2]| schema.encode_utf16().flat_map(to_bytes).collect();
    for bytes in [schema.as_bytes().to_vec(), encode_utf16(u16::to_le_bytes), encode_utf16(u16::to_be_bytes)]
    {
        let reading = read_with_schema("x,y\nhiver,1\nété,2\n", bytes).unwrap();
        assert_eq!(get_categories(&reading).codes, [1, 0]);
    }
    let latin1 = b"[columns.x]\norder = ['\xe9t\xe9']\n";
    assert_error_contains(read_with_schema("x,y\n1,2\n", latin1), &["line 2", "not UTF-8"]);
}

#[test]
fn syntax_errors_unknown_keys_and_wrong_types_report_their_line() {
    let deeply_nested = format!("a = {}", "[".repeat(100_000));
    for (schema, line, fragment) in [
        ("[columns.x]\nodrer = ['a']", 2, "unknown key \"odrer\""),
        ("\n\n[column.x]\ntype = 'date'", 3, "unknown key \"column\""),
        ("[columns.x.terms.hot]\nrises = [1, 2]\nfall = [3, 4]", 3, "unknown key \"fall\""),
        ("\ncolumns = 1", 2, "\"columns\" takes a table"),
        ("[columns.x]\ntype = 1", 2, "\"type\" takes text"),
        ("[columns.x]\norder = 'a'", 2, "\"order\" takes an array"),
        ("[columns.x]\nmissing = [\n1,\n2.5]", 2, "or integers"),
        ("[columns.x]\n\nterms.hot.rises = [1]", 3, "two numbers"),
        ("[columns.x]\nterms.hot.rises = [1, '2']", 2, "two numbers"),
        ("[columns.x]\ntype = 'date'\ntype = 'time'", 3, "type"),
        ("[columns.x]\ntype = 'date", 2, "string"),
        (&deeply_nested, 1, "depth"),
    ] {
        assert_error_contains(
            read_with_schema("x,y\n1,2\n", schema),
            &[&format!(", line {line}: "), fragment],
        );
    }
}

#[test]
fn an_inconsistent_schema_is_rejected() {
    for (schema, fragment) in [
        ("[columns.x]\norder = ['a', 'a']", "twice"),
        ("[columns.x]\ntype = 'number'\norder = ['a']", "order is for categories"),
        ("[columns.x]\norder = ['a']\nterms.hot.rises = [1, 2]", "order is for categories"),
        ("[columns.x]\ntype = 'integer'", "type takes one of"),
        ("[columns.x]\nterms.hot.rises = [2, 1]", "lower to a higher"),
        ("[columns.z]\ntype = 'date'", "no column \"z\""),
    ] {
        assert_error_contains(read_with_schema("x,y\n1,2\n", schema), &[fragment]);
    }
}
