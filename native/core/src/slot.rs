//! The life of one registration. Firing and cancelling each win a compare-and-swap on a word that holds the
//! generation, so a second delete or a late callback finds a stale token and does nothing.
//!
//! ```text
//! Free -> Reserved -> Armed -> Fired -> Spent -> Free
//!                  -> Held -> Early -> Fired          (a link that calls back before it returns)
//!         Reserved, Armed, Held -> Cancelled -> Free
//! ```
//! A pin keeps an ended slot from being disposed of. Whoever is last is handed the [`Ending`], exactly once.

use crate::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use crate::sync::atomic::{AtomicU32, AtomicU64};
use crate::tag::{Kind, Role, Tag};
use crate::token::Token;

// The state word: generation (31 bits from bit 32), pins (29 bits), phase (3 bits).
const FREE: u64 = 0;
const RESERVED: u64 = 1;
const ARMED: u64 = 2;
const HELD: u64 = 3;
const EARLY: u64 = 4;
const FIRED: u64 = 5;
const SPENT: u64 = 6;
const CANCELLED: u64 = 7;
const PHASE: u64 = 7;
const PIN: u64 = 8;
const PINS: u64 = u32::MAX as u64 & !PHASE;
const LAST_GENERATION: u64 = i32::MAX as u64;

/// How a slot ended. The receiver must dispose of its contents and recycle it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Spent,
    Cancelled,
}

/// How a newly armed slot starts out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum Start {
    Armed = ARMED,
    /// A firing is remembered until [`Slot::unhold`].
    Held = HELD,
    /// Already fired: nothing but the caller will ever see the token.
    Fired = FIRED,
}

/// What is settled at registration.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub tag: Tag,
    pub object: u64,
    pub context: u64,
    pub mailbox: u32,
    pub note: u64,
}

#[derive(Default)]
pub struct Slot {
    state: AtomicU64,
    /// The driver's handle that the callback is about.
    pub object: AtomicU64,
    pub context: AtomicU64,
    /// A ticket's outcome, which Java reads in place; or when a handler was fired.
    pub note: AtomicU64,
    pub mailbox: AtomicU32,
    tag: AtomicU32,
}

impl Slot {
    #[inline]
    pub fn tag(&self) -> Tag {
        Tag(self.tag.load(Relaxed))
    }

    /// Adds a flag to the tag of a slot that the caller has fired.
    pub fn flag(&self, flag: u32) {
        self.tag.store(self.tag().0 | flag, Relaxed);
    }

    /// The token that this slot, at this index, answers to.
    #[inline]
    pub fn token(&self, index: u32) -> Token {
        Token::new(index, (self.state.load(Relaxed) >> 32) as u32)
    }

    /// The slot's token if it waits for the driver. Its fields are then no older than that registration.
    pub fn armed(&self, index: u32) -> Option<Token> {
        let state = self.state.load(Acquire);
        (state & PHASE == ARMED).then(|| Token::new(index, (state >> 32) as u32))
    }

    /// The tag, unless the token is stale or its slot not yet armed.
    #[inline]
    pub fn tag_of(&self, token: Token) -> Option<Tag> {
        let state = self.state.load(Acquire);
        (answers_to(state, token) && state & PHASE >= ARMED).then(|| self.tag())
    }

    /// Whether a registration is here that has not ended.
    pub fn is_pending(&self) -> bool {
        (ARMED..=FIRED).contains(&(self.state.load(Acquire) & PHASE))
    }

    /// Whether the handler is running, or waits in a mailbox. One that drains its own mailbox is spent already.
    pub fn is_fired(&self) -> bool {
        matches!(self.state.load(Acquire) & PHASE, FIRED | SPENT)
    }

    /// Starts the next generation of a free slot that the caller has to itself.
    #[inline]
    pub(crate) fn reserve(&self, index: u32) -> Token {
        let previous = self.state.load(Relaxed) >> 32;
        let generation = if previous == LAST_GENERATION { 1 } else { previous + 1 };
        self.tag.store(Tag::new(Kind::Event, Role::Parked).0, Relaxed);
        self.state.store(generation << 32 | RESERVED, Relaxed);
        Token::new(index, generation as u32)
    }

