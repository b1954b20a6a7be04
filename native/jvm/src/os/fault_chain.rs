//! Offers a fault to the JVM first, and then to the driver that took its signal.
//!
//! Each taking adds a link, and each link has a handler function of its own. So whoever passes a fault back to the
//! handler that it replaced, or puts that handler back, reaches an earlier link and never the same one. The first
//! link leads to what was there before any driver, which writes the JVM's crash report.

use std::ffi::{c_int, c_void};
use std::mem::transmute;
use std::sync::OnceLock;

use libc::{SA_NODEFER, SA_RESETHAND, SA_RESTART, SA_SIGINFO, SIG_DFL, SIG_IGN, sigaction, siginfo_t};

pub const FAULTS: [c_int; 4] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL];
const HANDLERS: [Handler; 8] =
    [handle::<0>, handle::<1>, handle::<2>, handle::<3>, handle::<4>, handle::<5>, handle::<6>, handle::<7>];

type Handler = unsafe extern "C" fn(c_int, *mut siginfo_t, *mut c_void);
/// HotSpot's entry for chained handlers. The last argument says whether to abort on a signal that is not its own.
pub type JvmHandler = unsafe extern "C" fn(c_int, *mut siginfo_t, *mut c_void, c_int) -> c_int;

struct Link {
    jvm: JvmHandler,
    driver: sigaction,
    /// What the driver replaced.
    before: sigaction,
}

type Chain = [OnceLock<Link>; HANDLERS.len()];

static CHAINS: [Chain; FAULTS.len()] = [const { [const { OnceLock::new() }; HANDLERS.len()] }; FAULTS.len()];

/// The action to install in place of the driver's. When the links are used up, that is the one before it.
pub fn put_jvm_first(jvm: JvmHandler, signal: c_int, driver: sigaction, before: sigaction) -> sigaction {
    let add = |(link, _): &(&OnceLock<Link>, Handler)| link.set(Link { jvm, driver, before }).is_ok();
    let chain = chain_of(signal).filter(|_| is_function(&driver) && !is_link(&driver));
    match chain.and_then(|chain| chain.iter().zip(HANDLERS).find(add)) {
        Some((_, handler)) => {
            let sa_flags = before.sa_flags & !(SA_RESETHAND | SA_NODEFER) | SA_SIGINFO | SA_RESTART;
            sigaction { sa_sigaction: handler as usize, sa_flags, ..before }
        }
        None if is_link(&driver) => driver,
        None => before,
    }
}

unsafe extern "C" fn handle<const LINK: usize>(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    let Some((Some(link), later)) = chain_of(signal).map(|chain| (chain[LINK].get(), &chain[LINK + 1..])) else {
        return;
    };
    // A driver that took the signal again has had its turn at the later link, and now passes faults to this one.
    let took_it_again =
        later.iter().flat_map(OnceLock::get).any(|it| it.driver.sa_sigaction == link.driver.sa_sigaction);
    // SAFETY: each handler gets the kernel's own arguments, in the form that it was installed with.
    unsafe {
        // The kernel leaves `si_errno` 0 for a fault, so it can carry the links that this fault has been through.
        let seen = info.as_mut().map_or(0, |info| std::mem::take(&mut info.si_errno));
        if (link.jvm)(signal, info, context, 0) != 0 {
            return;
        }
        let next = if took_it_again || seen & 1 << LINK != 0 { &link.before } else { &link.driver };
        if let Some(info) = info.as_mut() {
            info.si_errno = seen | 1 << LINK;
        }
        if !is_function(next) {
            (link.jvm)(signal, info, context, 1);
        } else if next.sa_flags & SA_SIGINFO != 0 {
            transmute::<usize, Handler>(next.sa_sigaction)(signal, info, context);
        } else {
            transmute::<usize, unsafe extern "C" fn(c_int)>(next.sa_sigaction)(signal);
        }
    }
}

fn chain_of(signal: c_int) -> Option<&'static Chain> {
    FAULTS.iter().position(|&fault| fault == signal).map(|fault| &CHAINS[fault])
}

fn is_function(action: &sigaction) -> bool {
    ![SIG_DFL, SIG_IGN].contains(&action.sa_sigaction)
}

fn is_link(action: &sigaction) -> bool {
    HANDLERS.iter().any(|&handler| handler as usize == action.sa_sigaction)
}
