//! Closes the gate when the JVM dies. JVMTI's `VMDeath` is the one notice that `Runtime.halt` gives too, and it
//! comes after the shutdown hooks, which may still be waiting for callbacks.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::time::{Duration, Instant};

use clarion_core::gate::Gate;

use crate::boundary::{self, Result};
use crate::{observe, os, thread};

pub static GATE: Gate = Gate::new();

/// How long handlers that are running get to finish.
const GRACE: Duration = Duration::from_millis(200);

// From jvmti.h.
const JVMTI_VERSION_1: i32 = 0x3001_0000;
const JVMTI_ENABLE: i32 = 1;
const JVMTI_EVENT_VM_DEATH: i32 = 51;

type Jvmti = *const *const JvmtiFunctions;

/// The start of `jvmtiInterface_1`: functions 2 and 122.
#[repr(C)]
struct JvmtiFunctions {
    _first: usize,
    set_event_notification_mode: unsafe extern "C" fn(Jvmti, i32, i32, *mut c_void, ...) -> i32,
    _others: [usize; 119],
    set_event_callbacks: unsafe extern "system" fn(Jvmti, *const JvmtiCallbacks, i32) -> i32,
}

/// The start of `jvmtiEventCallbacks`.
#[repr(C)]
struct JvmtiCallbacks {
    _vm_init: usize,
    vm_death: extern "system" fn(Jvmti, *mut c_void),
}

pub fn listen_for_death() -> Result<()> {
    let jvmti: Jvmti = super::interface(JVMTI_VERSION_1).ok_or("this JVM has no JVMTI")?.cast();
    let callbacks = JvmtiCallbacks { _vm_init: 0, vm_death };
    // SAFETY: the layouts follow jvmti.h, and the JVM copies the callbacks.
    let errors = unsafe {
        [
            ((**jvmti).set_event_callbacks)(jvmti, &callbacks, size_of::<JvmtiCallbacks>() as i32),
            ((**jvmti).set_event_notification_mode)(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, null_mut()),
        ]
    };
    if errors == [0, 0] { Ok(()) } else { Err(format!("JVMTI refuses the VMDeath event: errors {errors:?}").into()) }
}

extern "system" fn vm_death(_: Jvmti, _jni: *mut c_void) {
    boundary::contain(|| {
        GATE.close();
        let (thread, deadline) = (thread::current(), Instant::now() + GRACE);
        while thread.others_are_in_jvm() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
        // Whoever is inside now never comes out. That includes this thread, if a handler called `System.exit`.
        os::guard_exit(thread::all().any(|any| any.in_jvm.is_inside()));
        observe::conclude();
    });
}
