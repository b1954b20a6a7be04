//! The diagnostic option: percentiles of time in handlers and in mailboxes.

use clarion_opencl::observed::listener::Interest;
use clarion_opencl::observed::lives;
use clarion_trace::clock;
use clarion_trace::percentiles::Durations;

use super::switches::Observer;

static IN_HANDLERS: Durations = Durations::new();
static IN_MAILBOXES: Durations = Durations::new();

/// Switching on starts the percentiles afresh.
pub fn switch(on: bool) {
    if on {
        clock::calibrate();
    }
    if on != Observer::Diagnostics.is_on() {
        IN_HANDLERS.switch(on);
        IN_MAILBOXES.switch(on);
        Observer::Diagnostics.switch(on);
        Interest::Summary.switch(on);
        (!on && !Interest::Errors.is_on()).then(lives::forget);
    }
}

#[inline]
pub fn ran(nanos: u64) {
    Observer::Diagnostics.is_on().then(|| IN_HANDLERS.record(nanos));
}

#[inline]
pub fn waited(nanos: u64) {
    Observer::Diagnostics.is_on().then(|| IN_MAILBOXES.record(nanos));
}

/// Those of handler time, then those of the wait in a mailbox.
pub fn percentiles() -> impl Iterator<Item = i64> {
    [&IN_HANDLERS, &IN_MAILBOXES].into_iter().flat_map(Durations::percentiles)
}
