//! The natives of `org.lwjgl.clarion.Native` for the driver's functions and objects.

use std::ffi::CStr;

use clarion_jvm::driver_calls;
use clarion_opencl::answers::{self, Topic};
use clarion_opencl::handle::{Handle, Owned, Program};
use clarion_opencl::{contexts, driver, entry_points, error_text, programs, transfers, user_events};
use jni::jni_str;
use jni::signature::RuntimeFieldSignature;

use super::prelude::*;
use crate::wire;

natives! {
    pub mod rows(jni);

    /// The OpenCL functions that Clarion itself calls, with spaces between them.
    fn functionNames() -> JString<'a> { jni.with_env(|env| Ok(env.new_string(driver::NAMES.join(" "))?)) }
    /// The address that LWJGL is to call in place of the one that it found.
    fn entryPoint(name: JString<'a>, found: u64) -> u64 {
        // SAFETY: LWJGL found the function under this name, and never unloads its library.
        Ok(unsafe { entry_points::address_for(&text(jni, &name)?, found as usize) } as u64)
    }
    /// Comes before the OpenCL library is loaded, which may take signals.
    fn enterDriver() -> () { Ok(driver_calls::enter(&current().visitor)) }
    fn leaveDriver() -> () { Ok(driver_calls::leave(&current().visitor)) }

    /// Releases the game's last reference to an event of no queue. Returns the OpenCL error code.
    fn releaseUserEvent(event: u64) -> i32 {
        // SAFETY: Java has just counted that reference off.
        Ok(user_events::release_last(unsafe { Owned::new(event) }))
    }
    /// Has this thread's next transfer ask for an event, if it does not block and the game asks for none.
    fn wantTransferEvent() -> () { Ok(transfers::want_event()) }
    /// That event, which Java owns from here on; 0 if none was wanted.
    fn takeTransferEvent() -> u64 { Ok(transfers::take_event().map_or(0, Owned::into_id)) }
    /// Enqueues and flushes a marker, and returns its event for Java to own; 0 if that cannot be done now.
    fn mark(queue: u64, queue_serial: u32) -> u64 { Ok(transfers::mark(queue, queue_serial).map_or(0, Owned::into_id)) }
    /// Replaces the helper that a class of LWJGL's keeps in its field `util`. JNI does not mind that it is final.
    fn setHelper(owner: JClass<'a>, descriptor: JString<'a>, helper: JObject<'a>) -> () {
        let kind: RuntimeFieldSignature = text(jni, &descriptor)?.parse()?;
        let name = jni_str!("util");
        jni.with_env(|env| Ok(env.set_static_field(&owner, name, kind.field_signature(), (&helper).into())?))
    }
    fn addUnclaimedEvent(context: u64, queue: u64, event: u64, order: u64) -> () {
        Ok(contexts::add_unclaimed_event(context, queue, event, order))
    }
    /// The event's order; 0 if it is not unclaimed.
    fn claimEvent(context: u64, queue: u64, event: u64) -> u64 {
        Ok(contexts::claim_event(context, queue, event).unwrap_or(0))
    }

    /// Of a context that the game holds.
    fn contextSerial(context: u64) -> u32 { Ok(contexts::profile(context).serial) }
    /// Whether the object ended with the context of this serial, and only its answers are left.
    fn isGone(serial: u32, object: u64) -> bool { Ok(answers::are_all_that_is_left(serial, object)) }
    /// A query about an object that may be gone. Returns the OpenCL error code.
    fn ask(serial: u32, object: u64, topic: u32, device: u64, name: u32, room: u32, value: u64, size: u64) -> i32 {
        let topic = match topic {
            wire::ASK_EVENT => Topic::Event,
            wire::ASK_PROFILING => Topic::Profiling,
            wire::ASK_PROGRAM => Topic::Program,
            _ => Topic::Build(device),
        };
        // SAFETY: these are the arguments of the game's own query.
        Ok(unsafe { answers::ask(serial, object, topic, name, room as usize, value as *mut u8, size as *mut usize) })
    }
    /// Fills in the queued, submitted, start and end times. Returns the OpenCL error code.
    fn eventTimes(serial: u32, event: u64, into: JLongArray<'a>) -> i32 {
        // SAFETY: Java has checked that the event is alive, or else its answers.
        match unsafe { answers::times(serial, event) } {
            Ok(times) => jni.with_env(|env| Ok(into.set_region(env, 0, &times).map(|()| 0)?)),
            Err(error) => Ok(error),
        }
    }

    /// Returns the OpenCL error code. The next four take a program that this has retained.
    fn retainProgram(program: u64) -> i32 {
        // SAFETY: the game holds it.
        Ok(unsafe { Handle::<Program>::new(program) }.retain().map(Owned::into_id).err().unwrap_or(0))
    }
    fn buildProgram(program: u64, options: JString<'a>) -> i32 {
        let options = text(jni, &options)? + "\0";
        // SAFETY: Java has a reference.
        Ok(programs::build(unsafe { Handle::new(program) }, CStr::from_bytes_until_nul(options.as_bytes())?))
    }
    fn programDevices(program: u64) -> JLongArray<'a> {
        // SAFETY: likewise.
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
