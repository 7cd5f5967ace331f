//! What is simulated, and the target of each row.

use crate::runs::{baseline, best_fixed, keep_migrating, ours, settled_mean, warm};
use fastrand::Rng;
use pthreadpool_sim::client::{Contender, Even, Kind};
use pthreadpool_sim::machine::{FULL_SPEED, MS, Machine, NS, Picos, US};
use pthreadpool_sim::world;

pub const CORES: [usize; 6] = [4, 8, 16, 32, 64, 128];
const KINDS: [(Kind, &str); 2] = [(Kind::Dynamic, "dynamic"), (Kind::Fixed, "non-dynamic")];
/// In nanoseconds.
const SIZES: [Picos; 13] = [
    1_000, 2_200, 4_700, 10_000, 22_000, 47_000, 100_000, 220_000, 470_000, 1_000_000, 2_200_000,
    4_700_000, 10_000_000,
];
/// Linux balances its load at each tick.
const MIGRATION_INTERVAL: Picos = 4 * MS;

pub struct Case {
    pub name: String,
    /// Given the cost of moving a line, in per cent.
    pub figure: Box<dyn Fn(Picos) -> f64 + Send + Sync>,
}

pub struct Row {
    pub name: String,
    pub yardstick: &'static str,
    pub limit: f64,
    pub cases: Vec<Case>,
}

fn case(name: String, times: impl Fn(Picos) -> [Picos; 2] + Send + Sync + 'static) -> Case {
    let figure = move |lines| {
        let [time, yardstick] = times(lines);
        time as f64 / yardstick as f64
    };
    Case { name, figure: Box::new(figure) }
}

fn row(
    name: &str, yardstick: &'static str, limit: f64, cases: impl IntoIterator<Item = Case>,
) -> Row {
    Row { name: name.into(), yardstick, limit, cases: cases.into_iter().collect() }
}

fn microsecond_each(kind: Kind, cores: usize) -> Even {
    Even { kind, items: cores, work: cores as Picos * US }
}

fn overhead(kind: Kind, cores: usize, lines: Picos) -> Picos {
    ours(&Machine::of(cores).lines_at(lines), microsecond_each(kind, cores)) - US
}

/// Ours, with the slower kind of call, and the baseline's.
pub fn overheads(cores: usize, lines: Picos) -> [Picos; 2] {
    let machine = Machine::of(cores).lines_at(lines);
    [
        KINDS.into_iter().map(|(kind, _)| overhead(kind, cores, lines)).fold(0, Picos::max),
        baseline(&machine, microsecond_each(Kind::Fixed, cores), cores) - US,
    ]
}

fn overhead_rows() -> [Row; 2] {
    // Up to 8 cores are all near, and from 16 some are far.
    let growth = [(4, 8), (16, 32), (16, 64), (16, 128)].into_iter().flat_map(|(few, many)| {
        KINDS.map(|(kind, name)| {
            case(format!("{many} cores, {name}"), move |lines| {
                [many, few].map(|cores| overhead(kind, cores, lines) / Picos::from(cores.ilog2()))
            })
        })
    });
    let at_64 = case("64 cores".into(), |lines| overheads(64, lines));
    [
        row(
            "1 µs for each thread: overhead ÷ log(cores)",
            "that of 4 near or 16 far cores",
            1.1,
            growth,
        ),
        row("1 µs for each thread: overhead at 64 cores", "the baseline's", 0.5, [at_64]),
    ]
}

fn size_rows() -> Vec<Row> {
    let cases = |kind, cores: &[usize], yardstick: fn(&Machine, Even) -> Picos| {
        let pairs = cores.iter().flat_map(|&cores| SIZES.map(|size| (cores, size)));
        let case = |(cores, size)| {
            case(format!("{}µs on {cores}", size as f64 / 1e3), move |lines| {
                let machine = Machine::of(cores).lines_at(lines);
                let call = Even { kind, items: 256, work: size * NS };
                [ours(&machine, call), yardstick(&machine, call)]
            })
        };
        pairs.map(case).collect::<Vec<_>>()
    };
    let mut rows = Vec::new();
    for (kind, name) in KINDS {
        let name = format!("1 µs to 10 ms in 256 {name} items");
        for &cores in &CORES[1..] {
            let cases = cases(kind, &[cores], best_fixed);
            rows.push(row(&format!("{name}, {cores} cores"), "the best fixed count", 1.1, cases));
        }
        let cases = cases(kind, &CORES[1..], |_, call| call.work);
        rows.push(row(&format!("{name}, 8 to 128 cores"), "serial", 1.0, cases));
    }
    rows
}

fn unequal_rows() -> [Row; 2] {
    let cases = |items, best: Picos| {
        let callers = [("fast", 0), ("slow", 4)];
        let places = callers.into_iter().flat_map(|caller| [1, 0].map(|first| (caller, first)));
        places.flat_map(move |((caller, turn), first_migrant)| {
            KINDS.map(|(kind, name)| {
                let stays = if first_migrant == 0 { "starts" } else { "stays" };
                case(format!("{name}, the caller {stays} on a {caller} core"), move |lines| {
                    let mut speeds = [[FULL_SPEED; 4], [FULL_SPEED / 3; 4]].concat();
                    speeds.rotate_left(turn);
                    let call = Even { kind, items, work: MS };
                    let time =
                        warm(Machine::with_speeds(speeds).lines_at(lines), call, move |pool| {
                            keep_migrating(
                                first_migrant..8,
                                MIGRATION_INTERVAL,
                                Rng::with_seed(lines),
                            );
                            pool.mean(call, 500 * MS, 0)
                        });
                    [time, best]
                })
            })
        })
    };
    let name = |items| format!("4 fast and 4 slow cores, 1 ms in {items} items");
    [
        row(&name(256), "their summed speed", 1.05, cases(256, MS * 3 / 16)),
        row(&name(8), "the best assignment", 1.05, cases(8, MS / 4)),
    ]
}

fn absence_row(cores: usize, victims: &[usize]) -> Row {
    let cases = victims.iter().flat_map(|&victim| {
        KINDS.map(|(kind, name)| {
            case(format!("core {victim}, {name}"), move |lines| {
                let call = Even { kind, items: 32 * cores, work: cores as Picos * 20 * US };
                warm(Machine::of(cores).lines_at(lines), call, move |pool| {
                    let (usual, end) = (settled_mean(pool, call), world::now() + 4 * MS);
                    world::take_away(victim, 4 * MS);
                    let calls = (0..).map_while(|_| (world::now() < end).then(|| pool.time(call)));
                    [calls.fold(0, Picos::max), usual]
                })
            })
        })
    });
    // A call that waited would take 200 times as long.
    let name = format!("One of {cores} cores away for 4 ms: the slowest call");
    row(&name, "the usual call", 2.0, cases)
}

pub fn all() -> Vec<Row> {
    let absences = [absence_row(8, &[1, 4, 7]), absence_row(64, &[1, 16, 32, 63])];
    overhead_rows().into_iter().chain(size_rows()).chain(unequal_rows()).chain(absences).collect()
}
