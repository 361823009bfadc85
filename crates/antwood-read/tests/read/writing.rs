//! Writing predictions.

use antwood_core::{Column, ErrorKind};
use antwood_read::{InferenceBatch, Output, TableReader};

use crate::*;

fn write_csv(columns: Vec<Column>) -> String {
    let mut bytes = Vec::new();
    Output::Csv(&mut bytes).write(Table::new(columns).unwrap()).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn formulas_are_escaped_and_labels_are_unchanged() {
    for text in ["=1+1", "@SUM(A1)", "+cmd|' /C calc'!A0", "-2+3", "-SUM(A1)", "\t=A1"] {
        assert_eq!(write_csv(vec![Column::categories(text, [text])]), format!("'{text}\n'{text}\n"));
    }
    for text in ["-1", "+1", "<=50K", "-", "+", "=", "-1e+5", "+ve", "-5 to 5", "a=b"] {
        assert_eq!(write_csv(vec![Column::categories("x", [text])]), format!("x\n{text}\n"));
    }
}

#[test]
fn numbers_are_written_as_format_number_does() {
    let powers = (-7..18).map(|power| 10_f64.powi(power));
    let values: Vec<f64> =
        powers.flat_map(|unit| [unit, unit.next_down(), -unit / 3.0, 25.0 * unit, 0.0]).collect();
    let text = write_csv(vec![Column::numbers("x", values.iter().copied())]);
    for (line, &value) in text.lines().skip(1).zip(&values) {
        // If two last digits are equally close, either one parses back to the value.
        assert_eq!((line.parse(), line.len()), (Ok(value), format::format_number(value).len()));
    }
}

#[test]
fn a_missing_value_keeps_its_row() {
    assert_eq!(write_csv(vec![Column::numbers("x", [-0.1, f64::NAN])]), "x\n-0.1\n\"\"\n");
}

#[test]
fn the_extension_chooses_the_format() {
    let directory = tempfile::tempdir().unwrap();
    let table = read_contents("a,b\n1,\"p,q\"\n").table;
    Output::File(&directory.path().join("out.tsv")).write(table.clone()).unwrap();
    assert_eq!(std::fs::read_to_string(directory.path().join("out.tsv")).unwrap(), "a\tb\n1\tp,q\n");
    let workbook = directory.path().join("out.xlsx");
    assert_eq!(Output::File(&workbook).write(table).unwrap_err().kind(), ErrorKind::Usage);
    assert!(!workbook.exists());
}

#[test]
fn a_write_error_keeps_its_io_kind() {
    let table = Table::new(vec![Column::numbers("x", (0..10_000).map(f64::from))]).unwrap();
    let error = Output::Csv(&mut &mut [0; 8][..]).write(table).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io(std::io::ErrorKind::WriteZero));
}

#[test]
fn a_file_does_not_depend_on_batch_size_and_is_unchanged_after_an_error() {
    let text: String = (0..9000).map(|row| format!("{row},c{}\n", row % 7)).collect();
    let directory = tempfile::tempdir().unwrap();
    for name in
        ["out.csv", "out.tsv", "out.parquet"].into_iter().take(2 + usize::from(cfg!(feature = "parquet")))
    {
        let path = directory.path().join(name);
        let write_file = |last_row: &str, batch_bytes: usize| {
            let input = create_file(format!("x,c\n{text}{last_row}"));
            let mut reader = TableReader::open(input.path(), &ReadOptions::default())
                .unwrap()
                .with_batch_bytes(batch_bytes);
            let join_columns = |batch: InferenceBatch| {
                Ok((Table::new([batch.table.into_columns(), batch.passthrough_columns].concat())?, ()))
            };
            let specs = [batches::create_spec("x", antwood_core::ColumnKind::Number)];
            let result = reader.write_batches(&specs, &["c".into()], Output::File(&path), join_columns, drop);
            (result.is_ok(), std::fs::read(&path).unwrap())
        };
        let (_, whole) = write_file("", 1 << 20);
        assert!(
            write_file("", 999) == (true, whole.clone()) && write_file("many,c\n", 999) == (false, whole)
        );
    }
}
