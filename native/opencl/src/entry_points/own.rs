//! Every function as an entry point calls it: the driver's, unless it is defined or named here. Those here count the
//! game's references, and note what the game learns of its commands. Each has the safety rules of its namesake.

use std::ffi::{CStr, c_char};
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, SeqCst};

use opencl3::error_codes::{CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, CL_SUCCESS};
use opencl3::event::{CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS, CL_EVENT_REFERENCE_COUNT};
use smallvec::SmallVec;

use super::addresses::address_for;
pub use super::callbacks::{clEnqueueNativeKernel, clSetEventCallback};
pub use super::creation::{
    clBuildProgram, clCompileProgram, clCreateCommandQueue, clCreateCommandQueueWithProperties,
    clCreateCommandQueueWithPropertiesKHR, clCreateContext, clCreateContextFromType, clGetDeviceIDs, clGetPlatformIDs,
    clLinkProgram,
};
use crate::context_end;
pub(super) use crate::driver::functions::*;
use crate::driver::handle::{CommandQueue, Handle, Owned};
use crate::driver::{self, Id, Word, nesting};
use crate::ledger::contexts;
use crate::ledger::events::{self, Event};
use crate::ledger::queues::{self, Queue};
use crate::observed::commands;
use crate::waiting::{failures, markers, user_events};

pub unsafe fn clRetainContext(context: Id) -> i32 {
    // SAFETY: as the caller promises.
    counted(unsafe { driver::clRetainContext(context) }, || _ = contexts::find(context).inspect(|it| it.count_retain()))
}

pub unsafe fn clReleaseContext(context: Id) -> i32 {
    // SAFETY: the game is giving up this reference.
    let reference = unsafe { Owned::new(context) };
    let Some(last) = contexts::find(context).filter(|it| it.count_release()) else { return reference.release() };
    commands::conclude(last.serial);
    context_end::release_last(reference, last)
}

pub unsafe fn clRetainCommandQueue(queue: Id) -> i32 {
    // SAFETY: as the caller promises.
    counted(unsafe { driver::clRetainCommandQueue(queue) }, || queues::count_retain(queue))
}

pub unsafe fn clReleaseCommandQueue(queue: Id) -> i32 {
    // SAFETY: as the caller promises.
    let Some(last) = queues::count_release(queue) else { return unsafe { driver::clReleaseCommandQueue(queue) } };
    markers::send(&last);
    user_events::before_queue_release(&last);
    commands::collect_from(&last);
    // SAFETY: the game is giving up its last reference.
    let code = unsafe { last.release() };
    failures::catch_up_without_waiting(&last);
    code
}

#[inline]
pub unsafe fn clRetainEvent(event: Id) -> i32 {
    // SAFETY: as the caller promises.
    counted(unsafe { driver::clRetainEvent(event) }, || events::count_retain(event))
}

#[inline]
pub unsafe fn clReleaseEvent(event: Id) -> i32 {
    // SAFETY: the game is giving up this reference.
    let reference = unsafe { Owned::new(event) };
    match events::count_release(event) {
        Some(last) if last.gate().is_some() => user_events::release_last(last, reference),
        Some(last) => last.release_for_game(reference),
        None => reference.release(),
    }
}

pub unsafe fn clSetUserEventStatus(event: Id, status: i32) -> i32 {
    // SAFETY: the game is passing the event to the driver.
    user_events::set(unsafe { Handle::new(event) }, status)
}

pub unsafe fn clFlush(queue: Id) -> i32 {
    queues::find(queue).inspect(|queue| note_games_flush(queue));
    // SAFETY: as the caller promises.
    unsafe { driver::clFlush(queue) }
}

pub unsafe fn clFinish(id: Id) -> i32 {
    // SAFETY: the game is passing the queue to the driver.
    let handle = unsafe { Handle::<CommandQueue>::new(id) };
    let Some(queue) = queues::find(id) else { return handle.finish() };
    let may_be_early = queue.context.quirks.finish_skips_flushed_commands;
    if may_be_early {
        // Its return will prove nothing to a task.
        markers::send(&queue);
    }
    let last = queue.issued();
    let code = queue.finish_through(handle);
    if code == CL_SUCCESS {
        let is_proof = !may_be_early || finish_own_flushes(&queue, handle) || last > queue.flushed_by_game.load(SeqCst);
        queue.reach_by_waiting(last, is_proof);
    }
    failures::catch_up(&queue, last);
    commands::collect_from(&queue);
    code
}

