//! The uarch index, with cpuinfo in each place where a process can have it.

mod support;

use std::path::PathBuf;
use std::process::Command;
use support::{Program, check, libraries};

#[test]
fn a_stand_in_that_is_linked_in() {
    let program = || Program::cases(&["cpuinfo/uarch_test.c", "cpuinfo/stand_in.c"]);
    let hidden = program().flag("-fvisibility=hidden").link_static(libraries());
    check(Command::new(hidden.build("uarch-hidden")).arg("ours"));
    check(Command::new(program().link_ours().build("uarch-linked")).arg("ours"));
}

fn stand_in_module(name: &str) -> PathBuf {
    let module = Program::of(&["cpuinfo/stand_in.c"]).without(&["host.c"]);
    module.link(["-shared"]).build(name)
}

#[test]
fn a_stand_in_inside_an_engine() {
    let program = Program::cases(&["cpuinfo/engine_test.c", "faults/seam.c"]);
    let program = program.through_seam(libraries(), "uarch-engine").build("uarch-engine");
    check(Command::new(program).arg("ours").env("ENGINE", stand_in_module("uarch-engine-module")));
}

#[test]
fn a_stand_in_that_is_loaded_later_in_a_forked_child() {
    let program = Program::cases(&["cpuinfo/uarch_test.c"]).link_ours().build("uarch-loaded");
    check(Command::new(program).arg("ours").env("STAND_IN", stand_in_module("uarch-module")));
}

#[test]
fn the_systems_own() {
    let program = Program::of(&["cpuinfo/real.c"]).link_ours().build("uarch-real");
    for preload in ["", "libcpuinfo.so.0"] {
        check(Command::new(&program).env("LD_PRELOAD", preload));
    }
}
