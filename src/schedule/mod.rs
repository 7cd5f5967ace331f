//! One call at a time: whether to share it, who runs which items, and when it is done.
//!
//! The scheduler sees only numbered items. `README.md` in this folder argues why it is correct.

mod board;
mod budget;
mod controls;
mod courtesy;
mod errand;
mod frame;
mod hosted;
mod job;
mod laggard;
mod lead;
mod lobby;
mod oversized;
mod plan;
mod relay;
mod search;
mod serve;
pub mod spin;
mod team;
mod tree;
mod unwind;
mod watch;
mod work;

pub use budget::Quota;
pub use controls::{Controls, SpinLimit};
pub use courtesy::RIVAL_RUN;
pub use frame::{Frame, PoolId};
pub use hosted::HostLoop;
pub use lobby::Lobby;
pub use serve::{Tenure, serve};
pub use team::{Cores, Team};
pub use unwind::guarded;
pub use work::{GridWork, Work};

use crate::observe::{Loop, Turnout};
use crate::sys::census::Census;
use crate::sys::clock::{self, MICROSECOND, Nanos};
use crate::sys::float::{Added, Mode};
use crate::sys::memory::{OutOfMemory, try_arc, try_box};
use crate::sys::sync::Arc;
use crate::sys::thread::{ThreadId, Usage};
use board::Board;
use hosted::Nobody;
use job::Job;
use oversized::with_lanes;
use plan::{HALVES, Outcome, Plan, Planner};
use team::MAX_ITEMS;
use tree::FAN_OUT;

/// Where helping threads come from.
pub trait Source: Sync {
    /// Asks for a thread to take an empty seat and [`serve`] there. If none will come, cancels a
    /// summons. Called only while a call is in progress, by any thread that takes part in it.
    fn summon(&self, team: &Team, seat: usize);

    /// Makes the next summons ask the system for a thread, even if that has just refused one.
    fn forget_refusal(&self) {}
}

/// One loop, as the scheduler sees it.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub work: &'a dyn Work,
    /// A hash that is the same whenever this loop is repeated.
    pub site: u64,
    /// Whether items may be merged. Such a call is not promised progress past a blocked item.
    pub dynamic: bool,
    /// Nanoseconds on one thread, until the site has been timed. Zero for none.
    pub first_guess: u32,
    /// What the call has added to the caller's floating-point mode.
    pub flush: Added,
}

/// The caller's side of a pool.
#[repr(C)]
pub struct Scheduler {
    team: Arc<Team>,
    planner: Planner,
    board: Box<Board>,
    /// Counts the jobs, so that helpers can tell one from the next.
    jobs: u64,
    /// The loop of the call in progress, if that is observed, and how many threads it has invited.
    observed: Option<Loop>,
    invited: usize,
}

impl Scheduler {
    pub fn new(team: Team, is_hosted: bool) -> Result<Self, OutOfMemory> {
        let planner = Planner::new(team.processors, team.steady_processors(), is_hosted)?;
        let (team, board) = (try_arc(team)?, try_box(Board::new())?);
        Ok(Self { team, planner, board, jobs: 0, observed: None, invited: 1 })
    }

    /// Before a call. Returns the time, if it is observed.
    pub fn begin_observing(&mut self, observed: Option<Loop>) -> Option<Nanos> {
        (self.observed, self.invited) = (observed, 1);
        observed.and(self.team.account.as_ref()).map(|account| account.begin_call())
    }

    pub fn end_observing(&self, start: Option<Nanos>) {
        if let (Some(start), Some(observed), Some(account)) =
            (start, self.observed, &self.team.account)
        {
            account.end_call(observed, start, Turnout { invited: self.invited, job: self.jobs });
        }
    }

    pub fn team(&self) -> &Arc<Team> {
        &self.team
    }

    /// Runs every item once, under ids below `threads`. This thread holds id 0.
    #[inline(always)]
    pub fn run(&mut self, call: Call, threads: usize, source: &dyn Source) {
        let outcome = if self.planner.take_unplanned(call.site) {
            self.run_inline(call, threads, source)
        } else {
            self.run_planned(call, threads, source)
        };
        if let Some(threads) = outcome.rescued_by {
            self.invited = threads;
            self.planner.note_rescue(call.site, threads);
        }
    }

    /// Like [`run`](Self::run), on the threads of a host's loop. No watcher can come, so a call
    /// either goes to the host at once or runs here to its end.
    #[inline(never)]
    pub fn run_on_host(&mut self, call: Call, threads: usize, host: &dyn HostLoop, lobby: &Lobby) {
        let lead = |job: &Job, team: &Team| job.lead_on_host(team, host, lobby, call.flush);
        // One item for each thread is how a client asks for the threads themselves.
        if !call.dynamic && (host.promises_progress() || call.work.items() == threads) {
            self.run_shared(call, threads, &Plan::for_all(threads), &Nobody, lead);
        } else if self.planner.take_unplanned(call.site) {
            call.work.run_all(0);
        } else {
            self.follow_plan(call, threads, |scheduler, plan| {
                if plan.width == 1 {
                    call.work.run_all(0);
                    return Outcome::default();
                }
                scheduler.run_shared(call, threads, plan, &Nobody, lead)
            });
        }
    }

