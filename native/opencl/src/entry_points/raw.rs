//! The calls that matter only under a binding with raw handles, where nobody else tells Clarion of them.
#![allow(non_snake_case)]

use super::objects::{counted, intercepts};
use crate::driver::{self, Id, Word};
use crate::handle::Owned;
use crate::{events, raw_events};

intercepts! {
    fn clRetainEvent(event: Id) -> i32 {
        counted(driver::clRetainEvent(event), || raw_events::count_retain(event))
    }
    fn clReleaseEvent(event: Id) -> i32 {
        raw_events::release(Owned::new(event))
    }
    fn clEnqueueMarker(queue: Id, event: *mut Id) -> i32 {
        counted(driver::clEnqueueMarker(queue, event), || {
            (!event.is_null()).then(|| raw_events::note_command(event.read_unaligned(), queue));
        })
    }

    // After these a game frees the callbacks of work that has ended.
    fn clFinish(queue: Id) -> i32 {
        (driver::clFinish(queue), events::catch_up_with_failures()).0
    }
    fn clWaitForEvents(count: u32, list: Word) -> i32 {
        (driver::clWaitForEvents(count, list), events::catch_up_with_failures()).0
    }
}
