//! The library's own source, over a seam that is made of virtual cores and a virtual clock.

// Under `cfg(test)` the borrowed modules would bring their unit tests along.
#![cfg(not(test))]
// They are public only for the simulations.
#![allow(clippy::new_without_default, clippy::not_unsafe_ptr_arg_deref)]

#[path = "../../src/grid/mod.rs"]
pub mod grid;
#[path = "../../src/helpers/mod.rs"]
pub mod helpers;
#[path = "../../model/src/observe.rs"]
pub mod observe;
#[path = "../../src/pool/mod.rs"]
pub mod pool;
#[path = "../../src/schedule/mod.rs"]
pub mod schedule;

mod caches;
pub mod classic;
pub mod client;
mod heap;
mod kernel;
pub mod machine;
pub mod sys;
pub mod world;
