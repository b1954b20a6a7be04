//! The native half of Clarion.
