//! The calls that threads are blocked in, so that a game which is ended while it hangs can be told why.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use clarion_core::command::Span;
use clarion_core::lock;

use super::commands;
use super::listener::{Interest, listener};
use crate::driver::Id;
use crate::driver::row::{Call, Role};
use crate::ledger::events::{self, Event};
use crate::ledger::gates::State;
use crate::ledger::queues::{self, Queue};

thread_local!(static IS_IN_BACKGROUND: Cell<bool> = const { Cell::new(false) });

#[derive(Clone)]
struct Blocked {
    function: &'static str,
    began: u64,
    /// Labels, or 0 without diagnostics.
    thread: u32,
    site: u32,
    queue: Option<Arc<Queue>>,
    events: Vec<Arc<Event>>,
}

/// A call that has not returned.
pub(super) struct Wait(Option<u64>);

/// What is known of such a call.
pub struct Hang {
    pub function: &'static str,
    pub so_far: Span,
    pub thread: u32,
    pub site: u32,
    /// The oldest command that it waits for.
    pub command: Option<&'static str>,
    /// The label of the line that made an unset user event which it waits for.
    pub gate: Option<u32>,
}

static BLOCKED: Mutex<BTreeMap<u64, Blocked>> = Mutex::new(BTreeMap::new());

/// For calls that a thread of Clarion's makes for the game, and that so hold nobody up.
pub fn in_background<R>(calls: impl FnOnce() -> R) -> R {
    let outer = IS_IN_BACKGROUND.replace(true);
    let result = calls();
    IS_IN_BACKGROUND.set(outer);
    result
}

pub(super) fn begin(call: &Call, began: u64) -> Wait {
    static KEYS: AtomicU64 = AtomicU64::new(0);
    if IS_IN_BACKGROUND.get() {
        return Wait(None);
    }
    let (thread, site) = if Interest::Summary.is_on() { (listener().thread(), listener().site()) } else { (0, 0) };
    let events = call.wait_list().events().filter_map(events::find).collect();
    let blocked = Blocked { function: call.row.name, began, thread, site, queue: queue_of(call), events };
    let key = KEYS.fetch_add(1, Relaxed);
    lock(&BLOCKED).insert(key, blocked);
    Wait(Some(key))
}

impl Wait {
    /// A transfer that the driver has refused has not blocked.
    pub fn end(self, has_blocked: bool) {
        let Some(blocked) = self.0.and_then(|key| lock(&BLOCKED).remove(&key)) else { return };
        if has_blocked {
            let name = blocked.function.strip_prefix("clEnqueue").unwrap_or(blocked.function);
            listener().held_up(name, blocked.site, Span { began: blocked.began, ended: listener().now() });
        }
    }
}

/// The oldest first.
pub fn hangs() -> Vec<Hang> {
    let all: Vec<_> = lock(&BLOCKED).values().cloned().collect();
    all.iter().map(Blocked::describe).collect()
}

impl Blocked {
    fn describe(&self) -> Hang {
        let pending = || self.events.iter().filter(|event| event.outcome().is_none());
        let queues = || self.queue.iter().chain(pending().filter_map(|event| Some(&event.command()?.queue)));
        let named = pending().filter_map(|event| event.gate()).find(|gate| gate.state() == State::Unset).cloned();
        let gate = named.or_else(|| queues().find_map(|queue| queue.first_unset_gate()));
        Hang {
            function: self.function,
            so_far: Span { began: self.began, ended: listener().now() },
            thread: self.thread,
            site: self.site,
            command: queues().find_map(|queue| commands::oldest_name(queue)),
            gate: gate.map(|gate| gate.site.load(Relaxed)),
        }
    }
}

/// Comes after each call, and notes those that send a queue's commands to the device.
pub(super) fn note_flush(call: &Call) {
    let note = |queue: &Queue| queue.sent.store(queue.issued(), Relaxed);
    if call.row.name == "clWaitForEvents" {
        for event in call.wait_list().events().filter_map(events::find) {
            if let Some(command) = event.command() {
                note(&command.queue);
            }
        }
    } else if (matches!(call.row.name, "clFlush" | "clFinish") || call.blocks())
        && let Some(queue) = queue_of(call)
    {
        note(&queue);
    }
}

/// Whether neither the game nor Clarion has flushed the event's command.
pub fn was_never_flushed(event: &Event) -> bool {
    event.command().is_some_and(|command| {
        let queue = &command.queue;
        let is_released = queues::find(queue.id).is_none_or(|held| held.serial != queue.serial);
        !is_released && command.number > queue.sent.load(Relaxed).max(queue.flushed.load(Relaxed))
    })
}

fn queue_of(call: &Call) -> Option<Arc<Queue>> {
    queues::find(call.get(Role::Queue).or(call.get(Role::Object))? as Id)
}
