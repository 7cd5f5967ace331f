//! One contest between the present grain and those that would share calls differently.
//!
//! Each runs for a few laps. A lap ends where it began, at the same call site, so in a network it
//! is whole inferences. Its score is the time that passed for each unit of work, which also
//! compares laps that held different calls.
//!
//! A machine's speed drifts, so the best of several levels may only have been lucky. It has to beat
//! the incumbent once more, in a *final*.

use super::widths::FEW;
use crate::sys::clock::{MICROSECOND, Nanos};

pub const LEVELS: usize = 12;
/// One lap warms the caches and wakes the helpers; the median of the other three counts.
const LAPS: usize = 4;
/// Longer than a wake-up, and than the clock's noise by far.
const SHORTEST_LAP: Nanos = 100 * MICROSECOND;
/// Ends a lap whose first site does not come round again.
const MOST_LAP_CALLS: u64 = 2048;
/// This much of a gap counts towards the lap: it holds calls too small to time, which pay for the
/// data that the shared ones moved. The rest is the program's own affair.
const LONGEST_GAP: Nanos = 50 * MICROSECOND;
/// Scores are times for this much work.
const UNIT: Nanos = 1 << 12;
/// Differences below one part in this many are noise.
const NOISE: u64 = 128;
/// A level whose first two laps are both slower by one part in this many gets no more.
const CLEAR_LOSS: u64 = 24;
/// A level is not tried if, even with sharing for free, its laps would take this many times as long.
/// Short of that it may win, because sharing inflates the costs.
const HOPELESS: Nanos = 2;
/// What each thread adds to a call that wakes it, where many share the waking.
const WAKING: Nanos = 3 * MICROSECOND;
/// Calls that have become slower by one part in this many mean that sharing has become dearer.
const SLOWDOWN: u64 = 12;

/// How many threads a call would get at each level.
pub type WidthAt<'a> = &'a dyn Fn(usize) -> usize;

#[derive(Clone, Copy, Default)]
struct Tally {
    time: Nanos,
    work: Nanos,
}

#[derive(Clone, Copy)]
struct Showing {
    score: u64,
    /// The time for each call in the quickest lap. Unlike the score, it owes nothing to the sites'
    /// costs, which rise when sharing does.
    pace: Nanos,
    work: Nanos,
    /// The most threads that a call had.
    widest: usize,
}

impl Showing {
    fn time(self) -> Nanos {
        self.score.saturating_mul(self.work) / UNIT
    }
}

pub struct Trial {
    incumbent: usize,
    /// The incumbent's pace when it was last found best.
    known_pace: Nanos,
    /// The levels that may still run.
    due: [bool; LEVELS],
    /// How long the calls so far would take at each level if sharing were free. Levels that agree
    /// here share the same calls, so one of them stands for all.
    ideal: [Nanos; LEVELS],
    /// The last level that differs from those before it.
    coarsest: usize,
    results: [Option<Showing>; LEVELS],
    /// Whether the incumbent has fallen behind its known pace.
    has_slowed: bool,
    finalist: Option<usize>,
    calls: u64,
    last_end: Nanos,

    level: usize,
    scores: [u64; LAPS],
    laps: usize,
    pace: Nanos,
    work: Nanos,
    widest: usize,

    first_site: u64,
    first_call: u64,
    lap: Tally,
}

impl Trial {
    pub fn new(incumbent: usize, known_pace: Nanos, due: [bool; LEVELS]) -> Self {
        Self {
            incumbent,
            known_pace,
            due,
            ideal: [0; LEVELS],
            coarsest: incumbent,
            results: [None; LEVELS],
            has_slowed: false,
            finalist: None,
            calls: 0,
            last_end: 0,
            level: incumbent,
            scores: [0; LAPS],
            laps: 0,
            pace: Nanos::MAX,
            work: 0,
            widest: 0,
            first_site: 0,
            first_call: 0,
            lap: Tally::default(),
        }
    }

    pub fn level(&self) -> usize {
        self.level
    }

    pub fn calls(&self) -> u64 {
        self.calls
    }

    /// About as the planner's clock counts it.
    pub fn incumbent_work(&self) -> Nanos {
        self.results[self.incumbent].map_or(0, |result| result.work.min(2 * result.time()))
    }

    /// Counts a call that is about to run at `level()`. False if the trial is over instead.
    pub fn admit(&mut self, key: u64, cost: Nanos, width_at: WidthAt) -> bool {
        let came_round = key == self.first_site || self.calls - self.first_call >= MOST_LAP_CALLS;
        // Threads start and wake a level of the tree at a time, at worst one in each call.
        let is_warm = self.laps != 0
            || self.calls - self.first_call + 1 >= 2 * u64::from(width_at(self.level).ilog2());
        if came_round && is_warm && self.lap.time >= SHORTEST_LAP && !self.end_lap() {
            return false;
        }
        if self.lap.work == 0 {
            (self.first_site, self.first_call) = (key, self.calls);
        }
        if self.level == self.incumbent {
            for (level, ideal) in self.ideal.iter_mut().enumerate() {
                *ideal += cost / width_at(level) as Nanos;
            }
        }
        self.widest = self.widest.max(width_at(self.level));
        self.lap.work += cost;
        self.calls += 1;
        true
    }

