//! The way in for every loop of both faces.

use super::{Core, Identity, Manner, detour};
use crate::grid::{Grid, Tile};
use crate::observe;
use crate::schedule::{Frame, GridWork};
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
    let Some(pool) = pool else {
        return match observe::is_off() {
            true if grid.has_one_item() => _ = task(0, grid.whole()),
            true => work.run_at_once(),
            false => detour::run_without_pool(&work, identity.code),
        };
    };
    let (mut frame, site) = (Frame::new(pool.id(), 0), identity.site(grid.indices()));
    let entered = frame.enter();
    // The quick ways end here, in code that knows the task: a small network makes little else.
    // Nothing may touch the pool after the last item but the turn, which `destroy` waits for.
    if pool.is_plain && grid.has_one_item() {
        pool.rest_if(flags.stop_spinning);
        task(entered.thread(), grid.whole());
    } else if DYNAMIC
        && pool.is_plain
        && !flags.stop_spinning
        && !entered.is_nested()
        && let Some(_turn) = pool.admit_inline(site)
    {
        work.run_at_once();
    } else {
        let manner = Manner {
            dynamic: DYNAMIC,
            rests: flags.stop_spinning,
            flush: flushed.added(),
            first_guess: identity.first_guess(),
        };
        let nested_as = entered.is_nested().then(|| entered.thread());
        pool.call(&work, site, manner, flags.most_threads, nested_as, identity.code);
    }
}
