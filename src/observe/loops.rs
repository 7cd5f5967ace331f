//! The loops that the process has run, numbered as they first came. A loop is a task and a shape:
//! an engine runs many operators with one task, and their shapes tell them apart.

use super::Code;
use crate::sys::symbols;
use crate::sys::sync::{Acquire, AtomicBool, AtomicU64, AtomicUsize, Relaxed, Release};
use std::cell::UnsafeCell;
use std::fmt;
use std::mem::MaybeUninit;
use std::num::NonZeroU16;

/// With number 0, which is unused, and the last, which stands for all that found no room.
pub const MOST_LOOPS: usize = 2048;
/// Later shapes of a task count as one loop, which leaves room for other tasks.
const MOST_SHAPES: usize = MOST_LOOPS - 256;
/// A Rust loop may have more dimensions. Its first ones are then not shown.
const MOST_DIMENSIONS: usize = 6;

/// Each slot is zero, or the high bits of a loop's hash over its number. At most half are taken.
static SLOTS: [AtomicU64; 2 * MOST_LOOPS] = [const { AtomicU64::new(0) }; _];
const NUMBER: u64 = u16::MAX as u64;

static ENTRIES: [Entry; MOST_LOOPS] = [const { Entry::empty() }; _];
/// Relaxed throughout: it only hands out numbers.
static LAST_NUMBER: AtomicUsize = AtomicUsize::new(0);

/// Without a lock, which a fork could leave held.
struct Entry {
    is_written: AtomicBool,
    value: UnsafeCell<MaybeUninit<(Code, Shape)>>,
}

// SAFETY: the thread that got its number writes it once, before anybody reads it.
unsafe impl Sync for Entry {}

impl Entry {
    const fn empty() -> Self {
        Self { is_written: AtomicBool::new(false), value: UnsafeCell::new(MaybeUninit::zeroed()) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Loop(NonZeroU16);

impl Loop {
    pub(super) const OTHERS: Self = Self::numbered(MOST_LOOPS - 1);

    const fn numbered(number: usize) -> Self {
        Self(NonZeroU16::new(number as u16).expect("numbers start at 1"))
    }

    pub fn of(code: Code, (ranges, tiles): (&[usize], &[usize])) -> Self {
        Self::find(code, ranges, tiles, MOST_SHAPES)
            .or_else(|| Self::find(code, &[], &[], MOST_LOOPS - 2))
            .unwrap_or(Self::OTHERS)
    }

    /// Adds it, unless `most` are known.
    #[inline(never)]
    fn find(code: Code, ranges: &[usize], tiles: &[usize], most: usize) -> Option<Self> {
        let mix = |hash: u64, &word: &usize| {
            (hash.rotate_left(29) ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let start = mix(ranges.len() as u64, &code.address());
        let key = tiles.iter().fold(ranges.iter().fold(start, mix), mix) & !NUMBER;
        let (mut index, mut added) = ((key >> 48) as usize, None);
        loop {
            let slot = &SLOTS[index % SLOTS.len()];
            // Relaxed, here and below: an entry publishes itself.
            match slot.load(Relaxed) {
                0 => {
                    let new = added.or_else(|| Self::add(code, ranges, tiles, most))?;
                    added = Some(new);
                    _ = slot.compare_exchange(0, key | new.number() as u64, Relaxed, Relaxed);
                }
                held if held & !NUMBER == key => {
                    return Some(Self::numbered((held & NUMBER) as usize));
                }
                _ => index += 1,
            }
        }
    }

    #[cold]
    fn add(code: Code, ranges: &[usize], tiles: &[usize], most: usize) -> Option<Self> {
        let next = |last| (last < most).then_some(last + 1);
        let number = LAST_NUMBER.try_update(Relaxed, Relaxed, next).ok()? + 1;
        // SAFETY: the number is ours, and readers wait for the flag.
        unsafe { (*ENTRIES[number].value.get()).write((code, Shape::new(ranges, tiles))) };
        // Release: pairs with `describe`.
        ENTRIES[number].is_written.store(true, Release);
        Some(Self::numbered(number))
    }

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (1..LAST_NUMBER.load(Relaxed) + 1).map(Self::numbered).chain([Self::OTHERS])
    }

    pub fn number(self) -> usize {
        self.0.get().into()
    }

    fn describe(self) -> Option<&'static (Code, Shape)> {
        let entry = &ENTRIES[self.number()];
        // SAFETY: it has been written, for the last time. Acquire: pairs with `add`.
        entry.is_written.load(Acquire).then(|| unsafe { (*entry.value.get()).assume_init_ref() })
    }

    pub fn code(self) -> Option<Code> {
        self.describe().map(|&(code, _)| code)
    }

    pub fn shape(self) -> &'static Shape {
        self.describe().map_or(&Shape::ANY, |(_, shape)| shape)
    }
}

/// Looks each task up once, since that reads its module's file.
#[derive(Default)]
pub struct Names(Vec<(usize, String)>);

impl Names {
    pub fn of(&mut self, task: Loop) -> &str {
        let Some(code) = task.code() else { return "other tasks" };
        let known = self.0.iter().position(|&(address, _)| address == code.address());
        let index = known.unwrap_or_else(|| {
            let name = match code {
                Code::Function(address) => symbols::name_of(address),
                Code::Source(location) => format!("{location}"),
            };
            self.0.push((code.address(), name));
            self.0.len() - 1
        });
        &self.0[index].1
    }
}

/// Shown as its ranges, each tiled one over its tile: `1 x 96/32 x 784/7`.
pub struct Shape {
    /// From the last. Zero where there is none.
    ranges: [usize; MOST_DIMENSIONS],
    tiles: [usize; MOST_DIMENSIONS],
}

impl Shape {
    const ANY: Self = Self { ranges: [0; _], tiles: [0; _] };

    fn new(ranges: &[usize], tiles: &[usize]) -> Self {
        let mut shape = Self::ANY;
        for (places, sizes) in [(&mut shape.ranges, ranges), (&mut shape.tiles, tiles)] {
            places.iter_mut().zip(sizes.iter().rev()).for_each(|(place, size)| *place = *size);
        }
        shape
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let rank = self.ranges.iter().take_while(|&&range| range != 0).count();
        if rank == 0 {
            return out.write_str("other shapes");
        }
        for (index, (range, tile)) in self.ranges[..rank].iter().zip(&self.tiles).enumerate().rev()
        {
            write!(out, "{range}")?;
            if *tile > 1 {
                write!(out, "/{tile}")?;
            }
            out.write_str(if index == 0 { "" } else { " x " })?;
        }
        Ok(())
    }
}
