//! The uarch index that a task gets. Each thread asks cpuinfo at most once in a call.

use crate::schedule::Frame;
use crate::sys::cpuinfo;
use crate::sys::sync::{AtomicUsize, Relaxed};
use std::cell::Cell;

/// [`Uarch::begin`], for a task of any type.
macro_rules! begin_uarch {
    ($function:expr, $default:expr, $max:expr) => {
        super::uarch::Uarch::begin($function.map(|task| task as usize), $default, $max)
    };
}

thread_local! {
    /// The call in which this thread last asked, and its index there.
    static ANSWER: Cell<(usize, u32)> = const { Cell::new((0, 0)) };
}

#[derive(Clone, Copy)]
pub(super) struct Uarch {
    default: u32,
    max: u32,
    /// Zero if cpuinfo is not to be asked.
    call: usize,
}

/// Gives an outer call its answer back when a nested one ends.
pub(super) struct Scope(Option<(usize, u32)>);

impl Drop for Scope {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.inspect(|&outer| ANSWER.set(outer));
    }
}

impl Uarch {
    #[inline(always)]
    pub(super) fn begin(task: Option<usize>, default: u32, max: u32) -> (Self, Scope) {
        static CALLS: AtomicUsize = AtomicUsize::new(0);
        if cpuinfo::is_unknown() {
            cpuinfo::look_for(task.filter(|_| !Frame::is_inside_any()));
        }
        let asks = cpuinfo::asker().is_some();
        // Relaxed: the number only has to be new. Odd, so that it never wraps to zero.
        let call = if asks { CALLS.fetch_add(2, Relaxed) + 1 } else { 0 };
        (Self { default, max, call }, Scope(asks.then(|| ANSWER.get())))
    }

    #[inline(always)]
    pub(super) fn index(self) -> u32 {
        if self.call == 0 { self.default } else { self.look_up() }
    }

    #[inline(never)]
    fn look_up(self) -> u32 {
        if ANSWER.get().0 != self.call {
            let index = cpuinfo::asker().map(|ask| ask(self.default));
            ANSWER
                .set((self.call, index.filter(|&index| index <= self.max).unwrap_or(self.default)));
        }
        ANSWER.get().1
    }
}
