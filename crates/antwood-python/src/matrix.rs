//! Copies columns from a NumPy matrix.

use numpy::ndarray::ArrayView2;

/// Rows are copied in tiles of this size, so that each is fetched from memory once.
const TILE_ROW_COUNT: usize = 48;
const CACHE_LINE_BYTES: usize = 64;

/// The columns of `matrix` at `column_indices`.
pub fn extract_columns<T: Copy + Into<f64>>(
    matrix: ArrayView2<T>,
    column_indices: &[usize],
) -> Vec<Vec<f64>> {
    let column_count = matrix.ncols();
    let Some(cells) = matrix.as_slice().filter(|_| column_count > 0) else {
        return column_indices
            .iter()
            .map(|&index| matrix.column(index).iter().map(|&cell| cell.into()).collect())
            .collect();
    };
    let mut columns: Vec<Vec<f64>> =
        column_indices.iter().map(|_| Vec::with_capacity(matrix.nrows())).collect();
    let cells_per_line = CACHE_LINE_BYTES / size_of::<T>();
    for tile in cells.chunks(TILE_ROW_COUNT * column_count) {
        if column_count <= 2 * cells_per_line * column_indices.len() {
            // Reading the tile sequentially prefetches it; strided access would stall on cache misses.
            std::hint::black_box(
                tile.iter().step_by(cells_per_line).fold(0, |bits, &cell| bits | cell.into().to_bits()),
            );
        }
        for (column, &index) in columns.iter_mut().zip(column_indices) {
            column.extend(tile.chunks_exact(column_count).map(|row| row[index].into()));
        }
    }
    columns
}
