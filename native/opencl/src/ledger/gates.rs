//! Which commands may be waiting for an unset user event, called a gate. OpenCL has no query for that, so it is noted
//! from the wait lists that pass through the entry points. `Q` is the record of a queue.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex, Weak};

use clarion_core::lock;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Unset,
    /// The game's call is with the driver, which may be running the event's handlers.
    BeingSet,
    Open,
    Failed,
    /// The game has released it unset, and nobody can set it any more.
    Abandoned,
}

/// A queue with commands that may wait for a gate.
pub struct Waiter<Q> {
    pub queue: Weak<Q>,
    /// The command after this number is certain to wait for the gate. `None` if that is only possible.
    pub certain_after: Option<u64>,
}

pub struct Gate<Q> {
    /// With its waiters, by their serials.
    state: Mutex<(State, FxHashMap<u32, Waiter<Q>>)>,
    /// For diagnostics: the label of the line that made it, or 0.
    pub site: AtomicU32,
    /// How many commands have named it.
    pub waits: AtomicU32,
    /// How many callbacks the driver has yet to make for it.
    pub callbacks: AtomicU32,
    /// The watched transfers that name it, by their numbers, where the driver would not tell of their failure.
    pub transfers: Mutex<Vec<(Weak<Q>, u64)>>,
}

impl<Q> Default for Gate<Q> {
    fn default() -> Self {
        Self {
            state: Mutex::default(),
            site: 0.into(),
            waits: 0.into(),
            callbacks: 0.into(),
            transfers: Mutex::default(),
        }
    }
}

impl<Q> Gate<Q> {
    pub fn state(&self) -> State {
        lock(&self.state).0
    }

    /// False if it was in another state.
    pub fn change(&self, from: State, to: State) -> bool {
        let (state, waiters) = &mut *lock(&self.state);
        if *state != from {
            return false;
        }
        *state = to;
        if to == State::Open {
            *waiters = FxHashMap::default();
        }
        true
    }

    /// Each queue that is still known, with its [`Waiter::certain_after`].
    pub fn waiters(&self) -> Vec<(Arc<Q>, Option<u64>)> {
        lock(&self.state).1.values().filter_map(|it| Some((it.queue.upgrade()?, it.certain_after))).collect()
    }

    pub fn has_waiter(&self, serial: u32) -> bool {
        lock(&self.state).1.contains_key(&serial)
    }

    /// Whether a command up to this number is certain to wait for it.
    pub fn holds_back(&self, serial: u32, number: u64) -> bool {
        lock(&self.state).1.get(&serial).and_then(|waiter| waiter.certain_after).is_some_and(|after| after < number)
    }

    /// Returns the state, unless the gate is open or has this waiter already.
    pub fn add_waiter(&self, serial: u32, waiter: Waiter<Q>) -> Option<State> {
        let (state, waiters) = &mut *lock(&self.state);
        if let Some(known) = waiters.get_mut(&serial) {
            known.certain_after = known.certain_after.or(waiter.certain_after);
            return None;
        } else if *state == State::Open {
            return None;
        }
        waiters.insert(serial, waiter);
        Some(*state)
    }
}

/// The gates of one queue, by the number of the last command that is ahead of each.
pub struct Gates<Q> {
    ahead_of: BTreeMap<(u64, usize), Arc<Gate<Q>>>,
    next_purge: usize,
}

impl<Q> Default for Gates<Q> {
    fn default() -> Self {
        Self { ahead_of: BTreeMap::new(), next_purge: 0 }
    }
}

impl<Q> Gates<Q> {
    /// `is_passed` says that a gate with this number before it holds nothing back any more.
    pub fn add(&mut self, after: u64, gate: Arc<Gate<Q>>, is_passed: impl Fn(u64, State) -> bool) {
        if self.ahead_of.len() >= self.next_purge {
            self.ahead_of.retain(|&(after, _), gate| !is_passed(after, gate.state()));
            self.next_purge = 2 * self.ahead_of.len() + 16;
        }
        self.ahead_of.insert((after, Arc::as_ptr(&gate).addr()), gate);
    }

    /// Those that still hold commands back, and have one of these numbers before them.
    pub fn closed_in(&self, after: Range<u64>, is_passed: impl Fn(u64, State) -> bool) -> Vec<Arc<Gate<Q>>> {
        let found = self.ahead_of.range((after.start, 0)..(after.end, 0));
        found.filter(|&(&(after, _), gate)| !is_passed(after, gate.state())).map(|(_, gate)| gate.clone()).collect()
    }

    /// Those that still hold commands back, the first one first.
    pub fn closed(&mut self, is_passed: impl Fn(u64, State) -> bool) -> impl Iterator<Item = (u64, &Arc<Gate<Q>>)> {
        while let Some(first) = self.ahead_of.first_entry().filter(|it| is_passed(it.key().0, it.get().state())) {
            first.remove();
        }
        let all = self.ahead_of.iter().map(|(&(after, _), gate)| (after, gate));
        all.filter(move |(after, gate)| !is_passed(*after, gate.state()))
    }
}
