//! The Rust API on Rayon, and on hosts that misbehave.

use pthreadpool::{Host, Pool, Rayon, Task};
use rayon_core::{ThreadPool, ThreadPoolBuilder};
use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Barrier, Mutex};
use std::{fs, thread};

fn rayon(threads: usize) -> Arc<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap().into()
}

/// What `observe` gives on each of the pool's threads, while all are in one loop.
fn on_every_thread<T: Ord + Send>(pool: &Pool, observe: impl Fn() -> T + Sync) -> BTreeSet<T> {
    let (barrier, seen) = (Barrier::new(pool.threads()), Mutex::new(BTreeSet::new()));
    pool.for_each([pool.threads()], |_| {
        barrier.wait();
        seen.lock().unwrap().insert(observe());
    });
    seen.into_inner().unwrap()
}

fn check_loop(pool: &Pool, length: usize) {
    let mut values = vec![0; length];
    pool.for_each_chunk(&mut values, 1, |offset, chunk| {
        (offset..).zip(chunk).for_each(|(index, value)| *value += index + 1);
    });
    assert!(values.into_iter().eq(1..=length));
}

/// No test of this file makes a pool with own threads.
fn assert_no_worker() {
    for task in fs::read_dir("/proc/self/task").unwrap() {
        let name = fs::read_to_string(task.unwrap().path().join("comm")).unwrap_or_default();
        assert_ne!(name, "pthreadpool\n");
    }
}

fn call_from_many_tasks(host: &ThreadPool, pool: &Pool) {
    let in_use: Vec<_> = (0..pool.threads()).map(|_| AtomicBool::new(false)).collect();
    let call = |items: usize| {
        let done = AtomicUsize::new(0);
        pool.for_each_tile([items], [1], |thread, _| {
            assert!(!in_use[thread].swap(true, SeqCst), "two tasks hold id {thread}");
            thread::yield_now();
            in_use[thread].store(false, SeqCst);
            done.fetch_add(1, SeqCst);
        });
        assert_eq!(done.into_inner(), items);
    };
    host.scope(|scope| {
        for task in 0..1000 {
            scope.spawn(move |_| _ = rayon_core::join(|| call(2 + task % 9), || call(4)));
        }
    });
    assert_no_worker();
}

#[test]
fn a_rayon_pool_lends_its_threads() {
    let pool = Pool::on_host(rayon(3), 100).unwrap();
    let indices = on_every_thread(&pool, rayon_core::current_thread_index);
    assert_eq!(indices, [None, Some(0), Some(1), Some(2)].into());
    assert_no_worker();
}

#[test]
fn a_host_takes_options_but_none_about_workers() {
    let builder = Pool::builder().threads(3).counters(true);
    let in_turn = |count, task: &(dyn Fn(usize) + Sync)| (0..count).for_each(task);
    for pool in [builder.build_on_host(rayon(2)), builder.build_on_host_loop(in_turn)] {
        let pool = pool.unwrap();
        pool.for_each([3], |_| {});
        assert_eq!((pool.threads(), pool.counters().unwrap().shared_calls), (3, 1));
    }
    let refusal = builder.caller_waits(true).build_on_host(Rayon).unwrap_err();
    assert_eq!(refusal.to_string(), "caller_waits cannot be set on a host");
}

#[test]
fn rayon_means_the_global_pool_or_the_callers() {
    let pool = Pool::on_host(Rayon, 2).unwrap();
    let is_rayons = || rayon_core::current_thread_index().is_some();
    assert_eq!(on_every_thread(&pool, is_rayons), [false, true].into());
    // A new one, because a thread of the global pool may linger in the first.
    let (host, pool) = (rayon(2), Pool::on_host(Rayon, 2).unwrap());
    let indices = host.install(|| on_every_thread(&pool, || host.current_thread_index()));
    assert_eq!(indices, [Some(0), Some(1)].into());
}

#[test]
fn many_rayon_tasks_may_call_one_pool() {
    for threads in [1, 4] {
        let host = rayon(threads);
        call_from_many_tasks(&host, &Pool::on_host(host.clone(), 4).unwrap());
    }
}

/// The scope's wait runs other tasks, which call the pool that the waiter holds.
#[test]
fn many_rayon_tasks_may_call_a_pool_on_rayons_blocking_loop() {
    let pool = Pool::on_host_loop(4, |count, task| {
        rayon_core::scope_fifo(|scope| {
            (0..count).for_each(|index| scope.spawn_fifo(move |_| task(index)));
        });
    });
    call_from_many_tasks(&rayon(4), &pool.unwrap());
}

#[test]
fn a_panic_on_a_hosts_thread_reaches_the_caller() {
    let host = rayon(1);
    let same = host.clone();
    let on_loop = Pool::on_host_loop(2, move |_, task| {
        same.in_place_scope(|scope| {
            scope.spawn(|_| task(1));
            task(0);
        });
    });
    for pool in [Pool::on_host(host, 2).unwrap(), on_loop.unwrap()] {
        let panics = || assert!(rayon_core::current_thread_index().is_none());
        assert!(panic::catch_unwind(AssertUnwindSafe(|| on_every_thread(&pool, panics))).is_err());
        assert_eq!(on_every_thread(&pool, rayon_core::current_thread_index).len(), 2);
    }
}

/// Treats each task as `manner` says at the time.
struct Fickle {
    manner: Mutex<fn(&Self, Task)>,
    kept: Mutex<Vec<Task>>,
}

impl Host for Fickle {
    fn threads(&self) -> usize {
        1
    }

    fn spawn(&self, task: Task) {
        let manner = *self.manner.lock().unwrap();
        manner(self, task);
    }
}

#[test]
fn a_host_may_drop_keep_or_run_a_task_or_panic_and_is_asked_again() {
    let manners: [fn(&Fickle, Task); 4] = [
        |_, task| drop(task),
        |_, task| task.run(),
        |_, _| panic::resume_unwind(Box::new(())),
        |host, task| host.kept.lock().unwrap().push(task),
    ];
    let host = Arc::new(Fickle { manner: manners[0].into(), kept: Mutex::default() });
    let pool = Pool::on_host(host.clone(), 2).unwrap();
    for (length, manner) in (100..).zip(manners) {
        *host.manner.lock().unwrap() = manner;
        pool.for_each([length], |_| {});
        check_loop(&pool, length);
    }
    assert_eq!(host.kept.lock().unwrap().drain(..).count(), 1);
    *host.manner.lock().unwrap() = |_, task| _ = thread::spawn(|| task.run());
    assert_eq!(on_every_thread(&pool, || format!("{:?}", thread::current().id())).len(), 2);
}

#[test]
fn a_task_may_outlive_the_pool_which_lets_go_of_its_host() {
    let keep = |host: &Fickle, task| host.kept.lock().unwrap().push(task);
    let host = Arc::new(Fickle { manner: Mutex::new(keep), kept: Mutex::default() });
    Pool::on_host(host.clone(), 2).unwrap().for_each([10], |_| {});
    let kept = Arc::into_inner(host).unwrap().kept.into_inner().unwrap();
    assert_eq!(kept.into_iter().map(Task::run).count(), 1);
}

#[test]
fn a_wrong_loop_runs_no_item_twice_and_loses_none() {
    let pool = Pool::on_host_loop(3, |count, task| _ = [1, 1, count, usize::MAX].map(task));
    let pool = pool.unwrap();
    (2..50).for_each(|length| check_loop(&pool, length));
}
