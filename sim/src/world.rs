//! Runs a program on a simulated machine. Its threads are coroutines, which take their steps in the
//! order of the virtual clock, so every run of it is the same.

use crate::caches::{Caches, Cores, LINE};
use crate::kernel::{Due, Kernel};
use crate::machine::{Costs, MS, Machine, NS, Picos, US};
use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use fastrand::Rng;
use std::cell::{Cell, RefCell};
use std::mem::{self, ManuallyDrop};
use std::rc::Rc;
use std::{iter, ptr};

pub use crate::caches::Access;

const STACK_BYTES: usize = 256 << 10;
/// Far from zero, as a real clock is.
const START: Picos = 1000 * MS;
/// No program here runs for this long unless it hangs.
const LONGEST_RUN: Picos = 60_000 * MS;
/// A spin skips ahead by this much, unless a line that it polls is written.
const SPIN_STEP: Picos = 400 * NS;
/// Under chaos, one step in this many is delayed by up to this long.
const DELAYS: [(u32, Picos); 3] = [(4, 200 * NS), (200, 50 * US), (20_000, 5 * MS)];

struct Fiber {
    /// Never dropped unless it has ended: unwinding it would take further steps.
    coroutine: Option<ManuallyDrop<Coroutine<(), (), ()>>>,
    yielder: *const Yielder<(), ()>,
    mark: Rc<Cell<*const ()>>,
    /// The lines that it has read since it last spun or computed.
    polled: Vec<usize>,
    is_spinning: bool,
    /// Time that it has spent on steps that no other thread can notice.
    lag: Picos,
    has_ended: bool,
}

struct World {
    kernel: Kernel,
    caches: Caches,
    fibers: Vec<Fiber>,
    /// Of ended threads. The system would reuse their addresses in another order each time.
    stacks: Vec<DefaultStack>,
    current: usize,
    alarms: Vec<Option<Box<dyn FnOnce()>>>,
    chaos: Option<Rng>,
}

thread_local!(static WORLD: RefCell<Option<World>> = const { RefCell::new(None) });

fn with<R>(action: impl FnOnce(&mut World) -> R) -> R {
    WORLD.with_borrow_mut(|world| action(world.as_mut().expect("a simulation")))
}

/// Runs `main` on core 0, and then the other threads until they end. Panics if they hang.
pub fn simulate<R: 'static>(machine: Machine, main: impl FnOnce() -> R + 'static) -> R {
    WORLD.set(Some(World {
        caches: Caches::new(&machine),
        chaos: machine.chaos.map(Rng::with_seed),
        kernel: Kernel::new(machine, START),
        fibers: Vec::new(),
        stacks: Vec::new(),
        current: 0,
        alarms: Vec::new(),
    }));
    let result = Rc::new(Cell::new(None));
    let slot = result.clone();
    spawn(move || slot.set(Some(main())));
    let mut ended = 0;
    while ended < with(|world| world.fibers.len()) {
        assert!(now() < START + LONGEST_RUN, "hangs: the clock moves, but nothing ends");
        match with(|world| world.kernel.next()).expect("hangs: every thread sleeps") {
            Due::Alarm(alarm) => with(|world| world.alarms[alarm].take()).expect("rings once")(),
            Due::Thread(thread) => ended += usize::from(resume(thread)),
        }
    }
    result.take().expect("the main thread has ended")
}

/// Returns whether the thread has ended.
fn resume(thread: usize) -> bool {
    let take = |world: &mut World| {
        world.current = thread;
        world.fibers[thread].coroutine.take().expect("a live thread")
    };
    let mut coroutine = with(take);
    if coroutine.resume(()) == CoroutineResult::Yield(()) {
        with(|world| world.fibers[thread].coroutine = Some(coroutine));
        return false;
    }
    let stack = ManuallyDrop::into_inner(coroutine).into_stack();
    with(|world| {
        world.stacks.push(stack);
        world.fibers[thread].has_ended = true;
        world.kernel.block(thread, usize::MAX, None);
        world.kernel.wake(thread);
    });
    true
}

fn suspend() {
    let yielder = with(|world| world.fibers[world.current].yielder);
    // SAFETY: it lasts as long as the current coroutine, which we are on.
    unsafe { (*yielder).suspend(()) };
}

/// Returns the thread's number.
pub fn spawn(main: impl FnOnce() + 'static) -> usize {
    let stack = with(|world| world.stacks.pop());
    let stack = stack.unwrap_or_else(|| DefaultStack::new(STACK_BYTES).expect("a stack"));
    let coroutine = Coroutine::with_stack(stack, move |yielder, ()| {
        with(|world| world.fibers[world.current].yielder = yielder);
        main();
    });
    with(|world| {
        world.fibers.push(Fiber {
            coroutine: Some(ManuallyDrop::new(coroutine)),
            yielder: ptr::null(),
            mark: Rc::default(),
            polled: Vec::new(),
            is_spinning: false,
            lag: 0,
            has_ended: false,
        });
        world.kernel.add_thread(world.kernel.machine.costs.wake_latency)
    })
}

pub fn join(thread: usize) {
    while !with(|world| world.fibers[thread].has_ended) {
        block(thread, None);
    }
}

/// Calls `action` later, outside any thread.
pub fn after(delay: Picos, action: impl FnOnce() + 'static) {
    with(|world| {
        world.kernel.set_alarm(delay, world.alarms.len());
        world.alarms.push(Some(Box::new(action)));
    });
}

/// Ends this thread's step at the time that `end` gives.
fn step(end: impl FnOnce(&mut World) -> Picos) {
    let has_ended = with(|world| {
        let mut end = end(world) + mem::take(&mut world.fibers[world.current].lag);
        if let Some(rng) = &mut world.chaos {
            for (odds, longest) in DELAYS {
                end += if rng.u32(..odds) == 0 { rng.u64(..longest) } else { 0 };
            }
        }
        world.kernel.step_until(world.current, end)
    });
    if !has_ended {
        suspend();
    }
}

