//! The pool's own threads.

use crate::schedule::{Source, Team, Tenure, serve};
use crate::sys::clock::{self, MILLISECOND, Nanos};
use crate::sys::memory::{OutOfMemory, try_slice};
use crate::sys::processors::Affinity;
use crate::sys::sync::{Arc, Mutex};
use crate::sys::thread::{self, Thread};

/// After the system refuses a thread, calls run without it for this long, instead of each asking.
const RETRY_INTERVAL: Nanos = 5 * MILLISECOND;

/// Joins its threads when dropped, so the team must be disbanded first.
pub struct Workers {
    team: Arc<Team>,
    affinity: Option<Affinity>,
    workers: Box<[Mutex<Worker>]>,
}

enum Worker {
    Unstarted,
    Refused { at: Nanos },
    Started { _thread: Thread },
}

impl Workers {
    pub fn new(
        team: Arc<Team>, seats: usize, affinity: Option<Affinity>,
    ) -> Result<Self, OutOfMemory> {
        Ok(Self { team, affinity, workers: try_slice(seats, |_| Mutex::new(Worker::Unstarted))? })
    }
}

impl Source for Workers {
    fn summon(&self, seat: usize) -> bool {
        let mut worker = self.workers[seat].lock();
        if matches!(*worker, Worker::Refused { at } if clock::now().wrapping_sub(at) < RETRY_INTERVAL)
        {
            return false;
        }
        let (team, affinity) = (self.team.clone(), self.affinity);
        let started = Thread::spawn(move || {
            thread::set_name(c"pthreadpool");
            affinity.inspect(Affinity::apply_to_this_thread);
            if team.take_seat(seat) {
                serve(&team, seat, Tenure::Owned);
            }
        });
        *worker = match started {
            Some(_thread) => Worker::Started { _thread },
            None => Worker::Refused { at: clock::now() },
        };
        matches!(*worker, Worker::Started { .. })
    }
}
