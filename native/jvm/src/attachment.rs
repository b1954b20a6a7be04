//! Clarion's own attachment of a thread: as a daemon, for the rest of the thread's life.

use std::cell::Cell;
use std::ffi::CString;
use std::rc::Rc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::pool::Lease;
use jni::sys::JNIEnv;

use crate::boundary::Jni;
use crate::marks::{GATE, MARKS, Marks};
use crate::vm;

static DRIVER_THREADS: AtomicU32 = AtomicU32::new(0);

/// Detaches when dropped.
pub struct Attachment {
    pub marks: Lease<Marks>,
    /// Only ever compared: other code may have detached the thread.
    env: Cell<Option<*mut JNIEnv>>,
    /// Set on Clarion's own threads, which do not count as a driver's.
    pub own_name: Cell<Option<&'static str>>,
}

impl Attachment {
    pub fn new() -> Rc<Self> {
        Rc::new(Self { marks: MARKS.lease(), env: Cell::new(None), own_name: Cell::new(None) })
    }

    /// Call inside the gate.
    pub fn attach(self: &Rc<Self>) -> Option<Jni> {
        static NAMED: AtomicU32 = AtomicU32::new(0);
        let own_name = self.own_name.get();
        let name = own_name.map_or_else(|| format!("Clarion driver {}", NAMED.fetch_add(1, Relaxed) + 1), String::from);
        let jni = vm::attach_as_daemon(&CString::new(name).ok()?)?;
        if self.env.replace(Some(jni.raw())).is_none() && own_name.is_none() {
            DRIVER_THREADS.fetch_add(1, Relaxed);
        }
        #[cfg(unix)]
        early::detach_with_thread_locals(self.clone());
        Some(jni)
    }

    pub fn is(&self, jni: Jni) -> bool {
        self.env.get() == Some(jni.raw())
    }

    /// After shutdown detaching would block for ever, so it is skipped.
    fn detach(&self) {
        let Some(own) = self.env.take() else { return };
        if let Some(_inside) = GATE.enter(&self.marks.in_jvm)
            && vm::current_jni().map(Jni::raw) == Some(own)
        {
            // SAFETY: the thread is ending, and whatever still calls into Java on it attaches again.
            unsafe { vm::detach() };
        }
        if self.own_name.get().is_none() {
            DRIVER_THREADS.fetch_sub(1, Relaxed);
        }
    }
}

impl Drop for Attachment {
    fn drop(&mut self) {
        self.detach();
    }
}

/// macOS frees the JVM's thread-local variables before it runs the destructor of a later pthread key, and the JVM then
/// no longer knows the thread. The destructors of thread-local variables come first on every Unix.
#[cfg(unix)]
mod early {
    use super::{Attachment, Cell, Rc};

    struct Detacher(Cell<Option<Rc<Attachment>>>);

    thread_local!(static DETACHER: Detacher = const { Detacher(Cell::new(None)) });

    /// A thread that is past those destructors is detached when its attachment is dropped.
    pub fn detach_with_thread_locals(attachment: Rc<Attachment>) {
        let _ = DETACHER.try_with(|detacher| detacher.0.set(Some(attachment)));
    }

    impl Drop for Detacher {
        fn drop(&mut self) {
            self.0.take().inspect(|attachment| attachment.detach());
        }
    }
}

/// How many threads of drivers are attached.
pub fn attached_driver_threads() -> u32 {
    DRIVER_THREADS.load(Relaxed)
}
