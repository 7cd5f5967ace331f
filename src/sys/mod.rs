//! The seam: every atomic, shared cell, thread-local, clock, wait and thread start goes through
//! here, so that a model checker or a simulator can replace it and run the real scheduler.

#[cfg(not(any(target_os = "linux", target_os = "android")))]
compile_error!("pthreadpool supports Linux only");

pub mod cache;
pub mod clock;
pub mod float;
pub mod futex;
pub mod memory;
pub mod process;
pub mod processors;
pub mod sync;
pub mod thread;
