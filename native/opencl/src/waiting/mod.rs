//! The ways to hear of an event. A stock handler gets the driver's own callback ([`handlers`]), and a mailbox asks
//! ([`asking`]). A wait for a whole queue goes by [`markers`]. The rest makes up for what some driver does not do.

pub mod asking;
pub mod awaited;
pub(crate) mod failures;
pub mod handlers;
pub(crate) mod listeners;
pub(crate) mod lists;
pub mod markers;
pub(crate) mod poller;
pub mod user_events;
