//! Closes the gate when the JVM dies. JVMTI's `VMDeath` is the one notice that `Runtime.halt` gives too, and it
//! comes after the shutdown hooks, which may still be waiting for callbacks.

use std::ffi::c_void;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use clarion_core::contain;
use once_cell::sync::OnceCell;

use crate::boundary::Result;
use crate::entry::Caller;
use crate::jvmti::{self, Jvmti};
use crate::marks::{GATE, MARKS};
use crate::{class_loading, driver_calls, os};

/// How long handlers that are running get to finish.
const FOR_HANDLERS: Duration = Duration::from_millis(200);
/// How long a build, or a driver's start, gets to finish.
const FOR_DRIVER_CALLS: Duration = Duration::from_secs(5);

/// What runs before the gate closes, and after.
static STEPS: OnceCell<[fn(); 2]> = OnceCell::new();

/// Has `report` run while Java can still be entered, and `conclude` once nothing enters it any more.
pub fn listen<C: Caller>(report: fn(), conclude: fn()) -> Result<()> {
    STEPS.get_or_init(|| [report, conclude]);
    jvmti::listen(vm_death::<C>, class_loading::hook)
}

extern "system" fn vm_death<C: Caller>(_: Jvmti, _jni: *mut c_void) {
    let Some(&[report, conclude]) = STEPS.get() else { return };
    contain(report);
    contain(|| {
        GATE.close();
        C::current().visitor().marks.is_exiting.store(true, Relaxed);
        wait_while(FOR_HANDLERS, || MARKS.iter().any(|it| it.in_jvm.is_inside() && !it.is_exiting.load(Relaxed)));
        conclude();
        // Windows ends all other threads before any exit handler runs.
        if cfg!(unix) {
            wait_while(FOR_DRIVER_CALLS, driver_calls::any_can_end);
        }
        if driver_calls::any_under_way() {
            os::skip_exit_handlers();
        } else if MARKS.iter().any(|any| any.in_jvm.is_inside()) {
            // That thread never comes out. It may be this one, if a handler called `System.exit`.
            os::limit_exit_handlers();
        }
    });
}

fn wait_while(most: Duration, condition: impl Fn() -> bool) {
    let deadline = Instant::now() + most;
    while condition() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(1));
    }
}
