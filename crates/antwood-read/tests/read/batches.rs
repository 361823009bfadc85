//! Reading in batches gives the same result as reading the whole table, for any batch boundaries.

use antwood_core::{ColumnKind, ColumnSpec, Matching};
use antwood_read::{InferenceBatch, TableReader, read_new_data};
use proptest::prelude::*;

use crate::*;

pub fn create_spec(name: &str, kind: ColumnKind) -> ColumnSpec {
    ColumnSpec { name: name.into(), kind, had_gaps: false, gap_spellings: Vec::new(), is_binary: false }
}

fn create_category_kind() -> ColumnKind {
    ColumnKind::Category { levels: vec!["a".into(), "b".into()], matching: Matching::IgnoreCase }
}

/// Formats each row as its row or line number and its cells.
pub fn format_rows(batch: InferenceBatch) -> Vec<String> {
    let passthrough = Table::with_rows(batch.passthrough_columns, batch.table.rows()).unwrap();
    let format_row = |row: usize| {
        let cells = [&batch.table, &passthrough].into_iter().flat_map(|table| {
            let table = table.take(&[row]);
            list_names(&table).into_iter().map(|name| format_column(&table, name)).collect::<Vec<_>>()
        });
        let location = batch.table.locate(row, "");
        format!("{}: {}", location.rsplit(' ').nth(2).unwrap(), cells.collect::<Vec<_>>().join("; "))
    };
    (0..batch.table.rows()).map(format_row).collect()
}

/// The formatted rows and the notes, or the error message.
type ReadResult = std::result::Result<(Vec<String>, Vec<String>), String>;

/// The result of reading the whole table, and the results for several batch sizes.
fn read_whole_and_batched(
    contents: &[u8],
    specs: &[ColumnSpec],
    passthrough_names: &[String],
) -> (ReadResult, Vec<ReadResult>) {
    let (file, options) = (create_file(contents), ReadOptions::default());
    let whole = read_new_data(file.path(), &options, specs, passthrough_names)
        .map(|batch| (format_rows(batch.clone()), batch.notes));
    let read_in_batches = |batch_bytes: usize| {
        let (mut reader, mut all_rows) =
            (TableReader::open(file.path(), &options)?.with_batch_bytes(batch_bytes), Vec::new());
        let notes = reader.process_batches(
            specs,
            passthrough_names,
            |batch| Ok(format_rows(batch)),
            |rows| {
                all_rows.extend(rows);
                Ok(())
            },
        )?;
        Ok((all_rows, notes))
    };
    let stringify_error = |result: Result<_>| result.map_err(|error| error.to_string());
    (
        stringify_error(whole),
        [1, 7, 30, 1 << 20].map(|batch_bytes| stringify_error(read_in_batches(batch_bytes))).into(),
    )
}

#[track_caller]
pub fn assert_batches_match_whole(
    contents: impl AsRef<[u8]>,
    specs: &[ColumnSpec],
    passthrough_names: &[String],
) -> ReadResult {
    let (whole, batched) = read_whole_and_batched(contents.as_ref(), specs, passthrough_names);
    batched.iter().for_each(|batched| assert_eq!(batched, &whole));
    whole
}

#[test]
fn any_layout_can_be_split_at_any_offset() {
    let body = "1,a,\"two\nlines, \"\"quoted\"\"\"\n\n,,\nx,c,note\n2,B,5\" nail\n3,é, \"q\"\n".repeat(25);
    let text = format!("Title\n\nx,c,note\n{body}Total,,\n,,\n");
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let (crlf, cr) = (text.replace('\n', "\r\n"), text.replace('\n', "\r"));
    for contents in [text.as_bytes(), crlf.as_bytes(), cr.as_bytes(), &utf16, &formats::compress_gzip(&utf16)]
    {
        let specs = [create_spec("c", create_category_kind()), create_spec("x", ColumnKind::Number)];
        let (rows, notes) = assert_batches_match_whole(contents, &specs, &["note".into()]).unwrap();
        assert_eq!((rows.len(), &rows[99][..]), (100, "178,: categories: é; numbers: 3; categories: q"));
        for note in ["line 179 holds totals", "25 rows skipped for rep", "25 rows without", "1 row without"] {
            assert_has_note(&notes, note);
        }
    }
}

