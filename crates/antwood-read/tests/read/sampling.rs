//! Samples of long tables.

use antwood_core::{Categories, Column, ColumnKind};
use antwood_read::{Frame, Sample, SampleSize, StratumTotals, TableReader};

use crate::batches::{create_spec, format_rows};
use crate::*;

const ROLES: Roles = Roles {
    target: Some("y"),
    weight: None,
    count: None,
    group: None,
    time: None,
    ignore: &[],
    detects_group: false,
};
const SAMPLE_SIZE: SampleSize = SampleSize { seed: 3, row_count: Some(600) };

fn get_class(row: usize) -> &'static str {
    match row {
        5000 => "lone",
        _ if row % 100 == 7 => "NA",
        _ => ["EU", "EU", "eu"][row % 3],
    }
}

fn build_long_csv() -> String {
    let format_row = |row: usize| format!("{row},{},{},{}\n", row % 17, 1 + row % 2 * 2, get_class(row));
    format!("nth,x,w,y\n{}", (0..6000).map(format_row).collect::<String>())
}

fn open_reader(text: &str, batch_bytes: usize) -> TableReader {
    let file = create_file(text).into_temp_path();
    TableReader::open(&file, &ReadOptions::default()).unwrap().with_batch_bytes(batch_bytes)
}

fn format_sample(reading: &Reading) -> String {
    format!("{:?} {:?}", reading.table.columns(), reading.chances)
}

#[test]
fn a_table_within_the_sample_size_is_read_whole() {
    let file = create_file(format!("Title\n{}", build_long_csv().replace('\n', ",\n")));
    let whole = read_table(file.path(), &ReadOptions::default(), &ROLES).unwrap();
    let mut reader = TableReader::open(file.path(), &ReadOptions::default()).unwrap().with_batch_bytes(999);
    let sample = reader.draw_sample(&ROLES, SampleSize { row_count: Some(6000), ..SAMPLE_SIZE }).unwrap();
    assert_eq!(format!("{sample:?}"), format!("{whole:?}"));
}

#[test]
fn rare_classes_are_kept_with_known_inclusion_probabilities() {
    let reading = open_reader(&build_long_csv(), 999).draw_sample(&ROLES, SAMPLE_SIZE).unwrap();
    assert_eq!((reading.rows, list_names(&reading.table)), (6000, vec!["x", "w", "y"]));
    assert!((550..720).contains(&reading.table.rows()));
    let Values::Categories(classes) = &reading.table.column("y").unwrap().values else { panic!() };
    assert_eq!(classes.levels, ["EU", "NA", "lone"]);
    for (row, probability) in reading.chances.as_ref().unwrap().iter().enumerate() {
        // NA may be a missing value, so its 60 rows are sampled in addition to the sample size.
        assert!((probability - [600.0 / 5940.0, 1.0, 1.0][classes.codes[row] as usize]).abs() < 1e-12);
        assert!(classes.level(row) != Some("lone") || reading.table.locate(row, "y").contains("line 5002"));
    }
    assert_eq!(
        format_sample(&open_reader(&build_long_csv(), 1 << 20).draw_sample(&ROLES, SAMPLE_SIZE).unwrap()),
        format_sample(&reading)
    );
    assert_ne!(
        format_sample(
            &open_reader(&build_long_csv(), 999)
                .draw_sample(&ROLES, SampleSize { seed: 4, ..SAMPLE_SIZE })
                .unwrap()
        ),
        format_sample(&reading)
    );
}

#[test]
fn inclusion_probability_is_proportional_to_weight() {
    let roles = Roles { target: Some("nth"), weight: Some("w"), ..ROLES };
    let reading = open_reader(&build_long_csv(), 999).draw_sample(&roles, SAMPLE_SIZE).unwrap();
    let Values::Numbers(weights) = &reading.table.column("w").unwrap().values else { panic!() };
    assert!(
        weights
            .iter()
            .zip(reading.chances.unwrap())
            .all(|(weight, probability)| probability == weight * 0.05)
    );
    assert!((400..500).contains(&weights.iter().filter(|&&weight| weight == 3.0).count()));
}

#[test]
fn every_class_and_one_invalid_weight_are_sampled() {
    let rows: String =
        (0..4000).map(|row| format!("{},c{}\n", if row == 99 { -1 } else { 1 }, row % 200)).collect();
    let roles = Roles { weight: Some("w"), ..ROLES };
    let reading = open_reader(&format!("w,y\n{rows}"), 999)
        .draw_sample(&roles, SampleSize { seed: 0, row_count: Some(50) })
        .unwrap();
    assert_eq!(reading.columns()[1].distinct, 200);
    assert!(format_column(&reading.table, "w").contains("-1") && reading.table.rows() < 220);
}

