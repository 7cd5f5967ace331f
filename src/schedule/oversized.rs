//! Calls of more items than a share can number.
//!
//! They run as a job of one lane for each thread. A lane drains its own part of the range, then
//! the other parts, so a blocked item still holds up nothing.

use super::team::Share;
use super::unwind::guarded;
use super::work::{Room, Work};
use crate::grid::even_part;
use crate::sys::memory::{OutOfMemory, try_slice};
use crate::sys::sync::{AtomicBool, AtomicUsize, CachePadded, Relaxed};
use std::iter;
use std::ops::Range;

/// Gives `run` the lanes to run in place of `work`. If memory is out, runs `work` serially.
#[cold]
#[inline(never)]
pub fn with_lanes<R: Default>(
    work: &dyn Work, dynamic: bool, threads: usize, run: impl FnOnce(&dyn Work) -> R,
) -> R {
    match Oversized::new(work, dynamic, threads) {
        Ok(lanes) => run(&lanes),
        Err(OutOfMemory) => {
            work.run_all(0);
            R::default()
        }
    }
}

struct Oversized<'a> {
    work: &'a dyn Work,
    dynamic: bool,
    parts: Box<[CachePadded<Part>]>,
    abandoned: AtomicBool,
}

struct Part {
    next: AtomicUsize,
    end: usize,
}

impl<'a> Oversized<'a> {
    fn new(work: &'a dyn Work, dynamic: bool, lanes: usize) -> Result<Self, OutOfMemory> {
        let items = work.items();
        let parts = try_slice(lanes, |lane| {
            let Range { start, end } = even_part(items, lanes, lane);
            CachePadded::new(Part { next: AtomicUsize::new(start), end })
        })?;
        Ok(Self { work, dynamic, parts, abandoned: AtomicBool::new(false) })
    }

    fn claim(&self, part: &Part) -> Option<Range<usize>> {
        let after =
            |next: usize| next + if self.dynamic { (part.end - next).div_ceil(2) } else { 1 };
        // Relaxed: the word only hands out numbers; the job orders the items' data.
        let claimed =
            part.next.try_update(Relaxed, Relaxed, |next| (next < part.end).then(|| after(next)));
        claimed.ok().map(|first| first..after(first))
    }

    /// False if the lane stopped early, in which case all do.
    fn run_lane(&self, thread: usize, lane: usize) -> bool {
        // Relaxed, here and below: the flag only saves work.
        let abandon = || self.abandoned.store(true, Relaxed);
        let run = |items| {
            !self.abandoned.load(Relaxed) && self.work.run_span(thread, items, 1, &self.abandoned)
        };
        let mut parts = self.parts[lane..].iter().chain(&self.parts[..lane]);
        let finished =
            guarded(abandon, || parts.all(|part| iter::from_fn(|| self.claim(part)).all(run)));
        if !finished {
            abandon();
        }
        finished
    }
}

// One lane leaves nothing for the others, so each method runs only its first.
impl Work for Oversized<'_> {
    fn items(&self) -> usize {
        self.parts.len()
    }

    fn shape(&self) -> (&[usize], &[usize]) {
        self.work.shape()
    }

    fn bands(&self, _threads: usize) -> usize {
        1
    }

    fn copy_to<'a>(&'a self, _room: &'a mut Room) -> &'a dyn Work {
        self
    }

    fn run_all(&self, thread: usize) {
        self.run_lane(thread, 0);
    }

    fn run_span(&self, thread: usize, lanes: Range<usize>, _: usize, _: &AtomicBool) -> bool {
        self.run_lane(thread, lanes.start)
    }

    fn run_share(&self, thread: usize, first: usize, share: &Share) -> bool {
        let finished = self.run_lane(thread, first);
        share.discard();
        finished
    }
}
