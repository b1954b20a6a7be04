//! The ledger's side of host memory. A binding with objects keeps the buffers of a queue's non-blocking transfers, and
//! is told here when it may let go. That needs no command of Clarion's: it follows from what the game learns, and from
//! a callback on the few transfers that the binding asks to have watched.

use std::cell::Cell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};

use clarion_core::token::Token;

use crate::host::{Progress, host};

// These pass between a watched transfer's entry point and the Java code just around it. Nothing in between blocks, so
// a virtual thread cannot move.
thread_local! {
    static IS_WATCH_WANTED: Cell<bool> = const { Cell::new(false) };
    static LATEST_WATCHED: Cell<u64> = const { Cell::new(0) };
}

/// For this thread's next transfer that does not block.
pub fn want_watch() {
    IS_WATCH_WANTED.set(true);
}

#[inline]
pub(crate) fn is_watch_wanted() -> bool {
    IS_WATCH_WANTED.get()
}

pub(crate) fn take_wish_for_watch() -> bool {
    IS_WATCH_WANTED.replace(false)
}

pub(crate) fn note_watched(number: u64) {
    LATEST_WATCHED.set(number);
}

/// The number of the transfer without an event that this thread has just enqueued, if that is watched.
#[inline]
pub(crate) fn take_watched() -> Option<u64> {
    Some(LATEST_WATCHED.take()).filter(|&number| number != 0)
}

#[derive(Clone, Copy)]
pub struct Transfer {
    pub number: u64,
    pub is_watched: bool,
}

/// Of one queue.
#[derive(Default)]
pub struct Transfers {
    /// The token of whoever keeps the buffers, or 0.
    keeper: AtomicU64,
    newest: AtomicU64,
    /// The keeper knows that all up to this number have ended.
    told: AtomicU64,
}

impl Transfers {
    pub fn set_keeper(&self, keeper: Token) {
        self.keeper.store(keeper.0, Release);
    }

    #[inline]
    pub(crate) fn add(&self, number: u64) {
        self.newest.fetch_max(number, AcqRel);
    }

    /// Whether the keeper may be holding a buffer.
    #[inline]
    pub(crate) fn are_pending(&self) -> bool {
        self.newest.load(Acquire) > self.told.load(Acquire)
    }

    #[inline]
    pub(crate) fn have_ended_up_to(&self, number: u64) {
        if self.are_pending() && number > self.told.load(Acquire) && self.tell(Progress::AllUpTo(number)) {
            self.told.fetch_max(number, AcqRel);
        }
    }

    pub(crate) fn tell(&self, progress: Progress) -> bool {
        let keeper = self.keeper.load(Acquire);
        keeper != 0 && host().let_go(Token(keeper), progress)
    }
}
