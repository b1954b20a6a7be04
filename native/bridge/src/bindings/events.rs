//! The natives of `org.lwjgl.clarion.Native` that register on events and ask after them.
//!
//! An event is its address, its context's serial or 0, and where it must be alive, one of `Wire`'s reasons for that.

use std::sync::atomic::Ordering::Relaxed;

use clarion_core::tag::{Role, Tag};
use clarion_core::token::Token;
use clarion_jvm::handlers;
use clarion_opencl::CL_COMPLETE;
use clarion_opencl::driver::Outcome;
use clarion_opencl::ledger::claims;
use clarion_opencl::ledger::events::{self as ledger, Origin};

use super::objects::description;
use super::prelude::*;
use crate::events::{self, Target};
use crate::registration::Reserved;
use crate::slots::Callback;
use crate::{tickets, waits, wire};

natives! {
    pub mod rows(jni);

    /// Registers a stock handler, and runs it if the event has reached the status. Returns the OpenCL error code.
    fn setEventCallback(token: u64, tag: u32, event: u64, serial: u32, access: u32, awaited: i32) -> i32 {
        let (thread, tag) = (current(), Tag(tag));
        with_target(token, event, serial, access, |slot, target| {
            let route = target.event.context().route.load(Relaxed);
            if route == 0 || awaited != CL_COMPLETE || access == wire::IS_LENT {
                events::register(thread, slot, tag, target, awaited, None)?;
            } else if let Some((refused, _)) = waits::add(thread, route, slot, tag.with_role(Role::Routed), target)? {
                waits::leave_to_driver(thread, refused);
            }
            Ok(0)
        })
    }
    /// Adds a handler to a mailbox, or with the tag `PARKED` any object. Returns 0, `CLOSED` or the OpenCL error code.
    /// What a closed mailbox refuses goes to the background, as if it had been cancelled.
    fn addWait(id: u32, token: u64, tag: u32, event: u64, serial: u32, access: u32) -> i32 {
        let tag = if Tag(tag).role() == Role::Parked { Tag(tag) } else { Tag(tag).with_role(Role::Wait) };
        with_target(token, event, serial, access, |slot, target| {
            let Some((refused, work)) = waits::add(current(), id, slot, tag, target)? else { return Ok(0) };
            waits::park(current(), id, refused, Some(work));
            Ok(wire::CLOSED as i32)
        })
    }
    /// Makes the token a ticket; or with the mailbox 0 a hold, which `cancel` ends. Returns the OpenCL error code.
    fn hold(id: u32, token: u64, event: u64, serial: u32, access: u32) -> i32 {
        with_target(token, event, serial, access, |slot, target| tickets::issue(current(), id, slot, target).map(|()| 0))
    }
    fn ticketStatus(ticket: u64) -> i32 { Ok(tickets::status(current(), Token(ticket))) }
    fn forgetTicket(ticket: u64) -> () { Ok(tickets::forget(current(), Token(ticket))) }

    /// Whether a slot keeps the event of this object alive; or with `inHandler`, for a handler that has begun.
    fn isKept(object: JObject<'a>, event: u64, serial: u32, in_handler: bool) -> bool {
        let Some(event) = ledger::find_in(serial, event) else { return Ok(false) };
        let keeps = |it: &Callback| match it.tag().map(Tag::role) {
            Some(Role::Stock) => it.slot.is_fired(it.token),
            Some(Role::Wait | Role::Routed | Role::Ticket) => !in_handler || event.was_delivered.load(Relaxed),
            _ => false,
        };
        // Another event may have the address by now.
        let has_object = |it: &Callback| handlers::has_subject(jni, it.token.index(), &object);
        Ok(event.find_token(|token| Callback::find(token).filter(keeps).filter(has_object)).is_some())
    }
    /// The execution status, or the error of asking for it.
    fn eventStatus(event: u64, serial: u32) -> i32 {
        // SAFETY: Java has checked that the event is alive, or else its answers.
        Ok(unsafe { claims::status(serial, event) })
    }
    /// Fills in the queued, submitted, start and end times. Returns the OpenCL error code.
    fn eventTimes(event: u64, serial: u32, into: JLongArray<'a>) -> i32 {
        // SAFETY: likewise.
        match unsafe { claims::times(serial, event) } {
            Ok(times) => jni.with_env(|env| Ok(into.set_region(env, 0, &times).map(|()| 0)?)),
            Err(error) => Ok(error),
        }
    }
    /// What `describeQueue` says of its queue, and two more flags.
    fn describeEvent(event: u64, serial: u32) -> u32 {
        Ok(match ledger::find_in(serial, event).as_ref().map(|event| &event.origin) {
            Some(Origin::Command(command)) => description(&command.queue) as u32 | wire::IS_COMMAND | wire::HAS_QUEUE,
            Some(Origin::User(..) | Origin::Fence(_)) => 0,
            // SAFETY: likewise.
            _ => if unsafe { claims::has_queue(serial, event) } { wire::IS_COMMAND } else { 0 },
        })
    }

    /// The game has been given an event that has no Java object yet.
    fn announceEvent(event: u64) -> () { Ok(_ = ledger::find(event).map(|event| event.is_unclaimed.store(true, Relaxed))) }
    /// True, once, for such an event of this queue.
    fn claimEvent(event: u64, queue: u64) -> bool {
        let is_of_queue = |event: &ledger::Event| event.command().is_some_and(|command| command.queue.id == queue);
        Ok(ledger::find(event).is_some_and(|event| is_of_queue(&event) && event.is_unclaimed.swap(false, Relaxed)))
    }
}

/// If the event is not known, the slot is freed. An error becomes the result.
#[inline(always)]
fn with_target(
    token: u64,
    event: u64,
    serial: u32,
    access: u32,
    register: impl FnOnce(Reserved, Target) -> Outcome<i32>,
) -> Result<i32> {
    let slot = reserved(token)?;
    // SAFETY: Java says truly why the event is alive.
    let outcome = match unsafe { Target::find(event, serial, access) } {
        Ok(target) => register(slot, target),
        Err(error) => slot.refuse(current(), error),
    };
    Ok(outcome.unwrap_or_else(|error| error))
}
