//! Rust's half of a drain. Java asks for one thing to run after another, and runs each with no native frame below it.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use clarion_core::mailbox::{Mail, Step};
use clarion_core::tag::Role;
use clarion_opencl::waiting::asking::Asker;
use clarion_opencl::waiting::awaited::{self, Awaited};
use clarion_opencl::waiting::markers;
use smallvec::SmallVec;

use crate::registration::Fired;
use crate::slots::Callback;
use crate::thread::Thread;
use crate::{away, delivery, mail, observe, wire};

/// How many events a drain asks after in one go.
const AHEAD: usize = 32;
/// How many waits the backlog looks at for each time that it locks a mailbox.
const STRETCH: usize = 256;

/// The next envelope of the drain at this depth, or 0. `result` is what Java says of the one before, if any.
/// Once `nanos_left` is negative, nothing more is given out.
#[inline(always)]
pub fn next(thread: &Thread, id: u32, depth: usize, result: u32, nanos_left: i64) -> u64 {
    let Some(mut mailbox) = mail::find(id) else { return 0 };
    let finished = mailbox.finish(depth);
    let mut step = if nanos_left < 0 { Step::Done } else { mailbox.step(depth) };
    drop(mailbox);
    if let Some(mail) = finished {
        finish(thread, mail, result);
    }
    loop {
        let work = match step {
            Step::Run(mail) => return hand_out(thread, mail),
            Step::Ask(work) => work,
            Step::Done => return 0,
        };
        let has_ended = work.poll(mail::asker(id), Duration::from_nanos(nanos_left as u64));
        let Some(mut mailbox) = mail::find(id) else { return 0 };
        if !has_ended {
            mailbox.pass(depth);
        } else if work.can_ask_ahead(mail::asker(id)) {
            // Where one has ended, more are likely to have.
            let upcoming: SmallVec<[_; AHEAD]> = mailbox.upcoming(depth).take(AHEAD).cloned().collect();
            drop(mailbox);
            awaited::peek_in_order(&upcoming);
            let Some(again) = mail::find(id) else { return 0 };
            mailbox = again;
        }
        step = mailbox.step(depth);
    }
}

/// Begins a drain, and gives each queue the marker that its tasks need. False if there is nothing to drain.
#[inline(always)]
pub fn begin(id: u32, depth: usize) -> bool {
    let Some(mut mailbox) = mail::find(id) else { return false };
    if !mailbox.begin_drain(depth) {
        return false;
    }
    if mail::asker(id) == Asker::Game {
        let owed = mailbox.one_of_each_queue().filter_map(Awaited::queue_that_is_owed_a_marker);
        let queues: SmallVec<[_; 4]> = owed.cloned().collect();
        drop(mailbox);
        queues.iter().for_each(markers::send);
    }
    true
}

/// Runs what a driver has posted, which that drain has in hand.
pub fn deliver(thread: &Thread, id: u32, depth: usize) {
    let Some(Mail { token, status }) = mail::find(id).and_then(|mut mailbox| mailbox.finish(depth)) else { return };
    if let Some(callback) = Callback::find(token) {
        // SAFETY: it has just left the drain's hand.
        delivery::run(thread, unsafe { Fired::from_callback(callback) }, status);
    }
}

/// Comes after a drain that ran nothing, before its thread sleeps. False if something has ended meanwhile.
pub fn prepare_sleep(id: u32) -> bool {
    let oldest = mail::find(id).map(|mut mailbox| mailbox.oldest()).unwrap_or_default();
    oldest.iter().all(|work| work.prepare_sleep(id, mail::asker(id)))
}

/// Whether anything there will end without a user event being set.
pub fn has_work_under_way(id: u32) -> bool {
    mail::find(id).is_some_and(|mut mailbox| mailbox.has_work_under_way(Awaited::is_held_back))
}

/// How much drains of the game's mailboxes would run now.
pub fn backlog() -> usize {
    let of_mailbox = |id| {
        let arrived = mail::find(id).map_or(0, |mailbox| mailbox.arrived());
        arrived + (0..).map_while(|list| ended_in_list(id, list)).sum::<usize>()
    };
    mail::all().into_iter().map(of_mailbox).sum()
}

/// `None` past the last list.
fn ended_in_list(id: u32, list: usize) -> Option<usize> {
    let mut count = 0;
    loop {
        let Some(events) = mail::find(id)?.stretch(list, count..count + STRETCH) else {
            return (count > 0).then_some(count);
        };
        let ended = awaited::peek_in_order(&events);
        count += ended;
        if ended < STRETCH {
            return Some(count);
        }
    }
}

#[inline(always)]
fn hand_out(thread: &Thread, Mail { token, status }: Mail) -> u64 {
    let Some(callback) = Callback::find(token) else { return 0 };
    // SAFETY: the slot is fired, and in this drain's hand.
    let (live, tag) = (unsafe { callback.live() }, callback.slot.tag());
    let action = match tag.role() {
        Role::Wait if live.event().is_some() => wire::RUN_WAIT,
        Role::Routed => wire::RUN_ROUTED,
        Role::Wait | Role::Task => wire::RUN_TASK,
        Role::Parked | Role::Ticket => wire::DROP,
        Role::Stock | Role::Copy => return wire::DELIVER.into(),
    };
    if tag.is_handler() {
        if let Some(event) = live.event() {
            event.was_delivered.store(true, Relaxed);
        }
        if observe::is_active() && callback.slot.entered_at.load(Relaxed) == 0 {
            callback.slot.entered_at.store(observe::entering(thread, live, callback, status), Relaxed);
        }
    }
    wire::envelope(token.index() | action, status)
}

#[inline(always)]
fn finish(thread: &Thread, Mail { token, status }: Mail, result: u32) {
    let Some(callback) = Callback::find(token) else { return };
    // SAFETY: it has just left the drain's hand.
    let (fired, tag) = (unsafe { Fired::from_callback(callback) }, callback.slot.tag());
    if tag.is_handler() {
        thread.counters.delivery(tag.kind(), status);
        observe::left(thread, fired.live(), status, callback.slot.entered_at.load(Relaxed), result);
    }
    fired.finish(thread);
    if tag.role() == Role::Parked {
        away::end(thread, token);
    }
}
