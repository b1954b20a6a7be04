//! Each event: its queue and its number there, the game's count, and how it ended. Its record lasts for as long as the
//! game holds the event or somebody has a [`Claim`](super::claims::Claim) on it.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::{AcqRel, Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard};

use clarion_core::holders::{Holders, Left};
use clarion_core::lock;
use clarion_core::reference::SharedReference;
use clarion_core::token::Token;
use dashmap::Entry;
use once_cell::race::OnceBox;
use once_cell::sync::Lazy;
use opencl3::error_codes::{CL_INVALID_EVENT, CL_SUCCESS};
use opencl3::event::{CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS};
use smallvec::SmallVec;

use super::answers::Answers;
use super::contexts::Context;
use super::queues::{Gate, Queue, Reference};
use super::transfers::{self, Transfer};
use super::{Map, busy_map, leftovers};
use crate::driver::handle::{self, Handle, Owned};
use crate::driver::{Id, nesting};
use crate::host::{Progress, Untold, host};

const PENDING: i32 = 1;

pub enum Origin {
    Command(Command),
    User(Arc<Context>, Arc<Gate>),
    /// It is made from a fence. A drain never asks for its status, since that may call OpenGL.
    Fence(Arc<Context>),
    /// No entry point has seen its command.
    Foreign(Arc<Context>),
}

pub struct Command {
    pub queue: Arc<Queue>,
    pub number: u64,
    /// The commands up to this number were enqueued before this one began to be. Racing threads make that less than
    /// `number - 1`.
    pub follows: u64,
}

/// What most events use comes first, and so lies in few cache lines.
#[repr(C)]
pub struct Event {
    pub(super) holders: Holders,
    pub(super) reference: SharedReference,
    /// The token of a claim, or 0. Most events have one claim, which so needs no lock.
    pub(super) first_token: AtomicU64,
    pub id: Id,
    pub origin: Origin,
    /// [`PENDING`] until Clarion has learned the true status.
    outcome: AtomicI32,
    /// Its claims are told when it ends, and not only when it fails.
    pub(crate) is_listened_to: AtomicBool,
    /// A thread has gone to sleep until it ends.
    pub(crate) has_had_sleeper: AtomicBool,
    /// It is a transfer that its queue's keeper wants to hear of.
    pub(crate) is_watched_transfer: AtomicBool,
    has_told_keeper: AtomicBool,
    /// It is a marker of Clarion's, which its queue's tasks wait for.
    pub(crate) is_marker: AtomicBool,
    /// A handler has been given it.
    pub was_delivered: AtomicBool,
    /// The binding has yet to make its own object for it.
    pub is_unclaimed: AtomicBool,
    /// The number by which observers know its command, or 0.
    pub observed_as: AtomicU64,
    /// Set once it has ended with its context, and only these are left.
    pub(super) answers: OnceBox<Answers>,
    rest: OnceBox<Mutex<Rest>>,
}

/// What few events need.
#[derive(Default)]
pub(super) struct Rest {
    /// By their slots.
    pub more_tokens: BTreeMap<u32, Token>,
    /// For a driver that drops the commands of a released queue.
    queue: Option<Arc<Reference>>,
}

static EVENTS: Lazy<Map<Id, Arc<Event>>> = Lazy::new(busy_map);
/// Those that have only their answers left, by the context's serial too, since the address may be another's by now.
pub(super) static GONE: Lazy<Map<(u32, Id), Arc<Event>>> = Lazy::new(Map::default);

/// Lets a record be looked up.
#[inline]
pub(crate) fn list(event: Arc<Event>) {
    EVENTS.insert(event.id, event);
}

/// The record of an event that the game has been given this many references to.
#[inline(always)]
pub(crate) fn record(id: Id, origin: Origin, games: u32) -> Arc<Event> {
    Arc::new(Event {
        id,
        origin,
        outcome: PENDING.into(),
        is_listened_to: false.into(),
        has_had_sleeper: false.into(),
        is_watched_transfer: false.into(),
        has_told_keeper: false.into(),
        is_marker: false.into(),
        was_delivered: false.into(),
        observed_as: 0.into(),
        is_unclaimed: false.into(),
        holders: Holders::new(games),
        reference: SharedReference::default(),
        first_token: 0.into(),
        answers: OnceBox::new(),
        rest: OnceBox::new(),
    })
}

#[inline]
pub fn find(event: Id) -> Option<Arc<Event>> {
    EVENTS.get(&event).map(|found| found.clone())
}

/// An event of the context with this serial, which the game may have released. The serial 0 is that of any.
pub fn find_in(context: u32, event: Id) -> Option<Arc<Event>> {
    let listed = find(event).filter(|found| context == 0 || found.context().serial == context);
    listed.or_else(|| GONE.get(&(context, event)).map(|found| found.clone()))
}

