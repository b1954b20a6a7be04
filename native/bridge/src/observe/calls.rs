//! Passes what the OpenCL layer sees of the game's calls on to the timeline, the summary and the error reports.

use clarion_core::command::{Command, Span, Untimed};
use clarion_opencl::observed::listener::{Interest, Listener};
use clarion_trace::timeline::Record;
use clarion_trace::{clock, labels, summary};

use super::{errors, timeline};
use crate::thread::{Thread, current};
use crate::{java, wire};

pub struct Calls;

impl Listener for Calls {
    fn now(&self) -> u64 {
        clock::now()
    }

    fn enqueued(&self, &command: &Command, call: Span, has_blocked: bool, is_timed: bool) {
        timeline::record_call(current(), Record::Enqueued { command, call, has_blocked, is_timed });
    }

    fn ran(&self, &command: &Command, span: Span) {
        timeline::record_call(current(), Record::OnDevice { command, span });
        Interest::Summary.is_on().then(|| summary::ran(&command, span));
    }

    fn blocked(&self, function: &'static str, call: Span) {
        timeline::record_call(current(), Record::Blocked { function, call });
    }

    fn untimed(&self, command: &Command, why: Untimed) {
        if Interest::Summary.is_on() {
            summary::untimed(command, why);
        }
    }

    fn held_up(&self, name: &'static str, site: u32, call: Span) {
        if Interest::Summary.is_on() {
            summary::blocked(name, site, call);
        }
    }

    fn note_site(&self, command: u64) {
        errors::note_site(current(), command);
    }

    fn site(&self) -> u32 {
        label(current(), wire::OF_CALL)
    }

    fn thread(&self) -> u32 {
        label(current(), wire::OF_THREAD)
    }

    fn text(&self, label: u32) -> String {
        labels::text(label).unwrap_or_default()
    }

    fn error(&self, heading: &str, detail: &str, command: Option<u64>) {
        errors::report(current(), heading, detail, command);
    }
}

/// `what` is one of `wire`'s three.
#[cold]
pub fn label(thread: &Thread, what: u32) -> u32 {
    let ask = |java: java::Java| java.call(wire::FIND_LABEL, 0, [what.into(), 0, 0, 0]);
    java::enter(thread, ask).unwrap_or(0) >> wire::LABEL_SHIFT
}
