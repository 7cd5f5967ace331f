//! Builds the suite in `c_tests` against each library and header, and runs it.

mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use support::{HOST, compiler, fetch, libraries, link_shared, root, run, scratch, sources};

const AARCH64: &str = "aarch64-unknown-linux-gnu";

#[derive(PartialEq)]
enum Header {
    Ours,
    Upstream,
}

fn build(name: &str, target: &str, header: Header, link: &[String]) -> PathBuf {
    let folder = scratch(name);
    let objects =
        [(false, "c", "gnu11"), (true, "cc", "c++11")].map(|(cpp, extension, standard)| {
            let mut build = compiler(target, cpp);
            match header {
                Header::Ours => build.include(root().join("include")),
                Header::Upstream => {
                    build.include(fetch("upstream").join("include")).define("UPSTREAM_HEADER", None)
                }
            };
            if target.starts_with("x86_64") {
                build.flags(["-mavx2", "-mfma"]);
            }
            for part in ["c_tests", "c_tests/kernels", "c_tests/support"] {
                // qemu-user itself crashes when the child of a threaded process starts a thread.
                let runs_here = |file: &PathBuf| target == HOST || !file.ends_with("fork_test.c");
                build.files(sources(part, extension).into_iter().filter(runs_here));
            }
            build.std(standard).out_dir(&folder).compile_intermediates()
        });
    let program = folder.join("conformance");
    let mut linker = compiler(target, true).get_compiler().to_command();
    run(linker.args(objects.concat()).args(link).args(["-lpthread", "-ldl", "-o"]).arg(&program));
    program
}

fn link_static(folder: &Path) -> Vec<String> {
    // The suite's reference to the version is weak, which alone would not pull it in.
    vec![
        "-Wl,-u,pthreadpool_get_version".into(),
        folder.join("libpthreadpool.a").display().to_string(),
    ]
}

fn check(command: &mut Command) {
    print!("{}", run(command));
}

#[test]
fn shared_library() {
    let program = build("shared", HOST, Header::Ours, &link_shared(libraries(), &["pthreadpool"]));
    check(Command::new(program).arg("ours"));
}

#[test]
fn static_library() {
    check(Command::new(build("static", HOST, Header::Ours, &link_static(libraries()))).arg("ours"));
}

/// One program, built for upstream: it passes there, and passes more with ours preloaded.
#[test]
fn upstream_program_on_both_libraries() {
    let link = link_shared(&fetch("upstream").join("lib"), &["pthreadpool"]);
    let program = build("upstream", HOST, Header::Upstream, &link);
    check(Command::new(&program).arg("upstream"));
    check(support::preloaded(&program, &libraries().join("libpthreadpool.so")).arg("ours"));
}

/// Emulated: this shows NEON, the ABI and FPCR, but not Arm's timing or its weak memory order.
#[test]
fn aarch64_under_qemu() {
    let folder = support::build_libraries(AARCH64, |cargo| {
        cargo.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc");
        let installed =
            run(Command::new("rustc").args(["--print", "target-libdir", "--target", AARCH64]));
        if !Path::new(installed.trim()).exists() {
            cargo.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1");
            cargo.env("__CARGO_TESTS_ONLY_SRC_ROOT", fetch("rust-src").join("library"));
        }
    });
    let program = build("aarch64", AARCH64, Header::Ours, &link_shared(&folder, &["pthreadpool"]));
    check(
        Command::new("qemu-aarch64")
            .args(["-L", "/usr/aarch64-linux-gnu"])
            .arg(program)
            .arg("ours"),
    );
}
