//! Wakes the watcher, which sleeps for as long as it has nothing to watch.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, fence};
use std::time::Duration;

use clarion_core::service::Service;
use once_cell::sync::OnceCell;

pub const NAME: &str = "Clarion watcher";

static THREAD: Service = Service::new(NAME);
static BODY: OnceCell<fn()> = OnceCell::new();
static IS_IDLE: AtomicBool = AtomicBool::new(true);
static IS_URGENT: AtomicBool = AtomicBool::new(false);

pub fn set_watcher(body: fn()) {
    BODY.get_or_init(|| body);
}

/// There is now something to watch. This makes a system call only if there was nothing.
#[inline]
pub fn keep_watching() {
    fence(SeqCst);
    if IS_IDLE.load(Relaxed) {
        wake();
    }
}

/// Asks for a look without the usual pause.
pub fn look_now() {
    IS_URGENT.store(true, SeqCst);
    wake();
}

#[cold]
fn wake() {
    IS_IDLE.store(false, SeqCst);
    BODY.get().inspect(|&&body| THREAD.wake(body));
}

/// For the watcher: pauses, and then calls `look`, which says whether anything is left to watch. If not, this sleeps
/// until something is.
pub fn pause_and_look(pause: Duration, look: impl FnOnce() -> bool) {
    if !IS_URGENT.load(SeqCst) {
        std::thread::park_timeout(pause);
    }
    // Set before the look, so that whatever the look misses finds it set.
    IS_IDLE.store(true, SeqCst);
    IS_URGENT.store(false, SeqCst);
    fence(SeqCst);
    if look() {
        IS_IDLE.store(false, SeqCst);
    }
    while IS_IDLE.load(SeqCst) && !IS_URGENT.load(SeqCst) {
        std::thread::park();
    }
}
