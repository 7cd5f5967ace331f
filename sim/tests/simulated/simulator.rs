//! The simulator itself, against times that can be worked out by hand.

use crate::fixture::{even, time};
use pthreadpool_sim::client::{Contender, Kind, Pool};
use pthreadpool_sim::machine::{Costs, FULL_SPEED, MS, Machine, US};
use pthreadpool_sim::sys::sync::{Arc, AtomicU32, CachePadded, Relaxed};
use pthreadpool_sim::sys::thread::Thread;
use pthreadpool_sim::world::{self, compute, simulate};

const COSTS: Costs = Costs::MEASURED;

#[test]
fn a_line_makes_one_transfer_at_a_time_at_the_cost_of_its_distance() {
    for (cluster, cost) in [(8, COSTS.near), (1, COSTS.far)] {
        let waits = simulate(Machine { cluster, ..Machine::of(4) }, || {
            let (word, start) = (Arc::new(CachePadded::new(AtomicU32::new(0))), world::now() + MS);
            word.store(1, Relaxed);
            let waits = Arc::new(std::sync::Mutex::new(Vec::new()));
            let reader = |_| {
                let (word, waits) = (word.clone(), waits.clone());
                Thread::spawn(0, move || {
                    compute(start - world::now());
                    let wait = time(|| _ = word.load(Relaxed));
                    waits.lock().unwrap().push(wait);
                })
            };
            drop([1, 2, 3].map(reader));
            waits.lock().unwrap().clone()
        });
        assert_eq!(waits, [1, 2, 3].map(|turn| turn * cost + COSTS.access));
    }
}

#[test]
fn work_takes_longer_on_a_slow_core_a_shared_one_and_one_that_is_away() {
    let ten_milliseconds = |speeds: &[u32], disturb: fn() -> Option<Thread>| {
        let took = simulate(Machine::with_speeds(speeds.into()), move || {
            let _rival = disturb();
            time(|| compute(10 * MS))
        });
        (took + 50 * US) / (100 * US)
    };
    assert_eq!(ten_milliseconds(&[FULL_SPEED / 4], || None), 400);
    assert_eq!(ten_milliseconds(&[FULL_SPEED], || Thread::spawn(0, || compute(5 * MS))), 150);
    let away = || (world::after(MS, || world::take_away(0, 3 * MS)), None).1;
    assert_eq!(ten_milliseconds(&[FULL_SPEED], away), 130);
    let migrates = || (world::after(4 * MS, || world::exchange([0, 1])), None).1;
    assert_eq!(ten_milliseconds(&[FULL_SPEED, FULL_SPEED / 2], migrates), 160);
}

#[test]
fn a_run_depends_on_its_seed_alone() {
    let run = |seed| {
        // Unequal, so that the pool has a small table on the heap, which this leak shifts.
        Box::leak(Box::new([0_u8; 72]));
        let speeds = [FULL_SPEED, FULL_SPEED / 3].repeat(10);
        simulate(Machine { chaos: Some(seed), ..Machine::with_speeds(speeds) }, || {
            Pool::new(0).mean(even(Kind::Fixed, 100, 200 * US), 0, 50)
        })
    };
    assert_eq!([1; 6].map(run), [run(1); 6]);
    assert_ne!(run(1), run(2));
}

#[test]
#[should_panic(expected = "hangs")]
fn a_hang_is_reported() {
    simulate(Machine::of(1), || world::block(7, None));
}
