//! One table in every format, and cases specific to the binary formats.

use std::io::Write;

use crate::*;

const CSV: &str = "x,day,ok,label\n1.234,2024-03-01,TRUE,b\n,2024-03-02 12:30,FALSE,a\n-7,1999-12-31,TRUE,\n";

#[track_caller]
fn assert_same_table(contents: impl AsRef<[u8]>) {
    // Compared as text, since NaN equals nothing.
    assert_eq!(
        format!("{:?}", read_contents(contents).table.columns()),
        format!("{:?}", read_contents(CSV).table.columns())
    );
}

pub fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn text_formats_give_the_same_table() {
    let compressed = compress_gzip(CSV.as_bytes());
    assert_same_table(&compressed);
    assert_error_contains(
        read_with_options(&compressed[..compressed.len() - 9], &[]),
        &["cannot decompress"],
    );
    assert_same_table(
        "@relation r\n@attribute x real\n@attribute day date\n@attribute ok {true,false}\n\
         @attribute label {b,unused,a}\n@data\n1.234,2024-03-01T00:00:00,true,b\n\
         ?,2024-03-02T12:30:00,false,a\n-7,1999-12-31T00:00:00,true,?\n",
    );
}

#[cfg(feature = "xlsx")]
mod workbooks {
    use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

    use super::*;

    fn build_workbook() -> Vec<u8> {
        let mut workbook = Workbook::new();
        workbook
            .add_worksheet()
            .set_name("About")
            .unwrap()
            .write_column(0, 0, ["Read me", "Made in May"])
            .unwrap();
        let sheet = workbook.add_worksheet().set_name("Data").unwrap();
        sheet.write(0, 0, "Survey").unwrap().write_row(2, 1, ["x", "day", "ok", "label"]).unwrap();
        sheet.write_column(3, 1, [Some(1.234), None, Some(-7.0)]).unwrap();
        for (row, day) in (3..).zip(["2024-03-01", "2024-03-02T12:30:00", "1999-12-31"]) {
            let format = Format::new().set_num_format("dd/mm/yyyy");
            sheet
                .write_datetime_with_format(row, 2, ExcelDateTime::parse_from_str(day).unwrap(), &format)
                .unwrap();
        }
        sheet.write_column(3, 3, [true, false, true]).unwrap().write_column(3, 4, ["b", "a"]).unwrap();
        workbook.save_to_buffer().unwrap()
    }

    #[test]
    fn the_sheet_with_the_table_is_selected() {
        assert_same_table(build_workbook());
        assert_has_note(&read_with_target("label", build_workbook()).unwrap().notes, "`sheet`");
        assert_eq!(
            list_names(&read_with_options(build_workbook(), &[("sheet", "1")]).unwrap().table),
            ["Read me"]
        );
        assert_error_contains(
            read_with_options(build_workbook(), &[("sheet", "Dta")]),
            &["\"About\", \"Data\""],
        );
        assert_error_contains(read_with_options(&build_workbook()[..900], &[]), &["save it again"]);
    }

    #[test]
    fn a_decimal_comma_does_not_change_numeric_cells() {
        let table = read_with_options(build_workbook(), &[("decimal", "comma")]).unwrap().table;
        assert_eq!(format_column(&table, "x"), "numbers: 1.234|~|-7");
    }

    #[test]
    fn a_cell_at_the_maximum_row_and_column_exceeds_the_limit() {
        let mut workbook = Workbook::new();
        workbook.add_worksheet().write(0, 0, "x").unwrap().write(1_048_575, 16_383, 1).unwrap();
        assert_error_contains(
            read_with_options(workbook.save_to_buffer().unwrap(), &[]),
            &["expands to more than"],
        );
    }
}

#[cfg(feature = "parquet")]
mod arrow {
    use std::sync::Arc;

    use arrow_array::types::Int8Type;
    use arrow_array::*;
    use arrow_ipc::writer::{FileWriter, StreamWriter};

    use super::*;

    fn encode_in_all_formats(columns: Vec<(&str, ArrayRef)>) -> [Vec<u8>; 3] {
        let batch = RecordBatch::try_from_iter(columns).unwrap();
        let mut parquet = parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
        let mut file = FileWriter::try_new(Vec::new(), &batch.schema()).unwrap();
        let mut stream = StreamWriter::try_new(Vec::new(), &batch.schema()).unwrap();
        parquet.write(&batch).unwrap();
        file.write(&batch).unwrap();
        stream.write(&batch).unwrap();
        [parquet.into_inner().unwrap(), file.into_inner().unwrap(), stream.into_inner().unwrap()]
    }

