//! The life of one registration. Firing and cancelling each win a compare-and-swap on a word that holds the
//! generation, so a second delete or a late callback finds a stale token and does nothing.
//!
//! ```text
//! Free -> Armed -> Fired -> Spent -> Free
//!      -> Held -> Early -> Fired          (a link that calls back before it returns)
//!         Armed, Held -> Cancelled -> Free
//! Free -> Fired -> Spent or Armed          (a wait, which its mailbox owns from the start)
//! ```
//! A pin keeps an ended slot from being disposed of. Whoever is last is handed the [`Ending`], exactly once.
//!
//! A fired slot is its firer's alone, and so ends with no locked instruction, unless it is *shared*.

use crate::sync::UnsafeCell;
use crate::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use crate::sync::atomic::{AtomicU32, AtomicU64};
use crate::tag::Tag;
use crate::token::Token;

// The state word: generation (31 bits from bit 32), pins (28 bits), shared (1 bit), phase (3 bits).
const FREE: u64 = 0;
const ARMED: u64 = 2;
const HELD: u64 = 3;
const EARLY: u64 = 4;
const FIRED: u64 = 5;
const SPENT: u64 = 6;
const CANCELLED: u64 = 7;
const PHASE: u64 = 7;
const SHARED: u64 = 8;
const PIN: u64 = 16;
const PINS: u64 = u32::MAX as u64 & !(PHASE | SHARED);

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
pub struct Entry<Payload> {
    pub tag: Tag,
    /// The number of whatever the registration belongs to, such as a context; 0 for nothing.
    pub owner: u32,
    pub mailbox: u32,
    /// Whether other threads may pin the slot after it has fired.
    pub is_shared: bool,
    pub payload: Payload,
}

impl<Payload> Entry<Payload> {
    /// An entry that belongs to nothing and goes to no mailbox.
    #[inline]
    pub fn new(tag: Tag, payload: Payload) -> Self {
        Self { tag, owner: 0, mailbox: 0, is_shared: false, payload }
    }
}

#[derive(Default)]
pub struct Slot<Payload> {
    state: AtomicU64,
    /// For observers: when the callback began to wait in a mailbox, or 0.
    pub arrived_at: AtomicU64,
    /// Likewise: when a drain gave it to Java, or 0.
    pub entered_at: AtomicU64,
    pub mailbox: AtomicU32,
    tag: AtomicU32,
    pub(crate) owner: AtomicU32,
    payload: UnsafeCell<Payload>,
}

// SAFETY: the state word gives the payload to one thread while it is written, and it is only read in between.
unsafe impl<Payload: Send + Sync> Sync for Slot<Payload> {}

impl<Payload: Default> Slot<Payload> {
    #[inline]
    pub fn tag(&self) -> Tag {
        Tag(self.tag.load(Relaxed))
    }

    /// For a slot that only the caller can end.
    pub fn set_tag(&self, tag: Tag) {
        self.tag.store(tag.0, Relaxed);
    }

    /// Sets a flag of the tag. True for the caller that is first.
    pub fn raise(&self, flag: u32) -> bool {
        self.tag.fetch_or(flag, Relaxed) & flag == 0
    }

    #[inline]
    pub fn owner(&self) -> u32 {
        self.owner.load(Relaxed)
    }

    /// # Safety
    /// The caller must have pinned or fired the slot, or been handed its ending, for as long as it uses the result.
    #[inline]
    pub unsafe fn payload(&self) -> &Payload {
        // SAFETY: as the caller promises, nothing writes the payload meanwhile.
        self.payload.with(|payload| unsafe { &*payload })
    }

    /// # Safety
    /// The caller must have been handed the slot's ending, and use no earlier reference to the payload.
    #[inline]
    pub unsafe fn take_payload(&self) -> Payload {
        // SAFETY: an ended slot with no pins is the caller's alone.
        self.payload.with_mut(|payload| std::mem::take(unsafe { &mut *payload }))
    }

    /// The token that this slot, at this index, answers to.
    #[inline]
    pub fn token(&self, index: u32) -> Token {
        Token::new(index, (self.state.load(Relaxed) >> 32) as u32)
    }

    /// The slot's token if it has been armed and not yet recycled. Its fields are then no older than that.
    pub fn occupant(&self, index: u32) -> Option<Token> {
        let state = self.state.load(Acquire);
        (state & PHASE >= ARMED).then(|| Token::new(index, (state >> 32) as u32))
    }

