//! The diagnostic option: percentiles of time in handlers and in mailboxes, and a report of handlers that never ran.

use std::collections::BTreeMap;
use std::sync::Mutex;

use clarion_core::lock;
use hdrhistogram::Histogram;

use super::{Observer, clock, labels};
use crate::callback::TABLE;

const PERCENTILES: [f64; 5] = [50.0, 90.0, 99.0, 99.9, 100.0];
const AN_HOUR: u64 = 3_600_000_000_000;

type Times = Mutex<Option<Histogram<u64>>>;

static IN_HANDLERS: Times = Mutex::new(None);
static IN_MAILBOXES: Times = Mutex::new(None);

/// Switching on starts the percentiles afresh.
pub fn switch(on: bool) {
    if on {
        clock::calibrate();
    }
    if on != Observer::Diagnostics.is_on() {
        for times in [&IN_HANDLERS, &IN_MAILBOXES] {
            *lock(times) = on.then(|| Histogram::new_with_max(AN_HOUR, 2).ok()).flatten();
        }
        Observer::Diagnostics.switch(on);
    }
}

#[inline]
pub fn ran(nanos: u64) {
    record(&IN_HANDLERS, nanos);
}

#[inline]
pub fn waited(nanos: u64) {
    record(&IN_MAILBOXES, nanos);
}

#[inline]
fn record(times: &Times, nanos: u64) {
    if Observer::Diagnostics.is_on()
        && let Some(times) = &mut *lock(times)
    {
        times.saturating_record(nanos);
    }
}

/// Those of handler time, then those of the wait in a mailbox; -1 where nothing was measured.
pub fn percentiles() -> impl Iterator<Item = i64> {
    [&IN_HANDLERS, &IN_MAILBOXES].into_iter().flat_map(|times| {
        let times = lock(times);
        let measured = times.as_ref().filter(|times| !times.is_empty());
        PERCENTILES.map(|percentile| measured.map_or(-1, |times| times.value_at_percentile(percentile) as i64))
    })
}

/// Empty unless diagnostics are on and a one-shot handler is still pending.
pub fn report() -> String {
    let mut leaks = BTreeMap::<_, u64>::new();
    if Observer::Diagnostics.is_on() {
        let tags = TABLE.iter().filter(|(_, slot)| slot.is_pending()).map(|(_, slot)| slot.tag());
        tags.filter(|tag| tag.is_handler() && !tag.kind().repeats())
            .for_each(|it| *leaks.entry(it.site()).or_default() += 1);
    }
    let line = |(&site, count)| {
        let handler = labels::text(site).unwrap_or_else(|| "a handler registered before diagnostics were on".into());
        format!("Clarion: never ran: {count} x {}\n", printable(&handler))
    };
    leaks.iter().map(line).collect()
}

/// Class and file names may hold anything, and must not forge a line or drive the terminal.
fn printable(text: &str) -> String {
    text.chars().map(|it| if it.is_control() { it.escape_default().to_string() } else { it.to_string() }).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn control_characters_are_escaped_and_letters_kept() {
        assert_eq!(super::printable("Grüße\n\u{1b}[2J"), "Grüße\\n\\u{1b}[2J");
    }
}
