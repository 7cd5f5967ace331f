//! Compares our pool with upstream's and with no pool, through the C ABI.
//!
//! `cargo bench --bench compare -- [FILTER...]` runs the rows whose names hold every filter word.
//! `ROUNDS` sets the rounds, and `SEED` picks the networks of varied size.

#[path = "../../tests/support/mod.rs"]
mod support;

mod contest;
mod host_rows;
mod rows;
mod table;

use contest::Arena;
use std::str::FromStr;
use std::{env, fs, process, thread};

const DEFAULT_ROUNDS: usize = 7;

fn setting<T: FromStr>(name: &str, default: T) -> T {
    let text = env::var(name).unwrap_or_default();
    match text.trim() {
        "" => default,
        text => text.parse().unwrap_or_else(|_| {
            eprintln!("{name} takes a whole number, not '{text}'");
            process::exit(2)
        }),
    }
}

fn main() {
    // Cargo adds `--bench`.
    let words: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let filter = words.join(" ").to_lowercase();
    let (rounds, seed) =
        (setting("ROUNDS", DEFAULT_ROUNDS).max(1), setting("SEED", fastrand::u64(..10_000)));
    let processors = thread::available_parallelism().expect("a count of processors").get();

    let mut groups = rows::groups(processors, seed);
    groups.extend(host_rows::groups(processors, seed));
    for group in &mut groups {
        let title = &group.title;
        group.rows.retain(|row| {
            let name = format!("{title} {}", row.name).to_lowercase();
            filter.split_whitespace().all(|word| name.contains(word))
        });
    }
    groups.retain(|group| !group.rows.is_empty());
    if groups.is_empty() {
        eprintln!("no row matches '{filter}'");
        process::exit(2);
    }

    let mut arena = Arena::new();
    let version =
        |name| fs::read_to_string(support::fetch(name).join("version")).expect("a version file");
    println!(
        "Upstream {}, XNNPACK from {}; {processors} processors, {rounds} rounds, SEED={seed}.",
        version("upstream").trim(),
        version("xnnpack").trim()
    );
    println!(
        "Medians of rounds; a ratio is our time over the other's, ± half its interquartile range."
    );
    let mut headline = Vec::new();
    for group in &groups {
        table::print_heading(&group.title);
        let mut ratios = Vec::new();
        for row in &group.rows {
            let results = arena.contest(row, rounds);
            let ratio = table::print_row(row, &results, processors);
            ratios.extend(row.in_headline.then_some(ratio));
        }
        table::print_speed_up("The fixed networks", &ratios);
        headline.extend(ratios);
    }
    table::print_speed_up("All settings", &headline);
}
