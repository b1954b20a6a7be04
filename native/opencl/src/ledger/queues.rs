//! Each command queue: its commands' numbers, how far it has got, and what it waits for.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, Weak};

use clarion_core::lock;
use clarion_core::turn::Turn;
use once_cell::sync::Lazy;
use opencl3::command_queue::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROFILING_ENABLE};
use opencl3::error_codes::CL_SUCCESS;
use rustc_hash::FxHashMap;

use super::contexts::Context;
use super::gates::{self, Gates, State, Waiter};
use super::tasks::Tasks;
use super::transfers::{self, Transfer, Transfers};
use super::{Map, busy_map, leftovers, new_serial};
use crate::driver::Id;
use crate::driver::handle::{CommandQueue, Handle, Owned};

pub type Gate = gates::Gate<Queue>;

/// What a queue was made with.
#[derive(Clone, Default)]
pub struct Properties {
    /// As the game asked for them.
    pub games: u64,
    /// If an observer has added profiling: the game's list of properties, which is empty if it gave none.
    pub hidden_list: Option<Box<[u64]>>,
}

/// It lasts for as long as the game holds the queue, or an event's record names it.
pub struct Queue {
    pub id: Id,
    pub serial: u32,
    pub context: Arc<Context>,
    pub properties: Properties,
    /// Native code or a game without Clarion made it, so it may be released unseen.
    pub(crate) is_adopted: bool,
    /// The one that it was made with, until the game's last release. An adopted queue has none.
    reference: Mutex<Option<Arc<Reference>>>,

    /// The number of its newest command or task. Only the commands with an event, or host memory to keep, are numbered.
    issued: AtomicU64,
    /// As far as the game or Clarion has been told, all commands up to this number have ended.
    reached: AtomicU64,
    /// Clarion has flushed all commands up to this number.
    pub(crate) flushed: AtomicU64,
    /// The game may have flushed those up to this one. Kept only where `clFinish` skips flushed commands.
    pub(crate) flushed_by_game: AtomicU64,
    /// Rises with each flush of Clarion's.
    pub(crate) own_flushes: AtomicU64,
    /// What that read before the last `clFinish` that has made up for them.
    pub(crate) own_flushes_finished: AtomicU64,
    /// A callback for a command up to this number was waited for in vain.
    pub(crate) overdue: AtomicU64,
    /// A command that no callback has told of may have failed.
    pub(crate) may_have_failed: AtomicBool,
    /// A number that it took when a gate of its commands last failed.
    pub(crate) failed_at: AtomicU64,
    /// Its newest number when the last `clFinish` began that has returned.
    pub(crate) finished_at: AtomicU64,
    /// For the timeline: host time minus device time, once known.
    pub(crate) clock_offset: Mutex<Option<i64>>,
    /// For diagnostics: the game has sent the commands up to this number to the device.
    pub(crate) sent: AtomicU64,
    /// For observers: when its commands were last asked after.
    pub(crate) collected_at: AtomicU64,

    pub transfers: Transfers,
    pub(crate) tasks: Tasks,
    enqueuing: Turn,
    gates: Mutex<Gates<Queue>>,
    /// The other queues whose events its commands have named since Clarion last flushed it, by their serials.
    awaited: Mutex<FxHashMap<u32, Awaited>>,
}

struct Awaited {
    queue: Weak<Queue>,
    /// Its gates ahead of this number have been taken over.
    newest: u64,
}

/// Keeps a queue alive for as long as anybody shares it. The game's counts read as they would without Clarion.
pub(crate) struct Reference {
    owned: Option<Owned<CommandQueue>>,
    context: Arc<Context>,
    /// The game has released the queue, and the driver needs it finished before it goes.
    must_finish: AtomicBool,
}

/// Such a reference on its way out.
struct Unfinished(Owned<CommandQueue>);

/// Each with the game's count of references.
static QUEUES: Lazy<Map<Id, (Arc<Queue>, u32)>> = Lazy::new(busy_map);

static ANY_TAKES_TURNS: AtomicBool = AtomicBool::new(false);

