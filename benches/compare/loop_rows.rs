//! Single calls of made-up loops. A workload's sizes are its items, then steps of about a nanosecond
//! in each, and between calls.

use crate::network_rows::network;
use crate::row::Contender::{ForkUnion, Highway, OpenMp, Tbb, Upstream};
use crate::row::{Basis, Group, PEERS, Row, Situation, Target, ideal, serial, upstream};

const SLEEPERS: Basis = Basis::Fastest("fastest pool that sleeps", &[Upstream, OpenMp, Tbb]);
const SPINNERS: Basis = Basis::Fastest("fastest pool that spins", &[ForkUnion, Highway]);

fn alone(name: &str, workload: &str, threads: usize, targets: &[Target]) -> Row {
    Row::new(name, "loops", workload, threads, targets)
}

fn among_peers(name: &str, workload: &str, threads: usize, targets: &[Target]) -> Row {
    alone(name, workload, threads, targets).against(&PEERS)
}

fn sizes(threads: usize) -> Vec<Row> {
    let row = |name, workload, targets: &[Target]| among_peers(name, workload, threads, targets);
    let uneven = |name, workload, most| row(name, workload, &[ideal(most)]).with("PEER_UNEVEN", "");
    let small = |factor| [Target::of(factor, SLEEPERS), Target::of(1.1, SPINNERS)];
    let null = |name, workload| alone(name, workload, 0, &[upstream(1.05)]);
    vec![
        row("Empty call of 2 items, 1-d", "empty_1d 2", &[upstream(0.25)]),
        row("Empty call of 2 items, tiled 2-d", "empty_tiled_2d 2", &[upstream(0.25)]),
        row("Empty call of 2 items, dynamic 2-d", "empty_dynamic_2d 2", &[upstream(0.25)]),
        row("0.2 µs, dynamic", "even_dynamic 32 7", &[serial(1.0, 40.0)]),
        row("0.8 µs, dynamic", "even_dynamic 32 27", &[serial(1.0, 40.0)]),
        row("0.2 µs in 32 items", "even 32 7", &[upstream(0.65)]),
        row("0.8 µs in 32 items", "even 32 44", &[upstream(0.95)]),
        row("3 µs in 32 items", "even 32 110", &small(0.92)),
        row("12 µs in 32 items", "even 32 410", &small(0.97)),
        row("120 µs, even", "even 256 520", &[ideal(1.02)]),
        uneven("120 µs, rising cost", "rising 256 520", 1.05),
        uneven("120 µs, rising cost, dynamic", "rising_dynamic 256 520", 1.05),
        uneven("120 µs, a cluster of heavy items", "cluster 256 520", 1.10),
        uneven("120 µs, a cluster of heavy items, dynamic", "cluster_dynamic 256 520", 1.10),
        row(
            "Free 15 times, then 120 µs with another context",
            "seldom_heavy 32 4000",
            &[ideal(1.10)],
        ),
        row("100,000 empty items, 1-d", "empty_1d 100000", &[upstream(1.0)]),
        row("100,000 empty items, 3-d", "empty_3d 100000", &[upstream(1.0)]),
        row("100,000 empty items, 6-d", "empty_6d 100000", &[upstream(1.0)]),
        row("4,096 items of 6 ns", "even 4096 8", &[upstream(1.0)]),
        row("Short operators chained over 128 kB", "chain", &[upstream(0.65)]),
        null("NULL pool, 100,000 empty items, 1-d", "empty_1d 100000"),
        null("NULL pool, 100,000 empty items, 6-d", "empty_6d 100000"),
        null("NULL pool, 4,096 items of 6 ns", "even 4096 8"),
    ]
}

fn situations(threads: usize) -> Vec<Row> {
    use Situation::{Busy, Frames, OneProcessor, Twice};
    let row = |name, workload, targets: &[Target]| among_peers(name, workload, threads, targets);
    let [median, p95] = ["median", "p95"].map(|metric| ideal(1.10).on(metric));
    let frame = [upstream(1.0), upstream(1.0).on("processor")];
    let (even, no_slower) = ("even 256 520", &[serial(1.05, 0.0)]);
    vec![
        row("60 µs after 120 µs of serial work", "even 64 1000 130000", &[median, p95]),
        alone(
            "60 µs after a call capped to one thread",
            "after_capped 64 1000 130000",
            threads,
            &[p95],
        ),
        row("60 µs after 2.5 ms of serial work", "even 64 1000 2700000", &[upstream(1.0)]),
        among_peers("120 µs, 8 threads", even, threads.max(8), &[ideal(1.15)]),
        among_peers("120 µs, 64 threads", even, threads.max(64), &[ideal(1.15)]),
        alone("8 threads whose items sleep", "sleeping 16 200000", 8, &[upstream(1.25)]),
        row("120 µs beside a busy thread", even, no_slower).during(Busy),
        among_peers("120 µs, 4 threads on one processor", even, 4, no_slower).during(OneProcessor),
        alone("Two pools in turn, 60 µs each", "two_pools 64 1000", threads, &[upstream(0.92)]),
        alone("Two callers on one pool, 12 µs", "even 32 410", threads, &[upstream(0.9)])
            .during(Twice),
        alone("On an executor, 3 µs", "on_executor 32 110", threads, &[upstream(0.92)]),
        alone(
            "On an executor, 60 µs after a gap",
            "on_executor 64 1000 130000",
            threads,
            &[upstream(1.0)],
        ),
        row("A 0.25 ms frame every 10 ms", "even 256 1400", &frame).during(Frames),
        alone("Create 4 threads, one small call, destroy", "new_pool 32 7", 4, &[upstream(0.5)]),
    ]
}

/// The real counterparts of the simulated rows, on every core.
fn scaling(threads: usize) -> Vec<Row> {
    let row = |name: &str, workload: &str, target| among_peers(name, workload, threads, &[target]);
    let mut rows = vec![
        row("1 µs for each thread", &format!("even {threads} 1300"), upstream(1.0)),
        row("1 ms in 8 items", "even 8 160000", upstream(1.0)),
    ];
    for (size, steps) in
        [("1 µs", 5), ("10 µs", 50), ("100 µs", 500), ("1 ms", 5000), ("10 ms", 50_000)]
    {
        let name = format!("{size} in 256 dynamic items");
        rows.push(row(&name, &format!("even_dynamic 256 {steps}"), serial(1.0, 40.0)));
    }
    for row in ["mobilenet_v3 224", "encoder 32 128 2"].map(|name| network(name, threads)) {
        rows.push(Row { name: row.name + ", pinned", ..row }.with("PTHREADPOOL_PIN", "cores"));
    }
    rows
}

pub fn groups(processors: usize) -> [Group; 3] {
    [
        Group::new("Single calls", sizes(processors)),
        Group::new("Single situations", situations(processors)),
        Group::new("Scaling", scaling(processors)),
    ]
}
