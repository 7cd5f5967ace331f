//! The environment variables, for people who preload the library and cannot change the program, and
//! how they combine with a program's own options.

use crate::helpers::Supply;
use crate::openmp::OpenMp;
use crate::pool::{Core, Error};
use crate::sys::memory::{OutOfMemory, try_box};
use crate::sys::pinning::Pinning;
use crate::sys::sync::{AcqRel, Acquire, AtomicBool, AtomicPtr, Relaxed};
use crate::sys::{cpuinfo, fork, process};
use std::ffi::CStr;
use std::ptr;

/// A variable that is read once. Each is off by default.
struct Variable<T> {
    name: &'static CStr,
    takes: &'static str,
    parse: fn(&[u8]) -> Option<T>,
    off: T,
    /// Null until read. Not a `Once`, which a fork can leave locked.
    value: AtomicPtr<T>,
}

static WANTS_OPENMP: Variable<bool> =
    Variable::new(c"PTHREADPOOL_HOST", "off or openmp", false, |word| {
        [b"off".as_slice(), b"openmp"]
            .iter()
            .position(|known| word.eq_ignore_ascii_case(known))
            .map(|index| index == 1)
    });

static PIN: Variable<Pinning> = Variable::new(
    c"PTHREADPOOL_PIN",
    "off, cores or a list such as 4-7,9",
    Pinning::Off,
    Pinning::parse,
);

impl<T> Variable<T> {
    const fn new(
        name: &'static CStr, takes: &'static str, off: T, parse: fn(&[u8]) -> Option<T>,
    ) -> Self {
        Self { name, takes, parse, off, value: AtomicPtr::new(ptr::null_mut()) }
    }

    fn get(&'static self) -> Result<&'static T, OutOfMemory> {
        loop {
            // SAFETY: it is null, or a value that is never freed. Acquire: pairs with `read`.
            match unsafe { self.value.load(Acquire).as_ref() } {
                Some(value) => return Ok(value),
                None => process::with_variable(self.name, |text| self.read(text))?,
            }
        }
    }

    fn read(&'static self, text: &[u8]) -> Result<(), OutOfMemory> {
        let word = Some(text.trim_ascii()).filter(|word| !word.is_empty());
        let parsed = word.and_then(self.parse).map(try_box).transpose()?.map(Box::into_raw);
        let value = parsed.unwrap_or(ptr::from_ref(&self.off).cast_mut());
        // AcqRel: it publishes the value.
        if self.value.compare_exchange(ptr::null_mut(), value, AcqRel, Acquire).is_err() {
            // SAFETY: another thread was first, so the box is still ours.
            parsed.inspect(|&value| drop(unsafe { Box::from_raw(value) }));
        } else if word.is_some() && parsed.is_none() {
            process::warn(format_args!(
                "pthreadpool: {} takes {}, not '{}'; using off",
                self.name.to_string_lossy(),
                self.takes,
                text.escape_ascii(),
            ));
        }
        Ok(())
    }
}

/// Writes the line the first time that this place is reached.
macro_rules! warn_once {
    ($line:literal) => {{
        static HAS_WARNED: AtomicBool = AtomicBool::new(false);
        // Relaxed: it carries no data.
        if !HAS_WARNED.swap(true, Relaxed) {
            process::warn(format_args!($line));
        }
    }};
}

/// A pool for which the program names no host. `pin` is its own choice, unless that is blank.
pub fn create_pool(threads: usize, pin: &[u8]) -> Result<Box<Core>, Error> {
    if pin.trim_ascii().is_empty() {
        return create(threads, default_supply()?, default_pinning()?);
    }
    match Pinning::parse(pin).filter(Pinning::is_possible).ok_or(Error::InvalidPin)? {
        Pinning::Off => create(threads, default_supply()?, &Pinning::Off),
        pinning => create(threads, Supply::Own, &pinning),
    }
}

/// A pool on the threads of a host that the program names.
pub fn create_on_host(threads: usize, supply: Supply) -> Result<Box<Core>, Error> {
    create(threads, supply, &Pinning::Off)
}

fn create(threads: usize, supply: Supply, pinning: &Pinning) -> Result<Box<Core>, Error> {
    cpuinfo::forget_absence();
    Core::create(threads, supply, pinning)
}

fn default_pinning() -> Result<&'static Pinning, OutOfMemory> {
    let pinning = PIN.get()?;
    if !pinning.is_possible() {
        warn_once!(
            "pthreadpool: PTHREADPOOL_PIN lists no processor that the pool may use; using off"
        );
    }
    Ok(pinning)
}

fn default_supply() -> Result<Supply, OutOfMemory> {
    // libgomp does not survive a fork.
    if !*WANTS_OPENMP.get()? || fork::generation() != 0 {
        return Ok(Supply::Own);
    }
    if let Some(runtime) = OpenMp::find() {
        return Ok(Supply::Loop(try_box(runtime)?));
    }
    warn_once!(
        "pthreadpool: PTHREADPOOL_HOST is openmp, but no OpenMP runtime is loaded; using own threads"
    );
    Ok(Supply::Own)
}
