//! The worker of seat 0, in a pool whose callers only wait.
//!
//! It makes each call in the caller's place, so the scheduler knows no difference. The two pass a
//! baton back and forth, and only its holder touches the call.

use super::launcher::Launcher;
use crate::observe::Activity;
use crate::schedule::spin::{self, IdleLimit};
use crate::schedule::{RIVAL_RUN, Team};
use crate::sys::clock::{self, LONGEST_STEP, MICROSECOND, Nanos};
use crate::sys::float::{Adopted, Mode};
use crate::sys::memory::try_arc;
use crate::sys::sync::{
    Acquire, Arc, AtomicU32, AtomicUsize, Relaxed, Release, UnsafeCell, yield_now,
};
use crate::sys::thread::Thread;
use crate::sys::{futex, processors};
use std::mem;

const CALLER: u32 = 0;
const PROXY: u32 = 1;
/// Beside the holder: the other one sleeps.
const AWAITED: u32 = 2;

const NOWHERE: usize = usize::MAX;

/// How soon a spin notices a new limit, and yields: the holder may need this very processor.
const SPIN_STEP: Nanos = 5 * MICROSECOND;
/// After a yield that a rival made long, waits are sleeps for this many times as long.
const CROWDED_FACTOR: Nanos = 32;

type Action<'a> = dyn FnMut() + 'a;

struct Baton {
    holder: AtomicU32,
    /// Where it was last passed on. Relaxed throughout: only a hint about how to wait.
    processor: AtomicUsize,
    /// `None` tells the proxy to end.
    call: UnsafeCell<Option<(*mut Action<'static>, Mode)>>,
}

// SAFETY: only the holder touches the call, and `Proxy::run` requires that any thread may make it.
unsafe impl Sync for Baton {}
// SAFETY: as above.
unsafe impl Send for Baton {}

impl Baton {
    fn pass(&self, to: u32) {
        self.processor.store(processors::current(), Relaxed);
        // Release: the next holder sees this one's writes.
        if self.holder.swap(to, Release) & AWAITED != 0 {
            futex::wake(&self.holder);
        }
    }

    fn is_with(&self, holder: u32) -> bool {
        // Acquire: pairs with `pass`.
        self.holder.load(Acquire) & !AWAITED == holder
    }

    fn sleep_until_with(&self, me: u32) {
        let other = me ^ (CALLER ^ PROXY);
        while !self.is_with(me) {
            // Relaxed: the mark and the pass change the same word, so one sees the other.
            let _ = self.holder.compare_exchange(other, other | AWAITED, Relaxed, Relaxed);
            futex::wait(&self.holder, other | AWAITED, None);
        }
    }
}

/// One side's way to wait for the baton.
struct Waiter {
    me: u32,
    /// Whether a processor is left for the caller even when every seat works.
    has_spare: bool,
    learnt: IdleLimit,
    others_processor: usize,
    /// The start and the length of the last long yield.
    crowded: (Nanos, Nanos),
}

impl Waiter {
    fn new(me: u32, has_spare: bool) -> Self {
        Self { me, has_spare, learnt: IdleLimit::new(), others_processor: NOWHERE, crowded: (0, 0) }
    }

    #[inline(never)]
    fn wait(&mut self, baton: &Baton, team: &Team) {
        let start = clock::now();
        if !self.spin(baton, team, start) {
            let sleep = || {
                baton.sleep_until_with(self.me);
                true
            };
            _ = if self.me == PROXY { team.parked(0, sleep) } else { sleep() };
            self.learnt.missed(clock::since(start));
        }
        self.others_processor = baton.processor.load(Relaxed);
    }

    /// Whether the baton came. Wrapping: a clock that went back ends the spin, and the crowding.
    fn spin(&mut self, baton: &Baton, team: &Team, start: Nanos) -> bool {
        let is_crowded = start.wrapping_sub(self.crowded.0) / CROWDED_FACTOR < self.crowded.1;
        // Without a processor of its own, a spin holds up the very threads that it waits for.
        if is_crowded || self.others_processor == processors::current() {
            return false;
        }
        while (self.has_spare || team.leaves_a_processor_idle())
            && !(self.me == PROXY && team.is_resting())
        {
            let limit = team.spin_limit().fixed().unwrap_or(self.learnt.get());
            let left = limit.saturating_sub(clock::now().wrapping_sub(start));
            if left == 0 {
                break;
            }
            if spin::until(left.min(SPIN_STEP), || baton.is_with(self.me)) {
                return true;
            }
            let before = clock::now();
            yield_now();
            if let length @ RIVAL_RUN.. = clock::since(before) {
                self.crowded = (before, length.min(LONGEST_STEP));
                break;
            }
        }
        false
    }
}

pub struct Proxy {
    baton: Arc<Baton>,
    team: Arc<Team>,
    caller: Waiter,
    _thread: Thread,
}

impl Proxy {
    /// `None` if the system refuses the thread, or memory is out.
    pub fn start(launcher: &Arc<Launcher>, team: &Arc<Team>, has_spare: bool) -> Option<Self> {
        let baton = Baton {
            holder: AtomicU32::new(CALLER),
            processor: AtomicUsize::new(NOWHERE),
            call: UnsafeCell::new(None),
        };
        let baton = try_arc(baton).ok()?;
        let proxys = baton.clone();
        let thread =
            Launcher::start(launcher, team, 0, move |team| serve(&proxys, team, has_spare))?;
        Some(Self {
            baton,
            team: team.clone(),
            caller: Waiter::new(CALLER, has_spare),
            _thread: thread,
        })
    }

    /// Has the proxy run `action`, as a task of seat 0 and in this thread's floating-point mode.
    ///
    /// # Safety
    /// Another thread may run `action`.
    pub unsafe fn run(&mut self, action: &mut Action) {
        // SAFETY: only the lifetime changes, and the proxy is done with it before we return.
        let action = unsafe { mem::transmute::<*mut Action, *mut Action<'static>>(action) };
        self.hand_over(Some((action, Mode::current())));
        self.caller.wait(&self.baton, &self.team);
    }

    fn hand_over(&mut self, call: Option<(*mut Action<'static>, Mode)>) {
        // SAFETY: outside `run`, the baton is with whoever has this value.
        self.baton.call.with_mut(|place| unsafe { *place = call });
        self.baton.pass(PROXY);
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.hand_over(None);
    }
}

fn serve(baton: &Baton, team: &Team, has_spare: bool) {
    let mut waiter = Waiter::new(PROXY, has_spare);
    loop {
        team.note(0, Activity::Waits);
        waiter.wait(baton, team);
        team.note(0, Activity::Leaves);
        // SAFETY: we hold the baton.
        let Some((action, mode)) = baton.call.with_mut(|call| unsafe { *call }) else { return };
        // A call that makes no job would leave the last one's request standing.
        team.end_rest();
        let adopted = Adopted::new(mode);
        // SAFETY: the caller lends it until the baton is back.
        team.as_seat(0, unsafe { &mut *action });
        drop(adopted);
        baton.pass(CALLER);
    }
}
