//! User events that are not set yet. The game may release one unset, and then its handlers would wait for ever and
//! some drivers would hang. But native code may still hold the event and set it. So it is failed only once the
//! driver's reference count shows that nobody else has it, or when a queue's release would hang on it.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use clarion_core::lock;
use clarion_core::token::Token;
use dashmap::DashMap;
use once_cell::sync::Lazy;
use opencl3::error_codes::{CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, CL_SUCCESS};
use opencl3::event::{CL_COMPLETE, CL_SUBMITTED};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::contexts::{self, Profile};
use crate::driver::Id;
use crate::handle::{Event, Handle, Owned};
use crate::host::{self, Stage, host};
use crate::queues::{self, Queue};
use crate::waiters::{self, Waiters};
use crate::{alarm, binding, untold};

/// The status of a user event that nobody can set any more.
pub const ABANDONED: i32 = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

#[derive(Default)]
struct Unset {
    profile: Profile,
    /// Its registrations, most of which keep it alive.
    holders: Vec<Token>,
    /// How many callbacks the driver has yet to make for it.
    callbacks: u32,
    waiters: Waiters,
}

/// An event that the game has released unset, with the reference that was the game's.
struct Released(Owned<Event>, Unset);

/// What waits for an event that can no longer let it run.
struct Stranded {
    context: u32,
    waiters: Waiters,
    /// The event was never set. If it was failed, the driver may yet end the commands.
    is_for_good: bool,
}

static HELD_BY_GAME: Lazy<DashMap<Id, Unset, FxBuildHasher>> = Lazy::new(DashMap::default);
static RELEASED: Mutex<Vec<Arc<Released>>> = Mutex::new(Vec::new());
static STRANDED: Mutex<Vec<Stranded>> = Mutex::new(Vec::new());
/// How many there are of all three. While there is none, a wait list is of no interest.
static COUNT: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn begin(event: Id, context: Id) {
    remember(event, Unset { profile: contexts::profile(context), ..Unset::default() });
}

