//! Watches an unmodified game's calls, for the timeline, the summary and error reports. With all of them off, a call
//! costs a load and a branch.

mod call;
pub mod commands;
mod description;
pub(crate) mod disguise;
mod errors;
pub mod listener;
pub mod lives;
mod released;

pub(crate) use call::{is_wanted, observe};
