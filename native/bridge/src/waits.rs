//! What the game adds to a mailbox, and how it is taken out again unrun. Each such slot is fired from the start, and
//! belongs to whoever has it from its mailbox.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::mailbox::{Mail, Stage};
use clarion_core::tag::{Kind, Role, Tag};
use clarion_core::token::Token;
use clarion_opencl::adoption;
use clarion_opencl::driver::{Id, Outcome};
use clarion_opencl::ledger::contexts;
use clarion_opencl::ledger::events::Event;
use clarion_opencl::waiting::{asking, handlers};

use crate::events::{self, Target};
use crate::registration::{Fired, Reserved};
use crate::slots::{Callback, Entry, Payload};
use crate::thread::Thread;
use crate::{java, mail, observe, wire};

/// Gives the slot back if the mailbox takes no more. On an error it is freed.
#[inline(always)]
pub fn add(thread: &Thread, id: u32, slot: Reserved, tag: Tag, target: Target) -> Outcome<Option<Fired>> {
    let event = target.event.clone();
    let claim = match target.claim(slot.0.token, true) {
        Ok(claim) => claim,
        Err(error) => return slot.refuse(thread, error),
    };
    let wait = slot.arm_fired(thread, Entry { is_shared: true, ..events::entry(tag, id, claim) });
    adoption::flush_if_foreign(&event);
    if let Err(error) = asking::prepare(&event, mail::asker(id), observe::wants_arrivals()) {
        wait.drop_unrun(thread);
        return Err(error);
    }
    Ok(enter(thread, id, wait, event))
}

/// Adds a task that is due at once, or when [`fulfil`] says so. False if the mailbox takes no more.
pub fn add_task(thread: &Thread, id: u32, slot: Reserved, is_due: bool) -> bool {
    let token = slot.0.token;
    let task = slot.arm_fired(thread, Entry::new(Tag::new(Kind::Event, Role::Task), Payload::default()));
    let add = |it: &mut mail::Mailbox| {
        if is_due { it.post(Mail { token, status: 0 }, Stage::Open) } else { it.expect(token) }
    };
    let is_added = mail::change(thread, id, add) == Some(true);
    if !is_added {
        task.drop_unrun(thread);
    }
    is_added
}

/// Does nothing if the task has been cancelled.
pub fn fulfil(thread: &Thread, id: u32, token: Token) {
    mail::change(thread, id, |mailbox| mailbox.hear(Mail { token, status: 0 }));
}

/// Cancels the game's own handlers and tasks. A handler whose work may not have ended moves to the background mailbox,
/// which keeps it reachable: the driver may be using memory that only it refers to. Returns whether any did.
pub fn cancel(thread: &Thread, id: u32, background: u32) -> bool {
    let mut has_parked = false;
    for cancelled in take_out(thread, id, |it| matches!(it.slot.tag().role(), Role::Wait | Role::Task)) {
        let callback = *cancelled.live();
        java::call_quietly(thread, wire::TELL_CANCELLED, callback.token.index(), 0);
        let Some(event) = cancelled.live().event().filter(|event| asking::peek(event).is_none()).cloned() else {
            cancelled.drop_unrun(thread);
            continue;
        };
        observe::freed(thread, callback.token, callback.slot.tag(), event.id);
        callback.slot.set_tag(callback.slot.tag().with_role(Role::Parked));
        // If the driver refuses a callback, the watcher asks.
        let _ = asking::prepare(&event, mail::asker(background), false);
        has_parked |= enter(thread, background, cancelled, event).map(|it| it.drop_unrun(thread)).is_none();
    }
    has_parked
}

/// Sends a context's stock handlers to a mailbox, the pending ones too; or with 0, back to the driver.
pub fn route(thread: &Thread, context: Id, id: u32) {
    let Some(context) = contexts::find(context) else { return };
    let before = context.route.swap(id, Relaxed);
    Callback::all_in(context.serial).for_each(|callback| route_handler(thread, callback, id));
    if before != id {
        hand_over(thread, before, id, Some(context.serial));
    }
}

/// For one that the driver is going to call.
pub fn route_handler(thread: &Thread, callback: Callback, id: u32) {
    callback.while_waiting(thread, |callback| {
        if callback.slot.tag().role() == Role::Stock {
            callback.slot.mailbox.store(id, Relaxed);
        }
    });
}

/// Gives the routed handlers of one context, or of all, to another mailbox or else back to the driver.
pub fn hand_over(thread: &Thread, id: u32, heir: u32, context: Option<u32>) {
    let is_wanted = |it: Callback| it.slot.tag().role() == Role::Routed && context.is_none_or(|c| c == it.slot.owner());
    for routed in take_out(thread, id, is_wanted) {
        let Some(event) = routed.live().event().cloned() else { continue };
        if let Some(refused) = enter(thread, heir, routed, event) {
            leave_to_driver(thread, refused);
        }
    }
}

/// Makes a routed handler a stock one again.
pub fn leave_to_driver(thread: &Thread, routed: Fired) {
    let (callback, Some(event)) = (*routed.live(), routed.live().event().cloned()) else { return };
    callback.slot.mailbox.store(0, Relaxed);
    callback.slot.set_tag(Tag(callback.slot.tag().with_role(Role::Stock).0 | Tag::IS_HEARD_FIRST));
    callback.slot.rearm();
    if let Some(status) = handlers::listen_again(&event, callback.token) {
        events::deliver_late(thread, callback, status);
    }
}

/// Gives the wait back if the mailbox takes no more.
#[inline(always)]
fn enter(thread: &Thread, id: u32, wait: Fired, event: Arc<Event>) -> Option<Fired> {
    let callback = *wait.live();
    callback.slot.mailbox.store(id, Relaxed);
    (mail::change(thread, id, |mailbox| mailbox.add(callback.token, event)) != Some(true)).then_some(wait)
}

fn take_out(thread: &Thread, id: u32, is_wanted: impl Fn(Callback) -> bool) -> Vec<Fired> {
    let is_wanted = |token| Callback::find(token).is_some_and(&is_wanted);
    let taken = mail::change(thread, id, |mailbox| mailbox.extract(is_wanted)).unwrap_or_default();
    // SAFETY: a mailbox gives each of its fired slots out once.
    taken
        .into_iter()
        .filter_map(|mail| Callback::find(mail.token))
        .map(|it| unsafe { Fired::from_callback(it) })
        .collect()
}
