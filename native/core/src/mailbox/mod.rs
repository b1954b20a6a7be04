//! A mailbox: all that waits for one game thread, and the order in which it runs. It holds tokens, and asks no driver:
//! a drain is told what to ask after, and does that with no lock held.
//!
//! A `Mailbox` can be opened again after it was freed, under a new id, so a thread that still holds an old id never
//! touches freed memory.

mod contents;
mod drains;

use contents::Contents;
use drains::Drains;

use crate::sync::{Mutex, MutexGuard, lock};
use crate::token::Token;

/// What a wait is for. A clone is the same work.
pub trait Work: Clone {
    /// Tells its queue from all others.
    fn queue(&self) -> u32;
    /// Its place there.
    fn number(&self) -> u64;
    /// False if it may end before those ahead of it, so that [`Mailbox::hear`] must tell.
    fn is_in_order(&self) -> bool;
    /// How it ended, if that is known.
    fn outcome(&self) -> Option<i32>;
}

/// Something to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mail {
    pub token: Token,
    pub status: i32,
}

/// What a drain is to do next.
pub enum Step<W> {
    /// It stays in the drain's hand until [`Mailbox::finish`].
    Run(Mail),
    /// If it has not ended, [`Mailbox::pass`] goes on to another queue.
    Ask(W),
    Done,
}

/// How far a mailbox is in its life.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Open,
    /// It takes nothing more from the game, but still what drivers send.
    Closing,
    /// It takes nothing, and can still be drained.
    #[default]
    Closed,
}

pub struct Mailbox<W> {
    /// 0 while it is free.
    id: u32,
    stage: Stage,
    contents: Contents<W>,
    drains: Drains,
    reader_sleeps: bool,
}

/// A mailbox and its lock.
pub struct Shared<W>(Mutex<Mailbox<W>>);

impl<W> Default for Shared<W> {
    fn default() -> Self {
        Self(Mutex::new(Mailbox::new(0, Stage::Closed)))
    }
}

impl<W> Shared<W> {
    /// The id must not be 0, nor one that this has had.
    pub fn open(&self, id: u32) {
        *lock(&self.0) = Mailbox::new(id, Stage::Open);
    }

    /// `None` if it is not in use under this id.
    #[inline]
    pub fn lock(&self, id: u32) -> Option<MutexGuard<'_, Mailbox<W>>> {
        Some(lock(&self.0)).filter(|mailbox| mailbox.id == id && id != 0)
    }

    /// 0 while it is free.
    pub fn id(&self) -> u32 {
        lock(&self.0).id
    }
}

impl<W> Mailbox<W> {
    fn new(id: u32, stage: Stage) -> Self {
        Self { id, stage, contents: Contents::default(), drains: Drains::default(), reader_sleeps: false }
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    pub fn advance_to(&mut self, stage: Stage) {
        self.stage = self.stage.max(stage);
    }

    /// For a mailbox that is closed and drained.
    pub fn free(&mut self) {
        *self = Self::new(0, Stage::Closed);
    }

    /// The reader calls this, looks for work once more, and only then sleeps.
    pub fn announce_sleep(&mut self) {
        self.reader_sleeps = true;
    }

    /// For whoever has just left work or news. True for the one caller that must wake the reader.
    #[inline]
    pub fn must_wake(&mut self) -> bool {
        std::mem::take(&mut self.reader_sleeps)
    }
}

impl<W: Work> Mailbox<W> {
    /// Adds a wait. Gives its work back unless the mailbox is open.
    #[inline(always)]
    pub fn add(&mut self, token: Token, work: W) -> Result<(), W> {
        if self.stage != Stage::Open {
            return Err(work);
        }
        self.contents.add(token, work);
        Ok(())
    }

    /// Adds a task that is due once [`hear`](Self::hear) says so. False unless the mailbox is open.
    #[must_use]
    pub fn expect(&mut self, token: Token) -> bool {
        if self.stage == Stage::Open {
            self.contents.expect(token);
        }
        self.stage == Stage::Open
    }

    /// Adds what is due at once. False if the mailbox is past the `latest` stage that takes it.
    #[inline]
    #[must_use]
    pub fn post(&mut self, mail: Mail, latest: Stage) -> bool {
        if self.stage <= latest {
            self.contents.post(mail);
        }
        self.stage <= latest
    }

    /// The work of a wait or an expected task has ended. Does nothing if that has been run or taken out.
    pub fn hear(&mut self, mail: Mail) {
        self.contents.hear(mail);
    }

    /// Begins a drain inside `depth` others. False if there is nothing to do.
    #[inline]
    pub fn begin_drain(&mut self, depth: usize) -> bool {
        self.drains.begin(depth, &mut self.contents)
    }

    /// What is in the hand of that drain has run.
    #[inline]
    pub fn finish(&mut self, depth: usize) -> Option<Mail> {
        self.drains.finish(depth)
    }

    #[inline(always)]
    pub fn step(&mut self, depth: usize) -> Step<W> {
        self.drains.step(depth, &mut self.contents)
    }

    /// The work that this drain is going to ask after next, in the same queue.
    #[inline]
    pub fn upcoming(&self, depth: usize) -> impl Iterator<Item = &W> {
        self.drains.list_in_turn(depth).into_iter().flat_map(|list| self.contents.unasked(list))
    }

    pub fn pass(&mut self, depth: usize) {
        self.drains.pass(depth);
    }

    /// Takes out what matches and has not begun to run, each with its work if it was still waiting for that.
    pub fn extract(&mut self, condition: impl FnMut(Token) -> bool) -> Vec<(Token, Option<W>)> {
        self.contents.extract(condition)
    }

    /// How much is yet to run.
    pub fn pending(&self) -> usize {
        self.contents.len()
    }

    /// How much is due without anybody asking after it.
    pub fn arrived(&self) -> usize {
        self.contents.arrived()
    }

    /// Some work of each queue, once a drain has begun.
    #[inline]
    pub fn one_of_each_queue(&self) -> impl Iterator<Item = &W> {
        self.contents.one_of_each_queue()
    }

    /// The oldest work of each queue.
    pub fn oldest(&mut self) -> Vec<W> {
        self.contents.oldest()
    }

    /// A stretch of the list with this index, if that keeps an order. `None` past the last list.
    pub fn stretch(&mut self, list: usize, places: std::ops::Range<usize>) -> Option<Vec<W>> {
        self.contents.stretch(list, places)
    }

    /// Whether anything is due, or waits for work that `is_held_back` does not name.
    pub fn has_work_under_way(&mut self, is_held_back: impl Fn(&W) -> bool) -> bool {
        self.contents.has_work_under_way(is_held_back)
    }
}
