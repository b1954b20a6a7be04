//! The observed commands that have not been seen to end. The game's own threads ask after them, a batch at a time and
//! after each call that blocks. The watcher takes what they leave, since an event may keep the game's objects alive.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::command::{Command, Span};
use clarion_core::{contain, lock};
use once_cell::sync::Lazy;
use opencl3::event::{CL_COMPLETE, CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START};
use rustc_hash::{FxHashMap, FxHashSet};

use super::listener::{Interest, error_name, listener, wants_times};
use crate::alarm;
use crate::contexts::Profile;
use crate::driver::{self, Id};
use crate::handle::{Event, Owned};
use crate::host::host;
use crate::queues::Queue;

/// Asking competes with the driver's threads for its locks, so it is done after this many commands or this long.
const BATCH: usize = 1024;
const PAUSE_NANOS: u64 = 10_000_000;
/// Further commands of one queue show only their enqueues.
const MOST_PENDING: usize = 1 << 20;
const MOST_ADDRESSES: usize = 1 << 18;

struct Pending {
    command: Command,
    event: Owned<Event>,
    is_games: bool,
    call: Span,
}

struct Log {
    context: Profile,
    is_in_order: bool,
    has_times: bool,
    pending: VecDeque<Pending>,
    /// Host time minus device time, once known.
    offset: Option<i64>,
}

#[derive(Default)]
struct Logs {
    by_queue: FxHashMap<u32, Log>,
    /// The game's events that Clarion has a reference to.
    retained: FxHashSet<Id>,
    added: usize,
    collected_at: u64,
}

static LOGS: Lazy<Mutex<Logs>> = Lazy::new(Mutex::default);
/// Held while commands are taken out, so that whoever collects last finds none in another thread's hands.
static COLLECTING: Mutex<()> = Mutex::new(());
static GIVEN_UP: AtomicU64 = AtomicU64::new(0);
/// The command of each event that the game was given, until another event has its address.
static NUMBERS: Lazy<Mutex<FxHashMap<Id, u64>>> = Lazy::new(Mutex::default);

pub(super) fn next_number() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Relaxed) + 1
}

/// Whether the queue's commands need events.
pub(super) fn follows(queue: &Queue) -> bool {
    Interest::Errors.is_on() || wants_times() && queue.has_times
}

/// The number 0 is that of an event with no command.
pub(super) fn note_address(event: Id, number: u64) {
    if Interest::Timeline.is_on() {
        let numbers = &mut *lock(&NUMBERS);
        (numbers.len() >= MOST_ADDRESSES).then(|| numbers.clear());
        numbers.insert(event, number);
    }
}

/// The number of a live event's command; 0 if that was not observed.
pub fn number_of(event: Id) -> u64 {
    lock(&NUMBERS).get(&event).copied().unwrap_or(0)
}

/// Comes before a timeline begins, since addresses were not followed meanwhile.
pub fn forget_addresses() {
    *lock(&NUMBERS) = FxHashMap::default();
}

pub(super) fn is_retained(event: Id) -> bool {
    lock(&LOGS).retained.contains(&event)
}

pub(super) fn follow(queue: &Queue, command: Command, event: Owned<Event>, is_games: bool, call: Span) {
    if Interest::Errors.is_on() {
        listener().note_site(command.number);
        if queue.context.quirks.hides_failure_from_queries {
            hear_of_failure(&event, command);
        }
    }
    if !Interest::Disguise.is_on() {
        Interest::Disguise.switch(true);
    }
    let now = if call.ended == 0 { listener().now() } else { call.ended };
    let mut logs = lock(&LOGS);
    let (context, is_in_order, has_times) = (queue.context, queue.facts.is_in_order, queue.has_times);
    let new = || Log { context, is_in_order, has_times, pending: VecDeque::new(), offset: None };
    let (id, log) = (event.handle().id(), logs.by_queue.entry(queue.serial).or_insert_with(new));
    if log.pending.len() >= MOST_PENDING {
        drop(logs);
        return collect();
    }
    let was_empty = log.pending.is_empty();
    log.pending.push_back(Pending { command, event, is_games, call });
    is_games.then(|| logs.retained.insert(id));
    logs.added += 1;
    let is_due = logs.added >= BATCH || now.saturating_sub(logs.collected_at) > PAUSE_NANOS;
    drop(logs);
    was_empty.then(alarm::keep_watching);
    is_due.then(collect);
}

/// Tells the listener of the commands that have ended, and lets go of their events.
pub fn collect() {
    // Not every driver answers there, and an event that is released there may be its context's last holder.
    if Interest::Disguise.is_on() && !host().is_in_callback() {
        collect_where(|_| true);
    }
}

/// The same for the watcher. Returns how many queues are left for it.
pub(crate) fn look() -> usize {
    let may_ask = |log: &Log| !log.context.quirks.is_for_one_thread;
    if !Interest::Disguise.is_on() {
        return 0;
    }
    collect_where(may_ask);
    lock(&LOGS).by_queue.values().filter(|log| may_ask(log) && !log.pending.is_empty()).count()
}

/// How many commands have not been seen to end, or never will be.
pub fn unfinished() -> u64 {
    GIVEN_UP.load(Relaxed) + lock(&LOGS).by_queue.values().map(|log| log.pending.len() as u64).sum::<u64>()
}

