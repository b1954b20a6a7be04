//! The token table, what its slots hold, and the types that say who may look at that.

use std::num::NonZeroUsize;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::slot;
use clarion_core::table::Table;
use clarion_core::tag::{Kind, Tag};
use clarion_core::token::Token;
use clarion_opencl::ledger::claims::Claim;
use clarion_opencl::ledger::events::Event;
use clarion_opencl::subject::Subject;

use crate::message::Message;

pub type Slot = slot::Slot<Payload>;
pub type Entry = slot::Entry<Payload>;

pub static TABLE: Table<Payload> = Table::new();

#[derive(Default)]
pub struct Payload {
    pub about: About,
    /// The handler, unless that is in Java.
    pub native: Option<Native>,
}

#[derive(Default)]
pub enum About {
    /// Java has all there is, as for an OpenGL handler.
    #[default]
    Nothing,
    OpenCl(Subject),
    Message(Box<Letter>),
}

/// A callback as a binding with raw handles gives it to the driver.
#[derive(Clone, Copy)]
pub struct Native {
    pub function: NonZeroUsize,
    pub data: usize,
}

impl Native {
    #[inline]
    pub fn new(function: usize, data: usize) -> Option<Self> {
        Some(Self { function: NonZeroUsize::new(function)?, data })
    }
}

/// A message on its way through a mailbox. It owns a pin on its handler, which so outlives even its context.
pub struct Letter {
    pub handler: Callback,
    pub message: Message<'static>,
    /// `None` for the notice that messages were dropped.
    pub _seat: Option<Seat>,
}

/// One of a limited number, given back when dropped.
pub struct Seat(&'static AtomicU32);

impl Seat {
    pub fn take(taken: &'static AtomicU32, most: u32) -> Option<Self> {
        taken.fetch_update(Relaxed, Relaxed, |count| (count < most).then_some(count + 1)).ok().map(|_| Self(taken))
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

/// A token and the slot that it points at. The token may be stale; the slot's own methods tell.
#[derive(Clone, Copy)]
pub struct Callback {
    pub token: Token,
    pub slot: &'static Slot,
}

/// A callback that cannot be freed for `'a`, since it is pinned or has been fired.
#[derive(Clone, Copy)]
pub struct Live<'a> {
    callback: Callback,
    pub payload: &'a Payload,
}

impl Callback {
    #[inline]
    pub fn find(token: Token) -> Option<Self> {
        Some(Self { token, slot: TABLE.slot(token.index())? })
    }

    /// The registration of this kind that the token stands for, unless it is stale.
    #[inline(always)]
    pub fn of_kind(token: Token, kind: Kind) -> Option<Self> {
        Self::find(token).filter(|found| found.tag().is_some_and(|tag| tag.kind() == kind))
    }

    /// Every registration that has not been freed.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.occupied().map(|(token, slot)| Self { token, slot })
    }

    /// Those of the context with this serial.
    pub fn all_in(context: u32) -> impl Iterator<Item = Self> {
        TABLE.owned_by(context).map(|(token, slot)| Self { token, slot })
    }

    /// `None` if the token is stale.
    #[inline]
    pub fn tag(self) -> Option<Tag> {
        self.slot.tag_of(self.token)
    }

    /// # Safety
    /// The slot must stay pinned or fired for `'a`.
    #[inline]
    pub unsafe fn live<'a>(self) -> Live<'a> {
        // SAFETY: as the caller promises.
        Live { callback: self, payload: unsafe { self.slot.payload() } }
    }
}

impl<'a> Live<'a> {
    #[inline]
    pub fn subject(self) -> Option<&'a Subject> {
        self.payload.subject()
    }

    #[inline]
    pub fn event(self) -> Option<&'a Arc<Event>> {
        self.subject()?.claim().map(Claim::event)
    }

    /// Keeps its event alive for a handler that runs outside the driver's callback.
    ///
    /// # Safety
    /// As for [`Claim::hold`].
    pub unsafe fn hold_event(self) {
        if let Some(claim) = self.subject().and_then(Subject::claim).filter(|claim| !claim.is_holding()) {
            self.slot.share();
            // SAFETY: as the caller promises.
            unsafe { claim.hold() };
        }
    }
}

impl Deref for Live<'_> {
    type Target = Callback;

    #[inline]
    fn deref(&self) -> &Callback {
        &self.callback
    }
}

impl Payload {
    #[inline]
    pub fn of(subject: Subject) -> Self {
        Self { about: About::OpenCl(subject), native: None }
    }

    #[inline]
    pub fn subject(&self) -> Option<&Subject> {
        if let About::OpenCl(subject) = &self.about { Some(subject) } else { None }
    }

    /// Drops all else. A letter's pin on its handler is the caller's from here on.
    #[inline(always)]
    pub fn into_pinned_handler(self) -> Option<Callback> {
        if let About::Message(letter) = self.about { Some(letter.handler) } else { None }
    }

    /// The driver's handle that the registration is about, or 0.
    #[inline]
    pub fn object(&self) -> u64 {
        self.subject().map_or(0, Subject::id)
    }
}
