//! The OpenCL layer on a real driver, with no JVM. `OCL_ICD_VENDORS` picks the driver.
#![cfg(target_os = "linux")]

mod rig;

use std::ptr::null_mut;

use clarion_opencl::answers::{self, Topic};
use clarion_opencl::contexts;
use clarion_opencl::handle::Owned;
use clarion_opencl::user_events::{self, ABANDONED};
use opencl3::event::{CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS};
use rig::{Rig, check, cl};

fn release_user_event(event: u64) {
    // SAFETY: the test gives up the reference that it was given.
    check(user_events::release_last(unsafe { Owned::new(event) }));
}

#[test]
fn a_failure_is_heard_whatever_the_driver_passes() {
    let rig = Rig::new();
    let gate = rig.user_event();
    let [of_gate, of_marker] = [rig.listen(gate, 0), rig.listen(rig.marker(Some(gate)), rig.queue)];
    check(cl!(clSetUserEventStatus(gate, -42)));
    let _: i32 = cl!(clFinish(rig.queue));
    assert!(of_gate.status() < 0 && of_marker.status() < 0);
}

#[test]
fn a_user_event_that_nobody_can_set_fails() {
    let rig = Rig::new();
    let gate = rig.user_event();
    let listeners = [rig.listen(gate, 0), rig.listen(gate, 0)];
    release_user_event(gate);
    assert_eq!(listeners.map(|listener| listener.status()), [ABANDONED; 2]);
}

#[test]
fn a_user_event_that_native_code_holds_stays_pending_until_that_sets_it() {
    let rig = Rig::new();
    let gate = rig.user_event();
    let listener = rig.listen(gate, 0);
    check(cl!(native clRetainEvent(gate)));
    release_user_event(gate);
    assert!(listener.hears_nothing());
    check(cl!(native clSetUserEventStatus(gate, CL_COMPLETE)));
    assert_eq!(listener.status(), CL_COMPLETE);
}

#[test]
fn a_finished_event_is_exchanged_for_its_answers_when_its_context_is_released() {
    let rig = Rig::new();
    let (gate, serial) = (rig.user_event(), contexts::profile(rig.context).serial);
    let marker = rig.marker(Some(gate));
    let listener = rig.listen(marker, rig.queue);
    check(cl!(clSetUserEventStatus(gate, CL_COMPLETE)));
    check(cl!(clFinish(rig.queue)));
    assert_eq!(listener.status(), CL_COMPLETE);
    release_user_event(gate);
    check(cl!(clReleaseEvent(marker)));
    rig.release();

    assert!(answers::are_all_that_is_left(serial, marker));
    let (name, mut status) = (CL_EVENT_COMMAND_EXECUTION_STATUS, 1);
    // SAFETY: the status has the room given.
    check(unsafe { answers::ask(serial, marker, Topic::Event, name, 4, (&raw mut status).cast(), null_mut()) });
    assert_eq!(status, CL_COMPLETE);
}

#[test]
fn an_event_that_is_still_pending_is_kept_when_its_context_is_released() {
    let rig = Rig::new();
    let (gate, serial) = (rig.user_event(), contexts::profile(rig.context).serial);
    let marker = rig.marker(Some(gate));
    let listener = rig.listen(marker, rig.queue);
    check(cl!(clFlush(rig.queue)));
    check(cl!(clReleaseEvent(marker)));
    rig.release();
    assert!(!answers::are_all_that_is_left(serial, marker));
    check(cl!(clSetUserEventStatus(gate, CL_COMPLETE)));
    assert_eq!(listener.status(), CL_COMPLETE);
}
