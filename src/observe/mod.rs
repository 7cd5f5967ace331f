//! Counters, the report and the trace. A pool that is not observed never comes here.

mod account;
mod counters;
mod journal;
mod loops;
mod notes;
mod report;
mod summary;
mod timeline;
mod trace;

pub use account::Account;
pub use counters::Counters;
pub use loops::Loop;
pub use notes::{Activity, Code, Kind, Part, Profile, Turnout};

use crate::sys::memory::{OutOfMemory, try_arc};
use crate::sys::per_process::PerProcess;
use crate::sys::sync::{Arc, AtomicBool, Relaxed};
use journal::Journal;
use loops::Names;

crate::sys::process::at_exit!(Journal::write_out);

/// Set once the environment is known to ask for nothing. Relaxed throughout: it is only a short cut.
static IS_OFF: AtomicBool = AtomicBool::new(false);

/// Whether calls with a NULL pool are known to need no counting.
#[inline(always)]
pub fn is_off() -> bool {
    IS_OFF.load(Relaxed)
}

/// Where calls with a NULL pool are counted, if at all.
pub fn without_pool() -> Option<&'static Account> {
    let journal = Journal::get().ok()?;
    if journal.is_none() {
        IS_OFF.store(true, Relaxed);
    }
    journal?.without_pool().ok()
}

/// An observed pool's account. A forked child starts a new one.
pub struct Meter {
    profile: Profile,
    account: PerProcess<Arc<Account>>,
}

impl Meter {
    /// `None` unless the program `wants` one, or the environment does.
    pub fn new(profile: Profile, wants: bool) -> Result<Option<Self>, OutOfMemory> {
        if Journal::get()?.is_none() && !wants {
            return Ok(None);
        }
        let meter = Self { profile, account: PerProcess::new() };
        meter.account().ok_or(OutOfMemory)?;
        Ok(Some(meter))
    }

    /// `None` while memory is out.
    #[inline]
    pub fn account(&self) -> Option<&Arc<Account>> {
        let open = || match Journal::get()? {
            Some(journal) => journal.open_account(self.profile),
            None => try_arc(Account::new(self.profile, 0, None)?),
        };
        self.account.get_or_make(open).ok()
    }
}

impl Account {
    /// Gives `visit` the task, the shape and the counters of each loop that the pool has run.
    pub fn visit_loops(&self, visit: &mut dyn FnMut(String, String, Counters)) {
        let mut names = Names::default();
        for task in Loop::all() {
            let counters = self.of_loop(task);
            if counters.calls() != 0 {
                visit(names.of(task).into(), format!("{}", task.shape()), counters);
            }
        }
    }
}
