//! The benchmark's lower limit, `dev.clarion.bench.trial.Bare`: an upcall with no table, gate or exception check.

use jni_sys::{JNIEnv, JavaVM, jclass, jmethodID, jvalue};
use std::cell::Cell;
use std::ptr;
use std::sync::OnceLock;

unsafe extern "system" {
    fn clSetEventCallback(event: usize, trigger: i32, function: usize, data: usize) -> i32;
}

struct Target(*mut JavaVM, jclass, jmethodID);
// SAFETY: a JavaVM, a global reference and a method id are valid on every thread.
unsafe impl Send for Target {}
// SAFETY: as above.
unsafe impl Sync for Target {}

static TARGET: OnceLock<Target> = OnceLock::new();
thread_local!(static ENV: Cell<*mut JNIEnv> = const { Cell::new(ptr::null_mut()) });

extern "system" fn upcall(event: i64, status: i32, data: i64) {
    let &Target(vm, class, method) = TARGET.get().expect("set before the function is handed out");
    let mut env = ENV.get();
    if env.is_null() {
        // SAFETY: the JavaVM lasts as long as the process.
        unsafe { ((**vm).v1_4.AttachCurrentThreadAsDaemon)(vm, (&raw mut env).cast(), ptr::null_mut()) };
        ENV.set(env);
    }
    let arguments = [jvalue { j: event }, jvalue { i: status }, jvalue { j: data }];
    // SAFETY: this thread stays attached, and the arguments match the method's signature.
    unsafe { ((**env).v1_1.CallStaticVoidMethodA)(env, class, method, arguments.as_ptr()) };
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_clarion_bench_trial_Bare_nothing(_: *mut JNIEnv, _: jclass) -> usize {
    extern "system" fn nothing(_event: i64, _status: i32, _data: i64) {}
    nothing as *const () as usize
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_dev_clarion_bench_trial_Bare_jni(env: *mut JNIEnv, _: jclass, class: jclass) -> usize {
    let mut vm = ptr::null_mut();
    // SAFETY: `env` is this thread's, and `class` a live local reference.
    TARGET.get_or_init(|| unsafe {
        let jni = &(**env).v1_1;
        (jni.GetJavaVM)(env, &mut vm);
        let method = (jni.GetStaticMethodID)(env, class, c"fired".as_ptr(), c"(JIJ)V".as_ptr());
        Target(vm, (jni.NewGlobalRef)(env, class), method)
    });
    upcall as *const () as usize
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_dev_clarion_bench_trial_Bare_register(
    _: *mut JNIEnv,
    _: jclass,
    event: usize,
    function: usize,
    data: usize,
) -> i32 {
    // SAFETY: Java passes one of this driver's events, and an event callback.
    unsafe { clSetEventCallback(event, 0, function, data) }
}
