//! The builder, and what a Rust program can set and read on a live pool.

use pthreadpool::{Builder, Error, Pool, Spin};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Barrier, Mutex, mpsc};
use std::time::Duration;
use std::{fs, panic, thread};

/// What `each` gives on every thread of the pool, by id.
fn meet<T: Send>(pool: &Pool, each: impl Fn() -> T + Sync) -> Vec<T> {
    let (barrier, results) = (Barrier::new(pool.threads()), Mutex::new(Vec::new()));
    pool.for_each_tile([pool.threads()], [1], |thread, _| {
        barrier.wait();
        let result = each();
        results.lock().unwrap().push((thread, result));
    });
    let mut results = results.into_inner().unwrap();
    results.sort_by_key(|&(thread, _)| thread);
    results.into_iter().map(|(_, result)| result).collect()
}

fn of(threads: usize) -> Builder {
    Pool::builder().threads(threads)
}

#[test]
fn an_error_names_the_bad_option() {
    for (builder, option) in [
        (of(2).pin("fastest"), "pin"),
        (of(2).stack_size(64), "stack_size"),
        (of(2).stack_size(usize::MAX), "stack_size"),
        (of(2).thread_name("sixteen letters!"), "thread_name"),
        (of(2).thread_name("a\0b"), "thread_name"),
    ] {
        assert!(builder.build().unwrap_err().to_string().starts_with(option), "{builder:?}");
    }
    assert_eq!(of(4097).build().unwrap_err(), Error::TooManyThreads);
}

#[test]
fn workers_have_their_name_and_their_stack() {
    let pool = of(2).thread_name("vision").stack_size(64 << 20).caller_waits(true).build().unwrap();
    let name = || {
        std::hint::black_box(&mut [0u8; 20 << 20]);
        fs::read_to_string("/proc/thread-self/comm").unwrap()
    };
    assert_eq!(meet(&pool, name), ["vision\n"; 2]);
}

#[test]
fn a_builder_makes_many_pools_whose_hooks_run_although_they_panic() {
    let (sender, events) = mpsc::channel();
    let hook = |event: &'static str| {
        let sender = sender.clone();
        move |thread| {
            sender.send((event, thread)).unwrap();
            panic!("from a hook");
        }
    };
    let builder = of(2).on_worker_start(hook("start")).on_worker_end(hook("end"));
    for _ in 0..2 {
        meet(&builder.build().unwrap(), || ());
        assert_eq!(events.try_iter().collect::<Vec<_>>(), [("start", 1), ("end", 1)]);
    }
}

#[test]
fn a_start_hook_may_drop_the_last_handle_of_its_pool() {
    let ((sender, pools), (has_dropped, dropped)) = (mpsc::channel::<Pool>(), mpsc::channel());
    let pools = Mutex::new(pools);
    let hook = move |_| {
        drop(pools.lock().unwrap().recv());
        has_dropped.send(()).unwrap();
    };
    sender.send(of(1).caller_waits(true).on_worker_start(hook).build().unwrap()).unwrap();
    dropped.recv().unwrap();
}

#[test]
fn a_caller_that_waits_runs_nothing_and_gets_a_tasks_panic() {
    let pool = of(3).caller_waits(true).build().unwrap();
    let call = panic::AssertUnwindSafe(|| pool.for_each([1], |_| panic!("from a task")));
    assert!(panic::catch_unwind(call).is_err());
    assert!(!meet(&pool, || thread::current().id()).contains(&thread::current().id()));
}

#[test]
fn a_cap_holds_for_its_handle_only() {
    let (pool, highest) = (of(4).build().unwrap(), AtomicUsize::new(0));
    let capped = pool.max_threads(2);
    capped.for_each_tile([16], [1], |thread, _| {
        thread::sleep(Duration::from_millis(5));
        highest.fetch_max(thread, Relaxed);
    });
    assert_eq!(highest.into_inner(), 1);
    assert_eq!(meet(&pool, || ()).len(), 4);
}

#[test]
fn a_new_limit_ends_a_spin() {
    let pool = of(2).spin_limit(Spin::For(Duration::MAX)).counters(true).build().unwrap();
    meet(&pool, || ());
    pool.set_spin_limit(Spin::For(Duration::ZERO));
    while pool.counters().unwrap().parked_ns == 0 {
        thread::yield_now();
    }
    assert_eq!(pool.counters().unwrap().wake_ups, 1);
}

#[test]
fn loops_are_known_by_where_they_are_called() {
    assert!(of(2).build().unwrap().counters().is_none());
    let pool = of(2).counters(true).build().unwrap();
    let line = line!();
    (0..3).for_each(|_| pool.for_each([5, 7], |_| {}));
    pool.for_each_tile([9], [4], |_, _| {});
    let loops = pool.loop_counters();
    let summary = loops.iter().map(|each| {
        let calls = each.counters.inline_calls + each.counters.shared_calls;
        format!("{} {} {calls}", each.task.rsplit_once(':').unwrap().0, each.shape)
    });
    let file = file!();
    let expected = [format!("{file}:{} 5 x 7 3", line + 1), format!("{file}:{} 9/4 1", line + 2)];
    assert_eq!(summary.collect::<Vec<_>>(), expected);
}
