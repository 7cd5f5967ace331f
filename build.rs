//! Gives the shared library the SONAME that programs built for pthreadpool ask for.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // `rustc-link-arg-cdylib` would also rename the shared libraries of dependent crates.
    println!("cargo::rustc-link-arg=-Wl,-soname,libpthreadpool.so.0");
    // The tests and benchmarks compile C for the same target.
    let target = env::var("TARGET").expect("cargo sets TARGET");
    println!("cargo::rustc-env=PTHREADPOOL_TARGET={target}");
}
