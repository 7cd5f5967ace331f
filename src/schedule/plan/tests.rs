//! The planner's decisions, on a made-up clock and a made-up machine.

use super::{Outcome, Planner};
use crate::sys::census::Census;
use crate::sys::clock::{MICROSECOND, MILLISECOND, Nanos};
use crate::sys::thread::Usage;

const THREADS: usize = 8;

struct Machine {
    planner: Planner,
    now: Nanos,
    /// What sharing adds to a call, and to the gap after it, where no timing of the call sees it.
    handover: Nanos,
    aftermath: Nanos,
    items_sleep: bool,
    /// How many rivals the helpers have reported, and whether they go on finding one.
    rivals: u32,
    crowd: Option<Crowd>,
    /// Every so many shared calls take a time slice longer.
    stall_interval: u64,
    shared_calls: u64,
    plans: u64,
}

/// Who has the other processors.
#[derive(Clone, Copy, PartialEq)]
enum Crowd {
    Host,
    OtherProcess,
    OtherCaller,
}

impl Machine {
    fn new(processors: usize, handover: Nanos, aftermath: Nanos) -> Self {
        let planner = Planner::new(processors, processors, false).unwrap();
        Self {
            planner,
            now: MILLISECOND,
            handover,
            aftermath,
            items_sleep: false,
            rivals: 0,
            crowd: None,
            stall_interval: u64::MAX,
            shared_calls: 0,
            plans: 0,
        }
    }

    /// Returns the call's width.
    fn call(&mut self, site: u64, cost: Nanos) -> usize {
        let key = site.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let start = self.now;
        if self.planner.take_unplanned(key) {
            self.now += cost;
            return 1;
        }
        let plan = self.planner.plan(key, 0, THREADS, self.rivals);
        self.plans += 1;
        if plan.wants_census {
            let processors = if self.crowd == Some(Crowd::OtherProcess) { 1 } else { 2 };
            let follows_another = self.crowd == Some(Crowd::OtherCaller);
            self.planner.note_census(
                &plan,
                Census {
                    at: start,
                    own: Usage { time: start, sleeps: 0 },
                    process_time: processors * start,
                    follows_another,
                },
            );
        }
        let is_shared = plan.width > 1;
        self.rivals += u32::from(self.crowd.is_some() && is_shared && plan.room > 1);
        self.shared_calls += u64::from(is_shared);
        let stalls = is_shared && self.shared_calls.is_multiple_of(self.stall_interval);
        self.now += cost / plan.width as Nanos + self.handover * Nanos::from(is_shared);
        self.now += 4 * MILLISECOND * Nanos::from(stalls);
        if plan.is_timed() {
            let outcome = Outcome {
                busy: is_shared.then_some((cost, cost / plan.width as Nanos)),
                rescued_by: None,
            };
            let slept = plan.probes_sleep.then_some(self.items_sleep);
            self.planner.learn(&plan, start..self.now, outcome, slept);
        }
        self.now += self.aftermath * Nanos::from(is_shared);
        plan.width
    }

    /// The time that calls of this cost take in the long run, in per cent of the serial time.
    fn percentage(&mut self, cost: Nanos) -> Nanos {
        let mut run = || {
            let (start, calls) = (self.now, 2000 * MILLISECOND / cost);
            (0..calls).for_each(|_| _ = self.call(cost, cost));
            (self.now - start) * 100 / (calls * cost)
        };
        run();
        run()
    }

    /// Runs a network for a while, then returns its mean time over the least that it could take.
    fn regret(&mut self, costs: &[Nanos]) -> f64 {
        let mut run = |inferences| {
            let start = self.now;
            for _ in 0..inferences {
                (1..).zip(costs).for_each(|(site, &cost)| _ = self.call(site, cost));
            }
            (self.now - start) as f64 / f64::from(inferences)
        };
        run(2000);
        let mean = run(2000);
        let best = |&cost: &Nanos| cost.min(cost / 2 + self.handover + self.aftermath);
        mean / costs.iter().map(best).sum::<Nanos>() as f64
    }
}

const NETWORK: [Nanos; 9] = [300, 1500, 1500, 3000, 3000, 6000, 12_000, 24_000, 48_000];

#[test]
fn an_unknown_call_is_shared_and_then_sized_by_its_cost() {
    let mut machine = Machine::new(4, 200, 0);
    for (site, cost, width) in [(1, 100, 1), (2, 6500, 2), (3, MILLISECOND, 4)] {
        assert_eq!(machine.call(site, cost), 4);
        assert_eq!(machine.call(site, cost), width);
    }
}

#[test]
fn a_site_that_turns_heavy_is_shared_within_one_sampling_interval() {
    let mut machine = Machine::new(2, 200, 0);
    (0..500).for_each(|_| _ = machine.call(1, 100));
    let serial_runs = (0..1000).take_while(|_| machine.call(1, MILLISECOND) == 1).count();
    assert!((1..=130).contains(&serial_runs), "{serial_runs}");
}

