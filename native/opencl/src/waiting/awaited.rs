//! What a wait in a mailbox is for: one event, or all that a queue had been given.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use clarion_core::mailbox::Work;
use opencl3::event::CL_COMPLETE;

use super::asking::{self, Asker};
use super::markers;
use crate::ledger::events::Event;
use crate::ledger::queues::Queue;

#[derive(Clone)]
pub enum Awaited {
    Event(Arc<Event>),
    /// The commands before this number. It ends as complete, however they did.
    Queue(Arc<Queue>, u64),
}

impl Awaited {
    /// Its queue, if that has tasks which need [`markers::send`].
    #[inline]
    pub fn queue_that_is_owed_a_marker(&self) -> Option<&Arc<Queue>> {
        let queue = match self {
            Self::Event(event) => &event.command()?.queue,
            Self::Queue(queue, _) => queue,
        };
        markers::is_owed(queue).then_some(queue)
    }

    /// Whether it has ended. Otherwise this sees to it that its commands have been sent to the device.
    #[inline]
    pub fn poll(&self, asker: Asker, patience: Duration) -> bool {
        match self {
            Self::Event(event) => asking::poll(event, asker, patience).is_some(),
            Self::Queue(queue, number) => markers::is_due(queue, *number, |it| asking::poll(it, asker, patience)),
        }
    }

    /// Whether it has ended, if that can be found out at once and with no flush.
    #[inline]
    pub fn peek(&self) -> bool {
        match self {
            Self::Event(event) => asking::peek(event).is_some(),
            Self::Queue(queue, number) => self.outcome().is_some() || markers::is_due(queue, *number, asking::peek),
        }
    }

    /// Whether the waits behind it are worth a [`peek`](Self::peek) once it has ended.
    #[inline]
    pub fn can_ask_ahead(&self, asker: Asker) -> bool {
        let Self::Event(event) = self else { return false };
        asker == Asker::Game && event.number().is_some() && !event.context().quirks.needs_callbacks()
    }

    /// Comes on the game's thread, before only a thread of Clarion's asks after it.
    pub fn prepare_for_background(&self) {
        match self {
            // If the driver refuses a callback, the watcher asks.
            Self::Event(event) => asking::prepare(event, Asker::Background, false).unwrap_or_default(),
            Self::Queue(queue, _) => markers::prepare_for_background(queue),
        }
    }

    /// Has its end wake the threads that sleep in this mailbox. False if there is news of it already.
    pub fn prepare_sleep(&self, mailbox: u32, asker: Asker) -> bool {
        match self {
            Self::Event(event) => {
                asking::prepare_sleep(event);
                event.outcome().is_none()
            }
            Self::Queue(queue, number) => markers::prepare_sleep(queue, *number, mailbox, asker),
        }
    }

    /// Whether it is an unset user event, or may be waiting for one.
    pub fn is_held_back(&self) -> bool {
        match self {
            Self::Event(event) => asking::is_held_back(event),
            Self::Queue(queue, number) => queue.is_held_back(*number),
        }
    }
}

/// Asks after the work of one queue in its order, and returns how much of it has ended.
#[inline]
pub fn peek_in_order(all: &[Awaited]) -> usize {
    // The driver's thread wrote its own objects last, and fetching them together overlaps the cache misses.
    for awaited in all {
        if let Awaited::Event(event) = awaited {
            clarion_core::prefetch(event.id as usize);
        }
    }
    all.iter().take_while(|awaited| awaited.peek()).count()
}

impl Work for Awaited {
    #[inline]
    fn queue(&self) -> u32 {
        match self {
            Self::Event(event) => event.queue(),
            Self::Queue(queue, _) => queue.serial,
        }
    }

    #[inline]
    fn number(&self) -> u64 {
        match self {
            Self::Event(event) => event.command().map_or(0, |command| command.number),
            Self::Queue(_, number) => *number,
        }
    }

    #[inline]
    fn is_in_order(&self) -> bool {
        match self {
            Self::Event(event) => event.number().is_some(),
            Self::Queue(queue, _) => queue.is_in_order(),
        }
    }

    #[inline]
    fn outcome(&self) -> Option<i32> {
        match self {
            Self::Event(event) => event.outcome(),
            Self::Queue(queue, number) => (*number <= queue.tasks.due.load(SeqCst)).then_some(CL_COMPLETE),
        }
    }
}
