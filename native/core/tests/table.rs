//! The token table against a simple model, in random orders.
#![cfg(not(feature = "loom"))]

mod seeded;

use std::collections::HashSet;

use clarion_core::slot::{Ending, Entry, Slot, Start};
use clarion_core::table::{Spares, Table};
use clarion_core::tag::{Kind, Role, Tag};
use clarion_core::token::Token;
use proptest::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Life {
    Armed,
    Fired,
    Ended(Ending),
}

struct Model {
    token: Token,
    life: Life,
    pins: u32,
}

impl Model {
    fn ending(&self) -> Option<Ending> {
        if let (Life::Ended(ending), 0) = (self.life, self.pins) { Some(ending) } else { None }
    }
}

fn register<'a>(table: &'a Table<()>, spares: &mut Spares, owner: u32) -> (Token, &'a Slot<()>) {
    let (token, slot) = table.reserve(spares).unwrap();
    let entry = Entry { owner, ..Entry::new(Tag::new(Kind::Program, Role::Stock), ()) };
    // SAFETY: just reserved.
    unsafe { table.arm(token, slot, entry, Start::Armed) };
    (token, slot)
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn every_order_ends_each_slot_once(steps in prop::collection::vec((0..6u8, any::<prop::sample::Index>()), 0..300)) {
        let (table, mut spares, mut models) = (Box::new(Table::new()), Spares::default(), Vec::<Model>::new());
        for (step, which) in steps {
            if step == 0 || models.is_empty() {
                let (token, _) = register(&table, &mut spares, 0);
                prop_assert!(models.iter().all(|it| it.token != token));
                prop_assert!(models.iter().all(|it| it.token.index() != token.index() || it.ending().is_some()));
                models.push(Model { token, life: Life::Armed, pins: 0 });
                continue;
            }
            let model = which.get_mut(&mut models);
            let (token, was_armed, was_over) = (model.token, model.life == Life::Armed, model.ending().is_some());
            let slot = table.slot(token.index()).unwrap();
            let mut ending = None;
            match step {
                1 => {
                    prop_assert_eq!(slot.fire(token), was_armed);
                    model.life = if was_armed { Life::Fired } else { model.life };
                }
                2 => {
                    ending = slot.cancel(token);
                    model.life = if was_armed { Life::Ended(Ending::Cancelled) } else { model.life };
                }
                3 => {
                    prop_assert_eq!(slot.pin(token), was_armed);
                    model.pins += u32::from(was_armed);
                }
                4 if model.pins > 0 => (ending, model.pins) = (slot.unpin(), model.pins - 1),
                5 if model.life == Life::Fired => (ending, model.life) = (slot.finish(), Life::Ended(Ending::Spent)),
                _ => {}
            }
            prop_assert_eq!(ending, model.ending().filter(|_| !was_over));
            if ending.is_some() {
                table.recycle(token, slot, &mut spares);
            }
        }
    }

    #[test]
    fn an_owner_is_shown_exactly_its_own(steps in prop::collection::vec((0..200u32, 0..400usize, 0..3usize), 0..40)) {
        let (table, mut live) = (Box::new(Table::new()), Vec::new());
        let mut threads: [Spares; 3] = Default::default();
        for (owner, count, thread) in steps {
            for (token, _) in live.drain(..count.min(live.len()) / (thread + 1)).collect::<Vec<(Token, u32)>>() {
                table.recycle(token, table.slot(token.index()).unwrap(), &mut threads[2 - thread]);
            }
            live.extend((0..count).map(|_| (register(&table, &mut threads[thread], owner).0, owner)));
            for asked in [owner, live.first().map_or(0, |it| it.1), owner + 64] {
                let own: HashSet<Token> = live.iter().filter(|it| it.1 == asked).map(|it| it.0).collect();
                prop_assert_eq!(table.owned_by(asked).map(|(token, _)| token).collect::<HashSet<_>>(), own);
            }
            prop_assert_eq!(table.occupied().count(), live.len());
        }
    }

    #[test]
    fn a_number_that_is_no_token_does_nothing(number: u64) {
        let table = Box::new(Table::new());
        let (token, slot) = register(&table, &mut Spares::default(), 0);
        for forged in [Token(number), Token(number << 32), Token(0)].into_iter().filter(|&it| it != token) {
            prop_assert!(table.slot(forged.index()).is_none_or(|it| !it.fire(forged) && it.cancel(forged).is_none()));
        }
        prop_assert!(slot.fire(token));
    }
}

#[test]
fn slots_freed_on_one_thread_serve_another() {
    let (table, mut game, mut driver) = (Box::new(Table::new()), Spares::default(), Spares::default());
    for _ in 0..100_000 {
        let (token, slot) = register(&table, &mut game, 0);
        assert!(token.index() < 1024, "the table grew to {}", token.index());
        table.recycle(token, slot, &mut driver);
    }
}

#[test]
fn after_a_peak_a_listing_visits_only_what_is_left() {
    let (table, mut spares) = (Box::new(Table::new()), Spares::default());
    let peak: Vec<_> = (0..1_000_000).map(|_| register(&table, &mut spares, 7)).collect();
    peak[1..].iter().for_each(|&(token, slot)| table.recycle(token, slot, &mut spares));
    assert_eq!(table.owned_by(7).count(), 1);
    assert!(table.slots_in_use() < 1000, "{} slots are visited", table.slots_in_use());
}

#[test]
fn a_tag_keeps_its_fields_apart() {
    let tag = Tag(Tag::new(Kind::GlDebug, Role::Parked).0 | 5 << Tag::SITE_SHIFT);
    assert_eq!((tag.kind(), tag.role(), tag.has(Tag::IS_EARLY), tag.site()), (Kind::GlDebug, Role::Parked, false, 5));
}
