//! Texts that Java names once and then refers to by number: handler classes and registration sites.

use std::sync::Mutex;

use clarion_core::lock;

static LABELS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Numbers start at 1.
pub fn add(text: String) -> u32 {
    let mut labels = lock(&LABELS);
    labels.push(text);
    labels.len() as u32
}

pub fn text(label: u32) -> Option<String> {
    lock(&LABELS).get((label as usize).checked_sub(1)?).cloned()
}
