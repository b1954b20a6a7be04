//! The native callbacks that a silent driver never makes for failed work. A game frees its callback once it knows that
//! the work has ended, so Clarion must make the call before the game can know, and on the thread that is finding out.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::token::Token;
use opencl3::event::CL_COMPLETE;

use crate::contexts;
use crate::host::{self, host};

/// Counts the user events that were failed on such a driver. It is 0 again once no native callback waits there.
static FAILURES: AtomicU64 = AtomicU64::new(0);

/// The failure may reach commands now, or later.
pub(crate) fn note_failure() {
    FAILURES.fetch_add(1, Relaxed);
    catch_up();
}

/// Comes before the return of each call from which the game may learn that work has ended.
#[inline]
pub(crate) fn catch_up() {
    #[cold]
    fn call_back(failures: u64) {
        let silent = contexts::profiles().into_iter().filter(|it| it.quirks.is_silent_on_failure);
        let (may_ask, skipped): (Vec<_>, Vec<_>) =
            silent.partition(|it| it.quirks.answers_in_callbacks || !host().is_in_callback());
        let all = may_ask.iter().flat_map(|context| host().registrations(context.serial));
        let waiting = all.filter(|&token| call_back_if_failed(token)).count();
        // The watcher may have found one first.
        (!host().is_in_callback()).then(|| host().await_settled());
        if waiting == 0 && skipped.is_empty() {
            let _ = FAILURES.compare_exchange(failures, 0, Relaxed, Relaxed);
        }
    }
    let failures = FAILURES.load(Relaxed);
    (failures > 0).then(|| call_back(failures));
}

/// Returns whether it is a native callback that is still waiting.
fn call_back_if_failed(token: Token) -> bool {
    let status = host::inspect(token, |it| it.subject.event().filter(|_| it.is_native && it.is_waiting)?.status());
    status.flatten().filter(|&status| status < CL_COMPLETE).inspect(|&status| host().settle_here(token, status));
    status.flatten().is_some_and(|status| status > CL_COMPLETE)
}
