//! The baseline: one command word, one shared completion counter, one atomic operation for each
//! item, and a wait for every worker. Its threads never sleep, which flatters it.

use super::sys::cache::prefetch;
use super::sys::sync::{
    Acquire, Arc, AtomicPtr, AtomicUsize, CachePadded, Relaxed, Release, spin_loop,
};
use super::sys::thread::Thread;
use std::ptr;

type Task<'a> = &'a (dyn Fn(usize) + Sync);

const LOOKAHEAD: usize = 8;
const END: usize = usize::MAX;

#[derive(Default)]
struct Command {
    number: AtomicUsize,
    task: AtomicPtr<()>,
}

#[derive(Default)]
struct Part {
    next: AtomicUsize,
    end: AtomicUsize,
}

struct Shared {
    command: CachePadded<Command>,
    working: CachePadded<AtomicUsize>,
    parts: Vec<CachePadded<Part>>,
}

pub struct Classic {
    shared: Arc<Shared>,
    _workers: Vec<Thread>,
}

impl Shared {
    /// Its own part, and then every other. Relaxed: the command and the counter order the data.
    fn work(&self, thread: usize, task: Task) {
        let parts = self.parts[thread..].iter().chain(&self.parts[..thread]);
        // A real core fetches ahead by itself, once it finds the parts empty.
        let mut ahead = parts.clone().skip(1).map(|part| prefetch(ptr::from_ref(part).cast()));
        for (turn, part) in parts.enumerate() {
            ahead.by_ref().take([0, LOOKAHEAD, 1][turn.min(2)]).count();
            let end = part.end.load(Relaxed);
            while part.next.load(Relaxed) < end {
                Some(part.next.fetch_add(1, Relaxed)).filter(|&item| item < end).map(task);
            }
        }
    }

    fn serve(&self, thread: usize) {
        for last in 0.. {
            // Acquire: pairs with `run`.
            while self.command.number.load(Acquire) == last {
                spin_loop();
            }
            if self.command.number.load(Relaxed) == END {
                return;
            }
            // SAFETY: `run` waits for this thread.
            self.work(thread, unsafe { *self.command.task.load(Relaxed).cast() });
            // Release: pairs with `run`.
            self.working.fetch_sub(1, Release);
        }
    }
}

impl Classic {
    pub fn new(threads: usize) -> Self {
        let parts = (0..threads).map(|_| CachePadded::default()).collect();
        let shared =
            Arc::new(Shared { command: Default::default(), working: Default::default(), parts });
        let start = |thread| {
            let shared = shared.clone();
            Thread::spawn(0, move || shared.serve(thread)).expect("a thread")
        };
        Self { _workers: (1..threads).map(start).collect(), shared }
    }

    pub fn run(&self, items: usize, task: Task) {
        let (shared, threads) = (&*self.shared, self.shared.parts.len());
        // Relaxed: the command word publishes them all.
        for (thread, part) in shared.parts.iter().enumerate() {
            part.next.store(items * thread / threads, Relaxed);
            part.end.store(items * (thread + 1) / threads, Relaxed);
        }
        shared.working.store(threads - 1, Relaxed);
        shared.command.task.store(ptr::from_ref(&task).cast_mut().cast(), Relaxed);
        // Release: pairs with `serve`.
        shared.command.number.fetch_add(1, Release);
        shared.work(0, task);
        // Acquire: pairs with `serve`.
        while shared.working.load(Acquire) != 0 {
            spin_loop();
        }
    }
}

impl Drop for Classic {
    fn drop(&mut self) {
        // Relaxed: it carries no data.
        self.shared.command.number.store(END, Relaxed);
    }
}
