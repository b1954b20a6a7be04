//! The little of JVMTI that Clarion uses. The numbers and layouts are those of jvmti.h.

use std::ffi::c_void;
use std::ptr::null_mut;

use jni::sys::jobject;
use once_cell::sync::OnceCell;

use crate::boundary::Result;
use crate::vm;

const VERSION_1: i32 = 0x3001_0000;
const ENABLE: i32 = 1;
const EVENT_VM_DEATH: i32 = 51;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Jvmti(&'static &'static Functions);

/// The start of `jvmtiInterface_1`: functions 2, 18 and 122.
#[repr(C)]
struct Functions {
    _first: usize,
    set_event_notification_mode: unsafe extern "C" fn(Jvmti, i32, i32, *mut c_void, ...) -> i32,
    _from_3: [usize; 15],
    get_current_thread: unsafe extern "system" fn(Jvmti, *mut jobject) -> i32,
    _from_19: [usize; 103],
    set_event_callbacks: unsafe extern "system" fn(Jvmti, *const Callbacks, i32) -> i32,
}

/// The start of `jvmtiEventCallbacks`.
#[repr(C)]
struct Callbacks {
    _vm_init: usize,
    vm_death: extern "system" fn(Jvmti, *mut c_void),
}

/// Each `GetEnv` makes a new environment, so this one is kept.
static JVMTI: OnceCell<Jvmti> = OnceCell::new();

pub fn listen_for_death(vm_death: extern "system" fn(Jvmti, *mut c_void)) -> Result<()> {
    let environment = vm::interface(VERSION_1).ok_or("this JVM has no JVMTI")?;
    // SAFETY: an environment starts with its function table, and is never disposed of.
    let jvmti = *JVMTI.get_or_init(|| Jvmti(unsafe { &*environment.cast() }));
    let callbacks = Callbacks { _vm_init: 0, vm_death };
    // SAFETY: the JVM copies the callbacks.
    let errors = unsafe {
        [
            (jvmti.0.set_event_callbacks)(jvmti, &callbacks, size_of::<Callbacks>() as i32),
            (jvmti.0.set_event_notification_mode)(jvmti, ENABLE, EVENT_VM_DEATH, null_mut()),
        ]
    };
    if errors == [0, 0] { Ok(()) } else { Err(format!("JVMTI refuses the VMDeath event: errors {errors:?}").into()) }
}

/// A local reference to the calling thread, or null. Unlike `Thread.currentThread()`, it needs no room on the stack.
pub fn current_thread() -> jobject {
    let mut thread = null_mut();
    // SAFETY: the call only writes `thread`, and refuses a thread that is not attached.
    JVMTI.get().inspect(|&&jvmti| _ = unsafe { (jvmti.0.get_current_thread)(jvmti, &mut thread) });
    thread
}
