//! A thread that fires what drivers leave unfired, and frees what they will never fire. It runs no handler itself.

mod sweep;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use clarion_core::lock;
use clarion_core::tag::{Kind, Role};
use once_cell::sync::Lazy;

use crate::callback::{Callback, holds_event};
use crate::jvm::shutdown::GATE;
use crate::opencl::handle::Event;
use crate::opencl::{chains, contexts, events, remains};
use crate::service::Service;
use crate::thread::Thread;
use crate::{boundary, os, tickets};
use sweep::Sweeper;

pub const TICK: Duration = Duration::from_millis(50);
/// How long a driver that may be busy gets, before Clarion takes its silence for final.
pub const PATIENCE: Duration = Duration::from_millis(1500);

#[derive(Default)]
struct Chores {
    abandoned: Vec<Event>,
    orphans: Vec<(Instant, Vec<Callback>)>,
}

impl Chores {
    fn is_empty(&self) -> bool {
        self.abandoned.is_empty() && self.orphans.is_empty()
    }
}

static CHORES: Lazy<Mutex<Chores>> = Lazy::new(Mutex::default);
static WATCHER: Service = Service::new("Clarion watcher", watch);

/// Asks for a sweep soon.
pub fn poke() {
    WATCHER.wake();
}

/// Fails the handlers of a user event that nobody can set any more.
pub fn abandoned(event: Event) {
    lock(&CHORES).abandoned.push(event);
}

/// Ends what a destroyed context left pending, after a while: a driver with a pool of threads may yet deliver some.
pub fn orphaned(callbacks: Vec<Callback>) {
    if !callbacks.is_empty() {
        lock(&CHORES).orphans.push((Instant::now() + TICK / 2, callbacks));
        poke();
    }
}

/// Whether an armed slot has an event whose end it has yet to hear of.
pub fn awaits_event(callback: Callback) -> bool {
    let tag = callback.slot.tag();
    holds_event(tag) && callback.object() != 0 && (tag.role() != Role::Ticket || tickets::is_pending(callback))
}

fn watch(thread: &Thread) {
    thread.is_watcher.set(true);
    let mut sweeper = Sweeper::default();
    // Inside the gate, so that the driver is not called while it shuts down.
    while let Some(inside) = GATE.enter(&thread.shared.in_jvm) {
        let effort = boundary::contain(|| round(thread, &mut sweeper)).unwrap_or_default();
        drop(inside);
        // A sweep visits every pending event, so the pause grows with them: pokes get a fifth of a core at most.
        std::thread::sleep(4 * effort);
        let is_idle = lock(&CHORES).is_empty() && !contexts::any_exist();
        std::thread::park_timeout(if is_idle { Duration::MAX } else { TICK + 40 * effort });
    }
}

/// Returns an estimate of the time that the sweep took.
fn round(thread: &Thread, sweeper: &mut Sweeper) -> Duration {
    os::signals::repair_faults();
    let Chores { abandoned, orphans } = {
        let chores = &mut *lock(&CHORES);
        let orphans = chores.orphans.extract_if(.., |(due, _)| *due <= Instant::now()).collect();
        Chores { abandoned: std::mem::take(&mut chores.abandoned), orphans }
    };
    orphans.into_iter().flat_map(|(_, orphans)| orphans).for_each(|orphan| end_orphan(thread, orphan));
    chains::rescue(thread);
    let effort = sweeper.sweep(thread, &abandoned.iter().map(Event::id).collect());
    drop(abandoned);
    remains::reap();
    effort
}

fn end_orphan(thread: &Thread, orphan: Callback) {
    match orphan.slot.tag_of(orphan.token) {
        Some(tag) if holds_event(tag) => events::settle(thread, orphan, events::ABANDONED),
        Some(tag) if tag.kind() == Kind::BufferDestructor => orphan.fire(thread, 0),
        _ => orphan.cancel(thread),
    }
}
