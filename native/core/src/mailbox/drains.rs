//! The drains that are under way in one mailbox: more than one if a handler drains in its turn.
//!
//! A drain has one thing in hand at a time, so that cancelling and nesting find all else in its place. If something
//! is thrown through a drain, a later one is offered what that had in hand.

use super::contents::{Contents, OTHER_TURNS};
use super::{Mail, Step, Work};

struct Drain {
    /// What has a higher serial came during this drain, and is for the next.
    latest: u64,
    lists: usize,
    turn: usize,
    turns_left: usize,
    in_hand: Option<Mail>,
}

#[derive(Default)]
pub struct Drains {
    by_depth: Vec<Drain>,
    dropped: Vec<Mail>,
    /// After a drain that stopped short, the next begins with the following turn, so that none starves.
    first_turn: usize,
}

impl Drains {
    #[inline]
    pub fn begin<W: Work>(&mut self, depth: usize, contents: &mut Contents<W>) -> bool {
        self.end_from(depth);
        let lists = contents.tidy(self.by_depth.is_empty());
        let turns = lists + OTHER_TURNS;
        let turn = if self.first_turn < turns { self.first_turn } else { 0 };
        self.by_depth.push(Drain { latest: contents.latest, lists, turn, turns_left: turns, in_hand: None });
        contents.len() + self.dropped.len() > 0
    }

    #[inline]
    pub fn finish(&mut self, depth: usize) -> Option<Mail> {
        self.by_depth.get_mut(depth)?.in_hand.take()
    }

    #[inline(always)]
    pub fn step<W: Work>(&mut self, depth: usize, contents: &mut Contents<W>) -> Step<W> {
        self.end_from(depth + 1);
        let Some(drain) = self.by_depth.get_mut(depth) else { return Step::Done };
        if let Some(mail) = self.dropped.pop() {
            drain.in_hand = Some(mail);
            return Step::Run(mail);
        }
        while drain.turns_left > 0 {
            match contents.step(drain.turn, drain.lists, drain.latest) {
                Step::Done => drain.next_turn(),
                Step::Run(mail) => {
                    drain.in_hand = Some(mail);
                    self.first_turn = drain.turn + 1;
                    return Step::Run(mail);
                }
                ask => return ask,
            }
        }
        self.first_turn = 0;
        Step::Done
    }

    #[inline]
    pub fn list_in_turn(&self, depth: usize) -> Option<usize> {
        self.by_depth.get(depth).filter(|drain| drain.turn < drain.lists).map(|drain| drain.turn)
    }

    pub fn pass(&mut self, depth: usize) {
        if let Some(drain) = self.by_depth.get_mut(depth).filter(|drain| drain.turns_left > 0) {
            drain.next_turn();
        }
    }

    #[inline]
    fn end_from(&mut self, depth: usize) {
        while self.by_depth.len() > depth {
            self.dropped.extend(self.by_depth.pop().and_then(|drain| drain.in_hand));
        }
    }
}

impl Drain {
    #[inline]
    fn next_turn(&mut self) {
        self.turn = (self.turn + 1) % (self.lists + OTHER_TURNS);
        self.turns_left -= 1;
    }
}
