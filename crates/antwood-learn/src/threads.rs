//! The thread pool of a job.

use antwood_core::diagnostics::option;
use antwood_core::{Error, Result, message};

/// Runs `job` on a new pool of `thread_count` threads, or of one per core. Unlike the global pool, it
/// survives a `fork`.
pub fn run_on_thread_pool<T: Send>(
    thread_count: Option<usize>,
    job: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count.unwrap_or(0)).build();
    pool.map_err(|cause| {
        Error::usage(message!("cannot start the threads ({cause}); lower ", option("threads")))
    })?
    .install(job)
}
