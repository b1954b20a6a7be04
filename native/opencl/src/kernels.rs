//! Enqueues native kernels, and reads their argument blocks.

use std::mem::offset_of;

use clarion_core::token::Token;
use opencl3::error_codes::{CL_INVALID_OPERATION, CL_INVALID_VALUE};
use opencl3::memory::CL_MEM_SIZE;

use crate::driver::handle::{Buffer, Event, Handle};
use crate::driver::{Id, Outcome, Word, check};
use crate::entry_points;
use crate::host::{Untold, host};
use crate::ledger::claims::Claim;
use crate::ledger::{events, queues};
use crate::subject::Subject;
use crate::waiting::listeners;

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

/// Enqueues an armed kernel as a call of the game's, and returns its event, which is the game's to release.
///
/// # Safety
/// The queue and the wait list must be ones that the game is passing to the driver.
pub unsafe fn enqueue(kernel: Token, command: Command) -> Outcome<Id> {
    let Command { queue, wait_list, buffers, function } = command;
    if queues::find(queue).is_some_and(|queue| queue.context.quirks.aborts_on_native_kernels) {
        return Err(CL_INVALID_OPERATION);
    }
    let block = block(kernel, buffers)?;
    let handles: Vec<Id> = buffers.iter().map(|(buffer, _)| buffer.id()).collect();
    let place = |index| block.as_ptr().wrapping_add(offset_of_argument(index) + offset_of!(Argument, memory));
    let places: Vec<_> = (0..buffers.len()).map(place).collect();
    let mut event = 0;
    // SAFETY: the block and the lists outlive the call, which copies them.
    check(unsafe {
        entry_points::clEnqueueNativeKernel(
            queue,
            function as Word,
            start_of(&block),
            block.len(),
            buffers.len() as u32,
            start_of(&handles),
            start_of(&places),
            wait_list.len() as u32,
            start_of(wait_list),
            &raw mut event as Word,
        )
    })?;
    Ok(event)
}

/// Has a kernel that is yet to run told if its command ends without running it. If the driver refuses a callback, the
/// kernel ends with its context.
pub fn watch(kernel: Token, subject: &Subject, handle: Handle<Event>) {
    let (Subject::Kernel(place), Some(event)) = (subject, events::find(handle.id())) else { return };
    let holds = event.context().quirks.is_silent_on_failure;
    // SAFETY: the handle is proof that the event is alive.
    let Ok(claim) = (unsafe { Claim::new(event.clone(), Some(kernel), holds, true) }) else { return };
    let _ = place.set(Box::new(claim));
    let _ = if holds { listeners::listen(&event) } else { listeners::listen_through(&event, handle) };
    if let Some(status) = event.outcome() {
        host().tell(kernel, status, Untold::None);
    }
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

/// OpenCL refuses an empty list that is not null.
fn start_of<T>(list: &[T]) -> Word {
    if list.is_empty() { 0 } else { list.as_ptr() as Word }
}

fn offset_of_argument(index: usize) -> usize {
    size_of::<Header>() + index * size_of::<Argument>()
}
