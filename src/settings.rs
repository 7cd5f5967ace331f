//! The environment variables, for people who preload the library and cannot change the program.

use crate::helpers::Supply;
use crate::openmp::OpenMp;
use crate::pool::Error;
use crate::sys::memory::try_box;
use crate::sys::sync::{AtomicBool, AtomicU32, Relaxed};
use crate::sys::{fork, process};
use std::ffi::CStr;

/// A variable that takes one of a few words. The first is the default.
struct Choice {
    name: &'static CStr,
    words: &'static [&'static str],
    /// The word's index. Not a `Once`, which a fork can leave locked. Relaxed: it stands alone.
    chosen: AtomicU32,
}

const UNREAD: u32 = u32::MAX;

static HOST: Choice = Choice::new(c"PTHREADPOOL_HOST", &["off", "openmp"]);

impl Choice {
    const fn new(name: &'static CStr, words: &'static [&'static str]) -> Self {
        Self { name, words, chosen: AtomicU32::new(UNREAD) }
    }

    fn get(&self) -> &'static str {
        // Relaxed, here and below: see the field.
        if self.chosen.load(Relaxed) == UNREAD {
            process::with_variable(self.name, |value| {
                let index = self.parse(value);
                let chosen = index.unwrap_or(0) as u32;
                let is_first =
                    self.chosen.compare_exchange(UNREAD, chosen, Relaxed, Relaxed).is_ok();
                if is_first && index.is_none() {
                    self.complain(value);
                }
            });
        }
        self.words[self.chosen.load(Relaxed) as usize]
    }

    fn parse(&self, value: &[u8]) -> Option<usize> {
        match value.trim_ascii() {
            [] => Some(0),
            value => self.words.iter().position(|word| value.eq_ignore_ascii_case(word.as_bytes())),
        }
    }

    fn complain(&self, value: &[u8]) {
        process::warn(format_args!(
            "pthreadpool: {} takes {}, not '{}'; using {}",
            self.name.to_string_lossy(),
            self.words.join(" or "),
            value.escape_ascii(),
            self.words[0]
        ));
    }
}

/// Where a pool's threads come from if the program names no host.
pub fn default_supply() -> Result<Supply, Error> {
    static HAS_WARNED: AtomicBool = AtomicBool::new(false);
    // libgomp does not survive a fork.
    if HOST.get() != "openmp" || fork::generation() != 0 {
        return Ok(Supply::Own);
    }
    if let Some(runtime) = OpenMp::find() {
        return Ok(Supply::Loop(try_box(runtime)?));
    }
    // Relaxed: it carries no data.
    if !HAS_WARNED.swap(true, Relaxed) {
        process::warn(format_args!(
            "pthreadpool: PTHREADPOOL_HOST is openmp, but no OpenMP runtime is loaded; \
             using own threads"
        ));
    }
    Ok(Supply::Own)
}