/// Whether some queue needs each of its commands to pass [`Queue::apart_from_enqueues`].
#[inline(always)]
pub(crate) fn any_takes_turns() -> bool {
    ANY_TAKES_TURNS.load(Relaxed)
}

/// `reference` is the game's, if it has just made the queue.
pub(crate) fn begin(
    id: Id,
    reference: Option<Owned<CommandQueue>>,
    context: Arc<Context>,
    properties: Properties,
) -> Arc<Queue> {
    let queue = Arc::new(Queue {
        id,
        serial: new_serial(),
        is_adopted: reference.is_none(),
        reference: Mutex::new(reference.map(|reference| Reference::new(reference, context.clone()))),
        context,
        properties,
        issued: 0.into(),
        reached: 0.into(),
        flushed: 0.into(),
        flushed_by_game: 0.into(),
        own_flushes: 0.into(),
        own_flushes_finished: 0.into(),
        overdue: 0.into(),
        may_have_failed: false.into(),
        failed_at: 0.into(),
        finished_at: 0.into(),
        clock_offset: Mutex::default(),
        sent: 0.into(),
        collected_at: 0.into(),
        transfers: Transfers::default(),
        tasks: Tasks::default(),
        enqueuing: Turn::default(),
        gates: Mutex::default(),
        awaited: Mutex::default(),
    });
    if queue.takes_turns() {
        ANY_TAKES_TURNS.store(true, Relaxed);
    }
    if let Some((earlier, _)) = QUEUES.insert(id, (queue.clone(), 1)) {
        // Native code has released the queue that had this address, so its reference is gone.
        std::mem::forget(lock(&earlier.reference).take());
    }
    queue
}

#[inline]
pub fn find(queue: Id) -> Option<Arc<Queue>> {
    QUEUES.get(&queue).map(|entry| entry.0.clone())
}

/// For the binding, just after the driver has accepted a transfer without an event. One that is not watched is numbered
/// only now, which spares its entry point a look-up. `None` if the game has released the queue.
#[inline]
pub fn number_transfer(queue: Id) -> Option<Transfer> {
    if let Some(number) = transfers::take_watched() {
        return Some(Transfer { number, is_watched: true });
    }
    let queue = &QUEUES.get(&queue)?.0;
    let number = queue.issue();
    queue.transfers.add(number);
    Some(Transfer { number, is_watched: false })
}

/// Numbers a task of a queue that is not adopted. The game's last release either finds the task, or makes this `None`.
#[inline]
pub(crate) fn number_task(queue: Id) -> Option<(Arc<Queue>, u64)> {
    let entry = QUEUES.get(&queue).filter(|entry| !entry.0.is_adopted)?;
    Some((entry.0.clone(), entry.0.issue_for_task()))
}

pub(crate) fn count_retain(queue: Id) {
    QUEUES.alter(&queue, |_, (queue, references)| (queue, references.saturating_add(1)));
}

/// The queue, if this is the game's last reference.
pub(crate) fn count_release(queue: Id) -> Option<Arc<Queue>> {
    let is_last = |_: &Id, (_, references): &mut (Arc<Queue>, u32)| {
        *references -= 1;
        *references == 0
    };
    QUEUES.remove_if_mut(&queue, is_last).map(|(_, (queue, _))| queue)
}

impl Queue {
    #[inline]
    pub fn is_in_order(&self) -> bool {
        self.properties.games & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0
    }

    /// As the game asked for it.
    pub fn is_profiled(&self) -> bool {
        self.properties.games & CL_QUEUE_PROFILING_ENABLE != 0
    }

    /// Whether the driver profiles it, if only for an observer.
    pub(crate) fn has_times(&self) -> bool {
        self.is_profiled() || self.properties.hidden_list.is_some()
    }

    /// Whether the driver would have refused a query of times, but for an observer.
    pub(crate) fn hides_times(&self) -> bool {
        self.properties.hidden_list.is_some() && !self.context.quirks.always_gives_times
    }

    #[inline]
    fn takes_turns(&self) -> bool {
        !self.is_in_order() && self.context.quirks.markers_miss_racing_commands
    }

