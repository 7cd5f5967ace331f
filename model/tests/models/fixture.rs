//! Pools, and calls that check every promise about items, ids and visibility.

use loom::cell::UnsafeCell;
use pthreadpool_model::grid::{Grid, Tile};
use pthreadpool_model::helpers::Supply;
use pthreadpool_model::observe::Code;
use pthreadpool_model::pool::{self, Core, Flags, Identity, Setup};
use pthreadpool_model::sys::clock::{self, Nanos};
use pthreadpool_model::sys::sync::{AtomicU32, Relaxed};
use pthreadpool_model::sys::thread::{self, Thread};
use pthreadpool_model::world;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

/// Plain memory, on which loom reports any two accesses that nothing orders.
#[derive(Default)]
struct Plain(UnsafeCell<usize>);

// SAFETY: loom checks each access.
unsafe impl Sync for Plain {}

impl Plain {
    fn get(&self) -> usize {
        // SAFETY: as above.
        self.0.with(|value| unsafe { *value })
    }

    fn increment(&self) {
        // SAFETY: as above.
        self.0.with_mut(|value| unsafe { *value += 1 });
    }
}

/// Lets threads wait for something to have happened.
#[derive(Default)]
pub struct Event(AtomicU32);

impl Event {
    pub fn set(&self) {
        self.0.swap(1, Relaxed);
        world::wake(ptr::from_ref(self).addr());
    }

    pub fn wait(&self) {
        if self.0.newest(Relaxed) == 0 {
            world::block(ptr::from_ref(self).addr(), false);
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Call<'a> {
    pub items: usize,
    pub dynamic: bool,
    /// A pool shares its first call at a site, and runs later ones inline unless they cost enough.
    pub site: usize,
    pub item_cost: Nanos,
    /// Pairs of an item and another, for whose start it waits.
    pub waits: &'a [(usize, usize)],
    /// Whether the first item that the caller runs throws.
    pub throws: bool,
    pub stop_spinning: bool,
    /// Set when an item starts.
    pub announces: Option<&'a Event>,
}

pub const ALL_THREE_MEET: &[(usize, usize)] = &[(0, 1), (0, 2), (1, 2), (1, 0), (2, 0), (2, 1)];

pub fn fixed<'a>(site: usize, items: usize) -> Call<'a> {
    Call { site, items, ..Call::default() }
}

pub fn dynamic<'a>(site: usize, items: usize) -> Call<'a> {
    Call { dynamic: true, ..fixed(site, items) }
}

/// Copies share the pool, which lasts until `destroy`.
#[derive(Clone, Copy)]
pub struct Pool {
    core: *mut Core,
    /// What a client would index by thread id.
    scratch: *mut [Plain; 4],
}

impl Pool {
    pub fn new(threads: usize) -> Self {
        Self::on(threads, Supply::Own)
    }

    pub fn on(threads: usize, supply: Supply) -> Self {
        Self::with(threads, supply, Setup::default())
    }

    pub fn with(threads: usize, supply: Supply, setup: Setup) -> Self {
        let core = Box::into_raw(Core::create(threads, supply, setup).unwrap());
        Self { core, scratch: Box::into_raw(Box::default()) }
    }

    pub fn core(&self) -> &Core {
        // SAFETY: no model uses a pool after `destroy`.
        unsafe { &*self.core }
    }

    pub fn destroy(self) {
        // SAFETY: both came from boxes, and no model starts a call after this.
        let scratch = unsafe {
            Core::destroy(self.core);
            Box::from_raw(self.scratch)
        };
        scratch.iter().for_each(Plain::increment);
    }

    /// Starts a thread that uses the pool.
    pub fn spawn(self, main: impl FnOnce(Self) + 'static) -> Thread {
        Thread::spawn(0, move || main(self)).unwrap()
    }

    /// Makes the first call at a site, so that the pool knows its cost, without starting a thread.
    pub fn teach(&self, call: Call) {
        world::with(|world| world.refuses_threads = true);
        world::unexplored(|| self.call(call));
        world::with(|world| world.refuses_threads = false);
        clock::advance(clock::SECOND);
    }

    pub fn call(&self, call: Call) {
        let (input, caller) = (Plain::default(), thread::number());
        let runs: Vec<_> = (0..call.items).map(|_| Plain::default()).collect();
        let started: Vec<_> = call.waits.iter().map(|_| Event::default()).collect();
        // SAFETY: as in `core`.
        let (core, scratch) = (self.core(), unsafe { &*self.scratch });
        let run_item = |thread: usize, item: usize| {
            call.announces.inspect(|event| event.set());
            assert!(input.get() == 0 && thread < core.threads());
            let waits = || call.waits.iter().zip(&started);
            waits().filter(|(pair, _)| pair.1 == item).for_each(|(_, start)| start.set());
            waits().filter(|(pair, _)| pair.0 == item).for_each(|(_, start)| start.wait());
            scratch[thread].increment();
            runs[item].increment();
            clock::advance(call.item_cost);
            if call.throws && thread::number() == caller {
                panic::resume_unwind(Box::new(()));
            }
        };
        let task = |thread, tile: Tile<1>| {
            tile.range(0).for_each(|item| run_item(thread, item));
            true
        };
        let grid = Grid::new([call.items], [1]).unwrap().unwrap();
        let flags = Flags { stop_spinning: call.stop_spinning, ..Flags::default() };
        let run = if call.dynamic { pool::run::<1, 1, true> } else { pool::run::<1, 1, false> };
        let threw = panic::catch_unwind(AssertUnwindSafe(|| {
            let identity = Identity { code: Code::Function(call.site), data: 0, guess: None };
            run(Some(core), grid, identity, flags, task);
        }));
        input.increment();
        for (item, runs) in runs.iter().enumerate() {
            let runs = runs.get();
            assert!(runs == 1 || runs == 0 && threw.is_err(), "item {item} ran {runs} times");
        }
    }
}
