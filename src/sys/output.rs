//! A file that one process writes, of all those that inherit its name.
//!
//! The first to ask gets the name. The others put their process id before the extension, as if the
//! name had `.%p` there. They know it from the variable, which the first changes to that. Those that
//! got an older copy of the environment find the file locked, or written since they were loaded.

use super::clock::{self, Nanos, SECOND};
use super::thread::without_cancellation;
use super::{files, fork, process};
use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::mem::ManuallyDrop;
use std::os::fd::{AsRawFd, FromRawFd};

const PROCESS_ID: &[u8] = b"%p";

pub struct Output {
    /// Never closed: by now the number may be another file's.
    file: ManuallyDrop<File>,
    identity: (libc::dev_t, libc::ino_t),
}

impl Output {
    /// Empties the file. `path` is the value of `variable`.
    pub fn claim(variable: &CStr, path: &[u8]) -> io::Result<Self> {
        without_cancellation(|| {
            let (file, status) = match own_path(path) {
                Some(own) => open(&own)?,
                None => open_or_avoid(variable, path)?,
            };
            if is_regular(&status) {
                file.set_len(0)?;
            }
            Ok(Self { file: ManuallyDrop::new(file), identity: (status.st_dev, status.st_ino) })
        })
    }

    /// Fails if the program has closed the file.
    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        if files::status(&self.file).is_none_or(|now| (now.st_dev, now.st_ino) != self.identity) {
            return Err(io::Error::from_raw_os_error(libc::EBADF));
        }
        process::write_all(self.file.as_raw_fd(), bytes)
    }
}

/// `None` if it has no place for a process id.
fn own_path(path: &[u8]) -> Option<Vec<u8>> {
    let (before, after) = path.split_at(path.windows(2).position(|pair| pair == PROCESS_ID)?);
    Some([before, format!("{}", std::process::id()).as_bytes(), &after[2..]].concat())
}

fn open_or_avoid(variable: &CStr, path: &[u8]) -> io::Result<(File, libc::stat)> {
    let (file, status) = open(path)?;
    if !is_regular(&status) {
        return Ok((file, status));
    }
    let name = path.iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
    let dot = path.iter().rposition(|&byte| byte == b'.').filter(|&dot| dot > name);
    let (stem, extension) = path.split_at(dot.unwrap_or(path.len()));
    let pattern = [stem, b".", PROCESS_ID, extension].concat();
    process::replace_variable(variable, &pattern);
    let is_forked = fork::generation() != 0;
    if !is_forked && take(&file, &status) {
        return Ok((file, status));
    }
    let own = own_path(&pattern).unwrap_or(pattern);
    if !is_forked {
        let (path, own) = (path.escape_ascii(), own.escape_ascii());
        process::warn(format_args!("pthreadpool: '{path}' is another process's; writing '{own}'"));
    }
    open(&own)
}

fn open(path: &[u8]) -> io::Result<(File, libc::stat)> {
    // Without blocking, or a pipe that nobody reads would hang the program.
    const FLAGS: libc::c_int = libc::O_WRONLY | libc::O_CREAT | libc::O_CLOEXEC | libc::O_NONBLOCK;
    let path = [path, b"\0"].concat();
    // SAFETY: the path ends with a zero, and nothing else owns a new descriptor.
    let file = unsafe {
        let descriptor = libc::open(path.as_ptr().cast(), FLAGS, 0o666);
        let is_open = descriptor >= 0 && libc::fcntl(descriptor, libc::F_SETFL, 0) == 0;
        is_open.then(|| File::from_raw_fd(descriptor))
    };
    file.and_then(|file| files::status(&file).map(|status| (file, status)))
        .ok_or_else(io::Error::last_os_error)
}

fn is_regular(status: &libc::stat) -> bool {
    status.st_mode & libc::S_IFMT == libc::S_IFREG
}

/// False if the file is, or may become, that of another process of this run.
fn take(file: &File, status: &libc::stat) -> bool {
    let written =
        (status.st_mtime as Nanos).wrapping_mul(SECOND).wrapping_add(status.st_mtime_nsec as Nanos);
    let is_of_this_run =
        status.st_size != 0 && (process::loaded_at()..clock::calendar()).contains(&written);
    // SAFETY: the descriptor is open.
    let lock = || unsafe { libc::flock(file.as_raw_fd(), libc::LOCK_EX | libc::LOCK_NB) };
    // Where the file system has no locks, the name is ours.
    !is_of_this_run
        && (lock() == 0 || io::Error::last_os_error().raw_os_error() != Some(libc::EWOULDBLOCK))
}
