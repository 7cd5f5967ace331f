//! The uarch index, with cpuinfo in each place where a process can have it.

mod support;

use std::fs;
use std::process::Command;
use support::{Program, check, libraries, link_shared};

fn with_shared_library(program: Program) -> Program {
    program.link(link_shared(libraries(), &["pthreadpool"]))
}

#[test]
fn a_stand_in_that_is_linked_in() {
    let program = || Program::cases(&["cpuinfo/uarch_test.c", "cpuinfo/stand_in.c"]);
    let hidden = program().flag("-fvisibility=hidden").link_static(libraries());
    check(Command::new(hidden.build("uarch-hidden")).arg("ours"));
    check(Command::new(with_shared_library(program()).build("uarch-linked")).arg("ours"));
}

#[test]
fn a_stand_in_that_is_loaded_later_and_privately() {
    let module = Program::of(&["cpuinfo/stand_in.c"]).without(&["host.c"]).link(["-shared"]);
    let module = module.build("uarch-stand-in");
    let named = module.with_file_name("libcpuinfo-1a2b.so");
    fs::rename(module, &named).unwrap();
    let program =
        with_shared_library(Program::cases(&["cpuinfo/uarch_test.c"])).build("uarch-loaded");
    check(Command::new(program).arg("ours").env("STAND_IN", named));
}

#[test]
fn the_systems_own() {
    let program = with_shared_library(Program::cases(&["cpuinfo/real_test.c"])).build("uarch-real");
    for preload in ["", "libcpuinfo.so.0"] {
        check(Command::new(&program).arg("ours").env("LD_PRELOAD", preload));
    }
}
