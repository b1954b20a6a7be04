//! What a mailbox holds: a pending list for each queue, the waits that were heard of out of turn, and the post.

use std::collections::{BTreeMap, VecDeque};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Mail, Step, Work};
use crate::pending::PendingList;
use crate::token::Token;

/// How much room the empty post keeps.
const IDLE_ROOM: usize = 1 << 14;
/// The turns of a drain beside those of the lists: one for `heard`, and one for `post`.
pub const OTHER_TURNS: usize = 2;

struct Wait<W> {
    work: W,
    token: Token,
    serial: u64,
}

/// Each thing has a serial that rises, by which a drain leaves what came during it to the next.
pub struct Contents<W> {
    lists: IndexMap<u32, PendingList<Wait<W>>, FxBuildHasher>,
    /// How many waits the lists have for work that keeps an order.
    ordered: usize,
    /// The serials of the others. A list's entry for one that is missing here is stale.
    unordered: FxHashMap<Token, u64>,
    heard: BTreeMap<u64, Mail>,
    expected: FxHashSet<Token>,
    post: VecDeque<(u64, Mail)>,
    pub latest: u64,
}

impl<W> Default for Contents<W> {
    fn default() -> Self {
        Self {
            lists: IndexMap::default(),
            ordered: 0,
            unordered: FxHashMap::default(),
            heard: BTreeMap::new(),
            expected: FxHashSet::default(),
            post: VecDeque::new(),
            latest: 0,
        }
    }
}

impl<W: Work> Contents<W> {
    #[inline(always)]
    pub fn add(&mut self, token: Token, work: W) {
        self.latest += 1;
        if !work.is_in_order() {
            return self.add_unordered(token, work);
        }
        self.ordered += 1;
        self.lists.entry(work.queue()).or_default().add(work.number(), Wait { work, token, serial: self.latest });
    }

    #[inline(never)]
    fn add_unordered(&mut self, token: Token, work: W) {
        let list = self.lists.entry(work.queue()).or_default();
        let wait = Wait { work, token, serial: self.latest };
        if list.len() > 2 * self.unordered.len() + 64 {
            list.extract(|earlier| !self.unordered.contains_key(&earlier.token));
        }
        let outcome = wait.work.outcome();
        self.unordered.insert(token, self.latest);
        list.add(wait.work.number(), wait);
        // Its news may have come and gone.
        if let Some(status) = outcome {
            self.hear(Mail { token, status });
        }
    }

    pub fn expect(&mut self, token: Token) {
        self.expected.insert(token);
    }

    #[inline]
    pub fn post(&mut self, mail: Mail) {
        self.latest += 1;
        self.post.push_back((self.latest, mail));
    }

    pub fn hear(&mut self, mail: Mail) {
        if let Some(serial) = self.unordered.remove(&mail.token) {
            self.heard.insert(serial, mail);
        } else if self.expected.remove(&mail.token) {
            self.post(mail);
        }
    }

    /// Comes before a drain, and returns how many lists there are. With `is_alone`, no drain has a turn among them.
    #[inline]
    pub fn tidy(&mut self, is_alone: bool) -> usize {
        if is_alone && self.lists.values().any(PendingList::is_empty) {
            self.lists.retain(|_, list| !list.is_empty());
        }
        if self.post.is_empty() {
            self.post.shrink_to(IDLE_ROOM);
        }
        self.lists.values_mut().for_each(PendingList::sort_in);
        self.lists.len()
    }

    /// The next step in one of the turns of a drain that began with this many lists and this `latest` serial.
    #[inline(always)]
    pub fn step(&mut self, turn: usize, lists: usize, latest: u64) -> Step<W> {
        let mail = if turn < lists {
            return self.step_in_list(turn, latest);
        } else if turn == lists {
            self.heard.first_entry().filter(|first| *first.key() <= latest).map(|first| first.remove())
        } else {
            self.post.pop_front_if(|&mut (serial, _)| serial <= latest).map(|(_, mail)| mail)
        };
        mail.map_or(Step::Done, Step::Run)
    }

