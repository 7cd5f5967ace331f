//! The environment variables, for people who preload the library and cannot change the program.

use crate::sys::memory::{OutOfMemory, try_box, try_vec};
use crate::sys::pinning::Pinning;
use crate::sys::process;
use crate::sys::sync::{AcqRel, Acquire, AtomicBool, AtomicPtr, Relaxed};
use std::ffi::CStr;
use std::ptr;

pub struct Environment {
    pub most_threads: Option<usize>,
    /// `None` for auto.
    pub spin_micros: Option<u64>,
    pub pinning: Pinning,
    pub wants_openmp: bool,
    pub wants_report: bool,
    /// Empty for no trace.
    pub trace_path: Vec<u8>,
}

static UNSET: Environment = Environment {
    most_threads: None,
    spin_micros: None,
    pinning: Pinning::Off,
    wants_openmp: false,
    wants_report: false,
    trace_path: Vec::new(),
};

/// Null until read. Not a `Once`, which a fork can leave locked.
static CURRENT: AtomicPtr<Environment> = AtomicPtr::new(ptr::null_mut());

pub const TRACE: &CStr = c"PTHREADPOOL_TRACE";

const YES: &[&str] = &["1", "on", "yes", "true"];
const NO: &[&str] = &["0", "off", "no", "false"];

impl Environment {
    /// The first call reads the variables.
    pub fn get() -> Result<&'static Self, OutOfMemory> {
        loop {
            // SAFETY: it is null, or a value that is never freed. Acquire: pairs with `publish`.
            match unsafe { CURRENT.load(Acquire).as_ref() } {
                Some(environment) => return Ok(environment),
                None => Self::publish()?,
            }
        }
    }

    #[cold]
    fn publish() -> Result<(), OutOfMemory> {
        static HAS_COMPLAINED: AtomicBool = AtomicBool::new(false);
        // Relaxed: it carries no data.
        let mut reader = Reader { complains: !HAS_COMPLAINED.swap(true, Relaxed), found: false };
        let parsed = Self::parse(&mut reader)?;
        let boxed = reader.found.then(|| try_box(parsed)).transpose()?.map(Box::into_raw);
        let value = boxed.unwrap_or(ptr::from_ref(&UNSET).cast_mut());
        // AcqRel: it publishes the value.
        if CURRENT.compare_exchange(ptr::null_mut(), value, AcqRel, Acquire).is_err() {
            // SAFETY: another thread was first, so the box is still ours.
            boxed.inspect(|&boxed| drop(unsafe { Box::from_raw(boxed) }));
        }
        Ok(())
    }

    fn parse(reader: &mut Reader) -> Result<Self, OutOfMemory> {
        let most_threads =
            reader.read(c"PTHREADPOOL_THREADS", "a count of 1 or more", "no limit", |word| {
                number(word).filter(|&count| count != 0).map(|n| n.try_into().unwrap_or(usize::MAX))
            });
        let spin_micros =
            reader.read(c"PTHREADPOOL_SPIN_US", "auto or whole microseconds", "auto", |word| {
                if is_among(word, &["auto"]) { Some(None) } else { number(word).map(Some) }
            });
        let pins = "off, cores or a list such as 4-7,9";
        let pinning = reader.read(c"PTHREADPOOL_PIN", pins, "off", Pinning::parse);
        let wants_openmp = reader.read(c"PTHREADPOOL_HOST", "off or openmp", "off", |word| {
            switch(word, &["openmp"], &["off"])
        });
        let wants_report =
            reader.read(c"PTHREADPOOL_REPORT", "1 or 0", "0", |word| switch(word, YES, NO));
        let trace_path = reader.read(TRACE, "a file's name", "off", |word| {
            let path = if is_among(word, NO) { &[] } else { word };
            let copy = |mut copy: Vec<u8>| {
                copy.extend(path);
                copy
            };
            (!is_among(word, YES)).then(|| try_vec(path.len()).map(copy))
        });
        Ok(Self {
            most_threads,
            spin_micros: spin_micros.flatten(),
            pinning: pinning.unwrap_or(Pinning::Off),
            wants_openmp: wants_openmp.unwrap_or(false),
            wants_report: wants_report.unwrap_or(false),
            trace_path: trace_path.transpose()?.unwrap_or_default(),
        })
    }
}

struct Reader {
    complains: bool,
    /// Whether any variable had a value that made sense.
    found: bool,
}

impl Reader {
    /// `None` if it is unset or blank, or makes no sense.
    fn read<T>(
        &mut self, name: &CStr, takes: &str, default: &str, parse: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Option<T> {
        process::with_variable(name, |text| {
            let value = parse(Some(text.trim_ascii()).filter(|word| !word.is_empty())?);
            self.found |= value.is_some();
            if value.is_none() && self.complains {
                complain(name, takes, text, default);
            }
            value
        })
    }
}

#[cold]
fn complain(name: &CStr, takes: &str, text: &[u8], default: &str) {
    let (name, text) = (name.to_bytes().escape_ascii(), text.escape_ascii());
    process::warn(format_args!("pthreadpool: {name} takes {takes}, not '{text}'; using {default}"));
}

#[inline(never)]
fn is_among(word: &[u8], known: &[&str]) -> bool {
    known.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}

fn switch(word: &[u8], on: &[&str], off: &[&str]) -> Option<bool> {
    if is_among(word, on) { Some(true) } else { is_among(word, off).then_some(false) }
}

fn number(word: &[u8]) -> Option<u64> {
    str::from_utf8(word).ok()?.parse().ok()
}
