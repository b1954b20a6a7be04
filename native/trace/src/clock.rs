//! Time, in nanoseconds.

use std::time::Instant;

use once_cell::sync::{Lazy, OnceCell};

/// When Clarion started, and what `System.nanoTime` said then.
static START: OnceCell<(Instant, u64)> = OnceCell::new();
/// The processor's own counter where that is steady, and its first reading. It costs a third of the system's clock.
static COUNTER: Lazy<(quanta::Clock, u64)> = Lazy::new(|| {
    let counter = quanta::Clock::new();
    let first = counter.raw();
    (counter, first)
});

pub fn start(java_nanos: u64) {
    START.get_or_init(|| (Instant::now(), java_nanos));
}

/// Takes some milliseconds the first time, so it is done by whoever switches an observer on.
pub fn calibrate() {
    Lazy::force(&COUNTER);
}

/// For durations and the timeline. Never 0.
#[inline]
pub fn now() -> u64 {
    Lazy::get(&COUNTER).map_or(0, |(counter, first)| counter.delta_as_nanos(*first, counter.raw())).max(1)
}

/// For hooks, on the scale of `System.nanoTime`, from which the counter would drift.
pub fn java_now() -> u64 {
    START.get().map_or(0, |(start, java_nanos)| java_nanos.wrapping_add(start.elapsed().as_nanos() as u64))
}
