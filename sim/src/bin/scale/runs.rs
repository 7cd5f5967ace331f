//! The time of a call in the long run, for each contender.

use pthreadpool_sim::classic::Classic;
use pthreadpool_sim::client::{Contender, Even, Pool};
use pthreadpool_sim::machine::{MS, Machine, Picos, US};
use pthreadpool_sim::world::{self, simulate};
use rustc_hash::FxHashMap;
use std::sync::{LazyLock, Mutex};

/// For the pool to start its threads and to learn. The mean after it includes the later trials.
const WARM_UP: Picos = 20 * MS;
const MEASURED: Picos = 30 * MS;
const LEAST_CALLS: Picos = 10;

const FIXED_COUNTS: [usize; 16] = [128, 96, 86, 64, 52, 43, 32, 24, 16, 12, 8, 6, 5, 4, 3, 2];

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

pub fn settled_mean(pool: &Pool, call: Even) -> Picos {
    pool.mean(call, MEASURED, LEAST_CALLS)
}

/// Remembered, because several rows ask.
pub fn ours(machine: &Machine, call: Even) -> Picos {
    static KNOWN: LazyLock<Mutex<FxHashMap<String, Picos>>> = LazyLock::new(Mutex::default);
    let (key, known) = (format!("{machine:?} {call:?}"), || KNOWN.lock().expect("no failure"));
    let time = known().get(&key).copied();
    let time =
        time.unwrap_or_else(|| warm(machine.clone(), call, move |pool| settled_mean(pool, call)));
    known().insert(key, time);
    time
}

/// For a contender that learns nothing, once its threads are awake.
fn steady<C: Contender>(
    machine: Machine, call: Even, create: impl FnOnce() -> C + 'static,
) -> Picos {
    simulate(machine, move || {
        let contender = create();
        contender.run(call);
        contender.mean(call, 300 * US, 4);
        contender.mean(call, 100 * US, LEAST_CALLS)
    })
}

pub fn baseline(machine: &Machine, call: Even, threads: usize) -> Picos {
    steady(machine.clone(), call, move || Classic::new(threads))
}

pub fn imposed(machine: &Machine, call: Even, width: usize) -> Picos {
    steady(Machine { imposed_width: Some(width), ..machine.clone() }, call, move || {
        Pool::new(width)
    })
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
pub fn keep_migrating(cores: std::ops::Range<usize>, interval: Picos, mut rng: fastrand::Rng) {
    world::after(rng.u64(..2 * interval), move || {
        world::exchange([(); 2].map(|()| rng.usize(cores.clone())));
        keep_migrating(cores, interval, rng);
    });
}
