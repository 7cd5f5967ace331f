//! What loom leaves out: sleeping threads, timers, and a bound on stale reads.
//!
//! Loom runs all its threads on one real thread, so this state is plain, and orders nothing.

use loom::thread::{self, Thread};
use std::cell::RefCell;
use std::io::{self, Write};
use std::panic::{self, PanicHookInfo};
use std::sync::Once;
use std::{env, process};

/// With every thread asleep this often, the timers are only waking threads that cannot help.
const MOST_TIMEOUTS: usize = 40;

/// The machine that a model runs on, and how far it is explored.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub processors: usize,
    pub preemptions: usize,
    /// How many loads of one run may return a value that has been overwritten.
    pub stale_reads: usize,
    /// Up to this many of a run's first sleeps end at once. Any other ends only by a wake-up or,
    /// if it has a timer, when no thread is left running.
    pub early_wakes: usize,
}

struct Sleeper {
    key: usize,
    has_timer: bool,
    thread: Thread,
}

#[derive(Default)]
pub struct World {
    pub processors: usize,
    pub stale_reads: usize,
    pub generation: u32,
    /// Whether the system refuses to start threads.
    pub refuses_threads: bool,
    early_wakes: usize,
    timeouts: usize,
    started: usize,
    running: usize,
    sleepers: Vec<Sleeper>,
}

thread_local!(static WORLD: RefCell<World> = RefCell::default());

pub fn with<R>(action: impl FnOnce(&mut World) -> R) -> R {
    WORLD.with_borrow_mut(action)
}

/// Runs `model` under every schedule within the bounds. `MORE_PREEMPTIONS=n` and
/// `MORE_STALE_READS=n` widen them.
pub fn explore(bounds: Bounds, model: impl Fn() + Copy + Send + Sync + 'static) {
    static HOOK: Once = Once::new();
    // Once, because loom's coroutines wrap the hook to hide the panics with which they end.
    HOOK.call_once(|| panic::set_hook(Box::new(report)));
    let more = |name| env::var(name).map_or(0, |n| n.trim().parse::<usize>().expect(name));
    let preemptions = bounds.preemptions + more("MORE_PREEMPTIONS");
    let (processors, stale_reads) =
        (bounds.processors, bounds.stale_reads + more("MORE_STALE_READS"));
    thread_local!(static RUNS: RefCell<u64> = RefCell::default());
    for early_wakes in 0..=bounds.early_wakes {
        let mut builder = loom::model::Builder::new();
        (builder.preemption_bound, builder.max_branches) = (Some(preemptions), 5000);
        builder.check(move || {
            let fresh = World::default();
            WORLD.set(World { processors, stale_reads, early_wakes, running: 1, ..fresh });
            crate::sys::loan::forget_all();
            model();
            RUNS.with_borrow_mut(|runs| *runs += 1);
        });
    }
    println!("{} runs", RUNS.take());
}

/// Unwinding from a failure would run loom's objects in a broken state, and hide the message.
fn report(failure: &PanicHookInfo) {
    let name = std::thread::current();
    let _ = writeln!(io::stderr(), "model {} {failure}", name.name().unwrap_or_default());
    process::exit(crate::weakening::CAUGHT);
}

/// Runs `prologue` under one schedule only.
pub fn unexplored<R>(prologue: impl FnOnce() -> R) -> R {
    let budgets = with(|world| (world.stale_reads, world.early_wakes));
    with(|world| (world.stale_reads, world.early_wakes) = (0, 0));
    loom::stop_exploring();
    let result = prologue();
    loom::explore();
    with(|world| (world.stale_reads, world.early_wakes) = budgets);
    result
}

/// Like [`block`], but may end early.
pub fn sleep(key: usize, has_timer: bool) {
    if with(|world| world.early_wakes.checked_sub(1).map(|left| world.early_wakes = left)).is_none()
    {
        block(key, has_timer);
    }
}

/// Until [`wake`] with the same key, or the timer.
pub fn block(key: usize, has_timer: bool) {
    let thread = thread::current();
    with(|world| world.sleepers.push(Sleeper { key, has_timer, thread }));
    stop_running();
    // If our own timer has just fired, this returns at once.
    thread::park();
}

pub fn wake(key: usize) {
    with(|world| {
        for sleeper in world.sleepers.extract_if(.., |sleeper| sleeper.key == key) {
            world.running += 1;
            sleeper.thread.unpark();
        }
    });
}

/// A number for a new thread, which counts as running.
pub fn start_running() -> usize {
    with(|world| {
        world.running += 1;
        world.started += 1;
        world.started
    })
}

/// If this was the last thread running, the oldest timer fires.
pub fn stop_running() {
    with(|world| {
        world.running -= 1;
        if world.running == 0 {
            let first = world.sleepers.iter().position(|sleeper| sleeper.has_timer);
            world.sleepers.remove(first.expect("hangs: every thread sleeps")).thread.unpark();
            (world.running, world.timeouts) = (1, world.timeouts + 1);
            assert!(world.timeouts <= MOST_TIMEOUTS, "hangs: timers fire, but nothing moves");
        }
    });
}
