//! Runs the contenders of one row, interleaved, each in a process of its own.

use crate::cgroup::Cgroup;
use crate::results::{Report, Results, Round};
use crate::row::{Contender, Row, Situation};
use crate::support::{
    PYTHON, benchmark, fetch, libraries, on_onnxruntime, peer, preloaded, root, run, write_model,
};
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Short, so that the cores seldom drift within a round. A whole number of the quota's periods.
const LONG_SECONDS: &str = "0.2";
const SHORT_SECONDS: &str = "0.1";

pub struct Arena {
    processors: usize,
    /// Programs, peers and models, each made when a row first needs it.
    made: HashMap<String, PathBuf>,
}

impl Arena {
    pub fn new(processors: usize) -> Self {
        Self { processors, made: HashMap::new() }
    }

    /// Fails if the row needs a cgroup, and none can be made.
    ///
    /// # Panics
    /// If any output differs from the serial run's.
    pub fn contest(&mut self, row: &Row, rounds: usize) -> io::Result<Results> {
        let cgroup = match row.situation {
            Situation::Quota(processors) => Some(Cgroup::with_quota(processors)?),
            _ => None,
        };
        // Ours runs next to upstream and serial, and never always before one of them.
        let mut order = vec![Contender::Serial, Contender::Ours, Contender::Upstream];
        order.extend(&row.others);
        if let Some(plain) = order.iter().position(|&who| who == Contender::OursPlain) {
            order[1..=plain].rotate_right(1);
        }
        let round = |_| {
            order.reverse();
            let round = order.iter().map(|&who| (who, self.run(row, who, cgroup.as_ref())));
            let round = Round(round.collect());
            for (who, report) in &round.0 {
                let is_serials = report.output_hash == round.0[&Contender::Serial].output_hash;
                let is_comparable = !matches!(who, Contender::Yardstick(_));
                assert!(is_serials || !is_comparable, "{}: {} differs", row.name, who.name());
            }
            round
        };
        let rounds = (0..rounds).map(round).collect();
        Ok(Results { rounds, processors: self.processors.min(row.threads) })
    }

    fn make(&mut self, name: &str, make: impl FnOnce() -> PathBuf) -> PathBuf {
        self.made.entry(name.into()).or_insert_with(make).clone()
    }

    fn program(&mut self, name: &str) -> PathBuf {
        self.make(name, || benchmark(name).build(&format!("compare-{name}")))
    }

    /// The name by which a program checks that it got the library, and that.
    fn library(&mut self, who: Contender) -> (&'static str, PathBuf) {
        let name = match who {
            Contender::Ours | Contender::OursFitted | Contender::OursPlain => "ours",
            Contender::Serial | Contender::Upstream | Contender::Yardstick(_) => "upstream",
            Contender::OpenMp => "openmp",
            Contender::Tbb => "tbb",
            Contender::ForkUnion => "forkunion",
            Contender::Highway => "highway",
            Contender::Stub => "stub",
        };
        let make = || match name {
            "ours" => libraries().join("libpthreadpool.so"),
            "upstream" => fetch("upstream").join("lib/libpthreadpool.so.0"),
            _ => peer(name),
        };
        (name, self.make(name, make))
    }

    fn command(&mut self, program: &str, library: &Path, workload: &str) -> Command {
        let mut command;
        match (program, &workload.split(' ').collect::<Vec<_>>()[..]) {
            ("onnxruntime", &[name, side, channels]) => {
                command = on_onnxruntime(&self.program(program), library);
                let kind = if name.starts_with("custom") { "custom" } else { "standard" };
                let write = || write_model("compare-onnxruntime", [kind, side, channels]);
                command.env("MODEL", self.make(workload, write));
            }
            ("pytorch", _) => {
                command = preloaded(Path::new(PYTHON), library);
                command.arg("-B").arg(root().join("benches/torch_network.py"));
                command.env("PYTHONPATH", root().join("examples"));
                command.env("MEASURE", self.program("measure"));
            }
            _ => command = preloaded(&self.program(program), library),
        }
        command
    }

    fn run(&mut self, row: &Row, who: Contender, cgroup: Option<&Cgroup>) -> Report {
        let substitute = row.substitutes.iter().find(|(other, _)| *other == who);
        let workload = substitute.map_or(&row.workload, |(_, workload)| workload);
        let threads = match who {
            Contender::Serial => 0,
            Contender::OursFitted => self.processors,
            _ => row.threads,
        };
        let is_free = row.situation == Situation::Free;
        let is_short = is_free && matches!(row.program, "loops" | "gather");
        let (pool, library) = self.library(who);
        let mut command = self.command(row.program, &library, workload);
        let settings = ["HOST", "PIN", "REPORT", "SPIN_US", "THREADS", "TRACE"];
        command.envs(settings.map(|name| (format!("PTHREADPOOL_{name}"), "")));
        command.envs(row.variables.iter().copied().filter(|_| who != Contender::OursPlain));
        command.envs((is_free && threads <= self.processors).then_some(("PEER_MAY_SPIN", "")));
        command.envs(cgroup.map(|cgroup| ("CGROUP_PROCS", cgroup.members())));
        command.args([pool, &threads.to_string(), row.situation.word()]);
        command.arg(if is_short { SHORT_SECONDS } else { LONG_SECONDS });
        Report::parse(&run(command.args(workload.split(' '))))
    }
}
