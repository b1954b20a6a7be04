//! Feeds the timeline's recorder.

use clarion_jvm::boundary::Result;
use clarion_opencl::command_type_text;
use clarion_opencl::handle::Event;
use clarion_opencl::held::Held;
use clarion_trace::recorder;
use clarion_trace::timeline::{Command, Record};

use super::switches::Observer;
use crate::thread::Thread;
use crate::{java, wire};

pub fn start(path: &str) -> Result<()> {
    recorder::start(path).inspect(|()| Observer::Recorder.switch(true))
}

pub fn stop() -> Result<()> {
    Observer::Recorder.switch(false);
    recorder::stop()
}

#[inline(always)]
pub fn record(thread: &Thread, record: impl FnOnce() -> Record) {
    if Observer::Recorder.is_on() {
        // Java answers by opening the feed under the thread's name.
        thread.feed.record(record(), || _ = java::enter(thread, |java| java.call(wire::NAME_THREAD, 0, [0; 4])));
    }
}

/// Records the device's times for a complete event of a queue with profiling, which the host `heard` of then.
pub fn command(thread: &Thread, event: &Held<Event>, heard: u64) {
    if let Some((queue, what, started, ended)) = Observer::Recorder.is_on().then(|| event.command()).flatten() {
        let command = Command { queue, event: event.id(), what: command_type_text(what), started, ended, heard };
        record(thread, || Record::Command(command));
    }
}