/// Notes a registration on this event, and the status that it has set a callback for, if any.
pub fn add_holder(event: Id, holder: Token, awaited: Option<i32>) {
    if any_is_unset()
        && let Some(mut unset) = HELD_BY_GAME.get_mut(&event)
    {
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
    let Some(queue) = queues::find(queue) else { return };
    let now = waiters::tick();
    for event in events {
        match HELD_BY_GAME.get_mut(&event) {
            Some(mut unset) => unset.waiters.add(&queue, now),
            None => waiters::note_wait_for_command(&queue, now),
        }
    }
}

/// For an event whose queue is not known: whether it is an unset user event, or might be waiting for one.
pub fn may_be_gated(event: Handle<Event>, context: u32) -> bool {
    let holds_up = |id: Id, unset: &Unset| id == event.id() || unset.profile.serial == context && unset.waiters.exist();
    let is_suspect = HELD_BY_GAME.contains_key(&event.id())
        || HELD_BY_GAME.iter().any(|it| holds_up(*it.key(), &it))
        || lock(&RELEASED).iter().any(|it| holds_up(it.0.handle().id(), &it.1))
        || lock(&STRANDED).iter().any(|it| it.context == context);
    is_suspect && !event.has_ended()
}

/// From when on, by [`waiters::CLOCK`], the commands of the queue with this serial may be waiting for an unset event.
pub fn gated_since(queue: u32) -> Option<u64> {
    let since = |unset: &Unset| unset.waiters.since(unset.profile.serial, queue);
    // SAFETY: the game holds an event for as long as its entry is there.
    let retain = |event: Id| unsafe { Handle::<Event>::new(event) }.retain().ok();
    let held: Vec<_> = HELD_BY_GAME.iter().filter_map(|it| Some((since(&it)?, retain(*it.key())?))).collect();
    let released = lock(&RELEASED).clone();
    // Native code may have set one.
    let known = held.iter().map(|(time, event)| (*time, event.handle()));
    let known = known.chain(released.iter().filter_map(|it| Some((since(&it.1)?, it.0.handle()))));
    let unset = known.filter(|(_, event)| !event.has_ended()).map(|(time, _)| time).min();
    lock(&STRANDED).iter().filter_map(|it| it.waiters.since(it.context, queue)).chain(unset).min()
}

/// When a command of the queue with this serial first named an event that will never be set.
pub fn stranded_since(queue: u32) -> Option<u64> {
    lock(&STRANDED).iter().filter(|it| it.is_for_good).filter_map(|it| it.waiters.first_named_by(queue)).min()
}

pub(crate) fn forget_context(serial: u32) {
    COUNT.fetch_sub(lock(&STRANDED).extract_if(.., |it| it.context == serial).count(), Relaxed);
    waiters::forget_context(serial);
}

/// `clSetUserEventStatus`.
pub(crate) fn set(event: Handle<Event>, status: i32) -> i32 {
    // A handler may release the event, and PoCL and Oclgrind still use it afterwards.
    let _alive = event.retain();
    let unset = forget(event.id());
    let code = event.set_user_status(status);
    match unset {
        // Clover fails the event and still returns an error. NVIDIA accepts a status that ends nothing.
        Some(unset) if (code != CL_SUCCESS || status > CL_COMPLETE) && !event.has_ended() => {
            remember(event.id(), unset)
        }
        Some(unset) if status < CL_COMPLETE => {
            unset.profile.quirks.strands_commands_on_failure.then(|| strand(&unset, false));
            if unset.profile.quirks.is_silent_on_failure {
                // A native callback comes where a driver would make it, before the game can free it.
                unset.holders.iter().filter(|&&it| is_native(it)).for_each(|&it| host().settle_here(it, status));
                (binding::is_raw() && unset.waiters.exist()).then(untold::note_failure);
                alarm::look_now();
            }
        }
        _ => {}
    }
    code
}

/// Releases the game's last reference to an event of no queue, and returns the driver's code.
pub fn release_last(event: Owned<Event>) -> i32 {
    let Some(unset) = forget(event.handle().id()) else { return event.release() };
    let quirks = unset.profile.quirks;
    if unset.holders.is_empty() && !unset.waiters.exist() && !quirks.needs_abandoned_events_failed {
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
pub(crate) fn before_queue_release(queue: &Queue) {
    if queue.context.quirks.waits_in_queue_release {
        end_released(|it| it.1.waiters.since(it.1.profile.serial, queue.serial).is_some());
    }
}

/// How many events were released unset while a command or native code had them, and were not seen to end.
pub fn left_unset() -> usize {
    lock(&STRANDED).len() + lock(&RELEASED).len()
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

fn holds(registration: Token) -> bool {
    host::inspect(registration, |it| it.subject.has_reference()) == Some(true)
}

fn is_native(registration: Token) -> bool {
    host::inspect(registration, |it| it.is_native) == Some(true)
}

fn strand(unset: &Unset, is_for_good: bool) {
    if unset.waiters.exist() {
        COUNT.fetch_add(1, Relaxed);
        lock(&STRANDED).push(Stranded { context: unset.profile.serial, waiters: unset.waiters.clone(), is_for_good });
    }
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
        let Self(event, Unset { profile, holders, callbacks, waiters }) = self;
        // The driver's count comes first. Holders only leave, so a race can only make Clarion's seem too few.
        let references = event.handle().references();
        let callbacks = if profile.quirks.callbacks_are_references { *callbacks } else { 0 };
        let waits = if profile.quirks.waits_are_references { waiters.count } else { 0 };
        references == Some(1 + holders.iter().filter(|&&it| holds(it)).count() as u32 + callbacks + waits)
            || event.handle().has_ended()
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
    let mut unheard: &[Token] = &[];
    let has_ended = event.has_ended();
    // No driver would call a native callback now, so the game may have freed it.
    unset.holders.iter().filter(|&&it| !has_ended && is_native(it)).for_each(|&it| host().cancel(it));
    if has_ended {
    } else if unset.profile.quirks.needs_abandoned_events_failed {
        event.set_user_status(ABANDONED);
    } else {
        strand(unset, true);
        unheard = &unset.holders;
    }
    move || unheard.iter().filter(|&&it| holds(it)).for_each(|&holder| host::settle_untold(holder, ABANDONED))
}
