//! One observed call, from before the driver has it until it returns.

use std::sync::Arc;

use clarion_core::command::{Command, Span};
use clarion_core::contain;
use opencl3::error_codes::CL_SUCCESS;

use super::arguments::Arguments;
use super::listener::{Interest, listener, wants_times};
use super::{commands, disguise, errors, lives, released};
use crate::driver::{Id, Word};
use crate::handle::{Handle, Owned};
use crate::queues::{self, Queue};
use crate::{beginnings, binding};

/// Where the driver puts what the game did not ask for.
#[derive(Default)]
struct Extras {
    event: Id,
    code: i32,
    count: u32,
}

/// Makes the call through `pass_on`, whatever goes wrong in observing it.
///
/// # Safety
/// As for [`Arguments::new`].
#[inline(never)]
pub unsafe fn observe(
    function: &'static str,
    letters: &'static str,
    words: &mut [Word],
    pass_on: fn(&[Word]) -> Word,
) -> Word {
    // SAFETY: as the caller promises.
    let (mut arguments, mut extras) = (unsafe { Arguments::new(function, letters, words) }, Extras::default());
    let (queue, began) = contain(|| before(&mut arguments, &mut extras)).unwrap_or_default();
    let refusal = contain(|| disguise::refusal(&arguments)).flatten();
    let result = refusal.map_or_else(|| pass_on(arguments.words), |code| code as Word);
    contain(|| after(&arguments, extras.event, queue, began, result));
    result
}

/// Returns the queue of a command that is observed, and the time if that is wanted.
fn before(arguments: &mut Arguments, extras: &mut Extras) -> (Option<Arc<Queue>>, u64) {
    let wants_errors = Interest::Errors.is_on();
    if wants_errors {
        errors::check_handles(arguments);
    }
    lives::are_followed().then(|| lives::before(arguments));
    let needs_object_free = arguments.function == "clReleaseMemObject" || arguments.place(b'p').is_some();
    if needs_object_free || disguise::asks_for_references(arguments) {
        // An event of Clarion's may be holding the object, or a kernel of the program.
        commands::collect();
    }
    let queue = arguments.get(b'q').filter(|_| wants_errors || wants_times()).and_then(|it| find_queue(it as Id));
    arguments.supply(b'E', &raw mut extras.code as Word);
    arguments.supply(b'c', &raw mut extras.count as Word);
    // Its event is all that `clEnqueueMarker` is for, so it must fail without one.
    if queue.as_deref().is_some_and(commands::follows) && arguments.function != "clEnqueueMarker" {
        arguments.supply(b'e', &raw mut extras.event as Word);
    }
    let is_timed = wants_times() && (queue.is_some() || blocks(arguments));
    (queue, if is_timed { listener().now() } else { 0 })
}

/// `own` is the event that Clarion asked for, or 0.
fn after(arguments: &Arguments, own: Id, queue: Option<Arc<Queue>>, began: u64, result: Word) {
    let code = arguments.read(b'E', 0).unwrap_or(result as i32);
    let call = Span { began, ended: if began == 0 { 0 } else { listener().now() } };
    let has_blocked = blocks(arguments);
    match queue.filter(|_| code == CL_SUCCESS) {
        Some(queue) => enqueued(arguments, own, &queue, call, has_blocked),
        // A transfer that the driver has refused did not block.
        None if has_blocked && began != 0 && arguments.place(b'b').is_none() => {
            listener().blocked(arguments.function, call)
        }
        None => {}
    }
    if matches!(arguments.function, "clCreateUserEvent" | "clCreateEventFromGLsyncKHR") {
        commands::note_address(result as Id, 0);
    }
    if lives::are_followed() && code == CL_SUCCESS {
        lives::after(arguments, result, arguments.read(b'e', 0).filter(|_| own == 0));
    }
    if has_blocked {
        commands::collect();
    }
    disguise::correct(arguments, code);
    if Interest::Errors.is_on() {
        if arguments.function.starts_with("clCreate") && arguments.place(b'E').is_some() {
            released::remove(result as Id);
        }
        errors::check_outcome(arguments, code, result as Id);
    }
}

fn enqueued(arguments: &Arguments, own: Id, queue: &Queue, call: Span, has_blocked: bool) {
    let (name, size) = (arguments.command_name(), arguments.command_size());
    let command = Command { number: commands::next_number(), queue: queue.serial, name, size };
    let games = arguments.read::<Id>(b'e', 0).filter(|_| own == 0);
    games.inspect(|&event| commands::note_address(event, command.number));
    let may_retain = commands::follows(queue) && !queue.context.quirks.locks_event_in_callbacks;
    // SAFETY: the driver has just given a reference to Clarion, or to the game, whose call is not over.
    let event = unsafe {
        match games {
            Some(event) => may_retain.then(|| Handle::new(event).retain().ok()).flatten(),
            None => (own != 0).then(|| Owned::new(own)),
        }
    };
    if call.began != 0 {
        listener().enqueued(&command, call, has_blocked, event.is_some() && queue.has_times);
    }
    if let Some(event) = event {
        commands::follow(queue, command, event, games.is_some(), call);
    }
}

fn find_queue(queue: Id) -> Option<Arc<Queue>> {
    queues::find(queue).or_else(|| {
        let may_be_older = binding::is_raw() && queue != 0 && released::kind_of(queue).is_none();
        // SAFETY: the game is passing the queue to the driver.
        may_be_older.then(|| beginnings::adopt_queue(unsafe { Handle::new(queue) })).and_then(|_| queues::find(queue))
    })
}

fn blocks(arguments: &Arguments) -> bool {
    let waits = matches!(arguments.function, "clFinish" | "clWaitForEvents" | "clLinkProgram");
    waits || arguments.place(b'p').is_some() || arguments.number(b'b').is_some_and(|blocks| blocks != 0)
}
