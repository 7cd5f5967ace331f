//! What depends on time: spinning, sharing, and threads that are held up.

use crate::fixture::{KINDS, Meeting, cores_used, even, time};
use pthreadpool_sim::client::{Contender, Kind, Pool};
use pthreadpool_sim::machine::{MS, Machine, NS, Picos, US};
use pthreadpool_sim::sys::thread::Thread;
use pthreadpool_sim::world::{self, compute, simulate, total_usage, usage};
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// For each call after such a gap: how long the helper spins in vain, and its sleeps in a hundred.
fn idling(gap: Picos) -> (Picos, u64) {
    simulate(Machine::of(2), move || {
        let (pool, call) = (Pool::new(2), even(Kind::Dynamic, 64, 200 * US));
        let hundred = || (0..100).for_each(|_| (compute(gap), pool.run(call)).1);
        hundred();
        let before = usage(1);
        hundred();
        (((usage(1).0 - before.0) / 100).saturating_sub(call.work / 2), usage(1).1 - before.1)
    })
}

#[test]
fn a_helper_spins_through_short_gaps_and_sleeps_through_long_ones() {
    assert_eq!(idling(250 * US).1, 0);
    let (spin, sleeps) = idling(5 * MS);
    assert!((25 * US..50 * US).contains(&spin) && sleeps == 100, "{spin}, {sleeps}");
}

#[test]
fn an_idle_pool_has_no_thread_running_and_no_timer_after_100_ms() {
    for kind in KINDS {
        simulate(Machine::of(16), move || {
            let pool = Pool::new(40);
            pool.mean(even(kind, 256, MS), 0, 5);
            pool.mean(even(kind, 8, 100 * NS), 0, 5);
            let nap = |length| (world::block(0, Some(length)), total_usage(), usage(0));
            let helpers =
                |((), all, own): ((), (Picos, u64), (Picos, u64))| (all.0 - own.0, all.1 - own.1);
            assert_eq!(helpers(nap(100 * MS)), helpers(nap(5000 * MS)));
        });
    }
}

#[test]
fn a_call_gets_the_threads_that_pay_on_this_machine() {
    // Each count is the best of those that the planner has.
    for (cores, lines, work, threads) in [
        (8, 100, 300 * NS, 1),
        (2, 100, 1500 * NS, 2),
        (2, 1000, 1500 * NS, 1),
        (8, 200, 2200 * NS, 6),
        (64, 100, 5 * US, 8),
        (64, 50, 15 * US, 32),
        (64, 100, MS, 64),
    ] {
        let used = simulate(Machine::of(cores).lines_at(lines), move || {
            let (pool, call) = (Pool::new(0), even(Kind::Dynamic, 256, work));
            pool.mean(call, 8 * MS, 5);
            // The median, because a trial may be under way.
            let mut used = [(); 5].map(|()| (pool.mean(call, MS, 1), cores_used(&pool, call)).1);
            used.sort();
            used[2]
        });
        assert_eq!(used, threads, "{work} ps on {cores} cores");
    }
}

#[test]
fn no_trial_makes_calls_several_times_slower() {
    simulate(Machine::of(32), || {
        let (pool, call) = (Pool::new(0), even(Kind::Dynamic, 256, 640 * US));
        pool.mean(call, 0, 8);
        let counts = (0..500).map(|_| cores_used(&pool, call));
        assert_eq!(counts.min(), Some(16));
    });
}

#[test]
fn the_caller_helps_a_guest_that_is_blocked_on_an_item_which_it_stole() {
    simulate(Machine::of(2), || {
        let (pool, meetings) = (Pool::new(2), [Meeting::of(2), Meeting::of(2)]);
        (0..10).for_each(|_| pool.call(1, Kind::Fixed, 5, |_, _| {}));
        // The watcher steals items 3 and 4.
        let attends: [&[usize]; 5] = [&[0], &[], &[], &[0, 1], &[1]];
        pool.call(1, Kind::Fixed, 5, |_, items| {
            attends[items.start].iter().for_each(|&meeting| meetings[meeting].attend());
        });
    });
}

