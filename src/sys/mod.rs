//! The seam: every atomic, shared cell, thread-local, clock, wait and thread start goes through
//! here, so that a model checker or a simulator can replace it and run the real scheduler.

#[cfg(not(any(target_os = "linux", target_os = "android")))]
compile_error!("pthreadpool supports Linux only");

pub mod affinity;
pub mod cache;
mod cell;
pub mod census;
pub mod clock;
pub mod cpuinfo;
pub mod files;
pub mod float;
pub mod fork;
pub mod futex;
pub mod heritage;
pub mod loan;
pub mod memory;
pub mod modules;
pub mod output;
pub mod per_process;
pub mod pinning;
pub mod process;
pub mod processors;
mod quota;
mod signals;
pub mod symbols;
pub mod sync;
pub mod thread;
pub mod topology;
mod usage;
