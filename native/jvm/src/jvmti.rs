//! The little of JVMTI that Clarion uses. The numbers and layouts are those of jvmti.h.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

use jni::objects::JClass;
use jni::sys::jobject;
use once_cell::sync::OnceCell;

use crate::boundary::{Jni, Result};
use crate::vm;

const VERSION_1: i32 = 0x3001_0000;
const ENABLE: i32 = 1;
const EVENT_VM_DEATH: i32 = 51;
const EVENT_CLASS_FILE_LOAD: i32 = 54;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Jvmti(&'static &'static Functions);

/// The start of `jvmtiInterface_1`: functions 2, 18, 46, 49, 108 and 122.
#[repr(C)]
struct Functions {
    _first: usize,
    set_event_notification_mode: unsafe extern "C" fn(Jvmti, i32, i32, *mut c_void, ...) -> i32,
    _from_3: [usize; 15],
    get_current_thread: unsafe extern "system" fn(Jvmti, *mut jobject) -> i32,
    _from_19: [usize; 27],
    allocate: unsafe extern "system" fn(Jvmti, i64, *mut *mut u8) -> i32,
    _from_47: [usize; 2],
    get_class_status: unsafe extern "system" fn(Jvmti, jobject, *mut i32) -> i32,
    _from_50: [usize; 58],
    force_garbage_collection: unsafe extern "system" fn(Jvmti) -> i32,
    _from_109: [usize; 13],
    set_event_callbacks: unsafe extern "system" fn(Jvmti, *const Callbacks, i32) -> i32,
}

/// The start of `jvmtiEventCallbacks`.
#[repr(C)]
struct Callbacks {
    _vm_init: usize,
    vm_death: extern "system" fn(Jvmti, *mut c_void),
    _threads: [usize; 2],
    class_file_load: ClassFileLoad,
}

/// Takes the class that is being redefined, the loader, the name, the protection domain, the class file, and the place
/// for another.
pub type ClassFileLoad = unsafe extern "system" fn(
    Jvmti,
    Jni,
    jobject,
    jobject,
    *const c_char,
    jobject,
    i32,
    *const u8,
    *mut i32,
    *mut *mut u8,
);

/// Each `GetEnv` makes a new environment, so this one is kept.
static JVMTI: OnceCell<Jvmti> = OnceCell::new();

/// `class_file_load` is called only while [`listen_for_classes`] has it on.
pub fn listen(vm_death: extern "system" fn(Jvmti, *mut c_void), class_file_load: ClassFileLoad) -> Result<()> {
    let environment = vm::interface(VERSION_1).ok_or("this JVM has no JVMTI")?;
    // SAFETY: an environment starts with its function table, and is never disposed of.
    let jvmti = *JVMTI.get_or_init(|| Jvmti(unsafe { &*environment.cast() }));
    let callbacks = Callbacks { _vm_init: 0, vm_death, _threads: [0; 2], class_file_load };
    // SAFETY: the JVM copies the callbacks.
    let errors = unsafe {
        [
            (jvmti.0.set_event_callbacks)(jvmti, &callbacks, size_of::<Callbacks>() as i32),
            (jvmti.0.set_event_notification_mode)(jvmti, ENABLE, EVENT_VM_DEATH, null_mut()),
        ]
    };
    if errors == [0, 0] { Ok(()) } else { Err(format!("JVMTI refuses the VMDeath event: errors {errors:?}").into()) }
}

pub fn listen_for_classes(on: bool) -> Result<()> {
    let jvmti = *JVMTI.get().ok_or("JVMTI has not been started")?;
    // SAFETY: the event's callback is set.
    match unsafe { (jvmti.0.set_event_notification_mode)(jvmti, on.into(), EVENT_CLASS_FILE_LOAD, null_mut()) } {
        0 => Ok(()),
        error => Err(format!("JVMTI refuses the ClassFileLoadHook event: error {error}").into()),
    }
}

/// Whether the class's static initializer has run. Asking does not run it.
pub fn is_initialized(class: &JClass) -> bool {
    const INITIALIZED: i32 = 4;
    let mut status = 0;
    // SAFETY: the reference is to a class, and the call only writes `status`.
    JVMTI.get().inspect(|&&jvmti| _ = unsafe { (jvmti.0.get_class_status)(jvmti, class.as_raw(), &mut status) });
    status & INITIALIZED != 0
}

/// Unlike `System.gc()`, no option switches this off.
pub fn collect_garbage() {
    // SAFETY: any attached thread may call this.
    JVMTI.get().inspect(|&&jvmti| _ = unsafe { (jvmti.0.force_garbage_collection)(jvmti) });
}

impl Jvmti {
    /// A copy that the JVM will free.
    pub fn copy(self, bytes: &[u8]) -> Option<*mut u8> {
        let mut copy = null_mut();
        // SAFETY: on success the JVM has given room for that many bytes.
        unsafe {
            let is_made = (self.0.allocate)(self, bytes.len() as i64, &mut copy) == 0 && !copy.is_null();
            is_made.then(|| (copy.copy_from(bytes.as_ptr(), bytes.len()), copy).1)
        }
    }
}

/// A local reference to the calling thread, or null. Unlike `Thread.currentThread()`, it needs no room on the stack.
pub fn current_thread() -> jobject {
    let mut thread = null_mut();
    // SAFETY: the call only writes `thread`, and refuses a thread that is not attached.
    JVMTI.get().inspect(|&&jvmti| _ = unsafe { (jvmti.0.get_current_thread)(jvmti, &mut thread) });
    thread
}
