//! A benchmark driver: prints the seconds that reading a table takes, after one warm-up run.

use std::path::PathBuf;
use std::time::Instant;

use antwood::{ReadOptions, Roles, read_table};

// The allocator that the command uses.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: time_reading FILE")?);
    let read_file = || read_table(&path, &ReadOptions::default(), &Roles::default());
    read_file()?;
    let start_time = Instant::now();
    let _reading = read_file()?;
    println!("{}", start_time.elapsed().as_secs_f64());
    Ok(())
}
