//! Which cores hold each cache line, and how long it takes to get one.
//!
//! A line makes one transfer at a time. A load or a read-modify-write waits for its line. A store or
//! a prefetch does not, so a few of those overlap.

use crate::machine::{Machine, Picos};
use rustc_hash::FxHashMap;

pub const LINE: usize = 64;
/// How many transfers one core can have under way.
const OVERLAP: usize = 8;

/// One bit for each core.
pub type Cores = u128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Load,
    Prefetch,
    Store,
    Swap,
}

#[derive(Default)]
struct Line {
    holders: Cores,
    free_at: Picos,
    writers: Cores,
}

struct Transfer {
    line: usize,
    end: Picos,
    is_write: bool,
}

pub struct Effect {
    /// When the core may go on.
    pub end: Picos,
    /// The cores that lose the line, and when they notice.
    pub losers: (Cores, Picos),
}

pub struct Caches {
    lines: FxHashMap<usize, Line>,
    under_way: Vec<Vec<Transfer>>,
    cluster: usize,
    near: Picos,
    far: Picos,
}

impl Caches {
    pub fn new(machine: &Machine) -> Self {
        Self {
            lines: FxHashMap::default(),
            under_way: machine.speeds.iter().map(|_| Vec::new()).collect(),
            cluster: machine.cluster,
            near: machine.costs.near,
            far: machine.costs.far,
        }
    }

    pub fn holds(&self, core: usize, line: usize) -> bool {
        self.lines.get(&line).is_some_and(|line| line.holders >> core & 1 != 0)
    }

    /// For freed memory, so that no run depends on what the allocator reuses.
    pub fn forget(&mut self, line: usize) {
        self.lines.remove(&line);
    }

    /// The most cores that have written one line since this was last asked.
    pub fn take_most_writers(&mut self) -> u32 {
        let take = |line: &mut Line| std::mem::take(&mut line.writers).count_ones();
        self.lines.values_mut().map(take).max().unwrap_or(0)
    }

    /// When all the core's stores will have their lines.
    pub fn stores_end(&self, core: usize, now: Picos) -> Picos {
        let stores = self.under_way[core].iter().filter(|transfer| transfer.is_write);
        stores.map(|transfer| transfer.end).fold(now, Picos::max)
    }

    pub fn access(&mut self, core: usize, number: usize, access: Access, now: Picos) -> Effect {
        let (own, is_write) = (1 << core, matches!(access, Access::Store | Access::Swap));
        let mut start = if access == Access::Swap { self.stores_end(core, now) } else { now };
        let cluster = Cores::MAX >> (128 - self.cluster) << (core - core % self.cluster);
        let under_way = &mut self.under_way[core];
        under_way.retain(|transfer| transfer.end > now);
        let line = self.lines.entry(number).or_insert(Line { holders: own, ..Line::default() });
        let others = line.holders & !own;
        let coming = under_way.iter().rfind(|transfer| transfer.line == number);
        let arrival = match coming {
            Some(transfer) if transfer.is_write || !is_write && line.holders & own != 0 => {
                transfer.end
            }
            _ if line.holders & own != 0 && (!is_write || others == 0) => {
                coming.map_or(now, |transfer| transfer.end)
            }
            _ => {
                if under_way.len() >= OVERLAP {
                    start = start.max(under_way.remove(0).end);
                }
                let is_near = if is_write { others & !cluster == 0 } else { others & cluster != 0 };
                line.free_at = line.free_at.max(start) + if is_near { self.near } else { self.far };
                under_way.push(Transfer { line: number, end: line.free_at, is_write });
                line.free_at
            }
        };
        line.holders = if is_write { own } else { line.holders | own };
        line.writers |= if is_write { own } else { 0 };
        let waits = matches!(access, Access::Load | Access::Swap);
        Effect {
            end: if waits { arrival.max(start) } else { start },
            losers: (if is_write { others } else { 0 }, arrival),
        }
    }
}
