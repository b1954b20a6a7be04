//! The natives of `org.lwjgl.clarion.Native` for the driver's functions, and for objects other than events.

use std::ffi::CStr;

use clarion_core::token::Token;
use clarion_jvm::driver_calls;
use clarion_opencl::driver::handle::{Handle, Owned, Program};
use clarion_opencl::driver::{self, Reply, Word};
use clarion_opencl::ledger::answers::Topic;
use clarion_opencl::ledger::queues::{self, Queue};
use clarion_opencl::ledger::transfers::Transfer;
use clarion_opencl::ledger::{self, claims, contexts, events, transfers};
use clarion_opencl::observed::{blocking, devices};
use clarion_opencl::waiting::asking;
use clarion_opencl::{adoption, binding, entry_points, error_text, programs};

use super::prelude::*;
use crate::wire;

natives! {
    pub mod rows(jni);

    /// Comes before the first `entryPoint`, for a binding that has no objects.
    fn useRawHandles() -> () { Ok(binding::use_raw_handles()) }
    /// The OpenCL functions that Clarion calls and LWJGL may not look up, with spaces between them.
    fn functionNames() -> JString<'a> { jni.with_env(|env| Ok(env.new_string(driver::OWN_NEEDS)?)) }
    /// The address that LWJGL is to call in place of the one that it found, in the OpenCL library or elsewhere.
    fn entryPoint(name: JString<'a>, found: u64, is_of_library: bool) -> u64 {
        devices::note_library();
        // SAFETY: LWJGL found the function under this name, and its library stays loaded.
        Ok(unsafe { entry_points::address_for(&text(jni, &name)?, found as usize, is_of_library) } as u64)
    }
    /// Comes before the OpenCL library is loaded, which may take signals.
    fn enterDriver() -> () {
        devices::note_loading();
        Ok(driver_calls::enter(&current().visitor))
    }
    fn leaveDriver() -> () { Ok(driver_calls::leave(&current().visitor)) }
    /// For a driver that has started without Clarion, and may have taken signals.
    fn catchUpWithDriver() -> () { Ok(driver_calls::catch_up()) }

    /// Of a context that the game holds.
    fn contextSerial(context: u64) -> u32 { Ok(contexts::find(context).map_or(0, |context| context.serial)) }
    /// Of a queue that the game holds: its serial in the high half, and two flags. 0 if the driver refuses it.
    fn describeQueue(queue: u64) -> u64 {
        // SAFETY: the game holds it.
        Ok(adoption::queue(unsafe { Handle::new(queue) }).map_or(0, |queue| description(&queue)))
    }
    /// Whether an event or a program ended with the context of this serial, and only its answers are left.
    fn isGone(object: u64, serial: u32) -> bool {
        Ok(events::find_in(serial, object).is_some_and(|it| it.is_gone()) || ledger::programs::is_gone(serial, object))
    }
    /// A query about an object that may be gone. Returns the OpenCL error code.
    fn ask(object: u64, serial: u32, topic: u32, device: u64, name: u32, room: u32, value: u64, size: u64) -> i32 {
        let reply = Reply { room: room as usize, value: value as Word, size: size as Word };
        // SAFETY: these are the arguments of the game's own query.
        Ok(unsafe {
            match topic {
                wire::ASK_EVENT => claims::ask(serial, object, Topic::Event, name, reply),
                wire::ASK_PROFILING => claims::ask(serial, object, Topic::Profiling, name, reply),
                wire::ASK_PROGRAM => ledger::programs::ask(serial, object, Topic::Program, name, reply),
                _ => ledger::programs::ask(serial, object, Topic::Build(device), name, reply),
            }
        })
    }

    /// Has the slot of this token told how far the queue's transfers have got.
    fn keepTransfers(queue: u64, token: u64) -> () {
        Ok(_ = queues::find(queue).map(|queue| queue.transfers.set_keeper(Token(token))))
    }
    /// Has the driver call back for this thread's next transfer that does not block.
    fn watchNextTransfer() -> () { Ok(transfers::want_watch()) }
    /// Comes after each transfer that does not block, with its event or 0. Returns its number, negated if it is watched.
    fn numberTransfer(queue: u64, event: u64) -> u64 {
        let transfer = if event == 0 { queues::number_transfer(queue) } else { events::as_transfer(event) };
        // Another thread has released the queue or the event, so only the context's end tells.
        let Some(Transfer { number, is_watched }) = transfer else { return Ok(i64::MAX as u64) };
        Ok(if is_watched { number.wrapping_neg() } else { number })
    }
    /// Does nothing to a queue that the game has released, or if the driver would block.
    fn flush(queue: u64) -> () { Ok(_ = queues::find(queue).map(|queue| asking::flush(&queue))) }

    /// Returns the OpenCL error code. The next four take a program that this has retained.
    fn retainProgram(program: u64) -> i32 {
        // SAFETY: the game holds it.
        Ok(unsafe { Handle::<Program>::new(program) }.retain().map(Owned::into_id).err().unwrap_or(0))
    }
    /// Builds for all of its devices, as a call of the game's.
    fn buildProgram(program: u64, options: JString<'a>) -> i32 {
        let options = text(jni, &options)? + "\0";
        let options = CStr::from_bytes_until_nul(options.as_bytes())?;
        // SAFETY: Java has a reference, and the options outlive the call.
        let build = || unsafe { entry_points::clBuildProgram(program, 0, 0, options.as_ptr() as Word, 0, 0) };
        Ok(blocking::in_background(build))
    }
    fn programDevices(program: u64) -> JLongArray<'a> {
        // SAFETY: Java has a reference.
        let devices = programs::devices(unsafe { Handle::new(program) });
        long_array(jni, &devices.iter().map(|&it| it as i64).collect::<Vec<_>>())
    }
    fn buildLog(program: u64, device: u64) -> JString<'a> {
        // SAFETY: likewise.
        jni.with_env(|env| Ok(env.new_string(programs::log(unsafe { Handle::new(program) }, device))?))
    }
    fn releaseProgram(program: u64) -> () {
        // SAFETY: Java gives its reference up.
        Ok(drop(unsafe { Owned::<Program>::new(program) }))
    }

    fn errorName(code: i32) -> JString<'a> { jni.with_env(|env| Ok(env.new_string(error_text(code))?)) }
}

pub(super) fn description(queue: &Queue) -> u64 {
    let order = if queue.is_in_order() { wire::IS_IN_ORDER } else { 0 };
    let profiling = if queue.is_profiled() { wire::IS_PROFILED } else { 0 };
    u64::from(queue.serial) << 32 | u64::from(order | profiling)
}
