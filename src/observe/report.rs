//! The screen that `PTHREADPOOL_REPORT` prints.

use super::loops::{MOST_LOOPS, Names};
use super::summary::{Group, Summary};
use super::{Counters, Kind, Loop};
use crate::sys::clock::Nanos;
use crate::sys::symbols;
use std::fmt::{self, Display, Formatter, Write};
use std::process;

/// In each of the two tables.
const ROWS: usize = 6;
/// Of a task's name, in letters.
const WIDEST: usize = 48;
/// The same where its shape follows.
const NARROWER: usize = 28;

pub struct Report<'a> {
    /// `None` if the process has had no pool and no call.
    pub summary: Option<&'a Summary>,
    pub calls_without_pool: u64,
}

impl Display for Report<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (version, program) = (env!("CARGO_PKG_VERSION"), symbols::program_name());
        write!(
            out,
            "pthreadpool {version} in {} (process {})",
            Name(&program, WIDEST),
            process::id()
        )?;
        let Some(summary) = self.summary else {
            return out.write_str(
                "\nNo call arrived, and no pool was created. If this program runs parallel loops, it \
                 probably has\nits own hidden copy of pthreadpool, which a preload cannot replace: \
                 link it to this library.",
            );
        };
        write_pools(out, summary)?;
        let Counters { inline_calls, shared_calls, steals, wake_ups, .. } = summary.total;
        if summary.total.calls() == 0 {
            return out.write_str(
                "\nNo call arrived. If this program runs parallel loops, they probably go to its own \
                 hidden copy of\npthreadpool, which a preload cannot replace: link it to this library.",
            );
        }
        write!(out, "\nCalls    {shared_calls} shared, {inline_calls} inline")?;
        if self.calls_without_pool != 0 {
            write!(out, ", of which {} had a NULL pool", self.calls_without_pool)?;
        }
        let Counters { call_ns, task_ns, spinning_ns, parked_ns, .. } = summary.total;
        let [calls, tasks, spinning, parked] = [call_ns, task_ns, spinning_ns, parked_ns].map(time);
        write!(
            out,
            "; {calls} in all\n\
             Threads  {tasks} in tasks, {spinning} spinning, {parked} parked; \
             {wake_ups} wake-ups, {steals} steals"
        )?;
        let mut names = Names::default();
        write_table(out, &mut names, &by_task(summary), Table::Tasks)?;
        write_table(out, &mut names, &summary.loops, Table::Loops)
    }
}

fn write_pools(out: &mut Formatter, summary: &Summary) -> fmt::Result {
    let mut title = "\nPools    ";
    for &Group { profile, pools, helpers_used } in &summary.groups {
        let supply = match profile.kind {
            Kind::CallerAndWorkers => "the caller and workers",
            Kind::Workers => "workers only",
            Kind::Executor => "on an executor",
            Kind::HostLoop => "on a host's loop",
        };
        write!(
            out,
            "{title}{pools} with a count of {} ({supply}); {} used, processors for {}",
            profile.threads,
            helpers_used + 1,
            profile.processors,
        )?;
        title = "\n         ";
    }
    match summary.other_pools {
        0 if summary.groups.is_empty() => write!(out, "{title}none"),
        0 => Ok(()),
        pools => write!(out, "{title}{pools} of other kinds"),
    }
}

