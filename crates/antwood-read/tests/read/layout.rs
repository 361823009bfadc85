//! Encodings, separators, headers and the shape of rows.

use crate::*;

const BASE_CSV: &str = "x,colour,label\n1.5,red,no\n2,blue,yes\n-3,red,no\n";

#[test]
fn all_layouts_give_the_same_table() {
    let utf16: Vec<u8> = format!("\u{feff}{BASE_CSV}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let layouts = [
        BASE_CSV.replace('\n', "\r\n"),
        BASE_CSV.replace('\n', "\r"),
        BASE_CSV.replace('\n', ",\n"),
        BASE_CSV.replace('\n', "\n\n  \n,,\n"),
        BASE_CSV.replace(',', "\t"),
        BASE_CSV.replace(',', "|"),
        BASE_CSV.replace(',', "   "),
        BASE_CSV.replace(',', " , "),
        BASE_CSV.replace(',', ";").replace('.', ","),
        BASE_CSV.replace("red", " \"red\""),
        BASE_CSV.trim_end().to_owned(),
        format!("\u{feff}{BASE_CSV}"),
        format!("sep=:\n{}", BASE_CSV.replace(',', ":")),
        format!("Sales, by colour\n\n{BASE_CSV}"),
        format!("Sales,,\n{BASE_CSV}"),
        format!("# made by: a, b, c, d\nExported:,2024-01-05\nRows:,3\n{BASE_CSV}"),
        format!("Measured,,Outcome\n{BASE_CSV}"),
        format!("{BASE_CSV}Total,,\n"),
        BASE_CSV.replace("-3", "x,colour,label\n-3"),
    ];
    let expected = read_contents(BASE_CSV).table;
    assert_eq!(format_column(&expected, "x"), "numbers: 1.5|2|-3");
    for layout in layouts.iter().map(String::as_bytes).chain([&utf16[..]]) {
        for reading in [read_contents(layout), read_with_target("label", layout).unwrap()] {
            assert_eq!(reading.table.columns(), expected.columns(), "{}", String::from_utf8_lossy(layout));
        }
    }
}

#[test]
fn other_encodings_must_be_specified() {
    let bytes = b"x,y\na,1\ncaf\xe9,2\n";
    assert_error_contains(read_with_options(bytes, &[]), &["line 3", "`encoding`"]);
    assert_error_contains(read_with_options(bytes, &[("encoding", "utf-8")]), &["line 3", "`encoding`"]);
    assert_error_contains(read_with_options(b"x\0,\0y\0\n\0", &[]), &["`encoding` = \"utf-16le\""]);
    let windows_1252 = [("encoding", "windows-1252")];
    assert_eq!(
        format_column(&read_with_options(bytes, &windows_1252).unwrap().table, "x"),
        "categories: a|café"
    );
    let with_bom = read_with_options("\u{feff}x,y\ncafé,1\n", &windows_1252).unwrap();
    assert_eq!(format_column(&with_bom.table, "x"), "categories: café");
}

#[test]
fn a_first_row_of_data_is_not_a_header() {
    for text in ["5.1,3.5,setosa\n4.9,3,setosa\n6,2,other\n", "a,b,p\na,c,q\nd,b,p\n"] {
        let reading = read_contents(text);
        assert_eq!(
            (list_names(&reading.table), reading.table.rows()),
            (vec!["column1", "column2", "column3"], 3)
        );
        assert_has_note(&reading.notes, "`header_line` = \"1\"");
    }
    assert_eq!(
        list_names(&read_contents("land,2020,2021,2022\na,5,7,6\nb,1,1,2\n").table),
        ["land", "2020", "2021", "2022"]
    );
    assert_eq!(list_names(&read_with_target("y", "3,7,y\n1,2,a\n4,5,b\n").unwrap().table), ["3", "7", "y"]);
    assert_eq!(
        read_with_options(BASE_CSV.replace("x", "0"), &[("no_header", "true")]).unwrap().table.rows(),
        4
    );
    assert_eq!(
        list_names(&read_with_options(BASE_CSV, &[("header_line", "2")]).unwrap().table),
        ["1.5", "red", "no"]
    );
}

#[test]
fn a_label_given_as_the_target_does_not_move_the_header() {
    assert_error_contains(read_with_target("yes", BASE_CSV), &["no column \"yes\""]);
}

#[test]
fn column_names_are_normalized_and_deduplicated() {
    assert_eq!(
        list_names(&read_contents("x,x,x_2,,\" a\nb\"\n1,2,3,4,5\n").table),
        ["x", "x_3", "x_2", "column4", "a b"]
    );
    assert_eq!(list_names(&read_with_target("LABEL", BASE_CSV).unwrap().table), ["x", "colour", "LABEL"]);
    assert_eq!(
        list_names(&read_with_target("body_mass", "Body Mass,x\n1,2\n").unwrap().table),
        ["body_mass", "x"]
    );
}

#[test]
fn ragged_rows_are_rejected() {
    for (text, line) in [
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "line 3"),
        ("a,b,c\n1,2,3\n4,5,6,\n6,7,8\n", "line 3"),
        ("a,b\n1,2,3\n4,5,6\n", "line 2"),
        ("a,b\r\n\"p\r\nq\",1\r\n\r\nr,2,3\r\ns,4\r\n", "line 5"),
        ("x\n1,5\n2,5\n", "line 2"),
    ] {
        assert_error_contains(read_with_options(text, &[]), &[line, "field"]);
    }
    assert_eq!(
        read_with_options("a,b\n1,2\n3,4\nSource: us\n", &[("skip_line", "4")]).unwrap().table.rows(),
        2
    );
}

#[test]
fn an_unmatched_quote_never_consumes_later_rows() {
    for text in ["a,b\n1,p\n2,\"q\n3,r\n", "a,b\n1,p\n2,\"q", "a,b\n1,p\n2,\"q\n3,\"r\"\n4,s\n"] {
        assert_error_contains(read_with_options(text, &[]), &["line 3", "quote"]);
    }
    let table = read_contents("a,b\n1,5\" nail\n2,\"Big\" Joe\n3,\"say \"\"hi\"\",\nthen go\"\n").table;
    assert_eq!(format_column(&table, "b"), "categories: 5\" nail|Big Joe|say \"hi\",\nthen go");
}

#[test]
fn rows_keep_their_line_numbers() {
    let table = read_contents("Title\r\rx,y\r1,\"a\rb\"\r\r2,c\r").table;
    assert!(table.locate(0, "x").contains("line 4") && table.locate(1, "x").contains("line 7"));
}

#[test]
fn a_category_called_total_is_data() {
    assert_eq!(read_contents("loss,cost\nPartial,3\nMinor,1\nTotal,9\n").table.rows(), 3);
    assert_eq!(read_contents("loss,cost\nPartial,3\nMinor,1\nTotal,4\n").table.rows(), 2);
}

#[test]
fn files_without_a_table_are_rejected() {
    assert_error_contains(read_with_options("\n\n", &[]), &["empty"]);
    assert_error_contains(read_with_options("a,b\n", &[]), &["no rows"]);
    assert_error_contains(read_with_options("[{\"a\": 1, \"b\": 2}]", &[]), &["JSON"]);
    assert_error_contains(read_with_options(BASE_CSV, &[("sheet", "2")]), &["`sheet` does not apply"]);
}
