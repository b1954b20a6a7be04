//! Counts the clean-ups that are outside their mailbox, so that the game can wait for them even once that is closed.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Mutex;

use clarion_core::lock;
use clarion_core::token::Token;
use once_cell::sync::Lazy;

use crate::mail;
use crate::thread::Thread;

#[derive(Default)]
struct Away {
    /// The id of the mailbox that each has left.
    homes: HashMap<Token, u32>,
    counts: HashMap<u32, usize>,
}

static AWAY: Lazy<Mutex<Away>> = Lazy::new(Mutex::default);

/// Does nothing if it is away already.
pub fn leave(home: u32, clean_up: Token) {
    let Away { homes, counts } = &mut *lock(&AWAY);
    if homes.insert(clean_up, home).is_none() {
        *counts.entry(home).or_default() += 1;
    }
}

/// Returns its mailbox, if that has no other away.
pub fn come_back(clean_up: Token) -> Option<u32> {
    let Away { homes, counts } = &mut *lock(&AWAY);
    let home = homes.remove(&clean_up)?;
    if homes.is_empty() {
        homes.shrink_to_fit();
    }
    let Entry::Occupied(mut count) = counts.entry(home) else { return None };
    *count.get_mut() -= 1;
    if *count.get() > 0 {
        return None;
    }
    count.remove();
    Some(home)
}

/// It has run. Does nothing if it was not away.
#[cold]
pub fn end(thread: &Thread, clean_up: Token) {
    if let Some(home) = come_back(clean_up) {
        mail::wake(thread, home);
    }
}

/// All that is yet to run for a mailbox, inside it or not.
pub fn pending(id: u32) -> usize {
    // Each leaves and comes back under its mailbox's lock, and so is counted once.
    let mailbox = mail::find(id);
    let away = lock(&AWAY).counts.get(&id).copied().unwrap_or(0);
    away + mailbox.map_or(0, |mailbox| mailbox.pending())
}
