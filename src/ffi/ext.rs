//! What other implementations of pthreadpool lack.

use std::ffi::c_char;

/// Returns this library's version, such as "1.2.3". The string is static.
///
/// No other implementation has this function, so looking it up with `dlsym` tells whether a
/// preload took effect.
#[unsafe(no_mangle)]
pub extern "C" fn pthreadpool_get_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
