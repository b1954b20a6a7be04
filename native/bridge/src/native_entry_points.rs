//! The calls in which a binding with raw handles gives the driver a native callback. Clarion keeps that in a slot, and
//! gives the driver a trampoline and the token.
#![allow(non_snake_case, clippy::too_many_arguments)]

use std::mem::transmute;
use std::sync::Once;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use clarion_core::contain;
use clarion_core::slot::Start;
use clarion_core::tag::{Kind, Role, Tag};
use clarion_jvm::entry;
use clarion_opencl::driver::{Id, Word};
use clarion_opencl::events::Target;
use clarion_opencl::handle::Handle;
use clarion_opencl::observed::listener::{Interest, error_name};
use clarion_opencl::subject::Subject;
use clarion_opencl::{programs, raw_events};

use crate::registration::Reserved;
use crate::slots::{Callback, Entry, Payload};
use crate::thread::{Thread, current};
use crate::{delivery, events, observe, relays, trampolines};

/// A row has the arguments before the callback and its data, and those after them. It ends with the kind, the
/// trampoline, and the driver's code as an expression of the result.
macro_rules! callbacks {
    ($($name:ident($($first:ident)*; $($last:ident)*) $kind:ident $trampoline:ident |$result:ident| $code:expr;)*) => {
        fn around_simple(name: &str, next: usize) -> usize {
            match name {
                $(stringify!($name) => {
                    type Function = unsafe extern "system" fn($($first: Word,)* Word, Word $(, $last: Word)*) -> Word;
                    static NEXT: AtomicUsize = AtomicUsize::new(0);

                    unsafe extern "system" fn $name(
                        $($first: Word,)* notify: Word, data: Word $(, $last: Word)*
                    ) -> Word {
                        let kept = contain(|| keep(Kind::$kind, notify, data)).flatten();
                        let trampoline = trampolines::$trampoline as *const () as Word;
                        let (notify, data) = kept.map_or((notify, data), |it| (trampoline, it.token.0 as Word));
                        // SAFETY: the address was stored before anybody had ours. The caller follows OpenCL's rules.
                        let $result = unsafe {
                            transmute::<usize, Function>(NEXT.load(Relaxed))($($first,)* notify, data $(, $last)*)
                        };
                        if let Some(kept) = kept.filter(|_| !programs::may_call_back($code)) {
                            contain(|| kept.cancel(current()));
                        }
                        $result
                    }

                    NEXT.store(next, Relaxed);
                    $name as Function as usize
                })*
                _ => next,
            }
        }
    };
}

// A context that is not made frees its error handler by itself. A link that makes no program may still call back.
callbacks! {
    clCreateContext(a b c; error) ContextError context_error |_context| 0;
    clCreateContextFromType(a b; error) ContextError context_error |_context| 0;
    clBuildProgram(a b c d;) Program native_notice |code| code as i32;
    clCompileProgram(a b c d e f g;) Program native_notice |code| code as i32;
    clLinkProgram(a b c d e f; error) Program native_notice |_program| 0;
    clSetMemObjectDestructorCallback(a;) BufferDestructor native_notice |code| code as i32;
    clSetMemObjectDestructorAPPLE(a;) BufferDestructor native_notice |code| code as i32;
    clSetContextDestructorCallback(a;) BufferDestructor native_notice |code| code as i32;
    clSetProgramReleaseCallback(a;) BufferDestructor native_notice |code| code as i32;
    clEnqueueSVMFree(a b c; count list event) BufferDestructor native_free |code| code as i32;
}

static STANDBY: Once = Once::new();
static SET_EVENT_CALLBACK: AtomicUsize = AtomicUsize::new(0);
static ENQUEUE_KERNEL: AtomicUsize = AtomicUsize::new(0);

/// The address to call in place of `next`.
///
/// # Safety
/// `next` must have the type of the OpenCL function with this name.
pub unsafe fn around(name: &str, next: usize) -> usize {
    match name {
        _ if next == 0 => 0,
        "clSetEventCallback" => (SET_EVENT_CALLBACK.store(next, Relaxed), clSetEventCallback as *const () as usize).1,
        "clEnqueueNativeKernel" => (ENQUEUE_KERNEL.store(next, Relaxed), clEnqueueNativeKernel as *const () as usize).1,
        _ => around_simple(name, next),
    }
}

