//! Turns records into Chrome trace JSON, as a stream.

use std::io::{Result, Write};

use clarion_core::tag::Kind;
use clarion_core::token::Token;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::labels;

/// Queues' tracks are numbered from here, clear of the threads.
const FIRST_QUEUE_TRACK: u32 = 1 << 30;
/// Commands that overlap go on tracks side by side, up to this many for a queue.
const MOST_TRACKS: usize = 32;

/// A complete command. It `started` and `ended` by the device's clock, and the host `heard` of it by its own.
#[derive(Clone, Copy)]
pub struct Command {
    pub queue: u64,
    pub event: u64,
    pub what: &'static str,
    pub started: u64,
    pub ended: u64,
    pub heard: u64,
}

/// Times are nanoseconds of `clock`.
#[derive(Clone, Copy)]
pub enum Record {
    Registered { token: Token, at: u64 },
    Ran { token: Token, kind: Kind, label: u32, status: i32, began: u64, ended: u64 },
    Drained { began: u64, ended: u64, count: u32 },
    Command(Command),
}

#[derive(Default, Serialize)]
struct Event<'a> {
    ph: &'a str,
    name: &'a str,
    cat: &'a str,
    pid: u32,
    tid: u32,
    ts: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    dur: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Hex>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bp: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    args: Option<Argument<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Argument<'a> {
    Name(&'a str),
    Status(i32),
    Count(u64),
}

/// A token has more bits than a JSON number keeps.
struct Hex(Token);

impl Serialize for Hex {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:#x}", self.0.0))
    }
}

struct Queue {
    number: usize,
    /// Host time minus device time. A command ends before the host hears of it, so the least gap is the best guess.
    offset: i64,
    /// Each track's number, and when its last command ended.
    tracks: Vec<(u32, u64)>,
    last_command: (u64, u64),
}

pub struct Timeline<W> {
    out: W,
    names: FxHashMap<u32, String>,
    queues: FxHashMap<u64, Queue>,
    queue_tracks: u32,
    dropped: u64,
}

