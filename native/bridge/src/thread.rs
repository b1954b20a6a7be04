//! What Clarion keeps for each thread that reaches it.

use std::cell::{Cell, RefCell};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::pool::{Lease, Pool};
use clarion_core::table::Spares;
use clarion_jvm::boundary::Jni;
use clarion_jvm::crossing;
use clarion_jvm::entry::{Caller, Visitor};
use clarion_jvm::per_thread::PerThread;
use clarion_trace::counters::Counters;
use clarion_trace::recorder::Feed;

use crate::slots::{Callback, TABLE};
use crate::wire;

pub struct Thread {
    pub visitor: Visitor,
    pub counters: Lease<Counters>,
    /// Counts threads from 1, for hooks and the timeline.
    pub number: u32,
    /// False for the watcher.
    pub runs_handlers: Cell<bool>,
    pub feed: Feed,
    spares: RefCell<Spares>,
}

pub static COUNTERS: Pool<Counters> = Pool::new();
static THREADS: PerThread<Thread> = PerThread::new();

#[inline]
pub fn current() -> &'static Thread {
    // SAFETY: `Thread` is not `Sync`.
    unsafe { THREADS.get() }
}

impl Thread {
    /// Takes a free slot. `None` when all are in use.
    #[inline]
    pub fn reserve(&self) -> Option<Callback> {
        TABLE.reserve(&mut self.spares.borrow_mut()).map(|(token, slot)| Callback { token, slot })
    }

    /// Gives back a slot that has ended, or was reserved and never armed.
    #[inline(always)]
    pub fn recycle(&self, callback: Callback) {
        TABLE.recycle(callback.token, callback.slot, &mut self.spares.borrow_mut());
    }
}

impl Default for Thread {
    fn default() -> Self {
        static BEGUN: AtomicU32 = AtomicU32::new(0);
        Self {
            visitor: Visitor::default(),
            counters: COUNTERS.lease(),
            number: BEGUN.fetch_add(1, Relaxed) + 1,
            runs_handlers: Cell::new(true),
            feed: Default::default(),
            spares: Default::default(),
        }
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        TABLE.take_back(self.spares.get_mut());
    }
}

impl Caller for Thread {
    fn current() -> &'static Self {
        current()
    }

    #[inline]
    fn visitor(&self) -> &Visitor {
        &self.visitor
    }

    fn attached(&self, jni: Jni) {
        let _ = crossing::call(jni, &self.visitor, wire::ADOPT_THREAD, 0, [0; 4]);
    }
}
