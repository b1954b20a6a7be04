//! What Clarion tells of callbacks: counts, percentiles and the timeline. Nothing here knows how a record comes about.

pub mod clock;
pub mod counters;
pub mod labels;
pub mod percentiles;
pub mod recorder;
pub mod timeline;
