//! Random programs on random machines, with random delays at every step, for 3 to 128 threads.
//!
//! `SEED=n` starts at another seed, and `SEEDS=n` runs more of them.

use crate::fixture::{KINDS, Meeting};
use fastrand::Rng;
use pthreadpool_sim::client::{Kind, Pool};
use pthreadpool_sim::helpers::{Executor, Supply};
use pthreadpool_sim::machine::{FULL_SPEED, MS, Machine, NS};
use pthreadpool_sim::schedule::HostLoop;
use pthreadpool_sim::sys::sync::Arc;
use pthreadpool_sim::sys::thread::Thread;
use pthreadpool_sim::world::{self, compute, simulate};
use rayon::prelude::*;
use std::ffi::{c_int, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::{array, env, mem, ptr};

const CALLS: usize = 30;

/// An executor and a blocking loop that start a thread for each task.
struct Host;

impl HostLoop for Host {
    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        // SAFETY: the threads are joined before this returns.
        let task: &'static dyn Fn(usize) = unsafe { mem::transmute(task as &dyn Fn(usize)) };
        let _threads: Vec<_> =
            (1..count).map(|index| Thread::spawn(0, move || task(index))).collect();
        task(0);
    }

    fn promises_progress(&self) -> bool {
        true
    }
}

fn executor() -> Executor {
    extern "C-unwind" fn count(_: *mut c_void) -> c_int {
        c_int::MAX
    }
    extern "C-unwind" fn schedule(
        _: *mut c_void, ticket: *mut c_void, task: Option<unsafe extern "C" fn(*mut c_void)>,
    ) {
        // SAFETY: it runs once.
        world::spawn(move || unsafe { task.unwrap()(ticket) });
    }
    // SAFETY: any thread may call both.
    unsafe { Executor::new(count, schedule, ptr::null_mut()) }
}

/// From 1 to `most`, with each power of two about as likely.
fn spread(rng: &mut Rng, most: usize) -> usize {
    (most as f64 + 1.0).powf(rng.f64()) as usize
}

struct Program {
    pool: Pool,
    /// Which ids running tasks hold.
    ids: [AtomicBool; 128],
    may_throw: bool,
}

impl Program {
    /// A site's shape and usual cost depend on its number alone, so that the pool learns them.
    fn call(&self, site: u64, rng: &mut Rng) {
        let (mut sites, threads) = (Rng::with_seed(site), self.pool.core().threads());
        let (kind, items) = (KINDS[sites.usize(..2)], 1 + spread(&mut sites, 600));
        let usual = spread(&mut sites, 20_000) as u64 * NS;
        let cost = if rng.u8(..8) == 0 { 50 * usual } else { usual };
        let (throws, nests) = (self.may_throw && rng.u8(..12) == 0, rng.u8(..12) == 0);
        let mut waiters: Vec<_> = (0..items).collect();
        rng.shuffle(&mut waiters);
        let meets = kind == Kind::Fixed && !throws && rng.u8(..3) == 0;
        waiters.truncate(if meets { threads.min(spread(rng, 4 * threads)) } else { 0 });

        let (meeting, caller) = (Meeting::of(waiters.len()), world::current());
        let runs: Vec<_> = (0..items).map(|_| AtomicUsize::new(0)).collect();
        let is_over = AtomicBool::new(false);
        let run_item = |thread: usize, item: usize| {
            if throws && world::current() == caller {
                panic::resume_unwind(Box::new(()));
            }
            assert!(thread < threads && !self.ids[thread].swap(true, Relaxed), "id {thread}");
            if waiters.contains(&item) {
                meeting.attend();
            }
            if nests {
                self.pool.call(0, kind, 2, |inner, _| assert_eq!(inner, thread));
            }
            compute(cost * (item as u64 % 3));
            runs[item].fetch_add(1, Relaxed);
            assert!(!is_over.load(Relaxed), "item {item} outlasts its call");
            self.ids[thread].store(false, Relaxed);
        };
        let task =
            |thread, items: std::ops::Range<usize>| items.for_each(|item| run_item(thread, item));
        let call = AssertUnwindSafe(|| self.pool.call(site as usize, kind, items, task));
        let threw = panic::catch_unwind(call).is_err_and(|payload| {
            assert!(payload.is::<()>(), "the caller failed");
            true
        });
        is_over.store(true, Relaxed);
        let is_right =
            |runs: &AtomicUsize| runs.load(Relaxed) == 1 || threw && runs.load(Relaxed) == 0;
        assert!(runs.iter().all(is_right), "{runs:?}");
    }

    fn run(&self, seed: u64, is_alone: bool) {
        let mut rng = Rng::with_seed(seed);
        for _ in 0..CALLS {
            self.call(8 * seed + rng.u64(1..5), &mut rng);
            match rng.u8(..12) {
                0 => compute(rng.u64(..MS)),
                1 => compute(rng.u64(..80 * MS)),
                2 if is_alone => _ = self.pool.core().set_threads(rng.usize(..200)),
                3 => {
                    let cores = world::machine(|machine| machine.speeds.len());
                    let cores = [(); 2].map(|()| rng.usize(..cores));
                    world::after(rng.u64(..MS / 10), move || world::exchange(cores));
                }
                _ => {}
            }
        }
    }
}

fn run(seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let threads = [3, 9, 128].get(seed as usize % 16).copied().unwrap_or(2 + spread(&mut rng, 126));
    let cores = if rng.bool() { threads } else { rng.usize(1..=128) };
    let slowest = if rng.bool() { FULL_SPEED } else { FULL_SPEED / 8 };
    let machine = Machine {
        chaos: Some(seed),
        // Delays look like rivals, and would keep most calls narrow.
        imposed_width: rng.bool().then(|| threads.min(cores)),
        ..Machine::with_speeds((0..cores).map(|_| rng.u32(slowest..=FULL_SPEED)).collect())
    };
    simulate(machine, move || {
        let (supply, may_throw) = match rng.u8(..6) {
            0 => (Supply::Loop(Box::new(Host)), false),
            1 => (Supply::Executor(executor()), true),
            _ => (Supply::Own, true),
        };
        let ids = array::from_fn(|_| AtomicBool::new(false));
        let program = Arc::new(Program { pool: Pool::on(threads, supply), ids, may_throw });
        let rivals = program.clone();
        let rival =
            (rng.u8(..4) == 0).then(|| Thread::spawn(0, move || rivals.run(!seed >> 8, false)));
        program.run(seed, rival.is_none());
    });
}

#[test]
fn every_item_runs_once_under_an_id_of_its_own_and_nothing_hangs() {
    let setting =
        |name, usual| env::var(name).map_or(usual, |n| n.trim().parse::<u64>().expect(name));
    let first = setting("SEED", 0);
    let fails = |&seed: &u64| panic::catch_unwind(|| run(seed)).is_err();
    assert_eq!((first..first + setting("SEEDS", 400)).into_par_iter().find_any(fails), None);
}
