//! Seeded property tests: however the items are split, the pieces cover each tile once.

use super::{Grid, Invalid, Tile};
use fastrand::Rng;
use std::array;
use std::ops::Range;

const SEEDS: u64 = 500;

/// The tiles of a grid, worked out in wide integers and without the grid's own code.
fn expected<const N: usize>(ranges: [usize; N], tiles: [usize; N]) -> Vec<Tile<N>> {
    let mut all = vec![Tile { start: [0; N], size: [0; N] }];
    for d in 0..N {
        let starts = (0..ranges[d] as u128).step_by(tiles[d]).map(|start| start as usize);
        let cut = |mut tile: Tile<N>| {
            starts.clone().map(move |start| {
                (tile.start[d], tile.size[d]) = (start, tiles[d].min(ranges[d] - start));
                tile
            })
        };
        all = all.into_iter().flat_map(cut).collect();
    }
    all
}

/// Cuts a merged tile back into whole ones, checking that it merges only what it may.
fn unmerge<const N: usize, const T: usize>(
    merged: Tile<N>, ranges: [usize; N], tiles: [usize; N],
) -> Vec<Tile<N>> {
    let along = if T >= 2 && ranges[N - 1] <= tiles[N - 1] { N - 2 } else { N - 1 };
    assert!((0..N).all(|d| d == along || merged.size[d] <= tiles[d]), "{merged:?}");
    let shift =
        |tile: Tile<N>| Tile { start: array::from_fn(|d| merged.start[d] + tile.start[d]), ..tile };
    expected(merged.size, tiles).into_iter().map(shift).collect()
}

fn split(rng: &mut Rng, items: usize) -> Vec<Range<usize>> {
    let mut cuts: Vec<usize> = (0..rng.usize(0..8)).map(|_| rng.usize(0..items)).collect();
    cuts.extend([0, items]);
    cuts.sort_unstable();
    cuts.dedup();
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn check<const N: usize, const T: usize>() {
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        let mut ranges: [usize; N] = array::from_fn(|_| rng.usize(1..=(24 / N).max(4)));
        let mut tiles = [1; N];
        for d in N - T..N {
            tiles[d] = rng.usize(1..=ranges[d] + 1);
            if rng.u8(0..4) == 0 {
                ranges[d] = usize::MAX - rng.usize(0..3);
                tiles[d] = rng.usize(usize::MAX / 5..=usize::MAX);
            }
        }
        let grid =
            Grid::<N, T>::new(ranges, array::from_fn(|t| tiles[N - T + t])).unwrap().unwrap();
        let expected = expected(ranges, tiles);
        assert_eq!(grid.items(), expected.len(), "seed {seed}");
        assert_eq!(grid.has_one_item(), expected.len() == 1, "seed {seed}");

        let (mut plain, mut merged, mut whole) = (Vec::new(), Vec::new(), Vec::new());
        let (bands, mut banded) = (rng.usize(2..9), Vec::new());
        for piece in split(&mut rng, expected.len()) {
            grid.walk(piece.start, |tile| {
                plain.push(tile);
                plain.len() < piece.end
            });
            grid.walk_merged(piece.clone(), bands, &mut |&tile| {
                banded.extend(unmerge::<N, T>(tile, ranges, tiles));
                true
            });
            grid.walk_merged(piece, 1, &mut |&tile| {
                merged.extend(unmerge::<N, T>(tile, ranges, tiles));
                true
            });
        }
        grid.merged().walk(0, |tile| {
            whole.extend(unmerge::<N, T>(tile, ranges, tiles));
            true
        });
        banded.sort_by_key(|tile: &Tile<N>| tile.start);
        for walked in [plain, merged, banded, whole] {
            assert_eq!(walked, expected, "seed {seed}: {grid:?}");
        }
    }
}

macro_rules! properties {
    ($($name:ident: $rank:literal, $($tiled:literal)+;)+) => {$(
        #[test]
        fn $name() {
            $(check::<$rank, $tiled>();)+
        }
    )+};
}

properties! {
    any_split_covers_1d_once: 1, 0 1;
    any_split_covers_2d_once: 2, 0 1 2;
    any_split_covers_3d_once: 3, 0 1 2 3;
    any_split_covers_4d_once: 4, 0 1 2 4;
    any_split_covers_5d_once: 5, 0 1 2;
    any_split_covers_6d_once: 6, 0 1 2;
}

#[test]
fn a_run_of_tiles_is_one_visit() {
    let mut visits = Vec::new();
    let grid = Grid::new([10, 3], [4, 8]).unwrap().unwrap();
    grid.walk_merged(1..3, 1, &mut |&tile| {
        visits.push(tile);
        true
    });
    assert_eq!(visits, [Tile { start: [4, 0], size: [6, 3] }]);
}

#[test]
fn two_bands_divide_the_last_dimension() {
    let mut visits = Vec::new();
    let grid = Grid::new([8, 40], [4, 10]).unwrap().unwrap();
    grid.walk_merged(4..8, grid.bands(2), &mut |&tile| {
        visits.push((tile.start, tile.size));
        true
    });
    assert_eq!(visits, [([0, 20], [4, 20]), ([4, 20], [4, 20])]);
    assert_eq!(Grid::new([4096, 12], [16, 6]).unwrap().unwrap().bands(8), 1);
}

#[test]
fn an_empty_dimension_wins_over_bad_arguments() {
    assert!(Grid::new([usize::MAX, usize::MAX, 0], [0]).unwrap().is_none());
}

#[test]
fn bad_arguments_are_named() {
    assert_eq!(Grid::new([2, 2, 2], [0, 1]).unwrap_err(), Invalid::ZeroTile { dimension: 1 });
    assert_eq!(Grid::new([usize::MAX, 2], []).unwrap_err(), Invalid::TooManyItems);
    assert_eq!(Grid::new([usize::MAX, 2], [2]).unwrap().unwrap().items(), usize::MAX);
}
