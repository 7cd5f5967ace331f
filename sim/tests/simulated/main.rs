//! The real scheduler on simulated machines. Every run is the same, so times can be asserted.

mod controls;
mod fixture;
mod hosted;
mod policies;
mod seeded;
mod simulator;
mod unequal;
mod wide;
