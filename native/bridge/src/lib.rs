//! Clarion's native library, where the JVM meets the engine. To follow a stock handler, read `events.rs`,
//! `trampolines.rs` and `delivery.rs`; for a mailbox's, `waits.rs` and `drain.rs`. `bindings/` lists all that Java can
//! call.

mod away;
mod bindings;
mod courier;
mod delivery;
mod drain;
mod events;
mod gl_entry_points;
mod host;
mod java;
mod mail;
mod message;
mod native_handlers;
mod observe;
mod registration;
mod slots;
mod thread;
mod tickets;
mod trampolines;
mod waits;
mod wire;

use std::ffi::c_void;

use jni::sys::{JNI_ERR, JNI_VERSION_1_8, JavaVM, jint};

/// Binds the native that starts the runtime. This is the library's only export.
///
/// # Safety
/// For the JVM to call, with itself.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn JNI_OnLoad(vm: *mut JavaVM, _reserved: *mut c_void) -> jint {
    // SAFETY: the JVM passes itself.
    let bound = clarion_core::contain(|| unsafe { clarion_jvm::vm::remember(vm) }.map(bindings::bind_bootstrap));
    if matches!(bound, Some(Some(Ok(())))) { JNI_VERSION_1_8 } else { JNI_ERR }
}