#[test]
fn calls_that_would_run_inline_are_seldom_planned_until_sharing_them_pays() {
    let mut machine = Machine::new(2, 200, 8000);
    machine.regret(&[3000]);
    assert!(machine.plans < 1000, "{} of 4000", machine.plans);
    machine.aftermath = 0;
    (0..50).for_each(|_| _ = machine.regret(&[3000]));
    assert!(machine.regret(&[3000]) < 1.02);
}

#[test]
fn one_slow_sample_changes_nothing() {
    let mut machine = Machine::new(2, 200, 0);
    machine.call(1, 100);
    machine.call(1, MILLISECOND);
    assert_eq!(machine.call(1, 100), 1);
}

#[test]
fn the_grain_follows_the_cost_of_sharing_as_it_drifts() {
    let mut machine = Machine::new(2, 0, 0);
    for (handover, aftermath) in [(200, 0), (1000, 8000), (200, 0), (30_000, 0), (2000, 0)] {
        (machine.handover, machine.aftermath) = (handover, aftermath);
        machine.regret(&NETWORK);
        let regret = machine.regret(&NETWORK);
        assert!(regret < 1.02, "{regret} with {handover} and {aftermath}");
    }
}

/// Another thread comes and goes on the same core, and sharing always pays.
#[test]
fn a_grain_that_met_a_fast_spell_does_not_win_by_it() {
    let (mut machine, mut rng) = (Machine::new(2, 200, 0), fastrand::Rng::with_seed(1));
    let (mut unshared, mut all) = (0, 0);
    for _spell in 0..4000 {
        let percentage = rng.u64(100..150);
        for _ in 0..rng.u32(2..20) {
            for (site, cost) in (1..).zip([10, 20, 40, 80, 160, 320].map(|n| n * MICROSECOND)) {
                unshared += cost * Nanos::from(machine.call(site, cost * percentage / 100) == 1);
                all += cost;
            }
        }
    }
    assert!(unshared < all / 50, "{} in 1000", unshared * 1000 / all);
}

/// A host's threads wake sooner after a shared call, as a helper has kept their processor awake.
#[test]
fn a_gap_that_sharing_shortens_does_not_count_against_it() {
    let mut machine = Machine::new(2, 200, 0);
    let is_shared = |_: &_| {
        let is_shared = machine.call(1, 40 * MICROSECOND) > 1;
        machine.now += if is_shared { 45 } else { 90 } * MICROSECOND;
        is_shared
    };
    assert!((0..5000).filter(is_shared).count() > 4900);
}

#[test]
fn items_that_sleep_get_every_thread_until_they_stop() {
    let mut machine = Machine::new(2, 200, 0);
    let mut wide_calls = |items_sleep| {
        machine.items_sleep = items_sleep;
        (0..2000).filter(|_| machine.call(1, 500 * MICROSECOND) == THREADS).count()
    };
    assert_eq!(wide_calls(false), 0);
    assert!(wide_calls(true) > 1800);
    assert!(wide_calls(false) <= 1024);
    assert_eq!(wide_calls(false), 0);
}

#[test]
fn a_rescued_site_is_shared_next_time() {
    let mut machine = Machine::new(2, 200, 0);
    for (threads, width) in [(2, 2), (4, THREADS)] {
        (0..10).for_each(|_| _ = machine.call(1, 100));
        machine.planner.note_rescue(0x9e37_79b9_7f4a_7c15, threads);
        assert_eq!(machine.call(1, 100), width);
    }
}

#[test]
fn a_large_network_is_remembered() {
    let mut machine = Machine::new(2, 200, 0);
    let mut shared = || (1..=500).filter(|&site| machine.call(site, 100) > 1).count();
    assert_eq!(shared(), 500);
    assert!(shared() < 50);
}

#[test]
fn helpers_visit_only_beside_a_host_and_only_for_calls_that_pay() {
    use Crowd::{Host, OtherCaller, OtherProcess};
    for (crowd, cost, expected) in
        [(Host, 100, 55), (Host, 20, 100), (OtherProcess, 100, 100), (OtherCaller, 100, 100)]
    {
        let mut machine = Machine { crowd: Some(crowd), ..Machine::new(2, 5 * MICROSECOND, 0) };
        assert!(machine.percentage(cost * MICROSECOND).abs_diff(expected) <= 1);
    }
}

#[test]
fn threads_that_stall_are_barred_only_while_they_cost_more_than_they_save() {
    let visited = Machine { crowd: Some(Crowd::Host), ..Machine::new(2, 0, 0) };
    let hosted = Machine { planner: Planner::new(2, 2, true).unwrap(), ..Machine::new(2, 0, 0) };
    for mut machine in [visited, hosted] {
        for (stall_interval, most) in [(400, 62), (10, 103), (400, 62)] {
            machine.stall_interval = stall_interval;
            let percentage = machine.percentage(200 * MICROSECOND);
            assert!(percentage <= most, "{percentage} with a stall in {stall_interval}");
        }
    }
}

#[test]
fn a_call_that_is_heavier_than_it_was_does_not_bar_the_host() {
    let mut machine =
        Machine { planner: Planner::new(2, 2, true).unwrap(), ..Machine::new(2, 0, 0) };
    (0..10).for_each(|_| _ = machine.call(1, 200 * MICROSECOND));
    assert!((0..50).all(|_| machine.call(1, 20 * MILLISECOND) == 2));
}
