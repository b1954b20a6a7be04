//! Native kernels. They always run on the driver's thread, since the command lasts as long as the call.

use std::ffi::c_void;
use std::ptr::null;
use std::sync::atomic::Ordering::Release;

use clarion_core::tag::Kind;
use opencl3::error_codes::CL_INVALID_VALUE;
use opencl3::memory::CL_MEM_SIZE;

use super::handle::Event;
use super::{Id, Outcome, check, driver, info, present};
use crate::callback::Callback;
use crate::jvm::{self, Jvm, crossing};
use crate::thread::{self, Thread};
use crate::{observe, trampolines, wire};

/// The start of a kernel's argument block, as LWJGL lays it out. `count` buffers follow.
#[repr(C, packed)]
pub struct Header {
    pub token: u64,
    pub count: u32,
}

/// In its copy of the block, the driver replaces the buffer's handle with the address of its memory.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Buffer {
    pub size: u32,
    pub memory: u64,
}

/// The queue and the wait list of a command.
pub struct Command {
    pub queue: Id,
    pub wait_count: u32,
    pub wait_list: u64,
}

/// Enqueues an armed kernel on pairs of a buffer and a size, and returns a reference to its event if `keep_event`.
/// If the driver refuses, the slot is freed.
pub fn enqueue(kernel: Callback, command: Command, buffers: &[[i64; 2]], keep_event: bool) -> Outcome<Id> {
    let thread = thread::current();
    // Pinned, because the kernel may run and end before its event is known. The event tells if it never will run.
    let submitted = kernel.while_pinned(thread, || {
        let event = submit(kernel, command, buffers)?;
        let kept = if keep_event { event.clone().into_owned() } else { 0 };
        kernel.slot.object.store(event.into_owned(), Release);
        Ok(kept)
    });
    submitted.unwrap_or(Err(CL_INVALID_VALUE)).inspect_err(|_| kernel.cancel(thread))
}

fn submit(kernel: Callback, Command { queue, wait_count, wait_list }: Command, buffers: &[[i64; 2]]) -> Outcome<Event> {
    let mut block = [kernel.token.0.to_ne_bytes().as_slice(), &(buffers.len() as u32).to_ne_bytes()].concat();
    for &[buffer, size] in buffers {
        // A `ByteBuffer` holds less than 2 GiB, and one that is longer than its memory would corrupt the process.
        let capacity: u64 = info(driver().buffer_info, buffer as Id, CL_MEM_SIZE)?;
        let size =
            i32::try_from(size).ok().filter(|&size| size >= 0 && size as u64 <= capacity).ok_or(CL_INVALID_VALUE)?;
        block.extend(size.to_ne_bytes());
        block.extend(buffer.to_ne_bytes());
    }
    let (start, length) = (block.as_mut_ptr().cast::<c_void>(), block.len());
    let handles: Vec<Id> = buffers.iter().map(|&[buffer, _]| buffer as Id).collect();
    let place =
        |index| start.cast_const().wrapping_byte_add(offset_of_buffer(index) + std::mem::offset_of!(Buffer, memory));
    let places: Vec<_> = (0..buffers.len()).map(place).collect();
    // OpenCL refuses an empty list that is not null.
    let (handles, places) = if buffers.is_empty() { (null(), null()) } else { (handles.as_ptr(), places.as_ptr()) };
    let (enqueue, function, mut event) =
        (present(driver().enqueue_native_kernel)?, trampolines::native_kernel as *const (), 0);
    // SAFETY: the block and both lists outlive the call, which copies them; on success the event is ours.
    unsafe {
        let count = buffers.len() as u32;
        check(enqueue(
            queue,
            function as usize,
            start,
            length,
            count,
            handles,
            places,
            wait_count,
            wait_list,
            &mut event,
        ))?;
        Ok(Event::from_owned(event))
    }
}

/// Runs a kernel on the driver's copy of its block.
pub fn run(kernel: Callback, block: u64, count: u32) {
    if kernel.slot.fire(kernel.token) {
        let thread = thread::current();
        let call =
            |jvm: Jvm| crossing::call(jvm, wire::NATIVE_KERNEL, kernel.token.index(), [block, count.into(), 0, 0]);
        jvm::enter(thread, |jvm| observe::handler(jvm, kernel, kernel, 0, || call(jvm)));
        kernel.finish(thread);
    }
}

/// Frees a kernel whose command has failed without running it.
#[cold]
pub fn cancel(thread: &Thread, kernel: Callback) {
    kernel.while_pinned(thread, || {
        thread.shared.counters.failure(Kind::NativeKernel);
        kernel.cancel(thread);
    });
}

/// # Safety
/// `block` must be that of a kernel that is running, and have more than `index` buffers.
pub unsafe fn buffer(block: u64, index: usize) -> Buffer {
    // SAFETY: as the caller promises; `Buffer` is packed, so any address will do.
    unsafe { *((block as usize + offset_of_buffer(index)) as *const Buffer) }
}

fn offset_of_buffer(index: usize) -> usize {
    size_of::<Header>() + index * size_of::<Buffer>()
}
