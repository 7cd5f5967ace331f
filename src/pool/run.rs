//! The way in for every loop of both faces.

use super::{Core, Identity};
use crate::grid::{Grid, Tile};
use crate::schedule::{Frame, GridWork, Work};
use crate::sys::float::Flushed;

#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    pub flush_denormals: bool,
    pub stop_spinning: bool,
    /// Zero for no cap.
    pub most_threads: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    OneItem,
    Dynamic,
    Fixed,
}

/// A loop of any shape. All that follows is compiled once, and so stays in the instruction cache.
pub struct Loop<'a> {
    pub(super) work: &'a dyn Work,
    pub(super) site: u64,
    pub(super) first_guess: u32,
    pub(super) flags: Flags,
    kind: Kind,
}

/// Calls `task(thread, tile)` over the grid. A task that returns false, and goes on doing so, soon
/// ends the loop.
#[inline(always)]
pub fn run<const N: usize, const TILED: usize, const DYNAMIC: bool>(
    pool: Option<&Core>, grid: Grid<N, TILED>, identity: Identity, flags: Flags,
    task: impl Fn(usize, Tile<N>) -> bool + Sync + Copy,
) {
    Loop::new(&GridWork::<N, TILED, DYNAMIC, _> { grid, task }, identity, flags).run(pool);
}

impl<'a> Loop<'a> {
    #[inline(always)]
    pub fn new<const N: usize, const TILED: usize, const DYNAMIC: bool>(
        work: &'a GridWork<N, TILED, DYNAMIC, impl Fn(usize, Tile<N>) -> bool + Sync + Copy>,
        identity: Identity, flags: Flags,
    ) -> Self {
        let several = if DYNAMIC { Kind::Dynamic } else { Kind::Fixed };
        let kind = if work.grid.has_one_item() { Kind::OneItem } else { several };
        let site = identity.site(work.grid.indices());
        Self { work, site, first_guess: identity.first_guess(), flags, kind }
    }

    pub(super) fn is_dynamic(&self) -> bool {
        self.kind == Kind::Dynamic
    }

    #[inline]
    pub fn run(&self, pool: Option<&Core>) {
        let flushed = Flushed::when(self.flags.flush_denormals);
        let Some(pool) = pool else { return self.work.run_all(0) };
        let mut frame = Frame::new(pool.id(), 0);
        let entered = frame.enter();
        // The quick ways come first: a small network makes little else.
        // Nothing may touch the pool after the last item but the turn, which `destroy` waits for.
        if self.kind == Kind::OneItem {
            pool.rest_if(self.flags.stop_spinning);
            self.work.run_all(entered.thread());
        } else if entered.is_nested() {
            pool.call_nested(self, entered.thread());
        } else if self.is_dynamic()
            && !self.flags.stop_spinning
            && let Some(_turn) = pool.admit_inline(self.site)
        {
            self.work.run_all(0);
        } else {
            pool.call(self, flushed.added());
        }
    }
}
