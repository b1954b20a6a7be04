//! The natives of `org.lwjgl.clarion.Native` that register callbacks and read their arguments.

use clarion_core::slot::{Entry, Start};
use clarion_core::tag::{Kind, Tag};
use opencl3::error_codes::error_text;

use super::prelude::*;
use super::stock;
use crate::boundary::{Result, bind};
use crate::callback::{Callback, blank};
use crate::jvm::{self, crossing, handlers};
use crate::message::Message;
use crate::opencl::handle::Context;
use crate::opencl::{self, contexts, events, kernels, programs, remains};
use crate::os::signals;
use crate::{observe, watcher, wire};

const MANY: usize = wire::TOKENS_AT_ONCE as usize;

pub fn table() -> Vec<Native> {
    natives! { jni;
        fn bindOpenCl(callback_util: JClass<'a>) -> () {
            jni.with_env(|env| bind(env, &callback_util, &stock::opencl()))
        }
        fn useStubs(event: u64, call: u64) -> () {
            // SAFETY: `ForeignCrossing` made them for those two methods, in the global arena.
            unsafe { crossing::use_stubs(event as usize, call as usize) };
            Ok(())
        }
        fn isOwnThread() -> bool { Ok(jvm::is_own_attachment(jni, current())) }

        fn reserve() -> u64 { Ok(handlers::reserve(jni, current())?.token.0) }
        fn reserveMany(into: JLongArray<'a>) -> () {
            let (thread, mut tokens) = (current(), [0; MANY]);
            for token in tokens.iter_mut().rev() {
                *token = handlers::reserve(jni, thread)?.token.0 as i64;
            }
            // SAFETY: the JVM checks the array's bounds.
            unsafe { (jni.functions().SetLongArrayRegion)(jni.raw(), into.as_raw(), 0, MANY as i32, tokens.as_ptr()) };
            Ok(())
        }
        fn arm(token: u64, tag: u32, object: u64, context: u64, held: bool) -> () {
            let entry = Entry { object, context, mailbox: contexts::route_of(context), ..blank(Tag(tag)) };
            Ok(callback(token)?.register(current(), entry, if held { Start::Held } else { Start::Armed }))
        }
        fn replaced(token: u64) -> () { Ok(observe::replaced(current(), callback(token)?)) }

        fn watchEvent(token: u64, tag: u32, event: u64, context: u64, last_of: u64, awaited: i32, mailbox: u32) -> i32 {
            let target = events::Target { event, context, last_of, awaited };
            Ok(events::register(callback(token)?, Tag(tag), target, mailbox).err().unwrap_or(0))
        }
        fn eventFailed() -> () { Ok(watcher::poke()) }
        fn losingEvent(event: u64, context: u64) -> () { Ok(events::losing_last_reference(event, context)) }
        fn isHeld(event: u64) -> bool { Ok(events::is_held(event)) }
        fn linked(token: u64, subject: JObject<'a>, program: u64) -> () {
            let link = callback(token)?;
            Ok(programs::linked(link, program, || handlers::set_subject(jni, link, &subject)))
        }

        fn enqueueKernel(
            token: u64, queue: u64, buffers: JLongArray<'a>, count: u32, wait_count: u32, wait_list: u64, event: u64
        ) -> i32 {
            let mut pairs = vec![[0; 2]; count as usize];
            if count > 0 {
                jni.with_env(|env| Ok(buffers.get_region(env, 0, pairs.as_flattened_mut())?))?;
            }
            let command = kernels::Command { queue, wait_count, wait_list };
            let kept = kernels::enqueue(callback(token)?, command, &pairs, event != 0);
            if let Ok(kept @ 1..) = kept {
                // SAFETY: Java passes the address of a `PointerBuffer` with room for one.
                unsafe { (event as *mut u64).write_unaligned(kept) };
            }
            Ok(kept.err().unwrap_or(0))
        }
        fn kernelBuffer(block: u64, index: u32) -> JByteBuffer<'a> {
            // SAFETY: Java asks while the kernel runs, for a buffer that it has; the memory lasts as long.
            unsafe {
                let kernels::Buffer { size, memory } = kernels::buffer(block, index as usize);
                view(jni, std::ptr::slice_from_raw_parts(memory as *const u8, size as usize))
            }
        }

        fn createContext(
            properties: u64, count: u32, devices: u64, notify: u64, token: u64, error: u64, function: u64
        ) -> u64 {
            type Create = unsafe extern "system" fn(u64, u32, u64, u64, u64, *mut i32) -> u64;
            // SAFETY: these are the arguments of LWJGL's own `nclCreateContext`.
            unsafe {
                let function = std::mem::transmute::<u64, Create>(function);
                create(jni, token, error, |code| function(properties, count, devices, notify, token, code))
            }
        }
        fn createContextFromType(
            properties: u64, device_type: u64, notify: u64, token: u64, error: u64, function: u64
        ) -> u64 {
            type Create = unsafe extern "system" fn(u64, u64, u64, u64, *mut i32) -> u64;
            // SAFETY: these are the arguments of LWJGL's own `nclCreateContextFromType`.
            unsafe {
                let function = std::mem::transmute::<u64, Create>(function);
                create(jni, token, error, |code| function(properties, device_type, notify, token, code))
            }
        }
        fn losingContext(context: u64) -> u64 {
            Ok(contexts::losing_last_reference(context).map_or(0, Context::into_owned))
        }
        fn lostContext(kept: u64) -> () {
            if kept != 0 {
                // SAFETY: Java hands back, once, the reference that `losingContext` gave it.
                remains::adopt(unsafe { Context::from_owned(kept) });
            }
            Ok(())
        }
        fn printfHandler(context: u64) -> u64 { Ok(contexts::printf_handler(context).unwrap_or(0)) }
        fn setPrintfHandler(context: u64, token: u64) -> () { Ok(contexts::set_printf_handler(context, token)) }

        fn text(message: u64, into: JCharArray<'a>, room: u32) -> u32 {
            // SAFETY: Java asks during the call that it was given the address in.
            unsafe { &*(message as *const Message) }.with_utf16(|text| {
                let (copy, length) = (jni.functions().SetCharArrayRegion, text.len() as u32);
                if length <= room {
                    // SAFETY: the JVM checks the array's bounds.
                    unsafe { copy(jni.raw(), into.as_raw(), 0, length as i32, text.as_ptr()) };
                }
                Ok(length)
            })
        }
        fn details(message: u64) -> JByteArray<'a> {
            // SAFETY: Java asks during the call that it was given the address in.
            let details = unsafe { &*(message as *const Message) }.details.as_deref().unwrap_or_default();
            jni.with_env(|env| Ok(env.byte_array_from_slice(details)?))
        }
        fn errorName(code: i32) -> JString<'a> { jni.with_env(|env| Ok(env.new_string(error_text(code))?)) }

        fn enterDriver() -> () { Ok(signals::enter_driver()) }
        fn leaveDriver() -> () { Ok(signals::leave_driver()) }
    }
}

/// # Safety
/// `error` must be 0 or the address of an int.
unsafe fn create(jni: Jni, token: u64, error: u64, call: impl FnOnce(&mut i32) -> u64) -> Result<u64> {
    opencl::connect(jni)?;
    let (context, code) = contexts::create(Callback::of_kind(token, Kind::ContextError), call);
    if error != 0 {
        // SAFETY: as the caller promises.
        unsafe { (error as *mut i32).write_unaligned(code) };
    }
    Ok(context)
}
