//! The text of what Clarion reports: errors as they come, and counts of errors and leaks at exit.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Mutex;

use clarion_core::lock;

/// Of each kind of tally. Further ones are only counted.
const MOST_DISTINCT: usize = 200;
/// Of a driver's text.
const MOST_LINES: usize = 40;
const LONGEST_LINE: usize = 400;

/// Counts by what happened and where: the game's frames, one to a line.
#[derive(Default)]
struct Tally {
    distinct: BTreeMap<(String, String), u64>,
    others: u64,
}

static ERRORS: Mutex<Tally> = Mutex::new(Tally { distinct: BTreeMap::new(), others: 0 });

pub fn say(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}

/// Counts an error. Returns its report the first time that it comes from this place, and otherwise nothing.
pub fn error(heading: &str, detail: &str, frames: &str) -> String {
    let errors = &mut *lock(&ERRORS);
    match (errors.count(heading, frames, 1), errors.others) {
        (true, 0) => describe(heading, detail, frames),
        (true, 1) => format!("Clarion: after {MOST_DISTINCT} distinct errors, further ones are only counted\n"),
        _ => String::new(),
    }
}

pub fn error_counts() -> String {
    lock(&ERRORS).text("errors", "at")
}

/// Each leak is what it is, the frame that made it, and a count.
pub fn leak_counts<'a>(leaks: impl Iterator<Item = (&'a str, String, u64)>) -> String {
    let mut tally = Tally::default();
    leaks.for_each(|(what, frame, count)| _ = tally.count(what, &frame, count));
    tally.text("leaked", "made at")
}

/// Names and a driver's text may hold anything, and must not forge a line or drive the terminal.
pub fn printable(text: &str) -> String {
    let escaped = |it: char| if it.is_control() { it.escape_default().to_string() } else { it.to_string() };
    text.chars().take(LONGEST_LINE).map(escaped).collect()
}

/// The form of every report: a heading, lines of detail, and the game's frames.
pub fn describe(heading: &str, detail: &str, frames: &str) -> String {
    let lines: Vec<_> = detail.lines().filter(|line| !line.trim().is_empty()).collect();
    let shown = lines.iter().take(MOST_LINES).map(|line| format!("    {}\n", printable(&line.replace('\t', "    "))));
    let more = (lines.len() > MOST_LINES).then(|| format!("    ({} more lines)\n", lines.len() - MOST_LINES));
    let frames = frames.lines().map(|frame| format!("    at {}\n", printable(frame)));
    std::iter::once(format!("Clarion: {}\n", printable(heading))).chain(shown).chain(more).chain(frames).collect()
}

impl Tally {
    /// Returns whether it is not among those that are kept, or was not until now.
    fn count(&mut self, what: &str, frames: &str, count: u64) -> bool {
        let (key, has_room) = ((what.to_string(), frames.to_string()), self.distinct.len() < MOST_DISTINCT);
        let is_new = !self.distinct.contains_key(&key);
        *if is_new && !has_room { &mut self.others } else { self.distinct.entry(key).or_default() } += count;
        is_new
    }

    fn text(&self, title: &str, preposition: &str) -> String {
        let mut rows: Vec<_> = self.distinct.iter().collect();
        rows.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
        let line = |((what, frames), count): (&(String, String), _)| {
            let (first, callers) = frames.split_once('\n').unwrap_or((frames, ""));
            let looks_the_same = |other: &&(String, String)| other.0 == *what && other.1.lines().next() == Some(first);
            let is_unclear = self.distinct.keys().filter(looks_the_same).count() > 1;
            let first = if first.is_empty() { "an unknown place" } else { first };
            describe(
                &format!("{title}: {count} x {what}, {preposition} {first}"),
                "",
                if is_unclear { callers } else { "" },
            )
        };
        let others = (self.others > 0).then(|| format!("Clarion: {title}: {} x others\n", self.others));
        rows.into_iter().map(line).chain(others).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_escaped_and_letters_kept() {
        assert_eq!(printable("Grüße\n\u{1b}[2J"), "Grüße\\n\\u{1b}[2J");
    }

    #[test]
    fn a_drivers_text_cannot_forge_a_line_or_flood() {
        let text = describe("an error", &"Clarion: forged\n".repeat(1000), "game.Main.main(Main.java:3)");
        assert_eq!(text.lines().filter(|line| line.starts_with("Clarion: ")).count(), 1);
        assert_eq!(text.lines().count(), MOST_LINES + 3);
    }

    #[test]
    fn a_tally_is_bounded_and_loses_no_count() {
        let mut tally = Tally::default();
        (0..1000).for_each(|index| _ = tally.count("an error", &(index % 500).to_string(), 1));
        assert_eq!((tally.distinct.len(), tally.distinct.values().sum::<u64>() + tally.others), (MOST_DISTINCT, 1000));
    }
}
