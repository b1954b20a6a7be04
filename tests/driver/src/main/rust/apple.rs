//! Apple's extensions. Each logger prints its own name before the message, so that a test can tell them apart.

use crate::abi::Opaque;
use crate::buffer::{Buffer, OnDestroy, clSetMemObjectDestructorCallback};
use crate::object::Raw;
use std::ffi::{CStr, c_char};

macro_rules! loggers {
    ($($export:ident => $print:ident),*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "system" fn $export(message: *const c_char, _: Opaque, _: usize, _: Opaque) {
            // SAFETY: a context's error message is null or terminated.
            let message = if message.is_null() { c"" } else { unsafe { CStr::from_ptr(message) } };
            $print!("{}: {}", stringify!($export), message.to_string_lossy());
        }
    )*};
}
loggers!(
    clLogMessagesToSystemLogAPPLE => eprintln,
    clLogMessagesToStdoutAPPLE => println,
    clLogMessagesToStderrAPPLE => eprintln
);

#[unsafe(no_mangle)]
extern "system" fn clSetMemObjectDestructorAPPLE(raw: Raw<Buffer>, function: Option<OnDestroy>, data: Opaque) -> i32 {
    clSetMemObjectDestructorCallback(raw, function, data)
}
