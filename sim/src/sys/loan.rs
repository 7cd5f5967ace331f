//! Lent data costs the transfers of its lines, and may be read only while it is on loan.

use super::cache::LINE;
use crate::world::{self, Access};
use std::cell::RefCell;
use std::ptr;
use std::rc::{Rc, Weak};

thread_local!(static LOANS: RefCell<Vec<Weak<usize>>> = RefCell::default());

pub struct Loan {
    _address: Rc<usize>,
}

/// A job's work lies behind it, and takes about a line.
fn touch<T>(data: *const T, access: Access) {
    world::access_all(data.addr(), size_of::<T>() + LINE, access);
}

impl Loan {
    pub fn begin<T>(data: &T) -> Self {
        let address = Rc::new(ptr::from_ref(data).addr());
        LOANS.with_borrow_mut(|loans| {
            loans.retain(|loan| loan.strong_count() != 0);
            loans.push(Rc::downgrade(&address));
        });
        touch(data, Access::Store);
        Self { _address: address }
    }

    /// # Safety
    /// As in the real seam.
    pub unsafe fn read<T, R>(data: *const (), reader: impl FnOnce(&T) -> R) -> R {
        let is_it =
            |loan: &&Weak<usize>| loan.upgrade().is_some_and(|address| *address == data.addr());
        let loan = LOANS.with_borrow(|loans| loans.iter().find(is_it).cloned()).expect("a loan");
        touch(data.cast::<T>(), Access::Load);
        // SAFETY: promised by our caller.
        let result = reader(unsafe { &*data.cast() });
        assert!(loan.strong_count() != 0, "the loan ended during a read");
        result
    }
}
