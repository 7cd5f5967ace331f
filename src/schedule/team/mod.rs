//! What the threads of a pool share. It outlives every job, and for borrowed threads the pool too.

mod desk;
mod door;
mod linger;
mod offer;
mod presence;
mod share;
mod speeds;
mod transit;

pub use desk::seats_after;
pub use door::Sight;
pub use linger::Linger;
pub use offer::Seen;
pub use presence::{Need, Rest};
pub use share::{MAX_ITEMS, Share};

use super::tree::Branches;
use super::{Controls, Frame, PoolId, Quota, Source, SpinLimit};
use crate::observe::{Account, Activity};
use crate::sys::clock::Nanos;
use crate::sys::memory::{OutOfMemory, try_slice};
use crate::sys::processors;
use crate::sys::sync::{
    Arc, AtomicBool, AtomicU32, AtomicUsize, CachePadded, Relaxed, SeqCst, fence, yield_now,
};
use desk::Desk;
use door::Door;
use presence::{Presence, Roused};
use speeds::Speeds;
use std::hint::cold_path;
use std::ops::Range;
use transit::Reach;

pub struct Team {
    pub(super) pool: PoolId,
    pub(super) processors: usize,
    pub(super) quota: Quota,
    pub controls: Arc<Controls>,
    /// If the pool is observed.
    pub(super) account: Option<Arc<Account>>,
    /// A seat's index is its thread's id. Seat 0 is the caller's.
    seats: Box<[Seat]>,
    pub(super) speeds: Speeds,
    /// Set while a caller that is unwinding waits for the helpers to leave.
    pub(super) abandoned: AtomicBool,
    rivals: AtomicU32,
    /// For how many nanoseconds of work to do without spare threads, until the caller has seen it.
    time_to_save: AtomicU32,
    /// How many seats have a processor to themselves, and where the caller ran when it last invited
    /// a later one.
    room: AtomicUsize,
    callers_processor: AtomicUsize,
    /// Where a caller ran that had slept until its turn, until a helper has made way for it.
    newcomers_processor: AtomicUsize,
    resting: AtomicBool,
    disbanded: AtomicBool,
    pub(super) door: CachePadded<Door>,
    pub(super) reach: CachePadded<Reach>,
}

#[derive(Default)]
struct Seat {
    desk: CachePadded<Desk>,
    /// Apart, because it seldom changes: the seat's head reads it from its own cache.
    attendance: CachePadded<Attendance>,
}

#[derive(Default)]
struct Attendance {
    presence: Presence,
    /// Whether its last offer in a wide job was revoked.
    was_absent: AtomicBool,
}

/// What a pool knows of the cores that its threads run on.
#[derive(Clone, Copy)]
pub struct Cores {
    /// At most this many seats are kept awake, unless items block.
    pub count: usize,
    pub quota: Quota,
    pub are_unequal: bool,
}

impl Team {
    pub fn new(
        pool: PoolId, seats: usize, cores: Cores, controls: Arc<Controls>,
        account: Option<Arc<Account>>,
    ) -> Result<Self, OutOfMemory> {
        let processors = cores.count;
        Ok(Self {
            pool,
            processors,
            quota: cores.quota,
            controls,
            account,
            seats: try_slice(seats, |_| Seat::default())?,
            speeds: Speeds::new(seats, cores.are_unequal)?,
            abandoned: AtomicBool::new(false),
            rivals: AtomicU32::new(0),
            time_to_save: AtomicU32::new(0),
            room: AtomicUsize::new(processors),
            callers_processor: AtomicUsize::new(usize::MAX),
            newcomers_processor: AtomicUsize::new(usize::MAX),
            resting: AtomicBool::new(false),
            disbanded: AtomicBool::new(false),
            door: CachePadded::default(),
            reach: CachePadded::default(),
        })
    }

    #[inline(always)]
    pub(super) fn desk(&self, seat: usize) -> &Desk {
        &self.seats[seat].desk
    }

    #[inline(always)]
    pub(super) fn presence(&self, seat: usize) -> &Presence {
        &self.seats[seat].attendance.presence
    }

    /// A head that was absent last time has a deputy, or its whole branch would miss this job too.
    #[inline(always)]
    pub(super) fn branches(&self, seats: Range<usize>) -> Branches {
        Branches::of(seats).around(|seat| self.was_absent(seat))
    }

    fn was_absent(&self, seat: usize) -> bool {
        // Relaxed: only a hint about whom to rely on.
        self.seats[seat].attendance.was_absent.load(Relaxed)
    }

    pub(super) fn note_absence(&self, seat: usize, is_absent: bool) {
        if self.was_absent(seat) != is_absent {
            // Relaxed: as in `was_absent`.
            self.seats[seat].attendance.was_absent.store(is_absent, Relaxed);
        }
    }

    /// Any call that `action` makes on the pool nests, under the id of `seat`.
    #[inline(always)]
    pub fn as_seat<R>(&self, seat: usize, action: impl FnOnce() -> R) -> R {
        Frame::within(self.pool, seat, action)
    }

    #[inline(always)]
    pub fn spin_limit(&self) -> SpinLimit {
        self.controls.spin_limit()
    }

    /// For the thread of `seat`.
    pub fn note(&self, seat: usize, activity: Activity) {
        self.account.as_ref().inspect(|account| account.note(seat, activity));
    }

    /// For the thread of `seat`. `sleep` returns whether another thread woke it, and so does this.
    pub fn parked(&self, seat: usize, sleep: impl FnOnce() -> bool) -> bool {
        self.note(seat, Activity::Parks);
        let was_woken = sleep();
        let is_wanted = was_woken && self.account.is_some() && !self.is_disbanded();
        self.note(seat, if is_wanted { Activity::WakesUp } else { Activity::Stirs });
        was_woken
    }

