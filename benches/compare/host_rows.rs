//! The rows in which a host has threads too.

use crate::row::Contender::{Serial, Upstream};
use crate::row::{Group, Row, Target, ideal, serial, upstream};
use fastrand::Rng;

/// `image` is the side and the channels.
fn engines(threads: usize, image: &str) -> Vec<Row> {
    let sized = |workload: &str| format!("{workload} {image}");
    let row = |name, program, workload, targets: &[Target]| {
        Row::new(name, program, &sized(workload), threads, targets)
    };
    let level = &[upstream(1.0)];
    vec![
        row("ONNX Runtime, preloaded", "onnxruntime", "provider", &[upstream(0.9)]),
        row(
            "ONNX Runtime with its spinning off, preloaded",
            "onnxruntime",
            "provider_quiet",
            level,
        ),
        row("ONNX Runtime, custom operators on its pool", "onnxruntime", "custom_hosted", &[])
            .substituting(&[Serial, Upstream], &sized("custom"))
            .within(1.15, "with its pool off", &sized("provider_alone")),
        row("PyTorch, preloaded", "pytorch", "network", level),
        row("PyTorch, PTHREADPOOL_HOST=openmp", "pytorch", "network", &[ideal(1.15)])
            .with("PTHREADPOOL_HOST", "openmp"),
        row("OpenMP, own threads", "beside", "openmp", level),
        row("OpenMP, adapter", "beside", "on_openmp", level)
            .substituting(&[Serial, Upstream], &sized("openmp")),
        row("oneTBB, own threads", "beside", "tbb", level),
        row("oneTBB, adapter", "beside", "on_tbb", level),
        row("Eigen, own threads", "beside", "eigen", level),
        row("Eigen, adapter", "beside", "on_eigen", level),
    ]
}

fn gathers(threads: usize) -> Vec<Row> {
    let pools = [
        ("no pool", "helper", 0, serial(1.02, 0.0)),
        ("own threads", "helper", threads, serial(1.05, 500.0)),
        ("on OpenMP", "hosted", threads, serial(1.05, 500.0)),
    ];
    let sizes =
        [("256 floats", "256 1"), ("64 rows of 64", "64 64"), ("16,384 rows of 64", "16384 64")];
    let row = |(pool, workload, threads, target), (size, sizes)| {
        let (name, workload) = (format!("{size}, {pool}"), format!("{workload} {sizes}"));
        Row::new(&name, "gather", &workload, threads, &[target])
            .substituting(&[Serial], &format!("plain {sizes}"))
            .substituting(&[Upstream], &format!("dynamic {sizes}"))
    };
    let by_reference = row(pools[0], ("64 rows of 64, captures by reference", "64 64 1"));
    pools
        .into_iter()
        .flat_map(|pool| sizes.map(|size| row(pool, size)))
        .chain([by_reference])
        .collect()
}

pub fn groups(threads: usize, seed: u64) -> [Group; 2] {
    let mut rows = engines(threads, "40 64");
    let name = "60 µs in turn with a spinning OpenMP team";
    let in_turn = Row::new(name, "beside", "in_turn 64 1000", threads, &[]);
    rows.push(in_turn.within(1.0, "on oneTBB", "tbb_in_turn 64 1000"));
    let mut rng = Rng::with_seed(seed);
    let (side, channels) = (rng.usize(8..80), 16 * rng.usize(1..7));
    // The ratios are set for the fixed size.
    rows.extend(engines(threads, &format!("{side} {channels}")).into_iter().map(|row| Row {
        name: format!("{} (varied: {side}² × {channels})", row.name),
        targets: vec![upstream(1.0)],
        others: Vec::new(),
        ..row
    }));
    [
        Group::new("Beside a host's pool", rows),
        Group::new("A gather through TryParallelFor", gathers(threads)),
    ]
}
