//! Records for the timeline. Each thread fills a bounded ring of its own and counts what does not fit; one writer
//! thread empties the rings into the file.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::sync::{Mutex, RwLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use clarion_core::lock;
use rtrb::{Consumer, Producer, RingBuffer};

use crate::file::{BLOCK_BYTES, TraceFile};
use crate::json::Events;
use crate::timeline::{Record, Timeline};
use crate::{clock, report};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const RECORDS_PER_THREAD: usize = 1 << 15;
/// Bounds the memory where threads come and go faster than the writer reads.
const MOST_FEEDS: u64 = 256;
const WRITER_PAUSE: Duration = Duration::from_millis(2);
/// The file is never older than this, in case the process is killed.
const SAVE_PAUSE: Duration = Duration::from_millis(250);
const MOST_FILE_BYTES: usize = 128 << 20;
/// How long a game's thread waits for room.
const PATIENCE: Duration = Duration::from_millis(50);

/// A thread's end of its ring, and the recording that it is for.
#[derive(Default)]
pub struct Feed {
    ring: RefCell<Option<(u64, Producer<Record>)>>,
    /// The writer has not made room in time, and has made none since.
    is_stalled: Cell<bool>,
}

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
    let (header, trailer, most_blocks) =
        (Timeline::header(), Timeline::default().trailer(), MOST_FILE_BYTES / BLOCK_BYTES - 1);
    let file = File::create(path).and_then(|file| TraceFile::begin(file, &header, &trailer, most_blocks as u64));
    let (file, own_path) = (file.map_err(|error| cannot_write(path, &error))?, path.to_string());
    clock::calibrate();
    let (sender, sources) = channel();
    FEEDS.store(0, Relaxed);
    DROPPED.store(0, Relaxed);
    RECORDING.fetch_add(1, Relaxed);
    let complain =
        move |error: &_| report::say(&format!("Clarion: {}\n", report::printable(&cannot_write(&own_path, error))));
    let thread = std::thread::Builder::new()
        .name("Clarion trace".into())
        .spawn(|| write(file, sources).inspect_err(complain))?;
    *writer = Some((path.into(), thread));
    *NEW_SOURCES.write()? = Some(sender);
    Ok(())
}

/// Completes the file. Does nothing if no trace is being written. A failure was also printed when it happened.
pub fn stop() -> Result<()> {
    let mut writer = lock(&WRITER);
    let Some((path, thread)) = writer.take() else { return Ok(()) };
    *NEW_SOURCES.write()? = None;
    Ok(thread.join().map_err(|_| "the trace's writer failed")?.map_err(|error| cannot_write(&path, &error))?)
}

fn cannot_write(path: &str, error: &std::io::Error) -> String {
    format!("cannot write the trace to {path}: {error}")
}

impl Feed {
    /// Adds a record, or counts it as dropped. `introduce` is called when the feed has yet to be [opened](Self::open).
    #[inline(always)]
    pub fn record(&self, record: Record, introduce: impl FnOnce()) {
        if self.ring.borrow().as_ref().is_none_or(|(recording, _)| *recording != RECORDING.load(Relaxed)) {
            self.ring.take();
            introduce();
        }
        if self.ring.borrow_mut().as_mut().is_none_or(|(_, records)| records.push(record).is_err()) {
            DROPPED.fetch_add(1, Relaxed);
        }
    }

    /// Gives the writer a moment if the ring is full. For a game's thread, which may find many commands ended at once.
    #[inline]
    pub fn wait_for_room(&self) {
        let is_full = || self.ring.borrow().as_ref().is_some_and(|(_, ring)| ring.is_full() && !ring.is_abandoned());
        if is_full() && !self.is_stalled.get() {
            let start = Instant::now();
            while is_full() && start.elapsed() < PATIENCE {
                std::thread::yield_now();
            }
        }
        self.is_stalled.set(is_full());
    }

    pub fn open(&self, thread: u32, name: String) {
        let recording = RECORDING.load(Relaxed);
        let has_room =
            || FEEDS.fetch_update(Relaxed, Relaxed, |feeds| (feeds < MOST_FEEDS).then_some(feeds + 1)).is_ok();
        if let Some(sources) = NEW_SOURCES.try_read().ok().as_deref().and_then(Option::as_ref).filter(|_| has_room()) {
            let (producer, records) = RingBuffer::new(RECORDS_PER_THREAD);
            let _ = sources.send(Source { thread, name, records });
            self.ring.replace(Some((recording, producer)));
        }
    }
}

fn write(mut file: TraceFile, new_sources: Receiver<Source>) -> std::io::Result<()> {
    let (mut timeline, mut events, mut sources) = (Timeline::default(), Events::default(), Vec::new());
    let mut unsaved_since = None;
    loop {
        let is_last_round = loop {
            match new_sources.try_recv() {
                Ok(Source { thread, name, records }) => {
                    timeline.name_thread(thread, name);
                    sources.push((thread, records));
                }
                Err(reason) => break reason == TryRecvError::Disconnected,
            }
        };
        let mut written = 0;
        timeline.note_dropped(&mut events, DROPPED.load(Relaxed), clock::now());
        for (thread, records) in &mut sources {
            for _ in 0..records.slots() {
                records.pop().into_iter().for_each(|record| timeline.add(&mut events, *thread, record));
                file.add(&events.0, || timeline.trailer())?;
                events.0.clear();
                written += 1;
            }
        }
        file.add(&std::mem::take(&mut events).0, || timeline.trailer())?;
        let ended = sources.extract_if(.., |(_, records)| records.is_abandoned() && records.is_empty()).count();
        FEEDS.fetch_sub(ended as u64, Relaxed);
        if is_last_round {
            return file.end(timeline.trailer());
        }
        unsaved_since = unsaved_since.or((written > 0).then(Instant::now));
        if unsaved_since.take_if(|since| since.elapsed() > SAVE_PAUSE).is_some() {
            file.save(timeline.trailer())?;
        }
        if written < RECORDS_PER_THREAD / 8 {
            std::thread::sleep(WRITER_PAUSE);
        }
    }
}
