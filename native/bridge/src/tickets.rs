//! Tickets: slots with no handler, whose note holds the ticket's generation and its event's status. Java reads the
//! note in place, and takes any other generation for a stale ticket.

use std::sync::atomic::Ordering::{AcqRel, Relaxed};

use clarion_core::tag::Role;
use clarion_core::token::Token;

use crate::slots::Callback;
use crate::thread::Thread;
use crate::wire;

const FORGOTTEN: u64 = 0;

pub fn pending_note(ticket: Token) -> u64 {
    note(ticket, wire::PENDING as i32)
}

/// Whether a ticket has yet to hear of its event.
pub fn is_pending(ticket: Callback) -> bool {
    ticket.slot.note.load(Relaxed) == pending_note(ticket.token)
}

/// Records how the event ended. Only the first report on a live ticket counts.
#[inline]
pub fn resolve(ticket: Callback, status: i32) {
    let (pending, ended) = (pending_note(ticket.token), note(ticket.token, status.min(0)));
    let _ = ticket.slot.note.compare_exchange(pending, ended, AcqRel, Relaxed);
}

/// Makes a ticket stale and frees it. Does nothing to a number that is no live ticket.
pub fn forget(thread: &Thread, ticket: Callback) {
    let generation = ticket.token.generation();
    let erased = |note| (generation != 0 && Token(note).generation() == generation).then_some(FORGOTTEN);
    if ticket.slot.note.fetch_update(AcqRel, Relaxed, erased).is_ok() {
        ticket.cancel(thread);
    }
}

pub fn forget_all(thread: &Thread, mailbox: u32) {
    let issued = |it: &Callback| it.slot.tag().role() == Role::Ticket && it.slot.mailbox.load(Relaxed) == mailbox;
    Callback::all().filter(issued).for_each(|ticket| forget(thread, ticket));
}

#[inline]
fn note(ticket: Token, status: i32) -> u64 {
    Token::new(status as u32, ticket.generation()).0
}
