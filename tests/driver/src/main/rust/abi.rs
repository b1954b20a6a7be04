//! OpenCL's codes, and its ways to pass lists and answers.

use std::{ptr, slice};

/// A pointer that the driver only passes on, such as `user_data`.
pub type Opaque = usize;
/// An optional result parameter.
pub type Out<'a, T> = Option<&'a mut T>;

pub const SUCCESS: i32 = 0;
pub const FAILED_WAIT_LIST: i32 = -14;
pub const INVALID_VALUE: i32 = -30;
pub const INVALID_OPERATION: i32 = -59;

pub const COMPLETE: i32 = 0;
pub const SUBMITTED: i32 = 2;

pub fn put<T>(out: Out<T>, value: T) {
    if let Some(out) = out {
        *out = value;
    }
}

/// Turns a body that may use `?` into a status code.
#[inline]
pub fn code(body: impl FnOnce() -> Result<(), i32>) -> i32 {
    body().err().unwrap_or(SUCCESS)
}

/// Turns a body that may use `?` into a handle and its `errcode_ret`.
pub fn created<T>(error: Out<i32>, body: impl FnOnce() -> Result<T, i32>) -> Option<T> {
    let result = body();
    put(error, result.as_ref().err().copied().unwrap_or(SUCCESS));
    result.ok()
}

/// # Safety
/// `items` is null, or points at `count` values that outlive the result.
pub unsafe fn list<'a, T>(items: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    if items.is_null() { &[] } else { unsafe { slice::from_raw_parts(items, count) } }
}

/// Where a `clGet*Info` call wants its answer.
pub struct Answer<'a> {
    pub room: usize,
    pub value: *mut u8,
    pub size: Out<'a, usize>,
}

impl Answer<'_> {
    #[inline]
    pub fn of<T: Copy>(self, value: T) -> Result<(), i32> {
        self.all(&[value])
    }

    pub fn text(self, text: &str) -> Result<(), i32> {
        self.all(format!("{text}\0").as_bytes())
    }

    #[inline]
    fn all<T: Copy>(self, values: &[T]) -> Result<(), i32> {
        let size = size_of_val(values);
        put(self.size, size);
        if self.value.is_null() {
            return Ok(());
        }
        if self.room < size {
            return Err(INVALID_VALUE);
        }
        // SAFETY: the application gave `room` writable bytes at `value`.
        unsafe { ptr::copy_nonoverlapping(values.as_ptr().cast(), self.value, size) };
        Ok(())
    }
}

/// Exports a `clGet*Info` function whose body gets the leading arguments, the name asked for and an [`Answer`].
macro_rules! info {
    ($export:ident($($argument:ident: $type:ty),*) |$name:ident, $answer:ident| $body:expr) => {
        #[unsafe(no_mangle)]
        unsafe extern "system" fn $export(
            $($argument: $type,)* $name: u32, room: usize, value: *mut u8, size: $crate::abi::Out<usize>,
        ) -> i32 {
            let $answer = $crate::abi::Answer { room, value, size };
            $crate::abi::code(|| $body)
        }
    };
}
pub(crate) use info;
