//! Where the device's time went, and the game's: totals by name.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Mutex;

use clarion_core::command::{Command, Size, Span, Untimed};
use clarion_core::lock;
use once_cell::sync::Lazy;
use rustc_hash::FxHashMap;

use crate::labels;
use crate::report::printable;

/// Of each table. The rest are added up in one line.
const MOST_LINES: usize = 20;

#[derive(Clone, Copy, Default)]
struct Total {
    count: u64,
    nanos: u64,
    longest: u64,
    bytes: u64,
}

/// By a name and the label of a line, or 0.
type Totals = Lazy<Mutex<FxHashMap<(&'static str, u32), Total>>>;

static ON_DEVICE: Totals = Lazy::new(Mutex::default);
static BLOCKED: Totals = Lazy::new(Mutex::default);
static UNTIMED: Mutex<BTreeMap<(Untimed, &'static str), u64>> = Mutex::new(BTreeMap::new());

pub fn ran(command: &Command, span: Span) {
    add(&ON_DEVICE, (command.name, 0), span, if let Size::Bytes(bytes) = command.size { bytes } else { 0 });
}

pub fn untimed(command: &Command, why: Untimed) {
    *lock(&UNTIMED).entry((why, command.name)).or_default() += 1;
}

pub fn blocked(name: &'static str, site: u32, call: Span) {
    add(&BLOCKED, (name, site), call, 0);
}

pub fn text() -> String {
    table("time on the device", &ON_DEVICE) + &untimed_lines() + &table("time that the game was blocked", &BLOCKED)
}

fn untimed_lines() -> String {
    let mut rows: Vec<_> = lock(&UNTIMED).clone().into_iter().collect();
    rows.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let others = rows.split_off(rows.len().min(MOST_LINES)).iter().map(|(_, count)| count).sum::<u64>();
    let line = |((why, name), count)| {
        let why = match why {
            Untimed::NeverRan => "which failed",
            Untimed::NoTimesKept => "for which the driver keeps no times",
        };
        format!("Clarion: not timed: {count} x {}, {why}\n", printable(name))
    };
    rows.into_iter().map(line).chain((others > 0).then(|| format!("Clarion: not timed: {others} x others\n"))).collect()
}

fn add(totals: &Totals, name: (&'static str, u32), span: Span, bytes: u64) {
    let nanos = span.nanos();
    lock(totals).entry(name).or_default().add(Total { count: 1, nanos, longest: nanos, bytes });
}

impl Total {
    fn add(&mut self, other: Self) {
        self.count += other.count;
        self.nanos = self.nanos.saturating_add(other.nanos);
        self.longest = self.longest.max(other.longest);
        self.bytes = self.bytes.saturating_add(other.bytes);
    }
}

fn table(title: &str, totals: &Totals) -> String {
    let mut by_line = BTreeMap::<_, Total>::new();
    for (&(name, site), &total) in lock(totals).iter() {
        let line = labels::text(site).and_then(|frames| Some(format!(", at {}", frames.lines().next()?)));
        by_line.entry(printable(&(name.to_string() + &line.unwrap_or_default()))).or_default().add(total);
    }
    let mut rows: Vec<_> = by_line.into_iter().collect();
    if rows.is_empty() {
        return String::new();
    }
    rows.sort_by(|one, other| (other.1.nanos, &one.0).cmp(&(one.1.nanos, &other.0)));
    if rows.len() > MOST_LINES {
        let (mut sum, others) = (Total::default(), rows.split_off(MOST_LINES));
        others.iter().for_each(|&(_, total)| sum.add(total));
        rows.push((format!("({} others)", others.len()), sum));
    }
    let mut text = format!("Clarion: {title}\n{:>13} {:>9} {:>12}\n", "total ms", "count", "longest ms");
    for (name, Total { count, nanos, longest, bytes }) in rows {
        let [total, longest] = [nanos, longest].map(|nanos| nanos as f64 / 1e6);
        let bytes = if bytes == 0 { String::new() } else { format!(", {bytes} bytes") };
        let _ = writeln!(text, "{total:13.3} {count:9} {longest:12.3}  {name}{bytes}");
    }
    text
}
