//! Lent data gets a loom cell, found by its address, that says whether it is on loan. Loom then
//! reports a read that is not ordered after the loan's beginning and before its end.

use loom::cell::UnsafeCell;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ptr;
use std::rc::Rc;

type Record = Rc<UnsafeCell<bool>>;

thread_local!(static RECORDS: RefCell<HashMap<usize, Record>> = RefCell::default());

pub fn forget_all() {
    RECORDS.with_borrow_mut(HashMap::clear);
}

pub struct Loan(Record);

impl Loan {
    pub fn begin<T>(data: &T) -> Self {
        let record = Rc::new(UnsafeCell::new(true));
        RECORDS.with_borrow_mut(|all| all.insert(ptr::from_ref(data).addr(), record.clone()));
        Self(record)
    }

    /// # Safety
    /// As in the real seam.
    pub unsafe fn read<T, R>(data: *const (), reader: impl FnOnce(&T) -> R) -> R {
        let record = RECORDS.with_borrow(|all| all.get(&data.addr()).cloned());
        record.expect("reads what was never lent").with(|is_lent| {
            // SAFETY: loom has checked the access.
            assert!(unsafe { *is_lent }, "reads after the loan has ended");
            // SAFETY: the loan cannot end meanwhile without loom reporting it.
            reader(unsafe { &*data.cast() })
        })
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        // SAFETY: loom checks the access.
        self.0.with_mut(|is_lent| unsafe { *is_lent = false });
    }
}
