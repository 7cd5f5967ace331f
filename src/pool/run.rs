//! The way in for every loop of both faces.

use super::Core;
use crate::grid::{Grid, Tile};
use crate::schedule::{GridWork, Work};
use crate::sys::float::Flushed;

#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    pub flush_denormals: bool,
    pub stop_spinning: bool,
}

/// Calls `task(thread, tile)` over the grid. `identity` is the task's code and its data, which
/// with the shape tell one call site from another.
#[inline(always)]
pub fn run<const N: usize, const TILED: usize, const DYNAMIC: bool>(
    pool: Option<&Core>, grid: Grid<N, TILED>, identity: [usize; 2], flags: Flags,
    task: impl Fn(usize, Tile<N>) + Sync + Copy,
) {
    let _flushed = Flushed::when(flags.flush_denormals);
    let Some(pool) = pool else {
        return GridWork::<N, TILED, DYNAMIC, _> { grid, task }.run_all(0);
    };
    if grid.has_one_item() {
        return pool.call_unguarded(flags, |thread| task(thread, grid.whole()));
    }
    let site = hash(identity.into_iter().chain(grid.shape()));
    pool.call(&GridWork::<N, TILED, DYNAMIC, _> { grid, task }, site, DYNAMIC, flags);
}

/// The high bits depend on every word. The products are independent, so they overlap in time.
#[inline(always)]
fn hash(words: impl Iterator<Item = usize>) -> u64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let step = |(sum, factor): (u64, u64), word| {
        (sum.wrapping_add(factor.wrapping_mul(word as u64)), factor.wrapping_mul(GOLDEN))
    };
    words.fold((0, GOLDEN), step).0
}
