//! The threads of a host's blocking loop.

use crate::fixture::{ALL_THREE_MEET, Call, Pool, dynamic, fixed};
use crate::{PAIR, TRIO};
use pthreadpool_model::helpers::Supply;
use pthreadpool_model::schedule::HostLoop;
use pthreadpool_model::sys::thread::Thread;
use pthreadpool_model::world::explore;
use std::cell::Cell;
use std::rc::Rc;
use std::{mem, panic};

/// Runs its first `elsewhere` tasks on new threads, then `meanwhile`, then the others.
struct Host {
    elsewhere: usize,
    meanwhile: Box<dyn Fn()>,
}

// SAFETY: loom runs all its threads on one real thread.
unsafe impl Send for Host {}

impl HostLoop for Host {
    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        // SAFETY: the threads are joined before this returns or unwinds.
        let task = unsafe { mem::transmute::<&dyn Fn(usize), &'static dyn Fn(usize)>(task) };
        let _threads: Vec<_> =
            (0..self.elsewhere).map(|index| Thread::spawn(0, move || task(index))).collect();
        (self.meanwhile)();
        (self.elsewhere..count).for_each(task);
    }
}

fn on_host(
    threads: usize, elsewhere: usize, meanwhile: impl Fn(Pool) + 'static, model: impl FnOnce(Pool),
) {
    let own = Rc::new(Cell::new(None));
    let found = own.clone();
    let host = Host { elsewhere, meanwhile: Box::new(move || meanwhile(found.get().unwrap())) };
    let pool = Pool::on(threads, Supply::Loop(Box::new(host)));
    own.set(Some(pool));
    model(pool);
    pool.destroy();
}

#[test]
fn a_hosts_tasks_share_and_steal() {
    for call in [fixed(1, 4), dynamic(1, 4)] {
        explore(PAIR, move || on_host(2, 1, |_| {}, |pool| pool.call(call)));
    }
}

#[test]
fn one_item_for_each_thread_can_wait_for_the_others() {
    explore(TRIO, || {
        on_host(3, 2, |_| {}, |pool| pool.call(Call { waits: ALL_THREE_MEET, ..fixed(1, 3) }));
    });
}

/// The task on the other thread has id 0 too, before, during or after the stranger's call.
#[test]
fn a_stranger_on_the_callers_thread_uses_id_0_alone() {
    for call in [fixed(1, 3), dynamic(1, 3)] {
        explore(PAIR, move || {
            on_host(2, 1, |pool| pool.call(dynamic(2, 2)), |pool| pool.call(call));
        });
    }
}

#[test]
fn a_stranger_waits_for_a_rival() {
    explore(PAIR, || {
        let wait_for_rival = |pool: Pool| drop(pool.spawn(|pool| pool.call(dynamic(2, 2))));
        on_host(2, 1, wait_for_rival, |pool| pool.call(fixed(1, 2)));
    });
}

#[test]
fn a_host_that_throws_leaves_no_item_for_the_next_call() {
    explore(PAIR, || {
        let throws = Cell::new(true);
        let throw_once = move |_| {
            if throws.take() {
                panic::resume_unwind(Box::new(()));
            }
        };
        on_host(2, 0, throw_once, |pool| {
            pool.call(fixed(1, 4));
            pool.call(fixed(2, 2));
        });
    });
}
