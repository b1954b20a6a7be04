//! Witnesses: slots that hear of an event by a driver's callback, for where a mailbox cannot ask. A witness's note
//! holds its generation and the event's status, and Java reads that in place.

use std::sync::atomic::Ordering::{AcqRel, Relaxed};

use clarion_core::tag::Tag;
use clarion_core::token::Token;

use crate::slots::Callback;
use crate::thread::Thread;
use crate::{mail, observe, wire};

pub fn pending_note(witness: Token) -> u64 {
    note(witness, wire::PENDING as i32)
}

pub fn is_pending(witness: Callback) -> bool {
    witness.slot.note.load(Relaxed) == pending_note(witness.token)
}

/// Records how the event ended. Only the first report on a live witness counts.
#[inline]
pub fn resolve(thread: &Thread, witness: Callback, status: i32) {
    // Read first: Java may free the slot as soon as it sees the status.
    let (mailbox, tag) = (witness.slot.mailbox.load(Relaxed), witness.slot.tag());
    observe::hearing(witness);
    let (pending, ended) = (pending_note(witness.token), note(witness.token, status.min(0)));
    if witness.slot.note.compare_exchange(pending, ended, AcqRel, Relaxed).is_ok() {
        mail::tell(thread, mailbox, tag.has(Tag::HINTS).then(|| witness.token.index()));
    }
}

/// Frees a witness, and so makes a later report stale.
#[inline]
pub fn dismiss(thread: &Thread, witness: Callback) {
    witness.slot.note.store(0, Relaxed);
    witness.cancel(thread);
}

#[inline]
fn note(witness: Token, status: i32) -> u64 {
    Token::new(status as u32, witness.generation()).0
}
