//! A mailbox against a plain queue, in random orders.
#![cfg(not(feature = "loom"))]

mod seeded;

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::mailbox::Mailbox;
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn what_was_accepted_comes_out_in_order(steps in prop::collection::vec((0..8u8, 0..40usize), 0..200)) {
        let (mailbox, mut model, mut id, mut counts) = (Mailbox::default(), VecDeque::new(), 1, [0, 0]);
        mailbox.open(id);
        for (envelope, (step, size)) in (0..).zip(steps) {
            match step {
                0 => {
                    let mut room = vec![0; size];
                    let count = mailbox.take(&mut room);
                    prop_assert_eq!(&room[..count], model.drain(..size.min(model.len())).collect::<Vec<u64>>());
                }
                1 => {
                    mailbox.close();
                    prop_assert!(!mailbox.send(id, envelope, true));
                    mailbox.open(id + 1);
                    prop_assert!(!mailbox.send(id, envelope, true));
                    id += 1;
                }
                _ => {
                    prop_assert!(mailbox.send(id, envelope, step > 3));
                    model.push_back(envelope);
                    counts = [counts[0] + 1, counts[1] + u64::from(step > 3)];
                }
            }
            prop_assert_eq!(mailbox.accepted.each_ref().map(|count| count.load(Relaxed)), counts);
        }
    }
}
