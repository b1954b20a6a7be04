//! What a registration is about.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use opencl3::event::CL_COMPLETE;

use crate::driver::{Id, Outcome};
use crate::handle::{Event, Handle, Owned, Program};
use crate::held::Held;
use crate::quirks::Quirks;

pub enum Subject {
    Event(EventWait),
    /// A native kernel, with its command's event where that must be watched.
    Kernel(Held<Event>),
    Program(Held<Program>),
    /// A buffer's destructor. The handle is dead by the time that it runs.
    Buffer(Id),
    /// A handler of a context's messages. An error handler is older than its context.
    Context(AtomicU64),
}

pub struct EventWait {
    pub event: Held<Event>,
    asking: Asking,
}

/// Whether the event is queried inside the driver's callback. It fills a word, so that a move copies whole words.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u64)]
enum Asking {
    Never,
    /// The driver passes 0 for a failure.
    Needed,
}

impl Subject {
    /// The driver's handle, for display.
    #[inline]
    pub fn id(&self) -> Id {
        match self {
            Self::Event(EventWait { event, .. }) | Self::Kernel(event) => event.id(),
            Self::Program(program) => program.id(),
            Self::Buffer(buffer) => *buffer,
            Self::Context(context) => context.load(Relaxed),
        }
    }

    pub fn event(&self) -> Option<&Held<Event>> {
        match self {
            Self::Event(EventWait { event, .. }) | Self::Kernel(event) => Some(event),
            _ => None,
        }
    }

    /// Whether it keeps a driver's object, and so that object's context, alive.
    pub(crate) fn has_reference(&self) -> bool {
        matches!(self, Self::Program(program) if program.is_owned()) || self.event().is_some_and(Held::is_owned)
    }
}

impl EventWait {
    /// `is_needed_later` if the event will be used outside the driver's callback. Only then, or for a quirk, is it
    /// retained: OpenCL keeps an event alive until its callbacks have returned. A driver may skip the callback for an
    /// earlier status than the end, so there a reference could stay for ever.
    #[inline(always)]
    pub fn new(event: Handle<Event>, awaited: i32, quirks: Quirks, is_needed_later: bool) -> Outcome<Self> {
        let is_watched = is_needed_later || quirks.is_silent_on_failure || quirks.has_costly_callbacks;
        let keeps = quirks.drops_event_before_callback || is_watched && awaited == CL_COMPLETE;
        Ok(Self::of(if keeps { Held::owned(event.retain()?) } else { Held::borrowed(event.id()) }, quirks))
    }

    #[inline]
    pub fn owning(event: Owned<Event>, quirks: Quirks) -> Self {
        Self::of(Held::owned(event), quirks)
    }

    #[inline(always)]
    fn of(event: Held<Event>, quirks: Quirks) -> Self {
        let asking = if quirks.passes_zero_for_failure { Asking::Needed } else { Asking::Never };
        Self { event, asking }
    }

    /// The status that the driver means by its callback for `event`.
    #[inline]
    pub fn meaning_of(&self, event: Handle<Event>, passed: i32) -> i32 {
        if self.asking == Asking::Needed && passed == CL_COMPLETE {
            self.event.status_in_callback(event).map_or(passed, |status| status.min(passed))
        } else {
            passed
        }
    }
}
