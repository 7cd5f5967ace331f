//! Several threads that use one pool: turns, the count, destruction and forks.

use crate::PAIR;
use crate::fixture::{Call, Event, Pool, dynamic, fixed};
use pthreadpool_model::world::{self, Bounds, explore};
use std::rc::Rc;

/// Its calls take the turn and need no helper.
fn pool_of_inline_calls() -> Pool {
    let pool = Pool::new(2);
    pool.teach(dynamic(1, 2));
    pool
}

#[test]
fn rivals_take_turns() {
    explore(Bounds { early_wakes: 2, ..PAIR }, || {
        let pool = pool_of_inline_calls();
        let rivals = [(); 2].map(|()| pool.spawn(|pool| pool.call(dynamic(1, 2))));
        pool.call(dynamic(1, 2));
        drop(rivals);
        pool.destroy();
    });
}

#[test]
fn rivals_share_a_helper() {
    explore(PAIR, || {
        let pool = Pool::new(2);
        let rival = pool.spawn(|pool| pool.call(dynamic(1, 2)));
        pool.call(fixed(2, 2));
        drop(rival);
        pool.destroy();
    });
}

#[test]
fn the_count_shrinks_between_calls() {
    explore(PAIR, || {
        let pool = Pool::new(2);
        let resizer = pool.spawn(|pool| assert_eq!(pool.core().set_threads(1), 1));
        pool.call(fixed(1, 2));
        drop(resizer);
        pool.destroy();
    });
}

/// As a static destructor does while a background thread is still at work.
#[test]
fn destroy_waits_for_a_call_in_progress() {
    explore(PAIR, || {
        let (pool, started) = (Pool::new(2), Rc::new(Event::default()));
        let start = started.clone();
        let caller =
            pool.spawn(move |pool| pool.call(Call { announces: Some(&start), ..fixed(1, 2) }));
        started.wait();
        pool.destroy();
        drop(caller);
    });
}

#[test]
fn two_threads_of_a_forked_child_find_the_pool_inherited() {
    explore(Bounds { processors: 1, ..PAIR }, || {
        let pool = pool_of_inline_calls();
        world::with(|world| world.generation += 1);
        let rival = pool.spawn(|pool| pool.call(dynamic(1, 2)));
        pool.call(dynamic(1, 2));
        drop(rival);
        pool.destroy();
    });
}
