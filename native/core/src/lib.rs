//! Clarion's data structures. Nothing here knows of JNI or OpenCL, so all of it is tested without a JVM.

pub mod classfile;
pub mod gate;
pub mod hooks;
pub mod lane;
pub mod mailbox;
pub mod pages;
pub mod presence;
pub mod slot;
mod sync;
pub mod table;
pub mod tag;
pub mod token;
pub mod wrap;

pub use sync::lock;
