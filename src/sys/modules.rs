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
        // SAFETY: whoever gives the address keeps it loaded.
        Self::open(unsafe { holder(address) }?.0, flags)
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

/// The path and the start of the module that holds `address`. Unlike a walk, it is safe after a fork.
///
/// # Safety
/// The path is used only while that module stays loaded.
pub unsafe fn holder<'a>(address: *const c_void) -> Option<(&'a CStr, *const c_void)> {
    let mut module = MaybeUninit::uninit();
    // SAFETY: `dladdr` fills `module` when it succeeds, with a name that lives as long as that.
    unsafe {
        let module =
            (libc::dladdr(address, module.as_mut_ptr()) != 0).then(|| module.assume_init())?;
        Some((CStr::from_ptr(module.dli_fname), module.dli_fbase.cast_const()))
    }
}

/// The bytes of thread-local storage of all modules.
pub fn thread_storage() -> usize {
    let mut bytes = 0;
    find_loaded(&mut |module| {
        // SAFETY: the loader lends the segments for this visit.
        let segments = unsafe { slice::from_raw_parts(module.dlpi_phdr, module.dlpi_phnum.into()) };
        let storage = segments.iter().filter(|segment| segment.p_type == libc::PT_TLS);
        bytes += storage.map(|segment| (segment.p_memsz + segment.p_align) as usize).sum::<usize>();
        false
    });
    bytes
}

/// Keeps the module that holds `address` loaded for good. That module must be loaded now.
pub fn pin(address: *const c_void) {
    Module::open_holder(address, libc::RTLD_NODELETE);
}

/// A symbol of the program or of a module that was loaded globally. Unlike opening a module, this
/// runs no constructor again during `exit`.
pub fn global_symbol(name: &CStr) -> Option<NonNull<c_void>> {
    // SAFETY: the name is a C string.
    found(unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) })
}

fn found(result: *mut c_void) -> Option<NonNull<c_void>> {
    if result.is_null() {
        // SAFETY: no preconditions. It takes the message, which the program would get otherwise.
        unsafe { libc::dlerror() };
    }
    NonNull::new(result)
}

type Search<'a> = &'a mut dyn FnMut(&libc::dl_phdr_info) -> bool;

/// Whether there is one that `is_it`. That runs under a lock of the loader's, and opens no module.
fn find_loaded(mut is_it: Search) -> bool {
    unsafe extern "C" fn visit(
        module: *mut libc::dl_phdr_info, _size: usize, is_it: *mut c_void,
    ) -> c_int {
        // SAFETY: it is the search below, and the loader lends the module for this visit.
        unsafe { (*is_it.cast::<Search>())(&*module) }.into()
    }

    // SAFETY: `visit` takes a search.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut is_it).cast()) != 0 }
}

/// A copy, because opening a module inside the walk would take the loader's locks out of order.
fn nth_name(index: usize, room: &mut [u8]) -> Option<&CStr> {
    let mut earlier = 0..index;
    let was_found = find_loaded(&mut |module| {
        // SAFETY: the loader lends the name for this visit.
        let path = unsafe { CStr::from_ptr(module.dlpi_name) }.to_bytes();
        let length = path.len().min(room.len() - 1);
        room[..length].copy_from_slice(&path[..length]);
        room[length] = 0;
        earlier.next().is_none()
    });
    CStr::from_bytes_until_nul(room).ok().filter(|_| was_found)
}
