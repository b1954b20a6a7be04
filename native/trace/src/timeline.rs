//! Turns records into the slices, arrows and tracks of a Chrome trace.

use std::collections::VecDeque;

use clarion_core::command::{Command, Size, Span};
use clarion_core::tag::Kind;
use clarion_core::token::Token;
use rustc_hash::FxHashMap;

use crate::json::{Event, Events};
use crate::labels;

/// The frames' track, and after it the queues', are numbered clear of the threads.
const FRAME_TRACK: u32 = 1 << 30;
/// Commands that overlap go on tracks side by side, up to this many for a queue.
const MOST_TRACKS: usize = 32;
/// Names are written again with each block of the file. Past this many, the oldest tracks lose theirs.
const MOST_NAMES: usize = 2048;
/// A command and its handler are joined by an arrow if fewer commands than this come between their records.
const JOIN_WINDOW: usize = 1 << 16;

/// Times are nanoseconds of `clock`.
#[derive(Clone, Copy)]
pub enum Record {
    Registered {
        token: Token,
        at: u64,
    },
    /// `command` is the number of the command that the handler waited for, or 0.
    Ran {
        token: Token,
        kind: Kind,
        label: u32,
        status: i32,
        span: Span,
        command: u64,
    },
    Drained {
        span: Span,
        count: u32,
    },
    Enqueued {
        command: Command,
        call: Span,
        has_blocked: bool,
        is_timed: bool,
    },
    OnDevice {
        command: Command,
        span: Span,
    },
    Blocked {
        function: &'static str,
        call: Span,
    },
    Frame {
        at: u64,
    },
}

enum Name {
    Text(String),
    /// By its serial, and its number in this trace. The game may name it at any time.
    Queue(u32, usize),
}

/// A track and a time on it.
type Point = (u32, u64);

/// What is known of one command: its slice, or the handlers that were recorded before it.
#[derive(Clone, Default)]
struct Join {
    command: u64,
    slice: Option<Point>,
    handlers: Vec<Point>,
}

#[derive(Default)]
pub struct Timeline {
    labels: FxHashMap<u32, String>,
    names: VecDeque<(u32, Name)>,
    /// By serial, each queue's number and tracks: a track's own number, and when its last command ended.
    queues: FxHashMap<u32, (usize, Vec<(u32, u64)>)>,
    queue_count: usize,
    queue_tracks: u32,
    joins: Vec<Join>,
    joined: u64,
    /// How many frames have begun, and when the last did.
    frames: (u64, u64),
    dropped: u64,
}

