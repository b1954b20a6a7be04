//! What Clarion tells of a game: counts, percentiles, reports and the timeline. Nothing here knows how a record comes
//! about.

pub mod clock;
pub mod counters;
mod file;
mod json;
pub mod labels;
pub mod percentiles;
pub mod recorder;
pub mod report;
pub mod summary;
pub mod timeline;
