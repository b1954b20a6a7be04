//! What is kept for each command queue that the game holds.

use dashmap::DashMap;
use once_cell::sync::Lazy;
use opencl3::command_queue::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
use rustc_hash::FxBuildHasher;

use crate::driver::Id;

#[derive(Clone, Copy)]
pub struct Queue {
    pub context: Id,
    pub is_in_order: bool,
    /// When one of its commands last waited for another command, by the clock of `user_events`.
    pub last_waited: u64,
    /// The game's own.
    references: u32,
}

static QUEUES: Lazy<DashMap<Id, Queue, FxBuildHasher>> = Lazy::new(DashMap::default);

pub fn begin(queue: Id, context: Id, properties: u64) {
    let is_in_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0;
    QUEUES.insert(queue, Queue { context, is_in_order, last_waited: 0, references: 1 });
}

pub fn is_in_order(queue: Id) -> bool {
    QUEUES.get(&queue).is_some_and(|queue| queue.is_in_order)
}

pub fn note_wait(queue: Id, now: u64) {
    QUEUES.alter(&queue, |_, queue| Queue { last_waited: now, ..queue });
}

pub fn count_retain(queue: Id) {
    QUEUES.alter(&queue, |_, queue| Queue { references: queue.references + 1, ..queue });
}

/// What was kept, if this is the game's last reference.
pub fn count_release(queue: Id) -> Option<Queue> {
    let is_last = |_: &Id, queue: &mut Queue| {
        queue.references -= 1;
        queue.references == 0
    };
    QUEUES.remove_if_mut(&queue, is_last).map(|(_, queue)| queue)
}
