//! The shared objects that the process has loaded. Nothing here loads one.

use std::ffi::{CStr, c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::slice;

/// Keeps a module loaded until dropped.
pub struct Module(NonNull<c_void>);

impl Module {
    /// The program, which sees all that was loaded globally.
    pub fn global() -> Option<Self> {
        Self::open(c"", 0)
    }

    /// Those with a `wanted` file name, privately loaded ones too. Opening one whose constructors
    /// have yet to run runs them now.
    pub fn named(wanted: fn(&[u8]) -> bool) -> impl Iterator<Item = Self> {
        let mut room = [0; libc::PATH_MAX as usize];
        let open = move |index| {
            let path = nth_name(index, &mut room)?;
            let name = path.to_bytes().rsplit(|&byte| byte == b'/').next()?;
            Some(wanted(name).then(|| Self::open(path, 0)).flatten())
        };
        (0..).map_while(open).flatten()
    }

    /// The one that holds `address`, unless that is the main program.
    pub fn holding(address: *const c_void) -> Option<Self> {
        Self::open_holder(address, 0)
    }

    fn open_holder(address: *const c_void, flags: c_int) -> Option<Self> {
        let mut module = MaybeUninit::uninit();
        // SAFETY: `dladdr` fills `module` when it succeeds, with a name that lives as long as that.
        let name = unsafe {
            (libc::dladdr(address, module.as_mut_ptr()) != 0)
                .then(|| CStr::from_ptr(module.assume_init().dli_fname))
        };
        Self::open(name?, flags)
    }

    fn open(name: &CStr, flags: c_int) -> Option<Self> {
        let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD | flags;
        // SAFETY: `RTLD_NOLOAD` brings in no new code.
        found(unsafe { libc::dlopen(name.as_ptr(), flags) }).map(Self)
    }

    /// A symbol of this module or of one that it depends on.
    pub fn symbol(&self, name: &CStr) -> Option<NonNull<c_void>> {
        // SAFETY: the handle is open.
        found(unsafe { libc::dlsym(self.0.as_ptr(), name.as_ptr()) })
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { libc::dlclose(self.0.as_ptr()) };
    }
}

/// Keeps the module that holds `address` loaded for good. That module must be loaded now.
pub fn pin(address: *const c_void) {
    Module::open_holder(address, libc::RTLD_NODELETE);
}

fn found(result: *mut c_void) -> Option<NonNull<c_void>> {
    if result.is_null() {
        // SAFETY: no preconditions. It takes the message, which the program would get otherwise.
        unsafe { libc::dlerror() };
    }
    NonNull::new(result)
}

/// A copy, because opening a module inside the walk would take the loader's locks out of order.
fn nth_name(index: usize, room: &mut [u8]) -> Option<&CStr> {
    type Search<'a> = (usize, &'a mut [u8]);

    unsafe extern "C" fn visit(
        module: *mut libc::dl_phdr_info, _size: usize, search: *mut c_void,
    ) -> c_int {
        // SAFETY: it is the search below.
        let (to_skip, room) = unsafe { &mut *search.cast::<Search>() };
        if *to_skip != 0 {
            *to_skip -= 1;
            return 0;
        }
        // SAFETY: the loader lends the name for this visit.
        let name = unsafe {
            let name = (*module).dlpi_name;
            slice::from_raw_parts(name.cast(), libc::strnlen(name, room.len() - 1))
        };
        room[..name.len()].copy_from_slice(name);
        room[name.len()] = 0;
        1
    }

    let mut search: Search = (index, room);
    // SAFETY: `visit` takes this search.
    let was_found = unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) } != 0;
    CStr::from_bytes_until_nul(search.1).ok().filter(|_| was_found)
}
