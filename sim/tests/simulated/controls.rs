//! A spin limit that the program sets, and callers that only wait.

use crate::fixture::{KINDS, Meeting, even, time};
use pthreadpool_sim::client::{Contender, Kind, Pool};
use pthreadpool_sim::grid::Grid;
use pthreadpool_sim::helpers::Supply;
use pthreadpool_sim::machine::{MS, Machine, NS, Picos, US};
use pthreadpool_sim::observe::Code;
use pthreadpool_sim::pool::{Flags, Identity, Setup, run};
use pthreadpool_sim::schedule::SpinLimit;
use pthreadpool_sim::world::{self, simulate, total_usage, usage};

fn spinning(threads: usize, micros: u64, caller_waits: bool) -> Pool {
    let setup =
        Setup { spin_limit: SpinLimit::new(Some(micros)), caller_waits, ..Setup::default() };
    Pool::with(threads, Supply::Own, setup)
}

/// The processor time that the pool's threads use while the caller sleeps.
fn used_during(length: Picos) -> Picos {
    let helpers = || total_usage().0 - usage(0).0;
    let before = helpers();
    world::block(0, Some(length));
    helpers() - before
}

#[test]
fn a_helper_spins_for_as_long_as_the_limit_says() {
    for micros in [0, 2, 100, 5000] {
        let used = simulate(Machine::of(2), move || {
            let pool = spinning(2, micros, false);
            pool.mean(even(Kind::Dynamic, 64, MS), 0, 5);
            used_during(20 * MS)
        });
        assert!(used.abs_diff(micros * US) < 8 * US, "{used} ps for {micros} µs");
    }
}

#[test]
fn a_spinning_helper_follows_a_new_limit_at_once() {
    simulate(Machine::of(2), || {
        let pool = spinning(2, 50_000, false);
        pool.mean(even(Kind::Dynamic, 64, MS), 0, 5);
        assert!(used_during(5 * MS) > 4900 * US);
        pool.core().set_spin_limit(SpinLimit::new(None));
        assert!(used_during(5 * MS) < 20 * US);
    });
}

#[test]
fn no_limit_keeps_an_idle_pool_awake_for_100_ms() {
    for (kind, caller_waits) in KINDS.into_iter().flat_map(|kind| [(kind, false), (kind, true)]) {
        simulate(Machine::of(4), move || {
            let pool = spinning(3, u64::MAX, caller_waits);
            pool.mean(even(kind, 64, MS), 0, 5);
            pool.mean(even(kind, 8, 100 * NS), 0, 5);
            assert!(used_during(100 * MS) > 160 * MS);
            let sleeps = total_usage().1 - usage(0).1;
            assert_eq!((used_during(5000 * MS), total_usage().1 - usage(0).1), (0, sleeps));
        });
    }
}

#[test]
fn a_long_spin_delays_no_help_for_a_blocked_item() {
    simulate(Machine::of(4), || {
        let pool = spinning(4, 90_000, false);
        (0..200).for_each(|_| pool.call(1, Kind::Fixed, 4, |_, _| {}));
        pool.mean(even(Kind::Dynamic, 64, MS), 0, 5);
        let meeting = Meeting::of(4);
        let took = time(|| pool.call(1, Kind::Fixed, 4, |_, _| meeting.attend()));
        assert!((MS..10 * MS).contains(&took), "{took}");
    });
}

#[test]
fn a_waiting_caller_adds_little_if_it_has_a_processor_and_a_wake_up_if_not() {
    for (cores, most) in [(9, 2 * US), (8, 50 * US)] {
        let mean = |caller_waits| {
            simulate(Machine::of(cores), move || {
                let pool = Pool::with(8, Supply::Own, Setup { caller_waits, ..Setup::default() });
                let call = even(Kind::Dynamic, 256, MS);
                pool.mean(call, 20 * MS, 5);
                pool.mean(call, 20 * MS, 5)
            })
        };
        let (working, waiting) = (mean(false), mean(true));
        assert!(waiting < working + most, "{waiting} against {working} on {cores} cores");
    }
}

#[test]
fn a_waiting_caller_uses_a_sleeping_helpers_processor_also_after_a_rest() {
    simulate(Machine::of(2), || {
        let pool = Pool::with(2, Supply::Own, Setup { caller_waits: true, ..Setup::default() });
        let call = even(Kind::Dynamic, 1, 100 * NS);
        pool.mean(call, MS, 5);
        let grid = Grid::new([1], [1]).unwrap().unwrap();
        let identity = Identity { code: Code::Function(1), data: 0, guess: None };
        let flags = Flags { stop_spinning: true, ..Flags::default() };
        run::<1, 1, true>(Some(pool.core()), grid, identity, flags, |_, _| true);
        let after_gap = |_| {
            world::compute(5 * US);
            pool.time(call)
        };
        let times: Vec<_> = (0..10).map(after_gap).collect();
        assert!(times[0] > 10 * US && times[9] < 2 * US, "{times:?}");
    });
}
