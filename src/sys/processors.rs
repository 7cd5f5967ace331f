//! How many processors there are, and which of them a thread may use.

use super::clock;
use super::sync::{AtomicUsize, Relaxed};
use std::mem;
use std::num::NonZero;

/// The processors that this thread may use, given its affinity and the cgroup's quota.
pub fn available() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// Like [`available`] for a thread with this mask, but reuses the last answer for a mask of the
/// same size. Reading the quota takes longer than all the rest of creating a pool.
pub fn recently_available(mask: &Affinity) -> usize {
    static LAST: AtomicUsize = AtomicUsize::new(0);
    // Relaxed: the one word holds both the mask's size and the answer.
    let (size, last) = (mask.count(), LAST.load(Relaxed));
    if last >> 16 == size {
        return last & 0xffff;
    }
    let answer = available().min(size);
    LAST.store(size << 16 | answer, Relaxed);
    answer
}

/// The processors of the machine, whoever may use them.
pub fn online() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) }.max(1) as usize
}

/// Moves this thread to another of its processors, if it has one. Its mask ends as it was.
pub fn move_elsewhere() {
    // SAFETY: `sched_getcpu` has no preconditions.
    let here = usize::try_from(unsafe { libc::sched_getcpu() });
    let (Some(mask), Ok(here)) = (Affinity::of_this_thread(), here) else { return };
    let (mut others, per_set) = (mask, 8 * size_of::<libc::cpu_set_t>());
    // SAFETY: the bit is within the set.
    unsafe { libc::CPU_CLR(here % per_set, &mut others.0[here / per_set]) };
    others.apply_to_this_thread();
    // The move itself picks any processor; waking up picks an idle one.
    clock::sleep(1);
    mask.apply_to_this_thread();
}

/// A thread's affinity mask, with room for Linux's limit of 8,192 processors.
#[derive(Clone, Copy)]
pub struct Affinity([libc::cpu_set_t; 8]);

impl Affinity {
    pub fn of_this_thread() -> Option<Self> {
        // SAFETY: a mask is plain integers, and the kernel writes no more than its size.
        unsafe {
            let mut mask: Self = mem::zeroed();
            let status = libc::sched_getaffinity(0, size_of::<Self>(), mask.0.as_mut_ptr());
            (status == 0).then_some(mask)
        }
    }

    fn count(&self) -> usize {
        // SAFETY: `CPU_COUNT` only counts bits.
        self.0.iter().map(|set| unsafe { libc::CPU_COUNT(set) } as usize).sum()
    }

    /// If none of these processors is allowed any more, the thread keeps the mask it has.
    pub fn apply_to_this_thread(&self) {
        // SAFETY: the kernel reads no more than the mask's size.
        unsafe { libc::sched_setaffinity(0, size_of::<Self>(), self.0.as_ptr()) };
    }
}