unsafe extern "system" fn clSetEventCallback(event: Id, awaited: i32, notify: Word, data: Word) -> i32 {
    let register = || {
        // SAFETY: the game is passing the event to the driver.
        let (thread, event) = (current(), unsafe { Handle::new(Some(event).filter(|&it| it != 0)?) });
        let (context, queue) = raw_events::context_and_queue(event).ok()?;
        let (target, quirks) = (Target { event, queue, is_newest: false, awaited }, thread.profiles.of(context).quirks);
        let needs_slot = queue == 0 || notify == 0 || quirks.needs_events_watched() || observe::is_active();
        STANDBY.call_once(entry::prepare_standby::<Thread>);
        // SAFETY: these are the game's arguments.
        let relay = || unsafe { relays::register(thread, target, quirks, notify as u64, data as u64) };
        if let Some(outcome) = (!needs_slot).then(relay).flatten() {
            return Some(outcome.err().unwrap_or(0));
        }
        let (slot, tag) = reserve(thread, Kind::Event, notify)?;
        let late = events::register(thread, slot, tag, target, context, data as u64);
        Some(late.map(|late| late.map(|(fired, status)| delivery::run(thread, fired, status))).err().unwrap_or(0))
    };
    // Whatever Clarion cannot keep, the driver gets as it is.
    let code = contain(register).flatten().unwrap_or_else(|| {
        type Function = unsafe extern "system" fn(Id, i32, Word, Word) -> i32;
        // SAFETY: as in `callbacks!`.
        unsafe { transmute::<usize, Function>(SET_EVENT_CALLBACK.load(Relaxed))(event, awaited, notify, data) }
    });
    if code != 0 && Interest::Errors.is_on() {
        contain(|| {
            observe::errors::report(current(), &format!("{} in clSetEventCallback", error_name(code)), "", None)
        });
    }
    code
}

/// A native kernel has no user data, so its function travels in front of its block, which the driver copies.
unsafe extern "system" fn clEnqueueNativeKernel(
    queue: Id,
    function: Word,
    block: *const u8,
    size: usize,
    count: u32,
    buffers: Word,
    places: *const Word,
    wait_count: u32,
    wait_list: Word,
    event: Word,
) -> i32 {
    type Function =
        unsafe extern "system" fn(Id, Word, *const u8, usize, u32, Word, *const Word, u32, Word, Word) -> i32;
    // SAFETY: as in `callbacks!`. The block has `size` bytes, and `places` has `count` addresses inside it.
    unsafe {
        let enqueue = |function, block, size, places| {
            let next = transmute::<usize, Function>(ENQUEUE_KERNEL.load(Relaxed));
            next(queue, function, block, size, count, buffers, places, wait_count, wait_list, event)
        };
        let is_valid = function != 0 && block.is_null() == (size == 0) && (count == 0 || size > 0 && !places.is_null());
        if !is_valid {
            return enqueue(function, block, size, places);
        }
        let mut longer = [function, size].map(usize::to_ne_bytes).as_flattened().to_vec();
        let header = longer.len();
        (size > 0).then(|| longer.extend(std::slice::from_raw_parts(block, size)));
        let shift = (longer.as_ptr().addr() + header).wrapping_sub(block.addr());
        let moved: Vec<_> = (0..count as usize).map(|it| places.add(it).read_unaligned().wrapping_add(shift)).collect();
        let trampoline = trampolines::native_function as *const () as Word;
        enqueue(trampoline, longer.as_ptr(), longer.len(), if count == 0 { places } else { moved.as_ptr() })
    }
}

fn keep(kind: Kind, notify: Word, data: Word) -> Option<Callback> {
    let (slot, tag) = reserve(current(), kind, notify)?;
    let payload = if kind.repeats() { Payload::OpenCl(Subject::Context(AtomicU64::new(0))) } else { Payload::None };
    Some(slot.arm(current(), Entry { note: data as u64, ..Entry::new(tag, payload) }, Start::Armed))
}

/// `None` for no callback, or if the table is full.
#[inline(always)]
fn reserve(thread: &Thread, kind: Kind, notify: Word) -> Option<(Reserved, Tag)> {
    let callback = (notify != 0).then(|| thread.reserve())??;
    STANDBY.call_once(entry::prepare_standby::<Thread>);
    callback.slot.function.store(notify as u64, Relaxed);
    let site = if Interest::Summary.is_on() { observe::calls::site(thread, true) } else { 0 };
    Some((Reserved(callback), Tag(Tag::new(kind, Role::Stock).0 | Tag::IS_NATIVE | site << Tag::SITE_SHIFT)))
}
