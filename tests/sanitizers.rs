//! The C programs under the sanitizers, with the Rust and the C both instrumented.

mod support;

use std::path::Path;
use std::process::Command;
use support::{HOST, Program, check, root, run};

/// The exit tests end with threads that nobody has joined.
const TSAN_OPTIONS: &str = "halt_on_error=1:suppressions=tsan-suppressions.txt:atexit_sleep_ms=0:\
                            report_thread_leaks=0";

/// `runtime` is the short name of the sanitizer's library. The suite's `unsupported` files are
/// left out.
fn run_under(sanitizer: &str, runtime: &str, unsupported: &[&str]) {
    let libraries = support::build_libraries(sanitizer, HOST, |cargo| {
        // With the standard library, whose locks ThreadSanitizer would otherwise not see.
        cargo.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1");
        cargo.env("RUSTFLAGS", format!("-Zsanitizer={sanitizer}"));
        cargo.env("CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS", "true");
        cargo.env("CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS", "true");
    });
    // Rust's copy of the runtime, because GCC's lacks functions that a newer LLVM calls.
    let runtimes = run(Command::new("rustc").args(["--print", "target-libdir"]));
    let runtime = Path::new(runtimes.trim()).join(format!("librustc-stable_rt.{runtime}.a"));
    let check_program = |name: &str, program: Program, arguments: &[&str]| {
        let program = program
            .flag(&format!("-fsanitize={sanitizer}"))
            .link(["-rdynamic", "-Wl,--whole-archive"])
            .link([runtime.display()])
            .link(["-Wl,--no-whole-archive", "-lm", "-lrt"]);
        check(
            Command::new(program.build(name))
                .args(arguments)
                .current_dir(root().join("c_tests"))
                .env("ASAN_OPTIONS", "detect_leaks=1:detect_stack_use_after_return=1")
                .env("TSAN_OPTIONS", TSAN_OPTIONS),
        );
    };
    let suite = Program::conformance().without(unsupported).link_static(&libraries);
    check_program(&format!("{sanitizer}-suite"), suite, &["ours"]);
    let name = format!("{sanitizer}-faults");
    check_program(&name, Program::faults().through_seam(&libraries, &name), &["ours"]);
    let name = format!("{sanitizer}-stress");
    check_program(&name, Program::stress().through_seam(&libraries, &name), &["2", "500000"]);
}

// Neither runtime works under a limit on memory or a system call filter.

#[test]
fn address_and_leak_sanitizer() {
    run_under("address", "asan", &["limits_test.c"]);
}

#[test]
fn thread_sanitizer() {
    // It lets no child of a threaded process start a thread.
    run_under("thread", "tsan", &["limits_test.c", "fork_test.c"]);
}
