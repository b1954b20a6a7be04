//! What the exit must know of each thread, and the gate that the exit closes.

use std::sync::atomic::{AtomicBool, AtomicU32};

use clarion_core::gate::Gate;
use clarion_core::pool::Pool;
use clarion_core::presence::Presence;

pub static GATE: Gate = Gate::new();
pub static MARKS: Pool<Marks> = Pool::new();

#[derive(Default)]
pub struct Marks {
    /// The thread has passed the gate and not come back.
    pub in_jvm: Presence,
    /// How many of the calls in `driver_calls` it is inside.
    pub in_driver: AtomicU32,
    /// It is the one that ends the JVM.
    pub is_exiting: AtomicBool,
}
