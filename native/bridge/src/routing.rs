//! Sends stock handlers to a mailbox.

use std::sync::atomic::Ordering::Relaxed;

use clarion_opencl::contexts;
use clarion_opencl::driver::Id;

use crate::slots::Callback;
use crate::thread::Thread;

/// Those of a context, the pending ones too.
pub fn route_context(thread: &Thread, context: Id, mailbox: u32) {
    contexts::set_route(context, mailbox);
    let serial = contexts::profile(context).serial;
    Callback::all_in(serial).filter(|_| serial != 0).for_each(|callback| route(thread, callback, mailbox));
}

pub fn route(thread: &Thread, callback: Callback, mailbox: u32) {
    callback.while_waiting(thread, |callback| {
        if callback.slot.tag().is_handler() {
            callback.slot.mailbox.store(mailbox, Relaxed);
        }
    });
}
