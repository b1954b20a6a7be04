//! The calls that enqueue a command. Clarion notes which queue waits for which unset user event, gets an
//! event for a transfer that needs one, and notes the events of a binding with raw handles.
#![allow(non_snake_case)]

use std::mem::transmute;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::contain;

use crate::driver::{Id, Word};
use crate::{binding, raw_events, transfers, untold, user_events};

/// What an enqueue returns: a code, or a mapped address.
trait Returned: Copy {
    fn is_success(self) -> bool;
}

impl Returned for i32 {
    fn is_success(self) -> bool {
        self == 0
    }
}

impl Returned for Word {
    fn is_success(self) -> bool {
        self != 0
    }
}

/// Each row has what comes between the queue and the wait list, and after the wait list. A transfer's row ends
/// with the two arguments that [`transfers::with_event`] takes.
macro_rules! commands {
    ($($name:ident($($own:ident: $type:ty),*; $($last:ident),*) -> $result:ty $([$blocks:ident, $event:ident])?;)*) => {
        /// # Safety
        /// `found` must be the address of the OpenCL function with this name.
        pub unsafe fn intercept(name: &str, found: usize) -> Option<usize> {
            match name {
                $(stringify!($name) => {
                    type Function =
                        unsafe extern "system" fn(Id, $($type,)* u32, *const Id $(, word!($last))*) -> $result;
                    static DRIVERS: AtomicUsize = AtomicUsize::new(0);

                    unsafe extern "system" fn $name(
                        queue: Id, $($own: $type,)* count: u32, wait_list: *const Id $(, $last: Word)*
                    ) -> $result {
                        // SAFETY: the caller follows OpenCL's rules, and the address was stored before it had ours.
                        unsafe {
                            if count > 0 && user_events::any_is_unset() {
                                note(queue, count, wait_list);
                            }
                            let function = transmute::<usize, Function>(DRIVERS.load(Relaxed));
                            let result =
                                call!(function(queue, $($own,)* count, wait_list $(, $last)*) $(, $blocks, $event)?);
                            let event = [$($last,)* 0][0] as *const Id;
                            if binding::is_raw() && !event.is_null() && result.is_success() {
                                contain(|| raw_events::note_command(event.read_unaligned(), queue));
                            }
                            if !result.is_success() $(|| $blocks != 0)? {
                                contain(untold::catch_up);
                            }
                            result
                        }
                    }

                    DRIVERS.store(found, Relaxed);
                    Some($name as Function as usize)
                })*
                _ => None,
            }
        }
    };
}

macro_rules! call {
    ($call:expr) => {
        $call
    };
    ($call:expr, $blocks:ident, $event:ident) => {
        transfers::with_event($blocks, $event, |$event| $call)
    };
}

macro_rules! word {
    ($name:ident) => {
        Word
    };
}

commands! {
    clEnqueueReadBuffer(buffer: Id, blocks: u32, offset: Word, size: Word, host: Word; event)
        -> i32 [blocks, event];
    clEnqueueWriteBuffer(buffer: Id, blocks: u32, offset: Word, size: Word, host: Word; event)
        -> i32 [blocks, event];
    clEnqueueCopyBuffer(from: Id, to: Id, from_offset: Word, to_offset: Word, size: Word; event) -> i32;
    clEnqueueFillBuffer(buffer: Id, pattern: Word, pattern_size: Word, offset: Word, size: Word; event) -> i32;
    clEnqueueReadBufferRect(
        buffer: Id, blocks: u32, origin: Word, host_origin: Word, region: Word, row: Word, slice: Word, host_row: Word,
        host_slice: Word, host: Word; event
    ) -> i32 [blocks, event];
    clEnqueueWriteBufferRect(
        buffer: Id, blocks: u32, origin: Word, host_origin: Word, region: Word, row: Word, slice: Word, host_row: Word,
        host_slice: Word, host: Word; event
    ) -> i32 [blocks, event];
    clEnqueueCopyBufferRect(
        from: Id, to: Id, from_origin: Word, to_origin: Word, region: Word, from_row: Word, from_slice: Word,
        to_row: Word, to_slice: Word; event
    ) -> i32;
    clEnqueueReadImage(image: Id, blocks: u32, origin: Word, region: Word, row: Word, slice: Word, host: Word; event)
        -> i32 [blocks, event];
    clEnqueueWriteImage(image: Id, blocks: u32, origin: Word, region: Word, row: Word, slice: Word, host: Word; event)
        -> i32 [blocks, event];
    clEnqueueCopyImage(from: Id, to: Id, from_origin: Word, to_origin: Word, region: Word; event) -> i32;
    clEnqueueFillImage(image: Id, color: Word, origin: Word, region: Word; event) -> i32;
    clEnqueueCopyImageToBuffer(from: Id, to: Id, origin: Word, region: Word, offset: Word; event) -> i32;
    clEnqueueCopyBufferToImage(from: Id, to: Id, offset: Word, origin: Word, region: Word; event) -> i32;
    clEnqueueMapBuffer(buffer: Id, blocks: u32, flags: u64, offset: Word, size: Word; event, error) -> Word;
    clEnqueueMapImage(
        image: Id, blocks: u32, flags: u64, origin: Word, region: Word, row: Word, slice: Word; event, error
    ) -> Word;
    clEnqueueUnmapMemObject(buffer: Id, host: Word; event) -> i32;
    clEnqueueMigrateMemObjects(buffer_count: u32, buffers: Word, flags: u64; event) -> i32;
    clEnqueueNDRangeKernel(kernel: Id, dimensions: u32, offset: Word, global: Word, local: Word; event) -> i32;
    clEnqueueTask(kernel: Id; event) -> i32;
    clEnqueueWaitForEvents(;) -> i32;
    clEnqueueMarkerWithWaitList(; event) -> i32;
    clEnqueueBarrierWithWaitList(; event) -> i32;
    clEnqueueAcquireGLObjects(object_count: u32, objects: Word; event) -> i32;
    clEnqueueReleaseGLObjects(object_count: u32, objects: Word; event) -> i32;
    clEnqueueNativeKernel(kernel: Word, block: Word, size: Word, buffer_count: u32, buffers: Word, places: Word; event)
        -> i32;
    clEnqueueSVMFree(pointer_count: u32, pointers: Word, notify: Word, data: Word; event) -> i32;
    clEnqueueSVMMemcpy(blocks: u32, to: Word, from: Word, size: Word; event) -> i32;
    clEnqueueSVMMemFill(to: Word, pattern: Word, pattern_size: Word, size: Word; event) -> i32;
    clEnqueueSVMMap(blocks: u32, flags: u64, memory: Word, size: Word; event) -> i32;
    clEnqueueSVMUnmap(memory: Word; event) -> i32;
    clEnqueueSVMMigrateMem(pointer_count: u32, pointers: Word, sizes: Word, flags: u64; event) -> i32;
}

/// # Safety
/// `wait_list` must be null or `count` events.
#[cold]
unsafe fn note(queue: Id, count: u32, wait_list: *const Id) {
    if !wait_list.is_null() {
        // SAFETY: as the caller promises. A direct buffer need not be aligned.
        let events = (0..count as usize).map(|index| unsafe { wait_list.add(index).read_unaligned() });
        contain(|| user_events::note_wait_list(queue, events));
    }
}
