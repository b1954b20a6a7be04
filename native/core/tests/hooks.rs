//! The hook table.
#![cfg(not(feature = "loom"))]

use std::sync::Arc;

use clarion_core::hooks::{HookTable, OutOfRange};
use clarion_core::tag::Kind;

#[test]
fn an_id_out_of_range_is_refused() {
    let table = HookTable::new();
    for id in [-1, Kind::COUNT as i32, i32::MAX, i32::MIN] {
        assert_eq!(table.set(id, Some(Arc::new(1))), Err(OutOfRange(id)));
        assert_eq!(table.get(id).err(), Some(OutOfRange(id)));
    }
    assert!(table.is_empty());
}

#[test]
fn a_hook_lives_until_its_last_call_ends() {
    let (table, hook) = (HookTable::new(), Arc::new(1));
    let watched = Arc::downgrade(&hook);
    table.set(2, Some(hook)).unwrap();
    let running = table.get(2).unwrap();
    table.set(2, None).unwrap();
    assert_eq!((watched.strong_count(), table.is_empty()), (1, true));
    drop(running);
    assert_eq!(watched.strong_count(), 0);
}

#[test]
fn a_reader_never_sees_half_of_two_hooks() {
    const LAST: u64 = 100_000;
    let table = HookTable::new();
    std::thread::scope(|scope| {
        scope.spawn(|| (0..=LAST).for_each(|it| drop(table.set(0, Some(Arc::new((it, !it)))))));
        let pairs = std::iter::repeat_with(|| table.get(0).unwrap().as_deref().copied()).flatten();
        pairs
            .take_while(|&(function, _)| function != LAST)
            .for_each(|(function, argument)| assert_eq!(argument, !function));
    });
}
