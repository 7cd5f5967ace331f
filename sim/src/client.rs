//! Calling a pool in a simulation, and timing that.

use crate::classic::Classic;
use crate::grid::{Grid, Tile};
use crate::helpers::Supply;
use crate::machine::Picos;
use crate::observe::Code;
use crate::pool::{self, Core, Flags, Identity, Setup};
use crate::world;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Fixed,
    Dynamic,
}

/// A call whose items all cost the same. Calls that differ are different sites.
#[derive(Clone, Copy, Debug)]
pub struct Even {
    pub kind: Kind,
    pub items: usize,
    /// Of all items, at full speed.
    pub work: Picos,
}

impl Even {
    pub fn compute(&self, items: usize) {
        world::compute(self.work * items as Picos / self.items as Picos);
    }
}

pub struct Pool(Box<Core>);

impl Pool {
    pub fn new(threads: usize) -> Self {
        Self::on(threads, Supply::Own)
    }

    pub fn on(threads: usize, supply: Supply) -> Self {
        Self::with(threads, supply, Setup::default())
    }

    pub fn with(threads: usize, supply: Supply, setup: Setup) -> Self {
        Self(Core::create(threads, supply, setup).expect("a pool"))
    }

    pub fn core(&self) -> &Core {
        &self.0
    }

    /// Calls `task(thread, items)`.
    pub fn call(
        &self, site: usize, kind: Kind, items: usize, task: impl Fn(usize, Range<usize>) + Sync,
    ) {
        let grid = Grid::new([items], [1]).expect("a grid").expect("an item");
        let run = match kind {
            Kind::Fixed => pool::run::<1, 1, false>,
            Kind::Dynamic => pool::run::<1, 1, true>,
        };
        let identity = Identity { code: Code::Function(site), data: kind as usize, guess: None };
        let task = &task;
        run(Some(&self.0), grid, identity, Flags::default(), |thread, tile: Tile<1>| {
            task(thread, tile.range(0));
            true
        });
    }
}

pub trait Contender {
    fn run(&self, call: Even);

    fn time(&self, call: Even) -> Picos {
        let start = world::now();
        self.run(call);
        world::compute(0);
        world::now() - start
    }

    /// The mean time of a call, over at least this long and this many.
    fn mean(&self, call: Even, length: Picos, least_calls: Picos) -> Picos {
        let (mut sum, mut calls) = (0, 0);
        while sum < length || calls < least_calls {
            (sum, calls) = (sum + self.time(call), calls + 1);
        }
        sum / calls
    }
}

impl Contender for Pool {
    fn run(&self, call: Even) {
        self.call(call.work as usize, call.kind, call.items, |_, items| call.compute(items.len()));
    }
}

impl Contender for Classic {
    fn run(&self, call: Even) {
        self.run(call.items, &|_| call.compute(1));
    }
}
