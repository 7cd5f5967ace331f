//! Small programs that loom runs under every schedule, and every stale read, within their bounds.

mod callers;
mod executors;
mod fixture;
mod host;
mod hosted;
mod sharing;
mod tree;
mod waiting;
mod watching;
mod weakenings;

use pthreadpool_model::world::Bounds;

/// For jobs of up to two threads.
const PAIR: Bounds = Bounds { processors: 2, preemptions: 2, stale_reads: 1, early_wakes: 0 };
/// For jobs of three, which have hundreds of times as many schedules.
const TRIO: Bounds = Bounds { processors: 3, preemptions: 1, ..PAIR };