/// For the binding, just after the driver has accepted a transfer with this event.
#[inline]
pub fn as_transfer(event: Id) -> Option<Transfer> {
    transfers::take_watched();
    let event = EVENTS.get(&event)?;
    Some(Transfer { number: event.command()?.number, is_watched: event.is_watched_transfer.load(Relaxed) })
}

#[inline]
pub(crate) fn count_retain(event: Id) {
    if let Some(event) = EVENTS.get(&event) {
        event.holders.retain();
    }
}

/// The record, if this is the game's last reference, or may be that of a user event which native code has made.
#[inline]
pub(crate) fn count_release(event: Id) -> Option<Arc<Event>> {
    let Entry::Occupied(entry) = EVENTS.entry(event) else { return None };
    match entry.get().holders.release() {
        Left::Nobody => Some(entry.remove()),
        Left::Claims => Some(entry.get().clone()),
        Left::Unknown => entry.get().gate().map(|_| entry.get().clone()),
        Left::Game => None,
    }
}

/// Forgets an event that nobody has a use for any more.
pub(super) fn forget(event: &Event) {
    let is_unused = |listed: &Arc<Event>| {
        std::ptr::eq(&**listed, event) && !event.has_claims() && (!event.is_held_by_game() || event.is_gone())
    };
    EVENTS.remove_if(&event.id, |_, listed| is_unused(listed));
    if event.is_gone() {
        GONE.remove_if(&(event.context().serial, event.id), |_, listed| is_unused(listed));
    }
}

impl Event {
    #[inline]
    pub fn context(&self) -> &Arc<Context> {
        match &self.origin {
            Origin::Command(command) => &command.queue.context,
            Origin::User(context, _) | Origin::Fence(context) | Origin::Foreign(context) => context,
        }
    }

    #[inline]
    pub fn command(&self) -> Option<&Command> {
        if let Origin::Command(command) = &self.origin { Some(command) } else { None }
    }

    /// Tells its queue from all others. Those of no queue go together by their context.
    #[inline]
    pub(crate) fn queue(&self) -> u32 {
        self.command().map_or_else(|| self.context().serial, |command| command.queue.serial)
    }

    /// Its place in a queue that keeps an order.
    #[inline]
    pub fn number(&self) -> Option<u64> {
        self.command().filter(|command| command.queue.is_in_order()).map(|command| command.number)
    }

    /// How it ended, if that is known.
    #[inline]
    pub fn outcome(&self) -> Option<i32> {
        Some(self.outcome.load(SeqCst)).filter(|&outcome| outcome != PENDING)
    }

    pub(crate) fn gate(&self) -> Option<&Arc<Gate>> {
        if let Origin::User(_, gate) = &self.origin { Some(gate) } else { None }
    }

    /// The tokens of its claims.
    pub fn tokens(&self) -> SmallVec<[Token; 2]> {
        let mut tokens = SmallVec::new();
        self.find_token(|token| {
            tokens.push(token);
            None::<()>
        });
        tokens
    }

    /// The first answer that `look` gives for one of them. A lock may be held meanwhile.
    pub fn find_token<R>(&self, mut look: impl FnMut(Token) -> Option<R>) -> Option<R> {
        let first = Some(self.first_token.load(SeqCst)).filter(|&token| token != 0).map(Token);
        first.and_then(&mut look).or_else(|| lock(self.rest.get()?).more_tokens.values().copied().find_map(look))
    }

    #[inline]
    pub fn has_claims(&self) -> bool {
        self.holders.has_claims()
    }

