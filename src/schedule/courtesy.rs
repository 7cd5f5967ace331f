//! Sharing a processor with other threads.
//!
//! A helper yields between jobs, where no call waits for it, rather than be stopped inside an item,
//! where one does. How long a yield takes tells it whether it has a rival.

use super::Tenure;
use super::team::Team;
use crate::sys::clock::{self, MICROSECOND, MILLISECOND, Nanos};
use crate::sys::processors;
use crate::sys::sync::yield_now;

/// A thread that keeps the processor this long is a rival, and not the system's housekeeping.
const RIVAL_RUN: Nanos = 500 * MICROSECOND;
/// A rival that is there to stay turns up again within this time, which covers a few time slices.
const RECURRENCE: Nanos = 20 * MILLISECOND;

pub struct Courtesy {
    tenure: Tenure,
    last_yield: Nanos,
    last_rival: Option<Nanos>,
}

impl Courtesy {
    pub fn new(tenure: Tenure) -> Self {
        // A borrowed thread comes for a short stay, and has only just been given its processor.
        let last_yield = if tenure == Tenure::Borrowed { clock::now() } else { 0 };
        Self { tenure, last_yield, last_rival: None }
    }

    /// For a thread that is about to work on a processor that it shares.
    pub fn begin_visit(&mut self, team: &Team) {
        // With no processor idle, Linux often wakes it on the caller's, where it is no help.
        if self.tenure == Tenure::Owned && team.is_on_callers_processor() {
            processors::move_elsewhere();
        }
        // When it next has room to spin, one long yield shows that the rival is still there.
        self.last_rival = Some(clock::now());
    }

    /// When the last yield ended.
    pub fn last_yield(&self) -> Nanos {
        self.last_yield
    }

    /// Yields, if it last did so `interval` ago. True if it reported a rival to the team.
    #[inline]
    pub fn give_way(&mut self, team: &Team, interval: Nanos) -> bool {
        let start = clock::now();
        if start.wrapping_sub(self.last_yield) < interval {
            return false;
        }
        yield_now();
        self.last_yield = clock::now();
        self.last_yield.saturating_sub(start) >= RIVAL_RUN && self.meet_rival(team, start)
    }

    #[cold]
    fn meet_rival(&mut self, team: &Team, now: Nanos) -> bool {
        let is_recurring =
            self.last_rival.take().is_some_and(|last| now.wrapping_sub(last) < RECURRENCE);
        if is_recurring {
            team.report_rival();
        } else {
            // The rival may be our own caller: Linux at times wakes a helper on the caller's
            // processor although another is idle, and then does so again at each wake-up.
            if self.tenure == Tenure::Owned {
                processors::move_elsewhere();
            }
            self.last_rival = Some(clock::now());
        }
        is_recurring
    }
}
