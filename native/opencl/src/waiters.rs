//! Which queues may be waiting for a user event. OpenCL has no query for that, so it is noted from the wait lists
//! that pass through the entry points, for as long as any user event is unset.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use dashmap::DashMap;
use once_cell::sync::Lazy;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::queues::Queue;

/// Counts the wait lists that were noted. A command that was enqueued when it read no more than some time is older
/// than the wait list of that time.
pub static CLOCK: AtomicU64 = AtomicU64::new(0);

/// The low bits of a command's order, which count commands between two ticks of that clock.
pub const COMMAND_BITS: u32 = 20;

/// By a queue's serial: its context's, and when one of its commands last waited for another command.
static WAITS_FOR_COMMANDS: Lazy<DashMap<u32, (u32, u64), FxBuildHasher>> = Lazy::new(DashMap::default);

/// Of one user event.
#[derive(Clone, Default)]
pub(crate) struct Waiters {
    /// By a queue's serial, when a command of it first named the event.
    queues: FxHashMap<u32, u64>,
    first: Option<u64>,
    /// How often a wait list has named it.
    pub count: u32,
}

pub(crate) fn tick() -> u64 {
    CLOCK.fetch_add(1, Relaxed)
}

pub(crate) fn note_wait_for_command(queue: &Queue, now: u64) {
    WAITS_FOR_COMMANDS.insert(queue.serial, (queue.context.serial, now));
}

pub(crate) fn forget_context(serial: u32) {
    WAITS_FOR_COMMANDS.retain(|_, (context, _)| *context != serial);
}

impl Waiters {
    pub fn add(&mut self, queue: &Queue, now: u64) {
        self.queues.entry(queue.serial).or_insert(now);
        self.first.get_or_insert(now);
        self.count = self.count.saturating_add(1);
    }

    pub fn exist(&self) -> bool {
        self.first.is_some()
    }

    pub fn first_named_by(&self, queue: u32) -> Option<u64> {
        self.queues.get(&queue).copied()
    }

    /// From when on the queue's commands may be waiting for the event, which is of this context: directly, or for a
    /// command that does.
    pub fn since(&self, context: u32, queue: u32) -> Option<u64> {
        let waited_later =
            |&first: &u64| WAITS_FOR_COMMANDS.get(&queue).is_some_and(|it| it.0 == context && it.1 > first);
        self.first_named_by(queue).or_else(|| self.first.filter(waited_later))
    }
}
