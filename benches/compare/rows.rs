//! What is measured, and the target of each row.

use fastrand::Rng;

#[derive(Clone, Copy)]
pub enum Target {
    /// At most this much of upstream's time.
    Upstream(f64),
    /// At most serial's time times the first, plus the second in nanoseconds.
    Serial(f64, f64),
    /// At most this much of serial's time over the processors. Far cores need only match upstream.
    Ideal(f64),
    /// At most this much of the time of the row's yardstick, which the text describes.
    Yardstick(f64, &'static str),
}

#[derive(Clone)]
pub struct Row {
    pub name: String,
    pub program: &'static str,
    /// The workload and its sizes, as the program takes them.
    pub workload: String,
    /// What the other contenders run, where that differs. The yardstick runs on upstream.
    pub serial_workload: Option<String>,
    pub upstream_workload: Option<String>,
    pub yardstick_workload: Option<String>,
    /// The values of `PTHREADPOOL_HOST` and `PTHREADPOOL_PIN`.
    pub host_variable: &'static str,
    pub pin_variable: &'static str,
    /// Zero for a NULL pool.
    pub threads: usize,
    pub busy_threads: usize,
    pub targets: Vec<Target>,
    pub in_headline: bool,
}

impl Row {
    pub fn new(
        name: String, program: &'static str, workload: String, threads: usize, target: Target,
    ) -> Self {
        Self {
            name,
            program,
            workload,
            serial_workload: None,
            upstream_workload: None,
            yardstick_workload: None,
            host_variable: "",
            pin_variable: "",
            threads,
            busy_threads: 0,
            targets: vec![target],
            in_headline: false,
        }
    }
}

pub struct Group {
    pub title: String,
    pub rows: Vec<Row>,
}

fn network(workload: String, in_headline: bool) -> Row {
    let name = match workload.split(' ').collect::<Vec<_>>()[..] {
        ["mobilenet_v2", pixels] => format!("MobileNetV2, {pixels} px"),
        ["mobilenet_v3", pixels] => format!("MobileNetV3-small, {pixels} px"),
        ["encoder", tokens, width, _] => format!("Encoder, {tokens} tokens × {width}"),
        [_, _, width, _] => format!("Decoder step, 1 token × {width}"),
        _ => unreachable!("{workload}"),
    };
    let name = if in_headline { name } else { format!("{name} (varied)") };
    let mut row =
        Row { in_headline, ..Row::new(name, "networks", workload, 0, Target::Upstream(1.0)) };
    row.targets.push(Target::Serial(1.05, 500.0));
    row
}

fn networks(seed: u64) -> Vec<Row> {
    let fixed = [
        "mobilenet_v2 224",
        "mobilenet_v3 224",
        "mobilenet_v3 96",
        "encoder 32 128 2",
        "decoder 32 128 4",
        "encoder 8 32 2",
    ];
    let mut rng = Rng::with_seed(seed);
    let varied = [
        format!("mobilenet_v{} {}", rng.u8(2..=3), 16 * rng.usize(2..12)),
        format!("encoder {} {} {}", rng.usize(2..48), 16 * rng.usize(2..12), rng.usize(1..4)),
        format!("decoder {} {} {}", rng.usize(8..100), 32 * rng.usize(2..10), rng.usize(1..5)),
    ];
    let fixed = fixed.map(|workload| network(workload.into(), true));
    fixed.into_iter().chain(varied.map(|workload| network(workload, false))).collect()
}

fn loops(threads: usize) -> Vec<Row> {
    use Target::{Ideal, Serial, Upstream};
    // The sizes are items, then steps of about a nanosecond in each, and between calls.
    let rows = [
        ("Empty call of 2 items, 1-d", "empty_1d 2", threads, Upstream(0.25)),
        ("Empty call of 2 items, tiled 2-d", "empty_tiled_2d 2", threads, Upstream(0.25)),
        ("Empty call of 2 items, dynamic 2-d", "empty_dynamic_2d 2", threads, Upstream(0.25)),
        ("0.2 µs, dynamic", "even_dynamic 32 7", threads, Serial(1.0, 40.0)),
        ("0.8 µs, dynamic", "even_dynamic 32 27", threads, Serial(1.0, 40.0)),
        ("0.2 µs in 32 items", "even 32 7", threads, Upstream(0.65)),
        ("0.8 µs in 32 items", "even 32 44", threads, Upstream(0.95)),
        ("3 µs in 32 items", "even 32 110", threads, Upstream(0.92)),
        ("12 µs in 32 items", "even 32 410", threads, Upstream(0.97)),
        ("120 µs, even", "even 256 520", threads, Ideal(1.02)),
        ("120 µs, rising cost", "rising 256 520", threads, Ideal(1.05)),
        ("120 µs, a cluster of heavy items", "cluster 256 520", threads, Ideal(1.10)),
        ("100,000 empty items, 1-d", "empty_1d 100000", threads, Upstream(1.0)),
        ("100,000 empty items, 3-d", "empty_3d 100000", threads, Upstream(1.0)),
        ("100,000 empty items, 6-d", "empty_6d 100000", threads, Upstream(1.0)),
        ("4,096 items of 6 ns", "even 4096 8", threads, Upstream(1.0)),
        ("Short operators chained over 128 kB", "chain", threads, Upstream(0.65)),
        (
            "60 µs after 120 µs of serial work, both",
            "after_gap 64 1000 130000",
            threads,
            Upstream(1.0),
        ),
        (
            "60 µs after 2.5 ms of serial work, both",
            "after_gap 64 1000 2700000",
            threads,
            Upstream(1.0),
        ),
        ("120 µs, 8 threads", "even 256 520", 8, Ideal(1.15)),
        ("120 µs, 64 threads", "even 256 520", 64, Ideal(1.15)),
        ("8 threads whose items sleep", "sleeping 16 200000", 8, Upstream(1.25)),
        ("Two pools in turn, 60 µs each", "two_pools 64 1000", threads, Upstream(0.92)),
        ("On an executor, 3 µs", "on_executor 32 110", threads, Upstream(0.92)),
        (
            "On an executor, 60 µs after a gap, both",
            "on_executor 64 1000 130000",
            threads,
            Upstream(1.0),
        ),
        ("Create 4 threads, one small call, destroy", "new_pool 32 7", 4, Upstream(0.5)),
        ("NULL pool, 100,000 empty items, 1-d", "empty_1d 100000", 0, Upstream(1.05)),
        ("NULL pool, 100,000 empty items, 6-d", "empty_6d 100000", 0, Upstream(1.05)),
        ("NULL pool, 4,096 items of 6 ns", "even 4096 8", 0, Upstream(1.05)),
    ];
    let row = |(name, workload, threads, target): (&str, &str, _, _)| {
        Row::new(name.into(), "loops", workload.into(), threads, target)
    };
    rows.map(row).into()
}

/// The real counterparts of the simulated rows, on every core.
fn scaling(threads: usize) -> Vec<Row> {
    use Target::{Serial, Upstream};
    let row =
        |name: &str, workload, target| Row::new(name.into(), "loops", workload, threads, target);
    let mut rows = vec![
        row("1 µs for each thread", format!("even {threads} 1300"), Upstream(1.0)),
        row("1 ms in 8 items", "even 8 160000".into(), Upstream(1.0)),
    ];
    for (size, steps) in
        [("1 µs", 5), ("10 µs", 50), ("100 µs", 500), ("1 ms", 5000), ("10 ms", 50_000)]
    {
        let name = format!("{size} in 256 dynamic items");
        rows.push(row(&name, format!("even_dynamic 256 {steps}"), Serial(1.0, 40.0)));
    }
    let pinned = |row| Row { threads, pin_variable: "cores", ..row };
    for mut row in
        ["mobilenet_v3 224", "encoder 32 128 2"].map(|name| pinned(network(name.into(), true)))
    {
        (row.name, row.in_headline) = (format!("{}, pinned", row.name), false);
        rows.push(row);
    }
    rows
}

pub fn groups(processors: usize, seed: u64) -> Vec<Group> {
    let setting = |title: String, threads, busy_threads| Group {
        title,
        rows: networks(seed).into_iter().map(|row| Row { threads, busy_threads, ..row }).collect(),
    };
    let crowd = 4 * processors;
    vec![
        setting(format!("Networks, {processors} threads on free cores"), processors, 0),
        setting(format!("Networks, too many threads ({crowd})"), crowd, 0),
        setting(format!("Networks, {processors} threads and a busy thread"), processors, 1),
        Group { title: "Single calls".into(), rows: loops(processors) },
        Group {
            title: format!("Scaling, on all {processors} processors"),
            rows: scaling(processors),
        },
    ]
}
