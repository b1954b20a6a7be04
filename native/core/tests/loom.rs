//! Model checks of the token table, the shutdown gate and the mailbox, over thread interleavings.

use std::time::Duration;

use clarion_core::gate::Gate;
use clarion_core::mailbox::Mailbox;
use clarion_core::presence::Presence;
use clarion_core::slot::{Ending, Entry, Slot, Start};
use clarion_core::table::{Spares, Table};
use clarion_core::tag::{Kind, Role, Tag};
use clarion_core::token::Token;
use loom::cell::UnsafeCell;
use loom::sync::Arc;
use loom::sync::atomic::Ordering::Relaxed;
use loom::sync::atomic::{AtomicBool, AtomicU32};
use loom::thread;

/// One registration, and what it owns. Loom fails the model if a use and the disposal are not ordered.
struct Registration {
    table: Table<bool>,
    token: Token,
    disposals: AtomicU32,
}

impl Registration {
    fn new(start: Start, is_shared: bool) -> Arc<Self> {
        let table = Table::new();
        let token = register(&table, &mut Spares::default(), start, is_shared);
        Arc::new(Self { table, token, disposals: AtomicU32::new(0) })
    }

    fn slot(&self) -> &Slot<bool> {
        self.table.slot(self.token.index()).unwrap()
    }

    fn use_handler(&self) {
        // SAFETY: loom checks the access.
        assert!(unsafe { *self.slot().payload() }, "used after its disposal");
    }

    fn end(&self, ending: Option<Ending>) {
        if ending.is_some() {
            // SAFETY: loom checks the access.
            assert!(unsafe { self.slot().take_payload() });
            self.disposals.fetch_add(1, Relaxed);
        }
    }

    fn deliver_if(&self, won: bool) -> bool {
        if won {
            self.use_handler();
            self.end(self.slot().finish());
        }
        won
    }

    fn fire(&self) -> bool {
        self.deliver_if(self.slot().fire(self.token))
    }

    fn cancel(&self) -> bool {
        self.end(self.slot().cancel(self.token));
        false
    }

    fn inspect(&self) -> bool {
        if self.slot().pin(self.token) {
            self.use_handler();
            self.end(self.slot().unpin());
        }
        false
    }

    fn inspect_even_if_fired(&self) -> bool {
        if self.slot().pin_even_if_fired(self.token) {
            self.use_handler();
            self.end(self.slot().unpin());
        }
        false
    }

    fn fire_and_share(&self) -> bool {
        self.deliver_if(self.slot().fire(self.token) && (self.slot().share(), true).1)
    }

    fn unhold(&self) -> bool {
        self.deliver_if(self.slot().unhold(self.token))
    }
}

fn register(table: &Table<bool>, spares: &mut Spares, start: Start, is_shared: bool) -> Token {
    let (token, slot) = table.reserve(spares).unwrap();
    // SAFETY: just reserved.
    unsafe {
        table.arm(token, slot, Entry { is_shared, ..Entry::new(Tag::new(Kind::Event, Role::Stock), true) }, start)
    };
    token
}

type Step = fn(&Registration) -> bool;

/// Runs the steps at once. The slot must be disposed of exactly once, after a number of deliveries in this range.
fn race(start: Start, steps: &'static [Step], deliveries: std::ops::RangeInclusive<usize>) {
    [false, true].into_iter().for_each(|is_shared| race_with(start, is_shared, steps, deliveries.clone()));
}

fn race_with(start: Start, is_shared: bool, steps: &'static [Step], deliveries: std::ops::RangeInclusive<usize>) {
    bounded_model(move || {
        let registration = Registration::new(start, is_shared);
        let spawn = |step: Step| {
            let registration = registration.clone();
            thread::spawn(move || step(&registration))
        };
        let threads: Vec<_> = steps.iter().copied().map(spawn).collect();
        let delivered = threads.into_iter().map(|it| it.join().unwrap()).filter(|&ran| ran).count();
        assert!(deliveries.contains(&delivered), "{delivered} deliveries");
        assert_eq!(registration.disposals.load(Relaxed), 1);
    });
}

#[test]
fn two_firings_deliver_once_while_the_watcher_looks() {
    race(Start::Armed, &[Registration::fire, Registration::fire, Registration::inspect], 1..=1);
}

#[test]
fn a_firing_and_two_deletes_free_once() {
    race(Start::Armed, &[Registration::fire, Registration::cancel, Registration::cancel], 0..=1);
}

#[test]
fn a_handler_outlives_the_messages_that_are_using_it() {
    race(Start::Armed, &[Registration::inspect, Registration::inspect, Registration::cancel], 0..=0);
}

#[test]
fn a_context_that_ends_never_looks_at_a_freed_subject() {
    race(Start::Armed, &[Registration::fire, Registration::inspect_even_if_fired, Registration::cancel], 0..=1);
    race(Start::Armed, &[Registration::fire_and_share, Registration::inspect_even_if_fired], 1..=1);
}