    #[test]
    fn parquet_and_arrow_give_the_same_table() {
        let nested = ListArray::from_iter_primitive::<Int8Type, _, _>([Some([Some(1)]), None, None]);
        let days = [1_709_251_200, 1_709_382_600, 946_598_400].map(|seconds: i64| seconds * 1_000_000_000);
        for bytes in encode_in_all_formats(vec![
            ("x", Arc::new(Float64Array::from(vec![Some(1.234), None, Some(-7.0)]))),
            ("list", Arc::new(nested)),
            ("day", Arc::new(TimestampNanosecondArray::from(days.to_vec()).with_timezone("Europe/Paris"))),
            ("ok", Arc::new(BooleanArray::from(vec![true, false, true]))),
            ("label", Arc::new(DictionaryArray::<Int8Type>::from_iter([Some("b"), Some("a"), None]))),
        ]) {
            assert_same_table(&bytes);
            assert_error_contains(read_with_target("list", &bytes), &["nested"]);
            assert_error_contains(read_with_options(&bytes[..bytes.len() / 2], &[]), &["save it again"]);
        }
    }

    #[test]
    fn typed_cells_keep_their_type_and_value() {
        for bytes in encode_in_all_formats(vec![
            ("big", Arc::new(Int64Array::from(vec![1, (1 << 53) + 1]))),
            (
                "money",
                Arc::new(Decimal128Array::from(vec![1234, -5000]).with_precision_and_scale(9, 3).unwrap()),
            ),
            ("code", Arc::new(DictionaryArray::<Int8Type>::from_iter(["1.0", "NA"]))),
            ("day", Arc::new(Date32Array::from(vec![1, -1]))),
        ]) {
            let reading = read_contents(bytes);
            assert_has_note(&reading.notes, "2^53");
            assert_eq!(format_column(&reading.table, "money"), "numbers: 1.234|-5");
            assert_eq!(format_column(&reading.table, "code"), "categories: 1.0|NA");
            assert_eq!(format_column(&reading.table, "day"), "dates: 1970-01-02|1969-12-31");
        }
    }

    #[test]
    fn batches_agree_on_types_levels_and_rows() {
        let ids = (0..700).map(|row| if row == 600 { (1 << 53) + 1 } else { row });
        let build_cells =
            |outlier: &'static str| (0..700).map(move |row| if row == 650 { outlier } else { "1" });
        for bytes in encode_in_all_formats(vec![
            ("id", Arc::new(Int64Array::from_iter_values(ids))),
            ("c", Arc::new(DictionaryArray::<Int8Type>::from_iter(build_cells("2")))),
            ("x", Arc::new(StringArray::from_iter_values(build_cells("many")))),
        ]) {
            let create_number_specs = |name| [batches::create_spec(name, antwood_core::ColumnKind::Number)];
            let (rows, _) =
                batches::assert_batches_match_whole(&bytes, &create_number_specs("c"), &["id".into()])
                    .unwrap();
            assert_eq!(rows[600], "601,: numbers: 1; categories: 9007199254740993");
            assert!(
                batches::assert_batches_match_whole(&bytes, &create_number_specs("x"), &[])
                    .unwrap_err()
                    .contains("row 651")
            );
        }
    }

    #[test]
    fn a_repeated_long_cell_counts_toward_the_decompression_limit() {
        let long = Arc::new(StringArray::from(vec!["x".repeat(100_000)]));
        let cells = DictionaryArray::new(Int8Array::from(vec![0; 4000]), long);
        let batch = RecordBatch::try_from_iter([("x", Arc::new(cells) as ArrayRef)]).unwrap();
        // Without Arrow's own schema, the column is read as plain text.
        let writer_options =
            parquet::arrow::arrow_writer::ArrowWriterOptions::new().with_skip_arrow_metadata(true);
        let mut writer =
            parquet::arrow::ArrowWriter::try_new_with_options(Vec::new(), batch.schema(), writer_options)
                .unwrap();
        writer.write(&batch).unwrap();
        assert_error_contains(
            read_with_options(writer.into_inner().unwrap(), &[]),
            &["expands to more than"],
        );
    }

    #[test]
    fn deep_nesting_is_rejected() {
        let wrap_in_struct =
            |inner: ArrayRef, _| Arc::new(StructArray::try_from(vec![("in", inner)]).unwrap()) as ArrayRef;
        let encode_nested = move || {
            encode_in_all_formats(vec![(
                "deep",
                (0..70).fold(Arc::new(Int8Array::from(vec![1])) as ArrayRef, wrap_in_struct),
            )])
        };
        // In a debug build, the writer needs more stack than a test thread has.
        let [parquet, ..] =
            std::thread::Builder::new().stack_size(1 << 26).spawn(encode_nested).unwrap().join().unwrap();
        assert_error_contains(read_with_options(parquet, &[]), &["nested more than 64"]);
    }

    #[test]
    fn written_parquet_reads_back() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("out.PARQUET");
        antwood_read::Output::File(&path).write(read_contents(CSV).table).unwrap();
        let bytes = std::fs::read(path).unwrap();
        assert!(bytes.starts_with(b"PAR1"));
        assert_same_table(bytes);
    }
}
