//! The natives of `dev.clarion.driver.Natives`. Handles and crews cross as `long`.

use crate::buffer::Buffer;
use crate::context::Context;
use crate::event::Event;
use crate::object::{DEAD_USES, Handle, Kind};
use crate::program::Program;
use crate::queue::Queue;
use crate::threads::{self, Crew};
use crate::{calls, command, native_hook, opengl, script};
use jni_sys::{JNIEnv, JavaVM, jbyteArray, jclass, jintArray};
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

macro_rules! natives {
    ($(fn $name:ident($env:pat $(, $argument:ident: $type:ty)*) $(-> $result:ty)? $body:block)*) => {$(
        #[unsafe(export_name = concat!("Java_dev_clarion_driver_Natives_", stringify!($name)))]
        unsafe extern "system" fn $name($env: *mut JNIEnv, _: jclass $(, $argument: $type)*) $(-> $result)? $body
    )*};
}

/// Copies a Java array, or gives `None` for null.
macro_rules! copy {
    ($env:ident, $array:ident, $region:ident) => {
        // SAFETY: `env` is this thread's, and the array has the type that Java declares.
        (!$array.is_null()).then(|| unsafe {
            let length = ((**$env).v1_1.GetArrayLength)($env, $array);
            let mut items = vec![0; length as usize];
            ((**$env).v1_1.$region)($env, $array, 0, length, items.as_mut_ptr().cast());
            items
        })
    };
}

fn alive_of<T: Kind>() -> usize {
    T::pool().lock().alive()
}

natives! {
    fn set(_, setting: i32, value: i32) {
        script::SETTINGS[setting as usize].store(value, Relaxed);
    }

    fn alive(_, kind: i32) -> i32 {
        let kinds =
            [alive_of::<Context>, alive_of::<Queue>, alive_of::<Event>, alive_of::<Buffer>, alive_of::<Program>];
        kinds[kind as usize]() as i32
    }

    fn deadUses(_) -> u64 {
        DEAD_USES.load(Relaxed)
    }

    fn calls(_, call: i32) -> u64 {
        calls::COUNTS[call as usize].load(Relaxed)
    }

    fn cancelAll(_) {
        command::cancel_all();
    }

    fn nativeHook(_, variant: i32) -> native_hook::Function {
        native_hook::VARIANTS[variant as usize]
    }

    fn joinAtExit(_) {
        threads::join_at_exit();
    }

    fn start(_, size: i32, stack: i32, fresh: bool) -> &'static Crew {
        Crew::start(size as usize, stack as usize, fresh)
    }

    fn awaitIdle(_, crew: &'static Crew) {
        crew.wait();
    }

    fn join(_, crew: &'static Crew) {
        crew.join();
    }

    fn complete(_, crew: &'static Crew, status: i32) -> i32 {
        crew.share(command::take_ready(None), move |command| command.run(status)) as i32
    }

    fn runDeferred(_, crew: &'static Crew) -> i32 {
        crew.share(script::take_deferred(), |job| job()) as i32
    }

    fn reportError(env, crew: &'static Crew, context: Handle<Context>, text: jbyteArray, misplace: bool, times: i32) {
        let (text, held) = (copy!(env, text, GetByteArrayRegion), context.retain());
        crew.repeat(times, move || held.get().report_error(text.as_deref(), misplace));
    }

    fn print(env, crew: &'static Crew, context: Handle<Context>, text: jbyteArray, length: u32, times: i32) {
        let (text, held) = (copy!(env, text, GetByteArrayRegion), context.retain());
        crew.repeat(times, move || held.get().print(text.as_deref(), length));
    }

    fn debug(env, crew: &'static Crew, function: usize, user: usize, fields: jintArray, text: jbyteArray, times: i32) {
        let fields = copy!(env, fields, GetIntArrayRegion).unwrap_or_default();
        let text = copy!(env, text, GetByteArrayRegion);
        // SAFETY: Java passes a callback of the shape that it chose the fields for.
        crew.repeat(times, move || unsafe { opengl::send(function, &fields, text.as_deref(), user) });
    }

    fn detach(env, crew: &'static Crew) {
        let mut vm = ptr::null_mut();
        // SAFETY: `env` is this thread's.
        unsafe { ((**env).v1_1.GetJavaVM)(env, &mut vm) };
        let vm = vm as usize;
        // SAFETY: the JavaVM lasts as long as the process, and any thread may ask to be detached.
        crew.repeat(1, move || unsafe {
            ((**(vm as *mut JavaVM)).v1_1.DetachCurrentThread)(vm as *mut JavaVM);
        });
    }
}

#[cfg(unix)]
natives! {
    fn takeFaults(_, taker: i32) {
        crate::process::take_faults(taker as usize);
    }

    fn isInFront(_, taker: i32) -> bool {
        crate::process::is_in_front(taker as usize)
    }

    fn crash(_) {
        crate::process::crash();
    }

    fn sayAtExit(_) {
        crate::process::say_at_exit();
    }
}
