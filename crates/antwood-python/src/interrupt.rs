//! Runs a long job without the interpreter lock, so that Ctrl-C can stop it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;

use antwood::Control;
use pyo3::prelude::*;

use crate::error::to_exception;

const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Runs `job` on a worker thread, since Python handles signals only on the calling one.
pub fn run_interruptible<T: Send>(
    py: Python,
    job: impl FnOnce(Control) -> antwood::Result<T> + Send,
) -> PyResult<T> {
    let stop_flag = &AtomicBool::new(false);
    // Nothing is sent: the channel disconnects when the worker returns or panics.
    let (sender, receiver) = mpsc::channel::<()>();
    let receiver = Mutex::new(receiver);
    let wait_for_worker =
        || receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(SIGNAL_POLL_INTERVAL);
    std::thread::scope(|scope| {
        let worker = scope.spawn(move || {
            let _sender = sender;
            job(Control { stop: Some(stop_flag), progress: None })
        });
        let mut signal_result = Ok(());
        while py.detach(wait_for_worker) == Err(mpsc::RecvTimeoutError::Timeout) {
            signal_result = signal_result.and_then(|()| py.check_signals());
            stop_flag.store(signal_result.is_err(), Ordering::Relaxed);
        }
        let job_result = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        signal_result.and_then(|()| job_result.map_err(to_exception))
    })
}
