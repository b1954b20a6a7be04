//! A native event callback that Clarion need not watch takes no slot. A game has few such functions, so each gets a
//! relay of its own, and the user data goes through the driver untouched. The two threads then share no memory.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

use clarion_core::contain;
use clarion_core::tag::Kind;
use clarion_core::token::Token;
use clarion_opencl::driver::{EventCallback, Id, Outcome};
use clarion_opencl::events::{self, Target};
use clarion_opencl::handle::Handle;
use clarion_opencl::quirks::Quirks;

use crate::native_handlers;
use crate::thread::{Thread, current};

/// Those at odd places ask what the driver means by 0.
const RELAYS: [EventCallback; 16] = [
    relay::<0>,
    relay::<1>,
    relay::<2>,
    relay::<3>,
    relay::<4>,
    relay::<5>,
    relay::<6>,
    relay::<7>,
    relay::<8>,
    relay::<9>,
    relay::<10>,
    relay::<11>,
    relay::<12>,
    relay::<13>,
    relay::<14>,
    relay::<15>,
];

/// Each is set once, and is then its relay's for good.
static FUNCTIONS: [AtomicU64; RELAYS.len()] = [const { AtomicU64::new(0) }; RELAYS.len()];

/// `None` if all relays are taken.
///
/// # Safety
/// `function` must be an event callback that takes this data.
#[inline]
pub unsafe fn register(
    thread: &Thread,
    target: Target,
    quirks: Quirks,
    function: u64,
    data: u64,
) -> Option<Outcome<()>> {
    let is_free_or_ours = |&place: &usize| match FUNCTIONS[place].load(Acquire) {
        0 => FUNCTIONS[place].compare_exchange(0, function, Release, Acquire).is_ok(),
        other => other == function,
    };
    let place = (quirks.passes_zero_for_failure.into()..RELAYS.len()).step_by(2).find(is_free_or_ours)?;
    thread.counters.registration(Kind::Event);
    let outer = thread.registering.replace((mark(place, target.event.id(), data), None));
    // SAFETY: the relay calls the function as the driver would have.
    let outcome = unsafe { target.event.set_callback(target.awaited, RELAYS[place], data) };
    match events::status_if_late(target, quirks, thread.registering.replace(outer).1) {
        Some(status) => run(thread, function, target.event.id(), status, data),
        None if outcome.is_err() => thread.counters.end(Kind::Event),
        None => {}
    }
    Some(outcome)
}

unsafe extern "system" fn relay<const PLACE: usize>(event: Id, passed: i32, data: u64) {
    // SAFETY: the driver keeps the event alive during its callback.
    unsafe { pass_on(event, passed, data, PLACE) }
}

/// # Safety
/// The event must be alive.
#[inline(never)]
unsafe fn pass_on(event: Id, passed: i32, data: u64, place: usize) {
    contain(|| {
        let (thread, mark) = (current(), mark(place, event, data));
        if thread.registering.get() == (mark, None) {
            return thread.registering.set((mark, Some(passed)));
        }
        // SAFETY: as the caller promises.
        let asked = (place % 2 == 1 && passed == 0).then(|| unsafe { Handle::new(event) }.status()).flatten();
        run(thread, FUNCTIONS[place].load(Acquire), event, asked.unwrap_or(passed).min(passed), data);
    });
}

#[inline(always)]
fn run(thread: &Thread, function: u64, event: Id, status: i32, data: u64) {
    thread.counters.delivery(Kind::Event, status);
    // SAFETY: the game gave this function to the driver for these arguments.
    unsafe { native_handlers::run_bare(thread, function, [event, status as u64, data, 0]) };
    thread.counters.end(Kind::Event);
}

/// Stands for one registration while the driver has its call. The top bit keeps it apart from every token.
#[inline(always)]
fn mark(place: usize, event: Id, data: u64) -> Token {
    Token(1 << 63 | event ^ data.rotate_left(47) ^ place as u64)
}
