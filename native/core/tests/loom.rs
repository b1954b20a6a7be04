//! Model checks of the token table, the shutdown gate, the shared reference and the mailbox, over thread interleavings.

mod jobs;

use clarion_core::gate::Gate;
use clarion_core::holders::{Holders, Left};
use clarion_core::mailbox::{Mail, Stage};
use clarion_core::presence::Presence;
use clarion_core::reference::SharedReference;
use clarion_core::slot::{Ending, Entry, Slot, Start};
use clarion_core::table::{Spares, Table};
use clarion_core::tag::{Kind, Role, Tag};
use clarion_core::token::Token;
use jobs::{ID, Job, drain, drained, open};
use loom::cell::UnsafeCell;
use loom::sync::Arc;
use loom::sync::atomic::Ordering::{Relaxed, SeqCst};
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

/// With three threads, the unbounded search takes minutes.
fn bounded_model(model: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(3);
    builder.check(model);
}

/// A driver's count of references to one object. Loom fails the model if it is used once that is 0.
struct Object(AtomicU32, SharedReference);

impl Object {
    fn release(&self) {
        assert_ne!(self.0.fetch_sub(1, SeqCst), 0);
    }

    /// Follows `begin_retain`.
    fn retain_use_and_leave(&self) {
        assert_ne!(self.0.fetch_add(1, SeqCst), 0);
        (0..self.1.end_retain(true)).for_each(|_| self.release());
        assert_ne!(self.0.load(SeqCst), 0);
        if self.1.leave() {
            self.release();
        }
    }
}

#[test]
fn an_event_outlives_the_claims_that_race_with_its_last_release_and_nothing_else() {
    bounded_model(|| {
        let object = Arc::new(Object(AtomicU32::new(1), SharedReference::default()));
        let claims = [(); 2].map(|()| {
            let object = object.clone();
            object.1.begin_retain();
            thread::spawn(move || object.retain_use_and_leave())
        });
        if !object.1.takes_over_release() {
            object.release();
        }
        claims.into_iter().for_each(|claim| claim.join().unwrap());
        assert_eq!(object.0.load(SeqCst), 0);
    });
}

#[test]
fn exactly_one_of_the_game_and_its_claims_is_the_last_to_leave() {
    bounded_model(|| {
        let holders = Arc::new(Holders::new(1));
        let claims = [(); 2].map(|()| {
            let holders = holders.clone();
            assert!(holders.add_claim());
            thread::spawn(move || holders.drop_claim())
        });
        let all = [holders.release()].into_iter().chain(claims.map(|claim| claim.join().unwrap()));
        assert_eq!(all.filter(|&left| left == Left::Nobody).count(), 1);
    });
}

#[test]
fn closing_loses_nothing_and_doubles_nothing() {
    bounded_model(|| {
        let mailbox = Arc::new(open());
        let senders = [1, 2].map(|token| {
            let (mailbox, mail) = (mailbox.clone(), Mail { token: Token(token), status: 0 });
            thread::spawn(move || (!mailbox.lock(ID).unwrap().post(mail, Stage::Closing)).then_some(token))
        });
        mailbox.lock(ID).unwrap().advance_to(Stage::Closed);
        let mut all = drained(&mailbox);
        all.extend(senders.into_iter().filter_map(|refused| refused.join().unwrap()));
        all.sort_unstable();
        assert_eq!(all, [1, 2]);
    });
}

#[test]
fn cancelling_beside_a_nested_drain_takes_each_wait_or_leaves_it_to_run() {
    bounded_model(|| {
        let mailbox = Arc::new(open());
        for token in 1..=3 {
            assert!(mailbox.lock(ID).unwrap().add(Token(token), Job::new(1, Some(token), true)).is_ok());
        }
        let other = mailbox.clone();
        let canceller = thread::spawn(move || other.lock(ID).unwrap().extract(|_| true));
        let mut all = Vec::new();
        drain(&mailbox, 0, &mut |token| {
            all.push(token.0);
            drain(&mailbox, 1, &mut |token| (all.push(token.0), true).1);
            true
        });
        all.extend(canceller.join().unwrap().iter().map(|(token, _)| token.0));
        assert_eq!(all, [1, 2, 3]);
    });
}

/// An outcome lies outside the mailbox's lock, and its news may come before the wait does.
#[test]
fn a_reader_that_missed_the_news_is_woken_and_finds_it() {
    bounded_model(|| {
        let (mailbox, job) = (Arc::new(open()), Job::new(1, None, false));
        let (told, ending) = (mailbox.clone(), job.clone());
        let driver = thread::spawn(move || {
            ending.end();
            let mut mailbox = told.lock(ID).unwrap();
            mailbox.hear(Mail { token: Token(2), status: 0 });
            mailbox.must_wake()
        });
        assert!(mailbox.lock(ID).unwrap().add(Token(1), Job::new(1, None, false)).is_ok());
        assert!(mailbox.lock(ID).unwrap().add(Token(2), job).is_ok());
        mailbox.lock(ID).unwrap().announce_sleep();
        let mut ran = drained(&mailbox);
        if driver.join().unwrap() {
            ran.extend(drained(&mailbox));
        }
        assert_eq!(ran, [2]);
    });
}
