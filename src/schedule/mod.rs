//! One call at a time: whether to share it, who runs which items, and when it is done.
//!
//! The scheduler sees only numbered items. `README.md` in this folder argues why it is correct.

mod frame;
mod job;
mod lead;
mod oversized;
mod plan;
mod serve;
pub mod spin;
mod team;
mod watch;
mod work;

pub use frame::{Frame, PoolId};
pub use serve::{Tenure, serve};
pub use team::Team;
pub use work::{GridWork, Work};

use crate::sys::clock;
use crate::sys::float::Mode;
use crate::sys::memory::{OutOfMemory, try_arc};
use crate::sys::sync::Arc;
use job::Job;
use oversized::Oversized;
use plan::{Outcome, Plan, Planner};
use team::MAX_ITEMS;

/// Where helping threads come from.
pub trait Source: Sync {
    /// Asks for a thread to take an empty seat and [`serve`] there. False if none will come.
    /// Called only while a call is in progress, by any thread that takes part in it.
    fn summon(&self, seat: usize) -> bool;
}

/// One loop, as the scheduler sees it.
pub struct Call<'a> {
    pub work: &'a dyn Work,
    /// A hash that is the same whenever this loop is repeated.
    pub site: u64,
    /// Whether items may be merged. Such a call is not promised progress past a blocked item.
    pub dynamic: bool,
}

/// The caller's side of a pool.
pub struct Scheduler {
    team: Arc<Team>,
    planner: Planner,
    /// Counts the jobs, so that helpers can tell one from the next.
    jobs: u64,
}

impl Scheduler {
    /// At most `processors` of the `seats` are kept awake, unless items block.
    pub fn new(pool: PoolId, seats: usize, processors: usize) -> Result<Self, OutOfMemory> {
        let team = try_arc(Team::new(pool, seats, processors)?)?;
        Ok(Self { team, planner: Planner::new()?, jobs: 0 })
    }

    pub fn team(&self) -> &Arc<Team> {
        &self.team
    }

    /// Runs every item once, under ids below `threads`. This thread holds id 0.
    #[inline]
    pub fn run(&mut self, call: &Call, threads: usize, source: &dyn Source) {
        let plan = self.planner.plan(call.site, threads, self.team.processors);
        let start = plan.timed.then(clock::now);
        let outcome = if plan.width == 1 && call.dynamic {
            call.work.run_all(0);
            Outcome::default()
        } else {
            self.publish(call, threads, &plan, source)
        };
        self.planner.learn(&plan, start, outcome);
    }

    /// Runs a call where helpers can get at it, whether or not any are invited.
    #[inline]
    fn publish(
        &mut self, call: &Call, threads: usize, plan: &Plan, source: &dyn Source,
    ) -> Outcome {
        let items = call.work.items();
        if items > MAX_ITEMS {
            return self.publish_oversized(call, threads, plan, source);
        }
        self.jobs += 1;
        let width = plan.width.min(items);
        Job {
            work: call.work,
            source,
            number: self.jobs,
            items,
            threads: threads.min(items),
            width,
            bite: if call.dynamic { plan.bite(items) } else { 1 },
            dynamic: call.dynamic,
            timed: plan.timed && width > 1,
            float: Mode::current(),
        }
        .lead(&self.team, plan.patience())
    }

    #[cold]
    #[inline(never)]
    fn publish_oversized(
        &mut self, call: &Call, threads: usize, plan: &Plan, source: &dyn Source,
    ) -> Outcome {
        let Ok(lanes) = Oversized::new(call.work, call.dynamic, threads) else {
            call.work.run_all(0);
            return Outcome::default();
        };
        self.publish(&Call { work: &lanes, ..*call }, threads, plan, source)
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        self.team.disband();
    }
}
