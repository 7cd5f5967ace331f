//! The worker of seat 0, in a pool whose callers only wait.
//!
//! It makes each call in the caller's place, so the scheduler knows no difference. The two pass a
//! baton back and forth, and only its holder touches the call.

use super::launcher::Launcher;
use crate::observe::Activity;
use crate::schedule::Team;
use crate::schedule::spin::{self, IdleLimit};
use crate::sys::clock::{self, MICROSECOND, Nanos};
use crate::sys::float::{Adopted, Mode};
use crate::sys::futex;
use crate::sys::memory::try_arc;
use crate::sys::sync::{Acquire, Arc, AtomicU32, Relaxed, Release, UnsafeCell};
use crate::sys::thread::Thread;
use std::mem;

const CALLER: u32 = 0;
const PROXY: u32 = 1;
/// Beside the holder: the other one sleeps.
const AWAITED: u32 = 2;

/// How soon a spin notices a new limit.
const SPIN_STEP: Nanos = 5 * MICROSECOND;

type Action<'a> = dyn FnMut() + 'a;

struct Baton {
    holder: AtomicU32,
    /// `None` tells the proxy to end.
    call: UnsafeCell<Option<(*mut Action<'static>, Mode)>>,
}

// SAFETY: only the holder touches the call, and `Proxy::run` requires that any thread may make it.
unsafe impl Sync for Baton {}
// SAFETY: as above.
unsafe impl Send for Baton {}

impl Baton {
    fn pass(&self, to: u32) {
        // Release: the next holder sees this one's writes.
        if self.holder.swap(to, Release) & AWAITED != 0 {
            futex::wake(&self.holder);
        }
    }

    fn is_with(&self, holder: u32) -> bool {
        // Acquire: pairs with `pass`.
        self.holder.load(Acquire) & !AWAITED == holder
    }

    /// Spins for as long as `limit` says, and then has `sleep` run the rest of the wait.
    fn await_turn(
        &self, me: u32, learnt: &mut IdleLimit, limit: impl Fn(Nanos) -> Nanos,
        sleep: impl FnOnce(&dyn Fn()),
    ) {
        let start = clock::now();
        // Wrapping: a clock that went back ends the spin.
        while let Some(left @ 1..) =
            limit(learnt.get()).checked_sub(clock::now().wrapping_sub(start))
        {
            if spin::until(left.min(SPIN_STEP), || self.is_with(me)) {
                return;
            }
        }
        let other = me ^ (CALLER ^ PROXY);
        sleep(&|| {
            while !self.is_with(me) {
                // Relaxed: the mark and the pass change the same word, so one sees the other.
                let _ = self.holder.compare_exchange(other, other | AWAITED, Relaxed, Relaxed);
                futex::wait(&self.holder, other | AWAITED, None);
            }
        });
        learnt.missed(clock::since(start));
    }
}

pub struct Proxy {
    baton: Arc<Baton>,
    team: Arc<Team>,
    /// Whether the caller has a processor beside the workers. If not, it shares the proxy's, and a
    /// spin would hold up the very thread that it waits for.
    may_spin: bool,
    callers_limit: IdleLimit,
    _thread: Thread,
}

impl Proxy {
    /// `None` if the system refuses the thread, or memory is out.
    pub fn start(launcher: &Arc<Launcher>, team: &Arc<Team>, may_spin: bool) -> Option<Self> {
        let baton = Baton { holder: AtomicU32::new(CALLER), call: UnsafeCell::new(None) };
        let baton = try_arc(baton).ok()?;
        let proxys = baton.clone();
        let thread =
            Launcher::start(launcher, team, 0, move |team| serve(&proxys, team, may_spin))?;
        let (team, callers_limit) = (team.clone(), IdleLimit::new());
        Some(Self { baton, team, may_spin, callers_limit, _thread: thread })
    }

    /// Has the proxy run `action`, as a task of seat 0 and in this thread's floating-point mode.
    ///
    /// # Safety
    /// Another thread may run `action`.
    pub unsafe fn run(&mut self, action: &mut Action) {
        // SAFETY: only the lifetime changes, and the proxy is done with it before we return.
        let action = unsafe { mem::transmute::<*mut Action, *mut Action<'static>>(action) };
        self.hand_over(Some((action, Mode::current())));
        let Self { baton, team, may_spin, callers_limit, .. } = self;
        let limit =
            |learnt| if *may_spin { team.spin_limit().fixed().unwrap_or(learnt) } else { 0 };
        baton.await_turn(CALLER, callers_limit, limit, |sleep| sleep());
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

fn serve(baton: &Baton, team: &Team, may_spin: bool) {
    let mut learnt = IdleLimit::new();
    let limit = |learnt| match may_spin && !team.is_resting() {
        true => team.spin_limit().fixed().unwrap_or(learnt),
        false => 0,
    };
    loop {
        team.note(0, Activity::Waits);
        baton.await_turn(PROXY, &mut learnt, limit, |sleep| {
            team.parked(0, || {
                sleep();
                true
            });
        });
        team.note(0, Activity::Leaves);
        // SAFETY: we hold the baton.
        let Some((action, mode)) = baton.call.with_mut(|call| unsafe { *call }) else { return };
        let adopted = Adopted::new(mode);
        // SAFETY: the caller lends it until the baton is back.
        team.as_seat(0, unsafe { &mut *action });
        drop(adopted);
        baton.pass(CALLER);
    }
}
