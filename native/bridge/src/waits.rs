//! What the game adds to a mailbox, and how it is taken out again unrun. Each such slot is fired from the start, and
//! belongs to whoever has it from its mailbox.

use std::sync::atomic::Ordering::Relaxed;

use clarion_core::mailbox::{Mail, Stage};
use clarion_core::tag::{Kind, Role, Tag};
use clarion_core::token::Token;
use clarion_opencl::adoption;
use clarion_opencl::driver::{Id, Outcome};
use clarion_opencl::ledger::contexts;
use clarion_opencl::subject::Subject;
use clarion_opencl::waiting::awaited::Awaited;
use clarion_opencl::waiting::{asking, handlers};

use crate::events::{self, Target};
use crate::registration::{Fired, Reserved};
use crate::slots::{Callback, Entry, Payload};
use crate::thread::Thread;
use crate::{away, java, mail, observe, wire};

/// Gives the slot back if the mailbox takes no more. On an error it is freed.
#[inline(always)]
pub fn add(thread: &Thread, id: u32, slot: Reserved, tag: Tag, target: Target) -> Outcome<Option<(Fired, Awaited)>> {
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
    Ok(enter(thread, id, wait, Awaited::Event(event)))
}

/// Adds a task that waits for the commands of a queue. False if the mailbox takes no more, and the task is parked.
#[inline(always)]
pub fn add_after(thread: &Thread, id: u32, slot: Reserved, tag: Tag, queue: Id, commands: Awaited) -> bool {
    let wait = slot.arm_fired(thread, Entry::new(tag, Payload::of(Subject::Queue(queue))));
    let Some((refused, commands)) = enter(thread, id, wait, commands) else { return true };
    park(thread, id, refused, Some(commands));
    false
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

/// Cancels the game's own handlers and tasks. Returns whether the background mailbox has been given any.
pub fn cancel(thread: &Thread, id: u32) -> bool {
    let is_games = |it: Callback| {
        if it.slot.tag().has(Tag::HAS_CLEAN_UP) {
            // At once, so that the mailbox never looks idle without it.
            away::leave(id, it.token);
        }
        matches!(it.slot.tag().role(), Role::Wait | Role::Task | Role::Parked)
    };
    let mut has_sent_away = false;
    for (cancelled, work) in take_out(thread, id, is_games) {
        java::call_quietly(thread, wire::TELL_CANCELLED, cancelled.live().token.index(), 0);
        has_sent_away |= park(thread, id, cancelled, work);
    }
    has_sent_away
}

/// Keeps a handler that will not run reachable until its work has ended, since the driver may be using memory that
/// only it refers to. Its clean-up then runs in its own mailbox if that is open. All else is for the background
/// mailbox. Returns whether it went there.
#[cold]
pub fn park(thread: &Thread, id: u32, wait: Fired, work: Option<Awaited>) -> bool {
    let (callback, object) = (*wait.live(), wait.live().payload.object());
    let tag = callback.slot.tag();
    if tag.has(Tag::HAS_CLEAN_UP) {
        away::leave(id, callback.token);
    } else if work.as_ref().is_none_or(Awaited::peek) {
        wait.drop_unrun(thread);
        return false;
    }
    observe::freed(thread, callback.token, tag, object);
    callback.slot.set_tag(tag.with_role(Role::Parked));
    let is_taken_by = |id| {
        callback.slot.mailbox.store(id, Relaxed);
        let add = |mailbox: &mut mail::Mailbox| match work.clone() {
            Some(work) => mailbox.add(callback.token, work).is_ok(),
            None => mailbox.post(Mail { token: callback.token, status: 0 }, Stage::Open),
        };
        let enter = |mailbox: &mut mail::Mailbox| {
            let is_added = add(mailbox);
            if is_added && id != wire::BACKGROUND {
                away::come_back(callback.token);
            }
            is_added
        };
        mail::change(thread, id, enter) == Some(true)
    };
    if tag.has(Tag::HAS_CLEAN_UP) && is_taken_by(id) {
        return false;
    }
    if let Some(work) = &work {
        work.prepare_for_background();
    }
    is_taken_by(wire::BACKGROUND)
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
    for (routed, _) in take_out(thread, id, is_wanted) {
        let Some(event) = routed.live().event().cloned() else { continue };
        if let Some((refused, _)) = enter(thread, heir, routed, Awaited::Event(event)) {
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
fn enter(thread: &Thread, id: u32, wait: Fired, work: Awaited) -> Option<(Fired, Awaited)> {
    let callback = *wait.live();
    callback.slot.mailbox.store(id, Relaxed);
    let Some(mut mailbox) = mail::find(id) else { return Some((wait, work)) };
    let added = mailbox.add(callback.token, work);
    mail::leave_changed(thread, id, mailbox);
    added.err().map(|work| (wait, work))
}

/// Each comes with its work, unless that has ended.
fn take_out(thread: &Thread, id: u32, is_wanted: impl Fn(Callback) -> bool) -> Vec<(Fired, Option<Awaited>)> {
    let is_wanted = |token| Callback::find(token).is_some_and(&is_wanted);
    let taken = mail::change(thread, id, |mailbox| mailbox.extract(is_wanted)).unwrap_or_default();
    // SAFETY: a mailbox gives each of its fired slots out once.
    let take_up = |(token, work)| Some((unsafe { Fired::from_callback(Callback::find(token)?) }, work));
    taken.into_iter().filter_map(take_up).collect()
}
