//! What is reported when the JVM ends: the summary of diagnostics, and the counts of errors.

use std::collections::BTreeMap;
use std::sync::mpsc;
use std::time::Duration;

use clarion_opencl::observed::{blocking, commands, devices, lives};
use clarion_opencl::waiting::user_events;
use clarion_trace::report::{self, describe};
use clarion_trace::timeline::Record;
use clarion_trace::{labels, summary};

use super::switches::Observer;
use super::timeline;
use crate::message::Message;
use crate::slots::Callback;
use crate::thread::current;
use crate::{java, wire};

/// Of what is alive.
const MOST_LINES: usize = 20;
/// A game that hangs may hold the lock of `System.err`.
const FOR_PRINTING: Duration = Duration::from_secs(1);

/// Comes while Java can still be entered.
pub fn report() {
    commands::collect_to_the_last();
    let hangs = blocking::hangs();
    for hang in &hangs {
        timeline::record(current(), || Record::Blocked { function: hang.function, call: hang.so_far });
    }
    let mut text = String::new();
    if Observer::Diagnostics.is_on() {
        let found = devices::lines().iter().map(|line| heading(line)).collect();
        text = [found, summary::text(), unfinished(), leaked(), alive(), never_ran(), blocked(&hangs)].concat();
    }
    text += &report::error_counts();
    if !text.is_empty() && !print_in_java(text.clone()) {
        report::say(&text);
    }
}

fn print_in_java(text: String) -> bool {
    let (tell, printed) = mpsc::channel();
    let print = move || {
        let message = Message::new(wire::PRINT, text.as_bytes());
        tell.send(java::call_quietly(current(), wire::PRINT, 0, message.arguments()[0]))
    };
    std::thread::Builder::new().spawn(print).is_ok() && printed.recv_timeout(FOR_PRINTING) == Ok(true)
}

fn unfinished() -> String {
    match commands::unfinished() {
        0 => String::new(),
        count => {
            heading(&format!("not timed: {count} x a command that had not ended when its context or the game did"))
        }
    }
}

fn leaked() -> String {
    report::leak_counts(lives::leaks().into_iter().map(|(leak, count)| (leak.kind, text(leak.site), count)))
}

fn alive() -> String {
    let mut all = lives::alive();
    let others: u64 = all.split_off(all.len().min(MOST_LINES)).iter().map(|sort| sort.count).sum();
    let line = |sort: lives::Alive| {
        let bytes = if sort.bytes == 0 { String::new() } else { format!(", {} bytes", sort.bytes) };
        describe(&format!("alive at exit: {} x {}{bytes}", sort.count, sort.kind), "", &text(sort.site))
    };
    let rest = (others > 0).then(|| heading(&format!("alive at exit: {others} x others")));
    all.into_iter().map(line).chain(rest).collect()
}

fn never_ran() -> String {
    let mut counts = BTreeMap::<_, u64>::new();
    for callback in Callback::all() {
        let Some(tag) = callback.tag().filter(|tag| tag.is_handler() && !tag.kind().repeats()) else { continue };
        let is_unflushed =
            callback.while_live(current(), |it| it.event().is_some_and(|it| blocking::was_never_flushed(it)));
        *counts.entry((tag.site(), is_unflushed == Some(true))).or_default() += 1;
    }
    let line = |((site, is_unflushed), count)| {
        let handler = labels::text(site).unwrap_or_else(|| "a handler registered before diagnostics were on".into());
        let cause = if is_unflushed { "its queue was never flushed after its command" } else { "" };
        describe(&format!("never ran: {count} x {handler}"), cause, "")
    };
    let unset = Some(user_events::left_unset()).filter(|&count| count > 0).map(|count| {
        heading(&format!("never set: {count} x a user event that was released while a command or native code had it"))
    });
    counts.into_iter().map(line).chain(unset).collect()
}

fn blocked(hangs: &[blocking::Hang]) -> String {
    let report = |hang: &blocking::Hang| {
        let (thread, seconds) = (text(hang.thread), hang.so_far.nanos() as f64 / 1e9);
        let command = hang.command.map(|name| format!("it waits for the command {name}\n"));
        let gate = hang.gate.map(|site| {
            format!(
                "a user event is not set that was made at {}",
                text(site).lines().next().unwrap_or("an unknown place")
            )
        });
        let detail: String = command.into_iter().chain(gate).collect();
        describe(
            &format!("the thread \"{thread}\" has been in {} for {seconds:.1} s", hang.function),
            &detail,
            &text(hang.site),
        )
    };
    hangs.iter().map(report).collect()
}

fn heading(line: &str) -> String {
    describe(line, "", "")
}

fn text(label: u32) -> String {
    labels::text(label).unwrap_or_default()
}
