//! What drivers and other libraries do to a whole process on Unix: take a signal, crash, and leave an exit handler.

use std::ffi::{c_int, c_void};
use std::mem::{transmute, zeroed};
use std::ptr::null_mut;
use std::sync::Mutex;

use libc::{SA_SIGINFO, SIGSEGV, sigaction, siginfo_t};

type Handler = unsafe extern "C" fn(c_int, *mut siginfo_t, *mut c_void);

/// In the order of `Signals.java`.
const TAKERS: [Handler; 4] = [passes_on::<0>, passes_on::<1>, passes_on::<2>, puts_back];
/// What each replaced when it last took the signal. Nothing holds the lock when a fault comes.
static REPLACED: Mutex<[Option<sigaction>; 4]> = Mutex::new([None; 4]);

pub fn take_faults(taker: usize) {
    // SAFETY: all zeroes is a valid action, and the handler has the type that the flag names.
    unsafe {
        let (new, mut old) =
            (sigaction { sa_sigaction: TAKERS[taker] as usize, sa_flags: SA_SIGINFO, ..zeroed() }, zeroed());
        sigaction(SIGSEGV, &new, &mut old);
        REPLACED.lock().unwrap()[taker] = Some(old);
    }
}

pub fn is_in_front(taker: usize) -> bool {
    // SAFETY: all zeroes is a valid action, and the call only writes to it.
    unsafe {
        let mut current: sigaction = zeroed();
        sigaction(SIGSEGV, null_mut(), &mut current);
        current.sa_sigaction == TAKERS[taker] as usize
    }
}

pub fn crash() {
    // SAFETY: it is not: the fault is the purpose.
    unsafe { (8 as *mut u8).write_volatile(0) };
}

pub fn say_at_exit() {
    extern "C" fn say() {
        print("exit handlers ran\n");
    }
    // SAFETY: the library stays loaded until the process ends.
    unsafe { libc::atexit(say) };
}

unsafe extern "C" fn passes_on<const TAKER: usize>(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    print(["FIRST_DRIVER saw a fault\n", "SECOND_DRIVER saw a fault\n", "CRASH_REPORTER saw a fault\n"][TAKER]);
    let replaced = REPLACED.lock().unwrap()[TAKER].unwrap();
    // SAFETY: in these tests every handler was installed with `SA_SIGINFO`.
    unsafe { transmute::<usize, Handler>(replaced.sa_sigaction)(signal, info, context) }
}

/// As LLVM does. The instruction then faults again.
unsafe extern "C" fn puts_back(signal: c_int, _info: *mut siginfo_t, _context: *mut c_void) {
    print("COMPILER saw a fault\n");
    // SAFETY: the action was in place before.
    unsafe { sigaction(signal, &REPLACED.lock().unwrap()[3].unwrap(), null_mut()) };
}

fn print(text: &str) {
    // SAFETY: the text has this length.
    unsafe { libc::write(1, text.as_ptr().cast(), text.len()) };
}
