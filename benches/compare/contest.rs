//! Runs the contenders of one row, interleaved, each in a process of its own.

use crate::rows::Row;
use crate::support::{build_benchmark, fetch, libraries, preloaded, run};
use std::path::{Path, PathBuf};

/// Short, so that the cores seldom drift within a round.
const NETWORK_SECONDS: &str = "0.25";
const LOOP_SECONDS: &str = "0.1";

pub struct Arena {
    networks: PathBuf,
    loops: PathBuf,
    ours: PathBuf,
    upstream: PathBuf,
}

/// Times in nanoseconds.
pub struct Round {
    pub serial: f64,
    pub upstream: f64,
    pub ours: f64,
    /// Core to core, before and after each of the two pools ran.
    pub round_trips: Vec<f64>,
}

struct Report {
    time: f64,
    round_trips: [f64; 2],
    output_hash: String,
}

impl Arena {
    pub fn build() -> Self {
        Self {
            networks: build_benchmark("networks", "compare"),
            loops: build_benchmark("loops", "compare"),
            ours: libraries().join("libpthreadpool.so"),
            upstream: fetch("upstream").join("lib/libpthreadpool.so.0"),
        }
    }

    /// Panics if any output differs from the serial run's.
    pub fn contest(&self, row: &Row, rounds: usize) -> Vec<Round> {
        let round = |number: usize| {
            let serial = self.run(row, "upstream", &self.upstream, 0);
            let upstream = || self.run(row, "upstream", &self.upstream, row.threads);
            let ours = || self.run(row, "ours", &self.ours, row.threads);
            // Neither pool always goes first.
            let (upstream, ours) = if number.is_multiple_of(2) {
                (upstream(), ours())
            } else {
                let ours = ours();
                (upstream(), ours)
            };
            for report in [&upstream, &ours] {
                assert_eq!(
                    report.output_hash, serial.output_hash,
                    "{}: not serial's output",
                    row.name
                );
            }
            let round_trips = [upstream.round_trips, ours.round_trips].concat();
            Round { serial: serial.time, upstream: upstream.time, ours: ours.time, round_trips }
        };
        (0..rounds).map(round).collect()
    }

    fn run(&self, row: &Row, name: &str, library: &Path, threads: usize) -> Report {
        let (program, seconds) = if row.is_network {
            (&self.networks, NETWORK_SECONDS)
        } else {
            (&self.loops, LOOP_SECONDS)
        };
        let mut command = preloaded(program, library);
        command.args([name, &threads.to_string(), &row.busy_threads.to_string(), seconds]);
        let report = run(command.args(row.workload.split(' ')));
        let [time, before, after, hash] = report.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("{command:?} printed '{report}'")
        };
        let number = |text: &str| text.parse().expect("a time");
        Report {
            time: number(time),
            round_trips: [number(before), number(after)],
            output_hash: hash.into(),
        }
    }
}
