//! The functions that drivers call. Each reads its arguments, and touches the driver only once its token has proved
//! live.

use std::ffi::{c_char, c_void};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::contain;
use clarion_core::tag::{Kind, Tag};
use clarion_core::token::Token;
use clarion_opencl::driver::handle::{Handle, Program};
use clarion_opencl::driver::{Id, nesting};
use clarion_opencl::ledger::contexts;
use clarion_opencl::subject::Subject;
use clarion_opencl::waiting::handlers;
use clarion_opencl::{binding, kernels, programs};

use crate::message::Message;
use crate::observe::errors;
use crate::registration::Fired;
use crate::slots::Callback;
use crate::thread::{self, Thread};
use crate::{delivery, native_handlers, wire};

/// Runs `work` if the token is that of a registration of this kind.
#[inline(always)]
fn with_callback(token: u64, kind: Kind, work: impl FnOnce(&Thread, Callback)) {
    nesting::callback(|| _ = Callback::of_kind(Token(token), kind).map(|callback| work(thread::current(), callback)));
}

/// Runs `work` if this is the first firing of a one-shot registration of this kind.
#[inline(always)]
fn with_fired(token: u64, kind: Kind, work: impl FnOnce(&Thread, Fired)) {
    with_callback(token, kind, |thread, callback| {
        _ = callback.fire(thread).map(|(fired, _at_gate)| work(thread, fired))
    });
}

/// # Safety
/// `event` must be alive during the call, unless the token is stale.
pub unsafe extern "system" fn event(event: Id, passed: i32, token: u64) {
    nesting::event_callback(token, passed, || {
        let thread = thread::current();
        let Some((fired, _at_gate)) = Callback::find(Token(token)).and_then(|it| it.fire(thread)) else { return };
        // SAFETY: as the caller promises.
        let event = unsafe { Handle::new(event) };
        let record = fired.live().event();
        // The registering thread wrote the record last. It arrives while the handler runs.
        record.inspect(|&record| clarion_core::prefetch(Arc::as_ptr(record).addr()));
        let heard = record.filter(|_| fired.live().slot.tag().has(Tag::IS_HEARD_FIRST));
        let status = heard.map_or(passed, |record| handlers::hear(record, event, passed));
        // SAFETY: likewise.
        delivery::deliver(thread, fired, status, |live| unsafe { live.hold_event() });
    });
}

/// # Safety
/// `program` must be 0, or alive during the call.
pub unsafe extern "system" fn program(program: Id, token: u64) {
    // SAFETY: as the caller promises.
    let program = (program != 0).then(|| unsafe { Handle::new(program) });
    with_fired(token, Kind::Program, |thread, fired| deliver_build(thread, fired, program));
}

/// A reference taken before the driver fires would keep the context alive for ever if it never does.
pub fn deliver_build(thread: &Thread, fired: Fired, program: Option<Handle<Program>>) {
    delivery::deliver(thread, fired, programs::outcome(program), |live| {
        if let (Some(Subject::Program(build)), Some(program)) = (live.subject(), program) {
            build.keep(program);
        }
    });
}

pub extern "system" fn buffer_destructor(_buffer: Id, token: u64) {
    with_callback(token, Kind::BufferDestructor, |thread, callback| {
        if !callback.slot.tag().is_handler() {
            // It only kept the buffer's host memory alive.
            callback.cancel(thread);
        } else if let Some((fired, _at_gate)) = callback.fire(thread) {
            delivery::deliver(thread, fired, 0, |_| ());
        }
    });
}

/// # Safety
/// `block` must be the driver's copy of one that `kernels::enqueue` made.
pub unsafe extern "system" fn native_kernel(block: *const kernels::Header) {
    // SAFETY: as the caller promises; the header is packed, so any address will do.
    if let Some(&kernels::Header { token, count }) = unsafe { block.as_ref() } {
        with_fired(token, Kind::NativeKernel, |thread, kernel| {
            delivery::run_kernel(thread, kernel, block as u64, count)
        });
    }
}

/// # Safety
/// `text` must be null or terminated, and `details` null or `size` bytes long.
pub unsafe extern "system" fn context_error(text: *const c_char, details: *const c_void, size: usize, token: u64) {
    if nesting::is_quiet() {
        return;
    }
    // Oclgrind passes no user data, and the token as the details.
    let misplaced = token == 0 && Callback::of_kind(Token(details as u64), Kind::ContextError).is_some();
    let token = match token {
        0 if misplaced => details as u64,
        0 => or_nothing(contexts::only_error_handler),
        token => token,
    };
    with_callback(token, Kind::ContextError, |thread, handler| {
        if binding::is_raw() {
            let arguments = if misplaced { [text as u64, 0, 0] } else { [text as u64, details as u64, size as u64] };
            handler.while_waiting(thread, |it| native_handlers::repeat(thread, it, arguments));
            return;
        }
        // SAFETY: as the caller promises.
        let (text, details) =
            unsafe { (terminated(text, usize::MAX), if misplaced { None } else { bytes(details, size) }) };
        delivery::send_message(thread, handler, &Message::new(wire::CONTEXT_ERROR, text).with_details(details));
    });
}

/// # Safety
/// `text` must be null or `length` bytes long.
pub unsafe extern "system" fn printf(context: u64, length: u32, text: *const c_char, token: u64) {
    let of_context = || contexts::find(context).map(|context| Token(context.printf_handler.load(Relaxed)));
    let token = if token == 0 { or_nothing(of_context) } else { token };
    with_callback(token, Kind::Printf, |thread, handler| {
        // SAFETY: as the caller promises.
        let text = unsafe { bytes(text.cast(), length as usize) }.unwrap_or_default();
        delivery::send_message(thread, handler, &Message::new(wire::PRINTF, text.strip_suffix(b"\0").unwrap_or(text)));
    });
}

/// For a native handler that is given one object.
pub extern "system" fn native_notice(object: Id, token: u64) {
    run_native(token, [object]);
}

/// For that of `clEnqueueSVMFree`.
pub extern "system" fn native_free(queue: Id, count: u32, pointers: u64, token: u64) {
    run_native(token, [queue, count.into(), pointers]);
}

/// # Safety
/// `block` must be the driver's copy of a function's address, the size of its own block, and that block.
pub unsafe extern "system" fn native_function(block: *const [u64; 2]) {
    // SAFETY: as the caller promises.
    nesting::callback(|| unsafe {
        let [function, size] = block.read_unaligned();
        native_handlers::run_bare(thread::current(), function, [if size == 0 { 0 } else { block.add(1) as u64 }; 4])
    });
}

fn run_native<const N: usize>(token: u64, arguments: [u64; N]) {
    nesting::callback(|| {
        let thread = thread::current();
        if let Some((fired, _at_gate)) = Callback::find(Token(token)).and_then(|it| it.fire(thread)) {
            native_handlers::run(thread, fired, 0, arguments);
        }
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
    // SAFETY: as the trampoline's caller promises.
    let text = unsafe { terminated(text, usize::try_from(length).unwrap_or(usize::MAX)) };
    let [_, category, id, _] = numbers;
    contain(|| errors::check_gl_message(category, id, text));
    with_callback(token, Kind::GlDebug, |thread, handler| {
        delivery::send_message(thread, handler, &Message::new(operation, text).with_numbers(numbers));
    });
}

/// No token is 0.
fn or_nothing(find: impl FnOnce() -> Option<Token>) -> u64 {
    contain(find).flatten().map_or(0, |token| token.0)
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