    /// The tag, unless the token is stale or its slot not yet armed.
    #[inline]
    pub fn tag_of(&self, token: Token) -> Option<Tag> {
        let state = self.state.load(Acquire);
        (answers_to(state, token) && state & PHASE >= ARMED).then(|| self.tag())
    }

    /// Whether the slot waits to be fired.
    pub fn is_waiting(&self) -> bool {
        (ARMED..=EARLY).contains(&(self.state.load(Acquire) & PHASE))
    }

    /// Whether the slot has fired and not finished.
    pub fn is_fired(&self, token: Token) -> bool {
        let state = self.state.load(Acquire);
        answers_to(state, token) && state & PHASE == FIRED
    }

    /// Whether some thread has been handed the ending of this shared slot, and is disposing of it.
    pub fn is_being_disposed_of(&self, token: Token) -> bool {
        let state = self.state.load(Acquire);
        answers_to(state, token) && state & (PINS | SHARED) == SHARED && state & PHASE >= SPENT
    }

    #[inline]
    pub(crate) fn set_free(&self) {
        self.state.store(self.state.load(Relaxed) >> 32 << 32 | FREE, Release);
    }

    /// # Safety
    /// The caller must have reserved the slot under this token, and not armed it yet.
    #[inline(always)]
    pub(crate) unsafe fn arm(&self, token: Token, entry: Entry<Payload>, start: Start) {
        self.tag.store(entry.tag.0, Relaxed);
        self.mailbox.store(entry.mailbox, Relaxed);
        self.arrived_at.store(0, Relaxed);
        self.entered_at.store(0, Relaxed);
        // SAFETY: a reserved slot is the caller's alone. What lies there is a default, which needs no drop.
        self.payload.with_mut(|payload| unsafe { payload.write(entry.payload) });
        let shared = if entry.is_shared { SHARED } else { 0 };
        self.state.store(u64::from(token.generation()) << 32 | shared | start as u64, Release);
    }

    /// Makes a slot that the caller has fired or pinned a shared one.
    pub fn share(&self) {
        self.state.fetch_or(SHARED, Release);
    }

    /// True for the one caller that must deliver the callback and then [`finish`](Self::finish).
    #[inline]
    pub fn fire(&self, token: Token) -> bool {
        // Guessed rather than read: a read would fetch the cache line from the registering thread twice.
        let generation = u64::from(token.generation()) << 32;
        self.state.compare_exchange(generation | ARMED, generation | FIRED, AcqRel, Relaxed).is_ok()
            || self.fire_unusual(token)
    }

    #[inline(never)]
    fn fire_unusual(&self, token: Token) -> bool {
        let before = self.advance(token, |phase| match phase {
            ARMED => Some(FIRED),
            HELD => Some(EARLY),
            _ => None,
        });
        before.is_some_and(|state| state & PHASE == ARMED)
    }

    /// Makes a slot that the caller has fired wait again.
    pub fn rearm(&self) {
        self.state.fetch_sub(FIRED - ARMED, AcqRel);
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

    /// Ends a slot that was armed and has not fired.
    #[must_use]
    pub fn cancel(&self, token: Token) -> Option<Ending> {
        let before = self.advance(token, |phase| matches!(phase, ARMED | HELD).then_some(CANCELLED))?;
        (before & PINS == 0).then_some(Ending::Cancelled)
    }

    /// Ends a slot that the caller fired.
    #[inline]
    #[must_use]
    pub fn finish(&self) -> Option<Ending> {
        let is_ours_alone = self.state.load(Acquire) & (PINS | SHARED) == 0;
        let is_last = is_ours_alone || self.state.fetch_add(SPENT - FIRED, AcqRel) & PINS == 0;
        is_last.then_some(Ending::Spent)
    }

    /// Pins a slot that waits to be fired. False if the token is stale or the slot has fired or ended.
    #[inline]
    pub fn pin(&self, token: Token) -> bool {
        self.pin_if(token, |state| (ARMED..=EARLY).contains(&(state & PHASE)))
    }

    /// Like [`pin`](Self::pin), but a shared slot can be pinned until its ending is handed out.
    pub fn pin_even_if_fired(&self, token: Token) -> bool {
        self.pin_if(token, |state| match state & PHASE {
            FREE => false,
            FIRED => state & SHARED != 0,
            SPENT | CANCELLED => state & SHARED != 0 && state & PINS != 0,
            _ => true,
        })
    }

    #[inline]
    fn pin_if(&self, token: Token, allows: impl Fn(u64) -> bool) -> bool {
        let pinned = |state| (answers_to(state, token) && allows(state)).then_some(state + PIN);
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
