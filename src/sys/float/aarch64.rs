//! AArch64 keeps the mode in one register, FPCR.

use std::arch::asm;

/// Flush-to-zero, for half precision too.
const FLUSH: usize = 0x108_0000;

#[derive(Clone, Copy)]
pub struct Mode(usize);

impl Mode {
    #[inline]
    pub fn current() -> Self {
        let value;
        // SAFETY: reads a register that user code may read.
        unsafe { asm!("mrs {}, fpcr", out(reg) value, options(nostack, preserves_flags)) };
        Self(value)
    }

    #[inline]
    pub(super) fn controls(self) -> usize {
        self.0
    }

    #[inline]
    pub(super) fn without(self, added: u16) -> Self {
        Self(self.0 & !(usize::from(added) << 16))
    }

    /// Makes this the thread's mode in place of the current one.
    #[inline]
    pub(super) fn replace(self, _current: Self) {
        // SAFETY: reserved bits are as they were read, and our own code uses no floating point.
        unsafe { asm!("msr fpcr, {}", in(reg) self.0, options(nostack, preserves_flags)) };
    }
}

/// What [`Denormals::flush`] replaced.
#[derive(Clone, Copy)]
pub struct Denormals(Mode);

impl Denormals {
    /// `None` if denormals were flushed already.
    #[inline]
    pub(super) fn flush() -> Option<Self> {
        let before = Mode::current();
        (before.0 & FLUSH != FLUSH).then(|| {
            Mode(before.0 | FLUSH).replace(before);
            Self(before)
        })
    }

    #[inline]
    pub(super) fn added(self) -> u16 {
        ((FLUSH & !self.0.0) >> 16) as u16
    }

    #[inline]
    pub(super) fn restore(self) {
        self.0.replace(self.0);
    }
}
