//! The functions that drivers call. Each only reads its arguments; `callback` and `message` do the rest.

use std::ffi::{c_char, c_void};

use clarion_core::tag::Kind;

use crate::boundary::contain;
use crate::callback::Callback;
use crate::message::{self, Message};
use crate::opencl::{chains, contexts, events, kernels, programs};
use crate::{thread, tickets, wire};

/// Runs `work` if the token is that of a registration of this kind.
#[inline(always)]
fn with_callback(token: u64, kind: Kind, work: impl FnOnce(Callback)) {
    contain(|| Callback::of_kind(token, kind).map(work));
}

pub extern "system" fn event(event: u64, status: i32, token: u64) {
    contain(|| Callback::find(token).map(|it| it.fire(thread::current(), events::true_status(event, status))));
}

pub extern "system" fn ticket(event: u64, status: i32, token: u64) {
    contain(|| Callback::find(token).map(|it| tickets::resolve(it, events::true_status(event, status))));
}

pub extern "system" fn chain(_event: u64, _status: i32, queue: u64) {
    contain(|| chains::head_finished(thread::current(), queue));
}

pub extern "system" fn program(program: u64, token: u64) {
    with_callback(token, Kind::Program, |callback| programs::fire(callback, program));
}

pub extern "system" fn buffer_destructor(_buffer: u64, token: u64) {
    with_callback(token, Kind::BufferDestructor, |callback| callback.fire(thread::current(), 0));
}

pub extern "system" fn context_destructor(context: u64, serial: u64) {
    contain(|| contexts::end(context, Some(serial)));
}

/// # Safety
/// `arguments` must be the driver's copy of a block that `kernels::enqueue` made.
pub unsafe extern "system" fn native_kernel(arguments: *const kernels::Header) {
    // SAFETY: as the caller promises; the header is packed, so any address will do.
    if let Some(header) = unsafe { arguments.as_ref() } {
        let (address, count) = (arguments as u64, header.count);
        with_callback(header.token, Kind::NativeKernel, |callback| kernels::run(callback, address, count));
    }
}

/// # Safety
/// `text` must be null or terminated, and `details` null or `size` bytes long.
pub unsafe extern "system" fn context_error(text: *const c_char, details: *const c_void, size: usize, token: u64) {
    // Oclgrind passes no user data, and the token as the details.
    let misplaced = token == 0 && Callback::of_kind(details as u64, Kind::ContextError).is_some();
    let token = match token {
        0 if misplaced => details as u64,
        0 => contain(contexts::only_error_handler).flatten().unwrap_or(0),
        token => token,
    };
    with_callback(token, Kind::ContextError, |callback| {
        // SAFETY: as the caller promises.
        let (text, details) =
            unsafe { (terminated(text, usize::MAX), if misplaced { None } else { bytes(details, size) }) };
        message::send(callback, &Message::new(wire::CONTEXT_ERROR, text).with_details(details));
    });
}

/// # Safety
/// `text` must be null or `length` bytes long.
pub unsafe extern "system" fn printf(context: u64, length: u32, text: *const c_char, token: u64) {
    let token = if token == 0 { contain(|| contexts::printf_handler(context)).flatten().unwrap_or(0) } else { token };
    with_callback(token, Kind::Printf, |callback| {
        // SAFETY: as the caller promises.
        let text = unsafe { bytes(text.cast(), length as usize) }.unwrap_or_default();
        message::send(callback, &Message::new(wire::PRINTF, text.strip_suffix(b"\0").unwrap_or(text)));
    });
}

/// KHR_debug and ARB_debug_output.
///
/// # Safety
/// `text` must be null, terminated, or `length` bytes long.
pub unsafe extern "system" fn gl_debug(
    source: u32,
    category: u32,
    id: u32,
    severity: u32,
    length: i32,
    text: *const c_char,
    token: u64,
) {
    // SAFETY: as the caller promises.
    unsafe { gl_message(wire::GL_DEBUG, [source, category, id, severity], length, text, token) }
}

/// # Safety
/// As for [`gl_debug`].
pub unsafe extern "system" fn gl_debug_amd(
    id: u32,
    category: u32,
    severity: u32,
    length: i32,
    text: *const c_char,
    token: u64,
) {
    // SAFETY: as the caller promises.
    unsafe { gl_message(wire::GL_DEBUG_AMD, [0, category, id, severity], length, text, token) }
}

/// Drivers differ on whether `length` counts the terminator, and some pass a negative one: it is only an upper bound.
///
/// # Safety
/// As for [`gl_debug`].
unsafe fn gl_message(operation: u32, numbers: [u32; 4], length: i32, text: *const c_char, token: u64) {
    with_callback(token, Kind::GlDebug, |callback| {
        // SAFETY: as the trampoline's caller promises.
        let text = unsafe { terminated(text, usize::try_from(length).unwrap_or(usize::MAX)) };
        message::send(callback, &Message::new(operation, text).with_numbers(numbers));
    });
}

/// The bytes before the first NUL, `most` at most. Null is the empty text.
///
/// # Safety
/// `text` must be null, or readable up to its first NUL or for `most` bytes, for as long as the result is used.
unsafe fn terminated<'a>(text: *const c_char, most: usize) -> &'a [u8] {
    unsafe extern "C" {
        fn strnlen(text: *const c_char, most: usize) -> usize;
    }
    if text.is_null() {
        return &[];
    }
    // SAFETY: the text ends at a NUL or after `most` bytes, and nothing past either is read.
    unsafe { std::slice::from_raw_parts(text.cast(), strnlen(text, most.min(i32::MAX as usize))) }
}

/// # Safety
/// `start` must be null, or readable for `length` bytes for as long as the result is used.
unsafe fn bytes<'a>(start: *const c_void, length: usize) -> Option<&'a [u8]> {
    // SAFETY: a pointer that is not null has this many bytes behind it.
    (!start.is_null()).then(|| unsafe { std::slice::from_raw_parts(start.cast(), length) })
}

#[cfg(test)]
mod tests {
    use super::terminated;

    #[test]
    fn a_length_only_bounds_the_text() {
        // SAFETY: the text is terminated.
        let read = |most| unsafe { terminated(c"hello".as_ptr(), most) };
        assert_eq!([read(4), read(5), read(6), read(usize::MAX)], [&b"hell"[..], b"hello", b"hello", b"hello"]);
        // SAFETY: null is allowed.
        assert_eq!(unsafe { terminated(std::ptr::null(), 9) }, b"");
    }
}
