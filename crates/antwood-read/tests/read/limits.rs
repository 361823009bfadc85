//! Files beyond the limits.

use crate::*;

#[test]
fn too_many_columns_and_oversized_cells_are_rejected() {
    assert_error_contains(read_with_options("a,".repeat(100_001), &[]), &["100,000 columns"]);
    assert_error_contains(
        read_with_options(format!("a,b\n1,2\n3,{}\n", "x".repeat(1 << 21)), &[]),
        &["line 3", "longer than"],
    );
}

#[test]
fn a_wide_table_is_read() {
    let build_row =
        |format_cell: fn(usize) -> String| (0..20_000).map(format_cell).collect::<Vec<_>>().join(",") + "\n";
    let text =
        build_row(|column| format!("gene{column}")) + &build_row(|column| format!("{column}.5")).repeat(3);
    assert_eq!(read_contents(text).table.columns().len(), 20_000);
}

#[test]
fn the_decompression_limit_applies_to_gzip_and_sparse_arff() {
    assert_error_contains(
        read_with_options(formats::compress_gzip(&vec![b'0'; 1 << 20]).repeat(300), &[]),
        &["expands to more than"],
    );
    let attributes: String = (0..10_000).map(|column| format!("@attribute a{column} real\n")).collect();
    let sparse = format!("@relation r\n{attributes}@data\n{}", "{}\n".repeat(50_000));
    assert_error_contains(read_with_options(sparse, &[]), &["expands to more than"]);
}
