//! Borrowed threads. A task's thread may first run at any point, also after `destroy`.

use crate::fixture::{ALL_THREE_MEET, Call, Pool, dynamic, fixed};
use crate::host::{Host, Manner};
use crate::{PAIR, TRIO};
use pthreadpool_model::helpers::Supply;
use pthreadpool_model::world::{Bounds, explore, unexplored};

fn on_host(manner: Manner, threads: usize, model: impl FnOnce(Pool)) {
    let host = Host::new(manner);
    let pool = Pool::on(threads, Supply::Executor(host.executor()));
    model(pool);
    pool.destroy();
    host.close();
}

#[test]
fn a_task_runs_in_time_late_or_after_destroy() {
    explore(PAIR, || on_host(Manner::Threads, 2, |pool| pool.call(fixed(1, 2))));
}

#[test]
fn a_task_that_ran_inline_is_queued_again() {
    explore(PAIR, || {
        on_host(Manner::RunsInline(1), 2, |pool| {
            pool.call(Call { waits: &[(0, 1)], ..fixed(1, 2) })
        });
    });
}

/// Either the thread that is leaving stays, or another is summoned.
#[test]
fn a_seat_is_attended_although_its_thread_is_leaving() {
    explore(PAIR, || {
        on_host(Manner::Threads, 2, |pool| {
            pool.call(Call { stop_spinning: true, ..dynamic(1, 2) });
            pool.call(Call { waits: &[(0, 1)], ..fixed(2, 2) });
        });
    });
}

#[test]
fn two_tasks_find_two_seats() {
    explore(TRIO, || {
        on_host(Manner::Threads, 3, |pool| {
            pool.call(Call { waits: ALL_THREE_MEET, ..fixed(1, 3) })
        });
    });
}

/// The task that is late for the first call may take the seat that the third one was for.
#[test]
fn a_task_that_runs_inline_or_is_refused_strands_no_other_seat() {
    for manner in [Manner::RunsInline(3), Manner::Throws(3)] {
        explore(Bounds { stale_reads: 0, ..TRIO }, move || {
            on_host(manner, 3, |pool| {
                pool.call(Call { waits: &[(0, 1)], stop_spinning: true, ..dynamic(1, 3) });
                if matches!(manner, Manner::Throws(_)) {
                    pool.call(dynamic(2, 2));
                }
                pool.call(Call { waits: ALL_THREE_MEET, ..fixed(3, 3) });
            });
        });
    }
}

#[test]
fn a_borrowed_watcher_helps_an_inline_call() {
    explore(Bounds { early_wakes: 1, ..PAIR }, || {
        on_host(Manner::Threads, 2, |pool| {
            unexplored(|| pool.call(fixed(1, 2)));
            pool.call(Call { waits: &[(0, 1)], ..fixed(1, 2) });
        });
    });
}

#[test]
fn another_thread_swaps_the_executor() {
    explore(PAIR, || {
        let (old, new) = (Host::new(Manner::Threads), Host::new(Manner::Threads));
        let pool = Pool::on(2, Supply::Executor(old.executor()));
        let caller = pool.spawn(|pool| pool.call(Call { waits: &[(0, 1)], ..fixed(1, 2) }));
        assert!(pool.core().update_executor(new.executor()));
        old.close();
        drop(caller);
        pool.destroy();
    });
}
