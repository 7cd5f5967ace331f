//! What a simulated machine is made of.

/// The virtual clock is finer than the library's, because an item may take a few nanoseconds.
pub type Picos = u64;

pub const NS: Picos = 1_000;
pub const US: Picos = 1_000 * NS;
pub const MS: Picos = 1_000 * US;

pub const FULL_SPEED: u32 = 1024;

#[derive(Clone, Debug)]
pub struct Machine {
    /// One for each core, up to 128.
    pub speeds: Vec<u32>,
    /// How many neighbouring cores are near each other.
    pub cluster: usize,
    pub costs: Costs,
    /// What the library is told that it may use, in thousandths of a core. Nothing enforces it.
    pub quota: usize,
    /// Whether the system tells the library the speeds.
    pub shows_speeds: bool,
    /// Seeds delays, stalls and spurious wake-ups at random steps.
    pub chaos: Option<u64>,
    /// Takes the choice of every call's width from the planner.
    pub imposed_width: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Costs {
    /// Moving a cache line within a cluster, and between two.
    pub near: Picos,
    pub far: Picos,
    /// An access that hits the cache, with the plain instructions around it.
    pub access: Picos,
    /// What a read-modify-write or a fence adds to that.
    pub atomic: Picos,
    pub clock: Picos,
    pub system_call: Picos,
    /// What waking a thread costs the waker, and how much later that thread runs.
    pub waking: Picos,
    pub wake_latency: Picos,
    /// Putting a thread on a core.
    pub switch: Picos,
    pub thread_start: Picos,
    pub time_slice: Picos,
}

impl Costs {
    /// Of a virtual machine on AMD's Zen 5. `make calibrate` measures them.
    pub const MEASURED: Self = Self {
        near: 25 * NS,
        far: 105 * NS,
        access: 500,
        atomic: 2 * NS,
        clock: 22 * NS,
        system_call: 400 * NS,
        waking: 8 * US,
        wake_latency: 19 * US,
        switch: 2 * US,
        thread_start: 20 * US,
        time_slice: 3 * MS,
    };
}

impl Machine {
    /// Equal cores, in clusters of eight.
    pub fn of(cores: usize) -> Self {
        Self::with_speeds(vec![FULL_SPEED; cores])
    }

    pub fn with_speeds(speeds: Vec<u32>) -> Self {
        assert!(speeds.len() <= u128::BITS as usize);
        let costs = Costs::MEASURED;
        Self {
            speeds,
            cluster: 8,
            costs,
            quota: usize::MAX,
            shows_speeds: true,
            chaos: None,
            imposed_width: None,
        }
    }

    /// With moving a line at this many per cent of its cost.
    #[must_use]
    pub fn lines_at(mut self, percentage: Picos) -> Self {
        for cost in [&mut self.costs.near, &mut self.costs.far] {
            *cost = *cost * percentage / 100;
        }
        self
    }
}
