//! User events that are not set yet. The game may release one unset, and then its handlers would wait for ever and
//! some drivers would hang. But native code may still hold the event and set it. So it is failed only once the
//! driver's reference count shows that nobody else has it, or when a queue's release would hang on it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex};

use clarion_core::lock;
use clarion_core::token::Token;
use dashmap::DashMap;
use once_cell::sync::Lazy;
use opencl3::error_codes::{CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, CL_SUCCESS};
use opencl3::event::{CL_COMPLETE, CL_SUBMITTED};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::alarm;
use crate::contexts::{self, Profile};
use crate::driver::Id;
use crate::handle::{Event, Handle, Owned};
use crate::host::{self, Stage, host};
use crate::queues::{self, Queue};

/// The status of a user event that nobody can set any more.
pub const ABANDONED: i32 = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

#[derive(Default)]
struct Unset {
    profile: Profile,
    /// The registrations that keep it alive.
    holders: Vec<Token>,
    /// How many callbacks the driver has yet to make for it.
    callbacks: u32,
    /// The queues with a command that names it in its wait list.
    waiting_queues: FxHashSet<Id>,
    /// When the first such command was enqueued, by [`CLOCK`].
    first_awaited: Option<u64>,
}

/// An event that the game has released unset, with the reference that was the game's.
struct Released(Owned<Event>, Unset);

static HELD_BY_GAME: Lazy<DashMap<Id, Unset, FxBuildHasher>> = Lazy::new(DashMap::default);
static RELEASED: Mutex<Vec<Arc<Released>>> = Mutex::new(Vec::new());
/// How many there are of both. While there is none, a wait list is of no interest.
static COUNT: AtomicUsize = AtomicUsize::new(0);
/// Counts wait lists.
static CLOCK: AtomicU64 = AtomicU64::new(1);
/// How many were let go of unset while a command waited for them.
static LEFT_WITH_WAITERS: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn begin(event: Id, context: Id) {
    remember(event, Unset { profile: contexts::profile(context), ..Unset::default() });
}

/// Notes a registration that has retained this event, and the status that it has set a callback for, if any.
pub fn add_holder(event: Id, holder: Token, awaited: Option<i32>) {
    if let Some(mut unset) = HELD_BY_GAME.get_mut(&event) {
        if unset.holders.len() == unset.holders.capacity() {
            unset.holders.retain(|&earlier| host().stage(earlier) != Stage::Gone);
            let length = unset.holders.len();
            unset.holders.reserve(length);
        }
        unset.holders.push(holder);
        unset.callbacks += u32::from(awaited.is_some_and(|awaited| awaited < CL_SUBMITTED));
    }
}

#[inline]
pub(crate) fn any_is_unset() -> bool {
    COUNT.load(Relaxed) > 0
}

pub(crate) fn note_wait_list(queue: Id, events: impl Iterator<Item = Id>) {
    let now = CLOCK.fetch_add(1, Relaxed);
    for event in events {
        if let Some(mut unset) = HELD_BY_GAME.get_mut(&event) {
            unset.waiting_queues.insert(queue);
            unset.first_awaited.get_or_insert(now);
        } else {
            queues::note_wait(queue, now);
        }
    }
}

/// `clSetUserEventStatus`.
pub(crate) fn set(event: Handle<Event>, status: i32) -> i32 {
    // A handler may release the event, and PoCL and Oclgrind still use it afterwards.
    let _alive = event.retain();
    let unset = forget(event.id());
    let code = event.set_user_status(status);
    match unset {
        Some(unset) if code != CL_SUCCESS => remember(event.id(), unset),
        Some(unset) if status < CL_COMPLETE && unset.profile.quirks.is_silent_on_failure => alarm::look_now(),
        _ => {}
    }
    code
}

