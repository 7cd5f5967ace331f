//! What is simulated, and the target of each row.

use crate::runs::{baseline, best_fixed, imposed, keep_migrating, ours, rounds, warm};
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
const ABSENCE: Picos = 4 * MS;

pub struct Case {
    pub name: String,
    /// A time and its yardstick, given the cost of moving a line in per cent.
    pub times: Box<dyn Fn(Picos) -> [Picos; 2] + Send + Sync>,
}

pub struct Row {
    pub name: String,
    pub yardstick: &'static str,
    pub target: Option<f64>,
    pub cases: Vec<Case>,
}

impl Row {
    fn new(name: &str, yardstick: &'static str, target: impl Into<Option<f64>>) -> Self {
        Self { name: name.into(), yardstick, target: target.into(), cases: Vec::new() }
    }

    /// Adds a case for each of the named `variants`, with each kind of call.
    fn with<V: Copy + Send + Sync + 'static>(
        mut self, variants: impl IntoIterator<Item = (String, V)>,
        times: impl Fn(V, Kind, Picos) -> [Picos; 2] + Copy + Send + Sync + 'static,
    ) -> Self {
        for (name, variant) in variants {
            self.cases.extend(KINDS.map(|(kind, kinds_name)| Case {
                name: format!("{name}, {kinds_name}"),
                times: Box::new(move |lines| times(variant, kind, lines)),
            }));
        }
        self
    }
}

fn named(cores: &[usize]) -> impl Iterator<Item = (String, usize)> {
    cores.iter().map(|&cores| (format!("{cores} cores"), cores))
}

/// Ours and the baseline's, with 1 µs for each core.
pub fn overheads(cores: usize, kind: Kind, lines: Picos) -> [Picos; 2] {
    let machine = Machine::of(cores).lines_at(lines);
    let call = Even { kind, items: cores, work: cores as Picos * US };
    [ours(&machine, call) - US, baseline(&machine, call, cores) - US]
}

/// Logarithmic: each doubling adds no more than a hand-over between the two farthest cores.
fn growth(cores: usize, kind: Kind, lines: Picos) -> [Picos; 2] {
    let pair = Machine::of(2).lines_at(lines);
    let pair = Machine { cluster: if cores > pair.cluster { 1 } else { 2 }, ..pair };
    let hand_over = imposed(&pair, Even { kind, items: 2, work: 2 * US }, 2) - US;
    [overheads(cores, kind, lines)[0], hand_over * Picos::from(cores.ilog2())]
}

fn grid(cores: &[usize]) -> impl Iterator<Item = (usize, Picos)> {
    cores.iter().flat_map(|&cores| SIZES.map(|size| (cores, size)))
}

/// Off the grid, and small enough for the count to matter.
fn at_random() -> impl Iterator<Item = (usize, Picos)> {
    let mut rng = Rng::with_seed(1);
    (0..24).map(move |_| {
        let cores = 4 * rng.usize(2..=24);
        (cores, 100 * (10.0 * (5.0 * cores as f64).powf(rng.f64())) as Picos)
    })
}

fn sizes(
    row: Row, cases: impl Iterator<Item = (usize, Picos)>, yardstick: fn(&Machine, Even) -> Picos,
) -> Row {
    let variants =
        cases.map(|case @ (cores, size)| (format!("{}µs on {cores}", size as f64 / 1e3), case));
    row.with(variants, move |(cores, size), kind, lines| {
        let machine = Machine::of(cores).lines_at(lines);
        let call = Even { kind, items: 256, work: size * NS };
        [ours(&machine, call), yardstick(&machine, call)]
    })
}

/// Four fast cores, and four at a third of their speed.
fn phone(is_caller_slow: bool, lines: Picos) -> Machine {
    let mut speeds = [[FULL_SPEED; 4], [FULL_SPEED / 3; 4]].concat();
    speeds.rotate_left(4 * usize::from(is_caller_slow));
    Machine::with_speeds(speeds).lines_at(lines)
}

fn unequal(items: usize, yardstick: &'static str, best: Picos) -> Row {
    let callers =
        [("stays fast", (false, 1)), ("stays slow", (true, 1)), ("migrates too", (false, 0))];
    let name = format!("4 fast and 4 slow cores, 1 ms in {items} items");
    let callers = callers.map(|(name, caller)| (format!("the caller {name}"), caller));
    Row::new(&name, yardstick, 1.05).with(callers, move |(is_slow, first_migrant), kind, lines| {
        let call = Even { kind, items, work: MS };
        let time = warm(phone(is_slow, lines), call, move |pool| {
            keep_migrating(first_migrant..8, MIGRATION_INTERVAL, Rng::with_seed(lines));
            pool.mean(call, 300 * MS, 0)
        });
        [time, best]
    })
}

