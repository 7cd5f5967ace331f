//! Guests: the watcher of an inline call, and the threads that it calls in.

use crate::fixture::{ALL_THREE_MEET, Call, Pool, dynamic, fixed};
use crate::{PAIR, TRIO};
use pthreadpool_model::world::{Bounds, explore, unexplored};

/// A pool that runs `call` inline from now on, and has started no thread.
fn pool_that_knows(threads: usize, call: Call) -> Pool {
    let pool = Pool::new(threads);
    pool.teach(call);
    pool
}

#[test]
fn the_watcher_races_an_inline_call_for_its_items() {
    explore(Bounds { early_wakes: 2, ..PAIR }, || {
        let pool = pool_that_knows(2, fixed(1, 3));
        pool.call(fixed(1, 3));
        pool.call(fixed(1, 3));
        pool.destroy();
    });
}

/// With one processor, it joins only after it has seen a stall.
#[test]
fn the_watcher_helps_an_inline_call_that_blocks() {
    for processors in [1, 2] {
        explore(Bounds { processors, early_wakes: 2, ..PAIR }, || {
            let pool = pool_that_knows(2, fixed(1, 2));
            pool.call(Call { waits: &[(0, 1)], ..fixed(1, 2) });
            pool.destroy();
        });
    }
}

#[test]
fn a_watcher_on_its_way_to_sleep_notices_an_inline_call() {
    explore(Bounds { early_wakes: 1, ..PAIR }, || {
        let pool = pool_that_knows(2, fixed(1, 2));
        pool.call(dynamic(2, 2));
        pool.call(Call { waits: &[(0, 1)], ..fixed(1, 2) });
        pool.destroy();
    });
}

#[test]
fn an_exception_ends_an_inline_call() {
    explore(Bounds { early_wakes: 1, ..PAIR }, || {
        let pool = pool_that_knows(2, fixed(1, 3));
        pool.call(Call { throws: true, ..fixed(1, 3) });
        pool.call(Call { waits: &[(0, 1)], ..fixed(1, 3) });
        pool.destroy();
    });
}

/// The call is so short that the helper leaves after its own share.
#[test]
fn a_helper_that_has_left_comes_back_as_a_guest() {
    explore(Bounds { early_wakes: 1, ..PAIR }, || {
        let call = Call { item_cost: 1500, ..fixed(1, 4) };
        let pool = pool_that_knows(2, call);
        pool.call(Call { waits: &[(0, 1)], ..call });
        pool.destroy();
    });
}

/// Two are invited, and the second of them rouses the watcher, which may be about to sleep.
#[test]
fn a_shared_job_that_blocks_gets_a_thread_beyond_the_processors() {
    explore(Bounds { processors: 2, early_wakes: 2, ..TRIO }, || {
        let pool = Pool::new(3);
        pool.call(Call { waits: &[(0, 2)], ..fixed(1, 3) });
        pool.call(Call { waits: ALL_THREE_MEET, ..fixed(2, 3) });
        pool.destroy();
    });
}

/// The third thread may be on its way to sleep after the call before.
#[test]
fn the_watcher_calls_in_the_next_seat() {
    explore(Bounds { early_wakes: 2, ..TRIO }, || {
        let pool = pool_that_knows(3, fixed(1, 3));
        unexplored(|| pool.call(dynamic(2, 3)));
        pool.call(Call { waits: ALL_THREE_MEET, ..fixed(1, 3) });
        pool.destroy();
    });
}
