//! The static library with failures injected under it: single cases, and the stress program.

mod support;

use std::env;
use std::process::Command;
use support::{Program, check, libraries};

#[test]
fn injected_faults() {
    let program = Program::faults().through_seam(libraries(), "faults").build("faults");
    check(Command::new(program).arg("ours"));
}

/// `SEED` and `CALLS` give another run, or a longer one.
#[test]
fn stress() {
    let program = Program::stress().through_seam(libraries(), "stress").build("stress");
    let settings = [("SEED", "1"), ("CALLS", "2000000")];
    let arguments = settings.map(|(name, usual)| env::var(name).unwrap_or(usual.into()));
    check(Command::new(program).args(arguments));
}