fn beside_fast_cores_alone() -> Row {
    let shapes = [(10, 12), (30, 5), (30, 100), (300, 4), (300, 30), (3000, 1000)];
    let shapes = shapes.map(|shape @ (micros, items)| (format!("{micros}µs in {items}"), shape));
    let name = "4 fast and 4 slow cores, 10 µs to 3 ms in 4 to 1,000 items";
    Row::new(name, "the fast cores alone", None).with(shapes, |(micros, items), kind, lines| {
        let call = Even { kind, items, work: micros * US };
        [phone(false, lines), Machine::of(4).lines_at(lines)].map(|machine| ours(&machine, call))
    })
}

/// `times` gets those of the calls meanwhile, the usual one and the serial one.
fn absence(row: Row, cores: usize, times: fn(&[Picos], Picos, Picos) -> [Picos; 2]) -> Row {
    let victims = [1, cores / 2, cores - 1].map(|core| (format!("core {core}"), core));
    row.with(victims, move |victim, kind, lines| {
        let call = Even { kind, items: 32 * cores, work: cores as Picos * 50 * US };
        warm(Machine::of(cores).lines_at(lines), call, move |pool| {
            let (usual, end) = (pool.mean(call, ABSENCE, 0), world::now() + ABSENCE);
            world::take_away(victim, ABSENCE);
            let calls = (0..).map_while(|_| (world::now() < end).then(|| pool.time(call)));
            times(&calls.collect::<Vec<_>>(), usual, call.work)
        })
    })
}

/// 44 operators, from 1 to 330 µs, in a fixed random order.
fn network(kind: Kind) -> Vec<Even> {
    let sizes = [(1_000, 16), (3_300, 12), (10_000, 8), (33_000, 4), (100_000, 3), (330_000, 1)];
    // A picosecond more makes another site.
    let sites = |(size, count)| {
        (0..count).map(move |site| Even { kind, items: 256, work: size * NS + site })
    };
    let mut calls: Vec<_> = sizes.into_iter().flat_map(sites).collect();
    Rng::with_seed(1).shuffle(&mut calls);
    calls
}

fn network_rows() -> [Row; 2] {
    let steady =
        Row::new("A network of 1 to 330 µs calls, 8 to 128 cores", "each call's best count", None);
    let frames =
        Row::new("The same with 5 ms between inferences, 32 and 128 cores", "a pool of 8", None);
    [
        steady.with(named(&[8, 32, 128]), |cores, kind, lines| {
            let machine = Machine::of(cores).lines_at(lines);
            let best =
                |call: Even| best_fixed(&machine, Even { work: call.work / NS * NS, ..call });
            [rounds(&machine, cores, network(kind), 0), network(kind).into_iter().map(best).sum()]
        }),
        frames.with(named(&[32, 128]), |cores, kind, lines| {
            let machine = Machine::of(cores).lines_at(lines);
            [cores, 8].map(|threads| rounds(&machine, threads, network(kind), 5 * MS))
        }),
    ]
}

pub fn all() -> Vec<Row> {
    let (overhead, any_size) = ("1 µs for each thread: overhead on", "1 µs to 10 ms in 256 items,");
    let mut rows = vec![
        Row::new(&format!("{overhead} 4 to 128 cores"), "log₂(cores) × that on two", 1.0)
            .with(named(&CORES), growth),
        Row::new(&format!("{overhead} 64 cores"), "the baseline's", 0.5)
            .with(named(&[64]), overheads),
    ];
    rows.extend(named(&CORES[1..]).map(|(name, cores)| {
        sizes(
            Row::new(&format!("{any_size} {name}"), "the best fixed count", 1.1),
            grid(&[cores]),
            best_fixed,
        )
    }));
    let random =
        Row::new("24 random sizes in 256 items, 8 to 96 cores", "the best fixed count", 1.1);
    let to_serial = Row::new(&format!("{any_size} 8 to 128 cores"), "serial", 1.0);
    // A call that waited would take ten times as long as serial.
    let slowest = Row::new("One of 8 cores away for 4 ms: the slowest call", "serial", 1.0);
    let mean = Row::new("One of 64 cores away for 4 ms: the mean call", "the mean before", None);
    rows.extend([
        sizes(random, at_random(), best_fixed),
        sizes(to_serial, grid(&CORES[1..]), |_, call| call.work),
        unequal(256, "their summed speed", MS * 3 / 16),
        unequal(8, "the best assignment", MS / 4),
        absence(slowest, 8, |times, _, serial| [times.iter().copied().fold(0, Picos::max), serial]),
        absence(mean, 64, |times, usual, _| [times.iter().sum(), usual * times.len() as Picos]),
        beside_fast_cores_alone(),
    ]);
    rows.extend(network_rows());
    rows
}
