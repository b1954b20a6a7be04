//! A thread that runs the handlers which cannot run where they were fired: on the watcher, which must not be held up;
//! on a stack that is used up; or on a thread that the JVM would not attach, as when the heap is full.

use std::sync::Mutex;

use clarion_core::lock;

use crate::callback::Callback;
use crate::jvm::{self, Jvm};
use crate::service::Service;
use crate::thread::Thread;
use crate::{boundary, watcher};

static WAITING: Mutex<Vec<(Callback, i32)>> = Mutex::new(Vec::new());
static COURIER: Service = Service::new("Clarion courier", deliver);

/// Takes over a callback that the caller has fired.
#[cold]
pub fn take(callback: Callback, status: i32) {
    lock(&WAITING).push((callback, status));
    COURIER.wake();
}

fn deliver(thread: &Thread) {
    let run_all = |jvm: Jvm| {
        let waiting = std::mem::take(&mut *lock(&WAITING));
        for (callback, status) in waiting {
            boundary::contain(|| callback.run(jvm.thread, status));
        }
    };
    loop {
        match jvm::enter(thread, run_all) {
            Some(()) => std::thread::park(),
            None => std::thread::sleep(watcher::TICK),
        }
    }
}
