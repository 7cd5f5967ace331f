//! Fast and slow cores.

use crate::fixture::{KINDS, Meeting, even, items_by_core, time};
use pthreadpool_sim::client::{Contender, Even, Kind, Pool};
use pthreadpool_sim::machine::{FULL_SPEED, MS, Machine, US};
use pthreadpool_sim::world::{self, compute, simulate};

const FAST: u32 = FULL_SPEED;
const SLOW: u32 = FULL_SPEED / 3;
const FAST_CALLER: [u32; 8] = [FAST, FAST, FAST, FAST, SLOW, SLOW, SLOW, SLOW];
const SLOW_CALLER: [u32; 8] = [SLOW, SLOW, SLOW, SLOW, FAST, FAST, FAST, FAST];

fn phone(speeds: [u32; 8]) -> Machine {
    Machine { imposed_width: Some(8), ..Machine::with_speeds(speeds.into()) }
}

/// How many items the slow cores run, and how long the call takes in microseconds.
fn warm_call(speeds: [u32; 8], call: Even, just_before: fn()) -> (usize, u64) {
    simulate(phone(speeds), move || {
        let (pool, mut counts) = (Pool::new(0), Vec::new());
        pool.mean(call, 0, 10);
        world::after(0, just_before);
        compute(10 * US);
        let took = time(|| counts = items_by_core(&pool, call));
        let slow = speeds.iter().zip(counts).filter(|&(&speed, _)| speed == SLOW);
        (slow.map(|(_, items)| items).sum(), took / US)
    })
}

#[test]
fn slow_cores_run_the_items_that_they_can_finish_in_time_and_no_more() {
    let stay = || {};
    let migrate = || (0..4).for_each(|core| world::exchange([core, core + 4]));
    for (kind, speeds) in
        KINDS.into_iter().flat_map(|kind| [(kind, FAST_CALLER), (kind, SLOW_CALLER)])
    {
        for just_before in [stay, migrate] {
            for (items, on_slow, rounds) in [(8, 0, 2), (16, 4, 3), (20, 4, 4), (32, 8, 6)] {
                let (slow, took) =
                    warm_call(speeds, even(kind, items, items as u64 * 60 * US), just_before);
                assert_eq!((slow, took / 60), (on_slow, rounds), "{items} {kind:?} on {speeds:?}");
            }
        }
    }
}

#[test]
fn fewer_items_than_threads_still_reach_the_fast_cores() {
    for kind in KINDS {
        assert_eq!(warm_call(SLOW_CALLER, even(kind, 3, 300 * US), || {}).0, 0);
    }
}

#[test]
fn a_call_too_short_for_stealing_is_dealt_by_speed() {
    for speeds in [FAST_CALLER, SLOW_CALLER] {
        let (slow, took) = warm_call(speeds, even(Kind::Dynamic, 1600, 16 * US), || {});
        assert!(slow.abs_diff(400) < 8 && took == 3, "{slow} in {took}");
    }
}

#[test]
fn a_slow_caller_learns_its_costs_as_a_fast_one_does() {
    let mean = |speeds: [u32; 8]| {
        simulate(Machine::with_speeds(speeds.into()), || {
            let (pool, call) = (Pool::new(0), even(Kind::Dynamic, 100, 3 * US));
            (pool.mean(call, 8 * MS, 1), pool.mean(call, 4 * MS, 1)).1
        })
    };
    assert!(mean(SLOW_CALLER) < mean(FAST_CALLER) * 5 / 4);
}

#[test]
fn items_that_wait_for_each_other_are_seldom_left_to_faster_threads() {
    simulate(phone(FAST_CALLER), || {
        let pool = Pool::new(0);
        let meet = |_: &_| {
            let meeting = Meeting::of(8);
            time(|| pool.call(1, Kind::Fixed, 8, |_, _| (meeting.attend(), compute(100 * US)).1))
                > 500 * US
        };
        assert!((0..500).filter(meet).count() < 15);
    });
}

#[test]
fn cores_count_as_equal_if_the_system_hides_their_speeds() {
    simulate(Machine { shows_speeds: false, ..phone(FAST_CALLER) }, || {
        let (pool, call) = (Pool::new(0), even(Kind::Fixed, 8, MS));
        pool.mean(call, 0, 10);
        assert_eq!(items_by_core(&pool, call), [1; 8]);
    });
}

#[test]
fn a_call_that_has_become_cheap_does_not_wait_for_a_slow_core_to_look_again() {
    simulate(phone(FAST_CALLER), || {
        let pool = Pool::new(0);
        let call = |each| {
            time(|| pool.call(1, Kind::Dynamic, 8, |_, items| compute(each * items.len() as u64)))
        };
        (0..6).for_each(|_| _ = call(40 * MS));
        assert!((0..20).all(|_| call(100 * US) < 300 * US));
    });
}

#[test]
fn waiting_for_faster_threads_leaves_time_to_help_blocked_items() {
    for threads in [8, 9] {
        simulate(phone(FAST_CALLER), move || {
            let (pool, meeting) = (Pool::new(threads), Meeting::of(threads));
            (0..20).for_each(|_| pool.call(1, Kind::Fixed, threads, |_, _| compute(1300 * US)));
            let took = time(|| pool.call(1, Kind::Fixed, threads, |_, _| meeting.attend()));
            assert!(took < 10 * MS, "{took}");
        });
    }
}
