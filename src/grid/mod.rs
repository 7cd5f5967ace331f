//! Index spaces and their tiles. A grid numbers its tiles in row-major order, and turns those
//! numbers, which are all that the scheduler sees, back into coordinates. No threads here.

#[cfg(test)]
mod tests;

use std::array;
use std::ops::Range;

/// The part of an index space that one task call covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile<const N: usize> {
    /// The first index in each dimension.
    pub start: [usize; N],
    /// How many indices it covers in each dimension.
    pub size: [usize; N],
}

impl<const N: usize> Tile<N> {
    /// The indices that it covers in one dimension.
    pub fn range(&self, dimension: usize) -> Range<usize> {
        self.start[dimension]..self.start[dimension] + self.size[dimension]
    }
}

/// Why ranges and tile sizes make no grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invalid {
    ZeroTile { dimension: usize },
    TooManyItems,
}

/// A non-empty space of `N` dimensions, whose last `TILED` are cut into tiles. An item is one tile.
#[derive(Clone, Copy, Debug)]
pub struct Grid<const N: usize, const TILED: usize> {
    ranges: [usize; N],
    tiles: [usize; TILED],
}

impl<const N: usize, const TILED: usize> Grid<N, TILED> {
    /// `None` if a dimension is empty.
    #[inline(always)]
    pub fn new(ranges: [usize; N], tiles: [usize; TILED]) -> Result<Option<Self>, Invalid> {
        const { assert!(N > 0 && TILED <= N, "a grid has at least one dimension") };
        // Not `contains`, which spills the arrays and compares them in memory.
        if ranges.into_iter().any(|range| range == 0) {
            return Ok(None);
        }
        if let Some(index) = tiles.into_iter().position(|tile| tile == 0) {
            return Err(Invalid::ZeroTile { dimension: N - TILED + index });
        }
        let grid = Self { ranges, tiles };
        // Nearly always the indices themselves can be counted, which takes no division.
        let countable = |factors: [usize; N]| factors.into_iter().try_fold(1, usize::checked_mul);
        if countable(ranges).is_none() && countable(grid.counts()).is_none() {
            return Err(Invalid::TooManyItems);
        }
        Ok(Some(grid))
    }

    #[inline(always)]
    pub fn items(&self) -> usize {
        self.counts().into_iter().product()
    }

    #[inline(always)]
    pub fn has_one_item(&self) -> bool {
        (0..N).all(|dimension| self.ranges[dimension] <= self.tile(dimension))
    }

    /// The numbers that make up the shape.
    #[inline(always)]
    pub fn shape(&self) -> impl Iterator<Item = usize> {
        self.ranges.into_iter().chain(self.tiles)
    }

    /// Visits the tiles in order from item `first`, until they end or `visit` returns false.
    #[inline(always)]
    pub fn walk(&self, first: usize, mut visit: impl FnMut(Tile<N>) -> bool) {
        let (range, step) = (self.ranges[N - 1], self.tile(N - 1));
        let mut start = self.locate(first);
        loop {
            let mut size = self.sizes_at(start);
            // Counting what is left cannot overflow, even when the range is `usize::MAX`.
            let mut left = range - start[N - 1];
            while left != 0 {
                size[N - 1] = left.min(step);
                if !visit(Tile { start, size }) {
                    return;
                }
                start[N - 1] += size[N - 1];
                left -= size[N - 1];
            }
            if !self.carry(&mut start, N - 1) {
                return;
            }
        }
    }

    /// Visits `items`, with each run of neighbouring tiles merged into one.
    #[inline(always)]
    pub fn walk_merged(&self, items: Range<usize>, mut visit: impl FnMut(Tile<N>)) {
        if self.merges_rows() {
            self.merge_along(N.saturating_sub(2), items, &mut visit);
        } else {
            self.merge_along(N - 1, items, &mut visit);
        }
    }

    /// The grid whose tiles are the runs that [`Self::walk_merged`] makes of all items.
    #[inline(always)]
    pub fn merged(mut self) -> Self {
        if self.merges_rows() {
            self.tiles[TILED - 2] = self.ranges[N - 2];
        } else if let Some(last) = self.tiles.last_mut() {
            *last = self.ranges[N - 1];
        }
        self
    }

    /// Whether neighbouring items lie along the dimension before the last.
    #[inline(always)]
    fn merges_rows(&self) -> bool {
        TILED >= 2 && self.ranges[N - 1] <= self.tile(N - 1)
    }

    #[inline(always)]
    fn merge_along(&self, along: usize, items: Range<usize>, visit: &mut impl FnMut(Tile<N>)) {
        let (step, per_row) = (self.tile(along), self.counts()[along]);
        let mut start = self.locate(items.start);
        let (mut left, mut left_in_row) = (items.len(), per_row - items.start % per_row);
        while left != 0 {
            let run = left.min(left_in_row);
            let mut size = self.sizes_at(start);
            size[along] = run.saturating_mul(step).min(self.ranges[along] - start[along]);
            visit(Tile { start, size });
            (left, left_in_row) = (left - run, per_row);
            self.carry(&mut start, along);
        }
    }

    #[inline(always)]
    fn tile(&self, dimension: usize) -> usize {
        (dimension + TILED).checked_sub(N).map_or(1, |index| self.tiles[index])
    }

    /// How many tiles each dimension has.
    #[inline(always)]
    fn counts(&self) -> [usize; N] {
        array::from_fn(|dimension| self.ranges[dimension].div_ceil(self.tile(dimension)))
    }

    #[inline(always)]
    fn sizes_at(&self, start: [usize; N]) -> [usize; N] {
        array::from_fn(
            |d| if d + TILED < N { 1 } else { self.tile(d).min(self.ranges[d] - start[d]) },
        )
    }

    /// Where an item starts. The only step that divides, once for each run of items.
    #[inline(always)]
    fn locate(&self, mut item: usize) -> [usize; N] {
        let mut start = [0; N];
        if item != 0 {
            let counts = self.counts();
            for dimension in (1..N).rev() {
                start[dimension] = item % counts[dimension] * self.tile(dimension);
                item /= counts[dimension];
            }
            start[0] = item * self.tile(0);
        }
        start
    }

    /// Rewinds `finished` and steps the dimensions before it, like an odometer. False at the end.
    #[inline(always)]
    fn carry(&self, start: &mut [usize; N], finished: usize) -> bool {
        start[finished] = 0;
        for dimension in (0..finished).rev() {
            if self.ranges[dimension] - start[dimension] > self.tile(dimension) {
                start[dimension] += self.tile(dimension);
                return true;
            }
            start[dimension] = 0;
        }
        false
    }
}
