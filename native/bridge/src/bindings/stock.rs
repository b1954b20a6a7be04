//! The natives of LWJGL 2's that Clarion takes over, under their stock names and signatures.

use clarion_core::slot::Start;
use clarion_core::tag::{Kind, Role, Tag};
use clarion_core::token::Token;
use clarion_jvm::handlers;
use jni::objects::JValue;
use jni::strings::JNIStr;
use jni::{jni_sig, jni_str};

use super::prelude::*;
use crate::slots::{Callback, Entry, Payload};
use crate::{registration, trampolines, wire};

natives! {
    pub mod opencl(jni);

    fn getContextCallback() -> u64 { Ok(trampolines::context_error as *const () as u64) }
    fn getMemObjectDestructorCallback() -> u64 { Ok(trampolines::buffer_destructor as *const () as u64) }
    fn getProgramCallback() -> u64 { Ok(trampolines::program as *const () as u64) }
    fn getNativeKernelCallback() -> u64 { Ok(trampolines::native_kernel as *const () as u64) }
    fn getEventCallback() -> u64 { Ok(trampolines::event as *const () as u64) }
    fn getPrintfCallback() -> u64 { Ok(trampolines::printf as *const () as u64) }
    fn getLogMessageToSystemLogAPPLE() -> u64 { function_address(jni, "clLogMessagesToSystemLogAPPLE") }
    fn getLogMessageToStdoutAPPLE() -> u64 { function_address(jni, "clLogMessagesToStdoutAPPLE") }
    fn getLogMessageToStderrAPPLE() -> u64 { function_address(jni, "clLogMessagesToStderrAPPLE") }

    fn ncreateGlobalRef(handler: JObject<'a>) -> u64 {
        let slot = registration::reserve(jni, current())?;
        handlers::set_handler(jni, slot.0.token.index(), &handler);
        Ok(slot.arm(current(), Entry::new(Tag::new(Kind::Event, Role::Parked), Payload::default()), Start::Armed).token.0)
    }
    fn deleteGlobalRef(token: u64) -> () {
        // LWJGL deletes a context's error handler when Java's count reaches zero, which is too early.
        let belongs_to_context = |it: &Callback| it.slot.tag().kind() == Kind::ContextError && it.slot.owner() != 0;
        Callback::find(Token(token)).filter(|it| !belongs_to_context(it)).inspect(|it| it.cancel(current()));
        Ok(())
    }
}

// One for each class, in the order that `bindOpenGl` expects.
natives! {
    pub mod opengl(jni);

    fn deleteGlobalRef(reference: u64) -> () {
        let arguments = [JValue::Long(reference as i64)];
        let told = jni.with_env(|env| {
            Ok(env.call_static_method(DEBUG_OUTPUT, jni_str!("deleted"), jni_sig!("(J)V"), &arguments).map(drop)?)
        });
        // SAFETY: LWJGL made the global reference, and is giving it up.
        unsafe { (jni.functions().DeleteGlobalRef)(jni.raw(), reference as _) };
        told
    }
    fn nglDebugMessageCallback(callback: u64, data: u64, function: u64) -> () {
        set_debug_handler(jni, wire::GL_KHR, [callback, data, function])
    }
    fn nglDebugMessageCallbackARB(callback: u64, data: u64, function: u64) -> () {
        set_debug_handler(jni, wire::GL_ARB, [callback, data, function])
    }
    fn nglDebugMessageCallbackAMD(callback: u64, data: u64, function: u64) -> () {
        set_debug_handler(jni, wire::GL_AMD, [callback, data, function])
    }
}

const DEBUG_OUTPUT: &JNIStr = jni_str!("org/lwjgl/opengl/ClarionDebugOutput");

fn set_debug_handler(jni: Jni, extension: u32, words: [u64; 3]) -> Result<()> {
    let [callback, data, function] = words.map(|word| JValue::Long(word as i64));
    let arguments = [JValue::Int(extension as i32), callback, data, function];
    jni.with_env(|env| {
        Ok(env.call_static_method(DEBUG_OUTPUT, jni_str!("set"), jni_sig!("(IJJJ)V"), &arguments).map(drop)?)
    })
}

fn function_address(jni: Jni, symbol: &str) -> Result<u64> {
    jni.with_env(|env| {
        let (class, symbol) = (jni_str!("org/lwjgl/opencl/CL"), env.new_string(symbol)?);
        let (name, signature) = (jni_str!("getFunctionAddress"), jni_sig!("(Ljava/lang/String;)J"));
        Ok(env.call_static_method(class, name, signature, &[JValue::Object(&symbol)])?.j()? as u64)
    })
}
