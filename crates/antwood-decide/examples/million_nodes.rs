//! Times the parsing, the rollback and the full analysis of a tree without shared nodes. The default of 19
//! levels gives over a million nodes, and each level fewer halves that:
//!
//! ```sh
//! cargo run --release -p antwood-decide --example million_nodes [LEVELS]
//! ```

use std::fmt::Write;
use std::time::Instant;

use antwood_decide::{DecideOptions, Problem};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A binary tree whose `level_count` levels alternate between decisions and chances. Terminals add a level.
fn generate_file(level_count: u32) -> Result<String, std::fmt::Error> {
    let mut text = "[variables]\nrisk = \"triangular(0.3, 0.4, 0.5)\"\n".to_owned();
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for node in 1..1_u32 << level_count {
        let (kind, probabilities) = match node.ilog2() % 2 {
            0 => ("decision", ["", ""]),
            _ => ("chance", ["p=\"risk\",", "p=\"rest\","]),
        };
        writeln!(text, "[{kind}.n{node}]")?;
        for (child, (label, probability)) in (2 * node..).zip(["a", "b"].into_iter().zip(probabilities)) {
            let next_node =
                if child < 1 << level_count { format!(",then=\"n{child}\"") } else { String::new() };
            writeln!(text, "{label}={{{probability}payoff={}{next_node}}}", rng.random_range(-99..100))?;
        }
    }
    Ok(text)
}

fn time_stage<T>(label: &str, run_stage: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = run_stage();
    println!("{label} in {:.2?}", start.elapsed());
    result
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level_count: u32 = std::env::args().nth(1).map_or(Ok(19), |argument| argument.parse())?;
    let (text, options) = (generate_file(level_count)?, DecideOptions::default());
    println!("{} nodes in {:.1} MB", (2_u64 << level_count) - 1, text.len() as f64 / 1e6);
    let problem = time_stage("read", || Problem::parse(&text))?;
    println!("value {:.3}", time_stage("rolled back", || problem.value(&options))?);
    for note in time_stage("analysed", || problem.analyse(&options))?.notes {
        println!("note: {note}");
    }
    Ok(())
}
