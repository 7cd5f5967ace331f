//! What a row measures, against whom, and its targets.

/// A pool that a program can be given.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Contender {
    /// Upstream with a NULL pool.
    Serial,
    Upstream,
    Ours,
    OpenMp,
    Tbb,
    ForkUnion,
    Highway,
    /// Reports the count, and runs every loop on the caller.
    Stub,
    /// Ours with one thread for each processor.
    OursFitted,
    /// Ours without the row's variables.
    OursPlain,
    /// Upstream on another workload, which the text describes.
    Yardstick(&'static str),
}

use Contender::{ForkUnion, Highway, OpenMp, Tbb};

pub const PEERS: [Contender; 4] = [OpenMp, Tbb, ForkUnion, Highway];

impl Contender {
    pub fn name(self) -> &'static str {
        match self {
            Self::Serial => "serial",
            Self::Upstream => "upstream",
            Self::Ours => "ours",
            OpenMp => "OpenMP",
            Tbb => "oneTBB",
            ForkUnion => "ForkUnion",
            Highway => "Highway",
            Self::Stub => "stub",
            Self::OursFitted => "ours, fitted",
            Self::OursPlain => "ours, plain",
            Self::Yardstick(text) => text,
        }
    }
}

/// What a time is compared with.
#[derive(Clone, Copy)]
pub enum Basis {
    One(Contender),
    /// Those that did not run are left out.
    Fastest(&'static str, &'static [Contender]),
    /// Serial over the processors. With far cores, matching upstream meets any such target.
    Ideal,
}

pub const FASTEST_PEER: Basis = Basis::Fastest("fastest peer", &PEERS);

/// Our `metric` is at most the basis's times `factor`, plus `plus` nanoseconds.
#[derive(Clone, Copy)]
pub struct Target {
    /// As `measure.c` names it.
    pub metric: &'static str,
    pub basis: Basis,
    pub factor: f64,
    pub plus: f64,
}

impl Target {
    pub const fn of(factor: f64, basis: Basis) -> Self {
        Self { metric: "mean", basis, factor, plus: 0.0 }
    }

    pub const fn on(self, metric: &'static str) -> Self {
        Self { metric, ..self }
    }
}

pub const fn upstream(factor: f64) -> Target {
    Target::of(factor, Basis::One(Contender::Upstream))
}

pub const fn serial(factor: f64, plus: f64) -> Target {
    Target { plus, ..Target::of(factor, Basis::One(Contender::Serial)) }
}

pub const fn ideal(factor: f64) -> Target {
    Target::of(factor, Basis::Ideal)
}

/// What goes on beside the program's steps: see `measure.h`.
#[derive(Clone, Copy, PartialEq)]
pub enum Situation {
    Free,
    Busy,
    Frames,
    Twice,
    /// Of this many processors.
    Quota(f64),
    OneProcessor,
}

impl Situation {
    pub fn word(self) -> &'static str {
        match self {
            Self::Free => "free",
            Self::Busy => "busy",
            Self::Frames => "frames",
            Self::Twice => "twice",
            Self::Quota(_) => "quota",
            Self::OneProcessor => "one_processor",
        }
    }
}

#[derive(Clone)]
pub struct Row {
    pub name: String,
    pub program: &'static str,
    /// The workload and its sizes, as the program takes them.
    pub workload: String,
    /// What some contenders run in its place.
    pub substitutes: Vec<(Contender, String)>,
    /// Beyond serial, upstream and ours.
    pub others: Vec<Contender>,
    pub variables: Vec<(&'static str, &'static str)>,
    /// Zero for a NULL pool.
    pub threads: usize,
    pub situation: Situation,
    pub targets: Vec<Target>,
    /// Whether it counts towards its group's geometric mean.
    pub is_reference: bool,
}

impl Row {
    pub fn new(
        name: &str, program: &'static str, workload: &str, threads: usize, targets: &[Target],
    ) -> Self {
        Self {
            name: name.into(),
            program,
            workload: workload.into(),
            substitutes: Vec::new(),
            others: Vec::new(),
            variables: Vec::new(),
            threads,
            situation: Situation::Free,
            targets: targets.into(),
            is_reference: false,
        }
    }

    pub fn against(mut self, others: &[Contender]) -> Self {
        self.others.extend(others);
        self
    }

    pub fn substituting(mut self, contenders: &[Contender], workload: &str) -> Self {
        self.substitutes.extend(contenders.iter().map(|&contender| (contender, workload.into())));
        self
    }

    /// Adds a target against upstream on another workload.
    pub fn within(mut self, factor: f64, text: &'static str, workload: &str) -> Self {
        let yardstick = Contender::Yardstick(text);
        self.targets.push(Target::of(factor, Basis::One(yardstick)));
        self.against(&[yardstick]).substituting(&[yardstick], workload)
    }

    pub fn with(mut self, variable: &'static str, value: &'static str) -> Self {
        self.variables.push((variable, value));
        self
    }

    pub fn during(self, situation: Situation) -> Self {
        Self { situation, ..self }
    }
}

pub struct Group {
    pub title: String,
    pub rows: Vec<Row>,
    /// Whether its reference rows count towards the headline.
    pub in_headline: bool,
}

impl Group {
    pub fn new(title: impl Into<String>, rows: Vec<Row>) -> Self {
        Self { title: title.into(), rows, in_headline: false }
    }
}
