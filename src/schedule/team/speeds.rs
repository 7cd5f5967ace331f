//! The speed of the core on which each seat's thread was last seen.

use crate::sys::clock::Nanos;
use crate::sys::memory::{OutOfMemory, try_slice};
use crate::sys::sync::{AtomicU32, Relaxed};
use crate::sys::topology::{self, FULL_SPEED};
use std::ops::Range;

/// Relaxed throughout: a stale value only makes shares uneven.
pub struct Speeds {
    /// Empty if all cores are equal. Written only after a migration, so every cache keeps it.
    seats: Box<[AtomicU32]>,
    vain_waits: AtomicU32,
}

impl Speeds {
    pub fn new(seats: usize, is_unequal: bool) -> Result<Self, OutOfMemory> {
        let seats = try_slice(if is_unequal { seats } else { 0 }, |_| AtomicU32::new(FULL_SPEED))?;
        Ok(Self { seats, vain_waits: AtomicU32::new(0) })
    }

    #[inline(always)]
    pub fn are_equal(&self) -> bool {
        self.seats.is_empty()
    }

    pub fn get(&self, seat: usize) -> u32 {
        self.seats.get(seat).map_or(FULL_SPEED, |speed| speed.load(Relaxed))
    }

    /// For the seat's thread.
    pub fn update(&self, seat: usize) {
        let speed = topology::speed_here();
        if self.get(seat) != speed {
            self.seats[seat].store(speed, Relaxed);
        }
    }

    /// In a unit that is only good for comparing with another sum.
    #[inline(always)]
    pub fn sum(&self, seats: Range<usize>) -> u64 {
        if self.are_equal() { seats.len() as u64 } else { self.sum_unequal(seats) }
    }

    #[inline(never)]
    fn sum_unequal(&self, seats: Range<usize>) -> u64 {
        seats.map(|seat| u64::from(self.get(seat))).sum()
    }

    /// Whether the seat has at most half the speed of the fastest core.
    pub fn is_slow(&self, seat: usize) -> bool {
        self.get(seat) <= FULL_SPEED / 2
    }

    /// How many seats, up to `most`, it takes for each of a few `items` to have a fast one.
    pub fn seats_for(&self, items: usize, most: usize) -> usize {
        let mut fast = (0..most).filter(|&seat| !self.is_slow(seat));
        fast.nth(items - 1).map_or(most, |last| last + 1)
    }

    /// How long the fastest core takes for what took this seat `time`.
    pub fn at_full_speed(&self, seat: usize, time: Nanos) -> Nanos {
        time.saturating_mul(self.get(seat).into()) / Nanos::from(FULL_SPEED)
    }

    /// For a thread that left items to faster ones, which did not take them.
    pub fn report_vain_wait(&self) {
        self.vain_waits.fetch_add(1, Relaxed);
    }

    #[inline(always)]
    pub fn vain_waits(&self) -> u32 {
        self.vain_waits.load(Relaxed)
    }
}
