//! The token table against a simple model, in random orders.
#![cfg(not(feature = "loom"))]

mod seeded;

use clarion_core::slot::{Ending, Entry, Start};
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

fn entry() -> Entry {
    Entry { tag: Tag::new(Kind::Program, Role::Stock), object: 0, context: 0, mailbox: 0, note: 0 }
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn every_order_ends_each_slot_once(steps in prop::collection::vec((0..6u8, any::<prop::sample::Index>()), 0..300)) {
        let (table, mut spares, mut models) = (Box::new(Table::new()), Spares::default(), Vec::<Model>::new());
        for (step, which) in steps {
            if step == 0 || models.is_empty() {
                let (token, slot) = table.reserve(&mut spares).unwrap();
                prop_assert!(models.iter().all(|it| it.token != token));
                prop_assert!(models.iter().all(|it| it.token.index() != token.index() || it.ending().is_some()));
                slot.arm(token, entry(), Start::Armed);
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
                table.recycle(token.index(), slot, &mut spares);
            }
        }
    }

    #[test]
    fn a_number_that_is_no_token_does_nothing(number: u64) {
        let table = Box::new(Table::new());
        let (token, slot) = table.reserve(&mut Spares::default()).unwrap();
        slot.arm(token, entry(), Start::Armed);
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
        let (token, slot) = table.reserve(&mut game).unwrap();
        table.recycle(token.index(), slot, &mut driver);
    }
    assert!(table.extent() <= 1024, "the table grew to {}", table.extent());
}

#[test]
fn a_tag_keeps_its_fields_apart() {
    let tag = Tag(Tag::new(Kind::GlDebug, Role::Parked).awaiting(999).0 | 5 << Tag::SITE_SHIFT);
    assert_eq!((tag.kind(), tag.role(), tag.is_profiled(), tag.site()), (Kind::GlDebug, Role::Parked, false, 5));
}
