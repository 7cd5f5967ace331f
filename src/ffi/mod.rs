//! The C face. Each entry point names a grid, wraps the task and calls the pool.
//!
//! cbindgen makes `include/` from these files, so the entry points are written out, and their doc
//! comments are the headers'. Their safety conditions are C's: a live pool or NULL, and a task that
//! any thread may call with the context.

#![allow(non_camel_case_types)]

#[macro_use]
mod dispatch;
#[macro_use]
mod uarch;

// The groups keep the header in this order.
mod types;

mod pools;

mod loops_1d;
mod loops_2d;
mod loops_3d;
mod loops_4d_to_6d;

#[cfg(not(no_deprecated_api))]
mod deprecated;
mod ext;
