//! Texts that Java names once and then refers to by number: handler classes, registration sites and queues.

use std::collections::BTreeMap;
use std::sync::Mutex;

use clarion_core::lock;

static LABELS: Mutex<Vec<String>> = Mutex::new(Vec::new());
/// By serial. Past this many, the oldest queues lose their names.
static QUEUES: Mutex<BTreeMap<u32, String>> = Mutex::new(BTreeMap::new());
const MOST_QUEUES: usize = 4096;

/// Numbers start at 1.
pub fn add(text: String) -> u32 {
    let mut labels = lock(&LABELS);
    labels.push(text);
    labels.len() as u32
}

pub fn text(label: u32) -> Option<String> {
    lock(&LABELS).get((label as usize).checked_sub(1)?).cloned()
}

pub fn name_queue(serial: u32, name: String) {
    let queues = &mut *lock(&QUEUES);
    queues.insert(serial, name);
    (queues.len() > MOST_QUEUES).then(|| queues.pop_first());
}

pub(crate) fn of_queue(serial: u32) -> Option<String> {
    lock(&QUEUES).get(&serial).cloned()
}
