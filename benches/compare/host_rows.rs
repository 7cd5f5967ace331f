//! The rows in which a host has threads too.

use crate::rows::Target::{Ideal, Serial, Upstream, Yardstick};
use crate::rows::{Group, Row};
use fastrand::Rng;

/// `image` is the side and the channels.
fn engines(threads: usize, image: &str, label: &str) -> Vec<Row> {
    let row = |name: &str, program, workload: &str, target| {
        Row::new(format!("{name}{label}"), program, format!("{workload} {image}"), threads, target)
    };
    let other = |workload: &str| Some(format!("{workload} {image}"));
    vec![
        row("ONNX Runtime, preloaded", "onnxruntime", "provider", Upstream(0.9)),
        row(
            "ONNX Runtime with its spinning off, preloaded",
            "onnxruntime",
            "provider_quiet",
            Upstream(1.0),
        ),
        Row {
            serial_workload: other("custom"),
            upstream_workload: other("custom"),
            yardstick_workload: other("provider_alone"),
            ..row(
                "ONNX Runtime, custom operators on its pool",
                "onnxruntime",
                "custom_hosted",
                Yardstick(1.15, "with its pool off"),
            )
        },
        row("PyTorch, preloaded", "pytorch", "network", Upstream(1.0)),
        Row {
            host_variable: "openmp",
            ..row("PyTorch, PTHREADPOOL_HOST=openmp", "pytorch", "network", Ideal(1.15))
        },
        row("OpenMP, own threads", "beside", "openmp", Upstream(1.0)),
        Row {
            serial_workload: other("openmp"),
            upstream_workload: other("openmp"),
            ..row("OpenMP, adapter", "beside", "on_openmp", Upstream(1.0))
        },
        row("oneTBB, own threads", "beside", "tbb", Upstream(1.0)),
        row("oneTBB, adapter", "beside", "on_tbb", Upstream(1.0)),
        row("Eigen, own threads", "beside", "eigen", Upstream(1.0)),
        row("Eigen, adapter", "beside", "on_eigen", Upstream(1.0)),
    ]
}

fn gathers(threads: usize) -> Vec<Row> {
    let pools = [
        ("no pool", "helper", 0, Serial(1.02, 0.0)),
        ("own threads", "helper", threads, Serial(1.05, 500.0)),
        ("on OpenMP", "hosted", threads, Serial(1.05, 500.0)),
    ];
    let sizes =
        [("256 floats", "256 1"), ("64 rows of 64", "64 64"), ("16,384 rows of 64", "16384 64")];
    let row = |(pool, workload, threads, target), (size, sizes)| Row {
        serial_workload: Some(format!("plain {sizes}")),
        upstream_workload: Some(format!("dynamic {sizes}")),
        ..Row::new(
            format!("{size}, {pool}"),
            "gather",
            format!("{workload} {sizes}"),
            threads,
            target,
        )
    };
    let by_reference = row(pools[0], ("64 rows of 64, captures by reference", "64 64 1"));
    pools
        .into_iter()
        .flat_map(|pool| sizes.map(|size| row(pool, size)))
        .chain([by_reference])
        .collect()
}

pub fn groups(threads: usize, seed: u64) -> [Group; 2] {
    let mut rows = engines(threads, "40 64", "");
    rows.push(Row {
        yardstick_workload: Some("tbb_in_turn 64 1000".into()),
        ..Row::new(
            "60 µs in turn with a spinning OpenMP team".into(),
            "beside",
            "in_turn 64 1000".into(),
            threads,
            Yardstick(1.0, "on oneTBB"),
        )
    });
    let mut rng = Rng::with_seed(seed);
    let (side, channels) = (rng.usize(8..80), 16 * rng.usize(1..7));
    let varied = engines(
        threads,
        &format!("{side} {channels}"),
        &format!(" (varied: {side}² × {channels})"),
    );
    // The ratios are set for the fixed size.
    rows.extend(varied.into_iter().map(|row| Row {
        targets: vec![Upstream(1.0)],
        yardstick_workload: None,
        ..row
    }));
    [
        Group { title: "Beside a host's pool".into(), rows },
        Group { title: "A gather through TryParallelFor".into(), rows: gathers(threads) },
    ]
}