    /// Makes sure that a thread will attend to `seat`. A `SeqCst` fence must come between
    /// publishing the reason and this call.
    #[inline]
    pub(super) fn rouse(&self, seat: usize, need: Need, source: &dyn Source) {
        if self.presence(seat).rouse(need) == Roused::Summoned {
            cold_path();
            source.summon(self, seat);
        }
    }

    /// Takes `seat` for good, for a thread that was started for it.
    pub fn own_seat(&self, seat: usize) {
        self.presence(seat).arrive();
    }

    /// Takes the first seat that is waiting for a thread.
    pub fn take_any_seat(&self) -> Option<usize> {
        (1..self.seats.len()).find(|&seat| self.presence(seat).answer_summons())
    }

    /// When a thread that was summoned will not serve: lets another be summoned. If somebody has
    /// taken `seat` meanwhile, then it is the last seat that still waits which gets no thread.
    pub fn cancel_summons(&self, seat: Option<usize>) {
        let mut candidates = seat.into_iter().chain((1..self.seats.len()).rev());
        candidates.any(|seat| self.presence(seat).cancel_summons());
    }

    /// For a helper that found another thread wanting its processor.
    pub(super) fn report_rival(&self) {
        // Relaxed: only a hint about how many threads to use.
        self.rivals.fetch_add(1, Relaxed);
    }

    #[inline(always)]
    pub(super) fn rivals(&self) -> u32 {
        // Relaxed: as in `report_rival`.
        self.rivals.load(Relaxed)
    }

    /// The processors that its quota pays for all the time.
    pub(super) fn steady_processors(&self) -> usize {
        self.processors.min(self.quota.steady_threads())
    }

    /// Whether the helper that would take the last of those is asleep just now.
    pub fn leaves_a_processor_idle(&self) -> bool {
        let last = self.steady_processors() - 1;
        last != 0 && self.seats.get(last).is_some_and(|seat| !seat.attendance.presence.is_awake())
    }

    pub(super) fn ask_to_save(&self, time: Nanos) {
        // Relaxed: it only guides the planner, and is repeated if it is lost.
        self.time_to_save.store(time.try_into().unwrap_or(u32::MAX), Relaxed);
    }

    #[inline(always)]
    pub(super) fn take_time_to_save(&self) -> Option<Nanos> {
        // Relaxed: as in `ask_to_save`.
        let take = |time| (time != 0).then_some(0);
        self.time_to_save.try_update(Relaxed, Relaxed, take).ok().map(Nanos::from)
    }

    /// For the caller, before a job of `width` threads.
    #[inline(always)]
    pub(super) fn set_room(&self, room: usize, width: usize) {
        // Relaxed: both are only hints about where and how to wait. Unchanged, their line stays in
        // every thread's cache.
        let set = |hint: &AtomicUsize, value| {
            if hint.load(Relaxed) != value {
                hint.store(value, Relaxed);
            }
        };
        set(&self.room, room);
        if width > room {
            set(&self.callers_processor, processors::current());
        }
    }

    #[inline(always)]
    pub(super) fn has_room_for(&self, seat: usize) -> bool {
        // Relaxed: as in `set_room`.
        seat < self.room.load(Relaxed)
    }

    pub(super) fn is_on_callers_processor(&self) -> bool {
        // Relaxed: as in `set_room`.
        self.callers_processor.load(Relaxed) == processors::current()
    }

    /// For a caller that has slept until its turn. The last one still ran, so Linux may have put it
    /// on a spinning helper's processor. That helper gets a moment to move.
    pub fn make_way_for_newcomer(&self) {
        if self.seats.get(1).is_some_and(|seat| seat.attendance.presence.is_awake()) {
            // Relaxed: as in `set_room`.
            self.newcomers_processor.store(processors::current(), Relaxed);
            yield_now();
        }
    }

    /// True once for each newcomer.
    pub(super) fn has_newcomer_here(&self) -> bool {
        // Relaxed: as in `set_room`.
        let take =
            |seen| (seen != usize::MAX && seen == processors::current()).then_some(usize::MAX);
        self.newcomers_processor.try_update(Relaxed, Relaxed, take).is_ok()
    }

    /// Tells idle helpers to stop spinning, until the next job.
    pub fn rest(&self) {
        if !self.is_resting() {
            // Relaxed: only a hint about how to wait.
            self.resting.store(true, Relaxed);
        }
    }

    /// Sends idle borrowed threads back to their host at once.
    pub fn dismiss(&self) {
        self.rest();
        self.wake_all();
    }

    #[inline(always)]
    pub fn end_rest(&self) {
        if self.is_resting() {
            // Relaxed: as in `rest`.
            self.resting.store(false, Relaxed);
        }
    }

    #[inline(always)]
    pub fn is_resting(&self) -> bool {
        // Relaxed: as in `rest`.
        self.resting.load(Relaxed)
    }

    /// Ends every helper's service. No job may be in progress.
    pub(super) fn disband(&self) {
        // Relaxed: it carries no data, and `wake_all` fences.
        self.disbanded.store(true, Relaxed);
        self.dismiss();
    }

    pub(super) fn is_disbanded(&self) -> bool {
        // Relaxed: a helper that is about to sleep reads it after a fence.
        self.disbanded.load(Relaxed)
    }

    fn wake_all(&self) {
        // SeqCst: pairs with the fence in `Presence::rest`.
        fence(SeqCst);
        self.seats.iter().for_each(|seat| seat.attendance.presence.wake());
    }
}
