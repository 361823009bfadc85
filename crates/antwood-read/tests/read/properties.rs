//! Seeded properties of the whole read path.

use antwood_core::{Column, ColumnKind, ColumnSpec};
use antwood_read::{Output, read_new_data};
use csv::Terminator;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::*;

const FRAGMENTS: &[&str] = &[
    ",", ",", ";", "\t", "\n", "\n", "\r", "\"", "'", " ", "0", "1", "25", "234", "2024", ".", "-", "/", ":",
    "%", "$", "e", "NA", "yes", "Y", "é", "１", "Jan", "(", ")", "{", "}", "?", "\\", "Total",
];

fn generate_text(max_length: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(FRAGMENTS), 0..max_length).prop_map(|fragments| fragments.concat())
}

fn assert_succeeds_or_names_file(text: &str) {
    let file = create_file(text);
    match read_table(file.path(), &ReadOptions::default(), &Roles::default()) {
        Ok(reading) => assert!((1..=text.matches(['\r', '\n']).count() + 1).contains(&reading.table.rows())),
        Err(error) => assert!(error.to_string().starts_with(file.path().to_str().unwrap()), "{error}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(500)
    })]

    #[test]
    fn any_text_is_read_or_gives_a_located_error(text in generate_text(60)) {
        assert_succeeds_or_names_file(&text);
    }

    #[test]
    fn fields_match_what_the_csv_crate_wrote(
        rows in prop::collection::vec([generate_text(12), generate_text(12)], 1..8),
        separator in select(&b",;\t|"[..]),
        line_end in select(&[Terminator::CRLF, Terminator::Any(b'\n')][..]),
    ) {
        let mut writer =
            csv::WriterBuilder::new().delimiter(separator).terminator(line_end).from_writer(Vec::new());
        writer.write_record(["a", "b", "c"]).unwrap();
        rows.iter().for_each(|[a, b]| writer.write_record([a, b, "k"]).unwrap());
        writer.write_record(["", "", "k"]).unwrap();
        let file = create_file(writer.into_inner().unwrap());
        let batch =
            read_new_data(file.path(), &ReadOptions::default(), &[], &["a".into(), "b".into()]).unwrap();
        for (index, column) in batch.passthrough_columns.iter().enumerate() {
            let cells = rows.iter().map(|row| Some(row[index].as_str()).filter(|cell| !cell.is_empty()));
            prop_assert_eq!(column, &Column::categories(&column.name, cells.chain([None])));
        }
    }

    #[test]
    fn short_numbers_match_the_standard_parser(
        cells in prop::collection::vec(r"-?[0-9]{0,6}\.?[0-9]{0,5}[e/:]?", 1..4),
    ) {
        let file = create_file(build_column_file(&format!("{}|123456789", cells.join("|"))));
        let specs = [batches::create_spec("x", ColumnKind::Number)];
        let result = read_new_data(file.path(), &create_options(&[("decimal", "point")]), &specs, &[]);
        let parse_cell =
            |cell: &String| if ["", "-", "."].contains(&&cell[..]) { Ok(f64::NAN) } else { cell.parse() };
        let expected = cells.iter().map(parse_cell).chain([Ok(123_456_789.0)]).collect::<Result<_, _>>();
        let actual = result.map(|batch| format!("{:?}", batch.table.columns()[0].values));
        prop_assert_eq!(actual.ok(), expected.ok().map(|numbers| format!("{:?}", Values::Numbers(numbers))));
    }

    #[test]
    fn corrupt_arff_is_read_or_gives_a_located_error(
        index: Index, removed_length in 0..6_usize, inserted_text in generate_text(4),
    ) {
        let mut text = arff::SAMPLE_FILE.to_owned();
        let start = index.index(text.len() - removed_length);
        text.replace_range(start..start + removed_length, &inserted_text);
        assert_succeeds_or_names_file(&text);
    }

    #[test]
    fn training_data_reads_the_same_as_new_data(cells in prop::collection::vec(generate_text(4), 1..8)) {
        let format_row = |cell: &String| format!("\"{}\",k\n", cell.replace('"', "\"\""));
        let file = create_file("x,other\n".to_owned() + &cells.iter().map(format_row).collect::<String>());
        let options = create_options(&[("use_column", "x"), ("header_line", "1")]);
        if let Ok(Reading { table, .. }) = read_table(file.path(), &options, &Roles::default()) {
            let specs = [ColumnSpec {
                name: "x".into(),
                kind: table.columns()[0].values.kind(),
                had_gaps: true,
                gap_spellings: Vec::new(), is_binary: false,
            }];
            let reread = read_new_data(file.path(), &options, &specs, &[]).unwrap();
            prop_assert_eq!(format_column(&reread.table, "x"), format_column(&table, "x"));
        }
    }

    #[test]
    fn written_values_read_back_exactly(
        rows in prop::collection::vec((prop::num::f64::NORMAL, -4e9..4e9_f64, "[a-z]{5}[,;\"\n ]{0,3}z"), 1..12),
    ) {
        let table = Table::new(vec![
            Column::numbers("x", rows.iter().map(|row| row.0)),
            Column::new("day", Values::Dates(rows.iter().map(|row| row.1.round()).collect())),
            Column::categories("text", rows.iter().map(|row| row.2.as_str())),
        ])
        .unwrap();
        let mut bytes = Vec::new();
        Output::Csv(&mut bytes).write(table.clone()).unwrap();
        let reread = read_contents(bytes).table;
        prop_assert_eq!(&reread.columns()[..2], &table.columns()[..2]);
        prop_assert_eq!(format_column(&reread, "text"), format_column(&table, "text"));
    }

    #[test]
    fn a_decimal_comma_changes_no_number(cents in prop::collection::vec(-10_000_000..10_000_000, 1..12)) {
        let cells = cents.iter().map(|&cents| format!("{:.2}", f64::from(cents) / 100.0));
        let cells = cells.collect::<Vec<_>>().join("|");
        prop_assert!(
            read_contents(build_column_file(&cells)).table.columns()[0].values.kind() == ColumnKind::Number
        );
        prop_assert_eq!(parse_column(&cells.replace('.', ",")), parse_column(&cells));
    }
}
