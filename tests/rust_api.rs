//! The safe Rust face.

use pthreadpool::{Error, MAX_THREADS, Pool};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::HashSet;
use std::ffi::{CStr, c_char, c_void};
use std::os::unix::process::ExitStatusExt;
use std::panic::{self, AssertUnwindSafe};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Barrier, Mutex};
use std::{env, ptr, thread};

unsafe extern "C" {
    fn pthreadpool_get_version() -> *const c_char;
    fn pthreadpool_get_threads_count(pool: *mut c_void) -> usize;
}

unsafe extern "C-unwind" {
    fn pthreadpool_parallelize_1d(
        pool: *mut c_void, task: extern "C-unwind" fn(*mut c_void, usize), context: *mut c_void,
        range: usize, flags: u32,
    );
}

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it passes every request on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: our caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: our caller's promise.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn pools() -> [Pool; 3] {
    [1, 2, 8].map(|threads| Pool::new(threads).unwrap())
}

/// Runs `each(thread)` once on every thread of the pool.
fn meet(pool: &Pool, each: impl Fn(usize) + Sync) {
    let barrier = Barrier::new(pool.threads());
    pool.for_each_tile([pool.threads()], [1], |thread, _| {
        barrier.wait();
        each(thread);
    });
}

fn panic_message(action: impl FnOnce()) -> String {
    *panic::catch_unwind(AssertUnwindSafe(action)).unwrap_err().downcast().unwrap()
}

#[test]
fn each_kind_of_loop_covers_each_element_once() {
    for pool in pools() {
        let hits: Vec<_> = (0..5 * 13 * 29).map(|_| AtomicUsize::new(0)).collect();
        let hit = |[i, j, k]: [usize; 3]| _ = hits[(i * 13 + j) * 29 + k].fetch_add(1, Relaxed);
        let hit_tile = |thread, tile: pthreadpool::Tile<3>| {
            assert!(thread < pool.threads());
            for i in tile.range(0) {
                tile.range(1).for_each(|j| tile.range(2).for_each(|k| hit([i, j, k])));
            }
        };
        for _ in 0..10 {
            pool.for_each([5, 13, 29], hit);
            pool.for_each_tile([5, 13, 29], [2, 4, 8], hit_tile);
            pool.for_each_dynamic([5, 13, 29], [2, 0, 8], hit_tile);
            pool.stop_spinning().for_each_dynamic([5, 13, 29], [2, 3, 32], hit_tile);
            pool.for_each([5, 0, 29], hit);
        }
        assert!(hits.iter().all(|hits| hits.load(Relaxed) == 40));
    }
}

#[test]
fn chunks_are_disjoint_aligned_and_complete() {
    for pool in pools() {
        for length in [0, 1, 63, 64, 100_003] {
            let mut data = vec![0; length];
            pool.for_each_chunk(&mut data, 64, |offset, chunk| {
                assert_eq!(offset % 64, 0);
                chunk.iter_mut().zip(offset..).for_each(|(value, index)| *value += index + 1);
            });
            assert!(data.into_iter().eq(1..=length));
        }
    }
}

#[test]
fn every_thread_has_its_own_id_and_keeps_it_in_a_nested_loop() {
    for pool in pools() {
        let seen = Mutex::new(HashSet::new());
        meet(&pool, |outer| {
            let here = thread::current().id();
            pool.for_each_tile([5], [1], |inner, _| {
                assert_eq!((inner, thread::current().id()), (outer, here))
            });
            seen.lock().unwrap().insert(outer);
        });
        assert_eq!(seen.into_inner().unwrap(), (0..pool.threads()).collect());
    }
}

#[test]
fn a_panic_on_any_thread_reaches_the_caller_and_the_pool_goes_on() {
    for pool in pools() {
        for culprit in 0..pool.threads() {
            let message =
                panic_message(|| meet(&pool, |thread| assert!(thread != culprit, "from {thread}")));
            assert_eq!(message, format!("from {culprit}"));
        }
        // The rest are skipped, not walked through.
        for items in [10_000, 1 << 30, usize::MAX] {
            let started = AtomicUsize::new(0);
            let fail = || panic!("{}", started.fetch_add(1, Relaxed));
            panic_message(|| pool.for_each([items], |_| fail()));
            panic_message(|| pool.for_each_dynamic([items, 1, 1], [1; 3], |_, _| fail()));
            assert!(started.into_inner() <= 2 * pool.threads());
        }
        assert_eq!(meet_count(&pool), pool.threads());
    }
}

