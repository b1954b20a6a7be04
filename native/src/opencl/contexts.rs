//! What is kept for each context, from its creation until the driver has destroyed it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use clarion_core::tag::Role;
use dashmap::DashMap;
use once_cell::sync::Lazy;
use rustc_hash::FxBuildHasher;

use super::handle::Context;
use super::quirks::Quirks;
use super::{Id, Outcome, check, driver, events, present};
use crate::callback::Callback;
use crate::os::signals;
use crate::thread::{self, Thread};
use crate::{trampolines, watcher};

#[derive(Default)]
struct State {
    /// Tells this context from an earlier one at the same address.
    serial: u64,
    quirks: Quirks,
    error_handler: Option<u64>,
    printf_handler: Option<u64>,
    /// The mailbox that stock handlers go to, or 0.
    route: u32,
    has_destructor: bool,
    /// The game has let go of the context.
    released: bool,
    /// A user event was released unset, so commands may be waiting for ever.
    has_abandoned_event: bool,
}

static CONTEXTS: Lazy<DashMap<Id, State, FxBuildHasher>> = Lazy::new(DashMap::default);
/// Spares a game that never routes the look-up.
static EVER_ROUTED: AtomicBool = AtomicBool::new(false);

/// Makes the driver's `call`, and returns the context and the error code.
pub fn create(error_handler: Option<Callback>, call: impl FnOnce(&mut i32) -> Id) -> (Id, i32) {
    let mut code = 0;
    signals::enter_driver();
    let context = call(&mut code);
    signals::leave_driver();
    // PoCL returns a dummy context when it fails.
    if context != 0 && code == 0 {
        begin(context, error_handler);
    } else if let Some(handler) = error_handler {
        handler.cancel(thread::current());
    }
    (context, code)
}

/// From here on the error handler is the context's, and LWJGL cannot delete it.
fn begin(context: Id, error_handler: Option<Callback>) {
    static SERIAL: AtomicU64 = AtomicU64::new(1);
    // The destructor callback of an earlier context at this address may be late.
    end(context, None);
    let serial = SERIAL.fetch_add(1, Relaxed);
    if let Some(handler) = error_handler {
        handler.slot.object.store(context, Relaxed);
        handler.slot.context.store(context, Relaxed);
    }
    let quirks = Quirks::of(context);
    let has_destructor = quirks.has_context_destructor && set_destructor(context, serial).is_ok();
    let error_handler = error_handler.map(|handler| handler.token.0);
    CONTEXTS.insert(context, State { serial, quirks, error_handler, has_destructor, ..State::default() });
    if quirks.ignores_late_registration || quirks.has_costly_callbacks {
        events::QUIRKS_MATTER.store(true, Relaxed);
    }
    watcher::poke();
}

fn set_destructor(context: Id, serial: u64) -> Outcome<()> {
    let (set, function) = (present(driver().set_context_destructor)?, trampolines::context_destructor as *const ());
    // SAFETY: the context is alive, and the trampoline has the type that OpenCL asks for.
    check(unsafe { set(context, function as usize, serial) })
}

/// The game is about to release its last reference. Returns one for `remains` if the driver will not tell of the end.
pub fn losing_last_reference(context: Id) -> Option<Context> {
    let needs_reference = read(context, |state| !state.has_destructor && !state.released)?;
    write(context, |state| state.released = true);
    needs_reference.then(|| Context::retain(context).ok())?
}

/// The driver has destroyed the context, or is about to, so whatever is still pending in it will never be fired.
/// `serial` is the one that its destructor callback was set with, if that is what says so.
pub fn end(context: Id, serial: Option<u64>) {
    if CONTEXTS.remove_if(&context, |_, state| serial.is_none_or(|serial| state.serial == serial)).is_some() {
        // Listed now, while no other context can have this address.
        watcher::orphaned(pending_in(context).collect());
    }
}

fn pending_in(context: Id) -> impl Iterator<Item = Callback> {
    Callback::armed().filter(move |callback| callback.context() == context)
}

pub fn any_exist() -> bool {
    !CONTEXTS.is_empty()
}

pub fn quirks(context: Id) -> Quirks {
    read(context, |state| state.quirks).unwrap_or_default()
}

pub fn note_abandoned_event(context: Id) {
    write(context, |state| state.has_abandoned_event = true);
}

/// The released contexts in which commands may be waiting for a user event that nobody can set.
pub fn possibly_stuck() -> Vec<Id> {
    CONTEXTS.iter().filter(|state| state.released && state.has_abandoned_event).map(|state| *state.key()).collect()
}

/// The error handler that a report without user data must be meant for.
pub fn only_error_handler() -> Option<u64> {
    let handlers: Vec<u64> = CONTEXTS.iter().filter_map(|state| state.error_handler).collect();
    if let [only] = handlers[..] { Some(only) } else { None }
}

pub fn printf_handler(context: Id) -> Option<u64> {
    read(context, |state| state.printf_handler)?
}

pub fn set_printf_handler(context: Id, token: u64) {
    write(context, |state| state.printf_handler = Some(token));
}

#[inline]
pub fn route_of(context: Id) -> u32 {
    if EVER_ROUTED.load(Relaxed) { read(context, |state| state.route).unwrap_or(0) } else { 0 }
}

/// Sends the context's stock handlers, the pending ones too, to a mailbox.
pub fn route(context: Id, mailbox: u32) {
    EVER_ROUTED.store(true, Relaxed);
    write(context, |state| state.route = mailbox);
    let thread = thread::current();
    pending_in(context).for_each(|callback| reroute(thread, callback, mailbox));
}

pub fn reroute(thread: &Thread, callback: Callback, mailbox: u32) {
    callback.while_pinned(thread, || {
        if callback.slot.tag().role() == Role::Stock {
            callback.slot.mailbox.store(mailbox, Relaxed);
        }
    });
}

pub fn unroute(mailbox: u32) {
    CONTEXTS.iter_mut().filter(|state| state.route == mailbox).for_each(|mut state| state.route = 0);
}

/// These two hold a lock of the map, so `work` must not call anything that can call back.
fn read<R>(context: Id, work: impl FnOnce(&State) -> R) -> Option<R> {
    CONTEXTS.get(&context).map(|state| work(&state))
}

fn write(context: Id, work: impl FnOnce(&mut State)) {
    if let Some(mut state) = CONTEXTS.get_mut(&context) {
        work(&mut state);
    }
}
