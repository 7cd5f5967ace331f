//! Whether a borrowed thread should wait for the next call, or go straight back to its host.
//!
//! Between the operators of a network, waiting spares each a summons. Where the host has parallel
//! work of its own between the calls, waiting never pays and holds that work up. The seat keeps what
//! its threads have learnt about which it is.

use super::Seen;
use crate::sys::sync::{AtomicU32, Relaxed};

/// After waits in vain, at most this many visits in a row go without one.
const MOST_SKIPS: u32 = 63;

/// Only the seat's thread uses it. Relaxed throughout: a stale value costs a wait or a summons.
#[derive(Default)]
pub struct Linger {
    seen: AtomicU32,
    skips: AtomicU32,
    /// How many visits to skip if the next wait is in vain too.
    penalty: AtomicU32,
}

impl Linger {
    /// What the seat's last thread saw, and whether this one may wait.
    pub fn arrive(&self) -> (Seen, bool) {
        let skips = self.skips.load(Relaxed);
        self.skips.store(skips.saturating_sub(1), Relaxed);
        (Seen(self.seen.load(Relaxed)), skips == 0)
    }

    /// `has_paid` says whether a wait ended in a call, if this thread was allowed any.
    pub fn depart(&self, seen: Seen, has_paid: Option<bool>) {
        self.seen.store(seen.0, Relaxed);
        let Some(has_paid) = has_paid else { return };
        let skips = if has_paid { 0 } else { self.penalty.load(Relaxed) };
        self.skips.store(skips, Relaxed);
        self.penalty.store(if has_paid { 0 } else { MOST_SKIPS.min(2 * skips + 1) }, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_become_rare_while_they_are_in_vain_and_come_back_when_one_pays() {
        let linger = Linger::default();
        let count_waits = |pays: fn(usize) -> bool| {
            let visit = |&visit: &usize| {
                let (seen, may_wait) = linger.arrive();
                linger.depart(seen, may_wait.then(|| pays(visit)));
                may_wait
            };
            (0..1000).filter(visit).count()
        };
        assert_eq!(count_waits(|visit| visit % 2 == 0), 1000);
        assert!(count_waits(|_| false) < 25);
        assert!(count_waits(|_| true) >= 1000 - MOST_SKIPS as usize);
    }
}
