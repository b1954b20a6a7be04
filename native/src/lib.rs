//! The native half of Clarion. To follow an event callback, read `opencl/events.rs`, `trampolines.rs`,
//! `callback.rs`, then `jvm/crossing.rs` or `mail.rs`. `bindings.rs` lists all that Java can call.

mod bindings;
mod boundary;
mod callback;
mod courier;
mod jvm;
mod mail;
mod message;
mod observe;
mod opencl;
mod os;
mod service;
mod thread;
mod tickets;
mod trampolines;
mod watcher;
mod wire;

use std::ffi::c_void;

use jni::sys::{JNI_ERR, JNI_VERSION_1_8, JavaVM, jint};

/// Binds the installer's natives. This is the library's only export.
///
/// # Safety
/// For the JVM to call, with itself.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn JNI_OnLoad(vm: *mut JavaVM, _reserved: *mut c_void) -> jint {
    // SAFETY: the JVM passes itself.
    let bound = boundary::contain(|| unsafe { jvm::remember(vm) }.map(bindings::bind_installer));
    if matches!(bound, Some(Some(Ok(())))) { JNI_VERSION_1_8 } else { JNI_ERR }
}
