//! A claim is how anything of Clarion's has an event. It keeps the event's record, and its token is told how the event
//! ends. One that **holds** also shares a reference of the driver's, which is the only way that Clarion keeps an event
//! alive. A stock handler's claim need not hold: OpenCL keeps an event until its callbacks have returned.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};

use clarion_core::holders::Left;
use clarion_core::token::Token;
use opencl3::error_codes::{CL_INVALID_EVENT, CL_PROFILING_INFO_NOT_AVAILABLE};
use opencl3::event::{
    CL_EVENT_COMMAND_EXECUTION_STATUS, CL_EVENT_COMMAND_QUEUE, CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_QUEUED,
    CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_SUBMIT,
};

use super::answers::{self, Answers, Topic};
use super::events::{self, Event, GONE};
use crate::driver::handle::{self, Handle, Owned};
use crate::driver::{self, Id, Outcome, Reply};

/// In place of a slot's index, for a claim that has no token.
const NO_SLOT: u32 = u32::MAX;

pub struct Claim {
    event: Arc<Event>,
    slot: u32,
    is_holding: AtomicBool,
}

impl Claim {
    /// Refuses an event that the game has released and Clarion does not keep, unless it `is_lent`.
    ///
    /// # Safety
    /// With `is_lent`, the event must be alive during this call, or have only its answers left.
    #[inline]
    pub unsafe fn new(event: Arc<Event>, token: Option<Token>, holds: bool, is_lent: bool) -> Outcome<Self> {
        let needs_reference = holds && !event.is_gone();
        let shares = needs_reference && event.reference.share();
        let must_retain = needs_reference && !shares;
        if must_retain {
            // Before the game's count is read, so that a release which that misses waits for the retain.
            event.reference.begin_retain();
        }
        let is_alive = event.holders.add_claim() || is_lent || shares;
        if let Some(token) = token
            && event.first_token.compare_exchange(0, token.0, SeqCst, Relaxed).is_err()
        {
            event.rest().more_tokens.insert(token.index(), token);
        }
        let mut claim = Self { event, slot: token.map_or(NO_SLOT, Token::index), is_holding: shares.into() };
        if must_retain {
            // SAFETY: the game's last release waits for a retain that has begun.
            unsafe { claim.retain(is_alive) }?;
            *claim.is_holding.get_mut() = true;
        }
        if is_alive { Ok(claim) } else { Err(CL_INVALID_EVENT) }
    }

    #[inline]
    pub fn event(&self) -> &Arc<Event> {
        &self.event
    }

    #[inline]
    pub fn is_holding(&self) -> bool {
        self.is_holding.load(Acquire)
    }

    /// Makes it one that holds.
    ///
    /// # Safety
    /// The event must be alive during this call, or have only its answers left.
    pub unsafe fn hold(&self) {
        if self.is_holding() || self.event.is_gone() {
            return;
        }
        if !self.event.reference.share() {
            self.event.reference.begin_retain();
            // SAFETY: as the caller promises.
            if unsafe { self.retain(true) }.is_err() {
                return;
            }
        }
        if self.is_holding.swap(true, AcqRel) {
            self.event.leave_reference();
        }
    }

    /// Keeps what the driver says of an event that has ended, and gives up this claim's share of the reference.
    pub(crate) fn exchange_for_answers(&self) {
        let event = &self.event;
        if !event.is_gone() {
            let Some(answers) = event.with_handle(Answers::of_event) else { return };
            GONE.insert((event.context().serial, event.id), event.clone());
            let _ = event.answers.set(Box::new(answers));
        }
        if self.is_holding.swap(false, AcqRel) {
            event.leave_reference();
        }
    }

    /// Follows `begin_retain`. On success the caller is a user of the reference.
    ///
    /// # Safety
    /// `is_alive` must be true of the event.
    #[inline]
    unsafe fn retain(&self, is_alive: bool) -> Outcome<()> {
        let Event { id, reference, .. } = &*self.event;
        // SAFETY: as the caller promises.
        let alive = is_alive.then(|| unsafe { Handle::<handle::Event>::new(*id) });
        let retained = alive.ok_or(CL_INVALID_EVENT).and_then(Handle::retain).map(Owned::into_id);
        for _ in 0..reference.end_retain(retained.is_ok()) {
            // SAFETY: the count says that this reference is one too many, or the game's last.
            self.event.release(unsafe { Owned::new(*id) });
        }
        retained.map(drop)
    }
}

impl Drop for Claim {
    #[inline]
    fn drop(&mut self) {
        let event = &self.event;
        let first = Token(event.first_token.load(Relaxed));
        if first.0 != 0 && first.index() == self.slot {
            event.first_token.store(0, Release);
        } else if self.slot != NO_SLOT {
            event.rest().more_tokens.remove(&self.slot);
        }
        // First, since another event may have the address once this one is released.
        if event.holders.drop_claim() == Left::Nobody || event.is_gone() {
            events::forget(event);
        }
        if *self.is_holding.get_mut() {
            self.event.leave_reference();
        }
    }
}

/// A `clGet*Info` for an event that the game may have released, of the context with this serial.
///
/// # Safety
/// As for that function, unless the event has a claim that holds it or has its answers.
pub unsafe fn ask(context: u32, id: Id, topic: Topic, name: u32, reply: Reply) -> i32 {
    // SAFETY: as the caller promises.
    let ask_driver = || unsafe { answers::ask_driver(id, topic, name, reply) };
    let Some(event) = events::find_in(context, id) else { return ask_driver() };
    let is_hidden = event.command().is_some_and(|command| command.queue.hides_times());
    if topic == Topic::Profiling && is_hidden {
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    }
    event.with_handle(|_| ask_driver()).unwrap_or_else(|| {
        // SAFETY: as the caller promises.
        event.answers.get().map_or_else(ask_driver, |answers| unsafe { answers.give(topic, name, reply) })
    })
}

/// The execution status, or the error of asking for it.
///
/// # Safety
/// As for [`ask`].
pub unsafe fn status(context: u32, id: Id) -> i32 {
    // SAFETY: as the caller promises.
    unsafe { ask_number(context, id, Topic::Event, CL_EVENT_COMMAND_EXECUTION_STATUS) }.unwrap_or_else(|error| error)
}

/// # Safety
/// As for [`ask`].
pub unsafe fn has_queue(context: u32, id: Id) -> bool {
    // SAFETY: as the caller promises.
    unsafe { ask_number::<Id>(context, id, Topic::Event, CL_EVENT_COMMAND_QUEUE) }.is_ok_and(|queue| queue != 0)
}

/// The queued, submitted, start and end times.
///
/// # Safety
/// As for [`ask`].
pub unsafe fn times(context: u32, id: Id) -> Outcome<Vec<i64>> {
    let names = [
        CL_PROFILING_COMMAND_QUEUED,
        CL_PROFILING_COMMAND_SUBMIT,
        CL_PROFILING_COMMAND_START,
        CL_PROFILING_COMMAND_END,
    ];
    // SAFETY: as the caller promises.
    names.into_iter().map(|name| unsafe { ask_number(context, id, Topic::Profiling, name) }).collect()
}

/// # Safety
/// As for [`ask`].
unsafe fn ask_number<T: Copy + Default>(context: u32, id: Id, topic: Topic, name: u32) -> Outcome<T> {
    // SAFETY: as the caller promises.
    driver::number(|room, value, size| unsafe { ask(context, id, topic, name, Reply { room, value, size }) })
}
