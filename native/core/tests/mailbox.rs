//! A mailbox and a pending list, in random orders.
#![cfg(not(feature = "loom"))]

mod jobs;
mod seeded;

use clarion_core::mailbox::{Mail, Stage};
use clarion_core::pending::PendingList;
use clarion_core::token::Token;
use jobs::{ID, Job, drain, drained, open};
use proptest::prelude::*;

fn mail(token: u64) -> Mail {
    Mail { token: Token(token), status: 0 }
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn a_pending_list_is_a_stable_sort(numbers in prop::collection::vec((0..40u64, any::<bool>()), 0..200)) {
        let (mut list, mut model) = (PendingList::default(), Vec::new());
        for (index, (number, sorts)) in numbers.into_iter().enumerate() {
            list.add(number, index);
            model.push((number, index));
            if sorts {
                list.sort_in();
            }
        }
        model.sort_unstable();
        prop_assert_eq!(list.extract(|_| true), model.into_iter().map(|(_, index)| index).collect::<Vec<_>>());
    }

    /// Queue 0 has no order. In a drain, `tricks` say what happens at each thing: a nested drain, a cancelling, a throw.
    #[test]
    fn each_wait_runs_or_is_cancelled_once_and_in_its_queues_order(
        waits in prop::collection::vec((0..4u32, 0..50u64), 0..80),
        tricks in prop::collection::vec(0..8u8, 0..80),
    ) {
        let mailbox = open();
        for (token, &(queue, number)) in (0..).zip(&waits) {
            prop_assert!(mailbox.lock(ID).unwrap().add(Token(token), Job::new(queue, (queue > 0).then_some(number), true)).is_ok());
        }
        let (mut ran, mut cancelled, mut tricks) = (Vec::new(), Vec::new(), tricks.into_iter());
        for _ in 0..=tricks.len() {
            drain(&mailbox, 0, &mut |token| {
                let trick = tricks.next();
                if trick == Some(0) {
                    return false;
                }
                ran.push(token.0);
                if trick == Some(1) {
                    drain(&mailbox, 1, &mut |token| (ran.push(token.0), true).1);
                } else if trick == Some(2) {
                    cancelled.extend(mailbox.lock(ID).unwrap().extract(|it| it.0 % 3 == 0).iter().map(|(token, _)| token.0));
                }
                true
            });
        }
        for queue in 1..4 {
            let of_queue = ran.iter().filter(|&&token| waits[token as usize].0 == queue);
            prop_assert!(of_queue.map(|&token| (waits[token as usize].1, token)).is_sorted());
        }
        ran.extend(cancelled);
        ran.sort_unstable();
        prop_assert_eq!(ran, (0..waits.len() as u64).collect::<Vec<_>>());
        prop_assert_eq!(mailbox.lock(ID).unwrap().pending(), 0);
    }
}

#[test]
fn a_pending_command_holds_back_only_its_own_queue() {
    let (mailbox, first) = (open(), Job::new(1, Some(1), false));
    for (token, job) in (0..).zip([first.clone(), Job::new(1, Some(2), true), Job::new(2, Some(1), true)]) {
        assert!(mailbox.lock(ID).unwrap().add(Token(token), job).is_ok());
    }
    assert_eq!(drained(&mailbox), [2]);
    first.end();
    assert_eq!(drained(&mailbox), [0, 1]);
}

#[test]
fn what_a_handler_adds_waits_for_the_next_drain() {
    let mailbox = open();
    assert!(mailbox.lock(ID).unwrap().post(mail(1), Stage::Open));
    drain(&mailbox, 0, &mut |token| {
        assert_eq!(token.0, 1);
        let mut mailbox = mailbox.lock(ID).unwrap();
        mailbox.post(mail(2), Stage::Open) && mailbox.add(Token(3), Job::new(1, None, true)).is_ok()
    });
    assert_eq!(drained(&mailbox), [3, 2]);
}

#[test]
fn a_closing_mailbox_takes_only_what_drivers_send_and_an_old_id_finds_nothing() {
    let shared = open();
    let mut mailbox = shared.lock(ID).unwrap();
    mailbox.advance_to(Stage::Closing);
    assert!(mailbox.add(Token(1), Job::new(1, Some(1), true)).is_err() && !mailbox.post(mail(2), Stage::Open));
    assert!(mailbox.post(mail(3), Stage::Closing));
    mailbox.free();
    drop(mailbox);
    shared.open(ID + 1);
    assert!(shared.lock(ID).is_none());
}
