//! Slots that only hold an event: a mailbox's tickets, and with no mailbox the holds of futures. Each is its own token.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use clarion_core::mailbox::Stage;
use clarion_core::slot::Start;
use clarion_core::tag::{Kind, Role, Tag};
use clarion_core::token::Token;
use clarion_opencl::adoption;
use clarion_opencl::driver::Outcome;
use clarion_opencl::waiting::asking::{self, Asker};

use crate::events::{self, Target};
use crate::registration::Reserved;
use crate::slots::{Callback, Entry};
use crate::thread::Thread;
use crate::{mail, wire};

/// On an error the slot is freed. So is the ticket of a mailbox that is closing.
pub fn issue(thread: &Thread, id: u32, slot: Reserved, target: Target) -> Outcome<()> {
    let event = target.event.clone();
    let claim = match target.claim(slot.0.token, true) {
        Ok(claim) => claim,
        Err(error) => return slot.refuse(thread, error),
    };
    let entry = events::entry(Tag::new(Kind::Event, Role::Ticket), id, claim);
    let ticket = slot.arm(thread, Entry { is_shared: true, ..entry }, Start::Armed);
    let Some(mut tickets) = mail::tickets(id) else { return Ok(()) };
    tickets.insert(ticket.token);
    drop(tickets);
    adoption::flush_if_foreign(&event);
    let prepared = asking::prepare(&event, Asker::Game, false);
    if prepared.is_err() || mail::find(id).is_none_or(|mailbox| mailbox.stage() != Stage::Open) {
        forget(thread, ticket.token);
    }
    prepared
}

pub fn status(thread: &Thread, ticket: Token) -> i32 {
    let ask = |ticket: Callback| {
        ticket.while_waiting(thread, |it| Some(asking::poll(it.event()?, Asker::Game, Duration::MAX)))?
    };
    find(ticket).and_then(ask).map_or(wire::STALE as i32, |outcome| outcome.unwrap_or(wire::PENDING as i32))
}

pub fn forget(thread: &Thread, token: Token) {
    let Some(ticket) = find(token) else { return };
    if mail::tickets(ticket.slot.mailbox.load(Relaxed)).is_some_and(|mut tickets| tickets.remove(&token)) {
        ticket.cancel(thread);
    }
}

pub fn forget_all(thread: &Thread, id: u32) {
    let all = mail::tickets(id).filter(|_| mail::find(id).is_some()).map(|mut tickets| std::mem::take(&mut *tickets));
    all.into_iter().flatten().filter_map(Callback::find).for_each(|ticket| ticket.cancel(thread));
}

/// The game may pass any number.
fn find(ticket: Token) -> Option<Callback> {
    let is_ticket = |it: &Callback| it.tag().is_some_and(|tag| tag.role() == Role::Ticket);
    Callback::find(ticket).filter(|it| is_ticket(it) && it.slot.mailbox.load(Relaxed) != 0)
}
