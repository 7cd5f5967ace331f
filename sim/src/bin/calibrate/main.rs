//! Measures the simulator's costs on two real cores, and its error there.

#[path = "../../classic.rs"]
mod classic;
mod costs;
mod sys;

// For its C functions.
use pthreadpool as _;

use costs::{mean, median, round_trip};
use pthreadpool_sim::client::{Contender, Even, Kind, Pool};
use pthreadpool_sim::machine::{Costs, MS, Machine, NS, Picos};
use pthreadpool_sim::world::{self, simulate};
use std::ffi::c_void;
use std::hint::black_box;
use std::{array, ptr};

const ROUNDS: usize = 7;

type Task = extern "C" fn(usize, usize);
type RunTask = extern "C" fn(usize, usize, usize);

unsafe extern "C" {
    safe fn pthreadpool_create(threads: usize) -> *mut c_void;
    fn pthreadpool_destroy(pool: *mut c_void);
    fn pthreadpool_parallelize_1d(
        pool: *mut c_void, task: Task, steps: usize, range: usize, flags: u32,
    );
    fn pthreadpool_parallelize_1d_tile_1d_dynamic(
        pool: *mut c_void, task: RunTask, steps: usize, range: usize, tile: usize, flags: u32,
    );
}

#[derive(Clone, Copy)]
struct Workload {
    /// `None` for the baseline.
    kind: Option<Kind>,
    items: usize,
    steps: usize,
    /// Serial work before each call.
    gap_steps: usize,
}

/// About a nanosecond for each step. No two calls overlap, as they would not in the simulator.
#[inline(never)]
fn compute(steps: usize) {
    thread_local!(static STATE: std::cell::Cell<u64> = const { std::cell::Cell::new(3) });
    STATE.set((0..black_box(steps)).fold(STATE.get(), |state, _| state.wrapping_mul(state) | 1));
}

extern "C" fn item(steps: usize, _: usize) {
    compute(steps);
}

extern "C" fn run(steps: usize, _: usize, size: usize) {
    compute(steps * size);
}

impl Workload {
    fn on(self, pool: *mut c_void) {
        // SAFETY: the pool is alive or NULL, and the tasks use their context as a number.
        unsafe {
            match self.kind {
                Some(Kind::Dynamic) => pthreadpool_parallelize_1d_tile_1d_dynamic(
                    pool, run, self.steps, self.items, 1, 0,
                ),
                _ => pthreadpool_parallelize_1d(pool, item, self.steps, self.items, 0),
            }
        }
    }

    fn real(self) -> Picos {
        if self.kind.is_none() {
            let pool = classic::Classic::new(2);
            return mean(|| pool.run(self.items, &move |_| compute(self.steps)));
        }
        let pool = pthreadpool_create(2);
        let time = mean(|| (compute(self.gap_steps), self.on(pool)));
        // SAFETY: no call is in progress.
        unsafe { pthreadpool_destroy(pool) };
        time
    }

    fn simulated(self, costs: Costs, work: Picos, gap: Picos) -> Picos {
        simulate(Machine { costs, ..Machine::of(2) }, move || {
            let contender: Box<dyn Contender> = match self.kind {
                Some(_) => Box::new(Pool::new(2)),
                None => Box::new(pthreadpool_sim::classic::Classic::new(2)),
            };
            let call = Even { kind: self.kind.unwrap_or(Kind::Fixed), items: self.items, work };
            let calls = 10 * MS / (work + gap) + 10;
            let step = |_| (world::compute(gap), contender.time(call)).1 + gap;
            [(); 2].map(|()| (0..calls).map(step).sum::<Picos>() / calls)[1]
        })
    }

    /// The round trip, and the serial, real and simulated times, in the round of the median error.
    fn compare(self) -> [Picos; 4] {
        let round = |_| loop {
            let (work, gap) = (mean(|| self.on(ptr::null_mut())), mean(|| compute(self.gap_steps)));
            let (before, real, after) = (round_trip(), self.real(), round_trip());
            // Virtual processors drift between near and far.
            if before.abs_diff(after) < before / 2 {
                let costs = Costs { near: (before + after) / 8, ..Costs::MEASURED };
                break [(before + after) / 2, work + gap, real, self.simulated(costs, work, gap)];
            }
        };
        median(array::from_fn::<_, ROUNDS, _>(round), |&[.., real, simulated]| {
            1000 * simulated / real
        })
    }
}

fn main() {
    costs::keep_to_two_processors();
    costs::print();
    println!(
        "\n| Call on two threads | Round trip, ns | Serial, ns | Real, ns | Simulated, ns | Error |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    let (fixed, dynamic) = (Some(Kind::Fixed), Some(Kind::Dynamic));
    for (name, kind, items, steps, gap_steps) in [
        ("2 items", fixed, 2, 1000, 0),
        ("32 items", fixed, 32, 100, 0),
        ("256 small items", fixed, 256, 8, 0),
        ("256 items", fixed, 256, 400, 0),
        ("Dynamic, too small to share", dynamic, 32, 10, 0),
        ("Dynamic", dynamic, 256, 16, 0),
        ("Dynamic, longer", dynamic, 256, 80, 0),
        ("Dynamic, after a gap in which the helper sleeps", dynamic, 256, 800, 500_000),
        ("The baseline, 2 items", None, 2, 1000, 0),
        ("The baseline, 256 items", None, 256, 40, 0),
    ] {
        let times = Workload { kind, items, steps, gap_steps }.compare();
        let [trip, serial, real, simulated] = times.map(|time| time / NS);
        let error = 100.0 * (times[3] as f64 / times[2] as f64 - 1.0);
        println!("| {name} | {trip} | {serial} | {real} | {simulated} | {error:+.0}% |");
    }
}
