//! Feeds the timeline's recorder.

use clarion_jvm::boundary::Result;
use clarion_opencl::observed::commands;
use clarion_opencl::observed::listener::Interest;
use clarion_trace::recorder;
use clarion_trace::timeline::Record;

use super::switches::Observer;
use crate::thread::Thread;
use crate::{java, wire};

pub fn start(path: &str) -> Result<()> {
    recorder::start(path)?;
    commands::note_start_of_trace();
    switch(true);
    Ok(())
}

pub fn stop() -> Result<()> {
    commands::collect_to_the_last();
    switch(false);
    recorder::stop()
}

#[inline(always)]
pub fn record(thread: &Thread, record: impl FnOnce() -> Record) {
    if Observer::Recorder.is_on() {
        thread.feed.record(record(), || open_feed(thread));
    }
}

/// For what the game's own calls give, which may wait a moment for room unless they are made in a callback.
#[inline]
pub fn record_call(thread: &Thread, made: Record) {
    if Observer::Recorder.is_on() && !thread.visitor.presence().is_inside() {
        thread.feed.wait_for_room();
    }
    record(thread, || made);
}

fn switch(on: bool) {
    Observer::Recorder.switch(on);
    Interest::Timeline.switch(on);
}

#[cold]
fn open_feed(thread: &Thread) {
    // Java answers by opening the feed under the thread's name.
    if java::enter(thread, |java| java.call(wire::NAME_THREAD, 0, [0; 4])).is_none() {
        thread.feed.open(thread.number, "exit".into());
    }
}
