//! The natives of LWJGL's two `CallbackUtil` classes, under their stock names and signatures.

use clarion_core::slot::Start;
use clarion_core::tag::{Kind, Role, Tag};
use clarion_core::token::Token;
use clarion_jvm::handlers;
use clarion_jvm::natives::Native;
use jni::objects::JValue;
use jni::{jni_sig, jni_str};

use super::prelude::*;
use crate::slots::{Callback, Entry, Payload};
use crate::{registration, trampolines};

pub fn opencl() -> Vec<Native> {
    of_opencl::table().into_iter().chain(references::table()).collect()
}

pub fn opengl() -> Vec<Native> {
    of_opengl::table().into_iter().chain(references::table()).collect()
}

natives! {
    mod of_opencl(jni);

    fn getContextCallback() -> u64 { Ok(trampolines::context_error as *const () as u64) }
    fn getMemObjectDestructorCallback() -> u64 { Ok(trampolines::buffer_destructor as *const () as u64) }
    fn getProgramCallback() -> u64 { Ok(trampolines::program as *const () as u64) }
    fn getNativeKernelCallback() -> u64 { Ok(trampolines::native_kernel as *const () as u64) }
    fn getEventCallback() -> u64 { Ok(trampolines::event as *const () as u64) }
    fn getPrintfCallback() -> u64 { Ok(trampolines::printf as *const () as u64) }
    fn getLogMessageToSystemLogAPPLE() -> u64 { function_address(jni, "clLogMessagesToSystemLogAPPLE") }
    fn getLogMessageToStdoutAPPLE() -> u64 { function_address(jni, "clLogMessagesToStdoutAPPLE") }
    fn getLogMessageToStderrAPPLE() -> u64 { function_address(jni, "clLogMessagesToStderrAPPLE") }
}

natives! {
    mod of_opengl(jni);

    fn getDebugCallbackKHR() -> u64 { Ok(trampolines::gl_debug as *const () as u64) }
    fn getDebugOutputCallbackARB() -> u64 { Ok(trampolines::gl_debug as *const () as u64) }
    fn getDebugOutputCallbackAMD() -> u64 { Ok(trampolines::gl_debug_amd as *const () as u64) }
}

natives! {
    mod references(jni);

    fn ncreateGlobalRef(handler: JObject<'a>) -> u64 {
        let slot = registration::reserve(jni, current())?;
        handlers::set_handler(jni, slot.0.token.index(), &handler);
        Ok(slot.arm(current(), Entry::new(Tag::new(Kind::Event, Role::Parked), Payload::None), Start::Armed).token.0)
    }
    fn deleteGlobalRef(token: u64) -> () {
        // LWJGL deletes a context's error handler when Java's count reaches zero, which is too early.
        let belongs_to_context = |it: &Callback| it.slot.tag().kind() == Kind::ContextError && it.slot.owner() != 0;
        Callback::find(Token(token)).filter(|it| !belongs_to_context(it)).inspect(|it| it.cancel(current()));
        Ok(())
    }
}

fn function_address(jni: Jni, symbol: &str) -> Result<u64> {
    jni.with_env(|env| {
        let (class, symbol) = (jni_str!("org/lwjgl/opencl/CL"), env.new_string(symbol)?);
        let (name, signature) = (jni_str!("getFunctionAddress"), jni_sig!("(Ljava/lang/String;)J"));
        Ok(env.call_static_method(class, name, signature, &[JValue::Object(&symbol)])?.j()? as u64)
    })
}
