//! The observed commands that have not been seen to end. A queue's own threads ask after them, a batch at a time and
//! after each call that blocks. The watcher takes what they leave, since an event may keep the game's objects alive.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use clarion_core::command::{Command, Span, Untimed};
use clarion_core::lock;
use opencl3::event::{CL_COMPLETE, CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START};

use super::listener::{Interest, error_name, listener, wants_times};
use crate::alarm;
use crate::driver::{self, nesting};
use crate::ledger::claims::Claim;
use crate::ledger::events::Event;
use crate::ledger::queues::Queue;
use crate::waiting::lists::Lists;
use crate::waiting::{asking, listeners};

/// Asking competes with the driver's threads for its locks, so it is done after this many commands or this long.
const BATCH: u64 = 1024;
const PAUSE_NANOS: u64 = 10_000_000;
/// How many pending commands of an out-of-order queue a thread of the game's asks after in one go.
const MOST_PASSED_OVER: usize = 16;
/// No clock is this young when a command starts.
const FIRST_REAL_TIME: u64 = 10;
/// Further commands of one queue show only their enqueues.
const MOST_PENDING: usize = 1 << 20;
/// How long a thread that needs all commands told of waits for the watcher, which may have one in hand.
const PATIENCE: Duration = Duration::from_millis(100);

struct Pending {
    command: Command,
    claim: Claim,
    call: Span,
    /// Only a callback tells whether it has failed, and that is wanted.
    needs_callback: bool,
}

/// Who is asking. A query may block only the watcher.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Collector {
    Game,
    /// The same, when a context or a trace ends, so that all are asked after.
    GameAtAnEnd,
    Watcher,
}

static PENDING: Lists<Pending> = Lists::new();
static LAST_NUMBER: AtomicU64 = AtomicU64::new(0);
/// The last number before the present trace.
static BEFORE_TRACE: AtomicU64 = AtomicU64::new(0);
static GIVEN_UP: AtomicU64 = AtomicU64::new(0);
static IS_WATCHER_COLLECTING: AtomicBool = AtomicBool::new(false);

pub(super) fn next_number() -> u64 {
    LAST_NUMBER.fetch_add(1, Relaxed) + 1
}

/// Whether the queue's commands need events.
pub(super) fn follows(queue: &Queue) -> bool {
    Interest::Errors.is_on() || wants_times() && queue.has_times()
}

pub fn note_start_of_trace() {
    BEFORE_TRACE.store(LAST_NUMBER.load(Relaxed), Relaxed);
}

/// The number of an event's command; 0 if that is not in the present trace.
pub fn number_of(event: &Event) -> u64 {
    Some(event.observed_as.load(Relaxed)).filter(|&number| number > BEFORE_TRACE.load(Relaxed)).unwrap_or(0)
}

/// For the event of a call that has not returned yet.
pub(super) fn follow(event: Arc<Event>, command: Command, call: Span) {
    event.observed_as.store(command.number, Relaxed);
    let Some((queue, number)) = event.command().filter(|it| follows(&it.queue)).map(|it| (&it.queue, it.number)) else {
        return;
    };
    let is_full = PENDING.with(queue.serial, |list| Some(list.len())).unwrap_or(0) >= MOST_PENDING;
    // SAFETY: the caller has a reference.
    if let Some(claim) = (!is_full).then(|| unsafe { Claim::new(event.clone(), None, true, true) }.ok()).flatten() {
        let needs_callback = Interest::Errors.is_on()
            && queue.context.quirks.hides_failure_from_queries
            && listeners::listen(&event).is_ok();
        if Interest::Errors.is_on() {
            listener().note_site(command.number);
        }
        if !Interest::Disguise.is_on() {
            Interest::Disguise.switch(true);
        }
        let place = event.number().unwrap_or(u64::MAX);
        if PENDING.add(queue.serial, place, Pending { command, claim, call, needs_callback }) {
            alarm::keep_watching();
        }
    }
    let now = if call.ended == 0 { listener().now() } else { call.ended };
    if number.is_multiple_of(BATCH) || now.saturating_sub(queue.collected_at.load(Relaxed)) > PAUSE_NANOS {
        queue.collected_at.store(now, Relaxed);
        collect_from(queue);
    }
}

/// Tells the listener of a queue's commands that have ended, and lets go of their events.
#[inline]
pub(crate) fn collect_from(queue: &Queue) {
    if may_collect() {
        collect_list(queue.serial, Collector::Game);
    }
}

/// The same for all queues.
pub fn collect() {
    if may_collect() {
        PENDING.queues().into_iter().for_each(|queue| collect_list(queue, Collector::Game));
    }
}

/// The same, and it waits for what the watcher has in hand.
pub fn collect_to_the_last() {
    if may_collect() {
        PENDING.queues().into_iter().for_each(|queue| collect_list(queue, Collector::GameAtAnEnd));
    }
    let deadline = Instant::now() + PATIENCE;
    while IS_WATCHER_COLLECTING.load(Acquire) && Instant::now() < deadline {
        std::thread::yield_now();
    }
}

/// For the watcher. Returns how many queues are left for it.
pub(crate) fn look() -> usize {
    let may_ask = |&queue: &u32| first_of(queue).is_none_or(|(event, _)| !event.context().quirks.is_for_one_thread);
    let queues: Vec<_> = PENDING.queues().into_iter().filter(may_ask).collect();
    IS_WATCHER_COLLECTING.store(!queues.is_empty(), Release);
    queues.iter().for_each(|&queue| collect_list(queue, Collector::Watcher));
    IS_WATCHER_COLLECTING.store(false, Release);
    queues.into_iter().filter(|&queue| !PENDING.remove_if_empty(queue)).count()
}

