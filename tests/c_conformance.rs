//! Builds the suite in `c_tests` against each library and header, and runs it.

mod support;

use std::process::Command;
use support::{Program, check, fetch, libraries, link_shared};

const AARCH64: &str = "aarch64-unknown-linux-gnu";

#[test]
fn shared_library() {
    let program = Program::conformance().link_ours();
    check(Command::new(program.build("shared")).arg("ours"));
}

#[test]
fn static_library() {
    check(
        Command::new(Program::conformance().link_static(libraries()).build("static")).arg("ours"),
    );
}

/// One program, built for upstream: it passes there, and passes more with ours preloaded.
#[test]
fn upstream_program_on_both_libraries() {
    let link = link_shared(&fetch("upstream").join("lib"), &["pthreadpool"]);
    let program = Program::conformance().with_upstreams_header().link(link).build("upstream");
    check(Command::new(&program).arg("upstream"));
    check(support::preloaded(&program, &libraries().join("libpthreadpool.so")).arg("ours"));
}

/// Emulated: this shows NEON, the ABI and FPCR, but not Arm's timing or its weak memory order.
#[test]
fn aarch64_under_qemu() {
    let folder = support::build_libraries("libraries", AARCH64, |cargo| {
        cargo.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc");
    });
    // qemu-user crashes when the child of a threaded process starts a thread, and it passes on
    // neither a limit on memory nor a system call filter.
    let program = Program::conformance().without(&["fork_test.c", "limits_test.c"]);
    let program = program.for_target(AARCH64).link(link_shared(&folder, &["pthreadpool"]));
    check(
        Command::new("qemu-aarch64")
            .args(["-L", "/usr/aarch64-linux-gnu"])
            .arg(program.build("aarch64"))
            .arg("ours"),
    );
}

#[test]
fn a_stack_has_its_size_beside_large_thread_storage() {
    let program = Program::cases(&["options_test.c"]).flag("-DLARGE_THREAD_STORAGE").link_ours();
    check(Command::new(program.build("large-storage")).args(["ours", "stack"]));
}
