//! Progress reporting, cancellation and the time limit of a fit.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use antwood_core::CutShort;

/// The cancellation flag and the progress callback of a fit. The default has neither.
#[derive(Clone, Copy, Default)]
pub struct Control<'a> {
    /// Once this is true, the search ends and the fit returns the best model so far.
    pub stop: Option<&'a AtomicBool>,
    /// Called often, from any thread, with the fraction of the work that is complete.
    pub progress: Option<&'a (dyn Fn(f64) + Sync)>,
}

/// Sums the progress of several threads, and reports the total to [`Control::progress`].
pub(crate) struct ProgressCounter<'a> {
    callback: Option<&'a (dyn Fn(f64) + Sync)>,
    /// The completed fraction, in fixed point.
    completed_units: AtomicU64,
}

impl<'a> ProgressCounter<'a> {
    const TOTAL_UNITS: f64 = 1e12;

    pub fn new(control: Control<'a>) -> Self {
        Self { callback: control.progress, completed_units: AtomicU64::new(0) }
    }

    /// Adds `fraction` to the completed work, and reports the total.
    pub fn add_progress(&self, fraction: f64) {
        let Some(callback) = self.callback else { return };
        let units = (fraction * Self::TOTAL_UNITS) as u64;
        let completed_units = self.completed_units.fetch_add(units, Ordering::Relaxed) + units;
        callback((completed_units as f64 / Self::TOTAL_UNITS).min(1.0));
    }
}

/// A learner's view of [`Control`] and of the time limit. A deadline is a fraction of the time limit.
pub(crate) struct FitMonitor<'a> {
    stop: Option<&'a AtomicBool>,
    on_advance: &'a (dyn Fn(f64) + Sync),
    start_time: Instant,
    time_limit: Option<Duration>,
    stop_reason: OnceLock<CutShort>,
}

impl<'a> FitMonitor<'a> {
    /// `on_advance` receives each increment of progress.
    pub fn new(
        stop: Option<&'a AtomicBool>,
        time_limit_seconds: Option<f64>,
        on_advance: &'a (dyn Fn(f64) + Sync),
    ) -> Self {
        let time_limit = time_limit_seconds.map(Duration::from_secs_f64);
        Self { stop, on_advance, start_time: Instant::now(), time_limit, stop_reason: OnceLock::new() }
    }

    /// The deadline of a stage that may use `fraction` of the time that remains until `outer_deadline`.
    pub fn compute_stage_deadline(&self, fraction: f64, outer_deadline: f64) -> f64 {
        let elapsed = self
            .time_limit
            .map_or(0.0, |limit| self.start_time.elapsed().div_duration_f64(limit).min(outer_deadline));
        elapsed + fraction * (outer_deadline - elapsed)
    }

    /// Whether the fit was cancelled or `deadline` has passed. If so, it records the stop reason.
    pub fn should_stop(&self, deadline: f64) -> bool {
        let reason = if self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed)) {
            CutShort::Interrupted
        } else if self.time_limit.is_some_and(|limit| self.start_time.elapsed() >= limit.mul_f64(deadline)) {
            CutShort::TimeLimit
        } else {
            return false;
        };
        self.stop_reason.get_or_init(|| reason);
        true
    }

    /// Reports that another `fraction` of the work is complete.
    pub fn advance_progress(&self, fraction: f64) {
        (self.on_advance)(fraction);
    }

    /// Why a stage ended early, if one did.
    pub fn get_stop_reason(&self) -> Option<CutShort> {
        self.stop_reason.get().copied()
    }
}
