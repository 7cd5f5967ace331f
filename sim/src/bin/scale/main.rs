//! Prints the table of many and unequal cores.
//!
//! Its arguments pick the rows whose names hold every word, and then each case is printed too.

mod rows;
mod runs;

use pthreadpool_sim::client::Kind;
use pthreadpool_sim::machine::{NS, Picos};
use rayon::prelude::*;
use rows::{Case, Row};
use std::{env, process};

/// The cost of moving a cache line, in per cent of the measured one.
const LINE_COSTS: [Picos; 3] = [50, 100, 200];

fn print_overheads() {
    println!("| Cores | Overhead with 1 µs for each, ns | The baseline's, ns |\n|--:|--:|--:|");
    let overheads =
        |&cores: &usize| (cores, rows::overheads(cores, Kind::Fixed, 100).map(|time| time / NS));
    for (cores, [ours, baseline]) in rows::CORES.par_iter().map(overheads).collect::<Vec<_>>() {
        println!("| {cores} | {ours} | {baseline} |");
    }
    println!();
}

fn print_row(row: &Row, shows_cases: bool) {
    let run = |case: &Case| {
        LINE_COSTS.map(&case.times).map(|[time, yardstick]| time as f64 / yardstick as f64)
    };
    let figures: Vec<_> = row.cases.par_iter().with_max_len(1).map(run).collect();
    let print = |name: &str, [half, whole, double]: [f64; 3], verdict: &str| {
        println!(
            "| {name} | {} | {half:.3} | {whole:.3} | {double:.3} | {verdict} |",
            row.yardstick
        );
    };
    let mut misses = Vec::new();
    for (case, &figures) in row.cases.iter().zip(&figures) {
        let has_missed =
            figures.iter().any(|&figure| row.target.is_some_and(|target| figure > target));
        misses.extend(has_missed.then_some(case.name.as_str()));
        if shows_cases {
            print(&format!("– {}", case.name), figures, if has_missed { "MISSED" } else { "" });
        }
    }
    let worst = [0, 1, 2].map(|lines| figures.iter().map(|case| case[lines]).fold(0.0, f64::max));
    let verdict = match (row.target, misses.join("; ").as_str()) {
        (None, _) => "none".into(),
        (Some(target), "") => format!("met {target}"),
        (Some(target), cases) => format!("MISSED {target}: {cases}"),
    };
    print(&row.name, worst, &verdict);
}

fn main() {
    let filter = env::args().skip(1).collect::<Vec<_>>().join(" ").to_lowercase();
    let mut rows = rows::all();
    for row in &mut rows {
        let name = &row.name;
        row.cases.retain(|case| {
            let name = format!("{name} {}", case.name).to_lowercase();
            filter.split_whitespace().all(|word| name.contains(word))
        });
    }
    rows.retain(|row| !row.cases.is_empty());
    if rows.is_empty() {
        eprintln!("no row matches '{filter}'");
        process::exit(2);
    }
    let is_filtered = !filter.trim().is_empty();
    println!("Simulated. A figure is that of the row's worst case, over the yardstick.\n");
    if !is_filtered {
        print_overheads();
    }
    println!("| Situation | Yardstick | Line cost halved | As measured | Doubled | Target |");
    println!("|---|---|--:|--:|--:|---|");
    rows.iter().for_each(|row| print_row(row, is_filtered));
}
