//! What the programs report, and the figures and verdicts that follow.

use crate::row::{Basis, Contender, Target};
use std::collections::HashMap;
use std::fmt;

/// Cores that share a cache answer in about 100 ns, others in 400 ns or more.
const FAR_ROUND_TRIP: f64 = 250.0;

/// One run of one program.
pub struct Report {
    nanoseconds: HashMap<String, f64>,
    pub output_hash: String,
}

impl Report {
    pub fn parse(line: &str) -> Self {
        let (times, hash) = line.split_once("hash=").unwrap_or_else(|| panic!("got '{line}'"));
        let parse = |pair: &str| {
            let (name, value) = pair.split_once('=')?;
            Some((name.into(), value.parse().ok()?))
        };
        let times = times.split_whitespace().map(|pair| parse(pair).expect("NAME=NUMBER"));
        Self { nanoseconds: times.collect(), output_hash: hash.trim().into() }
    }
}

pub struct Round(pub HashMap<Contender, Report>);

impl Round {
    pub fn time(&self, who: Contender, metric: &str) -> Option<f64> {
        self.0.get(&who)?.nanoseconds.get(metric).copied()
    }

    /// Before and after ours and upstream ran.
    fn round_trips(&self) -> impl Iterator<Item = f64> {
        let ends = |who| ["trip_before", "trip_after"].map(|end| self.time(who, end));
        [Contender::Ours, Contender::Upstream].into_iter().flat_map(ends).flatten()
    }

    fn is_far(&self) -> bool {
        self.round_trips().any(|trip| trip > FAR_ROUND_TRIP)
    }
}

#[derive(Clone, Copy)]
pub struct Figure {
    pub median: f64,
    /// Half the interquartile range.
    pub spread: f64,
}

impl Figure {
    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        let last = values.len().checked_sub(1)?;
        let quartile =
            |which: usize| (values[which * last / 4] + values[(which * last).div_ceil(4)]) / 2.0;
        Some(Self { median: quartile(2), spread: (quartile(3) - quartile(1)) / 2.0 })
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let decimals = if self.spread < 0.05 { 3 } else { 2 };
        write!(out, "{:.decimals$} ± {:.decimals$}", self.median, self.spread)
    }
}

/// The rounds of one row. A figure is `None` if a contender that it needs did not run.
pub struct Results {
    pub rounds: Vec<Round>,
    /// Those that the row's threads can use.
    pub processors: usize,
}

impl Results {
    fn figure(&self, value: impl Fn(&Round) -> Option<f64>) -> Option<Figure> {
        Figure::of(self.rounds.iter().filter_map(value))
    }

    pub fn round_trip(&self) -> f64 {
        Figure::of(self.rounds.iter().flat_map(Round::round_trips)).expect("a round").median
    }

    pub fn time(&self, who: Contender, metric: &str) -> Option<f64> {
        Some(self.figure(|round| round.time(who, metric))?.median)
    }

    /// Within each round. The fastest of several is the one with the least median.
    pub fn ratio(&self, who: Contender, metric: &str, basis: Basis) -> Option<Figure> {
        self.figure(|round| Some(round.time(who, metric)? / self.basis(round, metric, basis)?))
    }

    fn basis(&self, round: &Round, metric: &str, basis: Basis) -> Option<f64> {
        match basis {
            Basis::One(who) => round.time(who, metric),
            Basis::Fastest(_, among) => {
                let timed = among.iter().filter_map(|&who| Some((self.time(who, metric)?, who)));
                round.time(timed.min_by(|a, b| a.0.total_cmp(&b.0))?.1, metric)
            }
            Basis::Ideal => Some(round.time(Contender::Serial, metric)? / self.processors as f64),
        }
    }

    /// By more than the spread.
    pub fn misses(&self, target: Target) -> Option<bool> {
        let used = self.figure(|round| {
            let allowed = match target.basis {
                Basis::Ideal if round.is_far() => round.time(Contender::Upstream, target.metric)?,
                basis => target.factor * self.basis(round, target.metric, basis)? + target.plus,
            };
            Some(round.time(Contender::Ours, target.metric)? / allowed)
        })?;
        Some(used.median - used.spread > 1.0)
    }
}

/// The geometric mean of how many times as fast the ratios of times are.
pub fn speed_up(ratios: impl Iterator<Item = Option<Figure>>) -> Option<f64> {
    let logs: Vec<_> = ratios.map(|ratio| Some(-ratio?.median.ln())).collect::<Option<_>>()?;
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}
