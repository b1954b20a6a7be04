//! Clarion's dealings with OpenCL drivers. Nothing here knows of Java: whoever keeps the registrations and runs their
//! handlers is a [`host::Host`].
//!
//! The driver is the only witness. A status comes from its callback or from its answer to a query, and time alone
//! never makes one. A binding takes its function addresses from [`entry_points`].

mod alarm;
pub mod answers;
pub mod asking;
pub mod beginnings;
pub mod binding;
mod context_end;
pub mod contexts;
pub mod driver;
pub mod entry_points;
pub mod events;
pub mod handle;
pub mod held;
pub mod host;
pub mod kernels;
pub mod observed;
pub mod programs;
mod queue_poller;
pub mod queues;
pub mod quirks;
pub mod raw_events;
mod secret_profiling;
pub mod subject;
pub mod transfers;
mod untold;
pub mod user_events;
pub mod waiters;
mod watcher;

pub use opencl3::error_codes::error_text;

/// Comes before all else in this crate. Only the first call counts.
pub fn start(host: &'static dyn host::Host) {
    host::set(host);
    alarm::set_watcher(watcher::watch);
}
