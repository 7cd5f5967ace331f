//! `libpthreadpool.so` and `libpthreadpool.a`. They are a package apart, so that how they are linked
//! reaches neither the tests nor a crate that depends on `pthreadpool`.

extern crate implementation;

use std::arch::global_asm;
use std::fmt::Arguments;
use std::io::{self, Write};
use std::process;

// `build.rs` puts these two in place of the standard library's, and they are not for export.
global_asm!(".hidden pthreadpool_on_panic", ".hidden pthreadpool_on_allocation_error");

#[unsafe(no_mangle)]
fn pthreadpool_on_panic(panic: &core::panic::PanicInfo) -> ! {
    abort(format_args!("{panic}"))
}

#[unsafe(no_mangle)]
fn pthreadpool_on_allocation_error() -> ! {
    abort(format_args!("out of memory"))
}

fn abort(reason: Arguments) -> ! {
    let _ = writeln!(io::stderr(), "pthreadpool: {reason}");
    process::abort()
}