#[test]
fn no_call_waits_for_a_core_that_is_away() {
    for (kind, victim) in KINDS.into_iter().flat_map(|kind| (1..8).map(move |core| (kind, core))) {
        simulate(Machine { imposed_width: Some(8), ..Machine::of(8) }, move || {
            let (pool, call) = (Pool::new(0), even(kind, 256, 160 * US));
            pool.mean(call, MS, 1);
            world::take_away(victim, 4 * MS);
            assert!((0..200).all(|_| pool.time(call) < 30 * US));
        });
    }
}

#[test]
fn busy_threads_cost_little_more_than_their_cores() {
    simulate(Machine::of(8), || {
        let (pool, call) = (Pool::new(0), even(Kind::Dynamic, 128, 600 * US));
        let _busy = [(); 2].map(|()| Thread::spawn(0, || compute(250 * MS)));
        pool.mean(call, 100 * MS, 1);
        let mean = pool.mean(call, 100 * MS, 1);
        assert!(mean < 130 * US, "{mean}");
    });
}

/// The time of a call of 1 ms after each such pause, and the cores that the process used, in per cent.
fn under_quota(quota: usize, pause: Picos) -> (Picos, Picos) {
    simulate(Machine { quota, ..Machine::of(2) }, move || {
        let (pool, call) = (Pool::new(2), even(Kind::Dynamic, 64, MS));
        let (start, frame) = (world::now(), |_| (world::block(0, Some(pause)), pool.time(call)).1);
        let mean = (0..2000).map(frame).sum::<Picos>() / 2000;
        (mean / US, 100 * total_usage().0 / (world::now() - start))
    })
}

#[test]
fn spare_threads_spend_what_a_quota_leaves_and_no_more() {
    for (quota, pause, most_time) in [(1000, 0, 1010), (1500, 0, 720), (1000, 3 * MS, 540)] {
        let (time, used) = under_quota(quota, pause);
        assert!(time <= most_time && used <= quota as Picos / 10, "{time} µs, {used}% of {quota}");
    }
}

#[test]
fn long_calls_keep_to_a_quota_too() {
    for (kind, paid_for) in KINDS.into_iter().flat_map(|kind| [(kind, 1), (kind, 4)]) {
        simulate(Machine { quota: 1000 * paid_for, ..Machine::of(8) }, move || {
            let (pool, call) = (Pool::new(8), even(kind, 64, paid_for as Picos * 20 * MS));
            (0..200).for_each(|_| _ = pool.time(call));
            let used = 100 * total_usage().0 / world::now();
            assert!(used <= 107 * paid_for as Picos, "{used}% of {paid_for}");
        });
    }
}

#[test]
fn a_dynamic_loop_whose_work_lies_in_a_few_items_is_balanced() {
    simulate(Machine::of(2), || {
        let pool = Pool::new(2);
        let heavy = |items: Range<usize>| items.filter(|item| (16..32).contains(item)).count();
        let task = |_, items| compute(heavy(items) as Picos * 10 * US);
        let calls = || (0..200).for_each(|_| pool.call(1, Kind::Dynamic, 256, task));
        calls();
        let mean = time(calls) / 200;
        assert!(mean < 100 * US, "{mean}");
    });
}

#[test]
fn a_loop_that_grows_with_each_call_is_known() {
    simulate(Machine::of(2), || {
        let pool = Pool::new(2);
        let is_shared = |&items: &usize| {
            let task_calls = AtomicUsize::new(0);
            pool.call(1, Kind::Dynamic, items, |_, _| _ = task_calls.fetch_add(1, Relaxed));
            task_calls.into_inner() > 1
        };
        let shared = (1000..2000).filter(is_shared).count();
        assert!(shared < 20, "{shared}");
    });
}
