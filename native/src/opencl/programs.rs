//! Build, compile and link callbacks. LWJGL's own natives make the calls; this adds only what a handler is told.

use std::ptr::null_mut;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::tag::Tag;
use opencl3::error_codes::{CL_BUILD_PROGRAM_FAILURE, CL_LINK_PROGRAM_FAILURE, CL_SUCCESS};
use opencl3::program::{CL_BUILD_ERROR, CL_PROGRAM_BUILD_STATUS, CL_PROGRAM_DEVICES};

use super::handle::Program;
use super::{Id, driver, info_list};
use crate::callback::Callback;
use crate::thread;

/// `CL_SUCCESS`, or the error that the last build of a live program amounts to. 0 is a link that made no program.
fn outcome(program: Id) -> i32 {
    if program == 0 {
        return CL_LINK_PROGRAM_FAILURE;
    }
    let failed_on = |device: Id| {
        let mut status = 0;
        if let Some(ask) = driver().build_info {
            // SAFETY: the status has the size given.
            unsafe {
                ask(program, device, CL_PROGRAM_BUILD_STATUS, size_of::<i32>(), (&raw mut status).cast(), null_mut())
            };
        }
        status == CL_BUILD_ERROR
    };
    let devices = info_list(driver().program_info, program, CL_PROGRAM_DEVICES).unwrap_or_default();
    if devices.into_iter().any(failed_on) { CL_BUILD_PROGRAM_FAILURE } else { CL_SUCCESS }
}

/// Lets a link's callback through once `name_program` has stored its subject. If it came early, it is delivered here.
pub fn linked(callback: Callback, program: Id, name_program: impl FnOnce()) {
    let thread = thread::current();
    let named = callback.while_pinned(thread, || {
        name_program();
        callback.slot.object.store(program, Relaxed);
    });
    if named.is_some() && callback.slot.unhold(callback.token) {
        deliver(callback, program);
    }
}

/// The driver's callback, during which the program is alive.
pub fn fire(callback: Callback, program: Id) {
    if callback.slot.mailbox.load(Relaxed) == 0 {
        callback.fire(thread::current(), outcome(program));
    } else if callback.slot.fire(callback.token) {
        deliver(callback, program);
    }
}

fn deliver(callback: Callback, program: Id) {
    // The game may release the program before it drains. A reference taken any earlier would keep the context alive
    // for ever if the driver never fired.
    if callback.slot.mailbox.load(Relaxed) != 0
        && program != 0
        && let Ok(kept) = Program::retain(program)
    {
        callback.slot.object.store(kept.into_owned(), Relaxed);
        callback.slot.flag(Tag::HOLDS_PROGRAM);
    }
    callback.dispatch(thread::current(), outcome(program));
}
