//! Clarion's data structures.