    /// The times of the call last admitted.
    pub fn record(&mut self, start: Nanos, end: Nanos) {
        let gap = start.wrapping_sub(self.last_end);
        self.lap.time += end - start + gap.min(LONGEST_GAP);
        self.last_end = end;
    }

    /// False if that was the last lap of the last level.
    fn end_lap(&mut self) -> bool {
        let score = self.lap.time.saturating_mul(UNIT) / self.lap.work.max(1);
        self.scores[self.laps] = score;
        self.laps += 1;
        self.work += self.lap.work;
        self.pace = self.pace.min(self.lap.time / (self.calls - self.first_call).max(1));
        self.lap = Tally::default();

        let to_beat = self.results[self.incumbent].filter(|_| self.level != self.incumbent);
        let loses =
            |score| to_beat.is_some_and(|best| score > best.score + best.score / CLEAR_LOSS);
        let score = match self.scores[..self.laps] {
            [first, second] if loses(first.min(second)) => first.min(second),
            [_, a, b, c] => a.max(b).min(a.min(b).max(c)),
            _ => return true,
        };
        let showing = Showing { score, pace: self.pace, work: self.work, widest: self.widest };
        (self.results[self.level], self.due[self.level]) = (Some(showing), false);
        if self.level == self.incumbent && self.finalist.is_none() {
            self.choose_challengers(showing);
        } else if self.level > self.incumbent && loses(score) {
            // If sharing less was worse, so is sharing less still, unless that is next to nothing.
            for level in self.level + 1..self.coarsest {
                (self.results[level], self.due[level]) = (Some(showing), false);
            }
        }
        (self.laps, self.work, self.widest, self.pace) = (0, 0, 0, Nanos::MAX);
        let next = self.due.iter().position(|&due| due).or_else(|| self.begin_final());
        next.map(|level| self.level = level).is_some()
    }

    fn choose_challengers(&mut self, to_beat: Showing) {
        self.has_slowed = to_beat.pace - to_beat.pace / SLOWDOWN > self.known_pace;
        if self.has_slowed {
            self.due[self.incumbent + 1..].fill(true);
            // A cost that has fallen may have halved a wide call's threads.
            if to_beat.widest > 2 && self.incumbent != 0 {
                self.due[self.incumbent - 1] = true;
            }
        }
        let hopeless = HOPELESS * to_beat.time();
        let end = self.ideal.partition_point(|&ideal| ideal <= hopeless).max(self.incumbent + 1);
        self.due[end..].fill(false);
        self.drop_lookalikes((0..self.incumbent).rev());
        self.drop_lookalikes(self.incumbent + 1..end);
    }

    /// The level that runs first in it, if there is to be one.
    fn begin_final(&mut self) -> Option<usize> {
        let best = self.winner();
        // Waking many threads once more costs more than a wrong choice does.
        let is_narrow = |level: usize| self.results[level].is_some_and(|it| it.widest <= FEW);
        let is_cheap = is_narrow(best) && is_narrow(self.incumbent);
        (best != self.incumbent && self.finalist.is_none() && is_cheap).then(|| {
            (self.finalist, self.due[best]) = (Some(best), true);
            self.incumbent
        })
    }

    /// The pace to compare the next trial with. It rises only when the coarser levels had their
    /// chance, so that a slow drift adds up.
    pub fn winning_pace(&self) -> Nanos {
        let pace = self.results[self.winner()].map_or(0, |result| result.pace);
        if self.has_slowed || self.winner() != self.incumbent {
            pace
        } else {
            pace.min(self.known_pace)
        }
    }

    /// Going away from the incumbent, keeps only levels that differ from the last one that did.
    fn drop_lookalikes(&mut self, outwards: impl Iterator<Item = usize>) {
        let mut last = self.ideal[self.incumbent];
        for level in outwards {
            if self.ideal[level].abs_diff(last) > last / NOISE {
                (last, self.coarsest) = (self.ideal[level], self.coarsest.max(level));
            } else {
                self.due[level] = false;
            }
        }
    }

    fn results(&self) -> impl Iterator<Item = (usize, Showing)> {
        self.results.into_iter().enumerate().filter_map(|(level, result)| Some((level, result?)))
    }

    pub fn winner(&self) -> usize {
        let handicap = |level, score: u64| if level == self.incumbent { 0 } else { score / NOISE };
        let is_left = |level| level == self.incumbent || self.finalist.is_none_or(|it| it == level);
        let best = self
            .results()
            .filter(|&(level, _)| is_left(level))
            .min_by_key(|&(level, Showing { score, .. })| score + handicap(level, score));
        best.map_or(self.incumbent, |(level, _)| level)
    }

    /// For each level that ran, how much longer its laps took than the winner's would have. By the
    /// medians, so that one interruption does not keep a level out for long. They leave out
    /// waking the threads that it has more, or fewer.
    pub fn losses(&self) -> impl Iterator<Item = (usize, Nanos)> {
        let (best, usual) =
            self.results[self.winner()].map_or((0, 0), |result| (result.score, result.widest));
        self.results().map(move |(level, Showing { score, work, widest, .. })| {
            let waking = WAKING * widest.abs_diff(usual) as Nanos;
            (level, waking + score.saturating_sub(best).saturating_mul(work) / UNIT)
        })
    }
}