impl Timeline {
    pub fn header() -> Vec<u8> {
        let mut events = Events::default();
        events.add("C", "", "dropped records", 0, 0).with_number("count", 0);
        [br#"{"traceEvents":["#, &events.0[1..]].concat()
    }

    /// Has the tracks' names, so that these outlast the oldest events.
    pub fn trailer(&self) -> Vec<u8> {
        let mut events = Events::default();
        for (track, name) in &self.names {
            let text = match name {
                Name::Text(text) => text.clone(),
                Name::Queue(serial, number) => labels::of_queue(*serial).unwrap_or(format!("OpenCL queue {number}")),
            };
            events.add("M", "", "thread_name", *track, 0).with_text("name", &text);
        }
        events.0.extend(format!("\n],\"displayTimeUnit\":\"ns\",\"droppedRecords\":{}}}\n", self.dropped).bytes());
        events.0
    }

    pub fn name_thread(&mut self, track: u32, name: String) {
        self.name(track, Name::Text(name));
    }

    /// `track` is that of the thread that made the record.
    #[inline]
    pub fn add(&mut self, out: &mut Events, track: u32, record: Record) {
        match record {
            Record::Registered { token, at } => {
                // An arrow needs a slice to start from.
                out.slice("register", "register", track, Span { began: at, ended: at });
                out.arrow("s", "registered", token.0, track, at);
            }
            Record::Ran { token, kind, label, status, span, command } => {
                let name = self.labels.entry(label).or_insert_with(|| labels::text(label).unwrap_or("handler".into()));
                out.slice("callback", name, track, span).with_number("status", status);
                out.arrow(if kind.repeats() { "t" } else { "f" }, "registered", token.0, track, span.began);
                if command != 0 {
                    self.join(out, command, None, Some((track, span.began)));
                }
            }
            Record::Drained { span, count } => _ = out.slice("drain", "drain", track, span).with_number("count", count),
            Record::Enqueued { command, call, has_blocked, is_timed } => {
                let mut slice = out.slice(if has_blocked { "blocked" } else { "enqueue" }, command.name, track, call);
                (!is_timed).then(|| describe(&mut slice, command.size));
                drop(slice);
                is_timed.then(|| out.arrow("s", "enqueued", command.number, track, call.began));
            }
            Record::OnDevice { command, span } => {
                let track = self.place(command.queue, span);
                describe(&mut out.slice("command", command.name, track, span), command.size);
                out.arrow("f", "enqueued", command.number, track, span.began);
                self.join(out, command.number, Some((track, span.began)), None);
            }
            Record::Blocked { function, call } => _ = out.slice("blocked", function, track, call),
            Record::Frame { at } => {
                match self.frames {
                    (0, _) => self.name(FRAME_TRACK, Name::Text("frames".into())),
                    (count, began) => {
                        out.slice("frame", "frame", FRAME_TRACK, Span { began, ended: at })
                            .with_number("number", count);
                    }
                }
                self.frames = (self.frames.0 + 1, at);
            }
        }
    }

    pub fn note_dropped(&mut self, out: &mut Events, total: u64, now: u64) {
        if std::mem::replace(&mut self.dropped, total) != total {
            out.add("C", "", "dropped records", 0, now).with_number("count", total);
        }
    }

    fn name(&mut self, track: u32, name: Name) {
        if self.names.len() == MOST_NAMES
            && let Some((_, Name::Queue(serial, _))) = self.names.pop_front()
        {
            self.queues.remove(&serial);
        }
        self.names.push_back((track, name));
    }

    /// Finds the command a track that is free.
    fn place(&mut self, serial: u32, span: Span) -> u32 {
        let (number, tracks) = self.queues.entry(serial).or_insert_with(|| {
            self.queue_count += 1;
            (self.queue_count, Vec::new())
        });
        let free = tracks.iter().position(|&(_, busy_until)| busy_until <= span.began);
        let (index, number) = (free.unwrap_or(tracks.len().min(MOST_TRACKS - 1)), *number);
        let is_new = index == tracks.len();
        if is_new {
            self.queue_tracks += 1;
            tracks.push((FRAME_TRACK + self.queue_tracks, 0));
        }
        tracks[index].1 = span.ended;
        let track = tracks[index].0;
        is_new.then(|| self.name(track, Name::Queue(serial, number)));
        track
    }

    /// Draws the arrows from a command to its handlers, whichever is recorded first.
    fn join(&mut self, out: &mut Events, command: u64, slice: Option<Point>, handler: Option<Point>) {
        self.joins.resize_with(JOIN_WINDOW, Join::default);
        let join = &mut self.joins[command as usize % JOIN_WINDOW];
        if join.command != command {
            *join = Join { command, ..Join::default() };
        }
        join.slice = join.slice.or(slice);
        join.handlers.extend(handler.filter(|_| join.handlers.len() < MOST_TRACKS));
        let Some((from_track, from)) = join.slice else { return };
        for (track, at) in join.handlers.drain(..) {
            self.joined += 1;
            out.arrow("s", "ended", self.joined, from_track, from);
            out.arrow("f", "ended", self.joined, track, at);
        }
    }
}

fn describe(slice: &mut Event, size: Size) {
    match size {
        Size::None => {}
        Size::Bytes(bytes) => _ = slice.with_number("bytes", bytes),
        Size::Work { dimensions, global, local } => {
            slice.with_list("global", &global[..dimensions.into()]);
            (local[0] != 0).then(|| slice.with_list("local", &local[..dimensions.into()]));
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn events(phase: &str, records: &[Record]) -> Vec<Value> {
        let (mut timeline, mut out) = (Timeline::default(), Events::default());
        records.iter().for_each(|&record| timeline.add(&mut out, 7, record));
        let trace: Value = serde_json::from_slice(&[Timeline::header(), out.0, timeline.trailer()].concat()).unwrap();
        trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == phase).cloned().collect()
    }

    fn on_device(number: u64, began: u64, ended: u64) -> Record {
        let size = Size::Work { dimensions: 2, global: [64, 8, 1], local: [4, 2, 0] };
        Record::OnDevice { command: Command { number, queue: 1, name: "blur", size }, span: Span { began, ended } }
    }

    fn ran(label: u32, command: u64) -> Record {
        let span = Span { began: 1500, ended: 4025 };
        Record::Ran { token: Token(1), kind: Kind::Event, label, status: 0, span, command }
    }

    #[test]
    fn a_name_with_quotes_and_any_script_stays_text() {
        let name = "Ш\"\\\n</script>";
        let [slice] = &events("X", &[ran(labels::add(name.into()), 0)])[..] else { panic!("one slice") };
        assert_eq!((&slice["name"], &slice["ts"], &slice["dur"]), (&name.into(), &1.5.into(), &2.525.into()));
    }

    #[test]
    fn commands_that_overlap_move_to_another_track() {
        let slices = events("X", &[on_device(1, 0, 2000), on_device(2, 1000, 3000), on_device(3, 5000, 6000)]);
        let tracks: Vec<_> = slices.iter().map(|slice| slice["tid"].as_u64().unwrap() as u32 - FRAME_TRACK).collect();
        assert_eq!(tracks, [1, 2, 1]);
        assert_eq!(slices[0]["args"], json!({"global": [64, 8], "local": [4, 2]}));
    }

    #[test]
    fn a_command_is_joined_to_its_own_handlers_in_either_order() {
        let records = [ran(0, 5), on_device(5, 100, 200), ran(0, 5), on_device(6, 300, 400), ran(0, 7)];
        let starts: Vec<_> =
            events("s", &records).into_iter().map(|it| (it["name"].clone(), it["ts"].clone())).collect();
        assert_eq!(starts, vec![(json!("ended"), json!(0.1)); 2]);
    }
}
