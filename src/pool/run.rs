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
    task: impl Fn(usize, Tile<N>) + Sync,
) {
    let _flushed = Flushed::when(flags.flush_denormals);
    let Some(pool) = pool else {
        return GridWork::<N, TILED, DYNAMIC, _> { grid, task }.run_all(0);
    };
    let work = GridWork::<N, TILED, DYNAMIC, _> { grid, task };
    if grid.has_one_item() {
        return pool.call_unguarded(&work, flags);
    }
    let site = identity.into_iter().chain(grid.shape()).fold(0, mix);
    pool.call(&work, site, DYNAMIC, flags);
}

/// A multiplicative hash, whose high bits depend on every word.
#[inline(always)]
fn mix(hash: u64, word: usize) -> u64 {
    (hash.rotate_left(26) ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
