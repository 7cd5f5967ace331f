//! On a host's blocking loop.

use pthreadpool_sim::client::{Kind, Pool};
use pthreadpool_sim::helpers::Supply;
use pthreadpool_sim::machine::Machine;
use pthreadpool_sim::schedule::HostLoop;
use pthreadpool_sim::world::simulate;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

struct Forgiving;

impl HostLoop for Forgiving {
    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(|index| _ = panic::catch_unwind(AssertUnwindSafe(|| task(index))));
    }
}

#[test]
fn items_that_a_task_had_stolen_when_it_threw_run_in_no_later_call() {
    simulate(Machine::of(2), || {
        let (pool, runs) = (Pool::on(2, Supply::Loop(Box::new(Forgiving))), AtomicUsize::new(0));
        pool.call(1, Kind::Fixed, 100, |_, items| {
            if [0, 25].contains(&items.start) {
                panic::resume_unwind(Box::new(()));
            }
        });
        pool.call(2, Kind::Fixed, 100, |_, _| _ = runs.fetch_add(1, Relaxed));
        assert_eq!(runs.into_inner(), 100);
    });
}