    pub(super) fn rest(&self) -> MutexGuard<'_, Rest> {
        lock(self.rest.get_or_init(Box::default))
    }

    /// Whether Clarion has a reference to it.
    #[inline]
    pub fn is_held(&self) -> bool {
        self.reference.is_held()
    }

    /// Whether the record is known to be of the event that now has its address.
    #[inline]
    pub(crate) fn is_current(&self) -> bool {
        self.is_held() || self.is_held_by_game()
    }

    #[inline]
    pub(crate) fn is_held_by_game(&self) -> bool {
        self.holders.has_game()
    }

    #[inline]
    pub fn is_gone(&self) -> bool {
        self.answers.get().is_some()
    }

    /// How an event ended that is known to have, or is gone.
    pub(crate) fn last_status(&self) -> i32 {
        self.outcome().or(self.answers.get().map(Answers::event_status)).unwrap_or(CL_INVALID_EVENT)
    }

    /// `None` unless Clarion has a reference to it.
    #[inline]
    pub(crate) fn with_handle<R>(&self, work: impl FnOnce(Handle<handle::Event>) -> R) -> Option<R> {
        if !self.reference.share() {
            return None;
        }
        // SAFETY: this is a user of the reference until it leaves.
        let result = work(unsafe { Handle::new(self.id) });
        self.leave_reference();
        Some(result)
    }

    /// For a user of the reference.
    #[inline]
    pub(super) fn leave_reference(&self) {
        if self.reference.leave() {
            // SAFETY: its last user has left.
            self.release(unsafe { Owned::new(self.id) });
        }
    }

    /// Inside a callback, the event must not be what takes its queue or its context along.
    #[inline]
    pub(crate) fn release(&self, reference: Owned<handle::Event>) {
        if !nesting::is_in_callback() {
            return drop(reference);
        }
        let queue = self.command().map(|command| command.queue.keep());
        if queue.as_ref().map_or_else(|| self.context().is_released(), Option::is_none) {
            leftovers::release(reference, self.context());
        } else {
            drop(reference);
        }
    }

    /// Passes on the game's last release, and returns the driver's code.
    #[inline]
    pub(crate) fn release_for_game(&self, reference: Owned<handle::Event>) -> i32 {
        if self.reference.takes_over_release() {
            reference.into_id();
            return CL_SUCCESS;
        }
        reference.release()
    }

    pub(crate) fn is_being_retained(&self) -> bool {
        self.reference.is_being_retained()
    }

    /// Keeps its queue from being released before it has ended, on a driver that would then never run it.
    #[inline]
    pub(crate) fn keep_queue_running(&self) {
        let Some(Command { queue, .. }) = self.command() else { return };
        if queue.context.quirks.drops_unordered_commands && !queue.is_in_order() {
            let _earlier = std::mem::replace(&mut self.rest().queue, queue.keep());
            if self.outcome().is_some() {
                self.let_queue_go();
            }
        }
    }

    /// Undoes that, once it has ended.
    #[inline]
    pub(crate) fn let_queue_go(&self) {
        if self.context().quirks.drops_unordered_commands {
            let _dropped_outside_the_lock = self.rest.get().and_then(|rest| lock(rest).queue.take());
        }
    }

    /// Asks the driver, unless the outcome is known. An event that the driver will not answer for has failed with that
    /// error. `None` unless Clarion has a reference to it.
    #[inline]
    pub(crate) fn query(&self) -> Option<i32> {
        if let Some(outcome) = self.outcome() {
            return Some(outcome);
        }
        self.with_handle(|event| {
            let status = event.number(CL_EVENT_COMMAND_EXECUTION_STATUS).unwrap_or_else(|error| error);
            let may_be_untrue = self.context().quirks.hides_failure_from_queries && self.gate().is_none();
            if status < CL_COMPLETE || status == CL_COMPLETE && !may_be_untrue {
                self.end(status);
            }
            status
        })
    }

    /// The game or Clarion has been told that it has ended. Only success vouches for the commands before it, since
    /// one that fails may do so out of turn.
    #[inline]
    pub(crate) fn vouch(&self, is_success: bool) {
        let Some(&Command { ref queue, number, follows }) = self.command() else { return };
        let is_next = follows + 1 == number;
        if queue.is_in_order() && (is_success || is_next && follows <= queue.reached()) {
            queue.reach(if is_next { number } else { follows });
        } else if self.is_watched_transfer.load(Relaxed) && !self.has_told_keeper.swap(true, AcqRel) {
            queue.transfers.tell(Progress::One(number));
        }
    }

    /// A query or a wait of the game's has said that it is complete.
    #[inline]
    pub(crate) fn vouch_for_game(&self) {
        let may_be_untrue = |command: &Command| command.queue.may_have_failed.load(Relaxed);
        self.vouch(!(self.context().quirks.hides_failure_from_queries && self.command().is_some_and(may_be_untrue)));
    }

    /// Takes note of its true status. The event must be alive. Only the first status counts.
    #[inline]
    pub(crate) fn end(&self, status: i32) {
        let quirks = &self.context().quirks;
        let untold = match status {
            CL_COMPLETE => Untold::None,
            _ if quirks.is_silent_on_failure => Untold::All,
            _ if quirks.skips_early_callbacks => Untold::Early,
            _ => Untold::None,
        };
        self.end_with(status, untold);
    }

    #[inline]
    pub(crate) fn end_with(&self, status: i32, untold: Untold) {
        // First, so that whoever sees the outcome finds the host memory free.
        self.vouch(status == CL_COMPLETE);
        let is_first = self.outcome.compare_exchange(PENDING, status, SeqCst, Relaxed).is_ok();
        self.let_queue_go();
        if is_first && self.is_listened_to.load(SeqCst) || untold != Untold::None {
            for token in self.tokens() {
                host().tell(token, status, untold);
            }
            if let Some(command) = self.command().filter(|_| self.is_marker.load(Relaxed)) {
                command.queue.tasks.wake_sleepers();
            }
        }
    }
}
