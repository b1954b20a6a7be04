//! The natives of `org.lwjgl.clarion.Native` for mailboxes and tickets.

use std::time::Duration;

use clarion_core::token::Token;

use super::prelude::*;
use crate::registration::Fired;
use crate::slots::{Callback, TABLE};
use crate::{delivery, mail, observe, routing, tickets};

natives! {
    pub mod rows(jni);

    fn openMailbox() -> u32 { mail::open() }
    fn hasMail(id: u32) -> bool { Ok(mail::find(id)?.has_mail()) }
    fn sleep(id: u32, nanos: u64) -> () { mail::sleep(id, Duration::from_nanos(nanos)) }
    fn postTask(id: u32, token: u64) -> bool { Ok(mail::post_task(current(), id, reserved(token)?)) }
    fn route(id: u32, context: u64) -> () { Ok(routing::route_context(current(), context, id)) }
    fn routeHandler(id: u32, token: u64) -> () { Ok(routing::route(current(), callback(token)?, id)) }
    fn closeMailbox(id: u32) -> () { mail::close(id) }

    fn collect(id: u32, ran: u32, step: u32) -> u64 {
        // SAFETY: `Inbox` calls this only while it holds its lock.
        Ok(unsafe { mail::collect(mail::find(id)?, ran as usize, step) })
    }
    fn ring(id: u32) -> JByteBuffer<'a> {
        // SAFETY: likewise; and `Inbox` reads a ring only where `collect` has just pointed.
        unsafe { view(jni, mail::ring(mail::find(id)?)?) }
    }
    fn freeMailbox(id: u32) -> () {
        // SAFETY: `Inbox` calls this once, under its lock, after the last drain.
        unsafe { mail::free(id) }
    }

    fn deliver(envelope: u64) -> () {
        // SAFETY: `Inbox` hands each such envelope back once.
        opened(envelope).map(|(it, status)| delivery::run(current(), unsafe { Fired::from_callback(it) }, status))
    }
    fn pin(envelope: u64) -> () { opened(envelope).map(|(callback, _)| callback.slot.pin_again()) }
    fn unpin(envelope: u64) -> () {
        // SAFETY: `Inbox` calls this once after each `pin`.
        opened(envelope).map(|(callback, _)| unsafe { callback.unpin(current()) })
    }
    fn entering(envelope: u64) -> u64 {
        // SAFETY: `Inbox` calls this for an envelope that it has not collected.
        opened(envelope).map(|(it, status)| observe::entering(current(), unsafe { it.live() }, it, status, false))
    }
    fn left(envelope: u64, began: u64, result: u32) -> () {
        // SAFETY: likewise, or for one that it has pinned.
        opened(envelope).map(|(it, status)| observe::left(current(), unsafe { it.live() }, status, began, result))
    }

    fn slotPage(number: u32) -> JByteBuffer<'a> {
        // SAFETY: the table's pages are never freed.
        TABLE.page(number as usize).map_or(Ok(JByteBuffer::null()), |page| unsafe { view(jni, page) })
    }
    fn forgetTicket(ticket: u64) -> () {
        Callback::find(Token(ticket)).inspect(|&ticket| tickets::forget(current(), ticket));
        Ok(())
    }
    fn forgetTickets(id: u32) -> () { Ok(tickets::forget_all(current(), id)) }
}

#[inline]
fn opened(envelope: u64) -> Result<(Callback, i32)> {
    mail::open_envelope(envelope).ok_or_else(|| "Clarion never sent this envelope".into())
}