    /// Counts a call that is known to be best inline, and says whether this one is.
    #[inline(always)]
    pub fn take_unplanned(&mut self, site: u64) -> bool {
        self.planner.take_unplanned(site)
    }

    #[inline(always)]
    fn run_inline(&mut self, call: Call, threads: usize, source: &dyn Source) -> Outcome {
        if call.dynamic {
            call.work.run_all(0);
            return Outcome::default();
        }
        let items = call.work.items();
        if items > MAX_ITEMS {
            return with_lanes(call.work, false, threads, |lanes| {
                self.job(lanes, threads, threads, source).run_alone(&self.team)
            });
        }
        self.job(call.work, items, threads, source).run_alone(&self.team)
    }

    #[inline(never)]
    fn run_planned(&mut self, call: Call, threads: usize, source: &dyn Source) -> Outcome {
        self.follow_plan(call, threads, |scheduler, plan| {
            // Its items may well wait for each other, and nobody asks again once they all do.
            if plan.is_first() && !call.dynamic {
                source.forget_refusal();
            }
            if plan.width == 1 {
                return scheduler.run_inline(call, threads, source);
            }
            scheduler.team.set_room(plan.room, plan.width);
            let lead = |job: &Job, team: &Team| job.lead(team);
            scheduler.run_shared(call, threads, plan, source, lead)
        })
    }

    /// Has `run` carry out a plan for the call, and learns from it.
    #[inline(always)]
    fn follow_plan(
        &mut self, call: Call, threads: usize, run: impl FnOnce(&mut Self, &Plan) -> Outcome,
    ) -> Outcome {
        if let Some(time) = self.team.take_time_to_save() {
            self.planner.save_for(time);
        }
        let plan =
            self.planner.plan(call.site, call.first_guess.into(), threads, self.team.rivals());
        if plan.wants_census {
            self.planner.note_census(&plan, Census::take());
        }
        let usage = plan.probes_sleep.then(Usage::of_this_thread);
        // A caller that has moved to another kind of core unsettles its sites.
        if plan.is_learning && !self.team.speeds.are_equal() {
            self.team.speeds.update(0);
        }
        let start = plan.is_timed().then(clock::now);
        let mut outcome = run(self, &plan);
        if let Some(start) = start {
            let end = clock::now().max(start);
            let alone = self.team.speeds.at_full_speed(0, end - start);
            outcome.busy.get_or_insert((alone, alone));
            self.planner.record(&plan, start..end, outcome, usage);
        }
        outcome
    }

    fn run_shared(
        &mut self, call: Call, threads: usize, plan: &Plan, source: &dyn Source,
        lead: impl FnOnce(&Job, &Team) -> Outcome,
    ) -> Outcome {
        let items = call.work.items();
        if items > MAX_ITEMS {
            return with_lanes(call.work, call.dynamic, threads, |work| {
                self.run_shared(Call { work, ..call }, threads, plan, source, lead)
            });
        }
        let width = if items < plan.width {
            self.team.speeds.seats_for(items, plan.width)
        } else {
            plan.width
        };
        self.invited = width;
        let job = Job {
            width: width as u16,
            threads: threads.min(items).max(width) as u16,
            bite: if call.dynamic { plan.bite(items) as u32 } else { 1 },
            parts: if self.team.speeds.are_equal() { plan.parts() } else { HALVES },
            bands: call.work.bands(width) as u16,
            cost: plan.cost().try_into().unwrap_or(u32::MAX),
            start: if width > FAN_OUT { clock::now() as u32 } else { 0 },
            patience: (plan.patience() / MICROSECOND) as u16,
            is_long: plan.is_long(width),
            may_defer: !self.team.speeds.are_equal()
                && self.planner.may_defer(self.team.speeds.vain_waits()),
            dynamic: call.dynamic,
            timed: plan.times_threads(),
            ..self.job(call.work, items, threads, source)
        };
        lead(self.board.post(job), &self.team)
    }

    /// A non-dynamic job to which nobody is invited.
    #[inline(always)]
    fn job<'a>(
        &mut self, work: &'a dyn Work, items: usize, threads: usize, source: &'a dyn Source,
    ) -> Job<'a> {
        self.jobs += 1;
        Job {
            work,
            source,
            number: self.jobs,
            items,
            threads: threads.min(items) as u16,
            width: 1,
            bite: 1,
            parts: HALVES,
            bands: 1,
            cost: 0,
            start: 0,
            patience: 0,
            is_long: true,
            may_defer: false,
            dynamic: false,
            timed: false,
            observed: self.observed,
            float: Mode::current(),
            caller: ThreadId::current(),
        }
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        self.team.disband();
    }
}
