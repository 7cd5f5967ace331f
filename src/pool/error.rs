//! Why a pool could not be created.

use super::MAX_THREADS;
use crate::sys::memory::OutOfMemory;
use std::{error, fmt};

/// Why a pool could not be created.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The count is above [`MAX_THREADS`].
    TooManyThreads,
    /// Memory ran out.
    OutOfMemory,
    /// The option `pin` makes no sense, or lists no processor that this thread may use.
    InvalidPin,
    /// The option `stack_size` is below 16 KiB or above 1 GiB.
    InvalidStackSize,
    /// The option `thread_name` has more than 15 bytes, or a zero.
    InvalidThreadName,
    /// The option of this name is about workers, and a pool on a host has none.
    NeedsOwnThreads(&'static str),
    /// The system refused the first worker, which the option `caller_waits` needs.
    ThreadRefused,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooManyThreads => write!(out, "a pool can have at most {MAX_THREADS} threads"),
            Self::OutOfMemory => write!(out, "not enough memory for a thread pool"),
            Self::InvalidPin => write!(
                out,
                "pin takes off, cores or a list such as 4-7,9 with an allowed processor"
            ),
            Self::InvalidStackSize => write!(out, "stack_size takes bytes, from 16 KiB to 1 GiB"),
            Self::InvalidThreadName => {
                write!(out, "thread_name takes at most 15 bytes, none of them zero")
            }
            Self::NeedsOwnThreads(option) => write!(out, "{option} cannot be set on a host"),
            Self::ThreadRefused => {
                write!(out, "caller_waits needs a thread, and the system refused it")
            }
        }
    }
}

impl error::Error for Error {}

impl From<OutOfMemory> for Error {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}
