//! The natives of LWJGL's two `CallbackUtil` classes, under their stock names and signatures.

use clarion_core::tag::Kind;

use super::prelude::*;
use crate::callback::Callback;
use crate::jvm::handlers;
use crate::opencl::function_address;
use crate::trampolines;

pub fn opencl() -> Vec<Native> {
    with_references(natives! { jni;
        fn getContextCallback() -> u64 { Ok(trampolines::context_error as *const () as u64) }
        fn getMemObjectDestructorCallback() -> u64 { Ok(trampolines::buffer_destructor as *const () as u64) }
        fn getProgramCallback() -> u64 { Ok(trampolines::program as *const () as u64) }
        fn getNativeKernelCallback() -> u64 { Ok(trampolines::native_kernel as *const () as u64) }
        fn getEventCallback() -> u64 { Ok(trampolines::event as *const () as u64) }
        fn getPrintfCallback() -> u64 { Ok(trampolines::printf as *const () as u64) }
        fn getLogMessageToSystemLogAPPLE() -> u64 { function_address(jni, "clLogMessagesToSystemLogAPPLE") }
        fn getLogMessageToStdoutAPPLE() -> u64 { function_address(jni, "clLogMessagesToStdoutAPPLE") }
        fn getLogMessageToStderrAPPLE() -> u64 { function_address(jni, "clLogMessagesToStderrAPPLE") }
    })
}

pub fn opengl() -> Vec<Native> {
    with_references(natives! { jni;
        fn getDebugCallbackKHR() -> u64 { Ok(trampolines::gl_debug as *const () as u64) }
        fn getDebugOutputCallbackARB() -> u64 { Ok(trampolines::gl_debug as *const () as u64) }
        fn getDebugOutputCallbackAMD() -> u64 { Ok(trampolines::gl_debug_amd as *const () as u64) }
    })
}

fn with_references(mut table: Vec<Native>) -> Vec<Native> {
    table.extend(natives! { jni;
        fn ncreateGlobalRef(handler: JObject<'a>) -> u64 { Ok(handlers::hold(jni, current(), &handler)?.token.0) }
        fn deleteGlobalRef(token: u64) -> () {
            // LWJGL deletes a context's error handler when Java's count reaches zero, which is too early.
            let belongs_to_context = |it: &Callback| it.slot.tag().kind() == Kind::ContextError && it.context() != 0;
            Callback::find(token).filter(|it| !belongs_to_context(it)).inspect(|it| it.cancel(current()));
            Ok(())
        }
    });
    table
}
