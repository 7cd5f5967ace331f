//! Where a shared job is posted.
//!
//! On the caller's stack, the job and its work would share lines with the caller's variables, and a
//! helper would fetch one after the other. Here they lie together, and it fetches all at once.

use super::job::Job;
use super::work::Room;
use crate::sys::cache::{LINE, prefetch};
use std::mem::MaybeUninit;

#[repr(C, align(128))]
pub struct Board {
    job: MaybeUninit<Job<'static>>,
    room: Room,
}

// SAFETY: between calls the board holds nothing that is ever read.
unsafe impl Send for Board {}

impl Board {
    pub fn new() -> Self {
        Self { job: MaybeUninit::uninit(), room: Room::uninit() }
    }

    #[inline(always)]
    pub fn post<'a>(&'a mut self, job: Job<'a>) -> &'a Job<'a> {
        let work = job.work.copy_to(&mut self.room);
        let place = self.job.as_mut_ptr().cast::<Job<'a>>();
        // SAFETY: lifetimes do not change the layout, and only this reference reads the job.
        unsafe {
            place.write(Job { work, ..job });
            &*place
        }
    }

    /// For a helper that has just seen an offer of `job`, which may be gone already.
    #[inline(always)]
    pub fn prefetch(job: *const ()) {
        // Enough for the job and a grid of four dimensions.
        for line in 0..3 {
            prefetch(job.cast::<u8>().wrapping_add(line * LINE));
        }
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
#[test]
fn a_job_and_a_tiled_loop_of_one_dimension_fit_two_lines() {
    assert!(size_of::<Job>() + 4 * size_of::<usize>() <= 2 * LINE);
}
