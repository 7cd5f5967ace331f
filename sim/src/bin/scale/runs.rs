//! The time of a call in the long run, for each contender.

use fastrand::Rng;
use pthreadpool_sim::classic::Classic;
use pthreadpool_sim::client::{Contender, Even, Pool};
use pthreadpool_sim::machine::{MS, Machine, Picos, US};
use pthreadpool_sim::world::{self, simulate};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::{LazyLock, Mutex};

/// For the pool to start its threads and to learn. The mean after it includes the later trials.
const WARM_UP: Picos = 20 * MS;
const MEASURED: Picos = 30 * MS;
const LEAST_CALLS: Picos = 10;

/// With 43, 52 and 86, the least that leave each thread 6, 5 and 3 of 256 items.
const FIXED_COUNTS: [usize; 17] = [128, 96, 86, 64, 52, 43, 32, 24, 16, 12, 8, 7, 6, 5, 4, 3, 2];

/// Several rows ask for the same runs.
fn remembered(key: String, run: impl FnOnce() -> Picos) -> Picos {
    static KNOWN: LazyLock<Mutex<FxHashMap<String, Picos>>> = LazyLock::new(Mutex::default);
    let known = || KNOWN.lock().expect("no failure");
    let time = known().get(&key).copied();
    let time = time.unwrap_or_else(run);
    known().insert(key, time);
    time
}

/// With default settings and a thread for each core. `then` goes on with the warm pool.
pub fn warm<R: 'static>(
    machine: Machine, call: Even, then: impl FnOnce(&Pool) -> R + 'static,
) -> R {
    simulate(machine, move || {
        let pool = Pool::new(0);
        pool.mean(call, 0, LEAST_CALLS);
        pool.mean(call, WARM_UP, 0);
        then(&pool)
    })
}

pub fn ours(machine: &Machine, call: Even) -> Picos {
    let measure = move |pool: &Pool| pool.mean(call, MEASURED, LEAST_CALLS);
    remembered(format!("{machine:?} {call:?}"), || warm(machine.clone(), call, measure))
}

/// The calls' mean sum over many rounds, each after a pause, on a pool of this count.
pub fn rounds(machine: &Machine, threads: usize, calls: Vec<Even>, pause: Picos) -> Picos {
    const ROUNDS: Picos = 150;
    simulate(machine.clone(), move || {
        let pool = Pool::new(threads);
        let round = |_| {
            world::compute(pause);
            calls.iter().map(|&call| pool.time(call)).sum::<Picos>()
        };
        [(); 2].map(|()| (0..ROUNDS).map(round).sum::<Picos>() / ROUNDS)[1]
    })
}

/// For a contender that learns nothing, on a machine's first cores, once its threads are awake.
fn steady<C: Contender + 'static>(
    mut machine: Machine, call: Even, threads: usize, create: fn(usize) -> C,
) -> Picos {
    machine.speeds.truncate(threads);
    remembered(format!("steady {machine:?} {call:?}"), || {
        simulate(machine, move || {
            let contender = create(threads);
            contender.run(call);
            contender.mean(call, 400 * US, 6);
            contender.mean(call, 100 * US, LEAST_CALLS)
        })
    })
}

pub fn baseline(machine: &Machine, call: Even, threads: usize) -> Picos {
    steady(machine.clone(), call, threads, Classic::new)
}

pub fn imposed(machine: &Machine, call: Even, width: usize) -> Picos {
    steady(Machine { imposed_width: Some(width), ..machine.clone() }, call, width, Pool::new)
}

/// The quickest of one thread, and of each count on this scheduler and on the baseline.
pub fn best_fixed(machine: &Machine, call: Even) -> Picos {
    let counts = FIXED_COUNTS.into_iter().filter(|&count| count <= machine.speeds.len());
    counts.fold(call.work, |best, count| match call.work / count as Picos {
        ideal if ideal >= best => best,
        _ => best.min(imposed(machine, call, count)).min(baseline(machine, call, count)),
    })
}

/// Every `interval` or so, the threads on two of these cores change places.
pub fn keep_migrating(cores: Range<usize>, interval: Picos, mut rng: Rng) {
    world::after(rng.u64(..2 * interval), move || {
        world::exchange([(); 2].map(|()| rng.usize(cores.clone())));
        keep_migrating(cores, interval, rng);
    });
}