    /// For a call that enqueues and does not block.
    #[inline(always)]
    pub(crate) fn apart_from_enqueues<R>(&self, call: impl FnOnce() -> R) -> R {
        self.enqueuing.take_if(self.takes_turns(), call)
    }

    /// `None` if Clarion has no reference to it.
    pub(crate) fn keep(&self) -> Option<Arc<Reference>> {
        lock(&self.reference).clone()
    }

    /// Passes the game's last release on, and returns the driver's code.
    ///
    /// # Safety
    /// The game must be giving up that reference.
    pub(crate) unsafe fn release(&self) -> i32 {
        let Some(shared) = lock(&self.reference).take() else {
            // An adopted queue must not be flushed after this.
            self.flushed.store(u64::MAX, Release);
            // SAFETY: as the caller promises.
            return unsafe { Owned::<CommandQueue>::new(self.id) }.release();
        };
        let is_fragile = self.context.quirks.drops_unordered_commands && !self.is_in_order();
        shared.must_finish.store(is_fragile && self.first_gate(|_| true).is_none(), Release);
        match Arc::try_unwrap(shared) {
            // A game that waits by tasks has no other reason to call `clFinish`.
            Ok(only) if is_fragile && self.tasks.has_had_any() => only.handle().flush(),
            Ok(mut only) => only.owned.take().map_or(CL_SUCCESS, Owned::release),
            // Its last user releases it. What cannot wait is the flush that is part of a release.
            Err(shared) => shared.handle().flush(),
        }
    }

    #[inline]
    pub(crate) fn issued(&self) -> u64 {
        self.issued.load(Acquire)
    }

    /// Numbers a command that the driver has just accepted.
    #[inline]
    pub(crate) fn issue(&self) -> u64 {
        self.issued.fetch_add(1, AcqRel) + 1
    }

    #[inline]
    pub(crate) fn issue_for_task(&self) -> u64 {
        let number = self.issue();
        self.tasks.newest.fetch_max(number, SeqCst);
        number
    }

    #[inline]
    pub(crate) fn reached(&self) -> u64 {
        self.reached.load(Acquire)
    }

    /// All commands up to this number have ended.
    #[inline]
    pub(crate) fn reach(&self, number: u64) {
        if number > self.reached() {
            self.reached.fetch_max(number, AcqRel);
        }
        self.transfers.have_ended_up_to(number);
    }

    /// A call that waits for all commands up to this number has succeeded. `is_proof` unless it may have returned early.
    pub(crate) fn reach_by_waiting(&self, number: u64, is_proof: bool) {
        let number = self.first_gate(|_| true).map_or(number, |after| after.min(number));
        if is_proof {
            self.reach(number);
        } else {
            self.reached.fetch_max(number, AcqRel);
        }
    }

    /// Commands with a higher number than the result may be held back by a gate in one of these states.
    pub(crate) fn first_gate(&self, counts: impl Fn(State) -> bool) -> Option<u64> {
        lock(&self.gates).closed(self.is_passed()).find(|(_, gate)| counts(gate.state())).map(|(after, _)| after)
    }

    pub(crate) fn first_unset_gate(&self) -> Option<Arc<Gate>> {
        let is_unset = |gate: &&Arc<Gate>| matches!(gate.state(), State::Unset | State::Abandoned);
        lock(&self.gates).closed(self.is_passed()).map(|(_, gate)| gate).find(is_unset).cloned()
    }

    /// Whether what has this number may be waiting for a gate that nobody is setting.
    pub(crate) fn is_held_back(&self, number: u64) -> bool {
        self.first_gate(|state| state != State::BeingSet).is_some_and(|after| after < number)
    }

    /// Whether a gate holds back commands that came after this number.
    pub(crate) fn has_gate_after(&self, number: u64) -> bool {
        lock(&self.gates).closed(self.is_passed()).any(|(after, _)| after >= number)
    }

    /// A gate that it waits for is failing, or has failed.
    pub(crate) fn note_failed_gate(&self) {
        self.may_have_failed.store(true, Release);
        if self.context.quirks.loses_order_on_failure {
            self.failed_at.fetch_max(self.issue(), SeqCst);
        }
    }