fn collect_where(is_wanted: impl Fn(&Log) -> bool) {
    let _alone = lock(&COLLECTING);
    let serials: Vec<u32> = {
        let logs = &mut *lock(&LOGS);
        (logs.added, logs.collected_at) = (0, listener().now());
        logs.by_queue.iter().filter(|(_, log)| is_wanted(log) && !log.pending.is_empty()).map(|(&it, _)| it).collect()
    };
    serials.into_iter().for_each(collect_from);
}

/// Collects, and gives up on the commands that are left: their context must be able to end.
pub(crate) fn conclude(context: u32) {
    collect();
    let _released_outside_the_lock: Vec<_> = {
        let Logs { by_queue, retained, .. } = &mut *lock(&LOGS);
        let gone: Vec<_> = by_queue.extract_if(|_, log| log.context.serial == context).collect();
        gone.iter().flat_map(|(_, log)| &log.pending).for_each(|it| _ = retained.remove(&it.event.handle().id()));
        GIVEN_UP.fetch_add(gone.iter().map(|(_, log)| log.pending.len() as u64).sum(), Relaxed);
        gone
    };
}

/// The game is releasing its last reference to the queue.
pub(crate) fn forget_queue(serial: u32) {
    if Interest::Disguise.is_on() {
        collect();
        lock(&LOGS).by_queue.retain(|&it, log| it != serial || !log.pending.is_empty());
    }
}

/// The driver is asked with no lock held, so the commands are taken out meanwhile.
fn collect_from(serial: u32) {
    let take = |log: &mut Log| Log { pending: std::mem::take(&mut log.pending), ..*log };
    let Some(mut taken) = lock(&LOGS).by_queue.get_mut(&serial).map(take) else { return };
    let (mut is_first, mut games) = (true, Vec::new());
    // In an out-of-order queue each command has one turn, in which a pending one goes to the back.
    for _ in 0..taken.pending.len() {
        let Some(next) = taken.pending.pop_front() else { break };
        if taken.has_ended(&next, std::mem::take(&mut is_first)) {
            next.is_games.then(|| games.push(next.event));
        } else if taken.is_in_order {
            taken.pending.push_front(next);
            break;
        } else {
            taken.pending.push_back(next);
        }
    }
    // Declared last, so that it is unlocked before any event is released.
    let logs = &mut *lock(&LOGS);
    games.iter().for_each(|event| _ = logs.retained.remove(&event.handle().id()));
    if let Some(log) = logs.by_queue.get_mut(&serial) {
        taken.pending.append(&mut log.pending);
        std::mem::swap(log, &mut taken);
    }
}

impl Log {
    /// Tells the listener if it has. With `aligns`, it also serves to set the device's clock against the host's.
    fn has_ended(&mut self, pending: &Pending, aligns: bool) -> bool {
        let Pending { command, event, call, .. } = pending;
        let time = |name| {
            // SAFETY: the event is alive, and the driver writes no more than it has room for.
            driver::number::<u64>(|room, value, size| unsafe {
                driver::clGetEventProfilingInfo(event.handle().id(), name, room, value, size)
            })
            .ok()
        };
        // Not every driver refuses the times of a command that is pending or has failed.
        match event.handle().status() {
            Some(CL_COMPLETE) => {}
            Some(status) if status > CL_COMPLETE => return false,
            status => {
                status.inspect(|&status| failed(command, status));
                return true;
            }
        }
        if !self.has_times || call.began == 0 {
            return true;
        }
        if let Some(queued) = (aligns || self.offset.is_none()).then(|| time(CL_PROFILING_COMMAND_QUEUED)).flatten() {
            // The command was queued during its call. The offset moves only when the clocks have drifted past that.
            let least = call.began.wrapping_sub(queued) as i64;
            self.offset = Some(self.offset.unwrap_or(least).clamp(least, least.saturating_add(call.nanos() as i64)));
        }
        let times = time(CL_PROFILING_COMMAND_START).zip(time(CL_PROFILING_COMMAND_END));
        if let Some(((started, ended), offset)) = times.zip(self.offset) {
            let began = started.wrapping_add_signed(offset).clamp(call.began, listener().now().max(call.began));
            listener().ran(command, Span { began, ended: began + ended.saturating_sub(started) });
        }
        true
    }
}

fn failed(command: &Command, status: i32) {
    if Interest::Errors.is_on() {
        // PoCL gives -1 to every command that fails, and does not mean the error of that number.
        let cause = if status == -1 { "status -1".into() } else { error_name(status) };
        let heading = format!("{cause} in the command {}", command.name);
        listener().error(&heading, "", Some(command.number));
    }
}

fn hear_of_failure(event: &Owned<Event>, command: Command) {
    extern "system" fn ended(_event: Id, status: i32, command: u64) {
        // SAFETY: the driver calls back once, with what `hear_of_failure` boxed.
        let command = unsafe { Box::from_raw(command as *mut Command) };
        contain(|| (status < CL_COMPLETE).then(|| failed(&command, status)));
    }
    // SAFETY: the function owns the box. If the driver refuses it, the box is left, since it may have run all the same.
    let _ = unsafe { event.handle().set_callback(CL_COMPLETE, ended, Box::into_raw(Box::new(command)) as u64) };
}
