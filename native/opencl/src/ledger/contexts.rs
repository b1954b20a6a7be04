//! Each context, from its creation until it is known to be gone.

use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, AtomicU64};

use clarion_core::token::Token;
use clarion_core::turn::Turn;
use once_cell::sync::Lazy;

use super::Map;
use crate::driver::Id;
use crate::driver::quirks::Quirks;

#[derive(Default)]
pub struct Context {
    pub id: Id,
    pub serial: u32,
    pub quirks: Quirks,
    /// The mailbox that stock handlers go to, or 0.
    pub route: AtomicU32,
    /// The tokens of its two handlers of messages, or 0.
    pub error_handler: AtomicU64,
    pub printf_handler: AtomicU64,
    /// The game's own.
    references: AtomicU32,
    /// How many of its user events are not set.
    pub(crate) unset_gates: AtomicU32,
    /// How many [`leftovers`](super::leftovers) are its own.
    pub(crate) leftovers: AtomicU32,
    /// Keeps Clarion's markers apart from the failing of a user event, for a driver that needs that.
    failing: Turn,
}

static CONTEXTS: Lazy<Map<Id, Arc<Context>>> = Lazy::new(Map::default);

pub fn find(context: Id) -> Option<Arc<Context>> {
    CONTEXTS.get(&context).map(|found| found.clone())
}

/// Also returns the context that had this address before, if that was still known.
pub(crate) fn begin(id: Id, serial: u32, quirks: Quirks) -> (Arc<Context>, Option<Arc<Context>>) {
    let context = Arc::new(Context { id, serial, quirks, references: 1.into(), ..Context::default() });
    (context.clone(), CONTEXTS.insert(id, context))
}

pub(crate) fn forget(context: Id, serial: u32) {
    CONTEXTS.remove_if(&context, |_, known| known.serial == serial);
}

/// The error handler that a report without user data must be meant for.
pub fn only_error_handler() -> Option<Token> {
    let handlers: Vec<u64> = CONTEXTS.iter().map(|it| it.error_handler.load(Relaxed)).filter(|&it| it != 0).collect();
    if let [only] = handlers[..] { Some(Token(only)) } else { None }
}

pub fn remove_routes_to(mailbox: u32) {
    for context in CONTEXTS.iter() {
        let _ = context.route.compare_exchange(mailbox, 0, Relaxed, Relaxed);
    }
}

impl Context {
    pub(crate) fn count_retain(&self) {
        self.references.fetch_add(1, AcqRel);
    }

    /// Whether this is the game's last reference.
    pub(crate) fn count_release(&self) -> bool {
        self.references.fetch_update(AcqRel, Acquire, |count| count.checked_sub(1)) == Ok(1)
    }

    pub(crate) fn is_released(&self) -> bool {
        self.references.load(Acquire) == 0
    }

    /// For the failing of a user event, and for the making or releasing of a marker.
    pub(crate) fn apart_from_failures<R>(&self, call: impl FnOnce() -> R) -> R {
        self.failing.take_if(self.quirks.has_fragile_failures, call)
    }
}