/// Each task's counters, under the number of its first loop.
fn by_task(summary: &Summary) -> Vec<Counters> {
    let mut tasks = vec![Counters::default(); MOST_LOOPS];
    for task in Loop::all() {
        let first = Loop::all().find(|other| other.code() == task.code()).unwrap_or(task);
        tasks[first.number()].add(&summary.loops[task.number()]);
    }
    tasks
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Table {
    /// The costliest.
    Tasks,
    /// Those that lose most.
    Loops,
}

#[inline(never)]
fn write_table(
    out: &mut Formatter, names: &mut Names, rows: &[Counters], table: Table,
) -> fmt::Result {
    let rank = |task: &Loop| {
        let row = &rows[task.number()];
        (if table == Table::Tasks { row.call_ns } else { row.lost_ns }, task.number())
    };
    let mut below = (Nanos::MAX, usize::MAX);
    for index in 0..ROWS {
        let left = Loop::all().filter(|task| ((1, 0)..below).contains(&rank(task)));
        let Some(task) = left.max_by_key(rank) else { break };
        if index == 0 {
            out.write_str(
                "\n\n    Calls  Shared      Time      Each      Lost  Threads  Speed-up  Balance  ",
            )?;
            out.write_str(match table {
                Table::Tasks => "Costliest tasks",
                Table::Loops => "Loops that lose most (ranges/tiles)",
            })?;
        }
        write_figures(out, &rows[task.number()])?;
        match table {
            Table::Tasks => write!(out, "{}", Name(names.of(task), WIDEST))?,
            Table::Loops => write!(
                out,
                "#{} {}  {}",
                task.number(),
                Name(names.of(task), NARROWER),
                task.shape()
            )?,
        }
        below = rank(&task);
    }
    Ok(())
}

fn write_figures(out: &mut Formatter, row: &Counters) -> fmt::Result {
    let ratio = |part: u64, whole: u64, scale: u64| {
        (part.saturating_mul(scale).saturating_add(whole / 2)) / whole.max(1)
    };
    let threads = ratio(row.threads_used, row.calls(), 10);
    let speed_up = ratio(row.task_ns, row.call_ns, 10);
    write!(
        out,
        "\n{:9} {:6}% {:>9} {:>9} {:>9} {:6}.{} {:7}.{} {:7}%  ",
        row.calls(),
        ratio(row.shared_calls, row.calls(), 100),
        time(row.call_ns),
        time(ratio(row.call_ns, row.calls(), 1)),
        time(row.lost_ns),
        threads / 10,
        threads % 10,
        speed_up / 10,
        speed_up % 10,
        ratio(row.task_ns, row.invited_ns, 100),
    )
}

/// To three digits.
#[inline(never)]
fn time(length: Nanos) -> String {
    let steps = (length.max(1).ilog10() / 3).min(3);
    let (unit, name) = (1000u64.pow(steps), ["ns", "us", "ms", "s"][steps as usize]);
    let (whole, hundredths) = (length / unit, length % unit * 100 / unit);
    match whole {
        ..10 if steps != 0 => format!("{whole}.{hundredths:02} {name}"),
        ..100 if steps != 0 => format!("{whole}.{} {name}", hundredths / 10),
        _ => format!("{whole} {name}"),
    }
}

/// Its end, where a C++ name differs from the next, and with nothing that a terminal would obey.
struct Name<'a>(&'a str, usize);

impl Display for Name<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        // Every task's parameters begin so.
        let parameters = self.0.as_bytes().windows(6).rposition(|part| part == b"(void*");
        let name = parameters.and_then(|end| self.0.get(..end)).unwrap_or(self.0);
        let excess = name.chars().count().saturating_sub(self.1);
        out.write_str(if excess == 0 { "" } else { "..." })?;
        let tame = |letter: char| if letter.is_control() { '?' } else { letter };
        let mut shown = name.chars().enumerate().filter(|&(index, _)| index >= excess);
        shown.try_for_each(|(_, letter)| out.write_char(tame(letter)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_have_three_digits_and_a_unit() {
        let lengths = [0, 7, 999, 1_050, 12_345, 999_999, 3_004_000, 86_400_000_000_000];
        let shown =
            ["0 ns", "7 ns", "999 ns", "1.05 us", "12.3 us", "999 us", "3.00 ms", "86400 s"];
        assert_eq!(lengths.map(time), shown);
    }

    #[test]
    fn names_keep_their_ends_and_lose_parameters_and_control_letters() {
        assert_eq!(Name("add(void*, unsigned long)", 9).to_string(), "add");
        assert_eq!(Name("a\x1b[2J\n", 9).to_string(), "a?[2J?");
        assert_eq!(Name(&"é".repeat(99), 9).to_string(), format!("...{}", "é".repeat(9)));
    }
}
