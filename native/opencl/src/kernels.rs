//! Enqueues native kernels, and reads their argument blocks.

use std::mem::offset_of;
use std::ptr::null;

use clarion_core::contain;
use clarion_core::token::Token;
use opencl3::error_codes::{CL_INVALID_OPERATION, CL_INVALID_VALUE};
use opencl3::event::CL_COMPLETE;
use opencl3::memory::CL_MEM_SIZE;

use crate::driver::{self, Id, Outcome, check};
use crate::handle::{Buffer, Event, Handle, Owned};
use crate::host::{self, host};
use crate::quirks::Quirks;
use crate::{alarm, user_events};

/// The start of a kernel's argument block, as LWJGL lays it out. `count` arguments follow.
#[repr(C, packed)]
pub struct Header {
    pub token: u64,
    pub count: u32,
}

/// In its copy of the block, the driver replaces the buffer's handle with the address of its memory.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Argument {
    pub size: u32,
    pub memory: u64,
}

pub struct Command<'a> {
    pub queue: Id,
    pub wait_list: &'a [Id],
    /// Each with the size that the kernel is shown.
    pub buffers: &'a [(Handle<'a, Buffer>, i64)],
    pub function: unsafe extern "system" fn(*const Header),
}

/// Enqueues an armed kernel, and returns its event. If the command fails before it runs, the kernel is settled.
///
/// # Safety
/// The queue and the wait list must be ones that the game is passing to the driver.
pub unsafe fn enqueue(kernel: Token, quirks: Quirks, command: Command) -> Outcome<Owned<Event>> {
    if quirks.aborts_on_native_kernels {
        return Err(CL_INVALID_OPERATION);
    }
    let Command { queue, wait_list, buffers, function } = command;
    let block = block(kernel, buffers)?;
    let handles: Vec<Id> = buffers.iter().map(|(buffer, _)| buffer.id()).collect();
    let place = |index| block.as_ptr().wrapping_add(offset_of_argument(index) + offset_of!(Argument, memory));
    let places: Vec<_> = (0..buffers.len()).map(place).collect();
    let mut event = 0;
    // SAFETY: the block and the lists outlive the call, which copies them; on success the event is ours.
    let event = unsafe {
        check(driver::clEnqueueNativeKernel(
            queue,
            function as usize,
            block.as_ptr(),
            block.len(),
            buffers.len() as u32,
            start_of(&handles),
            start_of(&places),
            wait_list.len() as u32,
            start_of(wait_list),
            &mut event,
        ))?;
        Owned::<Event>::new(event)
    };
    if user_events::any_is_unset() {
        user_events::note_wait_list(queue, wait_list.iter().copied());
    }
    watch(kernel, event.handle(), quirks);
    Ok(event)
}

/// # Safety
/// `block` must be that of a kernel that is running, and have more than `index` arguments.
pub unsafe fn argument(block: *const Header, index: usize) -> Argument {
    // SAFETY: as the caller promises; `Argument` is packed, so any address will do.
    unsafe { *block.byte_add(offset_of_argument(index)).cast() }
}

fn block(kernel: Token, buffers: &[(Handle<Buffer>, i64)]) -> Outcome<Vec<u8>> {
    let mut block = [kernel.0.to_ne_bytes().as_slice(), &(buffers.len() as u32).to_ne_bytes()].concat();
    for &(buffer, size) in buffers {
        // A `ByteBuffer` holds less than 2 GiB, and one that is longer than its memory would corrupt the process.
        let capacity: u64 = buffer.number(CL_MEM_SIZE)?;
        let size = i32::try_from(size).ok().filter(|&size| size >= 0 && size as u64 <= capacity);
        block.extend(size.ok_or(CL_INVALID_VALUE)?.to_ne_bytes());
        block.extend(buffer.id().to_ne_bytes());
    }
    Ok(block)
}

fn watch(kernel: Token, event: Handle<Event>, quirks: Quirks) {
    /// The token is stale by now if the kernel ran.
    extern "system" fn ended(_event: Id, status: i32, kernel: u64) {
        contain(|| host().settle(Token(kernel), status));
    }
    // SAFETY: the function takes any arguments. If the driver refuses it, the kernel ends with its context.
    let _ = unsafe { event.set_callback(CL_COMPLETE, ended, kernel.0) };
    host::inspect(kernel, |it| {
        let held = it.subject.event()?;
        held.name(event.id());
        quirks.is_silent_on_failure.then(|| {
            held.keep(event);
            alarm::keep_watching();
        })
    });
}

/// OpenCL refuses an empty list that is not null.
fn start_of<T>(list: &[T]) -> *const T {
    if list.is_empty() { null() } else { list.as_ptr() }
}

fn offset_of_argument(index: usize) -> usize {
    size_of::<Header>() + index * size_of::<Argument>()
}
