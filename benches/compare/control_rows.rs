//! What the options and the observers cost, against our pool without them.

use crate::network_rows::network;
use crate::row::Contender::{OursPlain, Serial, Upstream};
use crate::row::{Basis, Group, Row, Situation, Target};

const LITTLE_MORE: Target = Target::of(1.05, Basis::One(OursPlain));

fn variant(row: Row, suffix: &str, targets: &[Target]) -> Row {
    Row { name: format!("{}, {suffix}", row.name), targets: targets.into(), ..row }
        .against(&[OursPlain])
}

pub fn group(processors: usize) -> Group {
    let call = |name, workload, threads| Row::new(name, "loops", workload, threads, &[]);
    let mut rows = Vec::new();
    // The trace is written after the timing.
    for (suffix, variable, value) in
        [("report", "PTHREADPOOL_REPORT", "1"), ("trace", "PTHREADPOOL_TRACE", "/dev/null")]
    {
        let observed = |row, targets| variant(row, suffix, targets).with(variable, value);
        rows.extend([
            observed(network("mobilenet_v3 224", processors), &[LITTLE_MORE]),
            observed(network("mobilenet_v3 96", processors), &[LITTLE_MORE]),
            observed(network("encoder 8 32 2", processors), &[]),
        ]);
    }
    let spare = (processors - 1).max(1);
    for (suffix, threads) in [("caller waits", processors), ("caller waits beside them", spare)] {
        let works = [
            call("3 µs", "even 32 110", threads),
            call("120 µs", "even 256 520", threads),
            network("mobilenet_v3 224", threads),
        ];
        rows.extend(works.map(|row| variant(row, suffix, &[]).with("CALLER_WAITS", "")));
    }
    let crowded =
        call("120 µs beside a busy thread", "even 256 520", spare).during(Situation::Busy);
    rows.push(variant(crowded, "caller waits", &[]).with("CALLER_WAITS", ""));
    let recounted = call("Two calls of 3 µs", "first_recounted 32 110", processors);
    rows.push(
        variant(recounted, "the count set for each", &[LITTLE_MORE])
            .substituting(&[Serial, Upstream, OursPlain], "first_capped 32 110"),
    );
    Group::new("Controls", rows)
}
