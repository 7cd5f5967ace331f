//! The tree, on many cores.

use crate::fixture::{KINDS, Meeting, cores_used, even, time};
use pthreadpool_sim::classic::Classic;
use pthreadpool_sim::client::{Contender, Kind, Pool};
use pthreadpool_sim::machine::{MS, Machine, NS, Picos, US};
use pthreadpool_sim::world::{self, compute, simulate};

fn all_of(cores: usize) -> Machine {
    Machine { imposed_width: Some(cores), ..Machine::of(cores) }
}

#[test]
fn no_line_is_written_by_more_than_a_few_threads() {
    let writers = |pool: &dyn Contender, call| {
        pool.mean(call, MS, 10);
        world::take_most_writers();
        pool.run(call);
        world::take_most_writers()
    };
    for kind in KINDS {
        // In the last, one item is still running long after the others.
        for call in [even(kind, 128, 128 * US), even(kind, 1000, 5 * MS), even(kind, 129, 100 * MS)]
        {
            let most = simulate(all_of(128), move || writers(&Pool::new(0), call));
            assert!(most <= 12, "{most} for {call:?}");
        }
    }
    let call = even(Kind::Fixed, 128, 128 * US);
    assert_eq!(simulate(Machine::of(128), move || writers(&Classic::new(128), call)), 128);
}

#[test]
fn sixty_four_threads_cost_under_a_third_of_the_baselines_overhead() {
    // Also where each thread has enough to do for all to look for more.
    for (kind, each) in [(Kind::Fixed, US), (Kind::Dynamic, US), (Kind::Fixed, 5 * US)] {
        let call = even(kind, 64, 64 * each);
        let overhead =
            move |pool: &dyn Contender| (pool.mean(call, MS, 10), pool.mean(call, 0, 20)).1 - each;
        let ours = simulate(all_of(64), move || overhead(&Pool::new(0)));
        let baseline = simulate(Machine::of(64), move || overhead(&Classic::new(64)));
        assert!(ours < baseline / 3, "{ours} and {baseline} for {call:?}");
    }
}

#[test]
fn a_head_that_is_away_soon_has_a_deputy() {
    for kind in KINDS {
        simulate(all_of(128), move || {
            let (pool, call) = (Pool::new(0), even(kind, 1024, MS));
            pool.mean(call, MS, 10);
            world::take_away(64, MS);
            let used = [(); 5].map(|()| cores_used(&pool, call));
            assert!(used[0] < 80 && used[4] == 127, "{used:?}");
            pool.mean(call, MS, 1);
            assert_eq!(cores_used(&pool, call), 128);
        });
    }
}

#[test]
fn heavy_items_in_one_branch_spread_to_all() {
    simulate(all_of(64), || {
        let pool = Pool::new(0);
        let cost = |item| if (512..1024).contains(&item) { 25 * US } else { 10 * NS };
        let run = || pool.call(1, Kind::Fixed, 4096, |_, items| compute(cost(items.start)));
        let took = [(); 6].map(|()| time(run))[5];
        assert!(took < 260 * US, "{took}");
    });
}

#[test]
fn all_threads_meet_within_10_ms_however_cheap_the_call_was() {
    let work: [Picos; 3] = [NS, 60 * NS, 2 * US];
    for (cores, threads) in [(1, 3), (8, 8), (8, 40), (64, 64), (128, 128)] {
        for each in work {
            let took = simulate(Machine::of(cores), move || {
                let pool = Pool::new(threads);
                // Threads take milliseconds to start.
                let meet = |site| {
                    let meeting = Meeting::of(threads);
                    time(|| pool.call(site, Kind::Fixed, threads, |_, _| meeting.attend()))
                };
                meet(2);
                (0..200).for_each(|_| pool.call(1, Kind::Fixed, threads, |_, _| compute(each)));
                meet(1)
            });
            assert!(took < 11 * MS, "{took} for {threads} threads on {cores}, {each} ps each");
        }
    }
}
