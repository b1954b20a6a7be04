//! What is kept for each context, from its creation until it is known to be gone.

use std::cell::Cell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use clarion_core::token::Token;
use dashmap::DashMap;
use once_cell::sync::Lazy;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::driver::Id;
use crate::held::FIRST_SERIAL;
use crate::quirks::Quirks;

/// What a registration needs to know of its context. The default stands for one that is not known.
#[derive(Clone, Copy, Default)]
pub struct Profile {
    /// Tells this context from every other, also from an earlier one at the same address.
    pub serial: u32,
    pub quirks: Quirks,
    /// The mailbox that stock handlers go to, or 0.
    pub route: u32,
}

#[derive(Default)]
struct State {
    profile: Profile,
    /// The game's own.
    references: u32,
    error_handler: Option<Token>,
    printf_handler: Option<Token>,
    /// The queue, and the place in it, of each event that the game was given and has not looked up.
    unclaimed_events: FxHashMap<Id, (Id, u64)>,
}

static CONTEXTS: Lazy<DashMap<Id, State, FxBuildHasher>> = Lazy::new(DashMap::default);
/// Rises whenever a profile comes, goes or changes.
static REVISION: AtomicU64 = AtomicU64::new(1);

/// One thread's last look-up, which spares it the map's lock.
#[derive(Default)]
pub struct ProfileCache(Cell<(u64, Id)>, Cell<Profile>);

impl ProfileCache {
    #[inline]
    pub fn of(&self, context: Id) -> Profile {
        let key = (REVISION.load(Acquire), context);
        if self.0.get() != key {
            self.0.set(key);
            self.1.set(profile(context));
        }
        self.1.get()
    }
}

#[inline(never)]
pub fn profile(context: Id) -> Profile {
    with(context, |state| state.profile).unwrap_or_default()
}

pub(crate) fn profiles() -> Vec<Profile> {
    CONTEXTS.iter().map(|state| state.profile).collect()
}

pub(crate) fn new_serial() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    FIRST_SERIAL + NEXT.fetch_add(1, Relaxed) % (u32::MAX - FIRST_SERIAL)
}

/// Returns the serial of the context that had this address before, if that was still known.
pub(crate) fn begin(context: Id, profile: Profile) -> Option<u32> {
    let earlier = CONTEXTS.insert(context, State { profile, references: 1, ..State::default() });
    REVISION.fetch_add(1, Release);
    earlier.map(|state| state.profile.serial)
}

pub(crate) fn forget(context: Id, serial: u32) {
    CONTEXTS.remove_if(&context, |_, state| state.profile.serial == serial);
    REVISION.fetch_add(1, Release);
}

pub(crate) fn count_retain(context: Id) {
    with(context, |state| state.references += 1);
}

/// The profile, if this is the game's last reference.
pub(crate) fn count_release(context: Id) -> Option<Profile> {
    with(context, |state| {
        state.references = state.references.checked_sub(1)?;
        (state.references == 0).then_some(state.profile)
    })?
}

pub fn set_error_handler(context: Id, handler: Token) {
    with(context, |state| state.error_handler = Some(handler));
}

/// The error handler that a report without user data must be meant for.
pub fn only_error_handler() -> Option<Token> {
    let handlers: Vec<Token> = CONTEXTS.iter().filter_map(|state| state.error_handler).collect();
    if let [only] = handlers[..] { Some(only) } else { None }
}

pub fn printf_handler(context: Id) -> Option<Token> {
    with(context, |state| state.printf_handler)?
}

pub fn set_printf_handler(context: Id, handler: Token) {
    with(context, |state| state.printf_handler = Some(handler));
}

pub fn set_route(context: Id, mailbox: u32) {
    with(context, |state| state.profile.route = mailbox);
    REVISION.fetch_add(1, Release);
}

pub fn remove_routes_to(mailbox: u32) {
    CONTEXTS.iter_mut().filter(|state| state.profile.route == mailbox).for_each(|mut state| state.profile.route = 0);
    REVISION.fetch_add(1, Release);
}

pub fn add_unclaimed_event(context: Id, queue: Id, event: Id, order: u64) {
    with(context, |state| state.unclaimed_events.insert(event, (queue, order)));
}

/// The order, once, of an event that was added with this queue.
pub fn claim_event(context: Id, queue: Id, event: Id) -> Option<u64> {
    with(context, |state| {
        let order = state.unclaimed_events.get(&event).filter(|(own, _)| *own == queue)?.1;
        state.unclaimed_events.remove(&event).map(|_| order)
    })?
}

/// Holds a lock of the map, so `work` must not call anything that can call back.
fn with<R>(context: Id, work: impl FnOnce(&mut State) -> R) -> Option<R> {
    CONTEXTS.get_mut(&context).map(|mut state| work(&mut state))
}
