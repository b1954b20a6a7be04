//! Native kernels: the argument block is copied, and each buffer's slot in the copy gets the buffer's memory.

use crate::abi::{self, INVALID_VALUE, Out, code};
use crate::buffer::Buffer;
use crate::command::{self, Tail};
use crate::event::Event;
use crate::object::{Handle, Raw, live};
use crate::queue::Queue;
use crate::script::{self, Setting};

const NATIVE_KERNEL: u32 = 0x11F2;

#[unsafe(no_mangle)]
unsafe extern "system" fn clEnqueueNativeKernel(
    queue: Raw<Queue>,
    function: Option<extern "system" fn(*const u8)>,
    arguments: *const u8,
    size: usize,
    buffer_count: u32,
    buffers: *const Raw<Buffer>,
    slots: *const usize,
    wait_count: u32,
    waits: *const Raw<Event>,
    out: Out<Handle<Event>>,
) -> i32 {
    let count = buffer_count as usize;
    // SAFETY: the application passes `size` bytes, and `count` buffers and slots.
    let (block, buffers, slots) =
        unsafe { (abi::list(arguments, size), abi::list(buffers, count), abi::list(slots, count)) };
    code(|| {
        let function = function.ok_or(INVALID_VALUE)?;
        Setting::Refusal.result()?;
        let (mut block, mut held) = (block.to_vec(), Vec::new());
        for (&buffer, slot) in buffers.iter().zip(slots) {
            let buffer = live(buffer)?;
            let memory = (buffer.state.lock().bytes.as_mut_ptr() as usize).to_ne_bytes();
            let slot = block.get_mut(slot.wrapping_sub(arguments as usize)..).and_then(|rest| rest.first_chunk_mut());
            *slot.ok_or(INVALID_VALUE)? = memory;
            held.push(buffer.retain());
        }
        let work = Box::new(move || {
            script::fire(|| function(block.as_ptr()));
            drop(held);
        });
        command::enqueue(queue, NATIVE_KERNEL, Some(work), Tail(wait_count, waits, out))
    })
}
