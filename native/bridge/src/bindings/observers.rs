//! The natives of `org.lwjgl.clarion.Native` for hooks, statistics and the timeline.

use std::sync::atomic::Ordering::Relaxed;

use clarion_core::command::Span;
use clarion_jvm::handlers;
use clarion_opencl::observed::lives;
use clarion_trace::timeline::Record;
use clarion_trace::{clock, labels, report};

use super::prelude::*;
use crate::observe::{self, diagnostics, errors, hooks, timeline};
use crate::{drain, mail, registration};

natives! {
    pub mod rows(jni);

    fn startClock(java_nanos: u64) -> () { Ok(clock::start(java_nanos)) }
    fn now() -> u64 { Ok(clock::now()) }
    fn statistics() -> JLongArray<'a> {
        long_array(jni, &observe::statistics(drain::backlog(), mail::DROPPED_MESSAGES.load(Relaxed)))
    }
    fn setDiagnostics(on: bool) -> () { Ok(diagnostics::switch(on)) }
    fn label(name: JString<'a>) -> u32 { Ok(labels::add(text(jni, &name)?)) }

    fn startTrace(path: JString<'a>) -> () { timeline::start(&text(jni, &path)?) }
    fn stopTrace() -> () { timeline::stop() }
    fn openFeed(thread_name: JString<'a>) -> () { Ok(current().feed.open(current().number, text(jni, &thread_name)?)) }
    fn drained(began: u64, count: u32) -> () {
        Ok(timeline::record(current(), || Record::Drained { span: Span { began, ended: clock::now() }, count }))
    }
    fn markFrame() -> () { Ok(timeline::record(current(), || Record::Frame { at: clock::now() })) }
    fn nameQueue(serial: u32, name: JString<'a>) -> () { Ok(labels::name_queue(serial, text(jni, &name)?)) }

    fn reportErrors() -> () { Ok(errors::switch_on()) }
    /// `frames` has one on each line. Returns what is to be printed, which is mostly nothing.
    fn reportError(heading: JString<'a>, detail: JString<'a>, frames: JString<'a>) -> JString<'a> {
        let report = report::error(&text(jni, &heading)?, &text(jni, &detail)?, &text(jni, &frames)?);
        jni.with_env(|env| Ok(env.new_string(report)?))
    }
    /// LWJGL is about to release an object with its parent. Returns what `withdrawLeak` takes, or -1.
    fn reportLeak(object: u64) -> i32 { Ok(lives::note_going_with_parent(object).map_or(-1, |sort| sort as i32)) }
    fn noteLastRelease(object: u64) -> () { Ok(lives::note_last_release(object)) }
    fn withdrawLeak(sort: u32) -> () { Ok(lives::withdraw(sort as usize)) }

    fn setNativeHook(id: i32, function: u64, argument: u64) -> u64 {
        // SAFETY: the user vouches for the function and its argument, as `Hook.set` says.
        unsafe {
            let function = std::mem::transmute::<u64, Option<hooks::Function>>(function);
            hooks::set_native(id, function.ok_or("a hook's function cannot be null")?, argument)
        }
    }
    fn setListener(id: i32, listener: JObject<'a>) -> u64 {
        let slot = registration::reserve(jni, current())?.0;
        handlers::set_handler(jni, slot.token.index(), &listener);
        hooks::set_listener(id, slot)
    }
    fn clearHook(id: i32) -> () { hooks::clear(id) }
    fn getHook(id: i32) -> JLongArray<'a> {
        hooks::get(id)?.map_or(Ok(JLongArray::null()), |hook| long_array(jni, &hook.map(|it| it as i64)))
    }
    fn isHookLive(serial: u64) -> bool { Ok(hooks::is_live(serial)) }
}
