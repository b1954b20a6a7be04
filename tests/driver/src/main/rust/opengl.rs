//! Calls an OpenGL debug callback the way a driver with asynchronous output does.

use crate::abi::Opaque;
use std::{mem, ptr};

/// KHR_debug and ARB_debug_output share this shape.
type Khr = extern "system" fn(i32, i32, i32, i32, i32, *const u8, Opaque);
type Amd = extern "system" fn(i32, i32, i32, i32, *const u8, Opaque);

/// `fields` are the integers before the message, in the callback's order: five for KHR and ARB, four for AMD.
///
/// # Safety
/// `function` is a debug callback of the shape that `fields` selects.
pub unsafe fn send(function: usize, fields: &[i32], message: Option<&[u8]>, user: Opaque) {
    let message = message.map_or(ptr::null(), <[u8]>::as_ptr);
    match *fields {
        [source, kind, id, severity, length] => {
            // SAFETY: the caller's promise.
            let function = unsafe { mem::transmute::<usize, Khr>(function) };
            function(source, kind, id, severity, length, message, user);
        }
        [id, category, severity, length] => {
            // SAFETY: the caller's promise.
            let function = unsafe { mem::transmute::<usize, Amd>(function) };
            function(id, category, severity, length, message, user);
        }
        _ => panic!("no debug callback takes {} integers", fields.len()),
    }
}
