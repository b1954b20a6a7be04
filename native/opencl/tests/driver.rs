//! The engine on a real driver, with no JVM. `OCL_ICD_VENDORS` picks the driver.
#![cfg(target_os = "linux")]

mod rig;

use std::ptr::{null, null_mut};
use std::time::Duration;

use clarion_core::token::Token;
use clarion_opencl::host::Progress;
use clarion_opencl::ledger::{claims, events, queues};
use clarion_opencl::waiting::asking::{self, Asker};
use clarion_opencl::waiting::user_events::ABANDONED;
use opencl3::event::{CL_COMPLETE, CL_EVENT_REFERENCE_COUNT};
use rig::{PROGRESS, Rig, check, cl, hold, record};

fn release_user_event(event: u64) {
    check(cl!(clReleaseEvent(event)));
}

#[test]
fn a_record_lasts_as_long_as_the_game_or_a_claim_has_its_event() {
    let rig = Rig::new();
    let [first, second] = [rig.marker(None), rig.marker(None)];
    assert_eq!([record(first).number(), record(second).number()], [Some(1), Some(2)]);
    let (claim, known) = (hold(first, None), record(first));
    check(cl!(clFinish(rig.queue)));
    check(cl!(clRetainEvent(first)));
    (0..2).for_each(|_| check(cl!(clReleaseEvent(first))));
    assert_eq!(asking::poll(&record(first), Asker::Game, Duration::MAX), Some(CL_COMPLETE));
    drop(claim);
    assert!(events::find(first).is_none_or(|found| !std::sync::Arc::ptr_eq(&found, &known)));
}

#[test]
fn any_number_of_claims_share_one_reference_which_the_game_is_not_shown() {
    let gate = Rig::new().user_event();
    let _claims = [hold(gate, None), hold(gate, None)];
    let (mut real, mut shown, name, none) = (0u32, 0u32, CL_EVENT_REFERENCE_COUNT, null_mut::<usize>());
    check(cl!(native clGetEventInfo(gate, name, 4usize, &raw mut real, none)));
    check(cl!(clGetEventInfo(gate, name, 4usize, &raw mut shown, none)));
    assert_eq!((real, shown), (2, 1));
}

#[test]
fn only_the_commands_behind_an_unset_user_event_are_held_back() {
    let (rig, other) = (Rig::new(), Rig::new());
    let gate = rig.user_event();
    let all = [rig.marker(None), rig.marker(Some(gate)), rig.marker(None), other.marker(None)].map(record);
    assert_eq!(all.each_ref().map(|event| asking::is_held_back(event)), [false, true, true, false]);
    check(cl!(clSetUserEventStatus(gate, CL_COMPLETE)));
    assert!(!all.iter().any(|event| asking::is_held_back(event)));
}

#[test]
fn the_keeper_of_host_memory_is_told_what_the_game_learns() {
    let (rig, keeper, bytes, none) = (Rig::new(), 1 << 40, [0u8; 4], null::<u64>());
    queues::find(rig.queue).unwrap().transfers.set_keeper(Token(keeper));
    let buffer: u64 = cl!(clCreateBuffer(rig.context, 1u64, 4usize, none, none));
    check(cl!(clEnqueueWriteBuffer(rig.queue, buffer, 0u32, 0usize, 4usize, bytes.as_ptr(), 0u32, none, none)));
    let number = queues::number_transfer(rig.queue).unwrap().number;
    assert_eq!(PROGRESS.lock().unwrap().get(&keeper), None);
    check(cl!(clFinish(rig.queue)));
    assert_eq!(PROGRESS.lock().unwrap().get(&keeper), Some(&Progress::AllUpTo(number)));
}

#[test]
fn a_failure_is_heard_whatever_the_driver_passes() {
    let rig = Rig::new();
    let gate = rig.user_event();
    let [of_gate, of_marker] = [rig.listen(gate), rig.listen(rig.marker(Some(gate)))];
    check(cl!(clSetUserEventStatus(gate, -42)));
    let _: i32 = cl!(clFinish(rig.queue));
    assert!(of_gate.status() < 0 && of_marker.status() < 0);
}

#[test]
fn a_user_event_that_nobody_can_set_fails() {
    let rig = Rig::new();
    let gate = rig.user_event();
    let listeners = [rig.listen(gate), rig.listen(gate)];
    release_user_event(gate);
    assert_eq!(listeners.map(|listener| listener.status()), [ABANDONED; 2]);
}

#[test]
fn a_user_event_that_native_code_holds_stays_pending_until_that_sets_it() {
    let rig = Rig::new();
    let gate = rig.user_event();
    let listener = rig.listen(gate);
    check(cl!(native clRetainEvent(gate)));
    release_user_event(gate);
    assert!(listener.hears_nothing());
    check(cl!(native clSetUserEventStatus(gate, CL_COMPLETE)));
    assert_eq!(listener.status(), CL_COMPLETE);
}

#[test]
fn a_finished_event_is_exchanged_for_its_answers_when_its_context_is_released() {
    let rig = Rig::new();
    let (gate, serial) = (rig.user_event(), queues::find(rig.queue).unwrap().context.serial);
    let marker = rig.marker(Some(gate));
    let listener = rig.listen(marker);
    check(cl!(clSetUserEventStatus(gate, CL_COMPLETE)));
    check(cl!(clFinish(rig.queue)));
    assert_eq!(listener.status(), CL_COMPLETE);
    release_user_event(gate);
    check(cl!(clReleaseEvent(marker)));
    rig.release();

    assert!(events::find_in(serial, marker).unwrap().is_gone());
    // SAFETY: the event has its answers.
    assert_eq!(unsafe { claims::status(serial, marker) }, CL_COMPLETE);
}

#[test]
fn an_event_that_is_still_pending_is_kept_when_its_context_is_released() {
    let rig = Rig::new();
    let (gate, serial) = (rig.user_event(), queues::find(rig.queue).unwrap().context.serial);
    let marker = rig.marker(Some(gate));
    let listener = rig.listen(marker);
    check(cl!(clFlush(rig.queue)));
    check(cl!(clReleaseEvent(marker)));
    rig.release();
    assert!(!events::find_in(serial, marker).unwrap().is_gone());
    check(cl!(clSetUserEventStatus(gate, CL_COMPLETE)));
    assert_eq!(listener.status(), CL_COMPLETE);
}
