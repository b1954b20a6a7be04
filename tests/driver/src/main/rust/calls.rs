//! Counts of calls that a binding should make seldom or never. They are kept only on request, so that the benchmark
//! does not pay for them.

use crate::script::Setting;
use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// In the order of `Call.java`, which describes each.
#[derive(Clone, Copy)]
pub enum Call {
    EventCallbackSet,
    StatusQuery,
    StatusQueryInCallback,
    PendingQueryOnMakersThread,
    Flush,
    Finish,
    Marker,
}

const KINDS: usize = Call::Marker as usize + 1;
pub static COUNTS: [AtomicU64; KINDS] = [const { AtomicU64::new(0) }; KINDS];

thread_local!(static IS_IN_CALLBACK: Cell<bool> = const { Cell::new(false) });
thread_local!(pub static HAS_MADE_QUEUE: Cell<bool> = const { Cell::new(false) });

impl Call {
    #[inline]
    pub fn count(self) {
        if Setting::CountsCalls.is_on() {
            COUNTS[self as usize].fetch_add(1, Relaxed);
        }
    }
}

#[inline]
pub fn in_callback(callback: impl FnOnce()) {
    let outer = Setting::CountsCalls.is_on().then(|| IS_IN_CALLBACK.replace(true));
    callback();
    outer.inspect(|&outer| IS_IN_CALLBACK.set(outer));
}

#[inline]
pub fn count_status_query(is_pending: bool) {
    Call::StatusQuery.count();
    if Setting::CountsCalls.is_on() && is_pending && HAS_MADE_QUEUE.get() {
        Call::PendingQueryOnMakersThread.count();
    }
    if Setting::CountsCalls.is_on() && IS_IN_CALLBACK.get() {
        Call::StatusQueryInCallback.count();
    }
}
