//! The Rust face beside a plain loop, on small and large inputs.

use criterion::{BenchmarkId, Criterion};
use pthreadpool::{Pool, Rayon};
use std::hint::black_box;
use std::time::{Duration, Instant};

fn activate(values: &mut [f32]) {
    for value in values {
        *value = (*value * *value + 1.0).sqrt() * 0.5;
    }
}

/// A pool on each source of helpers, and one without.
fn pools() -> [(&'static str, Pool); 4] {
    let on_rayon = |count, task: &(dyn Fn(usize) + Sync)| {
        rayon_core::in_place_scope(|scope| {
            (1..count).for_each(|index| scope.spawn(move |_| task(index)));
            task(0);
        });
    };
    let pools = [
        ("no pool", Pool::new(1)),
        ("own threads", Pool::new(0)),
        ("on Rayon", Pool::on_host(Rayon, 0)),
        ("on a loop of Rayon's", Pool::on_host_loop(0, on_rayon)),
    ];
    pools.map(|(name, pool)| (name, pool.expect("a pool")))
}

fn chunks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("chunks");
    for length in [300, 30_000, 3_000_000] {
        let mut values = vec![1.0; length];
        group.bench_function(BenchmarkId::new("plain", length), |bencher| {
            bencher.iter(|| activate(black_box(&mut values)));
        });
        for (name, pool) in pools() {
            group.bench_function(BenchmarkId::new(name, length), |bencher| {
                bencher.iter(|| {
                    pool.for_each_chunk(black_box(&mut values), 64, |_, chunk| activate(chunk))
                });
            });
        }
    }
}

fn grids(criterion: &mut Criterion) {
    for (name, pool) in pools() {
        let mut group = criterion.benchmark_group(format!("empty items, {name}"));
        for ranges in [[1, 3], [300, 300]] {
            let id = |name| BenchmarkId::new(name, ranges[0] * ranges[1]);
            group.bench_function(id("for_each"), |bencher| {
                bencher.iter(|| pool.for_each(black_box(ranges), |index| _ = black_box(index)));
            });
            group.bench_function(id("for_each_tile"), |bencher| {
                bencher.iter(|| {
                    pool.for_each_tile(black_box(ranges), [1, 1], |_, tile| _ = black_box(tile))
                });
            });
            group.bench_function(id("for_each_dynamic"), |bencher| {
                bencher.iter(|| {
                    pool.for_each_dynamic(black_box(ranges), [1, 1], |_, tile| _ = black_box(tile))
                });
            });
        }
    }
}

/// A loop on the pool, and then one on Rayon, from inside Rayon as its own programs do.
fn beside_rayon(criterion: &mut Criterion) {
    fn on_rayon(values: &mut [f32], parts: usize) {
        if parts == 1 {
            return activate(values);
        }
        let (front, back) = values.split_at_mut(values.len() / 2);
        rayon_core::join(|| on_rayon(front, parts / 2), || on_rayon(back, parts / 2));
    }

    let parts = 2 * rayon_core::current_num_threads().next_power_of_two();
    let mut group = criterion.benchmark_group("beside Rayon");
    for (name, pool) in pools() {
        for length in [3_000, 300_000, 3_000_000] {
            let mut values = vec![1.0; length];
            let mut run = |rounds| {
                let start = Instant::now();
                for _ in 0..rounds {
                    pool.for_each_chunk(&mut values, 64, |_, chunk| activate(chunk));
                    on_rayon(&mut values, parts);
                }
                start.elapsed()
            };
            group.bench_function(BenchmarkId::new(name, length), |bencher| {
                bencher.iter_custom(|rounds| rayon_core::scope(|_| run(rounds)));
            });
        }
    }
}

fn main() {
    let quick = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(500));
    let mut criterion = quick.configure_from_args();
    chunks(&mut criterion);
    grids(&mut criterion);
    beside_rayon(&mut criterion);
    criterion.final_summary();
}
