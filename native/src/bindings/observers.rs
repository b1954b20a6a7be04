//! The natives of `org.lwjgl.clarion.Native` for hooks, statistics and the timeline.

use super::prelude::*;
use crate::boundary::Result;
use crate::jvm::handlers;
use crate::observe::{clock, counters, diagnostics, hooks, labels, recorder};

pub fn table() -> Vec<Native> {
    natives! { jni;
        fn startClock(java_nanos: u64) -> () { Ok(clock::start(java_nanos)) }
        fn now() -> u64 { Ok(clock::now()) }
        fn statistics() -> JLongArray<'a> { long_array(jni, &counters::snapshot()) }
        fn setDiagnostics(on: bool) -> () { Ok(diagnostics::switch(on)) }
        fn label(name: JString<'a>) -> u32 { Ok(labels::add(text(jni, &name)?)) }

        fn startTrace(path: JString<'a>) -> () { recorder::start(&text(jni, &path)?) }
        fn stopTrace() -> () { recorder::stop() }
        fn openFeed(thread_name: JString<'a>) -> () { Ok(recorder::open_feed(current(), text(jni, &thread_name)?)) }
        fn drained(began: u64, count: u32) -> () { Ok(recorder::drained(current(), began, count)) }

        fn setNativeHook(id: i32, function: u64, argument: u64) -> u64 {
            // SAFETY: the user vouches for the function and its argument, as `Hook.set` says.
            unsafe {
                let function = std::mem::transmute::<u64, Option<hooks::Function>>(function);
                hooks::set_native(id, function.ok_or("a hook's function cannot be null")?, argument)
            }
        }
        fn setListener(id: i32, listener: JObject<'a>) -> u64 {
            hooks::set_listener(id, handlers::hold(jni, current(), &listener)?)
        }
        fn clearHook(id: i32) -> () { hooks::clear(id) }
        fn getHook(id: i32) -> JLongArray<'a> {
            hooks::get(id)?.map_or(Ok(JLongArray::null()), |hook| long_array(jni, &hook.map(|it| it as i64)))
        }
        fn isHookLive(serial: u64) -> bool { Ok(hooks::is_live(serial)) }
    }
}

fn text(jni: Jni, string: &JString) -> Result<String> {
    jni.with_env(|env| Ok(string.try_to_string(env)?))
}
