//! Every C loop function and C++ overload with an empty task, on each source of helpers and on none,
//! each straight after the same on upstream. It ends with a table that names the slowest shapes.

#[path = "../tests/support/mod.rs"]
mod support;

use criterion::{BenchmarkId, Criterion};
use std::thread;
use std::time::{Duration, Instant};
use support::{Shapes, Source};

/// Exactly as many items as threads would go to a host's loop whatever they cost.
const ITEMS: [usize; 2] = [3, 4096];

/// Ours and upstream's nanoseconds for a call.
type Pair<'a> = (&'a str, f64, f64);

/// The median sample, unless the filter leaves this benchmark out.
fn measure(criterion: &mut Criterion, id: BenchmarkId, run: impl Fn(u64)) -> Option<f64> {
    let mut samples = Vec::new();
    criterion.bench_with_input(id, &(), |bencher, ()| {
        bencher.iter_custom(|calls| {
            let start = Instant::now();
            run(calls);
            let took = start.elapsed();
            samples.push(took.as_nanos() as f64 / calls as f64);
            took
        });
    });
    // The first are short, and warm up.
    let mut samples = samples.split_off(samples.len() / 2);
    samples.sort_by(f64::total_cmp);
    samples.get(samples.len() / 2).copied()
}

fn summarise(title: &str, mut pairs: Vec<Pair>) -> Option<String> {
    pairs.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (median, slowest) = (pairs.get(pairs.len() / 2)?.1, *pairs.last()?);
    let ratio = |&(_, ours, upstream): &Pair| ours / upstream;
    pairs.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
    let (usual, worst) = (&pairs[pairs.len() / 2], pairs.last()?);
    Some(format!(
        "| {title} | {median:.0} | {:.0}, {} | {:.2} | {:.2}, {} |",
        slowest.1,
        slowest.0,
        ratio(usual),
        ratio(worst),
        worst.0
    ))
}

fn main() {
    let quick = Criterion::default()
        .warm_up_time(Duration::from_millis(15))
        .measurement_time(Duration::from_millis(40))
        .sample_size(10)
        .nresamples(2000);
    let mut criterion = quick.configure_from_args();
    let threads = thread::available_parallelism().expect("a count of processors").get();
    let (ours, upstream) = (Shapes::on_ours(), Shapes::on_upstream());
    let names = ours.names();
    let mut table = Vec::new();
    for (source, theirs, source_name) in [
        (Source::NoPool, Source::NoPool, "NULL"),
        (Source::OwnThreads, Source::OwnThreads, "own threads"),
        (Source::Executor, Source::Executor, "executor"),
        (Source::HostLoop, Source::Executor, "host loop"),
    ] {
        for items in ITEMS {
            let title = format!("{source_name}, {items} items");
            let pairs = names.iter().enumerate().filter_map(|(shape, name)| {
                let mut time = |pool: &str, shapes: &Shapes, source| {
                    let id = BenchmarkId::new(format!("{title}, {pool}"), name);
                    shapes.with_pool(source, threads, || {
                        measure(&mut criterion, id, |calls| shapes.run(shape, items, calls))
                    })
                };
                let theirs = time("upstream", &upstream, theirs);
                Some((name.as_str(), time("ours", &ours, source)?, theirs?))
            });
            table.extend(summarise(&title, pairs.collect()));
        }
    }
    println!("| Calls | Median, ns | Slowest, ns | Median, to upstream | Worst, to upstream |");
    println!("|---|--:|---|--:|---|\n{}", table.join("\n"));
}