    #[inline]
    pub(crate) fn set_free(&self) {
        self.state.store(self.state.load(Relaxed) >> 32 << 32 | FREE, Relaxed);
    }

    /// Fills in a slot that the caller reserved, and publishes it.
    #[inline]
    pub fn arm(&self, token: Token, entry: Entry, start: Start) {
        self.tag.store(entry.tag.0, Relaxed);
        self.object.store(entry.object, Relaxed);
        self.context.store(entry.context, Relaxed);
        self.mailbox.store(entry.mailbox, Relaxed);
        self.note.store(entry.note, Relaxed);
        self.state.store(u64::from(token.generation()) << 32 | start as u64, Release);
    }

    /// True for the one caller that must deliver the callback and then [`finish`](Self::finish).
    #[inline]
    pub fn fire(&self, token: Token) -> bool {
        // Guessed rather than read: a read would fetch the cache line from the registering thread twice.
        let generation = u64::from(token.generation()) << 32;
        self.state.compare_exchange(generation | ARMED, generation | FIRED, AcqRel, Relaxed).is_ok()
            || self.fire_pinned_or_held(token)
    }

    #[cold]
    fn fire_pinned_or_held(&self, token: Token) -> bool {
        let before = self.advance(token, |phase| match phase {
            ARMED => Some(FIRED),
            HELD => Some(EARLY),
            _ => None,
        });
        before.is_some_and(|state| state & PHASE == ARMED)
    }

    /// Ends a hold. True if the slot fired meanwhile: the caller then delivers, as after [`fire`](Self::fire).
    pub fn unhold(&self, token: Token) -> bool {
        let before = self.advance(token, |phase| match phase {
            HELD => Some(ARMED),
            EARLY => Some(FIRED),
            _ => None,
        });
        before.is_some_and(|state| state & PHASE == EARLY)
    }

    /// Ends a slot that has not fired.
    #[must_use]
    pub fn cancel(&self, token: Token) -> Option<Ending> {
        let before = self.advance(token, |phase| matches!(phase, RESERVED | ARMED | HELD).then_some(CANCELLED))?;
        (before & PINS == 0).then_some(Ending::Cancelled)
    }

    /// Ends a slot that the caller fired.
    #[inline]
    #[must_use]
    pub fn finish(&self) -> Option<Ending> {
        // No other thread can pin a fired slot, so without pins it is ours alone.
        let is_last = self.state.load(Acquire) & PINS == 0 || self.state.fetch_add(SPENT - FIRED, AcqRel) & PINS == 0;
        is_last.then_some(Ending::Spent)
    }

    /// Pins an armed or held slot. False if the token is stale or the slot has fired or ended.
    #[inline]
    pub fn pin(&self, token: Token) -> bool {
        let pinned =
            |state| (answers_to(state, token) && (ARMED..=EARLY).contains(&(state & PHASE))).then_some(state + PIN);
        self.state.fetch_update(AcqRel, Acquire, pinned).is_ok()
    }

    /// Adds a pin to a slot that the caller has pinned, or has fired and not finished.
    pub fn pin_again(&self) {
        self.state.fetch_add(PIN, Relaxed);
    }

    #[inline]
    #[must_use]
    pub fn unpin(&self) -> Option<Ending> {
        let after = self.state.fetch_sub(PIN, AcqRel) - PIN;
        match after & (PINS | PHASE) {
            SPENT => Some(Ending::Spent),
            CANCELLED => Some(Ending::Cancelled),
            _ => None,
        }
    }

    /// Moves to the phase that `next` names, and returns the state before.
    #[inline]
    fn advance(&self, token: Token, next: impl Fn(u64) -> Option<u64>) -> Option<u64> {
        let advanced = |state| next(state & PHASE).filter(|_| answers_to(state, token)).map(|to| state & !PHASE | to);
        self.state.fetch_update(AcqRel, Acquire, advanced).ok()
    }
}

#[inline]
fn answers_to(state: u64, token: Token) -> bool {
    (state >> 32) as u32 == token.generation()
}
