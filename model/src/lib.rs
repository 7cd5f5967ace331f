//! The library's own source, over a seam that is made of loom.

// Under `cfg(test)` the borrowed modules would bring their unit tests along.
#![cfg(not(test))]
// They are public only for the models.
#![allow(clippy::new_without_default, clippy::not_unsafe_ptr_arg_deref)]

#[path = "../../src/grid/mod.rs"]
pub mod grid;
#[path = "../../src/helpers/mod.rs"]
pub mod helpers;
#[path = "../../src/pool/mod.rs"]
pub mod pool;
#[path = "../../src/schedule/mod.rs"]
pub mod schedule;

pub mod observe;
pub mod sys;
pub mod weakening;
pub mod world;
