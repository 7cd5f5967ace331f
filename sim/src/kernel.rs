//! Which thread runs on which core, and when each takes its next step.
//!
//! New threads get the cores in order. A woken thread goes to its last core if that is idle, else to the first idle one, else it
//! pre-empts the thread on its last. Threads on one core take time slices in turn, and a core that
//! falls idle takes a waiting thread from another.

use crate::machine::{FULL_SPEED, Machine, Picos};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    /// A running thread's step ends.
    Step(usize),
    /// A sleeping thread wants a core.
    Arrival(usize),
    SliceEnd(usize),
    /// Whatever the world has filed under this number.
    Alarm(usize),
}

pub enum Due {
    Thread(usize),
    Alarm(usize),
}

#[derive(Default)]
struct Thread {
    core: usize,
    /// Only the event with this number still counts.
    event: u64,
    step_end: Picos,
    /// What is left of a step that was interrupted, at full speed.
    owed: Picos,
    /// What it sleeps on.
    key: Option<usize>,
    used: Picos,
    sleeps: u64,
}

#[derive(Default)]
struct Core {
    running: Option<usize>,
    since: Picos,
    waiting: VecDeque<usize>,
    slice_event: u64,
    away_until: Picos,
}

pub struct Kernel {
    pub machine: Machine,
    pub now: Picos,
    events: BinaryHeap<Reverse<(Picos, u64, Event)>>,
    filed: u64,
    threads: Vec<Thread>,
    cores: Vec<Core>,
}

impl Kernel {
    pub fn new(machine: Machine, now: Picos) -> Self {
        let cores = machine.speeds.iter().map(|_| Core::default()).collect();
        Self { machine, now, events: BinaryHeap::new(), filed: 0, threads: Vec::new(), cores }
    }

    /// Moves the clock to the next step or alarm. `None` if every thread sleeps for good.
    pub fn next(&mut self) -> Option<Due> {
        loop {
            let Reverse((time, number, event)) = self.events.pop()?;
            self.now = time;
            match event {
                Event::Alarm(alarm) => return Some(Due::Alarm(alarm)),
                Event::Step(thread) if self.threads[thread].event == number => {
                    return Some(Due::Thread(thread));
                }
                Event::Arrival(thread) if self.threads[thread].event == number => {
                    self.place(thread, None);
                }
                Event::SliceEnd(core) if self.cores[core].slice_event == number => {
                    self.rotate(core);
                }
                _ => {}
            }
        }
    }

    fn file(&mut self, time: Picos, event: Event) -> u64 {
        self.filed += 1;
        self.events.push(Reverse((time, self.filed, event)));
        self.filed
    }

    pub fn set_alarm(&mut self, delay: Picos, alarm: usize) {
        self.file(self.now + delay, Event::Alarm(alarm));
    }

    pub fn core_of(&self, thread: usize) -> usize {
        self.threads[thread].core
    }

    pub fn running_on(&self, core: usize) -> Option<usize> {
        self.cores[core].running
    }

    /// How long work that takes `length` at full speed takes on `core`.
    pub fn slowed(&self, core: usize, length: Picos) -> Picos {
        length * Picos::from(FULL_SPEED) / Picos::from(self.machine.speeds[core])
    }

    /// The thread's time on a core, and how often it has slept.
    pub fn usage(&self, thread: usize) -> (Picos, u64) {
        let Thread { core, used, sleeps, .. } = self.threads[thread];
        let is_running = self.running_on(core) == Some(thread);
        (used + if is_running { self.now - self.cores[core].since } else { 0 }, sleeps)
    }

    /// Has a running thread's step end at `end`. True if nothing comes before, and so it has ended.
    pub fn step_until(&mut self, thread: usize, end: Picos) -> bool {
        let is_next = self.events.peek().is_none_or(|Reverse((time, ..))| end < *time);
        if is_next {
            self.now = end
        } else {
            self.end_step_at(thread, end)
        }
        is_next
    }

    fn end_step_at(&mut self, thread: usize, end: Picos) {
        let end = end.max(self.cores[self.core_of(thread)].away_until);
        (self.threads[thread].step_end, self.threads[thread].event) =
            (end, self.file(end, Event::Step(thread)));
    }

    pub fn cut_step_short(&mut self, thread: usize, end: Picos) {
        if end < self.threads[thread].step_end {
            self.end_step_at(thread, end);
        }
    }

