//! Cleaning up when a task, or a host, throws.

use std::mem;

/// Runs `action`, and `on_unwind` only if that unwinds.
#[inline(always)]
pub fn guarded<R>(on_unwind: impl Fn(), action: impl FnOnce() -> R) -> R {
    struct Guard<F: Fn()>(F);
    impl<F: Fn()> Drop for Guard<F> {
        fn drop(&mut self) {
            self.0();
        }
    }

    let guard = Guard(on_unwind);
    let result = action();
    mem::forget(guard);
    result
}
