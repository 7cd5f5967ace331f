//! The way in for every loop of both faces.

use super::Core;
use crate::grid::{Grid, Tile};
use crate::schedule::{Frame, GridWork, Work};
use crate::sys::float::Flushed;

#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    pub flush_denormals: bool,
    pub stop_spinning: bool,
}

/// Calls `task(thread, tile)` over the grid. A task that returns false, and goes on doing so, soon
/// ends the loop. `identity` is the task's code and its data, which with the shape tell one call
/// site from another.
#[inline(always)]
pub fn run<const N: usize, const TILED: usize, const DYNAMIC: bool>(
    pool: Option<&Core>, grid: Grid<N, TILED>, identity: [usize; 2], flags: Flags,
    task: impl Fn(usize, Tile<N>) -> bool + Sync + Copy,
) {
    let _flushed = Flushed::when(flags.flush_denormals);
    let work = GridWork::<N, TILED, DYNAMIC, _> { grid, task };
    let Some(pool) = pool else {
        return if grid.has_one_item() { _ = task(0, grid.whole()) } else { work.run_all(0) };
    };
    let (mut frame, site) =
        (Frame::new(pool.id(), 0), hash(identity.into_iter().chain(grid.shape())));
    let entered = frame.enter();
    // The quick ways end here, in code that knows the task: a small network makes little else.
    // Nothing may touch the pool after the last item but the turn, which `destroy` waits for.
    if grid.has_one_item() {
        pool.rest_if(flags.stop_spinning);
        task(entered.thread(), grid.whole());
    } else if DYNAMIC
        && !flags.stop_spinning
        && let Some(_turn) = pool.admit_inline(site, entered.is_nested())
    {
        work.run_all(entered.thread());
    } else {
        let work = &GridWork::<N, TILED, DYNAMIC, _> { grid, task };
        let nested_as = entered.is_nested().then(|| entered.thread());
        pool.call(work, site, DYNAMIC, flags.stop_spinning, nested_as);
    }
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
