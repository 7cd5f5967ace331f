//! What one pool has done. Each seat has a sheet of its own, so no thread of a call writes a line
//! that another does.
//!
//! Relaxed throughout: a figure carries no other data. A helper writes its part before it leaves the
//! job, so a caller reads exact figures for its own calls.

use super::loops::MOST_LOOPS;
use super::timeline::{Event, Span, Timeline};
use super::{Activity, Counters, Loop, Part, Profile, Turnout};
use crate::sys::clock::{self, Nanos};
use crate::sys::memory::{OutOfMemory, try_slice};
use crate::sys::sync::{AtomicU64, CachePadded, Relaxed};

pub struct Account {
    pub(super) profile: Profile,
    /// Its name in the trace.
    number: u16,
    timeline: Option<&'static Timeline>,
    calls: Box<[Calls]>,
    sheets: Box<[CachePadded<Sheet>]>,
    /// In nested calls, which is in their outer tasks' time too.
    nested: CachePadded<Sum>,
}

#[derive(Default)]
struct Sum(AtomicU64);

impl Sum {
    fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    fn set(&self, value: u64) {
        self.0.store(value, Relaxed);
    }

    fn add(&self, amount: u64) {
        self.0.fetch_add(amount, Relaxed);
    }

    /// For one that only the holder of a seat, or of the turn, changes.
    fn add_alone(&self, amount: u64) {
        self.set(self.get().wrapping_add(amount));
    }
}

/// Of one loop.
#[derive(Default)]
struct Calls {
    inline: Sum,
    inline_time: Sum,
    shared: Sum,
    /// Inline, but counted by its parts: the watcher came, and stayed out.
    watched: Sum,
    /// Of these two kinds.
    parted_time: Sum,
    invited_time: Sum,
}

#[derive(Default)]
struct Sheet {
    parts: Box<[Parts]>,
    /// On seat 0: when the call that holds the turn began.
    call_start: Sum,
    last_job: Sum,
    worked: Sum,
    wake_ups: Sum,
    traced_wake_ups: Sum,
    present: Stopwatch,
    parked: Stopwatch,
}

/// Of one seat in one loop.
#[derive(Default)]
struct Parts {
    jobs: Sum,
    time: Sum,
    steals: Sum,
}

/// Can be read while it runs. A seat's next thread may start it before the last has stopped it, so
/// the low bits count the starts that are open, and the others hold the ends less the starts.
#[derive(Default)]
struct Stopwatch(Sum);

impl Stopwatch {
    const OPEN_BITS: u32 = 6;

    fn start(&self, now: Nanos) {
        self.0.add(1u64.wrapping_sub(now << Self::OPEN_BITS));
    }

    fn stop(&self, now: Nanos) {
        self.0.add((now << Self::OPEN_BITS).wrapping_sub(1));
    }

    fn read(&self) -> Nanos {
        let (word, now) = (self.0.get(), clock::now());
        let open = word % (1 << Self::OPEN_BITS);
        // Signed: the clock may have gone back.
        (word.wrapping_add(open.wrapping_mul(now) << Self::OPEN_BITS) as i64 >> Self::OPEN_BITS)
            .max(0) as Nanos
    }
}

impl Account {
    pub(super) fn new(
        profile: Profile, number: u16, timeline: Option<&'static Timeline>,
    ) -> Result<Self, OutOfMemory> {
        let mut sheets = try_slice(profile.threads, |_| CachePadded::new(Sheet::default()))?;
        for sheet in &mut sheets {
            sheet.parts = try_slice(MOST_LOOPS, |_| Parts::default())?;
        }
        let calls = try_slice(MOST_LOOPS, |_| Calls::default())?;
        Ok(Self { profile, number, timeline, calls, sheets, nested: CachePadded::default() })
    }

    /// For a call that takes no turn.
    pub fn time_inline(&self, task: Loop, is_nested: bool, call: impl FnOnce()) {
        let start = clock::now();
        call();
        let took = self.end_call(task, start, Turnout { invited: 1, job: 0 });
        if is_nested {
            self.nested.add(took);
        }
    }

    /// For the holder of the turn.
    pub fn begin_call(&self) -> Nanos {
        let now = clock::now();
        self.sheets[0].call_start.set(now);
        self.sheets[0].last_job.set(0);
        now
    }

    pub fn call_start(&self) -> Nanos {
        self.sheets[0].call_start.get()
    }

