//! What tells one call site from another.

use crate::sys::clock::Nanos;

#[derive(Clone, Copy)]
pub struct Identity {
    pub code: usize,
    pub data: usize,
    /// What the program expects the call to take on one thread.
    pub guess: Option<Nanos>,
}

impl Identity {
    /// A program that gives a guess has one kernel for many sizes, and its data on the stack.
    /// Similar calls share a site, or else ones that never repeat would never be corrected.
    #[inline(always)]
    pub fn site(self, shape: impl Iterator<Item = usize>) -> u64 {
        let task = |data| [self.code as u64, data].into_iter();
        let shape = shape.map(|size| size as u64);
        match self.guess {
            None => hash(task(self.data as u64).chain(shape)),
            Some(guess) => hash(task(coarsen(guess)).chain(shape.map(coarsen))),
        }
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
fn hash(words: impl Iterator<Item = u64>) -> u64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let step = |(sum, factor): (u64, u64), word| {
        (sum.wrapping_add(factor.wrapping_mul(word)), factor.wrapping_mul(GOLDEN))
    };
    words.fold((0, GOLDEN), step).0
}
