//! What the calling thread is in the middle of. Each mark lasts for one native call, so a virtual thread, which cannot
//! move while it has a native frame, never takes one along.

use std::cell::Cell;

// Plain values, so that the thread has no destructor to run.
struct Marks {
    is_in_callback: Cell<bool>,
    is_quiet: Cell<bool>,
    /// The user data of the event callback that the thread is giving to the driver, or 0.
    registering: Cell<u64>,
    /// What the driver has called that one with meanwhile.
    passed: Cell<Option<i32>>,
}

thread_local! {
    static MARKS: Marks = const {
        Marks {
            is_in_callback: Cell::new(false),
            is_quiet: Cell::new(false),
            registering: Cell::new(0),
            passed: Cell::new(None),
        }
    };
}

/// The body of every function that a driver calls. No panic comes out of it.
#[inline(always)]
pub fn callback(body: impl FnOnce()) {
    MARKS.with(|marks| {
        // A driver may call back inside one of Clarion's queries, and the handler's own calls are the game's.
        let outer = (marks.is_in_callback.replace(true), marks.is_quiet.replace(false));
        clarion_core::contain(body);
        marks.is_in_callback.set(outer.0);
        marks.is_quiet.set(outer.1);
    });
}

/// The same for an event's callback. If the driver calls from inside [`registering`], that gets the status instead.
#[inline(always)]
pub fn event_callback(data: u64, status: i32, body: impl FnOnce()) {
    if MARKS.with(|marks| marks.registering.get()) == data && data != 0 {
        MARKS.with(|marks| marks.passed.set(Some(status)));
    } else {
        callback(body);
    }
}

#[inline]
pub fn is_in_callback() -> bool {
    MARKS.with(|marks| marks.is_in_callback.get())
}

/// Sets an event's callback, and also returns the status if the driver calls back at once.
#[inline(always)]
pub(crate) fn registering<R>(data: u64, register: impl FnOnce() -> R) -> (R, Option<i32>) {
    MARKS.with(|marks| {
        let outer = (marks.registering.replace(data), marks.passed.take());
        let result = register();
        marks.registering.set(outer.0);
        (result, marks.passed.replace(outer.1))
    })
}

/// Makes a call of Clarion's own, whose refusal the context's error handler is not to hear of.
#[inline(always)]
pub(crate) fn quietly<R>(call: impl FnOnce() -> R) -> R {
    MARKS.with(|marks| {
        let outer = marks.is_quiet.replace(true);
        let result = call();
        marks.is_quiet.set(outer);
        result
    })
}

pub fn is_quiet() -> bool {
    MARKS.with(|marks| marks.is_quiet.get())
}
