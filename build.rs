//! Names the target to the tests and benchmarks, which compile C for it.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = env::var("TARGET").expect("cargo sets TARGET");
    println!("cargo::rustc-env=PTHREADPOOL_TARGET={target}");
}
