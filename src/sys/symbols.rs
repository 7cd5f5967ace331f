//! The name of the function at an address.

use object::read::elf::{FileHeader, Sym};
use object::{NativeEndian, elf};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::ptr::NonNull;
use std::{mem, ptr, slice};

use super::modules::{self, Module};
use super::{files, fork};

#[cfg(target_pointer_width = "64")]
type Header = elf::FileHeader64<NativeEndian>;
#[cfg(target_pointer_width = "32")]
type Header = elf::FileHeader32<NativeEndian>;

const PROGRAM: &[u8] = b"/proc/self/exe";

/// Its symbol, also a static one; else its module and the offset that `addr2line` takes; else, if
/// the module has been unloaded or the program is static, the address.
pub fn name_of(address: usize) -> String {
    let Some((path, offset)) = locate(address) else { return format!("{address:#x}") };
    let is_program = path.is_empty();
    let symbol = |image: &[u8]| symbol_at(image, offset).map(demangle);
    let file = files::open(&[if is_program { PROGRAM } else { &path }]);
    file.and_then(|file| with_contents(&file, symbol)).unwrap_or_else(|| {
        let module = if is_program { program_name() } else { file_name(&path) };
        format!("{module}+{offset:#x}")
    })
}

pub fn program_name() -> String {
    file_name(
        files::split(&files::read(&[b"/proc/self/cmdline"]).unwrap_or_default(), 0)
            .next()
            .unwrap_or_default(),
    )
}

fn file_name(path: &[u8]) -> String {
    String::from_utf8_lossy(files::split(path, b'/').last().unwrap_or(path)).into_owned()
}

/// The module's path, which is empty for the program, and the address within its file.
fn locate(address: usize) -> Option<(Vec<u8>, usize)> {
    // SAFETY: a task's module is not unloaded while it is being named, and starts with its header.
    unsafe {
        let (path, start) = modules::holder(ptr::without_provenance(address))?;
        let program =
            modules::holder(ptr::without_provenance(libc::getauxval(libc::AT_PHDR) as usize));
        let is_program = program.is_some_and(|program| program.1 == start);
        let is_fixed = (*start.cast::<Header>()).e_type(NativeEndian::default()) == elf::ET_EXEC;
        let offset = if is_fixed { address } else { address - start.addr() };
        Some((if is_program { Vec::new() } else { path.to_bytes().into() }, offset))
    }
}

/// Mapped, because an engine's library can have hundreds of megabytes.
fn with_contents<R>(file: &File, read: impl FnOnce(&[u8]) -> Option<R>) -> Option<R> {
    let (length, file) =
        (files::status(file.as_raw_fd())?.st_size.try_into().ok()?, file.as_raw_fd());
    // SAFETY: a loaded module's file is not changed in place, and the slice ends before the mapping.
    unsafe {
        let start =
            libc::mmap(ptr::null_mut(), length, libc::PROT_READ, libc::MAP_PRIVATE, file, 0);
        let start = Some(start).filter(|&start| start != libc::MAP_FAILED)?;
        let result = read(slice::from_raw_parts(start.cast(), length));
        libc::munmap(start, length);
        result
    }
}

fn symbol_at(image: &[u8], offset: usize) -> Option<&[u8]> {
    let endian = NativeEndian::default();
    let sections = Header::parse(image).ok()?.sections(endian, image).ok()?;
    [elf::SHT_SYMTAB, elf::SHT_DYNSYM].iter().find_map(|&kind| {
        let table = sections.symbols(endian, image, kind).ok()?;
        let is_it = |symbol: &&<Header as FileHeader>::Sym| {
            symbol.st_type() == elf::STT_FUNC && symbol.st_value(endian) as usize == offset
        };
        table.iter().find(is_it)?.name(endian, table.strings()).ok()
    })
}

/// With the C++ runtime of the process, which any C++ task brings along.
fn demangle(symbol: &[u8]) -> String {
    type Demangle =
        unsafe extern "C" fn(*const c_char, *mut c_char, *mut usize, *mut c_int) -> *mut c_char;
    const NAME: &CStr = c"__cxa_demangle";
    let with = |function: Option<NonNull<c_void>>| {
        let symbol = [symbol, b"\0"].concat();
        // SAFETY: that is its type in the C++ ABI. It gives NULL, or a C string from `malloc`.
        unsafe {
            let demangle = mem::transmute::<*mut c_void, Demangle>(function?.as_ptr());
            let name = demangle(symbol.as_ptr().cast(), ptr::null_mut(), ptr::null_mut(), &mut 0);
            let copy = (!name.is_null()).then(|| CStr::from_ptr(name).to_bytes().to_vec());
            libc::free(name.cast());
            copy
        }
    };
    let with_any = || {
        let is_runtime =
            |name: &[u8]| name.starts_with(b"libstdc++") || name.starts_with(b"libc++");
        let global = modules::global_symbol(NAME);
        // A fork may have left the list of modules locked.
        let private = (global.is_none() && fork::generation() == 0)
            .then(|| Module::named(is_runtime).find(|module| module.symbol(NAME).is_some()))
            .flatten();
        with(global.or_else(|| private.as_ref()?.symbol(NAME)))
    };
    let demangled = symbol.starts_with(b"_Z").then(with_any).flatten();
    String::from_utf8_lossy(demangled.as_deref().unwrap_or(symbol)).into_owned()
}
