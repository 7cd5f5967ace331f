//! How many processors there are, and which of them a thread may use.

use super::memory::OutOfMemory;
use super::sync::{AtomicUsize, Relaxed};
use super::{clock, quota};
use std::mem;

/// The last quota that was read, or zero.
static LAST_QUOTA: AtomicUsize = AtomicUsize::new(0);

/// The processors that a thread with this mask may use, given the cgroup's quota.
pub fn available(mask: Option<&Affinity>) -> Result<usize, OutOfMemory> {
    let quota = quota::processors()?;
    // Relaxed: the word stands alone.
    LAST_QUOTA.store(quota, Relaxed);
    Ok(within(mask, quota))
}

/// Like [`available`], but with the last quota that was read: reading it takes longer than all the
/// rest of creating a pool.
pub fn recently_available(mask: Option<&Affinity>) -> Result<usize, OutOfMemory> {
    // Relaxed: as in `available`.
    match LAST_QUOTA.load(Relaxed) {
        0 => available(mask),
        quota => Ok(within(mask, quota)),
    }
}

fn within(mask: Option<&Affinity>, quota: usize) -> usize {
    mask.map_or_else(online, Affinity::count).clamp(1, quota)
}

/// The processors of the machine, whoever may use them.
pub fn online() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) }.max(1) as usize
}

/// None here. The simulator fixes every call's width this way, to find the best one.
#[inline(always)]
pub fn imposed_width() -> Option<usize> {
    None
}

/// Where this thread runs just now.
pub fn current() -> usize {
    // SAFETY: `sched_getcpu` has no preconditions.
    unsafe { libc::sched_getcpu() }.max(0) as usize
}

/// Moves this thread to another of its processors, if it has one. Its mask ends as it was.
pub fn move_elsewhere() {
    let (Some(mask), here) = (Affinity::of_this_thread(), current()) else { return };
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
