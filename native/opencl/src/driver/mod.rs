//! The driver's functions, at the addresses that the binding found. `opencl3` would load a second OpenCL library, which
//! need not be the same one, so only its constants and error names serve here.

pub mod handle;
pub mod nesting;
pub mod quirks;
pub mod row;
pub(crate) mod table;

use opencl3::error_codes::{CL_INVALID_OPERATION, CL_INVALID_VALUE, CL_SUCCESS};

pub(crate) use functions::*;
pub use row::types::{Id, Word};

pub type Outcome<T> = Result<T, i32>;
pub type EventCallback = unsafe extern "system" fn(event: Id, status: i32, user_data: u64);

/// The functions that Clarion calls and some binding does not look up.
pub const OWN_NEEDS: &str = "clSetContextDestructorCallback";

/// What a function gives that the OpenCL library lacks, or that Clarion fails in.
pub(crate) trait Failure {
    const FAILURE: Self;
}

impl Failure for i32 {
    const FAILURE: Self = CL_INVALID_OPERATION;
}

impl Failure for Id {
    const FAILURE: Self = 0;
}

impl Failure for Word {
    const FAILURE: Self = 0;
}

#[allow(non_snake_case, clippy::too_many_arguments)]
pub(crate) mod functions {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::Relaxed;

    use super::Failure;
    use super::row::types;

    macro_rules! functions {
        ($($name:ident($($argument:ident: $type:ident),*) -> $result:ident;)*) => {
            struct Addresses {
                $($name: AtomicUsize,)*
            }

            static ADDRESSES: Addresses = Addresses { $($name: AtomicUsize::new(0),)* };

            /// # Safety
            /// `address` must be that of the OpenCL function with this name, for the life of the process.
            pub unsafe fn learn(name: &str, address: usize) {
                match name {
                    $(stringify!($name) => ADDRESSES.$name.store(address, Relaxed),)*
                    _ => {}
                }
            }

            $(#[inline]
            pub unsafe fn $name($($argument: types::$type),*) -> types::$result {
                type Function = unsafe extern "system" fn($(types::$type),*) -> types::$result;
                // SAFETY: OpenCL gives the function this type, and 0 becomes `None`. The caller follows OpenCL's rules.
                unsafe {
                    std::mem::transmute::<usize, Option<Function>>(ADDRESSES.$name.load(Relaxed))
                        .map_or(Failure::FAILURE, |function| function($($argument),*))
                }
            })*
        };
    }

    super::table::for_each_function!(functions);
}

#[inline]
pub(crate) fn check(code: i32) -> Outcome<()> {
    if code == CL_SUCCESS { Ok(()) } else { Err(code) }
}

/// One number for Clarion's own use from `ask`, which passes the last three arguments on to a `clGet*Info`.
#[inline]
pub(crate) fn number<T: Copy + Default>(ask: impl FnOnce(usize, Word, Word) -> i32) -> Outcome<T> {
    let mut value = T::default();
    check(nesting::quietly(|| ask(size_of::<T>(), &raw mut value as Word, 0)))?;
    Ok(value)
}

/// An array or a text, likewise.
pub(crate) fn list<T: Copy + Default>(ask: impl Fn(usize, Word, Word) -> i32) -> Outcome<Vec<T>> {
    let mut size: usize = 0;
    check(nesting::quietly(|| ask(0, 0, &raw mut size as Word)))?;
    let mut list = vec![T::default(); size.div_ceil(size_of::<T>())];
    if size > 0 {
        check(nesting::quietly(|| ask(size, list.as_mut_ptr() as Word, 0)))?;
    }
    Ok(list)
}

/// Such a list as a text, which is empty if the driver has refused.
pub(crate) fn text(bytes: Outcome<Vec<u8>>) -> String {
    String::from_utf8_lossy(&bytes.unwrap_or_default()).trim_end_matches('\0').to_string()
}

/// The last three arguments of a game's `clGet*Info`.
#[derive(Clone, Copy)]
pub struct Reply {
    pub room: usize,
    pub value: Word,
    pub size: Word,
}

impl Reply {
    /// Answers in the driver's place, and returns the query's code.
    ///
    /// # Safety
    /// Both pointers must be null or writable, as that query needs.
    pub(crate) unsafe fn give(self, answer: &[u8]) -> i32 {
        if self.value != 0 && self.room < answer.len() {
            return CL_INVALID_VALUE;
        }
        if self.value != 0 {
            // SAFETY: it has room for the answer.
            unsafe { (self.value as *mut u8).copy_from(answer.as_ptr(), answer.len()) };
        }
        if self.size != 0 {
            // SAFETY: as the caller promises.
            unsafe { (self.size as *mut usize).write_unaligned(answer.len()) };
        }
        CL_SUCCESS
    }
}
