//! Networks on XNNPACK, in each setting.

use crate::row::Contender::{OursFitted, Stub};
use crate::row::{Basis, FASTEST_PEER, Group, PEERS, Row, Situation, Target, serial, upstream};
use fastrand::Rng;

/// The headline's.
const REFERENCE: [&str; 6] = [
    "mobilenet_v2 224",
    "mobilenet_v3 224",
    "mobilenet_v3 96",
    "encoder 32 128 2",
    "decoder 32 128 4",
    "encoder 8 32 2",
];
const FURTHER: [&str; 4] =
    ["encoder 128 384 2", "mobilenet_v2_int8 224", "decoder_int8 64 512 2", "generation 200 128 2"];

pub fn network(workload: &str, threads: usize) -> Row {
    let kind = workload.replace("_int8", "");
    let name = match kind.split(' ').collect::<Vec<_>>()[..] {
        ["mobilenet_v2", pixels] => format!("MobileNetV2, {pixels} px"),
        ["mobilenet_v3", pixels] => format!("MobileNetV3-small, {pixels} px"),
        ["encoder", tokens, width, _] => format!("Encoder, {tokens} tokens × {width}"),
        ["decoder", _, width, _] => format!("Decoder step, 1 token × {width}"),
        ["generation", tokens, width, _] => format!("Growing cache, {tokens} tokens × {width}"),
        _ => unreachable!("{workload}"),
    };
    let name = if kind == workload { name } else { name + ", int8" };
    Row::new(&name, "networks", workload, threads, &[upstream(1.0), serial(1.05, 500.0)])
}

fn networks(seed: u64, threads: usize) -> impl Iterator<Item = Row> {
    let mut rng = Rng::with_seed(seed);
    let int8 = if rng.bool() { "_int8" } else { "" };
    let varied = [
        format!("mobilenet_v{} {}", rng.u8(2..=3), 16 * rng.usize(2..12)),
        format!("encoder{int8} {} {} {}", rng.usize(2..48), 16 * rng.usize(2..12), rng.usize(1..4)),
        format!("decoder {} {} {}", rng.usize(8..100), 32 * rng.usize(2..10), rng.usize(1..5)),
    ];
    let varied = varied.map(|workload| network(&workload, threads));
    let reference = REFERENCE.map(|name| Row { is_reference: true, ..network(name, threads) });
    (reference.into_iter().chain(FURTHER.map(|workload| network(workload, threads))))
        .chain(varied.map(|row| Row { name: row.name + " (varied)", ..row }))
}

pub fn groups(processors: usize, seed: u64) -> Vec<Group> {
    let setting = |title: &str, threads, situation, in_headline: bool| {
        let rows = networks(seed, threads).map(|mut row| {
            row.targets.push(Target::of(1.0, FASTEST_PEER));
            if threads > processors {
                row.targets.push(Target::of(1.05, Basis::One(OursFitted)));
                row.others.push(OursFitted);
            }
            // It shows what XNNPACK's tiling for the count costs.
            row.others.extend(in_headline.then_some(Stub));
            if situation == Situation::Frames {
                row.targets.push(upstream(1.0).on("processor"));
            }
            row.against(&PEERS).during(situation)
        });
        Group { in_headline, ..Group::new(format!("Networks, {title}"), rows.collect()) }
    };
    let quota = |part: f64| {
        let quota = part * processors as f64;
        setting(&format!("a quota of {quota}"), processors, Situation::Quota(quota), false)
    };
    let mut fractional = quota(0.75);
    fractional.rows.retain(|row| row.is_reference);
    vec![
        setting("free cores", processors, Situation::Free, true),
        setting("too many threads", 4 * processors, Situation::Free, true),
        setting("a busy thread", processors, Situation::Busy, true),
        quota(0.5),
        fractional,
        setting("two at once", processors, Situation::Twice, false),
        setting("frames", processors, Situation::Frames, false),
    ]
}
