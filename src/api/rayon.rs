//! Rayon as a host.

use super::{Host, Task};

/// Rayon's global pool as a [`Host`], or the pool that the calling thread belongs to.
///
/// ```
/// let pool = pthreadpool::Pool::on_host(pthreadpool::Rayon, 0)?;
/// assert!(pool.threads() <= rayon_core::current_num_threads() + 1);
/// # Ok::<(), pthreadpool::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Rayon;

impl Host for Rayon {
    fn threads(&self) -> usize {
        rayon_core::current_num_threads()
    }

    fn spawn(&self, task: Task) {
        rayon_core::spawn(|| task.run());
    }
}

impl Host for rayon_core::ThreadPool {
    fn threads(&self) -> usize {
        self.current_num_threads()
    }

    fn spawn(&self, task: Task) {
        self.spawn(|| task.run());
    }
}
