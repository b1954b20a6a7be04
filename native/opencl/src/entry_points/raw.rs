//! The calls that matter only under a binding with raw handles, where nobody else tells Clarion of them.
#![allow(non_snake_case)]

use std::ffi::c_void;

use opencl3::event::CL_EVENT_COMMAND_EXECUTION_STATUS;

use super::objects::{counted, intercepts};
use crate::driver::{self, Id, Word};
use crate::handle::Owned;
use crate::{raw_events, untold};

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
        (driver::clFinish(queue), untold::catch_up()).0
    }
    fn clGetEventInfo(event: Id, name: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32 {
        counted(driver::clGetEventInfo(event, name, room, value, size), || {
            let is_status = name == CL_EVENT_COMMAND_EXECUTION_STATUS && !value.is_null();
            (is_status && value.cast::<i32>().read_unaligned() < 0).then(untold::catch_up);
        })
    }
    fn clWaitForEvents(count: u32, list: Word) -> i32 {
        (driver::clWaitForEvents(count, list), untold::catch_up()).0
    }
}
