//! Gives the JVM its signal handlers back after a driver has taken them.
//!
//! The JVM turns faults into `NullPointerException` and `ArithmeticException`, and polls for safepoints with them.
//! A driver may need them too, for its kernels, so a fault goes to the JVM first and to the driver second. The other
//! signals that the JVM uses, Ctrl-C among them, simply go back to it.

use std::ffi::{c_int, c_void};
use std::mem::{transmute, zeroed};
use std::ptr::{null, null_mut};
use std::sync::Mutex;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use clarion_core::lock;
use libc::{SA_SIGINFO, SIG_DFL, SIG_IGN, sigaction, siginfo_t};
use once_cell::sync::Lazy;

const FAULTS: [c_int; 4] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL];
const OTHERS: [c_int; 7] =
    [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT, libc::SIGUSR2, libc::SIGPIPE, libc::SIGXFSZ];

type Handler = unsafe extern "C" fn(c_int, *mut siginfo_t, *mut c_void);
/// HotSpot's entry for chained handlers. The last argument says whether to abort on a signal that is not its own.
type JvmHandler = unsafe extern "C" fn(c_int, *mut siginfo_t, *mut c_void, c_int) -> c_int;

static JVM_HANDLER: Lazy<Option<JvmHandler>> = Lazy::new(find_jvm_handler);
/// For each fault, the JVM's action before any driver was loaded. `None` under `libjsig`, which chains by itself.
static JVM_FAULTS: Lazy<[Option<sigaction>; 4]> = Lazy::new(|| FAULTS.map(jvm_action));
/// For each fault, the driver's action. Never freed, since a signal handler may be reading it.
static DRIVER_FAULTS: [AtomicPtr<sigaction>; 4] = [const { AtomicPtr::new(null_mut()) }; 4];
/// How many threads are in calls that may take signals, and the JVM's other actions before the first went in.
static VISITS: Mutex<(usize, [Option<sigaction>; 7])> = Mutex::new((0, [None; 7]));

/// Comes before a call that may take signals.
pub fn enter_driver() {
    Lazy::force(&JVM_FAULTS);
    let (visitors, before) = &mut *lock(&VISITS);
    if *visitors == 0 {
        *before = OTHERS.map(jvm_action);
    }
    *visitors += 1;
}

/// Comes after it.
pub fn leave_driver() {
    repair_faults();
    let (visitors, before) = &mut *lock(&VISITS);
    *visitors -= 1;
    for (signal, before) in OTHERS.into_iter().zip(before) {
        if let Some(before) = before.filter(|before| before.sa_sigaction != action(signal).sa_sigaction) {
            install(signal, &before);
        }
    }
}

/// Whether a thread is between the two.
#[cfg(target_os = "linux")]
pub fn is_driver_busy() -> bool {
    lock(&VISITS).0 > 0
}

/// Puts the JVM in front of whatever has taken a fault. Safe at any time, since nobody loses a signal of their own.
pub fn repair_faults() {
    let (Some(jvm_faults), Some(_)) = (Lazy::get(&JVM_FAULTS), *JVM_HANDLER) else { return };
    let _one_at_a_time = lock(&VISITS);
    let ours = jvm_first as Handler as usize;
    for ((signal, jvm), driver) in FAULTS.into_iter().zip(jvm_faults).zip(&DRIVER_FAULTS) {
        let current = action(signal);
        if let Some(jvm) = jvm.filter(|jvm| ![jvm.sa_sigaction, ours].contains(&current.sa_sigaction)) {
            driver.store(Box::into_raw(Box::new(current)), Release);
            install(signal, &sigaction { sa_sigaction: ours, ..jvm });
        }
    }
}

unsafe extern "C" fn jvm_first(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    let (Some(&Some(jvm)), Some(fault)) = (Lazy::get(&JVM_HANDLER), FAULTS.iter().position(|&it| it == signal)) else {
        return;
    };
    // SAFETY: set before this handler was installed, and never freed.
    let driver = unsafe { &*DRIVER_FAULTS[fault].load(Acquire) };
    let nobody_else = [SIG_DFL, SIG_IGN].contains(&driver.sa_sigaction);
    // SAFETY: each handler gets the kernel's own arguments, in the form that it was installed with.
    unsafe {
        if jvm(signal, info, context, nobody_else.into()) != 0 || nobody_else {
        } else if driver.sa_flags & SA_SIGINFO != 0 {
            transmute::<usize, Handler>(driver.sa_sigaction)(signal, info, context);
        } else {
            transmute::<usize, unsafe extern "C" fn(c_int)>(driver.sa_sigaction)(signal);
        }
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

fn install(signal: c_int, action: &sigaction) {
    // SAFETY: the action is the JVM's own, or that with `jvm_first` as its handler.
    unsafe { sigaction(signal, action, null_mut()) };
}

/// The signal's action, if its handler is the JVM's.
fn jvm_action(signal: c_int) -> Option<sigaction> {
    let (current, jvm) = (action(signal), library_of(crate::jvm::code_address())?);
    (library_of(current.sa_sigaction)?.dli_fbase == jvm.dli_fbase).then_some(current)
}

fn library_of(address: usize) -> Option<libc::Dl_info> {
    // SAFETY: all zeroes is a valid `Dl_info`, and `dladdr` accepts any address.
    unsafe {
        let mut library = zeroed();
        (libc::dladdr(address as *const c_void, &mut library) != 0).then_some(library)
    }
}

fn find_jvm_handler() -> Option<JvmHandler> {
    let name = if cfg!(target_os = "macos") { c"JVM_handle_bsd_signal" } else { c"JVM_handle_linux_signal" };
    let path = library_of(crate::jvm::code_address())?.dli_fname;
    // SAFETY: the library is loaded already, and HotSpot documents this symbol with this type.
    unsafe {
        let library = libc::dlopen(path, libc::RTLD_LAZY | libc::RTLD_NOLOAD).as_mut()?;
        transmute::<*mut c_void, Option<JvmHandler>>(libc::dlsym(library, name.as_ptr()))
    }
}