#[test]
fn a_panic_in_a_nested_loop_or_a_second_pool_reaches_the_outer_caller() {
    let second = Pool::new(3).unwrap();
    for pool in pools() {
        for inner in [&pool, &second] {
            let fail = |_| inner.for_each([4], |[item]| assert!(item != 2, "item {item}"));
            assert_eq!(panic_message(|| meet(&pool, fail)), "item 2");
            assert_eq!(meet_count(inner), inner.threads());
        }
    }
}

#[test]
fn every_thread_may_panic_with_a_payload_that_panics_when_dropped() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic::resume_unwind(Box::new("dropped"));
        }
    }

    let pool = Pool::new(4).unwrap();
    let explode = || meet(&pool, |_| panic::resume_unwind(Box::new(Bomb)));
    let payload = panic::catch_unwind(AssertUnwindSafe(explode)).unwrap_err();
    assert!(Box::leak(payload).is::<Bomb>());
    assert_eq!(meet_count(&pool), 4);
}

/// A panic under a C function stands in for one in the library's own code.
#[test]
fn a_panic_never_unwinds_into_a_c_caller() {
    extern "C-unwind" fn task(_context: *mut c_void, item: usize) {
        panic!("in item {item}");
    }

    if env::var_os("PANIC_UNDER_C").is_some() {
        let pool = Pool::new(1).unwrap();
        // SAFETY: the pool is alive, and the task ignores its context.
        return unsafe { pthreadpool_parallelize_1d(pool.as_ptr(), task, ptr::null_mut(), 2, 0) };
    }
    let mut this_test = Command::new(env::current_exe().unwrap());
    this_test.args(["--exact", thread::current().name().unwrap()]).env("PANIC_UNDER_C", "1");
    assert_eq!(this_test.output().unwrap().status.signal(), Some(libc::SIGABRT));
}

fn meet_count(pool: &Pool) -> usize {
    let count = AtomicUsize::new(0);
    meet(pool, |_| _ = count.fetch_add(1, Relaxed));
    count.into_inner()
}

#[test]
fn bad_arguments_are_named() {
    let pool = Pool::new(2).unwrap();
    assert_eq!(panic_message(|| pool.for_each_tile([4, 4], [1, 0], |_, _| {})), "tiles[1] is 0");
    assert!(panic_message(|| pool.for_each([usize::MAX, 2], |_| {})).contains("more items"));
    assert_eq!(Pool::new(MAX_THREADS + 1).unwrap_err(), Error::TooManyThreads);
}

#[test]
fn clones_and_c_callers_share_the_pool() {
    let pool = Pool::new(4).unwrap();
    assert_eq!(pool.clone().set_threads(3), 3);
    assert_eq!(meet_count(&pool), 3);
    // SAFETY: the pool is alive, and the version is a static C string.
    let (count, version) = unsafe {
        (pthreadpool_get_threads_count(pool.as_ptr()), CStr::from_ptr(pthreadpool_get_version()))
    };
    assert_eq!((count, version.to_str()), (3, Ok(env!("CARGO_PKG_VERSION"))));
}

#[test]
fn the_flushing_clone_flushes_and_the_original_does_not() {
    let pool = Pool::new(3).unwrap();
    unsafe extern "C" {
        safe fn fmaf(a: f32, b: f32, c: f32) -> f32;
    }
    // Through a pointer that the compiler cannot see, so the arithmetic is the C library's.
    let fma = std::hint::black_box(fmaf as extern "C" fn(f32, f32, f32) -> f32);
    let flushes = || fma(f32::MIN_POSITIVE, 0.5, 0.0).to_bits() == 0;
    // SAFETY: the tasks compute in C.
    meet(&unsafe { pool.flush_denormals() }, |_| assert!(flushes()));
    meet(&pool, |_| assert!(!flushes()));
}

#[test]
fn a_warm_pool_allocates_nothing() {
    let pool = Pool::new(3).unwrap();
    meet_count(&pool);
    let before = ALLOCATIONS.get();
    for items in (0..3000).map(|round| round % 700) {
        pool.for_each([items], |index| _ = std::hint::black_box(index));
        pool.for_each_dynamic([items], [1], |_, tile| _ = std::hint::black_box(tile));
    }
    assert_eq!(ALLOCATIONS.get(), before);
}

#[test]
fn the_builder_pins_the_workers_and_names_a_senseless_option() {
    let pool = Pool::builder().threads(2).pin(" Cores").build().unwrap();
    let (meeting, processors) =
        (Barrier::new(2), || thread::available_parallelism().unwrap().get());
    let callers = processors();
    pool.for_each_tile([2], [1], |thread, _| {
        meeting.wait();
        assert_eq!(processors(), if thread == 0 { callers } else { 1 });
    });
    for pin in ["fastest", "8000"] {
        let error = Pool::builder().pin(pin).build().unwrap_err();
        assert!(error == Error::InvalidPin && error.to_string().starts_with("pin takes"));
    }
}
