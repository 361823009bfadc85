//! Progress on standard error, for jobs that run for longer than a second.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A job that finishes sooner shows no progress.
const DISPLAY_DELAY: Duration = Duration::from_secs(1);
const BAR_STEP_COUNT: f64 = 1000.0;

/// A progress bar on a terminal. Elsewhere it prints lines at increasing intervals, to keep a log short.
pub struct Progress {
    label: &'static str,
    start_time: Instant,
    bar: Option<ProgressBar>,
    /// The elapsed time before which nothing more is shown.
    next_update: Mutex<Duration>,
}

impl Progress {
    pub fn new(label: &'static str) -> Self {
        let bar = io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template("{prefix} {bar:30} {percent}% {elapsed}")
                .expect("the template is valid");
            ProgressBar::new(BAR_STEP_COUNT as u64)
                .with_style(style)
                .with_prefix(label)
                .with_finish(ProgressFinish::AndClear)
        });
        Self { label, start_time: Instant::now(), bar, next_update: Mutex::new(DISPLAY_DELAY) }
    }

    pub fn update(&self, completed_fraction: f64) {
        let elapsed = self.start_time.elapsed();
        let mut next_update = self.next_update.lock().unwrap_or_else(PoisonError::into_inner);
        if elapsed < *next_update {
            return;
        }
        match &self.bar {
            Some(bar) => bar.set_position((completed_fraction * BAR_STEP_COUNT) as u64),
            None => {
                *next_update = elapsed + (elapsed / 2).max(2 * DISPLAY_DELAY);
                let _ = writeln!(
                    io::stderr(),
                    "{}: {:.0}% after {} s",
                    self.label,
                    100.0 * completed_fraction,
                    elapsed.as_secs()
                );
            }
        }
    }
}