/// Works for as long as takes `length` at full speed.
pub fn compute(length: Picos) {
    step(|world| {
        world.fibers[world.current].polled.clear();
        world.kernel.now + world.kernel.slowed(world.kernel.core_of(world.current), length)
    });
}

/// Spends time in the system, or reading its clock.
pub fn spend(cost: impl FnOnce(&Costs) -> Picos) {
    step(|world| world.kernel.now + cost(&world.kernel.machine.costs));
}

/// Does `action` to the memory at `address`, and waits as long as that takes.
pub fn access<R>(address: usize, access: Access, action: impl FnOnce() -> R) -> R {
    let line = address / LINE;
    let is_private = with(|world| {
        let core = world.kernel.core_of(world.current);
        let is_hit = access == Access::Load && world.caches.holds(core, line);
        world.chaos.is_none() && (is_hit || world.fibers[world.current].lag == 0)
    });
    if !is_private {
        spend(|_| 0);
    }
    let result = action();
    let end = with(|world| {
        let (core, now) = (world.kernel.core_of(world.current), world.kernel.now);
        let effect = world.caches.access(core, line, access, now);
        world.interrupt_spins(line, effect.losers);
        let (fiber, costs) = (&mut world.fibers[world.current], &world.kernel.machine.costs);
        fiber.polled.extend((access == Access::Load).then_some(line));
        fiber.lag += costs.access + if access == Access::Swap { costs.atomic } else { 0 };
        (effect.end > now).then_some(effect.end)
    });
    end.inspect(|&end| step(|_| end));
    result
}

/// The same for every line of plain data.
pub fn access_all(address: usize, bytes: usize, kind: Access) {
    (address / LINE..(address + bytes).div_ceil(LINE))
        .for_each(|line| access(line * LINE, kind, || {}));
}

pub fn forget(address: usize) {
    with(|world| world.caches.forget(address / LINE));
}

pub fn fence() {
    step(|world| {
        let core = world.kernel.core_of(world.current);
        world.caches.stores_end(core, world.kernel.now) + world.kernel.machine.costs.atomic
    });
}

/// Stands for many polls of the lines that this thread has just read.
pub fn spin() {
    let thread = current();
    step(|world| {
        let (core, fiber) = (world.kernel.core_of(thread), &mut world.fibers[thread]);
        fiber.is_spinning = fiber.polled.iter().all(|&line| world.caches.holds(core, line));
        world.kernel.now + if fiber.is_spinning { SPIN_STEP } else { 0 }
    });
    with(|world| {
        world.fibers[thread].is_spinning = false;
        world.fibers[thread].polled.clear();
    });
}

impl World {
    fn interrupt_spins(&mut self, line: usize, (cores, time): (Cores, Picos)) {
        let without_first = |cores: &Cores| Some(cores & cores.checked_sub(1)?);
        for cores in iter::successors(Some(cores), without_first).take_while(|&cores| cores != 0) {
            if let Some(thread) = self.kernel.running_on(cores.trailing_zeros() as usize)
                && self.fibers[thread].is_spinning
                && self.fibers[thread].polled.contains(&line)
            {
                self.kernel.cut_step_short(thread, time);
            }
        }
    }
}

/// Sleeps until [`wake`] with this key, or the timeout. Under chaos it may return at once.
pub fn block(key: usize, timeout: Option<Picos>) {
    if with(|world| world.chaos.as_mut().is_none_or(|rng| rng.u8(..16) != 0)) {
        with(|world| world.kernel.block(world.current, key, timeout));
        suspend();
    }
}

pub fn wake(key: usize) {
    let woken = with(|world| world.kernel.wake(key));
    spend(|costs| costs.system_call + woken * costs.waking);
}

pub fn yield_now() {
    spend(|costs| costs.system_call);
    if with(|world| world.kernel.rotate(world.kernel.core_of(world.current))) {
        suspend();
    }
}

/// No thread is pinned, so it always can.
pub fn move_elsewhere() -> bool {
    with(|world| world.kernel.move_elsewhere(world.current));
    suspend();
    true
}

/// The threads on two cores change places. Not from a thread: see [`after`].
pub fn exchange(cores: [usize; 2]) {
    with(|world| world.kernel.exchange(cores));
}

/// Stops a core, and whatever runs on it, for a while. It must not be this thread's.
pub fn take_away(core: usize, length: Picos) {
    with(|world| world.kernel.take_away(core, length));
}

/// Reading it takes no time.
pub fn now() -> Picos {
    with(|world| world.kernel.now)
}

pub fn current() -> usize {
    with(|world| world.current)
}

pub fn core() -> usize {
    with(|world| world.kernel.core_of(world.current))
}

pub fn mark() -> *const Cell<*const ()> {
    with(|world| Rc::as_ptr(&world.fibers[world.current].mark))
}

pub fn machine<R>(read: impl FnOnce(&Machine) -> R) -> R {
    with(|world| read(&world.kernel.machine))
}

/// A thread's time on a core, and how often it has slept.
pub fn usage(thread: usize) -> (Picos, u64) {
    with(|world| world.kernel.usage(thread))
}

/// The same for all threads.
pub fn total_usage() -> (Picos, u64) {
    let all = (0..with(|world| world.fibers.len())).map(usage);
    all.fold((0, 0), |sum, usage| (sum.0 + usage.0, sum.1 + usage.1))
}

/// The most cores that have written one cache line since this was last asked.
pub fn take_most_writers() -> u32 {
    with(|world| world.caches.take_most_writers())
}
