//! Taking one memory ordering out of the real code, to see whether a model notices.
//!
//! `WEAKEN=door.rs:52:Release` names it by file, line and kind. `AcqRel` has two kinds.

use std::env;
use std::panic::Location;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::{self, AcqRel, Acquire, Relaxed, Release, SeqCst};

/// The exit status after a model has failed.
pub const CAUGHT: i32 = 3;

static WEAKEN: LazyLock<Option<(String, u32, Ordering)>> = LazyLock::new(|| {
    let site = env::var("WEAKEN").ok()?;
    let parse = || {
        let [file, line, kind] = site.split(':').map(str::trim).collect::<Vec<_>>()[..] else {
            return None;
        };
        let is_named = |ordering: &Ordering| format!("{ordering:?}").eq_ignore_ascii_case(kind);
        let kind = [Acquire, Release, SeqCst].into_iter().find(is_named)?;
        Some((format!("/{file}"), line.parse().ok()?, kind))
    };
    Some(parse().expect("WEAKEN takes FILE:LINE:Acquire|Release|SeqCst"))
});

/// What is left of the ordering at the caller's line.
#[track_caller]
pub fn apply(ordering: Ordering) -> Ordering {
    let here = Location::caller();
    match &*WEAKEN {
        Some((file, line, kind)) if *line == here.line() && here.file().ends_with(file) => {
            match (ordering, *kind) {
                (AcqRel, Acquire) => Release,
                (AcqRel, Release) => Acquire,
                (SeqCst, SeqCst) => AcqRel,
                _ if ordering == *kind => Relaxed,
                _ => ordering,
            }
        }
        _ => ordering,
    }
}
