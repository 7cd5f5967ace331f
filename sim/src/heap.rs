//! Gives each allocation cache lines of its own, so that no run depends on where it lands.

use crate::caches::LINE;
use std::alloc::{GlobalAlloc, Layout, System};

#[global_allocator]
static HEAP: WholeLines = WholeLines;

struct WholeLines;

fn widened(layout: Layout) -> Layout {
    layout.align_to(LINE).map_or(layout, |layout| layout.pad_to_align())
}

// SAFETY: both pass the same, larger layout on to the system.
unsafe impl GlobalAlloc for WholeLines {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe { System.alloc(widened(layout)) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, widened(layout)) }
    }
}
