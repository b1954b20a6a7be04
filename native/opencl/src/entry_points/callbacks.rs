//! The calls in which a binding with raw handles gives the driver a native function. The host keeps that, and the driver
//! gets a trampoline and a token. Whatever the host cannot keep, the driver gets as it is.

use clarion_core::contain;
use opencl3::error_codes::CL_OUT_OF_HOST_MEMORY;

use crate::driver::row::{CALLBACKS, Call, Role, Row};
use crate::driver::{self, Id, Word};
use crate::host::host;
use crate::{binding, programs};

#[inline(always)]
pub fn around(row: &Row, call: &mut Call, pass_on: impl FnOnce(&mut Call) -> Word) -> Word {
    let Some(role) = CALLBACKS.into_iter().find(|&role| row.has(role)).filter(|_| binding::is_raw()) else {
        return pass_on(call);
    };
    let games = call.get(role).zip(call.get(Role::UserData)).filter(|&(function, _)| function != 0);
    let kept = games.and_then(|(function, data)| contain(|| host().keep_callback(role, function, data))?);
    let Some((trampoline, token)) = kept else { return pass_on(call) };
    call.set(role, trampoline);
    call.set(Role::UserData, token.0 as Word);
    let result = pass_on(call);
    // A context that is not made frees its error handler by itself. A link that makes no program may still call back.
    if row.result == Role::Code && !programs::may_call_back(result as i32) {
        contain(|| host().cancel(token));
    }
    result
}

/// # Safety
/// As OpenCL says of this function.
pub unsafe fn clSetEventCallback(event: Id, awaited: i32, function: Word, data: Word) -> i32 {
    let is_for_host = binding::is_raw() && event != 0 && function != 0;
    let code = is_for_host.then(|| host().set_event_callback(event, awaited, function, data)).flatten();
    // SAFETY: as the caller promises.
    code.unwrap_or_else(|| unsafe { driver::clSetEventCallback(event, awaited, function, data) })
}

/// A native kernel has no user data, so its function and the size of its block travel in front of that block, which
/// the driver copies.
///
/// # Safety
/// As OpenCL says of this function.
pub unsafe fn clEnqueueNativeKernel(
    queue: Id,
    function: Word,
    block: Word,
    size: usize,
    count: u32,
    buffers: Word,
    places: Word,
    wait_count: u32,
    waits: Word,
    event: Word,
) -> i32 {
    // SAFETY: as the caller promises; what takes the place of an argument is as valid, and outlives the call.
    let enqueue = |function, block, size, places| unsafe {
        driver::clEnqueueNativeKernel(queue, function, block, size, count, buffers, places, wait_count, waits, event)
    };
    let is_valid = function != 0 && (block == 0) == (size == 0) && (count == 0 || size > 0 && places != 0);
    if !binding::is_raw() || !is_valid {
        return enqueue(function, block, size, places);
    }
    let mut longer = [function, size].map(usize::to_ne_bytes).as_flattened().to_vec();
    let header = longer.len();
    if longer.try_reserve_exact(size).is_err() {
        return CL_OUT_OF_HOST_MEMORY;
    } else if size > 0 {
        // SAFETY: the block has this many bytes.
        longer.extend(unsafe { std::slice::from_raw_parts(block as *const u8, size) });
    }
    let shift = (longer.as_ptr() as Word + header).wrapping_sub(block);
    // SAFETY: `places` has `count` addresses inside the block.
    let place = |index| unsafe { (places as *const Word).add(index).read_unaligned() }.wrapping_add(shift);
    let moved: Vec<_> = (0..count as usize).map(place).collect();
    let places = if count == 0 { places } else { moved.as_ptr() as Word };
    enqueue(host().native_kernel(), longer.as_ptr() as Word, longer.len(), places)
}
