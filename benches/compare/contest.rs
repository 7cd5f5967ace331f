//! Runs the contenders of one row, interleaved, each in a process of its own.

use crate::rows::Row;
use crate::support::{
    PYTHON, benchmark, fetch, libraries, on_onnxruntime, preloaded, root, run, write_model,
};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Short, so that the cores seldom drift within a round.
const NETWORK_SECONDS: &str = "0.25";
const LOOP_SECONDS: &str = "0.1";

pub struct Arena {
    ours: PathBuf,
    upstream: PathBuf,
    /// Programs and models, each made when a row first needs it.
    made: HashMap<String, PathBuf>,
}

/// Times in nanoseconds.
pub struct Round {
    pub serial: f64,
    pub upstream: f64,
    pub ours: f64,
    /// Not a number if the row has none.
    pub yardstick: f64,
    /// Core to core, before and after each of the two pools ran.
    pub round_trips: Vec<f64>,
}

struct Report {
    time: f64,
    round_trips: [f64; 2],
    output_hash: String,
}

impl Arena {
    pub fn new() -> Self {
        Self {
            ours: libraries().join("libpthreadpool.so"),
            upstream: fetch("upstream").join("lib/libpthreadpool.so.0"),
            made: HashMap::new(),
        }
    }

    /// Panics if any output differs from the serial run's.
    pub fn contest(&mut self, row: &Row, rounds: usize) -> Vec<Round> {
        let round = |number: usize| {
            let mut run = |pool, threads, workload: &Option<String>| {
                self.run(row, pool, threads, workload.as_ref().unwrap_or(&row.workload))
            };
            let serial = run("upstream", 0, &row.serial_workload);
            // Neither pool always goes first.
            let early = number.is_multiple_of(2).then(|| run("ours", row.threads, &None));
            let upstream = run("upstream", row.threads, &row.upstream_workload);
            let ours = early.unwrap_or_else(|| run("ours", row.threads, &None));
            let yardstick = match &row.yardstick_workload {
                None => f64::NAN,
                workload => run("upstream", row.threads, workload).time,
            };
            for report in [&upstream, &ours] {
                assert_eq!(
                    report.output_hash, serial.output_hash,
                    "{}: not serial's output",
                    row.name
                );
            }
            let round_trips = [upstream.round_trips, ours.round_trips].concat();
            Round {
                serial: serial.time,
                upstream: upstream.time,
                ours: ours.time,
                yardstick,
                round_trips,
            }
        };
        (0..rounds).map(round).collect()
    }

    fn program(&mut self, name: &str) -> &Path {
        let build = || benchmark(name).build(&format!("compare-{name}"));
        self.made.entry(name.into()).or_insert_with(build)
    }

    fn command(&mut self, program: &str, library: &Path, workload: &str) -> Command {
        let mut command;
        match (program, &workload.split(' ').collect::<Vec<_>>()[..]) {
            ("onnxruntime", &[name, side, channels]) => {
                command = on_onnxruntime(self.program(program), library);
                let kind = if name.starts_with("custom") { "custom" } else { "standard" };
                let write = || write_model("compare-onnxruntime", [kind, side, channels]);
                command.env("MODEL", self.made.entry(workload.into()).or_insert_with(write));
            }
            ("pytorch", _) => {
                command = preloaded(Path::new(PYTHON), library);
                command.arg("-B").arg(root().join("benches/torch_network.py"));
                command.env("PYTHONPATH", root().join("examples"));
                command.env("MEASURE", self.program("measure"));
            }
            _ => command = preloaded(self.program(program), library),
        }
        command
    }

    fn run(&mut self, row: &Row, pool: &str, threads: usize, workload: &str) -> Report {
        let library = if pool == "ours" { &self.ours } else { &self.upstream }.clone();
        let is_short = matches!(row.program, "loops" | "gather");
        let seconds = if is_short { LOOP_SECONDS } else { NETWORK_SECONDS };
        let mut command = self.command(row.program, &library, workload);
        command.env("PTHREADPOOL_HOST", row.host_variable).env("PTHREADPOOL_PIN", row.pin_variable);
        command.args([pool, &threads.to_string(), &row.busy_threads.to_string(), seconds]);
        let report = run(command.args(workload.split(' ')));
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
