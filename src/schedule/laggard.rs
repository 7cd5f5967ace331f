//! A thread on a core that has at most half the speed of the fastest.
//!
//! It claims less at a time, and leaves the last items to threads that would finish them sooner. It
//! does that by waiting, and only for a while, so no promise rests on a guess about speeds.

use super::job::{Job, Role};
use super::spin;
use super::team::{Share, Team, seats_after};
use crate::observe::Part;
use crate::sys::clock::{self, MICROSECOND, MILLISECOND, Nanos};
use crate::sys::topology::FULL_SPEED;

/// Asking where a thread runs is a system call on some systems, and costs a hundredth of this.
const WORTH_ASKING: Nanos = 16 * MICROSECOND;
/// Looking at the other seats costs a tenth of what it can save on a bite of this length.
const WORTH_DEFERRING: Nanos = MICROSECOND;
/// In a non-dynamic job the faster threads may be blocked, and help is promised within 10 ms. Where a
/// watcher has more threads to call in, it needs all but a quarter of this too.
const LONGEST_DEFERRAL: Nanos = 4 * MILLISECOND;
const FIRST_PAUSE: Nanos = 16 * MICROSECOND;
/// From this long, a pause between two looks is spent asleep.
const WORTH_SLEEPING: Nanos = 250 * MICROSECOND;

struct Laggard<'a> {
    job: &'a Job<'a>,
    team: &'a Team,
    seat: usize,
    speed: u32,
    /// How long a bite takes at full speed, if it is worth deferring.
    bite_time: Option<Nanos>,
    items_run: usize,
    waited: Nanos,
}

impl Job<'_> {
    /// [`drain`](Self::drain) on a machine that has slow cores.
    #[inline(never)]
    pub fn drain_among_unequal(&self, team: &Team, role: Role) -> Nanos {
        let (seat, cost) = (role.branches.head(), Nanos::from(self.cost));
        if cost == 0 || cost >= WORTH_ASKING * self.width() as Nanos || self.timed && seat != 0 {
            team.speeds.update(seat);
        }
        let mut laggard =
            (self.is_long && team.speeds.is_slow(seat)).then(|| Laggard::new(self, team, seat));
        let part = self.drain_with(team, role, |own| match &mut laggard {
            Some(laggard) => laggard.run_share(own),
            None => self.run_share(team, seat, own),
        });
        let waited = laggard.map_or(0, |laggard| laggard.waited);
        team.speeds.at_full_speed(seat, self.conclude(team, seat, Part { waited, ..part }))
    }
}

impl<'a> Laggard<'a> {
    fn new(job: &'a Job<'a>, team: &'a Team, seat: usize) -> Self {
        let laggard = Self {
            job,
            team,
            seat,
            speed: team.speeds.get(seat),
            bite_time: None,
            items_run: 0,
            waited: 0,
        };
        let bite_time = Nanos::from(job.cost) * Nanos::from(job.bite) / job.items as Nanos;
        let longest =
            if job.threads() > job.width() { LONGEST_DEFERRAL / 4 } else { LONGEST_DEFERRAL };
        let may_wait = job.dynamic || laggard.slowed(bite_time) <= longest;
        let defers = job.may_defer && may_wait && bite_time >= WORTH_DEFERRING;
        Self { bite_time: defers.then_some(bite_time), ..laggard }
    }

    /// Returns when the share is empty, and this thread may steal a bite. True if it has run items.
    fn run_share(&mut self, own: &Share) -> bool {
        let Self { job, team, seat, .. } = *self;
        while job.dynamic || self.bite_time.is_some() {
            if self.items_run + job.bite as usize > self.quota() {
                self.defer();
            }
            let items = match job.dynamic {
                true => own.claim_front(job.bite as usize, self.slowed(2) as usize),
                false => own.claim_one().map(|item| item..item + 1),
            };
            let Some(items) = items else { return self.items_run != 0 };
            self.items_run += items.len();
            job.run_span(team, seat, items);
        }
        job.run_share(team, seat, own) || self.items_run != 0
    }

    /// How many items it can run before the job ends, if they are even.
    fn quota(&self) -> usize {
        let (full, all) = (u64::from(FULL_SPEED), self.team.speeds.sum(0..self.job.width()));
        let rounds = (self.job.items as u64 * full).div_ceil(all);
        // Speeds are rounded down, so a third comes out a little below that.
        (rounds * u64::from(self.speed + 1) / full) as usize
    }

    fn slowed(&self, length: u64) -> u64 {
        length * u64::from(FULL_SPEED) / u64::from(self.speed)
    }

    fn defer(&mut self) {
        let Some(bite_time) = self.bite_time.filter(|_| self.is_outpaced()) else { return };
        // The last item is claimed a bite before the end, so a shorter pause delays nothing. It
        // starts shorter still, because the call may have become cheap.
        let (start, longest_pause) = (clock::now(), bite_time / 4);
        let mut pause = longest_pause.min(FIRST_PAUSE);
        loop {
            if pause < WORTH_SLEEPING {
                _ = spin::until(pause, || false)
            } else {
                clock::sleep(pause)
            }
            // Wrapping: a clock that went back ends the wait.
            let waited = clock::now().wrapping_sub(start);
            if !self.is_outpaced() {
                self.waited = self.waited.saturating_add(waited);
                return;
            }
            if waited >= self.slowed(bite_time) {
                (self.bite_time, self.waited) = (None, self.waited.saturating_add(waited));
                return self.team.speeds.report_vain_wait();
            }
            pause = pause.max(waited / 4).min(longest_pause);
        }
    }

    /// Whether items are left, and faster threads would finish them all before this one did a bite.
    fn is_outpaced(&self) -> bool {
        let Self { job, team, seat, speed, .. } = *self;
        let (bite, seats) = (job.bite as usize, || seats_after(seat, job.width()));
        let laps = |seat| (team.speeds.get(seat) / speed) as usize;
        let most = seats().map(|seat| laps(seat).saturating_sub(1)).sum::<usize>() * bite;
        let (mut left, mut in_hand, mut capacity) = (team.desk(seat).unclaimed(), 0, 0);
        for other in seats() {
            // While many are left, this spares the other seats' lines.
            if left > 2 * most {
                return false;
            }
            let desk = team.desk(other);
            left += desk.unclaimed();
            if laps(other) > 1 && (other == 0 || desk.offer.is_open()) {
                (in_hand, capacity) = (in_hand + bite, capacity + laps(other) * bite);
            }
        }
        left != 0 && (left + in_hand).min(job.items) <= capacity
    }
}
