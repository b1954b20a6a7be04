//! The mailbox with real threads and full-sized rings.
#![cfg(not(feature = "loom"))]

mod seeded;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use clarion_core::lane::LARGEST_RING;
use clarion_core::mailbox::Mailbox;
use clarion_core::presence::Presence;
use proptest::prelude::*;

const ID: u32 = 1;

fn open() -> Box<Mailbox> {
    let mailbox = Box::<Mailbox>::default();
    mailbox.open(ID);
    mailbox
}

/// Reads up to `most` envelopes, as a drain with a budget does.
fn drain(mailbox: &Mailbox, mut most: usize, mut read: impl FnMut(usize, u64)) {
    mailbox.admit();
    // SAFETY: each test has one reader.
    while let Some(batch) = unsafe { mailbox.next_batch() }.filter(|_| most > 0) {
        assert!(batch.ring.cells.len() <= LARGEST_RING);
        let count = batch.places.len().min(most);
        batch.ring.cells[batch.places][..count].iter().for_each(|cell| read(batch.lane, cell.load(Relaxed)));
        mailbox.consume(count);
        most -= count;
    }
}

#[test]
fn eight_senders_each_keep_their_order() {
    const EACH: u64 = 250_000;
    let (mailbox, senders, mut next) = (open(), <[Presence; 8]>::default(), [0; 8]);
    std::thread::scope(|scope| {
        for (lane, sending) in senders.iter().enumerate() {
            let mailbox = &mailbox;
            // SAFETY: each thread has its own lane and presence.
            let send = move |envelope| unsafe { mailbox.send(ID, lane, sending.enter(), envelope) };
            scope.spawn(move || assert!((0..EACH).all(send)));
        }
        while next != [EACH; 8] {
            mailbox.sleep(ID, Duration::from_secs(60), senders.iter());
            drain(&mailbox, usize::MAX, |lane, envelope| {
                assert_eq!(envelope, std::mem::replace(&mut next[lane], envelope + 1))
            });
        }
    });
    assert!(!mailbox.has_mail());
}

#[test]
fn an_old_id_is_refused_after_reopening() {
    let (mailbox, sending) = (open(), Presence::default());
    // SAFETY: one thread does everything, and frees only after closing.
    unsafe {
        assert!(mailbox.send(ID, 0, sending.enter(), 1));
        mailbox.close([&sending].into_iter());
        mailbox.free_rings();
        mailbox.open(ID + 1);
        assert!(!mailbox.send(ID, 0, sending.enter(), 2));
        assert!(mailbox.send(ID + 1, 0, sending.enter(), 3));
    }
    let mut read = Vec::new();
    drain(&mailbox, usize::MAX, |_, envelope| read.push(envelope));
    assert_eq!(read, [3]);
}

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn bursts_and_partial_drains_read_as_a_queue(rounds in prop::collection::vec((0..9000u64, 0..9000usize), 0..8)) {
        let (mailbox, sending, mut sent, mut read) = (open(), Presence::default(), 0, 0);
        for (burst, budget) in rounds.into_iter().chain([(0, usize::MAX)]) {
            // SAFETY: one thread does everything.
            (sent..sent + burst).for_each(|it| assert!(unsafe { mailbox.send(ID, 3, sending.enter(), it) }));
            sent += burst;
            drain(&mailbox, budget, |_, envelope| assert_eq!(envelope, std::mem::replace(&mut read, envelope + 1)));
            prop_assert_eq!(mailbox.backlog(), sent - read);
        }
        prop_assert_eq!(read, sent);
    }
}
