//! The loops over items: the only part of the scheduler that is compiled for each shape of task.

use super::team::Share;
use crate::grid::{Grid, Tile};
use crate::sys::sync::{AtomicBool, Relaxed};
use std::mem::MaybeUninit;
use std::ops::Range;

/// Space for a copy of any C loop's work.
pub type Room = MaybeUninit<[usize; 16]>;

/// Numbered items, and how to run them under a thread id.
pub trait Work: Sync {
    fn items(&self) -> usize;

    /// Its ranges, and the tiles of the last ones.
    fn shape(&self) -> (&[usize], &[usize]);

    /// The numbering of items that suits this many threads: see `Grid::walk_merged`.
    fn bands(&self, threads: usize) -> usize;

    /// The same work, in `room` if it fits.
    fn copy_to<'a>(&'a self, room: &'a mut Room) -> &'a dyn Work;

    /// Runs every item, in order.
    fn run_all(&self, thread: usize);

    /// Runs items that this thread has claimed, unless the job is `abandoned` meanwhile. False if
    /// it stopped early.
    fn run_span(
        &self, thread: usize, items: Range<usize>, bands: usize, abandoned: &AtomicBool,
    ) -> bool;

    /// For non-dynamic work: runs the claimed item `first`, then each next one that it can claim
    /// from its own share. False if a task asked to stop, and then the share is discarded.
    fn run_share(&self, thread: usize, first: usize, share: &Share) -> bool;
}

/// A task over a grid. If `DYNAMIC`, one task call may cover several tiles. The task returns false
/// to skip the items that its thread has at hand.
#[derive(Clone, Copy)]
pub struct GridWork<const N: usize, const TILED: usize, const DYNAMIC: bool, F> {
    pub grid: Grid<N, TILED>,
    pub task: F,
}

impl<const N: usize, const TILED: usize, const DYNAMIC: bool, F> GridWork<N, TILED, DYNAMIC, F>
where
    F: Fn(usize, Tile<N>) -> bool + Sync + Copy,
{
    /// Runs every item under id 0. Only a loop that is often a single task call is worth a copy.
    #[inline(always)]
    pub fn run_at_once(&self) {
        if DYNAMIC && N <= 2 { self.walk(0) } else { self.run_all(0) }
    }

    #[inline(always)]
    fn walk(&self, thread: usize) {
        let grid = if DYNAMIC { self.grid.merged() } else { self.grid };
        grid.walk(0, |tile| (self.task)(thread, tile));
    }
}

impl<const N: usize, const TILED: usize, const DYNAMIC: bool, F> Work
    for GridWork<N, TILED, DYNAMIC, F>
where
    F: Fn(usize, Tile<N>) -> bool + Sync + Copy,
{
    fn items(&self) -> usize {
        self.grid.items()
    }

    fn shape(&self) -> (&[usize], &[usize]) {
        self.grid.shape()
    }

    fn bands(&self, threads: usize) -> usize {
        if DYNAMIC { self.grid.bands(threads) } else { 1 }
    }

    fn copy_to<'a>(&'a self, room: &'a mut Room) -> &'a dyn Work {
        if size_of::<Self>() > size_of::<Room>() || align_of::<Self>() > align_of::<Room>() {
            return self;
        }
        // SAFETY: it fits, as just checked, and the room is ours for as long as the reference.
        unsafe { &mut *room.as_mut_ptr().cast::<MaybeUninit<Self>>() }.write(*self)
    }

    #[inline(never)]
    fn run_all(&self, thread: usize) {
        self.walk(thread);
    }

    fn run_span(
        &self, thread: usize, mut items: Range<usize>, bands: usize, abandoned: &AtomicBool,
    ) -> bool {
        if DYNAMIC {
            // Relaxed: it only saves work.
            let visit = &mut |&tile: &_| !abandoned.load(Relaxed) && (self.task)(thread, tile);
            self.grid.walk_merged(items, bands, visit)
        } else {
            items.all(|item| self.run_share(thread, item, &Share::default()))
        }
    }

    #[inline(never)]
    fn run_share(&self, thread: usize, first: usize, share: &Share) -> bool {
        assert!(!DYNAMIC);
        let mut goes_on = true;
        self.grid.walk(first, |tile| {
            goes_on = (self.task)(thread, tile);
            goes_on && share.claim_one().is_some()
        });
        if !goes_on {
            share.discard();
        }
        goes_on
    }
}
