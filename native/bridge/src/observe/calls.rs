//! Passes what the OpenCL layer sees of the game's calls on to the timeline, the summary and the error reports.

use clarion_core::command::{Command, Span};
use clarion_opencl::observed::listener::{Interest, Listener};
use clarion_trace::timeline::Record;
use clarion_trace::{clock, summary};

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
        (has_blocked && Interest::Summary.is_on()).then(|| summary::blocked(command.name, call));
    }

    fn ran(&self, &command: &Command, span: Span) {
        timeline::record_call(current(), Record::OnDevice { command, span });
        Interest::Summary.is_on().then(|| summary::ran(&command, span));
    }

    fn blocked(&self, function: &'static str, call: Span) {
        timeline::record_call(current(), Record::Blocked { function, call });
        Interest::Summary.is_on().then(|| summary::blocked(function, call));
    }

    fn note_site(&self, command: u64) {
        errors::note_site(current(), command);
    }

    fn site(&self) -> u32 {
        site(current(), false)
    }

    fn error(&self, heading: &str, detail: &str, command: Option<u64>) {
        errors::report(current(), heading, detail, command);
    }
}

/// The label of the game's line that is calling, or of a callback that it registers.
#[cold]
pub fn site(thread: &Thread, of_callback: bool) -> u32 {
    let ask = |java: java::Java| java.call(wire::FIND_SITE, 0, [of_callback.into(), 0, 0, 0]);
    java::enter(thread, ask).unwrap_or(0) >> wire::LABEL_SHIFT
}
