//! Shared calls: publishing, joining late, stealing, completion, and sleeping in between.

use crate::fixture::{Call, Pool, dynamic, fixed};
use crate::{PAIR, TRIO};
use pthreadpool_model::world::{self, Bounds, explore, unexplored};

/// The helper may start at any point, and find the first offer, the second, or none.
#[test]
fn a_helper_joins_late_or_never() {
    explore(PAIR, || {
        let pool = Pool::new(2);
        pool.call(dynamic(1, 2));
        pool.call(dynamic(2, 2));
        pool.destroy();
    });
}

#[test]
fn a_non_dynamic_job_follows_another() {
    explore(PAIR, || {
        let pool = Pool::new(2);
        pool.call(fixed(1, 2));
        pool.call(fixed(2, 2));
        pool.destroy();
    });
}

/// The call ends only if the helper comes, wherever it is on its way to sleep.
#[test]
fn a_resting_helper_is_woken() {
    explore(Bounds { early_wakes: 2, ..PAIR }, || {
        let pool = Pool::new(2);
        pool.call(Call { stop_spinning: true, ..dynamic(1, 2) });
        pool.call(Call { waits: &[(0, 1)], ..dynamic(2, 2) });
        pool.destroy();
    });
}

#[test]
fn the_caller_sleeps_until_a_helper_is_done() {
    explore(Bounds { early_wakes: 2, ..PAIR }, || {
        let pool = Pool::new(2);
        pool.call(Call { waits: &[(0, 1), (1, 0)], ..fixed(1, 2) });
        pool.destroy();
    });
}

#[test]
fn thieves_split_dynamic_shares() {
    explore(PAIR, || {
        let pool = Pool::new(2);
        pool.call(dynamic(1, 8));
        pool.destroy();
    });
}

#[test]
fn thieves_steal_from_each_other() {
    explore(TRIO, || {
        let pool = Pool::new(3);
        pool.call(dynamic(1, 9));
        pool.destroy();
    });
}

/// A thief moves two items to its share, and blocks on the first. The other thread must not have
/// left, thinking that none is left.
#[test]
fn items_in_transit_are_not_overlooked() {
    for waits in [&[(1, 2)], &[(4, 5)]] {
        explore(Bounds { stale_reads: 3, ..PAIR }, || {
            let pool = Pool::new(2);
            pool.call(Call { waits, ..fixed(1, 6) });
            pool.destroy();
        });
    }
}

#[test]
fn an_exception_ends_a_shared_job() {
    for dynamic in [false, true] {
        explore(PAIR, move || {
            let pool = Pool::new(2);
            pool.call(Call { throws: true, dynamic, ..fixed(1, 6) });
            unexplored(|| pool.call(fixed(2, 2)));
            pool.destroy();
        });
    }
}

#[test]
fn a_refused_thread_comes_once_it_can() {
    explore(PAIR, || {
        let pool = Pool::new(2);
        world::with(|world| world.refuses_threads = true);
        pool.call(fixed(1, 2));
        world::with(|world| world.refuses_threads = false);
        pool.call(Call { waits: &[(0, 1)], ..fixed(2, 2) });
        pool.destroy();
    });
}
