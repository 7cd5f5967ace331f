//! The OpenMP runtime that the process has loaded, as a host. libomp has libgomp's entry points too.

use crate::schedule::HostLoop;
use crate::sys::modules::{self, Module};
use std::ffi::{c_int, c_uint, c_void};
use std::{iter, mem, ptr};

type Parallel =
    unsafe extern "C" fn(unsafe extern "C" fn(*mut c_void), *mut c_void, c_uint, c_uint);
type Query = extern "C" fn() -> c_int;

/// How their files begin. Wheels add a hash.
const RUNTIMES: [&[u8]; 3] = [b"libgomp", b"libomp", b"libiomp"];

/// The size that the program's own regions have. libgomp ends threads whenever a team shrinks.
const USUAL_TEAM: c_uint = 0;

pub struct OpenMp {
    parallel: Parallel,
    member: Query,
    team_size: Query,
}

impl OpenMp {
    /// The global runtime, or else a private one. Python packages each bring their own, so of
    /// several this prefers the one that a user of pthreadpool is linked to.
    pub fn find() -> Option<Self> {
        let runtimes = || Module::named(|name| RUNTIMES.iter().any(|stem| name.starts_with(stem)));
        let uses_pools = |module: &Module| module.symbol(c"pthreadpool_create").is_some();
        // Only then, because this opens every module.
        let users = iter::once_with(|| runtimes().nth(1).map(|_| Module::named(|_| true)));
        let users = users.flatten().flatten().filter(uses_pools);
        Module::global()
            .into_iter()
            .chain(users)
            .chain(runtimes())
            .find_map(|module| Self::of(&module))
    }

    fn of(module: &Module) -> Option<Self> {
        let parallel = module.symbol(c"GOMP_parallel")?.as_ptr();
        let member = module.symbol(c"omp_get_thread_num")?.as_ptr();
        let team_size = module.symbol(c"omp_get_num_threads")?.as_ptr();
        modules::pin(parallel);
        // SAFETY: these are the functions' types in libgomp's ABI, and they now stay loaded.
        unsafe {
            Some(Self {
                parallel: mem::transmute::<*mut c_void, Parallel>(parallel),
                member: mem::transmute::<*mut c_void, Query>(member),
                team_size: mem::transmute::<*mut c_void, Query>(team_size),
            })
        }
    }
}

impl HostLoop for OpenMp {
    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        unsafe extern "C" fn enter(region: *mut c_void) {
            // SAFETY: it points to the region below, which outlasts the team's work.
            unsafe { (*region.cast::<&dyn Fn()>())() };
        }

        let region: &(dyn Fn() + Sync) = &|| {
            let (member, team_size) = ((self.member)() as usize, (self.team_size)() as usize);
            (member..count).step_by(team_size).for_each(task);
        };
        // SAFETY: `enter` takes this region, which any thread may run.
        unsafe { (self.parallel)(enter, ptr::from_ref(&region).cast_mut().cast(), USUAL_TEAM, 0) };
    }

    /// The program is unchanged, so it may have items that wait for each other.
    fn promises_progress(&self) -> bool {
        true
    }
}
