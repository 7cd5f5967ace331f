//! What the baseline needs, on real threads.

pub mod cache {
    /// The core does that.
    pub fn prefetch(_: *const u8) {}
}

pub mod sync {
    pub use crossbeam_utils::CachePadded;
    pub use std::hint::spin_loop;
    pub use std::sync::Arc;
    pub use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
    pub use std::sync::atomic::{AtomicPtr, AtomicUsize};
}

pub mod thread {
    use std::thread::{self, JoinHandle};

    pub struct Thread(Option<JoinHandle<()>>);

    impl Thread {
        pub fn spawn(_stack_size: usize, main: impl FnOnce() + Send + 'static) -> Option<Self> {
            Some(Self(Some(thread::spawn(main))))
        }
    }

    impl Drop for Thread {
        fn drop(&mut self) {
            self.0.take().map(JoinHandle::join);
        }
    }
}
