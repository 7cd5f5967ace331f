//! The process's own cpuinfo, if it has one. Only its numbering of cores matches a client's tables.

use super::modules::{self, Module};
use super::sync::{Acquire, AtomicPtr, Release};
use super::thread::without_cancellation;
use super::topology;
use std::arch::global_asm;
use std::ffi::{CStr, c_void};
use std::mem;
use std::ptr::{self, NonNull};

/// Returns the index of the current core's kind, or else its argument.
pub type Ask = extern "C" fn(u32) -> u32;

type Functions = [Option<NonNull<c_void>>; 3];

macro_rules! functions {
    ($($name:literal),+) => {
        const NAMES: [&str; 3] = [$(concat!($name, "\0")),+];

        // Weak references, which stable Rust lacks. Only they find a hidden copy that is linked in.
        global_asm!(
            ".pushsection .data.rel.ro.pthreadpool_linked_cpuinfo, \"aw\"",
            ".balign 8",
            ".globl pthreadpool_linked_cpuinfo",
            ".hidden pthreadpool_linked_cpuinfo",
            "pthreadpool_linked_cpuinfo:",
            $(concat!(".weak ", $name), concat!(".dc.a ", $name),)+
            ".popsection",
        );
    };
}

functions!(
    "cpuinfo_initialize",
    "cpuinfo_get_uarchs_count",
    "cpuinfo_get_current_uarch_index_with_default"
);

unsafe extern "C" {
    static pthreadpool_linked_cpuinfo: Functions;
}

/// `None` if there is no cpuinfo, it fails to start, or all cores are of one kind.
#[inline(always)]
pub fn asker() -> Option<Ask> {
    const UNKNOWN: *mut c_void = ptr::dangling_mut();
    // Not a `Once`, which a fork can leave locked.
    static ASK: AtomicPtr<c_void> = AtomicPtr::new(UNKNOWN);
    // Acquire and Release: whoever asks comes after cpuinfo's start.
    let mut ask = ASK.load(Acquire);
    if ask == UNKNOWN {
        ask = start().map_or(ptr::null_mut(), NonNull::as_ptr);
        ASK.store(ask, Release);
    }
    // SAFETY: it is NULL, or cpuinfo's function of this type, which stays loaded.
    unsafe { mem::transmute::<*mut c_void, Option<Ask>>(ask) }
}

#[cold]
#[inline(never)]
fn start() -> Option<NonNull<c_void>> {
    // SAFETY: the loader has filled it, and nothing writes it.
    let [initialize, count, ask] =
        whole(unsafe { pthreadpool_linked_cpuinfo }).or_else(find_loaded)?;
    // SAFETY: these are the functions' types in cpuinfo.h.
    let (initialize, count) = unsafe {
        (
            mem::transmute::<NonNull<c_void>, extern "C" fn() -> bool>(initialize),
            mem::transmute::<NonNull<c_void>, extern "C" fn() -> u32>(count),
        )
    };
    // The others abort unless the first has succeeded.
    without_cancellation(|| initialize() && count() > 1).then_some(ask)
}

fn whole([initialize, count, ask]: Functions) -> Option<[NonNull<c_void>; 3]> {
    Some([initialize?, count?, ask?])
}

/// One that was loaded after this library, as Python's extensions are. Opening a module takes the
/// loader's lock, so it opens them all only where the answer is known to matter.
fn find_loaded() -> Option<[NonNull<c_void>; 3]> {
    let wanted: fn(&[u8]) -> bool = match topology::is_unequal(None) {
        Ok(true) => |_| true,
        _ => |name| name.windows(b"cpuinfo".len()).any(|part| part == b"cpuinfo"),
    };
    Module::named(wanted).find_map(|module| {
        let symbol = |name: &str| module.symbol(CStr::from_bytes_with_nul(name.as_bytes()).ok()?);
        whole(NAMES.map(symbol)).inspect(|[.., ask]| modules::pin(ask.as_ptr()))
    })
}
