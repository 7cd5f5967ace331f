//! What each call site costs. A site is a task, its context and about its size.
//!
//! The table has a fixed size and holds hashes: a forgotten or confused site costs time, never
//! correctness.

use crate::sys::clock::{MILLISECOND, Nanos};
use crate::sys::memory::{OutOfMemory, try_slice};

/// Room for the operators of a large network, in 16 kB.
const BUCKETS: usize = 256;
/// The sites of one bucket fill a cache line.
const WAYS: usize = 4;
/// Timing a call costs about 150 ns, with the cold code that it runs, so one in 64 to 127 is timed.
/// The interval varies, so that it cannot fall in step with a pattern of calls.
const SAMPLE_INTERVAL: u8 = 64;
/// A change in cost by no more than this says nothing, however small the cost.
const JITTER: Nanos = 200;
/// Each helper's time includes a few moves of the scheduler's own lines. If that raised the cost, a
/// wide call would earn itself still more threads.
const HELPERS_OVERHEAD: Nanos = 200;
/// A call that a watcher met twice took at least about this long.
const RESCUED_COST: Nanos = MILLISECOND;
/// A site that keeps blocking gets all threads for four times as many calls each time, up to this.
const MOST_BLOCKING_CALLS: u16 = 1024;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Trust {
    /// The cost rests on one sample, or on none.
    #[default]
    Fresh,
    /// The last sample was far above the cost, and waits for a second to confirm it.
    Doubted,
    Settled,
}

#[derive(Clone, Copy, Default)]
pub struct Site {
    tag: u32,
    /// Time on one thread; zero if unknown.
    cost: u32,
    /// The power of two below the cost, unless that has only just crossed it.
    octave: u8,
    calls_until_sample: u8,
    trust: Trust,
    /// Whether the last sample left threads idle.
    pub is_uneven: bool,
    /// How many more calls get all threads, and how many were last granted.
    blocking_calls: u16,
    blocking_grant: u16,
}

impl Site {
    /// Zero until the first call, which is due for a sample.
    #[inline(always)]
    pub fn cost(&self) -> Nanos {
        self.cost.into()
    }

    /// The cost, held within its octave. Noise would otherwise send threads to sleep and wake them.
    #[inline(always)]
    pub fn steady_cost(&self) -> Nanos {
        self.cost().min((2 << self.octave) - 1).max(1 << self.octave)
    }

    pub fn is_settled(&self) -> bool {
        self.trust == Trust::Settled
    }

    #[inline(always)]
    pub fn blocks(&self) -> bool {
        self.blocking_calls != 0
    }

    #[inline(always)]
    pub fn take_sample(&mut self) -> bool {
        let due = self.calls_until_sample == 0;
        if !due {
            self.calls_until_sample -= 1;
        }
        due
    }

    /// Whether this call gets all threads. Such a call is never a sample, and the next other is.
    #[inline(always)]
    pub fn take_blocking_call(&mut self) -> bool {
        let blocking = self.blocks();
        if blocking {
            self.blocking_calls -= 1;
            self.unsettle();
        }
        blocking
    }

    /// Interrupts and cold caches only ever add time, so a low sample is believed at once and a
    /// high one when it repeats. `noise` is any number whose low bits vary.
    pub fn record(&mut self, sample: Nanos, helpers: usize, noise: u64) {
        let (sample, cost) = (sample.clamp(1, u32::MAX.into()), Nanos::from(self.cost));
        let allowance = if cost == 0 { 0 } else { helpers as Nanos * HELPERS_OVERHEAD };
        let sample = sample.saturating_sub(allowance).max(sample.min(cost));
        let (is_high, is_low) =
            (sample > cost + cost / 2 + JITTER || cost == 0, sample + JITTER < cost - cost / 3);
        (self.trust, self.cost) = if is_high && cost != 0 && self.trust != Trust::Doubted {
            (Trust::Doubted, self.cost)
        } else if is_high || is_low {
            (Trust::Fresh, sample as u32)
        } else {
            (Trust::Settled, ((3 * cost + sample) / 4) as u32)
        };
        if !self.is_settled() || self.steady_cost().abs_diff(self.cost()) > self.cost() / 8 {
            self.octave = self.cost.ilog2() as u8;
        }
        let interval = SAMPLE_INTERVAL + (noise >> 3) as u8 % SAMPLE_INTERVAL;
        self.calls_until_sample = if self.is_settled() { interval } else { 0 };
    }

    /// A watcher met this call twice.
    pub fn note_rescue(&mut self) {
        self.cost = self.cost.max(RESCUED_COST as u32);
        self.octave = self.cost.ilog2() as u8;
        self.unsettle();
    }

    /// Whether the items blocked, in a call that had no more threads than processors.
    pub fn note_blocking(&mut self, blocked: bool) {
        self.blocking_grant =
            if blocked { (self.blocking_grant * 4).clamp(1, MOST_BLOCKING_CALLS) } else { 0 };
        self.blocking_calls = self.blocking_grant;
    }

    fn unsettle(&mut self) {
        (self.trust, self.calls_until_sample) = (Trust::Fresh, 0);
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Site; WAYS]);

pub struct Sites {
    buckets: Box<[Bucket; BUCKETS]>,
    evictions: u32,
}

impl Sites {
    pub fn new() -> Result<Self, OutOfMemory> {
        let buckets = try_slice(BUCKETS, |_| Bucket::default())?;
        Ok(Self { buckets: buckets.try_into().map_err(|_| OutOfMemory)?, evictions: 0 })
    }

    #[inline(always)]
    pub fn get(&mut self, key: u64) -> Option<&mut Site> {
        let (bucket, tag) = locate(key);
        self.buckets[bucket].0.iter_mut().find(|site| site.tag == tag)
    }

    #[inline]
    pub fn get_or_insert(&mut self, key: u64) -> &mut Site {
        let (bucket, tag) = locate(key);
        let ways = &mut self.buckets[bucket].0;
        // Ways fill in order and never empty, so a match comes before any free one.
        let way =
            ways.iter().position(|site| site.tag == tag || site.tag == 0).unwrap_or_else(|| {
                // At random: evicting the oldest would forget every site of a cycle that does not
                // fit.
                self.evictions = self.evictions.wrapping_add(0x9e37_79b9);
                self.evictions as usize >> 30
            });
        if ways[way].tag != tag {
            ways[way] = Site { tag, ..Site::default() };
        }
        &mut ways[way]
    }
}

/// The bucket and the tag, which is never zero, from the hash's high bits, which are its best.
#[inline(always)]
fn locate(key: u64) -> (usize, u32) {
    ((key >> 56) as usize, (key >> 24) as u32 | 1)
}