/// How many commands have not been seen to end, or never will be.
pub fn unfinished() -> u64 {
    GIVEN_UP.load(Relaxed) + PENDING.total() as u64
}

/// The name of a queue's oldest command that has not been seen to end.
pub(super) fn oldest_name(queue: &Queue) -> Option<&'static str> {
    PENDING.with(queue.serial, |list| list.get(0).map(|first| first.command.name))
}

/// Collects, and gives up on the commands that are left: their context must be able to end.
pub(crate) fn conclude(context: u32) {
    if !Interest::Disguise.is_on() {
        return;
    }
    collect_to_the_last();
    for queue in PENDING.queues() {
        if first_of(queue).is_some_and(|(event, _)| event.context().serial == context) {
            GIVEN_UP.fetch_add(PENDING.take(queue).len() as u64, Relaxed);
        }
    }
}

/// Not every driver answers inside a callback.
#[inline]
fn may_collect() -> bool {
    Interest::Disguise.is_on() && !nesting::is_in_callback()
}

fn first_of(queue: u32) -> Option<(Arc<Event>, bool)> {
    PENDING.with(queue, |list| list.get(0).map(|first| (first.claim.event().clone(), first.needs_callback)))
}

/// In an out-of-order queue each command has one turn, in which a pending one goes to the back.
fn collect_list(queue: u32, collector: Collector) {
    let (mut is_first, mut passed_over) = (true, 0);
    for _ in 0..PENDING.with(queue, |list| Some(list.len())).unwrap_or(0) {
        let Some((event, needs_callback)) = first_of(queue) else { break };
        let status = status_of(&event, needs_callback, collector).filter(|&status| status <= CL_COMPLETE);
        passed_over += usize::from(status.is_none());
        let has_asked_enough = collector == Collector::Game && passed_over > MOST_PASSED_OVER;
        if status.is_none() && (event.number().is_some() || has_asked_enough) {
            return;
        }
        let taken = PENDING.with(queue, |list| list.pop_if(|first| Arc::ptr_eq(first.claim.event(), &event)));
        match (taken, status) {
            (Some(pending), None) => _ = PENDING.add(queue, u64::MAX, pending),
            (Some(pending), Some(CL_COMPLETE)) => pending.tell_times(std::mem::take(&mut is_first)),
            (Some(pending), Some(status)) => failed(&pending.command, status),
            (None, _) => {}
        }
    }
    PENDING.remove_if_empty(queue);
}

fn status_of(event: &Event, needs_callback: bool, collector: Collector) -> Option<i32> {
    // There a query waits for the command, and for its handlers, which may be waiting for this thread.
    let may_block = || event.command().is_none_or(|it| it.number > it.queue.reached()) || !event.tokens().is_empty();
    if needs_callback {
        asking::heard(event, Duration::MAX)
    } else if collector != Collector::Watcher && event.context().quirks.blocks_in_queries && may_block() {
        None
    } else {
        // On Rusticl a status trails the `clFinish` that has waited for its command.
        let is_over =
            collector == Collector::GameAtAnEnd && event.command().is_some_and(|it| it.number <= it.queue.reached());
        let deadline = is_over.then(|| Instant::now() + PATIENCE);
        let mut status = event.query();
        while status > Some(CL_COMPLETE) && deadline.is_some_and(|deadline| Instant::now() < deadline) {
            std::thread::yield_now();
            status = event.query();
        }
        status
    }
}

impl Pending {
    /// With `aligns`, it also serves to set the device's clock against the host's.
    fn tell_times(&self, aligns: bool) {
        let (event, call) = (self.claim.event(), self.call);
        let Some(queue) = event.command().map(|it| &it.queue).filter(|it| it.has_times() && call.began != 0) else {
            return;
        };
        let time = |name| {
            // SAFETY: the claim holds the event, and the driver writes no more than it has room for.
            let ask = |room, value, size| unsafe { driver::clGetEventProfilingInfo(event.id, name, room, value, size) };
            driver::number::<u64>(ask).ok()
        };
        let times = time(CL_PROFILING_COMMAND_START).zip(time(CL_PROFILING_COMMAND_END));
        let (started, ended) = match times {
            // Intel says that a command which has failed is complete.
            Some((0, 1..)) => return listener().untimed(&self.command, Untimed::NeverRan),
            // Rusticl 22.3 answers with small constants.
            Some((started, ended)) if started >= FIRST_REAL_TIME && started <= ended => (started, ended),
            _ => return listener().untimed(&self.command, Untimed::NoTimesKept),
        };
        let mut offset = *lock(&queue.clock_offset);
        if let Some(queued) = (aligns || offset.is_none()).then(|| time(CL_PROFILING_COMMAND_QUEUED)).flatten() {
            // The command was queued during its call. The offset moves only when the clocks have drifted past that.
            let least = call.began.wrapping_sub(queued) as i64;
            offset = Some(offset.unwrap_or(least).clamp(least, least.saturating_add(call.nanos() as i64)));
            *lock(&queue.clock_offset) = offset;
        }
        if let Some(offset) = offset {
            let began = started.wrapping_add_signed(offset).clamp(call.began, listener().now().max(call.began));
            listener().ran(&self.command, Span { began, ended: began + (ended - started) });
        }
    }
}

fn failed(command: &Command, status: i32) {
    listener().untimed(command, Untimed::NeverRan);
    if Interest::Errors.is_on() {
        // PoCL gives -1 to every command that fails, and does not mean the error of that number.
        let cause = if status == -1 { "status -1".into() } else { error_name(status) };
        let heading = format!("{cause} in the command {}", command.name);
        listener().error(&heading, "", Some(command.number));
    }
}
