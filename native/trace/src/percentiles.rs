//! Percentiles of a series of durations.

use std::sync::Mutex;

use clarion_core::lock;
use hdrhistogram::Histogram;

const PERCENTILES: [f64; 5] = [50.0, 90.0, 99.0, 99.9, 100.0];
const AN_HOUR: u64 = 3_600_000_000_000;

#[derive(Default)]
pub struct Durations(Mutex<Option<Histogram<u64>>>);

impl Durations {
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

    /// Forgets what was recorded. While it is off, nothing is.
    pub fn switch(&self, on: bool) {
        *lock(&self.0) = on.then(|| Histogram::new_with_max(AN_HOUR, 2).ok()).flatten();
    }

    pub fn record(&self, nanos: u64) {
        if let Some(times) = &mut *lock(&self.0) {
            times.saturating_record(nanos);
        }
    }

    /// Each is -1 if nothing was recorded.
    pub fn percentiles(&self) -> [i64; 5] {
        let times = lock(&self.0);
        let measured = times.as_ref().filter(|times| !times.is_empty());
        PERCENTILES.map(|percentile| measured.map_or(-1, |times| times.value_at_percentile(percentile) as i64))
    }
}