    /// Returns the new thread's number.
    pub fn add_thread(&mut self, delay: Picos) -> usize {
        let thread = self.threads.len();
        let event = self.file(self.now + delay, Event::Arrival(thread));
        self.threads.push(Thread { core: thread % self.cores.len(), event, ..Thread::default() });
        thread
    }

    /// Takes a running thread off its core, until `wake` with this key or the timeout.
    pub fn block(&mut self, thread: usize, key: usize, timeout: Option<Picos>) {
        let core = self.core_of(thread);
        self.take_off(core);
        self.threads[thread].key = Some(key);
        self.threads[thread].sleeps += 1;
        if let Some(timeout) = timeout {
            self.arrive_after(thread, timeout);
        }
        self.fill(core);
    }

    /// Returns how many threads it woke.
    pub fn wake(&mut self, key: usize) -> u64 {
        let mut woken = 0;
        while let Some(thread) = self.threads.iter().position(|thread| thread.key == Some(key)) {
            self.threads[thread].key = None;
            self.arrive_after(thread, woken * self.machine.costs.waking);
            woken += 1;
        }
        woken
    }

    fn arrive_after(&mut self, thread: usize, delay: Picos) {
        let time = self.now + delay + self.machine.costs.wake_latency;
        self.threads[thread].event = self.file(time, Event::Arrival(thread));
    }

    fn place(&mut self, thread: usize, shunned: Option<usize>) {
        self.threads[thread].key = None;
        let last = self.core_of(thread);
        let allowed =
            || [last].into_iter().chain(0..self.cores.len()).filter(|&c| Some(c) != shunned);
        let idle = allowed().find(|&core| self.running_on(core).is_none());
        let core = idle.or_else(|| allowed().next()).unwrap_or(last);
        self.cores[core].waiting.push_front(thread);
        self.rotate(core);
    }

    /// Gives the core to the next thread that waits for it. False if there is none.
    pub fn rotate(&mut self, core: usize) -> bool {
        let has_next = !self.cores[core].waiting.is_empty();
        if has_next {
            let last = self.take_off(core);
            self.cores[core].waiting.extend(last);
            self.fill(core);
        }
        has_next
    }

    pub fn move_elsewhere(&mut self, thread: usize) {
        let core = self.core_of(thread);
        self.take_off(core);
        self.place(thread, Some(core));
        self.fill(core);
    }

    /// The threads that run on two cores change places.
    pub fn exchange(&mut self, cores: [usize; 2]) {
        let threads = cores.map(|core| self.take_off(core));
        for (core, thread) in cores.into_iter().rev().zip(threads) {
            thread.inspect(|&thread| self.cores[core].waiting.push_front(thread));
        }
        // A core that is left idle must not take its thread straight back.
        let order = if threads[1].is_some() { cores } else { [cores[1], cores[0]] };
        order.into_iter().for_each(|core| self.fill(core));
    }

    /// As a hypervisor does it: the kernel does not know, so no thread is moved off the core.
    pub fn take_away(&mut self, core: usize, length: Picos) {
        self.cores[core].away_until = self.now + length;
        if let Some(thread) = self.running_on(core) {
            self.end_step_at(thread, self.threads[thread].step_end.max(self.now) + length);
        }
    }

    fn take_off(&mut self, core: usize) -> Option<usize> {
        let number = self.cores[core].running.take()?;
        let (thread, speed) = (&mut self.threads[number], self.machine.speeds[core]);
        let left = thread.step_end.saturating_sub(self.now.max(self.cores[core].away_until));
        thread.owed = left * Picos::from(speed) / Picos::from(FULL_SPEED);
        thread.used += self.now - self.cores[core].since;
        (thread.event, thread.step_end) = (0, 0);
        Some(number)
    }

    fn fill(&mut self, core: usize) {
        if self.running_on(core).is_some() {
            return;
        }
        let mut queues = [core].into_iter().chain(0..self.cores.len());
        let Some(thread) = queues.find_map(|core| self.cores[core].waiting.pop_front()) else {
            return;
        };
        (self.threads[thread].core, self.cores[core].running) = (core, Some(thread));
        self.cores[core].since = self.now;
        let start = self.now.max(self.cores[core].away_until) + self.machine.costs.switch;
        self.end_step_at(thread, start + self.slowed(core, self.threads[thread].owed));
        self.cores[core].slice_event = match self.cores[core].waiting.is_empty() {
            true => 0,
            false => self.file(self.now + self.machine.costs.time_slice, Event::SliceEnd(core)),
        };
    }
}
