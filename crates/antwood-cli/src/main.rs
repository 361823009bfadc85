//! The `antwood` program.

// The system allocator unmaps large blocks when they are freed, so reallocating them causes page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    antwood_cli::run(std::env::args_os().collect()).into()
}
