//! The figures that an observed pool gives.

/// What a pool, or one of its loops, has done so far. Later versions add fields at the end.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Calls that one thread ran by itself.
    pub inline_calls: u64,
    /// Calls to which further threads were invited.
    pub shared_calls: u64,
    /// How many threads ran items, summed over the calls.
    pub threads_used: u64,
    /// The calls' length, without waits for other callers.
    pub call_ns: u64,
    /// Time in tasks, summed over the threads.
    pub task_ns: u64,
    /// Each call's length times the threads that it invited. `task_ns` over this is the balance.
    pub invited_ns: u64,
    /// How much shorter the calls would be if all threads that can run at once had equal parts.
    pub lost_ns: u64,
    /// How often a thread took items from another's share.
    pub steals: u64,
    /// Time that helpers were awake outside tasks. Zero for a loop.
    pub spinning_ns: u64,
    /// Time that helpers slept. Zero for a loop.
    pub parked_ns: u64,
    /// How often a helper was started, borrowed or woken. Zero for a loop.
    pub wake_ups: u64,
}

impl Counters {
    pub(super) fn calls(&self) -> u64 {
        self.inline_calls + self.shared_calls
    }

    #[inline(never)]
    pub(super) fn add(&mut self, other: &Self) {
        macro_rules! add {
            ($($field:ident)+) => {
                let Self { $($field),+ } = other;
                $(self.$field = self.$field.wrapping_add(*$field);)+
            };
        }
        add!(inline_calls shared_calls threads_used call_ns task_ns invited_ns lost_ns steals spinning_ns parked_ns wake_ups);
    }
}
