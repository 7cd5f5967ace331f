//! The loops over items: the only code that is compiled once for each shape of task.

use super::team::Share;
use crate::grid::{Grid, Tile};
use std::ops::Range;

/// Numbered items, and how to run them under a thread id.
pub trait Work: Sync {
    fn items(&self) -> usize;

    /// Runs every item, in order.
    fn run_all(&self, thread: usize);

    /// Runs items that this thread has claimed.
    fn run_span(&self, thread: usize, items: Range<usize>);

    /// Runs the claimed item `first`, then each next one that it can claim from its own share.
    fn run_share(&self, thread: usize, first: usize, share: &Share);
}

/// A task over a grid. If `DYNAMIC`, one task call may cover several tiles.
pub struct GridWork<const N: usize, const TILED: usize, const DYNAMIC: bool, F> {
    pub grid: Grid<N, TILED>,
    pub task: F,
}

impl<const N: usize, const TILED: usize, const DYNAMIC: bool, F> Work
    for GridWork<N, TILED, DYNAMIC, F>
where
    F: Fn(usize, Tile<N>) + Sync,
{
    fn items(&self) -> usize {
        self.grid.items()
    }

    #[inline]
    fn run_all(&self, thread: usize) {
        let grid = if DYNAMIC { self.grid.merged() } else { self.grid };
        grid.walk(0, |tile| {
            (self.task)(thread, tile);
            true
        });
    }

    fn run_span(&self, thread: usize, items: Range<usize>) {
        if DYNAMIC {
            self.grid.walk_merged(items, |tile| (self.task)(thread, tile));
        } else {
            items.for_each(|item| self.run_share(thread, item, &Share::default()));
        }
    }

    #[inline(never)]
    fn run_share(&self, thread: usize, first: usize, share: &Share) {
        self.grid.walk(first, |tile| {
            (self.task)(thread, tile);
            share.claim_one().is_some()
        });
    }
}
