//! OpenCL's entry points, one for each row of the table. A binding shows Clarion each address that it has found, and
//! calls the one that it gets back.
//!
//! A call passes the observer if one is on, then [`callbacks`] and [`commands`], which act on its arguments' roles, and
//! then [`own`], which has the few functions that need code of their own. The row is a constant, so what does not apply
//! to a function is compiled out of it.
#![allow(non_snake_case, clippy::too_many_arguments)]

mod addresses;
mod callbacks;
mod commands;
mod creation;
mod own;

use clarion_core::contain;

pub use self::addresses::address_for;
use crate::driver::row::{Call, Role, Row, types};
use crate::driver::{Failure, Word};
use crate::observed;

macro_rules! entry_points {
    ($($name:ident($($argument:ident: $type:ident),*) -> $result:ident;)*) => {
        fn entry_point(name: &str) -> Option<usize> {
            match name {
                $(stringify!($name) => Some($name as *const () as usize),)*
                _ => None,
            }
        }

        $(
        /// # Safety
        /// As OpenCL says of this function.
        pub unsafe extern "system" fn $name($($argument: types::$type),*) -> types::$result {
            const ROW: &Row = &Row::new(stringify!($name), &[$(Role::$type),*], Role::$result);

            #[inline(always)]
            fn pass_on(call: &mut Call) -> Word {
                let &mut [$($argument),*] = call.words else { unreachable!("a call has its row's arguments") };
                // SAFETY: a call's words are valid for its function.
                let result = contain(|| unsafe { own::$name($($argument as types::$type),*) });
                result.unwrap_or(Failure::FAILURE) as Word
            }

            #[inline(always)]
            fn serve(call: &mut Call) -> Word {
                callbacks::around(ROW, call, |call| commands::around(ROW, call, pass_on))
            }

            #[inline(never)]
            unsafe extern "system" fn observe($($argument: types::$type),*) -> types::$result {
                let words = &mut [$($argument as Word),*];
                // SAFETY: as the caller promises.
                observed::observe(&mut unsafe { Call::new(ROW, words) }, serve) as _
            }

            // SAFETY: as the caller promises.
            unsafe {
                if observed::is_wanted(ROW) {
                    return observe($($argument),*);
                }
                serve(&mut Call::new(ROW, &mut [$($argument as Word),*])) as _
            }
        })*
    };
}

crate::driver::table::for_each_function!(entry_points);