    /// Returns how long it took.
    #[inline(never)]
    pub fn end_call(&self, task: Loop, start: Nanos, Turnout { invited, job }: Turnout) -> Nanos {
        let (calls, took) = (&self.calls[task.number()], clock::since(start));
        if invited == 1 && (job == 0 || self.sheets[0].last_job.get() != job) {
            calls.inline.add(1);
            calls.inline_time.add(took);
        } else {
            if invited == 1 { &calls.watched } else { &calls.shared }.add_alone(1);
            calls.parted_time.add_alone(took);
            calls.invited_time.add_alone(took.wrapping_mul(invited as u64));
        }
        self.trace(start, took, job, Span::Call { task, invited: invited as u16 });
        took
    }

    /// For the thread of `seat`, which may have several parts in one job.
    #[inline(never)]
    pub fn note_part(&self, task: Loop, seat: usize, job: u64, part: Part) {
        if !part.has_run_items && part.steals == 0 {
            return;
        }
        let sheet = &self.sheets[seat];
        let parts = &sheet.parts[task.number()];
        parts.jobs.add_alone((sheet.last_job.get() != job).into());
        parts.time.add_alone(part.worked());
        sheet.worked.add_alone(part.worked());
        parts.steals.add_alone(part.steals.into());
        sheet.last_job.set(job);
        let wake_ups =
            (sheet.wake_ups.get() - sheet.traced_wake_ups.get()).try_into().unwrap_or(u16::MAX);
        sheet.traced_wake_ups.set(sheet.wake_ups.get());
        let steals = part.steals.try_into().unwrap_or(u16::MAX);
        let span = Span::Part { task, seat: seat as u16, steals, wake_ups };
        self.trace(part.time.start, part.time.end.saturating_sub(part.time.start), job, span);
    }

    #[inline(never)]
    pub fn note(&self, seat: usize, activity: Activity) {
        let (sheet, now) = (&self.sheets[seat], clock::now());
        match activity {
            Activity::Arrives | Activity::Waits => sheet.present.start(now),
            Activity::Leaves => sheet.present.stop(now),
            Activity::Parks => sheet.parked.start(now),
            Activity::WakesUp | Activity::Stirs => sheet.parked.stop(now),
        }
        if matches!(activity, Activity::Arrives | Activity::WakesUp) {
            sheet.wake_ups.add_alone(1);
            self.trace(now, 0, 0, Span::WakeUp);
        }
    }

    #[inline(always)]
    fn trace(&self, start: Nanos, length: Nanos, job: u64, span: Span) {
        if let Some(timeline) = self.timeline {
            timeline.add(Event { start, length, span, pool: self.number, job: job as u32 });
        }
    }

    #[inline(never)]
    pub fn of_loop(&self, task: Loop) -> Counters {
        let calls = &self.calls[task.number()];
        let (inline_calls, inline_time) = (calls.inline.get(), calls.inline_time.get());
        let mut all = Counters {
            inline_calls: inline_calls + calls.watched.get(),
            shared_calls: calls.shared.get(),
            threads_used: inline_calls,
            call_ns: inline_time.wrapping_add(calls.parted_time.get()),
            task_ns: inline_time,
            invited_ns: inline_time.wrapping_add(calls.invited_time.get()),
            ..Counters::default()
        };
        for parts in self.sheets.iter().map(|sheet| &sheet.parts[task.number()]) {
            all.threads_used += parts.jobs.get();
            all.task_ns = all.task_ns.wrapping_add(parts.time.get());
            all.steals += parts.steals.get();
        }
        Counters { lost_ns: all.call_ns.saturating_sub(all.task_ns / self.at_once()), ..all }
    }

    fn at_once(&self) -> u64 {
        self.profile.threads.min(self.profile.processors) as u64
    }

    pub fn total(&self) -> Counters {
        let mut all = Counters::default();
        Loop::all().for_each(|task| all.add(&self.of_loop(task)));
        let nested = self.nested.get();
        for time in [&mut all.call_ns, &mut all.task_ns, &mut all.invited_ns] {
            *time = time.saturating_sub(nested);
        }
        all.lost_ns = all.lost_ns.saturating_sub(nested - nested / self.at_once());
        for (seat, sheet) in self.sheets.iter().enumerate() {
            // The proxy counts as present only between calls.
            let worked = if seat == 0 { 0 } else { sheet.worked.get() };
            let parked = sheet.parked.read();
            let spinning_ns = sheet.present.read().saturating_sub(parked).saturating_sub(worked);
            let wake_ups = sheet.wake_ups.get();
            all.add(&Counters { spinning_ns, parked_ns: parked, wake_ups, ..Counters::default() });
        }
        all
    }

    /// How many of its helpers have run items.
    pub(super) fn helpers_used(&self) -> usize {
        self.sheets.iter().skip(1).filter(|sheet| sheet.last_job.get() != 0).count()
    }
}
