//! Sharing a processor with other threads.
//!
//! A helper yields between jobs, where no call waits for it, rather than be stopped inside an item,
//! where one does. How long a yield takes tells it whether it has a rival.

use super::Tenure;
use super::budget::Budget;
use super::team::Team;
use crate::sys::census::process_time;
use crate::sys::clock::{self, MICROSECOND, MILLISECOND, Nanos, SECOND};
use crate::sys::processors;
use crate::sys::sync::yield_now;

/// A thread that keeps the processor this long is a rival, and not the system's housekeeping.
pub const RIVAL_RUN: Nanos = 500 * MICROSECOND;
/// A rival that is there to stay turns up again within this time, which covers a few time slices.
const RECURRENCE: Nanos = 20 * MILLISECOND;

/// A pinned helper cannot leave, so it stays for this many meetings. Linux moves the rival, which is
/// often our own caller, only if both have wanted the processor for several ticks.
const PINNED_MEETINGS: u32 = 12;
/// If the rival has nowhere to go, such a stand costs about a hundredth of this.
const STAND_INTERVAL: Nanos = SECOND;

pub struct Courtesy {
    tenure: Tenure,
    last_yield: Nanos,
    last_rival: Option<Nanos>,
    /// How many more meetings it puts up with, and when it last began to.
    tolerance: u32,
    last_stand: Option<Nanos>,
    /// If this is the first spare thread.
    budget: Option<Budget>,
}

impl Courtesy {
    pub fn new(team: &Team, seat: usize, tenure: Tenure) -> Self {
        // A borrowed thread comes for a short stay, and has only just been given its processor.
        let last_yield = if tenure == Tenure::Borrowed { clock::now() } else { 0 };
        let budget = (seat == team.quota.steady_threads()).then(|| Budget::new(team.quota));
        Self { tenure, last_yield, last_rival: None, tolerance: 0, last_stand: None, budget }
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

    /// Yields, if it last did so `interval` ago. True if it reported a rival or an overdraft.
    #[inline]
    pub fn give_way(&mut self, team: &Team, interval: Nanos) -> bool {
        let start = clock::now();
        start.wrapping_sub(self.last_yield) >= interval && self.yield_processor(team, start)
    }

    #[inline(never)]
    fn yield_processor(&mut self, team: &Team, start: Nanos) -> bool {
        let moves = team.has_newcomer_here() && processors::move_elsewhere();
        yield_now();
        self.last_yield = clock::now();
        if !moves && self.last_yield.saturating_sub(start) >= RIVAL_RUN {
            return self.meet_rival(team, start);
        }
        let look = |budget: &mut Budget| budget.time_to_save(self.last_yield, process_time());
        self.budget.as_mut().and_then(look).inspect(|&time| team.ask_to_save(time)).is_some()
    }

    #[cold]
    fn meet_rival(&mut self, team: &Team, now: Nanos) -> bool {
        let is_recurring =
            self.last_rival.take().is_some_and(|last| now.wrapping_sub(last) < RECURRENCE);
        if is_recurring && self.tolerance == 0 {
            team.report_rival();
            return true;
        }
        // The rival may be our own caller: Linux at times wakes a helper on the caller's processor
        // although another is idle, and then does so again at each wake-up.
        if is_recurring {
            self.tolerance -= 1;
        } else if self.tenure == Tenure::Owned && !processors::move_elsewhere() {
            let is_due =
                self.last_stand.is_none_or(|last| now.wrapping_sub(last) >= STAND_INTERVAL);
            if is_due {
                (self.tolerance, self.last_stand) = (PINNED_MEETINGS, Some(now));
            }
        }
        self.last_rival = Some(clock::now());
        false
    }
}
