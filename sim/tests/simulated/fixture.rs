//! Calls that tell what the threads did.

use pthreadpool_sim::client::{Even, Kind, Pool};
use pthreadpool_sim::machine::Picos;
use pthreadpool_sim::world;
use std::ptr;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

pub const KINDS: [Kind; 2] = [Kind::Fixed, Kind::Dynamic];

pub fn even(kind: Kind, items: usize, work: Picos) -> Even {
    Even { kind, items, work }
}

/// How many items ran on each core.
pub fn items_by_core(pool: &Pool, call: Even) -> Vec<usize> {
    let counts = Mutex::new(vec![0; world::machine(|machine| machine.speeds.len())]);
    pool.call(call.work as usize, call.kind, call.items, |_, items| {
        counts.lock().unwrap()[world::core()] += items.len();
        call.compute(items.len());
    });
    counts.into_inner().unwrap()
}

pub fn cores_used(pool: &Pool, call: Even) -> usize {
    items_by_core(pool, call).iter().filter(|&&items| items != 0).count()
}

/// Holds threads until this many have come.
pub struct Meeting(AtomicUsize);

impl Meeting {
    pub fn of(threads: usize) -> Self {
        Self(AtomicUsize::new(threads))
    }

    pub fn attend(&self) {
        let key = ptr::from_ref(self).addr();
        if self.0.fetch_sub(1, Relaxed) == 1 {
            world::wake(key);
        }
        while self.0.load(Relaxed) != 0 {
            world::block(key, None);
        }
    }
}

pub fn time(action: impl FnOnce()) -> Picos {
    let start = world::now();
    action();
    world::now() - start
}
