//! Calls of more items than a share can number.
//!
//! They run as a job of one lane for each thread. A lane drains its own part of the range, then
//! the other parts, so a blocked item still holds up nothing.

use super::team::Share;
use super::work::{Room, Work};
use crate::sys::memory::{OutOfMemory, try_slice};
use crate::sys::sync::{AtomicUsize, CachePadded, Relaxed};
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
}

struct Part {
    next: AtomicUsize,
    end: usize,
}

impl<'a> Oversized<'a> {
    fn new(work: &'a dyn Work, dynamic: bool, lanes: usize) -> Result<Self, OutOfMemory> {
        let items = work.items();
        let parts = try_slice(lanes, |lane| {
            let Range { start, end } = crate::grid::even_part(items, lanes, lane);
            CachePadded::new(Part { next: AtomicUsize::new(start), end })
        })?;
        Ok(Self { work, dynamic, parts })
    }

    fn claim(&self, part: &Part) -> Option<Range<usize>> {
        let after =
            |next: usize| next + if self.dynamic { (part.end - next).div_ceil(2) } else { 1 };
        // Relaxed: the word only hands out numbers; the job orders the items' data.
        let claimed =
            part.next.fetch_update(Relaxed, Relaxed, |next| (next < part.end).then(|| after(next)));
        claimed.ok().map(|first| first..after(first))
    }

    fn run_lane(&self, thread: usize, lane: usize) {
        /// Makes the other lanes stop if a task unwinds. Otherwise nothing is left to skip.
        struct SkipRest<'a>(&'a [CachePadded<Part>]);
        impl Drop for SkipRest<'_> {
            fn drop(&mut self) {
                // Relaxed: as in `claim`.
                self.0.iter().for_each(|part| part.next.store(part.end, Relaxed));
            }
        }

        let _skip_rest = SkipRest(&self.parts);
        for part in self.parts[lane..].iter().chain(&self.parts[..lane]) {
            while let Some(items) = self.claim(part) {
                self.work.run_span(thread, items, 1);
            }
        }
    }
}

// One lane leaves nothing for the others, so each method runs only its first.
impl Work for Oversized<'_> {
    fn items(&self) -> usize {
        self.parts.len()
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

    fn run_span(&self, thread: usize, lanes: Range<usize>, _bands: usize) {
        self.run_lane(thread, lanes.start);
    }

    fn run_share(&self, thread: usize, first: usize, share: &Share) {
        self.run_lane(thread, first);
        share.claim_front(usize::MAX);
    }
}
