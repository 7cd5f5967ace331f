//! The way in for every loop of both faces.

use super::{Core, Identity, Manner, detour};
use crate::grid::{Grid, Tile};
use crate::observe;
use crate::schedule::{Frame, GridWork, Work};
use crate::sys::float::Flushed;

#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    pub flush_denormals: bool,
    pub stop_spinning: bool,
    /// Zero for no cap.
    pub most_threads: u16,
}

/// Calls `task(thread, tile)` over the grid. A task that returns false, and goes on doing so, soon
/// ends the loop.
#[inline(always)]
pub fn run<const N: usize, const TILED: usize, const DYNAMIC: bool>(
    pool: Option<&Core>, grid: Grid<N, TILED>, identity: Identity, flags: Flags,
    task: impl Fn(usize, Tile<N>) -> bool + Sync + Copy,
) {
    let flushed = Flushed::when(flags.flush_denormals);
    let work = GridWork::<N, TILED, DYNAMIC, _> { grid, task };
    let manner = || Manner {
        dynamic: DYNAMIC,
        rests: flags.stop_spinning,
        flush: flushed.added(),
        first_guess: identity.first_guess(),
    };
    if !pool.map_or_else(observe::is_off, |pool| pool.is_plain) {
        let work = &GridWork::<N, TILED, DYNAMIC, _> { grid, task };
        return detour::run(pool, work, identity, manner(), flags.most_threads);
    }
    let Some(pool) = pool else {
        return if grid.has_one_item() { _ = task(0, grid.whole()) } else { work.run_all(0) };
    };
    let (mut frame, site) = (Frame::new(pool.id(), 0), identity.site(grid.indices()));
    let entered = frame.enter();
    // The quick ways end here, in code that knows the task: a small network makes little else.
    // Nothing may touch the pool after the last item but the turn, which `destroy` waits for.
    if grid.has_one_item() {
        pool.rest_if(flags.stop_spinning);
        task(entered.thread(), grid.whole());
    } else if DYNAMIC
        && !flags.stop_spinning
        && !entered.is_nested()
        && let Some(_turn) = pool.admit_inline(site)
    {
        work.run_all(0);
    } else {
        let work = &GridWork::<N, TILED, DYNAMIC, _> { grid, task };
        let nested_as = entered.is_nested().then(|| entered.thread());
        pool.call(work, site, manner(), flags.most_threads, nested_as);
    }
}
