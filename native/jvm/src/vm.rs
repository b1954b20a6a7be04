//! The running JVM, and its invocation interface.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use jni::Env;
use jni::objects::{Global, JObject};
use jni::sys::{JNI_OK, JNI_VERSION_1_8, JNIInvokeInterface__1_4, JavaVM, JavaVMAttachArgs};
use once_cell::sync::OnceCell;

use crate::boundary::{Jni, Result};

static VM: AtomicPtr<JavaVM> = AtomicPtr::new(null_mut());
static GROUP: OnceCell<Global<JObject<'static>>> = OnceCell::new();

/// Comes before all else in this crate.
///
/// # Safety
/// `vm` must be the running JVM.
pub unsafe fn remember(vm: *mut JavaVM) -> Option<Jni> {
    VM.store(vm, Relaxed);
    current_jni()
}

/// Has the threads that Clarion attaches join this `ThreadGroup`, and not the game's.
pub fn use_group(env: &mut Env, group: &JObject) -> Result<()> {
    GROUP.get_or_try_init(|| env.new_global_ref(group))?;
    Ok(())
}

/// `None` if the calling thread is not attached.
#[inline]
pub(crate) fn current_jni() -> Option<Jni> {
    // SAFETY: `GetEnv` gave the calling thread's environment.
    interface(JNI_VERSION_1_8).map(|env| unsafe { Jni::new(env.cast()) })
}

#[inline]
pub(crate) fn interface(version: i32) -> Option<*mut c_void> {
    let mut env = null_mut();
    // SAFETY: any thread may ask, attached or not.
    (unsafe { (functions().GetEnv)(VM.load(Relaxed), &mut env, version) } == JNI_OK).then_some(env)
}

/// `None` if the JVM cannot take the thread now, as when its heap is full.
pub(crate) fn attach_as_daemon(name: &CStr) -> Option<Jni> {
    let group = GROUP.get().map_or(null_mut(), |group| group.as_raw());
    let mut options = JavaVMAttachArgs { version: JNI_VERSION_1_8, name: name.as_ptr().cast_mut(), group };
    let mut env = null_mut();
    // SAFETY: the pointers are valid for the call. The `jni` crate attaches no daemons, and others block the exit.
    unsafe { (functions().AttachCurrentThreadAsDaemon)(VM.load(Relaxed), &mut env, (&raw mut options).cast()) };
    current_jni()
}

/// # Safety
/// No [`Jni`] of the calling thread may be used afterwards.
pub(crate) unsafe fn detach() {
    // SAFETY: as the caller promises. The JVM refuses a thread that has Java frames.
    unsafe { (functions().DetachCurrentThread)(VM.load(Relaxed)) };
}

/// An address inside the JVM's own library.
#[cfg(unix)]
pub(crate) fn code_address() -> usize {
    functions().GetEnv as usize
}

#[inline]
fn functions() -> &'static JNIInvokeInterface__1_4 {
    // SAFETY: `remember` stored the JVM before anything else here could run, and its table is static.
    unsafe { &(**VM.load(Relaxed)).v1_4 }
}