#[test]
fn a_later_row_resolves_an_ambiguous_earlier_one() {
    for (kind, text, first) in [
        (
            ColumnKind::Date,
            build_column_file("01/02/2024|01/02/2024|2024-05-06|01/31/2024"),
            "dates: 2024-01-02",
        ),
        (ColumnKind::Date, build_column_file("01/02/2024|31/01/2024|01/03/2024"), "dates: 2024-02-01"),
        (
            ColumnKind::Date,
            "x,y\n01/02/2024,\n01/02/2024,\n01/03/2024,1/31/2024\n".into(),
            "dates: 2024-01-02",
        ),
        (ColumnKind::Number, build_column_file("1.234|7|2.345|1,5"), "numbers: 1234"),
        (ColumnKind::Number, build_column_file("1.234|7|2.345"), "numbers: 1.234"),
        (ColumnKind::Number, build_column_file("1,234|7|$5|2.5"), "numbers: 1234"),
        (ColumnKind::Number, "x;y\n1.234;1\n2;2\n3;2,5\n".into(), "numbers: 1234"),
        (ColumnKind::Number, "k,x\na,1.234\nb,2.000\nTotal,3.234\n".into(), "numbers: 1.234"),
    ] {
        let (rows, _) = assert_batches_match_whole(text, &[create_spec("x", kind)], &[]).unwrap();
        assert_eq!(rows[0], format!("2,: {first}"));
    }
}

#[test]
fn an_error_in_a_later_batch_reports_its_line() {
    for (kind, cells, line) in [
        (ColumnKind::Number, "1|2|3|many", "line 5"),
        (ColumnKind::Number, "1.5|2.5|3,5", "line 4"),
        (ColumnKind::Number, "5 kg|6 kg|7", "line 4"),
        (ColumnKind::Number, "5|6|7%", "line 4"),
        (ColumnKind::Number, "$5|6|$5|€7", "line 5"),
        (ColumnKind::Number, "1|2|\"3|4", "line 4"),
        (ColumnKind::Date, "2024-01-05|2024-01-06|2024-02", "line 4"),
        (ColumnKind::Date, "2024-01-05|01/02/2024|01/03/2024", "line 3"),
    ] {
        let message =
            assert_batches_match_whole(build_column_file(cells), &[create_spec("x", kind)], &[]).unwrap_err();
        assert!(message.contains(line), "{message}");
    }
    let mut bytes = build_column_file(&"1|".repeat(300)).into_bytes();
    bytes.extend(b"1\tcaf\xe9\n");
    assert!(assert_batches_match_whole(bytes, &[], &[]).unwrap_err().contains("line 303"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(60)
    })]

    #[test]
    fn random_text_reads_the_same_in_batches(
        fragments in "([ab;é ]|\n|\r\n|;a\n|\"|\"\"|;\"a\n\"\n|Total;){0,24}",
    ) {
        let text = format!("x;y\n{}{fragments}", "a;b\n".repeat(130));
        let (whole, batched) = read_whole_and_batched(
            text.as_bytes(),
            &[create_spec("x", create_category_kind())],
            &["y".into()],
        );
        batched.iter().for_each(|batched| assert_eq!(batched, &whole));
    }

    // If there are several errors, the two reads may report different ones.
    #[test]
    fn mixed_formats_read_the_same_in_batches(
        numbers in r"((1\.234|1,234|2|0|1,5|2\.5|\$3|4%|NA|\.|1\.234,5)\|){1,4}",
        dates in r"((01/02/2024|13/01/2024|01/13/2024|2024-05-06|2024-05|NA)\|){1,4}",
    ) {
        for (cells, kind) in [(numbers, ColumnKind::Number), (dates, ColumnKind::Date)] {
            let (whole, batched) =
                read_whole_and_batched(build_column_file(&cells).as_bytes(), &[create_spec("x", kind)], &[]);
            batched.iter().for_each(|batched| assert_eq!(batched.as_ref().ok(), whole.as_ref().ok()));
        }
    }
}
