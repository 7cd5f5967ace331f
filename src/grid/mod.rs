//! Index spaces and their tiles. A grid numbers its tiles in row-major order, and turns those
//! numbers, which are all that the scheduler sees, back into coordinates. No threads here.

#[cfg(test)]
mod tests;

use std::array;
use std::ops::Range;

/// How much more it costs to fetch a column's data than a row's. Matrix products put activations
/// along the last dimension, which another core has just written, and weights along the one before,
/// which nobody writes.
const COLUMN_WEIGHT: usize = 32;

/// Part `index` of `items` cut into `parts` that differ by at most one, the larger ones first.
#[inline]
pub fn even_part(items: usize, parts: usize, index: usize) -> Range<usize> {
    let start = |index: usize| index * (items / parts) + index.min(items % parts);
    start(index)..start(index + 1)
}

/// The index of the [`even_part`] that holds `item`. No part may be empty.
fn part_holding(items: usize, parts: usize, item: usize) -> usize {
    let (size, larger) = (items / parts, items % parts);
    if item < larger * (size + 1) { item / (size + 1) } else { (item - larger) / size }
}

#[inline(always)]
fn is_countable<const N: usize>(factors: [usize; N]) -> bool {
    factors.into_iter().try_fold(1, usize::checked_mul).is_some()
}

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
        if !is_countable(ranges) && !grid.has_countable_items() {
            return Err(Invalid::TooManyItems);
        }
        Ok(Some(grid))
    }

    #[cold]
    #[inline(never)]
    fn has_countable_items(self) -> bool {
        is_countable(self.counts())
    }

    #[inline(always)]
    pub fn items(&self) -> usize {
        self.counts().into_iter().product()
    }

    /// Its ranges, and the tiles of the last ones.
    pub fn shape(&self) -> (&[usize], &[usize]) {
        (&self.ranges, &self.tiles)
    }

    #[inline(always)]
    pub fn has_one_item(&self) -> bool {
        (0..N).all(|dimension| self.ranges[dimension] <= self.tile(dimension))
    }

    /// One tile that covers everything.
    #[inline(always)]
    pub fn whole(&self) -> Tile<N> {
        Tile { start: [0; N], size: self.ranges }
    }

    /// How many indices it has, or the low bits of that.
    #[inline(always)]
    pub fn indices(&self) -> usize {
        self.ranges.into_iter().fold(1, usize::wrapping_mul)
    }

    /// Visits the tiles in order from item `first`, until they end or `visit` returns false.
    #[inline(always)]
    pub fn walk(&self, first: usize, mut visit: impl FnMut(Tile<N>) -> bool) {
        let (range, step) = (self.ranges[N - 1], self.tile(N - 1));
        let mut start = if first == 0 { [0; N] } else { self.locate(first, self.counts()) };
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

    /// Visits `items`, with each run of neighbouring tiles merged into one. Stops, and returns
    /// false, if `visit` does.
    ///
    /// The last dimension is first cut into `bands`, at most one for each of its tiles, and items
    /// are numbered band by band. So with one band for each thread, threads divide the last
    /// dimension among them, and with a single band, the first.
    #[inline(never)]
    pub fn walk_merged(
        &self, items: Range<usize>, bands: usize, visit: &mut dyn FnMut(&Tile<N>) -> bool,
    ) -> bool {
        let along = if self.merges_rows() { N.saturating_sub(2) } else { N - 1 };
        let (mut counts, step) = (self.counts(), self.tile(N - 1));
        let (columns, rows) = (counts[N - 1], counts[..N - 1].iter().product::<usize>());
        let bands = if TILED >= 2 { bands.min(columns) } else { 1 };
        let mut next = items.start;
        let mut index = if bands == 1 { 0 } else { part_holding(columns, bands, next / rows) };
        loop {
            let band = if bands == 1 { 0..columns } else { even_part(columns, bands, index) };
            let (offset, end) = (band.start * step, items.end.min(band.end * rows));
            let mut part = *self;
            part.ranges[N - 1] = band.len().saturating_mul(step).min(self.ranges[N - 1] - offset);
            counts[N - 1] = band.len();
            let start = part.locate(next - band.start * rows, counts);
            let left_in_row = counts[along] - (next - band.start * rows) % counts[along];
            let goes_on =
                part.merge(along, start, end - next, [left_in_row, counts[along]], |mut tile| {
                    tile.start[N - 1] += offset;
                    visit(&tile)
                });
            (next, index) = (end, index + 1);
            if !goes_on || next == items.end {
                return goes_on;
            }
        }
    }

    /// The bands that give each of `threads` a block of the last two dimensions with the least to
    /// fetch: a thread reads something for each row of its block, and for each column.
    #[inline(always)]
    pub fn bands(&self, threads: usize) -> usize {
        if TILED < 2 {
            return 1;
        }
        let aspect = self.ranges[N - 2] / self.ranges[N - 1];
        (threads * COLUMN_WEIGHT / aspect.saturating_add(1)).isqrt().clamp(1, threads)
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
    fn merge(
        &self, along: usize, mut start: [usize; N], mut left: usize,
        [mut left_in_row, per_row]: [usize; 2], mut visit: impl FnMut(Tile<N>) -> bool,
    ) -> bool {
        while left != 0 {
            let run = left.min(left_in_row);
            let mut size = self.sizes_at(start);
            size[along] =
                run.saturating_mul(self.tile(along)).min(self.ranges[along] - start[along]);
            if !visit(Tile { start, size }) {
                return false;
            }
            (left, left_in_row) = (left - run, per_row);
            self.carry(&mut start, along);
        }
        true
    }

    #[inline(always)]
    fn tile(&self, dimension: usize) -> usize {
        (dimension + TILED).checked_sub(N).map_or(1, |index| self.tiles[index])
    }

    /// How many tiles each dimension has.
    #[inline(always)]
    fn counts(&self) -> [usize; N] {
        array::from_fn(|dimension| (self.ranges[dimension] - 1) / self.tile(dimension) + 1)
    }

    #[inline(always)]
    fn sizes_at(&self, start: [usize; N]) -> [usize; N] {
        array::from_fn(
            |d| if d + TILED < N { 1 } else { self.tile(d).min(self.ranges[d] - start[d]) },
        )
    }

    /// Where an item starts. The only step that divides, once for each run of items.
    #[inline(always)]
    fn locate(&self, mut item: usize, counts: [usize; N]) -> [usize; N] {
        let mut start = [0; N];
        for dimension in (1..N).rev() {
            start[dimension] = item % counts[dimension] * self.tile(dimension);
            item /= counts[dimension];
        }
        start[0] = item * self.tile(0);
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
