//! The diagnostic option: percentiles of time in handlers and in mailboxes, and a summary at exit.

use std::collections::BTreeMap;

use clarion_opencl::observed::listener::Interest;
use clarion_opencl::observed::{commands, lives};
use clarion_opencl::waiting::user_events;
use clarion_trace::percentiles::Durations;
use clarion_trace::report::{self, printable};
use clarion_trace::{clock, labels, summary};

use super::switches::Observer;
use crate::slots::Callback;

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

/// Empty unless diagnostics are on.
pub fn report() -> String {
    if !Observer::Diagnostics.is_on() {
        return String::new();
    }
    let named = |(leak, count): (lives::Leak, u64)| (leak.kind, labels::text(leak.site).unwrap_or_default(), count);
    let leaked = report::leak_counts(lives::leaks().into_iter().map(named));
    let mut leaks = BTreeMap::<_, u64>::new();
    let tags = Callback::all().filter_map(Callback::tag).filter(|tag| tag.is_handler() && !tag.kind().repeats());
    tags.for_each(|tag| *leaks.entry(tag.site()).or_default() += 1);
    let line = |(&site, count)| {
        let handler = labels::text(site).unwrap_or_else(|| "a handler registered before diagnostics were on".into());
        format!("Clarion: never ran: {count} x {}\n", printable(&handler))
    };
    let unset = Some(user_events::left_unset()).filter(|&count| count > 0).map(|count| {
        format!("Clarion: never set: {count} x a user event that was released while a command or native code had it\n")
    });
    let unfinished = Some(commands::unfinished()).filter(|&count| count > 0).map(|count| {
        format!("Clarion: not timed: {count} x a command that had not ended when its context or the game did\n")
    });
    [summary::text(), unfinished.unwrap_or_default(), leaked]
        .into_iter()
        .chain(leaks.iter().map(line))
        .chain(unset)
        .collect()
}