impl<W: Write> Timeline<W> {
    pub fn begin(mut out: W) -> Result<Self> {
        out.write_all(br#"{"traceEvents":["#)?;
        serde_json::to_writer(&mut out, &dropped_records(0, 0))?;
        Ok(Self { out, names: Default::default(), queues: Default::default(), queue_tracks: 0, dropped: 0 })
    }

    pub fn name_thread(&mut self, tid: u32, name: &str) -> Result<()> {
        emit(&mut self.out, Event { ph: "M", name: "thread_name", tid, args: Some(Argument::Name(name)), ..event(0) })
    }

    pub fn add(&mut self, tid: u32, record: Record) -> Result<()> {
        let arrow =
            |ph, token, at| Event { ph, name: "registered", cat: "flow", tid, id: Some(Hex(token)), ..event(at) };
        match record {
            Record::Registered { token, at } => {
                // An arrow needs a slice to start from.
                emit(&mut self.out, slice("register", "register", tid, at, at + 1))?;
                emit(&mut self.out, arrow("s", token, at))
            }
            Record::Ran { token, kind, label, status, began, ended } => {
                let name = self.names.entry(label).or_insert_with(|| labels::text(label).unwrap_or("handler".into()));
                let args = Some(Argument::Status(status));
                emit(&mut self.out, Event { args, ..slice("callback", name, tid, began, ended) })?;
                emit(
                    &mut self.out,
                    Event { bp: Some("e"), ..arrow(if kind.repeats() { "t" } else { "f" }, token, began) },
                )
            }
            Record::Drained { began, ended, count } => {
                let args = Some(Argument::Count(count.into()));
                emit(&mut self.out, Event { args, ..slice("drain", "drain", tid, began, ended) })
            }
            Record::Command(command) => self.add_command(command),
        }
    }

    fn add_command(&mut self, Command { queue, event, what, started, ended, heard }: Command) -> Result<()> {
        let number = self.queues.len() + 1;
        let queue = self.queues.entry(queue).or_insert(Queue {
            number,
            offset: i64::MAX,
            tracks: vec![],
            last_command: (0, 0),
        });
        // Several handlers may be waiting for one command.
        if std::mem::replace(&mut queue.last_command, (event, ended)) == (event, ended) {
            return Ok(());
        }
        queue.offset = queue.offset.min(heard.wrapping_sub(ended) as i64);
        let [started, ended] = [started, ended].map(|time| time.saturating_add_signed(queue.offset));
        let free = queue.tracks.iter().position(|&(_, busy_until)| busy_until <= started);
        let track = free.unwrap_or(queue.tracks.len().min(MOST_TRACKS - 1));
        let is_new = track == queue.tracks.len();
        if is_new {
            queue.tracks.push((FIRST_QUEUE_TRACK + self.queue_tracks, 0));
            self.queue_tracks += 1;
        }
        queue.tracks[track].1 = ended;
        let (tid, number) = (queue.tracks[track].0, queue.number);
        if is_new {
            self.name_thread(tid, &format!("OpenCL queue {number}"))?;
        }
        emit(&mut self.out, slice("command", what, tid, started, ended))
    }

    pub fn note_dropped(&mut self, total: u64, now: u64) -> Result<()> {
        if std::mem::replace(&mut self.dropped, total) == total {
            Ok(())
        } else {
            emit(&mut self.out, dropped_records(total, now))
        }
    }

    pub fn end(mut self) -> Result<()> {
        writeln!(self.out, "\n],\"displayTimeUnit\":\"ns\",\"droppedRecords\":{}}}", self.dropped)?;
        self.out.flush()
    }
}

fn emit(out: &mut impl Write, event: Event) -> Result<()> {
    out.write_all(b",\n")?;
    Ok(serde_json::to_writer(out, &event)?)
}

fn event<'a>(at: u64) -> Event<'a> {
    Event { pid: 1, ts: microseconds(at), ..Event::default() }
}

fn slice<'a>(cat: &'a str, name: &'a str, tid: u32, began: u64, ended: u64) -> Event<'a> {
    Event { ph: "X", name, cat, tid, dur: Some(microseconds(ended.saturating_sub(began).max(1))), ..event(began) }
}

fn dropped_records<'a>(total: u64, at: u64) -> Event<'a> {
    Event { ph: "C", name: "dropped records", args: Some(Argument::Count(total)), ..event(at) }
}

fn microseconds(nanos: u64) -> f64 {
    nanos as f64 / 1000.0
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn slices(records: &[Record]) -> Vec<Value> {
        let mut json = Vec::new();
        let mut timeline = Timeline::begin(&mut json).unwrap();
        records.iter().for_each(|&record| timeline.add(7, record).unwrap());
        timeline.end().unwrap();
        let trace: Value = serde_json::from_slice(&json).unwrap();
        trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X").cloned().collect()
    }

    fn command(started: u64, ended: u64, heard: u64) -> Record {
        const DEVICE_EPOCH: u64 = 1 << 60;
        let (started, ended) = (DEVICE_EPOCH + started, DEVICE_EPOCH + ended);
        Record::Command(Command { queue: 1, event: 2, what: "a kernel", started, ended, heard })
    }

    #[test]
    fn a_name_with_quotes_and_any_script_stays_text() {
        let name = "Ш\"\\\n</script>";
        let label = labels::add(name.into());
        let ran = Record::Ran { token: Token(1), kind: Kind::Event, label, status: 0, began: 1500, ended: 4000 };
        let [slice] = &slices(&[ran])[..] else { panic!("one slice") };
        assert_eq!((&slice["name"], &slice["ts"], &slice["dur"]), (&name.into(), &1.5.into(), &2.5.into()));
    }

    #[test]
    fn commands_move_to_the_host_clock_and_overlaps_to_another_track() {
        let slices = slices(&[command(0, 2000, 12_000), command(1000, 3000, 99_000), command(5000, 6000, 99_000)]);
        let column = |key: &str| slices.iter().map(|slice| slice[key].as_f64().unwrap()).collect::<Vec<_>>();
        assert_eq!(column("ts"), [10.0, 11.0, 15.0]);
        assert_eq!(column("tid"), [0.0, 1.0, 0.0].map(|track| f64::from(FIRST_QUEUE_TRACK) + track));
    }

    #[test]
    fn a_command_with_two_handlers_is_drawn_once() {
        assert_eq!(slices(&[command(0, 2000, 12_000), command(0, 2000, 13_000)]).len(), 1);
    }
}
