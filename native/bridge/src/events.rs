//! Registers on an event: a game's handler, a witness or a hold.

use clarion_core::slot::Start;
use clarion_core::tag::{Kind, Role, Tag};
use clarion_opencl::contexts::Profile;
use clarion_opencl::driver::{EventCallback, Id, Outcome};
use clarion_opencl::events::{self, Target};
use clarion_opencl::handle::{Event, Handle, Owned};
use clarion_opencl::subject::{EventWait, Subject};
use clarion_opencl::user_events;

use crate::registration::{Fired, Reserved};
use crate::slots::{Callback, Entry, Payload};
use crate::thread::Thread;
use crate::{delivery, trampolines, witnesses};

/// If the driver refuses, the slot is freed. If the event has ended and its handler belongs on this thread, the result
/// is the callback and its status, for the caller to run: that takes less stack than stock does.
#[inline(always)]
pub fn register(
    thread: &Thread,
    slot: Reserved,
    tag: Tag,
    target: Target,
    context: Id,
    note: u64,
) -> Outcome<Option<(Fired, i32)>> {
    let mut profile = thread.profiles.of(context);
    // A native handler stays on the driver's own thread, whatever that costs.
    profile.quirks.has_costly_callbacks &= !tag.has(Tag::IS_NATIVE);
    let is_needed_later = profile.route != 0 || target.queue == 0 || tag.has(Tag::KEEPS_EVENT);
    let wait = match EventWait::new(target.event, target.awaited, profile.quirks, is_needed_later) {
        Ok(wait) => wait,
        Err(error) => return Err((slot.discard(thread), error).1),
    };
    let callback = slot.arm(thread, Entry { mailbox: profile.route, note, ..entry(tag, profile, wait) }, Start::Armed);
    match listen(thread, callback, target, profile, trampolines::event) {
        (Ok(()), None) => Ok(None),
        (listened, status) => conclude(thread, callback, target, listened, status),
    }
}

/// If the driver refuses, the slot is freed.
pub fn witness(
    thread: &Thread,
    slot: Reserved,
    tag: Tag,
    event: Owned<Event>,
    context: Id,
    queue: Id,
    mailbox: u32,
) -> Outcome<()> {
    let (profile, note) = (thread.profiles.of(context), witnesses::pending_note(slot.0.token));
    // SAFETY: the witness is about to own a reference, and only the caller can dismiss it.
    let target = Target { event: unsafe { Handle::new(event.handle().id()) }, queue, is_newest: false, awaited: 0 };
    let entry = Entry { mailbox, note, ..entry(tag, profile, EventWait::owning(event, profile.quirks)) };
    let witness = slot.arm(thread, entry, Start::Armed);
    let (listened, status) = listen(thread, witness, target, profile, trampolines::witness);
    status.inspect(|&status| witnesses::resolve(thread, witness, status));
    listened.inspect_err(|_| witnesses::dismiss(thread, witness))
}

/// Keeps an event alive, with no callback. The slot is left fired, for Java to finish.
#[inline]
pub fn hold(thread: &Thread, slot: Reserved, event: Owned<Event>, context: Id) {
    let profile = thread.profiles.of(context);
    user_events::add_holder(event.handle().id(), slot.0.token, None);
    let wait = EventWait::owning(event, profile.quirks);
    slot.arm_fired(thread, entry(Tag::new(Kind::Event, Role::Parked), profile, wait));
}

#[inline(always)]
fn entry(tag: Tag, profile: Profile, wait: EventWait) -> Entry {
    let is_shared = !wait.event.is_borrowed();
    Entry { owner: profile.serial, is_shared, ..Entry::new(tag, Payload::OpenCl(Subject::Event(wait))) }
}

/// Also returns the event's status if it had been reached already. A driver may then call back at once; the handler
/// runs only when the driver's call has returned, where it can query and release the event safely.
#[inline(always)]
fn listen(
    thread: &Thread,
    callback: Callback,
    target: Target,
    profile: Profile,
    trampoline: EventCallback,
) -> (Outcome<()>, Option<i32>) {
    let outer = thread.registering.replace((callback.token, None));
    // SAFETY: the trampolines take any token.
    let listened = unsafe { events::listen(target, profile.quirks, callback.token, trampoline) };
    let (_, passed) = thread.registering.replace(outer);
    let may_be_late = listened.is_ok() || passed.is_some();
    (listened, may_be_late.then(|| events::status_if_late(target, profile.quirks, passed)).flatten())
}

/// A driver may call back and still return an error.
#[inline(never)]
fn conclude(
    thread: &Thread,
    callback: Callback,
    target: Target,
    listened: Outcome<()>,
    status: Option<i32>,
) -> Outcome<Option<(Fired, i32)>> {
    if let Some((status, (fired, _at_gate))) = status.and_then(|status| Some((status, callback.fire(thread)?))) {
        if listened.is_ok() && delivery::belongs_here(thread, &fired) && thread.visitor.has_roomy_stack() {
            return Ok(Some((fired, status)));
        }
        delivery::deliver(thread, fired, status, |subject| _ = subject.event().map(|held| held.keep(target.event)));
    }
    listened.map(|()| None).inspect_err(|_| callback.cancel(thread))
}
