//! Reading a pool's counters.

use super::Pool;
use crate::observe::{Account, Counters};

/// What one loop has done: one task over one shape.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoopCounters {
    /// Where Rust calls it, such as `src/main.rs:12:10`. For a C function, its symbol, or else its
    /// module and offset.
    pub task: String,
    /// Its ranges, each tiled one over its tile, such as `96/32 x 784/7`.
    pub shape: String,
    /// Its figures.
    pub counters: Counters,
}

impl Pool {
    /// What the pool has done so far. `None` unless [`Builder::counters`](crate::Builder::counters),
    /// `PTHREADPOOL_REPORT` or `PTHREADPOOL_TRACE` has it count.
    ///
    /// ```
    /// let pool = pthreadpool::Pool::builder().counters(true).build()?;
    /// pool.for_each([100], |_| {});
    /// let counters = pool.counters().unwrap();
    /// assert_eq!(counters.inline_calls + counters.shared_calls, 1);
    /// assert_eq!(pool.loop_counters()[0].shape, "100");
    /// # Ok::<(), pthreadpool::Error>(())
    /// ```
    pub fn counters(&self) -> Option<Counters> {
        self.shared.core.account().map(Account::total)
    }

    /// The same for each loop, in the order in which the process first ran them.
    pub fn loop_counters(&self) -> Vec<LoopCounters> {
        let mut loops = Vec::new();
        let mut add = |task, shape, counters| loops.push(LoopCounters { task, shape, counters });
        self.shared.core.account().inspect(|account| account.visit_loops(&mut add));
        loops
    }
}
