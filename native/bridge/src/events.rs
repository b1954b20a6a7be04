//! Registers a handler or a ticket on an event.

use clarion_core::slot::Start;
use clarion_core::tag::{Kind, Role, Tag};
use clarion_opencl::driver::{Id, Outcome};
use clarion_opencl::events::{self, Target};
use clarion_opencl::handle::{Event, Handle};
use clarion_opencl::subject::{EventWait, Subject};
use clarion_opencl::user_events;

use crate::registration::{Fired, Reserved};
use crate::slots::{Callback, Entry, Payload};
use crate::thread::Thread;
use crate::{delivery, tickets, trampolines};

/// If the driver refuses, the slot is freed. If the event has ended and its handler belongs on this thread, the result
/// is the callback and its status, for the caller to run: that takes less stack than stock does.
#[inline(always)]
pub fn register(
    thread: &Thread,
    slot: Reserved,
    tag: Tag,
    target: Target,
    context: Id,
    mailbox: u32,
) -> Outcome<Option<(Fired, i32)>> {
    let profile = thread.profiles.of(context);
    let (mailbox, note) = match tag.role() {
        Role::Stock => (profile.route, 0),
        Role::Ticket => (mailbox, tickets::pending_note(slot.0.token)),
        _ => (mailbox, 0),
    };
    let is_needed_later = mailbox != 0 || target.queue == 0 || tag.is_profiled();
    let wait = match EventWait::new(target.event, profile.quirks, is_needed_later) {
        Ok(wait) => wait,
        Err(error) => return Err((slot.discard(thread), error).1),
    };
    let (is_shared, payload) = (!wait.event.is_borrowed(), Payload::OpenCl(Subject::Event(wait)));
    let entry = Entry { tag, owner: profile.serial, mailbox, note, is_shared, payload };
    let callback = slot.arm(thread, entry, Start::Armed);

    // For an event that has ended, the driver may call back at once. The handler then runs when the driver's call has
    // returned, where it can query and release the event safely.
    let outer = thread.registering.replace((callback.token, None));
    // SAFETY: the trampoline takes any token.
    let listened = unsafe { events::listen(target, profile.quirks, callback.token, trampolines::for_event(tag)) };
    let (_, passed) = thread.registering.replace(outer);
    let status = (listened.is_ok() || passed.is_some()).then(|| events::status_if_late(target, profile.quirks, passed));
    let late = status.flatten().and_then(|status| Some((fire_late(thread, callback, target.event, status)?, status)));
    match listened {
        Ok(()) => Ok(late),
        Err(error) => Err(refuse(thread, callback, late, error)),
    }
}

/// Keeps an event alive, with no callback, until the result is finished.
pub fn hold(thread: &Thread, slot: Reserved, event: Handle<Event>, context: Id) -> Outcome<Fired> {
    let profile = thread.profiles.of(context);
    match EventWait::new(event, profile.quirks, true) {
        Ok(wait) => {
            let entry = Entry::new(Tag::new(Kind::Event, Role::Parked), Payload::OpenCl(Subject::Event(wait)));
            user_events::add_holder(event.id(), slot.0.token, None);
            Ok(slot.arm_fired(thread, Entry { owner: profile.serial, is_shared: true, ..entry }))
        }
        Err(error) => Err((slot.discard(thread), error).1),
    }
}

#[inline(never)]
fn fire_late(thread: &Thread, callback: Callback, event: Handle<Event>, status: i32) -> Option<Fired> {
    if callback.tag()?.role() == Role::Ticket {
        tickets::resolve(callback, status);
        return None;
    }
    let (fired, _at_gate) = callback.fire(thread)?;
    if delivery::belongs_here(thread, &fired) && thread.visitor.has_roomy_stack() {
        return Some(fired);
    }
    delivery::deliver(thread, fired, status, |subject| _ = subject.event().map(|held| held.keep(event)));
    None
}

/// A driver may call back and still return an error.
#[cold]
fn refuse(thread: &Thread, callback: Callback, late: Option<(Fired, i32)>, error: i32) -> i32 {
    if let Some((fired, status)) = late {
        delivery::run(thread, fired, status);
    }
    tickets::forget(thread, callback);
    callback.cancel(thread);
    error
}
