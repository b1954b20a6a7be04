//! The natives of `org.lwjgl.clarion.Native` that register callbacks and read their arguments.

use std::sync::atomic::Ordering::Relaxed;

use clarion_core::slot::Start;
use clarion_core::tag::{Kind, Tag};
use clarion_core::token::Token;
use clarion_jvm::{crossing, handlers, vm};
use clarion_opencl::driver::handle::Handle;
use clarion_opencl::driver::{Id, Outcome};
use clarion_opencl::ledger::contexts;
use clarion_opencl::subject::{Build, Subject};
use clarion_opencl::{entry_points, kernels};

use super::prelude::*;
use crate::message::Message;
use crate::slots::{Callback, Entry, Payload};
use crate::{gl_entry_points, observe, registration, trampolines, wire};

natives! {
    pub mod rows(jni);

    fn useStubs(event: u64, call: u64) -> () {
        // SAFETY: `ForeignCrossing` made them for those two methods, in the global arena.
        unsafe { crossing::use_stubs(event as usize, call as usize) };
        Ok(())
    }
    /// For the threads that Clarion attaches.
    fn useThreadGroup(group: JObject<'a>) -> () { jni.with_env(|env| vm::use_group(env, &group)) }

    fn reserve() -> u64 { Ok(registration::reserve(jni, current())?.0.token.0) }
    /// For every kind but events. A held callback is not delivered before `linked`.
    fn arm(token: u64, tag: u32, object: u64, context: u64, held: bool) -> () {
        let (thread, tag) = (current(), Tag(tag));
        let (owner, mailbox) = contexts::find(context).map_or((0, 0), |it| (it.serial, it.route.load(Relaxed)));
        let entry = Entry::new(tag, payload(tag.kind(), object));
        let entry = Entry { owner, mailbox, ..entry };
        reserved(token)?.arm(thread, entry, if held { Start::Held } else { Start::Armed });
        Ok(())
    }
    fn replaced(token: u64) -> () {
        callback(token)?.while_waiting(current(), |handler| observe::replaced(current(), handler));
        Ok(())
    }

    /// Does nothing to a stale token, or to 0.
    fn cancel(token: u64) -> () { Ok(Callback::find(Token(token)).map_or((), |it| it.cancel(current()))) }

    /// What a JNI reference of LWJGL's refers to.
    fn referent(reference: u64) -> JObject<'a> {
        // SAFETY: LWJGL has made the global reference, and deletes it only on the context's own thread.
        jni.with_env(|env| Ok(env.new_local_ref(unsafe { JObject::from_raw(env, reference as _) })?))
    }
    fn debugTrampoline(extension: u32) -> u64 {
        let is_amd = extension == wire::GL_AMD;
        Ok(if is_amd { trampolines::gl_debug_amd as *const () } else { trampolines::gl_debug as *const () } as u64)
    }
    /// `function` is the current context's `glDebugMessageCallback`, or a twin.
    fn setDebugCallback(function: u64, callback: u64, data: u64) -> () {
        // SAFETY: all three have this type.
        unsafe { std::mem::transmute::<u64, extern "system" fn(u64, u64)>(function)(callback, data) };
        Ok(())
    }

    /// Under the option `errors`: the address that LWJGL 3 is to call in place of OpenGL's.
    fn glEntryPoint(name: JString<'a>, found: u64) -> u64 {
        // SAFETY: LWJGL found the function under this name, and its library stays loaded.
        Ok(unsafe { gl_entry_points::address_for(&text(jni, &name)?, found as usize) } as u64)
    }

    /// Lets a link's callback through. If it came early, it is delivered here.
    fn linked(token: u64, subject: JObject<'a>, program: u64) -> () {
        let (thread, link) = (current(), callback(token)?);
        link.while_waiting(thread, |link| {
            handlers::set_subject(jni, link.token.index(), &subject);
            if let Some(Subject::Program(build)) = link.subject() {
                build.name(program);
            }
        });
        // SAFETY: the game has just been given the program.
        let program = (program != 0).then(|| unsafe { Handle::new(program) });
        if let Some(fired) = link.unhold() {
            trampolines::deliver_build(thread, fired, program);
        }
        Ok(())
    }

    /// Returns the OpenCL error code. `pairs` has the address and the size of each buffer.
    fn enqueueKernel(
        token: u64, queue: u64, pairs: JLongArray<'a>, count: u32, wait_count: u32, waits: u64, event: u64
    ) -> i32 {
        let mut buffers = vec![[0; 2]; count as usize];
        if count > 0 {
            jni.with_env(|env| Ok(pairs.get_region(env, 0, buffers.as_flattened_mut())?))?;
        }
        // SAFETY: Java passes the addresses of the game's direct buffers, which need not be aligned.
        unsafe {
            let waits = waits as *const u64;
            let wait_list: Vec<_> = (0..wait_count as usize).map(|index| waits.add(index).read_unaligned()).collect();
            Ok(enqueue(callback(token)?, queue, &buffers, &wait_list, event as *mut u64).err().unwrap_or(0))
        }
    }
    fn kernelBuffer(block: u64, index: u32) -> JByteBuffer<'a> {
        // SAFETY: Java asks while the kernel runs, for a buffer that it has; the memory lasts as long.
        unsafe {
            let kernels::Argument { size, memory } = kernels::argument(block as *const _, index as usize);
            view(jni, std::ptr::slice_from_raw_parts(memory as *const u8, size as usize))
        }
    }

    fn printfHandler(context: u64) -> u64 { Ok(contexts::find(context).map_or(0, |it| it.printf_handler.load(Relaxed))) }
    fn setPrintfHandler(context: u64, token: u64) -> () {
        Ok(_ = contexts::find(context).map(|context| context.printf_handler.store(token, Relaxed)))
    }

    /// Returns the text's length. If that exceeds `room`, nothing was copied.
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
}

/// # Safety
/// The game must be passing these objects to the driver, and `event` must be null or writable.
unsafe fn enqueue(kernel: Callback, queue: Id, buffers: &[[i64; 2]], wait_list: &[Id], event: *mut Id) -> Outcome<()> {
    let (thread, function) = (current(), trampolines::native_kernel);
    // SAFETY: as the caller promises.
    unsafe {
        let buffers: Vec<_> = buffers.iter().map(|&[buffer, size]| (Handle::new(buffer as Id), size)).collect();
        let command = kernels::Command { queue, wait_list, buffers: &buffers, function };
        let made = kernels::enqueue(kernel.token, command).inspect_err(|_| kernel.cancel(thread))?;
        kernel.while_waiting(thread, |it| it.subject().map(|it| kernels::watch(kernel.token, it, Handle::new(made))));
        if event.is_null() {
            entry_points::clReleaseEvent(made);
        } else {
            event.write_unaligned(made);
        }
    }
    Ok(())
}

fn payload(kind: Kind, object: u64) -> Payload {
    Payload::of(match kind {
        Kind::Program => Subject::Program(Build::new(object)),
        Kind::BufferDestructor => Subject::Buffer(object),
        Kind::NativeKernel => Subject::Kernel(Default::default()),
        Kind::ContextError | Kind::Printf => Subject::Context(object.into()),
        Kind::Event | Kind::GlDebug => return Payload::default(),
    })
}
