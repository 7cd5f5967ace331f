//! Time, in integer nanoseconds: the caller may arrive in any floating-point mode.

use super::futex;
use super::sync::AtomicU32;

/// A length of time, or a reading of [`now`].
pub type Nanos = u64;

pub const MICROSECOND: Nanos = 1_000;
pub const MILLISECOND: Nanos = 1_000_000;
pub const SECOND: Nanos = 1_000_000_000;

/// How often a spin polls between looks at the clock. A look costs about as much as one poll, so
/// this keeps it off most hand-overs.
pub const POLLS_PER_LOOK: u32 = 16;

/// For a thread that looks at the clock every millisecond, a longer step than this is a jump of the
/// clock, or a pause of the process.
pub const LONGEST_STEP: Nanos = 2 * MILLISECOND;

/// The monotonic clock.
#[inline]
pub fn now() -> Nanos {
    read(libc::CLOCK_MONOTONIC)
}

/// The clock by which files are dated.
pub(super) fn calendar() -> Nanos {
    read(libc::CLOCK_REALTIME)
}

#[inline]
pub(super) fn read(clock: libc::clockid_t) -> Nanos {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is writable.
    unsafe { libc::clock_gettime(clock, &mut time) };
    time.tv_sec as Nanos * SECOND + time.tv_nsec as Nanos
}

/// The time since `start`, or zero if the clock went back.
#[inline]
pub fn since(start: Nanos) -> Nanos {
    now().saturating_sub(start)
}

/// May end early. Not `nanosleep`, where a pending `pthread_cancel` would unwind through a call.
pub fn sleep(length: Nanos) {
    futex::wait(&AtomicU32::new(0), 0, Some(length));
}
