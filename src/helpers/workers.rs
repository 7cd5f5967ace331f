//! The pool's own threads.
//!
//! They start in the order of their seats. So if the system refuses one, no later seat has a thread
//! that the missing one would have had to wake.

use super::{Launcher, Recipe};
use crate::schedule::{Source, Team, Tenure, serve};
use crate::sys::clock::{self, MILLISECOND, Nanos};
use crate::sys::memory::{OutOfMemory, try_vec};
use crate::sys::sync::{Arc, Mutex};
use crate::sys::thread::Thread;

/// After the system refuses a thread, calls run without it for this long, instead of each asking.
const RETRY_INTERVAL: Nanos = 5 * MILLISECOND;

/// Joins its threads when dropped, so the team must be disbanded first.
pub struct Workers {
    team: Arc<Team>,
    launcher: Arc<Launcher>,
    roster: Mutex<Roster>,
}

struct Roster {
    /// Those of seats 1 and up, with room for all.
    threads: Vec<Thread>,
    refused_at: Option<Nanos>,
}

impl Workers {
    pub fn new(team: Arc<Team>, recipe: &Recipe) -> Result<Self, OutOfMemory> {
        let roster = Roster { threads: try_vec(recipe.seats - 1)?, refused_at: None };
        Ok(Self { team, launcher: recipe.launcher.clone(), roster: Mutex::new(roster) })
    }

    fn start(&self, seat: usize) -> Option<Thread> {
        Launcher::start(&self.launcher, &self.team, seat, move |team| {
            team.own_seat(seat);
            serve(team, seat, Tenure::Owned);
        })
    }
}

impl Source for Workers {
    fn summon(&self, team: &Team, seat: usize) {
        let roster = &mut *self.roster.lock();
        // Wrapping: a clock that went back ends the interval.
        roster.refused_at.take_if(|at| clock::now().wrapping_sub(*at) >= RETRY_INTERVAL);
        while roster.threads.len() < seat && roster.refused_at.is_none() {
            match self.start(roster.threads.len() + 1) {
                Some(thread) => roster.threads.push(thread),
                None => roster.refused_at = Some(clock::now()),
            }
        }
        if roster.threads.len() < seat {
            team.cancel_summons(Some(seat));
        }
    }

    fn forget_refusal(&self) {
        self.roster.lock().refused_at = None;
    }
}
