//! The shutdown gate. Once the JVM has stopped, a JNI call blocks forever, and a driver that joins the blocked
//! thread hangs the exit. So every entry into the JVM passes here first.

use crate::presence::{Inside, Presence};
use crate::sync::atomic::Ordering::{Relaxed, SeqCst};
use crate::sync::atomic::{AtomicBool, fence};

#[derive(Default)]
pub struct Gate {
    closed: AtomicBool,
}

impl Gate {
    #[cfg(not(feature = "loom"))]
    pub const fn new() -> Self {
        Self { closed: AtomicBool::new(false) }
    }

    /// Lets the thread in, unless the gate has closed.
    #[inline]
    pub fn enter<'a>(&self, thread: &'a Presence) -> Option<Inside<'a>> {
        let inside = thread.enter();
        (!self.closed.load(Relaxed)).then_some(inside)
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(SeqCst)
    }

    /// After this, a thread whose presence is seen outside stays outside.
    pub fn close(&self) {
        self.closed.store(true, Relaxed);
        fence(SeqCst);
    }
}