pub unsafe fn clWaitForEvents(count: u32, list: Word) -> i32 {
    // SAFETY: the list is null or has this many events. A direct buffer need not be aligned.
    let read = |index| unsafe { (list as *const Id).add(index).read_unaligned() };
    let listed = (0..if list == 0 { 0 } else { count as usize }).map(read);
    // Looked up first, since a handler may release one during the wait.
    let known: SmallVec<[Arc<Event>; 4]> = listed.filter_map(events::find).filter(|it| it.is_current()).collect();
    known.iter().filter_map(|event| event.command()).for_each(|command| note_games_flush(&command.queue));
    // SAFETY: as the caller promises.
    let code = unsafe { driver::clWaitForEvents(count, list) };
    for event in &known {
        if code == CL_SUCCESS {
            event.vouch_for_game();
        }
        failures::catch_up_with(event);
        event.command().inspect(|command| commands::collect_from(&command.queue));
    }
    code
}

#[inline]
pub unsafe fn clGetEventInfo(id: Id, name: u32, room: usize, value: Word, size: Word) -> i32 {
    // SAFETY: as the caller promises.
    let code = unsafe { driver::clGetEventInfo(id, name, room, value, size) };
    let is_of_interest = name == CL_EVENT_COMMAND_EXECUTION_STATUS || name == CL_EVENT_REFERENCE_COUNT;
    if code != CL_SUCCESS || value == 0 || !is_of_interest {
        return code;
    }
    let answer = value as *mut i32;
    // SAFETY: the driver has written a number of this size there.
    let number = unsafe { answer.read_unaligned() };
    if name == CL_EVENT_REFERENCE_COUNT {
        if events::find(id).is_some_and(|event| event.is_held() && event.is_held_by_game()) {
            // SAFETY: likewise. Clarion's reference is not to show.
            unsafe { answer.write_unaligned((number - 1).max(1)) };
        }
    } else if number <= CL_COMPLETE {
        events::find(id).filter(|event| event.is_current()).inspect(|event| note_games_answer(event, number));
    }
    code
}

pub unsafe fn clGetExtensionFunctionAddress(name: Word) -> Word {
    // SAFETY: as the caller promises.
    unsafe { entry_point_for(name, driver::clGetExtensionFunctionAddress(name)) }
}

pub unsafe fn clGetExtensionFunctionAddressForPlatform(platform: Id, name: Word) -> Word {
    // SAFETY: as the caller promises.
    unsafe { entry_point_for(name, driver::clGetExtensionFunctionAddressForPlatform(platform, name)) }
}

/// # Safety
/// The driver must have found this address under this name.
unsafe fn entry_point_for(name: Word, found: Word) -> Word {
    if found == 0 {
        return 0;
    }
    // SAFETY: as the caller promises.
    unsafe { address_for(&CStr::from_ptr(name as *const c_char).to_string_lossy(), found, false) }
}

#[inline]
fn counted(code: i32, count: impl FnOnce()) -> i32 {
    if code == CL_SUCCESS {
        count();
    }
    code
}

fn note_games_flush(queue: &Queue) {
    if queue.context.quirks.finish_skips_flushed_commands {
        queue.flushed_by_game.fetch_max(queue.issued(), SeqCst);
    }
}

fn note_games_answer(event: &Event, status: i32) {
    if status == CL_COMPLETE {
        event.vouch_for_game();
    } else {
        event.end(status);
        failures::await_watcher();
    }
    failures::catch_up_with(event);
}

/// Waits for the commands that `clFinish` has skipped because Clarion had flushed them. False if there were none.
fn finish_own_flushes(queue: &Queue, handle: Handle<CommandQueue>) -> bool {
    let flushes = queue.own_flushes.load(SeqCst);
    if flushes == queue.own_flushes_finished.load(Acquire) {
        return false;
    }
    let code = handle.mark().and_then(|marker| {
        let event = marker.handle().id();
        // SAFETY: the list is one event, which is alive.
        driver::check(nesting::quietly(|| unsafe { driver::clWaitForEvents(1, &raw const event as Word) }))
    });
    queue.own_flushes_finished.fetch_max(flushes, AcqRel);
    matches!(code, Ok(()) | Err(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST))
}
