//! Markdown tables of the results.

use crate::results::{Figure, Results, speed_up};
use crate::row::Contender::{self, Ours, OursPlain, Serial, Stub, Upstream};
use crate::row::{Basis, FASTEST_PEER, Group, PEERS, Row, Target};

/// Of a network, beyond its mean.
const DETAILS: [(&str, &str); 4] =
    [("p99", "p99"), ("processor", "Processor"), ("first", "First"), ("first_ten", "First ten")];

fn print_cells(cells: impl IntoIterator<Item = String>) {
    println!("| {} |", cells.into_iter().collect::<Vec<_>>().join(" | "));
}

fn print_heading(figures: impl IntoIterator<Item = String>, last: Option<&str>) {
    let figures: Vec<_> = figures.into_iter().collect();
    let rule = format!("|---|{}{}", "--:|".repeat(figures.len()), last.map_or("", |_| "---|"));
    print_cells(["Workload".into()].into_iter().chain(figures).chain(last.map(String::from)));
    println!("{rule}");
}

fn micros(nanoseconds: Option<f64>) -> String {
    nanoseconds.map_or(String::new(), |time| {
        let decimals = (6.0 - time.log10().floor()).clamp(0.0, 3.0) as usize;
        format!("{:.decimals$}", time / 1000.0)
    })
}

fn shown(figure: Option<Figure>) -> String {
    figure.map_or(String::new(), |figure| figure.to_string())
}

fn name_of(basis: Basis) -> &'static str {
    match basis {
        Basis::One(who) => who.name(),
        Basis::Fastest(name, _) => name,
        Basis::Ideal => "ideal",
    }
}

/// The columns of one group's table.
pub struct Table {
    contenders: Vec<Contender>,
    bases: Vec<Basis>,
    /// Those of every row, which are stated once.
    common_targets: Vec<String>,
}

fn describe(target: &Target) -> String {
    let metric =
        if target.metric == "mean" { String::new() } else { format!("{} ", target.metric) };
    let plus = if target.plus == 0.0 { String::new() } else { format!(" + {} ns", target.plus) };
    format!("{metric}≤ {} × {}{plus}", target.factor, name_of(target.basis))
}

impl Table {
    pub fn begin(group: &Group) -> Self {
        let runs = |who: &Contender| group.rows.iter().any(|row| row.others.contains(who));
        let others = PEERS.into_iter().chain([Stub, OursPlain]).filter(runs);
        let contenders: Vec<_> =
            [Serial, Upstream].into_iter().chain(others).chain([Ours]).collect();
        let peer = PEERS.iter().any(runs).then_some(FASTEST_PEER);
        let plain = runs(&OursPlain).then_some(Basis::One(OursPlain));
        let usual = [Basis::One(Upstream), Basis::One(Serial)];
        let bases = usual.into_iter().chain(peer).chain(plain).collect();
        let targets = |row: &Row| row.targets.iter().map(describe).collect::<Vec<_>>();
        let mut common_targets = targets(&group.rows[0]);
        common_targets.retain(|text| group.rows.iter().all(|row| targets(row).contains(text)));
        let table = Self { contenders, bases, common_targets };

        println!("\n### {}\n", group.title);
        if !table.common_targets.is_empty() {
            println!("Targets: {}.\n", table.common_targets.join("; "));
        }
        let times = table.contenders.iter().map(|who| who.name().into());
        let ratios = table.bases.iter().map(|&basis| format!("to {}", name_of(basis)));
        print_heading(["Trip".into()].into_iter().chain(times).chain(ratios), Some("Target"));
        table
    }

    pub fn print_row(&self, row: &Row, results: &Results) {
        let times = self.contenders.iter().map(|&who| micros(results.time(who, "mean")));
        let ratios = self.bases.iter().map(|&basis| shown(results.ratio(Ours, "mean", basis)));
        let verdicts: Vec<_> =
            row.targets.iter().filter_map(|target| self.verdict(target, results)).collect();
        let verdict = match (&row.targets[..], &verdicts[..]) {
            ([], _) => "none".into(),
            (_, []) => "met".into(),
            _ => verdicts.join("; "),
        };
        let first = [row.name.clone(), format!("{:.0}", results.round_trip())];
        print_cells(first.into_iter().chain(times).chain(ratios).chain([verdict]));
    }

    /// With its ratio, unless a column has that. `None` for a common target that is met.
    fn verdict(&self, target: &Target, results: &Results) -> Option<String> {
        let text = describe(target);
        let word = match results.misses(*target) {
            Some(true) => "MISSED",
            Some(false) if self.common_targets.contains(&text) => return None,
            Some(false) => "met",
            None => return Some(format!("not run: {text}")),
        };
        let has_column = self.bases.iter().any(|&basis| name_of(basis) == name_of(target.basis));
        Some(if has_column && target.metric == "mean" {
            format!("{word} {text}")
        } else {
            format!("{word} {text} ({})", shown(results.ratio(Ours, target.metric, target.basis)))
        })
    }
}

pub fn print_details(rows: &[(&Row, Results)]) {
    println!("\nOur time, and its ratios to upstream's and to serial's:\n");
    print_heading(DETAILS.map(|(_, title)| title.into()), None);
    for (row, results) in rows {
        let cell = |(metric, _)| {
            let [upstream, serial] = [Upstream, Serial].map(|who| {
                let ratio = results.ratio(Ours, metric, Basis::One(who)).expect("a detail");
                format!("{:.2} ± {:.2}", ratio.median, ratio.spread)
            });
            format!("{} ({upstream}; {serial})", micros(results.time(Ours, metric)))
        };
        print_cells([row.name.clone()].into_iter().chain(DETAILS.map(cell)));
    }
}

pub fn print_speed_ups(label: &str, all: &[&Results]) {
    let over = |who: Contender| {
        let ratios = all.iter().map(|results| results.ratio(Ours, "mean", Basis::One(who)));
        speed_up(ratios).map(|times| format!("{times:.2} × {}", who.name()))
    };
    let speeds: Vec<_> = [Upstream, Serial].into_iter().chain(PEERS).filter_map(over).collect();
    if !speeds.is_empty() {
        println!(
            "\n{label} (geometric mean of {}): our speed is {}.",
            all.len(),
            speeds.join(", ")
        );
    }
}
