//! Watches an unmodified game's calls, for the timeline, the summary and error reports. With all of them off, a call
//! costs a load and a branch.

mod arguments;
mod call;
pub mod commands;
pub(crate) mod disguise;
mod errors;
pub mod listener;
pub mod lives;
pub mod released;
pub(crate) mod table;
