//! Time for hooks and the timeline, in nanoseconds since Clarion started.

use std::time::Instant;

use once_cell::sync::OnceCell;

/// When Clarion started, and what `System.nanoTime` said then.
static START: OnceCell<(Instant, u64)> = OnceCell::new();

pub fn start(java_nanos: u64) {
    START.get_or_init(|| (Instant::now(), java_nanos));
}

/// Never 0.
#[inline]
pub fn now() -> u64 {
    START.get().map_or(0, |(start, _)| start.elapsed().as_nanos() as u64).max(1)
}

/// A time on the scale of `System.nanoTime`.
pub fn in_java_terms(time: u64) -> u64 {
    START.get().map_or(0, |&(_, java_nanos)| java_nanos).wrapping_add(time)
}
