//! Watches an unmodified game's calls, for the timeline, the summary and error reports. With all of them off, a call
//! costs a load and a branch.

mod arguments;
pub mod blocking;
mod call;
mod causes;
pub mod commands;
mod description;
pub mod devices;
pub(crate) mod disguise;
mod errors;
pub mod listener;
pub mod lives;
mod released;

pub(crate) use call::{is_wanted, observe};
