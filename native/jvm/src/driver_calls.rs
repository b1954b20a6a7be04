//! Calls in which a driver sets itself up, compiles or tears a context down. It may take the JVM's signal handlers
//! meanwhile, and its exit handlers must not run under it.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use crate::entry::Visitor;
use crate::marks::{GATE, MARKS};
use crate::os::signals;

/// Comes before such a call. Once another thread has ended the JVM this never returns, as a JNI call does not.
pub fn enter(visitor: &Visitor) {
    visitor.marks.in_driver.fetch_add(1, SeqCst);
    if GATE.is_closed() && !visitor.marks.is_exiting.load(Relaxed) {
        visitor.marks.in_driver.fetch_sub(1, SeqCst);
        loop {
            std::thread::park();
        }
    }
    signals::before_driver();
}

/// Comes after it, on the same thread.
pub fn leave(visitor: &Visitor) {
    signals::after_driver();
    visitor.marks.in_driver.fetch_sub(1, SeqCst);
}

/// Makes up for the calls that came before Clarion.
pub fn catch_up() {
    signals::after_earlier_driver();
}

pub(crate) fn any_under_way() -> bool {
    MARKS.iter().any(|marks| marks.in_driver.load(SeqCst) > 0)
}

/// Whether one is under way on a thread that is not stuck in Java, and so can still end.
pub(crate) fn any_can_end() -> bool {
    MARKS.iter().any(|marks| marks.in_driver.load(Relaxed) > 0 && !marks.in_jvm.is_inside())
}
