//! Clarion's dealings with the JVM: the way in, the way out at exit, signals, and the editing of classes. Nothing
//! here knows of OpenCL. To follow a call into Java, read `entry.rs` and then `crossing.rs`.

mod attachment;
pub mod boundary;
mod bytecode;
pub mod class_loading;
pub mod classfile;
mod companion;
pub mod crossing;
pub mod driver_calls;
pub mod entry;
pub mod handlers;
mod jvmti;
mod marks;
pub mod natives;
mod os;
pub mod per_thread;
pub mod shutdown;
pub mod vm;
pub mod wrap;

pub use attachment::attached_driver_threads;
pub use jvmti::collect_garbage;
