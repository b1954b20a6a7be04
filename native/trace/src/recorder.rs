//! Records for the timeline. Each thread fills a bounded ring of its own and counts what does not fit; one writer
//! thread empties the rings into the file.

use std::cell::RefCell;
use std::fs::File;
use std::io::BufWriter;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::sync::{Mutex, RwLock};
use std::thread::JoinHandle;
use std::time::Duration;

use clarion_core::lock;
use rtrb::{Consumer, Producer, RingBuffer};

use crate::clock;
use crate::timeline::{Record, Timeline};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const RECORDS_PER_THREAD: usize = 1 << 15;
/// Bounds the memory where threads come and go faster than the writer reads.
const MOST_FEEDS: u64 = 256;
const WRITER_PAUSE: Duration = Duration::from_millis(2);

/// A thread's end of its ring, and the recording that it is for.
#[derive(Default)]
pub struct Feed(RefCell<Option<(u64, Producer<Record>)>>);

/// The writer's end.
struct Source {
    thread: u32,
    name: String,
    records: Consumer<Record>,
}

/// Counts recordings, so that a thread can tell that its feed belongs to an earlier one.
static RECORDING: AtomicU64 = AtomicU64::new(0);
static FEEDS: AtomicU64 = AtomicU64::new(0);
static DROPPED: AtomicU64 = AtomicU64::new(0);
/// Dropping the sender tells the writer to finish.
static NEW_SOURCES: RwLock<Option<Sender<Source>>> = RwLock::new(None);
static WRITER: Mutex<Option<(String, JoinHandle<std::io::Result<()>>)>> = Mutex::new(None);

pub fn start(path: &str) -> Result<()> {
    let mut writer = lock(&WRITER);
    if let Some((other, _)) = &*writer {
        return Err(format!("a trace is already being written to {other}").into());
    }
    let file = BufWriter::with_capacity(1 << 16, File::create(path).map_err(|error| cannot_write(path, error))?);
    clock::calibrate();
    let (sender, sources) = channel();
    FEEDS.store(0, Relaxed);
    DROPPED.store(0, Relaxed);
    RECORDING.fetch_add(1, Relaxed);
    let thread = std::thread::Builder::new().name("Clarion trace".into()).spawn(|| write(file, sources))?;
    *writer = Some((path.into(), thread));
    *NEW_SOURCES.write()? = Some(sender);
    Ok(())
}

/// Completes the file. Does nothing if no trace is being written.
pub fn stop() -> Result<()> {
    let mut writer = lock(&WRITER);
    let Some((path, thread)) = writer.take() else { return Ok(()) };
    *NEW_SOURCES.write()? = None;
    Ok(thread.join().map_err(|_| "the trace's writer failed")?.map_err(|error| cannot_write(&path, error))?)
}

fn cannot_write(path: &str, error: std::io::Error) -> String {
    format!("cannot write the trace to {path}: {error}")
}

impl Feed {
    /// Adds a record, or counts it as dropped. `introduce` is called when the feed has yet to be [opened](Self::open).
    #[inline(always)]
    pub fn record(&self, record: Record, introduce: impl FnOnce()) {
        if self.0.borrow().as_ref().is_none_or(|(recording, _)| *recording != RECORDING.load(Relaxed)) {
            self.0.take();
            introduce();
        }
        if self.0.borrow_mut().as_mut().is_none_or(|(_, records)| records.push(record).is_err()) {
            DROPPED.fetch_add(1, Relaxed);
        }
    }

    pub fn open(&self, thread: u32, name: String) {
        let recording = RECORDING.load(Relaxed);
        let has_room =
            || FEEDS.fetch_update(Relaxed, Relaxed, |feeds| (feeds < MOST_FEEDS).then_some(feeds + 1)).is_ok();
        if let Some(sources) = NEW_SOURCES.try_read().ok().as_deref().and_then(Option::as_ref).filter(|_| has_room()) {
            let (producer, records) = RingBuffer::new(RECORDS_PER_THREAD);
            let _ = sources.send(Source { thread, name, records });
            self.0.replace(Some((recording, producer)));
        }
    }
}

fn write(file: BufWriter<File>, new_sources: Receiver<Source>) -> std::io::Result<()> {
    let (mut timeline, mut sources) = (Timeline::begin(file)?, Vec::new());
    loop {
        let is_last_round = loop {
            match new_sources.try_recv() {
                Ok(source) => {
                    timeline.name_thread(source.thread, &source.name)?;
                    sources.push(source);
                }
                Err(reason) => break reason == TryRecvError::Disconnected,
            }
        };
        let mut written = 0;
        for Source { thread, records, .. } in &mut sources {
            for record in records.read_chunk(records.slots()).into_iter().flatten() {
                timeline.add(*thread, record)?;
                written += 1;
            }
        }
        let ended = sources.extract_if(.., |source| source.records.is_abandoned() && source.records.is_empty()).count();
        FEEDS.fetch_sub(ended as u64, Relaxed);
        timeline.note_dropped(DROPPED.load(Relaxed), clock::now())?;
        if is_last_round {
            return timeline.end();
        } else if written < RECORDS_PER_THREAD / 8 {
            std::thread::sleep(WRITER_PAUSE);
        }
    }
}
