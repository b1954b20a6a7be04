//! The ledger's side of the tasks that wait for a whole queue. A task takes a number in its queue as a command does,
//! and is due once all commands before that number have ended.

use std::sync::Mutex;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};

use clarion_core::lock;

use crate::host::host;

/// Of one queue.
#[derive(Default)]
pub struct Tasks {
    /// The number of the newest.
    pub newest: AtomicU64,
    /// Those up to this number have a marker behind them.
    pub marked: AtomicU64,
    /// Those up to this number are due.
    pub due: AtomicU64,
    /// A thread of Clarion's is in `clFinish` for them.
    pub has_finisher: AtomicBool,
    /// The mailboxes in which a thread sleeps until one is due.
    sleepers: Mutex<Vec<u32>>,
}

impl Tasks {
    #[inline]
    pub fn has_had_any(&self) -> bool {
        self.newest.load(SeqCst) > 0
    }

    /// The caller must look for news afterwards, which may be older.
    pub fn add_sleeper(&self, mailbox: u32) {
        let sleepers = &mut *lock(&self.sleepers);
        if !sleepers.contains(&mailbox) {
            sleepers.push(mailbox);
        }
    }

    pub fn wake_sleepers(&self) {
        let sleepers = std::mem::take(&mut *lock(&self.sleepers));
        for mailbox in sleepers {
            host().wake(mailbox);
        }
    }
}