    #[inline(always)]
    fn step_in_list(&mut self, index: usize, latest: u64) -> Step<W> {
        let Some((_, list)) = self.lists.get_index_mut(index) else { return Step::Done };
        while list.pop_if(|first| is_stale(first, &self.unordered)).is_some() {}
        let Some(first) = list.get(0).filter(|first| first.serial <= latest) else { return Step::Done };
        let Some(status) = first.work.outcome() else { return Step::Ask(first.work.clone()) };
        let mail = Mail { token: first.token, status };
        if first.work.is_in_order() {
            self.ordered -= 1;
        } else if let Some(earlier) = self.heard.first_entry().filter(|heard| *heard.key() < first.serial) {
            // A wait for a whole queue comes after those for its earlier commands.
            return Step::Run(earlier.remove());
        } else {
            self.unordered.remove(&mail.token);
        }
        list.pop();
        Step::Run(mail)
    }

    /// Of a list that keeps an order, all but its first.
    #[inline]
    pub fn unasked(&self, index: usize) -> impl Iterator<Item = &W> {
        let waits = self.lists.get_index(index).into_iter().flat_map(|(_, list)| list.iter().skip(1));
        waits.map(|wait| &wait.work).take_while(|work| work.is_in_order())
    }

    pub fn extract(&mut self, mut condition: impl FnMut(Token) -> bool) -> Vec<(Token, Option<W>)> {
        let mut taken = Vec::new();
        for list in self.lists.values_mut() {
            for wait in list.extract(|wait| !is_stale(wait, &self.unordered) && condition(wait.token)) {
                if self.unordered.remove(&wait.token).is_none() {
                    self.ordered -= 1;
                }
                taken.push((wait.token, Some(wait.work)));
            }
        }
        taken.extend(self.heard.extract_if(.., |_, mail| condition(mail.token)).map(|(_, mail)| (mail.token, None)));
        taken.extend(self.expected.extract_if(|&token| condition(token)).map(|token| (token, None)));
        let (posted, kept): (VecDeque<_>, _) = self.post.drain(..).partition(|(_, mail)| condition(mail.token));
        self.post = kept;
        taken.extend(posted.into_iter().map(|(_, mail)| (mail.token, None)));
        taken
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.ordered + self.unordered.len() + self.expected.len() + self.arrived()
    }

    #[inline]
    pub fn arrived(&self) -> usize {
        self.heard.len() + self.post.len()
    }

    #[inline]
    pub fn one_of_each_queue(&self) -> impl Iterator<Item = &W> {
        self.lists.values().filter_map(|list| list.get(0)).map(|wait| &wait.work)
    }

    pub fn oldest(&mut self) -> Vec<W> {
        self.tidy(false);
        let first = |list: &PendingList<Wait<W>>| {
            list.iter().find(|wait| !is_stale(wait, &self.unordered)).map(|wait| wait.work.clone())
        };
        self.lists.values().filter_map(first).collect()
    }

    pub fn stretch(&mut self, index: usize, places: std::ops::Range<usize>) -> Option<Vec<W>> {
        let (_, list) = self.lists.get_index_mut(index)?;
        list.sort_in();
        let waits = places.map_while(|place| list.get(place)).take_while(|wait| wait.work.is_in_order());
        Some(waits.map(|wait| wait.work.clone()).collect())
    }

    pub fn has_work_under_way(&mut self, is_held_back: impl Fn(&W) -> bool) -> bool {
        self.tidy(false);
        let is_under_way = |wait: &Wait<W>| wait.work.outcome().is_some() || !is_held_back(&wait.work);
        let has_any = |list: &PendingList<Wait<W>>| match list.get(0) {
            Some(first) if first.work.is_in_order() => is_under_way(first),
            _ => list.iter().any(|wait| !is_stale(wait, &self.unordered) && is_under_way(wait)),
        };
        self.arrived() + self.expected.len() > 0 || self.lists.values().any(has_any)
    }
}

#[inline]
fn is_stale<W: Work>(wait: &Wait<W>, unordered: &FxHashMap<Token, u64>) -> bool {
    !wait.work.is_in_order() && unordered.get(&wait.token) != Some(&wait.serial)
}
