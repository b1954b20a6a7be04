//! Gives a slot its claim on an event, and registers a stock handler there.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::slot::Start;
use clarion_core::tag::{Role, Tag};
use clarion_core::token::Token;
use clarion_opencl::adoption;
use clarion_opencl::driver::handle::Handle;
use clarion_opencl::driver::{Id, Outcome};
use clarion_opencl::ledger::claims::Claim;
use clarion_opencl::ledger::events::{self, Event};
use clarion_opencl::subject::Subject;
use clarion_opencl::waiting::handlers::{self, Plan};
use clarion_opencl::{CL_COMPLETE, CL_INVALID_EVENT};

use crate::registration::Reserved;
use crate::slots::{Callback, Entry, Native, Payload};
use crate::thread::Thread;
use crate::{delivery, wire};

/// An event that is being passed in.
pub struct Target {
    pub event: Arc<Event>,
    /// It is alive during the call, whatever the ledger says of the game's count.
    is_lent: bool,
}

impl Target {
    /// `access` is one of `wire`'s reasons. The context's serial matters only for an event that is gone.
    ///
    /// # Safety
    /// What `access` says must be true.
    #[inline(always)]
    pub unsafe fn find(id: Id, context: u32, access: u32) -> Outcome<Self> {
        let event = match access {
            // SAFETY: as the caller promises.
            wire::IS_RAW => adoption::event(unsafe { Handle::new(id) })?,
            wire::IS_COUNTED => events::find(id).ok_or(wire::UNKNOWN as i32)?,
            wire::IS_LENT => events::find_in(context, id).ok_or(CL_INVALID_EVENT)?,
            _ => return Err(CL_INVALID_EVENT),
        };
        Ok(Self { event, is_lent: access != wire::IS_COUNTED })
    }

    #[inline(always)]
    pub fn claim(self, token: Token, holds: bool) -> Outcome<Claim> {
        // SAFETY: as `find` was promised.
        unsafe { Claim::new(self.event, Some(token), holds, self.is_lent) }
    }
}

#[inline(always)]
pub fn entry(tag: Tag, mailbox: u32, claim: Claim) -> Entry {
    let (owner, is_shared) = (claim.event().context().serial, claim.is_holding());
    Entry { tag, owner, mailbox, is_shared, payload: Payload::of(Subject::Event(claim)) }
}

/// If the driver refuses, the slot is freed. If the event has reached the status, the handler is delivered here.
#[inline(always)]
pub fn register(
    thread: &Thread,
    slot: Reserved,
    tag: Tag,
    target: Target,
    awaited: i32,
    native: Option<Native>,
) -> Outcome<()> {
    let (event, plan) = (target.event.clone(), Plan::new(&target.event, awaited, native.is_some()));
    // A handler that has lent the event may return before this one runs.
    let holds = plan.holds || target.is_lent && native.is_none() && awaited == CL_COMPLETE;
    let claimed =
        if target.is_lent && event.is_gone() { Err(CL_INVALID_EVENT) } else { target.claim(slot.0.token, holds) };
    let claim = match claimed {
        Ok(claim) => claim,
        Err(error) => return slot.refuse(thread, error),
    };
    let tag = Tag(tag.0 | if awaited == CL_COMPLETE { 0 } else { Tag::IS_EARLY });
    let tag = Tag(tag.0 | if handlers::must_hear(&event) { Tag::IS_HEARD_FIRST } else { 0 });
    let mut entry = entry(tag.with_role(Role::Stock), event.context().route.load(Relaxed), claim);
    entry.payload.native = native;
    let callback = slot.arm(thread, entry, Start::Armed);
    // SAFETY: the game is passing the event to the driver.
    let (listened, late) = plan.listen(&event, unsafe { Handle::new(event.id) }, callback.token);
    if let Some(status) = late {
        deliver_late(thread, callback, status);
    }
    listened.inspect_err(|_| callback.cancel(thread))
}

/// For an event that is alive, or gone. The handler may release the game's last reference and still ask after it.
#[inline(never)]
pub fn deliver_late(thread: &Thread, callback: Callback, status: i32) {
    if let Some((fired, _at_gate)) = callback.fire(thread) {
        // SAFETY: as the callers see to.
        unsafe { fired.live().hold_event() };
        delivery::post_or_run(thread, fired, status, thread.runs_handlers.get());
    }
}
