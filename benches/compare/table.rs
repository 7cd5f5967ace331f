//! Turns rounds into a Markdown table.

use crate::contest::Round;
use crate::rows::{Row, Target};
use std::fmt;

/// Cores that share a cache answer in about 100 ns, others in 400 ns or more.
const FAR_ROUND_TRIP: f64 = 250.0;

struct Figure {
    median: f64,
    spread: f64,
}

impl Figure {
    fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        let quartile = |which: usize| {
            let position = which * (values.len() - 1);
            (values[position / 4] + values[position.div_ceil(4)]) / 2.0
        };
        Self { median: quartile(2), spread: (quartile(3) - quartile(1)) / 2.0 }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:.3} ± {:.3}", self.median, self.spread)
    }
}

impl Target {
    /// The most time that meets the target in this round.
    fn allowance(self, round: &Round, processors: usize) -> f64 {
        let is_far = round.round_trips.iter().any(|&trip| trip > FAR_ROUND_TRIP);
        match self {
            Self::Upstream(factor) => factor * round.upstream,
            Self::Serial(factor, plus) => factor * round.serial + plus,
            Self::Ideal(_) if is_far => round.upstream,
            Self::Ideal(factor) => factor * round.serial / processors as f64,
            Self::Yardstick(factor, _) => factor * round.yardstick,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Upstream(factor) => write!(out, "{factor} upstream"),
            Self::Serial(factor, plus) => write!(out, "{factor} serial + {plus} ns"),
            Self::Ideal(factor) => write!(out, "{factor} ideal"),
            Self::Yardstick(factor, name) => write!(out, "{factor} of the time {name}"),
        }
    }
}

pub fn print_heading(title: &str) {
    println!("\n### {title}\n");
    println!(
        "| Workload | Round trip, ns | Serial, µs | Upstream, µs | Ours, µs | To upstream | To serial | Target |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|---|");
}

/// Returns our time over upstream's.
pub fn print_row(row: &Row, rounds: &[Round], processors: usize) -> f64 {
    let figure = |value: &dyn Fn(&Round) -> f64| Figure::of(rounds.iter().map(value));
    let time = |value: fn(&Round) -> f64| {
        let micros = figure(&value).median / 1000.0;
        let decimals = (3.0 - micros.log10().floor()).clamp(0.0, 3.0) as usize;
        format!("{micros:.decimals$}")
    };
    let verdict = |&target: &Target| {
        let used =
            figure(&|round| round.ours / target.allowance(round, processors.min(row.threads)));
        (used.median - used.spread > 1.0).then(|| format!("MISSED {target}"))
    };
    let misses: Vec<_> = row.targets.iter().filter_map(verdict).collect();
    let verdict = match &row.targets[..] {
        _ if !misses.is_empty() => misses.join(", "),
        [target] => format!("met {target}"),
        _ => "met".into(),
    };
    let verdict = match row.yardstick_workload {
        Some(_) => format!("{verdict}, {} µs", time(|round| round.yardstick)),
        None => verdict,
    };
    let to_upstream = figure(&|round| round.ours / round.upstream);
    println!(
        "| {} | {:.0} | {} | {} | {} | {to_upstream} | {} | {verdict} |",
        row.name,
        Figure::of(rounds.iter().flat_map(|round| round.round_trips.clone())).median,
        time(|round| round.serial),
        time(|round| round.upstream),
        time(|round| round.ours),
        figure(&|round| round.ours / round.serial),
    );
    to_upstream.median
}

pub fn print_speed_up(label: &str, ratios: &[f64]) {
    if !ratios.is_empty() {
        let mean = ratios.iter().map(|ratio| -ratio.ln()).sum::<f64>() / ratios.len() as f64;
        println!(
            "\n{label}: {:.2} times upstream's speed (geometric mean of {}).",
            mean.exp(),
            ratios.len()
        );
    }
}
