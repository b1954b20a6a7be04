//! Gives the JVM its signal handlers back after a driver's call has taken them.
//!
//! The JVM turns faults into `NullPointerException` and `ArithmeticException`, and polls for safepoints with them.
//! A driver may need them too, for its kernels, so faults go through `fault_chain`. The other signals that the JVM
//! uses, Ctrl-C among them, simply go back to it. A handler that is set outside a driver's call is left alone.

use std::ffi::{c_int, c_void};
use std::mem::{transmute, zeroed};
use std::ptr::{null, null_mut};
use std::sync::Mutex;

use clarion_core::lock;
use libc::sigaction;
use once_cell::sync::Lazy;

use super::fault_chain::{self, FAULTS, JvmHandler};
use crate::vm;

const OTHERS: [c_int; 7] =
    [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT, libc::SIGUSR2, libc::SIGPIPE, libc::SIGXFSZ];

static JVM_HANDLER: Lazy<Option<JvmHandler>> = Lazy::new(find_jvm_handler);
/// How many threads are in a driver's call, and each signal's action as it should be.
static WATCH: Mutex<(usize, Vec<(c_int, sigaction)>)> = Mutex::new((0, Vec::new()));

pub fn before_driver() {
    let (callers, expected) = &mut *lock(&WATCH);
    if *callers == 0 {
        *expected = FAULTS.into_iter().chain(OTHERS).map(|signal| (signal, action(signal))).collect();
    }
    *callers += 1;
}

pub fn after_driver() {
    let (callers, expected) = &mut *lock(&WATCH);
    *callers -= 1;
    for (signal, expected) in expected {
        let current = action(*signal);
        if current.sa_sigaction != expected.sa_sigaction {
            *expected = repaired(*signal, *expected, current);
            // SAFETY: the action is one that was in place, or one of `fault_chain`'s.
            unsafe { sigaction(*signal, expected, null_mut()) };
        }
    }
}

/// For a driver that started before Clarion did. Whoever has a fault's signal still gets what is not the JVM's.
pub fn after_earlier_driver() {
    let (_alone, Some(jvm)) = (lock(&WATCH), *JVM_HANDLER) else { return };
    for (signal, current) in FAULTS.map(|signal| (signal, action(signal))).into_iter().filter(|it| !is_the_jvms(&it.1))
    {
        let repaired =
            fault_chain::put_jvm_first(jvm, signal, current, sigaction { sa_sigaction: libc::SIG_DFL, ..current });
        // SAFETY: the action is one of `fault_chain`'s.
        (repaired.sa_sigaction != libc::SIG_DFL).then(|| unsafe { sigaction(signal, &repaired, null_mut()) });
    }
}

fn repaired(signal: c_int, before: sigaction, current: sigaction) -> sigaction {
    match *JVM_HANDLER {
        // The game has called `Signal.handle` meanwhile, or a driver has given the signal back.
        _ if is_the_jvms(&current) => current,
        Some(jvm) if FAULTS.contains(&signal) => fault_chain::put_jvm_first(jvm, signal, current, before),
        _ if is_the_jvms(&before) && OTHERS.contains(&signal) => before,
        _ => current,
    }
}

fn action(signal: c_int) -> sigaction {
    // SAFETY: all zeroes is a valid `sigaction`, and the call only writes to it.
    unsafe {
        let mut current = zeroed();
        sigaction(signal, null(), &mut current);
        current
    }
}

fn is_the_jvms(action: &sigaction) -> bool {
    let base = |address| library_of(address).map(|library| library.dli_fbase);
    base(action.sa_sigaction).is_some_and(|library| Some(library) == base(vm::code_address()))
}

fn library_of(address: usize) -> Option<libc::Dl_info> {
    // SAFETY: all zeroes is a valid `Dl_info`, and `dladdr` accepts any address.
    unsafe {
        let mut library = zeroed();
        (libc::dladdr(address as *const c_void, &mut library) != 0).then_some(library)
    }
}

/// `None` under `libjsig`, which keeps the JVM in front by itself. HotSpot knows that library by the same symbol.
fn find_jvm_handler() -> Option<JvmHandler> {
    let name = if cfg!(target_os = "macos") { c"JVM_handle_bsd_signal" } else { c"JVM_handle_linux_signal" };
    let path = library_of(vm::code_address())?.dli_fname;
    // SAFETY: the library is loaded already, and HotSpot documents this symbol with this type.
    unsafe {
        let has_jsig = !libc::dlsym(libc::RTLD_DEFAULT, c"JVM_begin_signal_setting".as_ptr()).is_null();
        let library = libc::dlopen(path, libc::RTLD_LAZY | libc::RTLD_NOLOAD).as_mut().filter(|_| !has_jsig)?;
        transmute::<*mut c_void, Option<JvmHandler>>(libc::dlsym(library, name.as_ptr()))
    }
}
