//! What tells one call site from another.

use crate::observe::Code;
use crate::sys::clock::Nanos;

#[derive(Clone, Copy)]
pub struct Identity {
    pub code: Code,
    pub data: usize,
    /// What the program expects the call to take on one thread.
    pub guess: Option<Nanos>,
}

impl Identity {
    /// Calls of about as many `indices` share a site, or else a loop that grows with each token would
    /// never be known. A program that gives a guess has its data on the stack, so the guess stands
    /// for that.
    #[inline(always)]
    pub fn site(self, indices: usize) -> u64 {
        let data = self.guess.map_or(self.data as u64, coarsen);
        hash([self.code.address() as u64, data, coarsen(indices as u64)])
    }

    /// Zero for none.
    #[inline(always)]
    pub fn first_guess(self) -> u32 {
        self.guess.map_or(0, |guess| guess.clamp(1, u32::MAX.into()) as u32)
    }
}

/// Keeps three significant bits, so sizes that it confuses differ by less than a quarter.
#[inline(always)]
fn coarsen(size: u64) -> u64 {
    let dropped = (size | 4).ilog2() - 2;
    u64::from(dropped) << 3 | size >> dropped
}

/// The high bits depend on every word. The products are independent, so they overlap in time.
#[inline(always)]
fn hash(words: [u64; 3]) -> u64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let step = |(sum, factor): (u64, u64), word| {
        (sum.wrapping_add(factor.wrapping_mul(word)), factor.wrapping_mul(GOLDEN))
    };
    words.into_iter().fold((0, GOLDEN), step).0
}
