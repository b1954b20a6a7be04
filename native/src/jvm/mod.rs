//! The one way into the JVM: enough stack, the shutdown gate, and a daemon attachment that lasts the thread's life.

pub mod companion;
pub mod crossing;
pub mod handlers;
pub mod shutdown;

use std::cell::Cell;
use std::ffi::{CString, c_void};
use std::ptr::null_mut;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicPtr, AtomicU32};

use jni::sys::{JNI_OK, JNI_VERSION_1_8, JNIEnv, JNIInvokeInterface__1_4, JavaVM, JavaVMAttachArgs};

use crate::boundary::Jni;
use crate::thread::Thread;
use crate::wire;
use shutdown::GATE;

/// HotSpot keeps about 100 KiB of a stack for its guard and shadow pages. The rest is for the handler.
const STACK_NEEDED: usize = 160 * 1024;
/// A Java thread may hold locks and an OpenGL context, so it keeps its callbacks until it is about to overflow.
const STACK_NEEDED_BY_JAVA: usize = 116 * 1024;

static VM: AtomicPtr<JavaVM> = AtomicPtr::new(null_mut());
static DRIVER_THREADS: AtomicU32 = AtomicU32::new(0);

/// Proof that the thread is attached and inside the gate.
#[derive(Clone, Copy)]
pub struct Jvm<'a> {
    pub jni: Jni,
    pub thread: &'a Thread,
}

#[derive(Default)]
pub struct Attachment {
    /// The environment of Clarion's own attachment. Only ever compared: other code may have detached the thread.
    env: Cell<Option<*mut JNIEnv>>,
    /// Set on Clarion's own threads, which do not count as a driver's.
    pub own_name: Cell<Option<&'static str>>,
}

/// # Safety
/// `vm` must be the running JVM, and the calling thread attached to it.
pub unsafe fn remember(vm: *mut JavaVM) -> Option<Jni> {
    VM.store(vm, Relaxed);
    current_jni()
}

/// Runs `work` inside the JVM. `None` if the JVM has shut down, or cannot take this thread now.
#[inline(always)]
pub fn enter<R: Send>(thread: &Thread, work: impl FnOnce(Jvm) -> R + Send) -> Option<R> {
    if thread.stack_left() < STACK_NEEDED {
        match current_jni() {
            Some(_) if thread.stack_left() >= STACK_NEEDED_BY_JAVA => {}
            // Handlers that recurse. They may hold a lock that a companion would wait for, and would use up its stack.
            Some(_) if thread.shared.in_jvm.is_inside() => return None,
            _ => return companion::run(thread, work),
        }
    }
    let _inside = GATE.enter(&thread.shared.in_jvm)?;
    // Asked for every time: a cached environment crashes once other native code has detached the thread.
    let jni = current_jni().or_else(|| attach(thread))?;
    Some(work(Jvm { jni, thread }))
}

/// Undoes Clarion's own attachment of an ending thread. After shutdown that would block forever, so it is skipped.
pub fn detach(thread: &Thread) {
    let Some(own) = thread.attachment.env.get() else { return };
    if let Some(_inside) = GATE.enter(&thread.shared.in_jvm)
        && current_jni().map(Jni::raw) == Some(own)
    {
        // SAFETY: Clarion attached this thread, and a thread that ends has no Java frames.
        unsafe { (functions().DetachCurrentThread)(VM.load(Relaxed)) };
    }
    if thread.attachment.own_name.get().is_none() {
        DRIVER_THREADS.fetch_sub(1, Relaxed);
    }
}

/// Whether the calling thread is in the JVM only because Clarion attached it.
pub fn is_own_attachment(jni: Jni, thread: &Thread) -> bool {
    thread.attachment.env.get() == Some(jni.raw())
}

pub fn attached_driver_threads() -> u32 {
    DRIVER_THREADS.load(Relaxed)
}

/// An address inside the JVM's own library.
#[cfg(unix)]
pub fn code_address() -> usize {
    functions().GetEnv as usize
}

#[cold]
fn attach(thread: &Thread) -> Option<Jni> {
    static NAMED: AtomicU32 = AtomicU32::new(0);
    let own_name = thread.attachment.own_name.get();
    let name = own_name.map_or_else(|| format!("Clarion driver {}", NAMED.fetch_add(1, Relaxed) + 1), String::from);
    let name = CString::new(name).ok()?;
    let mut options = JavaVMAttachArgs { version: JNI_VERSION_1_8, name: name.as_ptr().cast_mut(), group: null_mut() };
    let mut env = null_mut();
    // SAFETY: the pointers are valid for the call. The `jni` crate attaches no daemons, and others block the exit.
    unsafe { (functions().AttachCurrentThreadAsDaemon)(VM.load(Relaxed), &mut env, (&raw mut options).cast()) };
    let jni = current_jni()?;
    if thread.attachment.env.replace(Some(jni.raw())).is_none() && own_name.is_none() {
        DRIVER_THREADS.fetch_add(1, Relaxed);
    }
    crossing::call(Jvm { jni, thread }, wire::ADOPT_THREAD, 0, [0; 4]);
    Some(jni)
}

#[inline]
fn current_jni() -> Option<Jni> {
    // SAFETY: `GetEnv` gave the calling thread's environment.
    interface(JNI_VERSION_1_8).map(|env| unsafe { Jni::new(env.cast()) })
}

#[inline]
fn interface(version: i32) -> Option<*mut c_void> {
    let mut env = null_mut();
    // SAFETY: any thread may ask, attached or not.
    (unsafe { (functions().GetEnv)(VM.load(Relaxed), &mut env, version) } == JNI_OK).then_some(env)
}

#[inline]
fn functions() -> &'static JNIInvokeInterface__1_4 {
    // SAFETY: `JNI_OnLoad` stored the JVM before anything else here could run, and its table is static.
    unsafe { &(**VM.load(Relaxed)).v1_4 }
}
