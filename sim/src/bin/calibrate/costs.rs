//! What the steps of a thread pool cost on this machine.

use crossbeam_utils::CachePadded;
use pthreadpool_sim::machine::{Costs, NS, Picos};
use std::hint::black_box;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{array, mem, thread};

fn picos(length: Duration) -> Picos {
    length.as_nanos() as Picos * NS
}

pub fn median<T: Copy, const N: usize>(mut values: [T; N], key: impl Fn(&T) -> Picos) -> T {
    values.sort_by_key(key);
    values[N / 2]
}

/// Over 30 ms, after as long to warm up.
pub fn mean<R>(mut step: impl FnMut() -> R) -> Picos {
    let lap = |()| {
        let (start, mut steps) = (Instant::now(), 0);
        while start.elapsed() < Duration::from_millis(30) {
            let batch = steps / 16 + 1;
            (0..batch).for_each(|_| _ = black_box(step()));
            steps += batch;
        }
        picos(start.elapsed()) / steps
    };
    [(); 2].map(lap)[1]
}

pub fn keep_to_two_processors() {
    // SAFETY: a set is plain integers, and the calls keep within its size.
    unsafe {
        let (mut allowed, mut two) = (mem::zeroed(), mem::zeroed());
        libc::sched_getaffinity(0, size_of::<libc::cpu_set_t>(), &mut allowed);
        let all = (0..libc::CPU_SETSIZE as usize).filter(|&cpu| libc::CPU_ISSET(cpu, &allowed));
        all.take(2).for_each(|cpu| libc::CPU_SET(cpu, &mut two));
        assert_eq!(libc::CPU_COUNT(&two), 2, "calibration needs two processors");
        libc::sched_setaffinity(0, size_of::<libc::cpu_set_t>(), &two);
    }
}

/// Four transfers of a line: each side takes it to write, and the other to read.
pub fn round_trip() -> Picos {
    // Relaxed: the word stands alone.
    let ball = CachePadded::new(AtomicU64::new(0));
    let play = |side| {
        while ball.load(Relaxed) != 0 {}
        ball.store(side, Relaxed);
    };
    thread::scope(|scope| {
        scope.spawn(|| {
            loop {
                match ball.load(Relaxed) {
                    1 => ball.store(0, Relaxed),
                    2 => return,
                    _ => {}
                }
            }
        });
        let time = mean(|| play(1));
        play(2);
        time
    })
}

/// What waking a thread that has slept for a millisecond costs, and when it runs.
fn wake_up() -> [Picos; 2] {
    let sleeper = thread::spawn(|| (thread::park(), Instant::now()).1);
    let begin = Instant::now();
    while begin.elapsed() < Duration::from_millis(1) {}
    let start = Instant::now();
    sleeper.thread().unpark();
    let waking = start.elapsed();
    // The waker keeps its processor, as a caller does.
    while !sleeper.is_finished() {}
    [waking, sleeper.join().expect("a time").saturating_duration_since(start)].map(picos)
}

fn thread_start() -> Picos {
    let start = Instant::now();
    let (thread, took) = (thread::spawn(|| {}), start.elapsed());
    thread.join().expect("an end");
    picos(took)
}

pub fn print() {
    let (model, word) = (Costs::MEASURED, AtomicU64::new(0));
    let trips: [_; 40] = array::from_fn(|_| round_trip() / 4);
    let wake_ups: [_; 101] = array::from_fn(|_| wake_up());
    let wake_up = |part: usize| median(wake_ups, |times| times[part])[part];
    println!("| Cost | Here, ns | In the simulator, ns |\n|---|--:|--:|");
    for (name, here, simulated) in [
        (
            "Moving a line, at the nearest",
            trips.into_iter().fold(Picos::MAX, Picos::min),
            model.near,
        ),
        ("Moving a line, at the farthest", trips.into_iter().fold(0, Picos::max), model.far),
        // Relaxed: the word stands alone.
        ("A read-modify-write", mean(|| word.fetch_add(1, Relaxed)), model.access + model.atomic),
        ("Reading the clock", mean(Instant::now), model.clock),
        ("A system call", mean(thread::yield_now), model.system_call),
        ("Waking a thread", wake_up(0), model.system_call + model.waking),
        ("Until it runs", wake_up(1), model.wake_latency + model.switch),
        (
            "Starting a thread",
            median([(); 101].map(|()| thread_start()), |&time| time),
            model.thread_start,
        ),
    ] {
        println!("| {name} | {:.1} | {:.1} |", here as f64 / 1e3, simulated as f64 / 1e3);
    }
}
