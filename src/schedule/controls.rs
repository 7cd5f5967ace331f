//! What any thread may change in a live pool, without waiting for a call. It outlasts each team.

use crate::sys::clock::{MICROSECOND, Nanos};
use crate::sys::sync::{AtomicBool, AtomicU32, Relaxed};

/// A longer spin would break the promise that a pool is still 100 ms after its last call.
const MOST_MICROS: u64 = 90_000;

/// The longest that an idle helper spins. By default it learns that from the gaps between jobs.
#[derive(Clone, Copy)]
pub struct SpinLimit(u32);

impl SpinLimit {
    const AUTO: Self = Self(u32::MAX);

    pub fn new(micros: Option<u64>) -> Self {
        micros.map_or(Self::AUTO, |micros| Self(micros.min(MOST_MICROS) as u32))
    }

    #[inline(always)]
    pub fn fixed(self) -> Option<Nanos> {
        (self.0 != Self::AUTO.0).then(|| Nanos::from(self.0) * MICROSECOND)
    }

    /// For a wait that has a reason of its own to be short.
    #[inline(always)]
    pub fn cap(self, length: Nanos) -> Nanos {
        length.min(Nanos::from(self.0) * MICROSECOND)
    }
}

impl Default for SpinLimit {
    fn default() -> Self {
        Self::AUTO
    }
}

/// Relaxed throughout: neither value carries other data.
pub struct Controls {
    spin_limit: AtomicU32,
    forsaken: AtomicBool,
}

impl Controls {
    pub fn new(spin_limit: SpinLimit) -> Self {
        Self { spin_limit: AtomicU32::new(spin_limit.0), forsaken: AtomicBool::new(false) }
    }

    #[inline(always)]
    pub fn spin_limit(&self) -> SpinLimit {
        SpinLimit(self.spin_limit.load(Relaxed))
    }

    pub fn set_spin_limit(&self, limit: SpinLimit) {
        self.spin_limit.store(limit.0, Relaxed);
    }

    /// For a pool that is destroyed during a call, which then asks its executor for nothing more.
    pub fn forsake(&self) {
        self.forsaken.store(true, Relaxed);
    }

    pub fn is_forsaken(&self) -> bool {
        self.forsaken.load(Relaxed)
    }
}
