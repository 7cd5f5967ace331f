//! Creating a pool with options.

use super::Pool;
use crate::pool::Error;
use crate::settings::create_pool;

/// The options of a pool. An option that is set wins over the environment.
///
/// ```
/// let pool = pthreadpool::Pool::builder().threads(4).pin("cores").build()?;
/// assert_eq!(pool.threads(), 4);
/// # Ok::<(), pthreadpool::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    threads: usize,
    pin: String,
}

impl Builder {
    /// The count, with the caller. Zero, the default, means one for each processor.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Pins the workers, as `PTHREADPOOL_PIN` does: `"off"`, `"cores"` for one on each core, fastest
    /// first, or a list of processors such as `"4-7,9"`. The caller is never pinned.
    pub fn pin(self, pin: impl Into<String>) -> Self {
        Self { pin: pin.into(), ..self }
    }

    /// Creates the pool.
    ///
    /// # Errors
    /// As for [`Pool::new`], and [`Error::InvalidPin`].
    pub fn build(&self) -> Result<Pool, Error> {
        Pool::around(create_pool(self.threads, self.pin.as_bytes())?, None)
    }
}
