//! Allocation that reports failure instead of aborting.

use super::sync::Arc;
use std::alloc::{Layout, alloc};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

pub fn try_box<T>(value: T) -> Result<Box<T>, OutOfMemory> {
    if size_of::<T>() == 0 {
        return Ok(Box::new(value));
    }
    // SAFETY: the size is not zero.
    let memory = unsafe { alloc(Layout::new::<T>()) }.cast::<T>();
    if memory.is_null() {
        return Err(OutOfMemory);
    }
    // SAFETY: the global allocator just gave us this memory, with the layout that `Box` expects.
    unsafe {
        memory.write(value);
        Ok(Box::from_raw(memory))
    }
}

pub fn try_arc<T>(value: T) -> Result<Arc<T>, OutOfMemory> {
    Arc::try_new(value).map_err(|_| OutOfMemory)
}

/// An empty vector that takes `capacity` items without allocating again.
pub fn try_vec<T>(capacity: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity).map_err(|_| OutOfMemory)?;
    Ok(items)
}

pub fn try_slice<T>(length: usize, item: impl FnMut(usize) -> T) -> Result<Box<[T]>, OutOfMemory> {
    let mut items = try_vec(length)?;
    items.extend((0..length).map(item));
    Ok(items.into_boxed_slice())
}