#[test]
fn a_held_link_is_delivered_once_whoever_comes_first() {
    race(Start::Held, &[Registration::fire, Registration::unhold], 1..=1);
}

#[test]
fn a_late_firing_never_reaches_the_next_user_of_the_slot() {
    loom::model(|| {
        let first = Registration::new(Start::Armed, false);
        let late = first.clone();
        let driver = thread::spawn(move || late.slot().fire(late.token));
        if first.slot().cancel(first.token).is_some() {
            let mut spares = Spares::default();
            first.table.recycle(first.token, first.slot(), &mut spares);
            let next = register(&first.table, &mut spares, Start::Armed, false);
            assert_eq!(next.index(), first.token.index());
            assert!(!driver.join().unwrap());
            assert!(first.slot().is_waiting());
        } else {
            assert!(driver.join().unwrap());
        }
    });
}

#[test]
fn two_threads_never_reserve_one_slot() {
    loom::model(|| {
        let table = Registration::new(Start::Armed, false);
        let other = table.clone();
        let reserve = |it: &Registration| it.table.reserve(&mut Spares::default()).unwrap().0.index();
        let theirs = thread::spawn(move || reserve(&other));
        assert_ne!(reserve(&table), theirs.join().unwrap());
    });
}

#[test]
fn nobody_is_in_the_jvm_once_the_closed_gate_is_seen_empty() {
    loom::model(|| {
        let world = Arc::new((Gate::default(), Presence::default(), AtomicBool::new(false), UnsafeCell::new(())));
        let shared = world.clone();
        let driver = thread::spawn(move || {
            let (gate, presence, is_dead, jvm) = &*shared;
            for is_fired in [false, true] {
                let _outer = is_fired.then(|| presence.enter_if(|| true));
                if let Some(_inside) = gate.enter(presence) {
                    jvm.with(|_| assert!(!is_dead.load(Relaxed)));
                }
            }
        });
        let (gate, presence, is_dead, jvm) = &*world;
        gate.close();
        if !presence.is_inside() {
            jvm.with_mut(|_| is_dead.store(true, Relaxed));
        }
        driver.join().unwrap();
    });
}

const ID: u32 = 7;

struct Post {
    mailbox: Mailbox,
    senders: [Presence; 2],
}

impl Post {
    fn new() -> Arc<Self> {
        let post = Arc::new(Self { mailbox: Mailbox::default(), senders: Default::default() });
        post.mailbox.open(ID);
        // Makes the page of lanes here: its cell is not one of loom's.
        assert!(post.send(0, 0));
        assert_eq!(post.drain(), [0]);
        post
    }

    fn send(&self, lane: usize, envelope: u64) -> bool {
        // SAFETY: in each model one thread at a time uses a lane.
        unsafe { self.mailbox.send(ID, lane, self.senders[lane].enter(), envelope) }
    }

    fn sender(post: &Arc<Self>, lane: usize, envelopes: &'static [u64]) -> thread::JoinHandle<Vec<u64>> {
        let post = post.clone();
        thread::spawn(move || envelopes.iter().copied().filter(|&envelope| !post.send(lane, envelope)).collect())
    }

    fn drain(&self) -> Vec<u64> {
        let mut read = Vec::new();
        self.mailbox.admit();
        // SAFETY: only the model's main thread reads.
        while let Some(batch) = unsafe { self.mailbox.next_batch() } {
            read.extend(batch.ring.cells[batch.places.clone()].iter().map(|cell| cell.load(Relaxed)));
            self.mailbox.consume(batch.places.len());
        }
        read
    }
}

/// With three threads or a ring, the unbounded search takes minutes.
fn bounded_model(model: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(3);
    builder.check(model);
}

#[test]
fn a_ring_that_wraps_and_spills_keeps_order() {
    bounded_model(|| {
        let post = Post::new();
        let sender = Post::sender(&post, 0, &[1, 2, 3, 4]);
        let mut read = [post.drain(), post.drain()].concat();
        assert_eq!(sender.join().unwrap(), []);
        read.extend(post.drain());
        assert_eq!(read, [1, 2, 3, 4]);
    });
}

#[test]
fn closing_loses_nothing_and_doubles_nothing() {
    bounded_model(|| {
        let post = Post::new();
        let senders = [Post::sender(&post, 0, &[1]), Post::sender(&post, 1, &[2])];
        post.mailbox.close(post.senders.iter());
        let mut all = post.drain();
        // SAFETY: closed, and this is the reader.
        unsafe { post.mailbox.free_rings() };
        all.extend(senders.into_iter().flat_map(|refused| refused.join().unwrap()));
        all.sort_unstable();
        assert_eq!(all, [1, 2]);
    });
}

/// Loom's timeouts never expire, so a lost wake-up is a deadlock.
#[test]
fn a_sleeping_reader_is_woken() {
    bounded_model(|| {
        let post = Post::new();
        let sender = Post::sender(&post, 1, &[1]);
        post.mailbox.sleep(ID, Duration::MAX, post.senders.iter());
        assert_eq!(post.drain(), [1]);
        sender.join().unwrap();
    });
}
