//! Tables that are generated from rules. Columns are named 1, 2, … in UCI's order.

use std::collections::BTreeSet;

use antwood_core::{Column, Table};

/// A row's values, and its class.
pub type Row = (Vec<u8>, u8);

pub fn build_table(rows: &[Row]) -> Table {
    let build_column = |name: String, get_cell: &dyn Fn(&Row) -> u8| {
        let cells: Vec<String> = rows.iter().map(|row| get_cell(row).to_string()).collect();
        Column::categories(name, cells.iter().map(String::as_str))
    };
    let inputs = (0..rows[0].0.len()).map(|index| build_column((index + 1).to_string(), &|row| row.0[index]));
    Table::new(inputs.chain([build_column("class".to_owned(), &|row| row.1)]).collect()).unwrap()
}

/// Every combination of values from 1 up to `cardinalities`.
pub fn generate_grid(cardinalities: &[u8], get_class: impl Fn(&[u8]) -> u8) -> Vec<Row> {
    let append_each_value = |rows: Vec<Vec<u8>>, &cardinality: &u8| {
        rows.iter()
            .flat_map(|row| (1..=cardinality).map(move |value| [&row[..], &[value]].concat()))
            .collect()
    };
    cardinalities
        .iter()
        .fold(vec![Vec::new()], append_each_value)
        .into_iter()
        .map(|row| (row.clone(), get_class(&row)))
        .collect()
}

/// Age, prescription, astigmatism and tears; the classes are hard, soft and none.
pub fn generate_lenses() -> Vec<Row> {
    generate_grid(&[3, 2, 2, 2], |row| match row {
        [_, _, _, 1] | [3, 1, 1, _] | [2 | 3, 2, 2, _] => 3,
        [_, _, 1, _] => 2,
        _ => 1,
    })
}

pub fn generate_monk(problem: u8) -> Vec<Row> {
    generate_grid(&[3, 3, 2, 3, 4, 2], |row| {
        u8::from(match problem {
            1 => row[0] == row[1] || row[4] == 1,
            2 => row.iter().filter(|&&value| value == 1).count() == 2,
            _ => row[4] == 3 && row[3] == 1 || row[4] != 4 && row[1] != 3,
        })
    })
}

/// The classes are balanced, left and right.
pub fn generate_balance() -> Vec<Row> {
    generate_grid(&[5; 4], |row| {
        u8::from(row[0] * row[1] > row[2] * row[3]) + 2 * u8::from(row[0] * row[1] < row[2] * row[3])
    })
}

/// Every board at the end of a game, and whether the first player won.
pub fn generate_tic_tac_toe() -> Vec<Row> {
    const LINES: [[usize; 3]; 8] =
        [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
    let has_won =
        |board: &[u8], player| LINES.iter().any(|line| line.iter().all(|&index| board[index] == player));
    let (mut unfinished, mut finished) = (BTreeSet::from([vec![0; 9]]), Vec::new());
    for turn in 0..9 {
        let player = 1 + turn % 2;
        let play_move =
            |board: &[u8], index: usize| [&board[..index], &[player], &board[index + 1..]].concat();
        let next_boards = unfinished
            .iter()
            .flat_map(|board| (0..9).filter(|&index| board[index] == 0).map(|index| play_move(board, index)));
        let (final_boards, open_boards): (BTreeSet<_>, _) =
            next_boards.partition(|board| turn == 8 || has_won(board, player));
        finished.extend(final_boards.into_iter().map(|board| (board.clone(), u8::from(has_won(&board, 1)))));
        unfinished = open_boards;
    }
    finished
}

/// Rows of `column_count` random values below `level_count`, with a random class.
pub fn generate_random_rows(row_count: usize, column_count: usize, level_count: u8) -> Vec<Row> {
    use rand::{RngExt, SeedableRng};
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let generate_row =
        |_| ((0..column_count).map(|_| rng.random_range(0..level_count)).collect(), rng.random_range(0..2));
    (0..row_count).map(generate_row).collect()
}
