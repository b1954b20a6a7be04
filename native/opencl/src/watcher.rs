//! A thread that asks the driver what the driver will not tell by itself. It runs only while there is such a thing to
//! ask, and it runs no handler.

use std::time::Duration;

use clarion_core::contain;

use crate::host::{self, host};
use crate::ledger::leftovers;
use crate::observed::commands;
use crate::waiting::{failures, poller, user_events};
use crate::{alarm, context_end};

const PAUSE: Duration = Duration::from_millis(50);
/// About what one question costs. The pause grows with their number, so the watcher takes a small part of a core.
const QUESTION: Duration = Duration::from_nanos(100);

pub fn watch() {
    host().adopt_thread(alarm::NAME, false);
    let (mut questions, mut pollers_step) = (0, 0);
    loop {
        let effort = QUESTION * questions;
        std::thread::sleep(4 * effort);
        alarm::pause_and_look(PAUSE + 40 * effort, || {
            questions = host::before_exit(|| contain(|| look(&mut pollers_step))).flatten().unwrap_or(0) as u32;
            questions > 0
        });
    }
}

/// Returns how many things are left to watch.
fn look(pollers_step: &mut u64) -> usize {
    leftovers::release_all(None);
    user_events::look(None) + failures::look() + poller::look(pollers_step) + context_end::look() + commands::look()
}