/// Releases the game's last reference to an event of no queue, and returns the driver's code.
pub fn release_last(event: Owned<Event>) -> i32 {
    let Some(unset) = forget(event.handle().id()) else { return event.release() };
    let quirks = unset.profile.quirks;
    if unset.holders.is_empty() && !quirks.needs_abandoned_events_failed {
        LEFT_WITH_WAITERS.fetch_add(unset.first_awaited.is_some().into(), Relaxed);
        return event.release();
    }
    let released = Released(event, unset);
    if (quirks.answers_in_callbacks || !host().is_in_callback()) && released.is_decided() {
        released.end();
    } else {
        COUNT.fetch_add(1, Relaxed);
        lock(&RELEASED).push(Arc::new(released));
        alarm::keep_watching();
    }
    CL_SUCCESS
}

/// Ends the released events, of one context or of all, that have been set or lost their other holders since. Returns
/// how many are left.
pub(crate) fn look(context: Option<u32>) -> usize {
    end_released(|it| context.is_none_or(|serial| it.1.profile.serial == serial) && it.is_decided())
}

/// The game is releasing its last reference to a queue.
pub(crate) fn before_queue_release(id: Id, queue: Queue) {
    let profile = contexts::profile(queue.context);
    if profile.quirks.waits_in_queue_release {
        let may_wait_for = |unset: &Unset| {
            unset.waiting_queues.contains(&id) || unset.first_awaited.is_some_and(|first| first < queue.last_waited)
        };
        end_released(|it| it.1.profile.serial == profile.serial && may_wait_for(&it.1));
    }
}

/// How many events were released unset while a command or native code had them, and were not seen to end.
pub fn left_unset() -> usize {
    LEFT_WITH_WAITERS.load(Relaxed) + lock(&RELEASED).len()
}

fn end_released(is_due: impl Fn(&Released) -> bool) -> usize {
    // The driver is asked with no lock held. Whoever removes an event from the list ends it.
    let all = lock(&RELEASED).clone();
    let due: FxHashSet<_> = all.iter().filter(|it| is_due(it)).map(Arc::as_ptr).collect();
    let (removed, left) = {
        let released = &mut *lock(&RELEASED);
        (released.extract_if(.., |it| due.contains(&Arc::as_ptr(it))).collect::<Vec<_>>(), released.len())
    };
    drop(all);
    COUNT.fetch_sub(removed.len(), Relaxed);
    removed.into_iter().for_each(|released| end(released.0.handle(), &released.1)());
    left
}

fn remember(event: Id, unset: Unset) {
    COUNT.fetch_add(HELD_BY_GAME.insert(event, unset).is_none().into(), Relaxed);
}

fn forget(event: Id) -> Option<Unset> {
    HELD_BY_GAME.remove(&event).map(|(_, unset)| unset).inspect(|_| _ = COUNT.fetch_sub(1, Relaxed))
}

impl Released {
    /// Whether it has been set, or nobody can set it any more.
    fn is_decided(&self) -> bool {
        let Self(event, Unset { profile, holders, callbacks, .. }) = self;
        // The driver's count comes first. Holders only leave, so a race can only make Clarion's seem too few.
        let references = event.handle().references();
        let holds = |&&holder: &&Token| host::inspect(holder, |it| it.subject.has_reference()) == Some(true);
        let callbacks = if profile.quirks.callbacks_are_references { *callbacks } else { 0 };
        references == Some(1 + holders.iter().filter(holds).count() as u32 + callbacks) || event.handle().has_ended()
    }

    fn end(self) {
        let tell_handlers = end(self.0.handle(), &self.1);
        // First, since Oclgrind's counts are not atomic, and the handlers' references go on another thread.
        drop(self.0);
        tell_handlers();
    }
}

/// Fails the event unless it has been set. Where the driver is not told, the result tells the event's handlers.
fn end<'a>(event: Handle<Event>, unset: &'a Unset) -> impl FnOnce() + use<'a> {
    let mut untold: &[Token] = &[];
    if event.has_ended() {
    } else if unset.profile.quirks.needs_abandoned_events_failed {
        event.set_user_status(ABANDONED);
    } else {
        LEFT_WITH_WAITERS.fetch_add(unset.first_awaited.is_some().into(), Relaxed);
        untold = &unset.holders;
    }
    move || untold.iter().for_each(|&holder| host::settle_untold(holder, ABANDONED))
}
