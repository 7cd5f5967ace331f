//! Starting a pool's own threads, as its creator wanted them.

use crate::schedule::Team;
use crate::sys::heritage::Heritage;
use crate::sys::pinning::Places;
use crate::sys::sync::Arc;
use crate::sys::thread::{self, Thread};
use std::ffi::CStr;

/// Takes the worker's thread id.
pub type Hook = Box<dyn Fn(usize) + Send + Sync>;

/// As much as Linux keeps, and a zero.
#[derive(Clone, Copy)]
pub struct ThreadName([u8; 16]);

impl ThreadName {
    /// `None` unless it fits whole. An empty one is the default.
    pub fn new(text: &[u8]) -> Option<Self> {
        let (text, mut name) = (if text.is_empty() { b"pthreadpool" } else { text }, [0; 16]);
        name[..15].get_mut(..text.len())?.copy_from_slice(text);
        text.iter().all(|&byte| byte != 0).then_some(Self(name))
    }

    fn as_c_str(&self) -> &CStr {
        CStr::from_bytes_until_nul(&self.0).unwrap_or_default()
    }
}

impl Default for ThreadName {
    fn default() -> Self {
        Self::new(b"").expect("the default fits")
    }
}

#[derive(Default)]
pub struct WorkerOptions {
    /// Zero for the platform's default.
    pub stack_size: usize,
    pub name: ThreadName,
    pub on_start: Option<Hook>,
    pub on_end: Option<Hook>,
}

pub struct Launcher {
    pub options: WorkerOptions,
    pub heritage: Heritage,
    pub places: Option<Places>,
}

impl Launcher {
    /// Starts the thread of `seat`. `None` if the system refuses.
    pub fn start(
        launcher: &Arc<Self>, team: &Arc<Team>, seat: usize, main: impl Fn(&Team) + Send + 'static,
    ) -> Option<Thread> {
        let (launcher, team) = (launcher.clone(), team.clone());
        Thread::spawn(launcher.options.stack_size, move || {
            // SAFETY: this closure, which keeps it, is dropped after the thread is joined.
            unsafe { launcher.live(&team, seat, &main) };
        })
    }

    /// # Safety
    /// `self` outlasts this thread.
    #[inline(never)]
    unsafe fn live(&self, team: &Team, seat: usize, main: &dyn Fn(&Team)) {
        thread::set_name(self.options.name.as_c_str());
        self.heritage.apply_to_this_thread();
        // SAFETY: promised by our caller.
        self.places.as_ref().inspect(|places| unsafe { places.pin_this_thread(seat) });
        // As a task, so that a call on the pool nests, and does not wait for one that needs us.
        let run = |hook: &Option<Hook>| hook.iter().for_each(|f| team.as_seat(seat, || f(seat)));
        run(&self.options.on_start);
        main(team);
        run(&self.options.on_end);
    }
}
