//! How fast each processor is, and which ones share a core.
//!
//! Each is read when first needed. The crates that know this need C, or abort when memory runs out.

#[cfg(test)]
pub(super) mod tests;

use super::affinity::{Affinity, MOST_PROCESSORS};
use super::files::{self, numbers};
use super::memory::{OutOfMemory, try_vec};
use super::processors;
use super::sync::{Acquire, AtomicBool, Relaxed, Release};
use std::io::Write;
use std::sync::atomic::AtomicU16;

/// The speed of the machine's fastest processor.
pub const FULL_SPEED: u32 = 1024;
/// Equal cores differ in top frequency by up to this, because some may boost further.
const NEARLY_FULL: u32 = FULL_SPEED / 8 * 7;
/// What an efficiency core of Intel's does in a cycle, in per cent of a performance core.
const ATOM_PER_CYCLE: u64 = 75;

const FOLDER: &[u8] = b"/sys/devices/system/cpu/";

pub static MACHINE: Topology = Topology::new();

/// No lock guards the reading, because a fork could leave it held. Threads that race store the same
/// values, with `Relaxed`, and the flags publish them.
pub struct Topology {
    /// How far each processor falls short of full speed.
    shortfalls: [AtomicU16; MOST_PROCESSORS],
    has_slow_ones: AtomicBool,
    knows_speeds: AtomicBool,
    /// How far before each processor the first of its core is.
    offsets: [AtomicU16; MOST_PROCESSORS],
    knows_cores: AtomicBool,
}

/// Whether the processors of a mask, or else of the machine, differ in speed.
pub fn is_unequal(mask: Option<&Affinity>) -> Result<bool, OutOfMemory> {
    MACHINE.learn_speeds(b"")?;
    Ok(MACHINE.is_unequal(mask))
}

/// Once [`is_unequal`] has said so.
pub fn speed_here() -> u32 {
    MACHINE.speed(processors::current())
}

fn once(
    done: &AtomicBool, action: impl FnOnce() -> Result<(), OutOfMemory>,
) -> Result<(), OutOfMemory> {
    // Acquire and Release: whoever skips the action sees its stores.
    if !done.load(Acquire) {
        action()?;
        done.store(true, Release);
    }
    Ok(())
}

fn list(path: &[&[u8]]) -> Result<Affinity, OutOfMemory> {
    Ok(Affinity::parse(&files::read(path)?).unwrap_or(Affinity::NONE))
}

fn read_of(root: &[u8], processor: usize, file: &str) -> Result<Vec<u8>, OutOfMemory> {
    let mut name = [0; 64];
    let mut rest = &mut name[..];
    let _ = write!(rest, "cpu{processor}/{file}");
    let unused = rest.len();
    files::read(&[root, FOLDER, &name[..name.len() - unused]])
}

impl Topology {
    pub const fn new() -> Self {
        Self {
            shortfalls: [const { AtomicU16::new(0) }; _],
            has_slow_ones: AtomicBool::new(false),
            knows_speeds: AtomicBool::new(false),
            offsets: [const { AtomicU16::new(0) }; _],
            knows_cores: AtomicBool::new(false),
        }
    }

    pub fn speed(&self, processor: usize) -> u32 {
        FULL_SPEED - u32::from(self.shortfalls[processor].load(Relaxed))
    }

    /// The first processor of its core.
    pub fn core(&self, processor: usize) -> usize {
        processor - usize::from(self.offsets[processor].load(Relaxed))
    }

    fn is_unequal(&self, mask: Option<&Affinity>) -> bool {
        let differ = |mask: &Affinity| {
            let speeds = || mask.iter().map(|processor| self.speed(processor));
            speeds().min() != speeds().max()
        };
        self.has_slow_ones.load(Relaxed) && mask.is_none_or(differ)
    }

    pub fn learn_cores(&self, root: &[u8]) -> Result<(), OutOfMemory> {
        once(&self.knows_cores, || {
            list(&[root, FOLDER, b"online"])?.iter().try_for_each(|processor| {
                let siblings =
                    Affinity::parse(&read_of(root, processor, "topology/thread_siblings_list")?);
                let first = siblings.and_then(|siblings| siblings.iter().next());
                let offset = first.map_or(0, |first| processor.saturating_sub(first));
                self.offsets[processor].store(offset as u16, Relaxed);
                Ok(())
            })
        })
    }

    pub fn learn_speeds(&self, root: &[u8]) -> Result<(), OutOfMemory> {
        once(&self.knows_speeds, || self.read_speeds(root))
    }

    /// From the first source that shows a difference. On x86, `cpu_capacity` often shows none.
    #[cold]
    fn read_speeds(&self, root: &[u8]) -> Result<(), OutOfMemory> {
        let online = list(&[root, FOLDER, b"online"])?;
        // Phones take cores offline, and bring them back.
        let all: Affinity =
            list(&[root, FOLDER, b"present"])?.iter().chain(online.iter()).collect();
        let atoms = list(&[root, b"/sys/devices/cpu_atom/cpus"])?;
        let mut figures = try_vec(all.count())?;
        let sources = [
            (Some("cpu_capacity"), 100),
            (Some("cpufreq/cpuinfo_max_freq"), ATOM_PER_CYCLE),
            (None, ATOM_PER_CYCLE),
        ];
        'sources: for (file, atom_factor) in sources {
            figures.clear();
            for processor in all.iter() {
                let text = file.map(|file| read_of(root, processor, file)).transpose()?;
                let figure = text.map_or(1, |text| numbers(&text).next().unwrap_or(0));
                let factor = if atoms.contains(processor) { atom_factor } else { 100 };
                match u32::try_from(figure) {
                    Ok(figure @ 1..) => figures.push((processor, u64::from(figure) * factor)),
                    _ if online.contains(processor) => continue 'sources,
                    _ => figures.push((processor, 0)),
                }
            }
            if self.set_speeds(&figures) {
                break;
            }
        }
        Ok(())
    }

    /// False if all are about equal. One without a figure counts as the slowest: it is offline, and
    /// too large a share would cost more than too small a one.
    fn set_speeds(&self, figures: &[(usize, u64)]) -> bool {
        let known = || figures.iter().map(|&(_, figure)| figure).filter(|&figure| figure != 0);
        let Some((least, top)) = known().min().zip(known().max()) else { return false };
        let mut has_slow_ones = false;
        for &(processor, figure) in figures {
            let speed = (figure.max(least) * u64::from(FULL_SPEED) / top).max(1) as u32;
            if speed < NEARLY_FULL {
                self.shortfalls[processor].store((FULL_SPEED - speed) as u16, Relaxed);
                self.has_slow_ones.store(true, Relaxed);
                has_slow_ones = true;
            }
        }
        has_slow_ones
    }
}