#[test]
fn later_passes_use_the_parse_formats_of_the_sample() {
    // Without the sample's formats, new data would match the missing token NULL to the level Null, and keep
    // the empty row.
    let body = "1.234;01/02/2024;Null;NA\n;;;\n2,5;31/01/2024;NULL;b\n3;2024-03-01;z;B\n".repeat(500);
    let mut reader = open_reader(&format!("x;d;c;y\n{body}"), 20);
    let reading = reader.draw_sample(&ROLES, SAMPLE_SIZE).unwrap();
    let specs: Vec<_> = reading
        .table
        .columns()
        .iter()
        .map(|column| create_spec(&column.name, column.values.kind()))
        .collect();
    let mut all_rows = Vec::new();
    reader
        .process_batches(
            &specs,
            &[],
            |batch| Ok(format_rows(batch)),
            |rows| {
                all_rows.extend(rows);
                Ok(())
            },
        )
        .unwrap();
    let sampled_rows = format_rows(antwood_read::InferenceBatch {
        table: reading.table,
        passthrough_columns: Vec::new(),
        notes: Vec::new(),
    });
    assert!(all_rows.len() == reading.rows && sampled_rows.iter().all(|line| all_rows.contains(line)));

    let mut frame = Frame::new("part", 1);
    frame.push_text("x", encode_text(["1.234"])).unwrap();
    let parse_formats =
        serde_json::from_str(&serde_json::to_string(&reading.parse_formats).unwrap()).unwrap();
    let mut reader =
        TableReader::from_frame(frame, &ReadOptions::default()).unwrap().with_parse_formats(&parse_formats);
    reader
        .process_batches(
            &specs[..1],
            &[],
            |batch| Ok(format_rows(batch)),
            |rows| {
                all_rows = rows;
                Ok(())
            },
        )
        .unwrap();
    assert_eq!(all_rows, ["1,: numbers: 1234"]);
}

#[test]
fn an_invalid_token_outside_the_sample_fails_a_later_pass() {
    let mut reader = open_reader(&build_long_csv().replace("\n4321,3,", "\n4321,three,"), 999);
    reader.draw_sample(&ROLES, SAMPLE_SIZE).unwrap();
    let result = reader.process_batches(&[create_spec("x", ColumnKind::Number)], &[], |_| Ok(()), Ok);
    assert_error_contains(result, &["line 4323", "\"three\" is not a number"]);
}

fn encode_text<'a>(cells: impl IntoIterator<Item = &'a str>) -> Categories {
    let Values::Categories(categories) = Column::categories("", cells).values else { panic!() };
    categories
}

fn build_frame(rows: std::ops::Range<usize>) -> Frame {
    let mut frame = Frame::new("part", rows.len());
    frame.push("nth", Values::Numbers(rows.clone().map(|row| row as f64).collect())).unwrap();
    frame.push("x", Values::Numbers(rows.clone().map(|row| (row % 17) as f64).collect())).unwrap();
    frame.push("w", Values::Numbers(rows.clone().map(|row| (1 + row % 2 * 2) as f64).collect())).unwrap();
    frame.push_text("y", encode_text(rows.map(get_class))).unwrap();
    frame
}

#[test]
fn partitions_merge_in_any_order_with_or_without_totals() {
    let options = ReadOptions::default();
    let mut totals = StratumTotals::default();
    for start in [0, 3000] {
        let mut partition_totals = StratumTotals::default();
        partition_totals.add(build_frame(start..start + 3000), &options, &ROLES).unwrap();
        totals.merge(serde_json::from_str(&serde_json::to_string(&partition_totals).unwrap()).unwrap());
    }
    let sample_partitions = |partitions: &[usize], totals: Option<&StratumTotals>| {
        let (mut merged, partition_size) =
            (Sample::new(SAMPLE_SIZE, totals.cloned()), 6000 / partitions.len());
        for &partition in partitions {
            let mut sample = Sample::new(SAMPLE_SIZE, totals.cloned());
            for first_row in (0..partition_size).step_by(500) {
                let start = partition * partition_size + first_row;
                sample
                    .add(
                        build_frame(start..start + 500),
                        &options,
                        &ROLES,
                        partition as u32,
                        first_row as u64,
                    )
                    .unwrap();
            }
            let bytes = sample.to_bytes().unwrap();
            assert!(Sample::from_bytes(&bytes[..bytes.len() / 2]).is_err());
            merged.merge(Sample::from_bytes(&bytes).unwrap()).unwrap();
        }
        merged.into_reading(&options, &ROLES).unwrap()
    };
    let local = format_sample(&open_reader(&build_long_csv(), 999).draw_sample(&ROLES, SAMPLE_SIZE).unwrap());
    assert_eq!(format_sample(&sample_partitions(&[0], Some(&totals))), local);
    assert_eq!(
        format_sample(
            &TableReader::from_frame(build_frame(0..6000), &options)
                .unwrap()
                .draw_sample(&ROLES, SAMPLE_SIZE)
                .unwrap()
        ),
        local
    );
    let distributed = sample_partitions(&[2, 0, 1], Some(&totals));
    assert_eq!(format_sample(&distributed), format_sample(&sample_partitions(&[0, 1, 2], None)));
    assert_eq!((distributed.rows, list_names(&distributed.table)), (6000, vec!["x", "w", "y"]));
}

#[test]
fn thread_count_changes_neither_the_batches_nor_the_sample() {
    let read_with_threads = |thread_count: usize| {
        rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap().install(|| {
            let (mut reader, mut sizes) = (open_reader(&build_long_csv(), 999), Vec::new());
            let sample = format_sample(&reader.draw_sample(&ROLES, SAMPLE_SIZE).unwrap());
            let record_size = |size| {
                sizes.push(size);
                Ok(())
            };
            reader.process_batches(&[], &[], |batch| Ok(batch.table.rows()), record_size).unwrap();
            (sample, sizes)
        })
    };
    assert!(read_with_threads(1).1.len() > 50 && read_with_threads(1) == read_with_threads(5));
}
