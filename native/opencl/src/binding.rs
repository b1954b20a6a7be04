//! What kind of binding this copy of the library serves. One with objects of its own, as LWJGL 2 is, has handlers and
//! host memory in Java. One with raw handles, as LWJGL 3 is, gives the driver native functions.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

static IS_RAW: AtomicBool = AtomicBool::new(false);

/// Comes before the first address is asked for.
pub fn use_raw_handles() {
    IS_RAW.store(true, Relaxed);
}

#[inline]
pub fn is_raw() -> bool {
    IS_RAW.load(Relaxed)
}
