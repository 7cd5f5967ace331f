//! Plain data that one thread lends to others through a raw pointer.
//!
//! Nothing happens here. A model checker, which cannot see such accesses, learns of them this way.

/// Lasts from just after the data is written until its owner may reuse it.
pub struct Loan;

impl Loan {
    #[inline(always)]
    pub fn begin<T>(_data: &T) -> Self {
        Self
    }

    /// # Safety
    /// `data` points to a `T` whose loan began before this call, and ends after it.
    #[inline(always)]
    pub unsafe fn read<T, R>(data: *const (), reader: impl FnOnce(&T) -> R) -> R {
        // SAFETY: promised by our caller.
        reader(unsafe { &*data.cast() })
    }
}
