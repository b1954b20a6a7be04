//! Clarion's engine: its dealings with OpenCL drivers, for every binding. Nothing here knows of Java. Whoever keeps the
//! registrations and runs their handlers is a [`host::Host`].
//!
//! The driver is the only witness. A status comes from its callback or from its answer to a query, and time alone
//! never makes one. A binding calls OpenCL through the [`entry_points`], which feed the [`ledger`]; [`waiting`] has
//! the ways to hear of an event.

pub mod adoption;
mod alarm;
pub mod binding;
pub mod context_end;
pub mod driver;
pub mod entry_points;
pub mod host;
pub mod kernels;
pub mod ledger;
pub mod observed;
pub mod programs;
pub mod subject;
pub mod waiting;
mod watcher;

pub use opencl3::error_codes::{CL_INVALID_EVENT, error_text};
pub use opencl3::event::CL_COMPLETE;

/// Comes before all else in this crate. Only the first call counts.
pub fn start(host: &'static (impl host::Host + context_end::Registrations)) {
    host::set(host);
    context_end::set_registrations(host);
    alarm::set_watcher(watcher::watch);
}