    /// Whether a command may now end before an earlier one, although the queue is an in-order one.
    #[inline]
    pub(crate) fn has_lost_order(&self) -> bool {
        self.failed_at.load(SeqCst) > self.finished_at.load(SeqCst)
    }

    /// Makes a call of `clFinish`, which restores the order.
    pub(crate) fn finish_through(&self, handle: Handle<CommandQueue>) -> i32 {
        let last = self.issued();
        let code = handle.finish();
        if code == CL_SUCCESS {
            self.finished_at.fetch_max(last, SeqCst);
        }
        code
    }

    /// The commands after this number wait for the gate. `is_certain` unless they only may.
    pub(crate) fn wait_for_gate(self: &Arc<Self>, after: u64, gate: &Arc<Gate>, is_certain: bool) {
        let waiter = Waiter { queue: Arc::downgrade(self), certain_after: is_certain.then_some(after) };
        let Some(state) = gate.add_waiter(self.serial, waiter) else { return };
        if state == State::Failed {
            self.note_failed_gate();
        }
        lock(&self.gates).add(after, gate.clone(), self.is_passed());
    }

    /// The commands after this number wait for a command of another queue.
    pub(crate) fn wait_for_command(self: &Arc<Self>, after: u64, other: &Arc<Queue>, number: u64) {
        other.flushed_by_game.store(u64::MAX, Relaxed);
        if other.may_have_failed.load(Acquire) {
            self.may_have_failed.store(true, Release);
        }
        if number <= other.reached() {
            return;
        }
        let known = self.note_awaited(other, number);
        let gates = lock(&other.gates).closed_in(known.min(number)..number, other.is_passed());
        for gate in &gates {
            let is_certain = other.is_in_order() && gate.holds_back(other.serial, number);
            self.wait_for_gate(after, gate, is_certain);
        }
    }

    pub(crate) fn take_awaited(&self) -> Vec<Arc<Queue>> {
        lock(&self.awaited).drain().filter_map(|(_, awaited)| awaited.queue.upgrade()).collect()
    }

    /// Returns the newest number of the other's that was noted before.
    pub(crate) fn note_awaited(&self, other: &Arc<Queue>, number: u64) -> u64 {
        let all = &mut *lock(&self.awaited);
        if all.len() == all.capacity() {
            all.retain(|_, awaited| awaited.queue.strong_count() > 0);
        }
        let awaited = all.entry(other.serial).or_insert_with(|| Awaited { queue: Arc::downgrade(other), newest: 0 });
        let before = awaited.newest;
        awaited.newest = before.max(number);
        before
    }

    /// `clFlush` for Clarion's own sake.
    pub(crate) fn flush_through(&self, handle: Handle<CommandQueue>) {
        // Before the flush and after, since the game's `clFinish` may come on another thread at any time.
        self.own_flushes.fetch_add(1, SeqCst);
        handle.flush();
        self.own_flushes.fetch_add(1, SeqCst);
    }

    /// Native code may have set a gate unseen, which shows once a command behind it has ended.
    fn is_passed(&self) -> impl Fn(u64, State) -> bool + use<> {
        let (reached, strands) = (self.reached(), self.context.quirks.strands_commands_on_failure);
        move |after, state| after < reached || state == State::Open || state == State::Failed && !strands
    }
}

impl Reference {
    fn new(owned: Owned<CommandQueue>, context: Arc<Context>) -> Arc<Self> {
        Arc::new(Self { owned: Some(owned), context, must_finish: false.into() })
    }

    pub fn handle(&self) -> Handle<'_, CommandQueue> {
        self.owned.as_ref().expect("only its last user takes the reference").handle()
    }
}

impl Drop for Reference {
    fn drop(&mut self) {
        match self.owned.take() {
            Some(owned) if *self.must_finish.get_mut() => leftovers::release_later(Unfinished(owned), &self.context),
            Some(owned) => leftovers::release(owned, &self.context),
            None => {}
        }
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        self.0.handle().finish();
    }
}
