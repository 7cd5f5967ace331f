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
use std::os::fd::{AsRawFd, FromRawFd, RawFd};

const PROCESS_ID: &[u8] = b"%p";

pub struct Output {
    /// Never closed: by now the number may be another file's.
    file: ManuallyDrop<File>,
    identity: (libc::dev_t, libc::ino_t),
}

impl Output {
    /// Empties the file. `path` is the value of `variable`.
    pub fn claim(variable: &CStr, path: &[u8]) -> io::Result<Self> {
        let claim = || {
            let (file, status) =
                if has_process_id(path) { open_own(path)? } else { open_or_avoid(variable, path)? };
            Ok(Self { file: ManuallyDrop::new(file), identity: (status.st_dev, status.st_ino) })
        };
        process::keeping_errno(|| without_cancellation(claim))
    }

    /// Fails if the program has closed the file.
    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        if identity_of(self.file.as_raw_fd()) != Some(self.identity) {
            return Err(io::Error::from_raw_os_error(libc::EBADF));
        }
        process::write_all(self.file.as_raw_fd(), bytes)
    }
}

fn has_process_id(path: &[u8]) -> bool {
    path.windows(2).any(|pair| pair == PROCESS_ID)
}

type Opened = io::Result<(File, libc::stat)>;

/// A further copy of the library in this process adds its number to the id.
fn open_own(pattern: &[u8]) -> Opened {
    let place = pattern.windows(2).position(|pair| pair == PROCESS_ID).unwrap_or(0);
    let (mut id, mut copy) = (format!("{}", std::process::id()), 1usize);
    loop {
        let (file, status) =
            open(&[&pattern[..place], id.as_bytes(), &pattern[place + 2..]].concat())?;
        if !is_regular(&status) || take(&file, &status)? {
            return Ok((file, status));
        }
        copy += 1;
        id = format!("{}-{copy}", std::process::id());
    }
}

fn open_or_avoid(variable: &CStr, path: &[u8]) -> Opened {
    let (file, status) = open(path)?;
    if !is_regular(&status) || joins_standard_stream(&file, &status) {
        return Ok((file, status));
    }
    let name = path.iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
    let dot = path.iter().rposition(|&byte| byte == b'.').filter(|&dot| dot > name);
    let (stem, extension) = path.split_at(dot.unwrap_or(path.len()));
    let pattern = [stem, b".", PROCESS_ID, extension].concat();
    // A fork may have left the environment locked.
    if fork::generation() == 0 {
        process::replace_variable(variable, &pattern);
        if take(&file, &status)? {
            return Ok((file, status));
        }
        let (path, own) = (path.escape_ascii(), pattern.escape_ascii());
        process::warn(format_args!("pthreadpool: '{path}' is another process's; writing '{own}'"));
    }
    open_own(&pattern)
}

/// If `file` is where stdout or stderr goes, it now writes after what they have written.
fn joins_standard_stream(file: &File, status: &libc::stat) -> bool {
    let own = file.as_raw_fd();
    [libc::STDOUT_FILENO, libc::STDERR_FILENO].into_iter().any(|stream| {
        // SAFETY: it replaces a descriptor that is ours.
        let join = || unsafe { libc::dup3(stream, own, libc::O_CLOEXEC) } == own;
        identity_of(stream) == Some((status.st_dev, status.st_ino)) && join()
    })
}

fn identity_of(descriptor: RawFd) -> Option<(libc::dev_t, libc::ino_t)> {
    files::status(descriptor).map(|status| (status.st_dev, status.st_ino))
}

fn open(path: &[u8]) -> Opened {
    // Without blocking, or a pipe that nobody reads would hang the program.
    const FLAGS: libc::c_int = libc::O_WRONLY | libc::O_CREAT | libc::O_CLOEXEC | libc::O_NONBLOCK;
    let path = [path, b"\0"].concat();
    // SAFETY: the path ends with a zero, and nothing else owns a new descriptor.
    let file = unsafe {
        let descriptor = libc::open(path.as_ptr().cast(), FLAGS, 0o666);
        let is_open = descriptor >= 0 && libc::fcntl(descriptor, libc::F_SETFL, 0) == 0;
        is_open.then(|| File::from_raw_fd(descriptor))
    };
    file.and_then(|file| files::status(file.as_raw_fd()).map(|status| (file, status)))
        .ok_or_else(io::Error::last_os_error)
}

fn is_regular(status: &libc::stat) -> bool {
    status.st_mode & libc::S_IFMT == libc::S_IFREG
}

/// Empties the file, unless it is, or may become, that of another process of this run.
fn take(file: &File, status: &libc::stat) -> io::Result<bool> {
    let written =
        (status.st_mtime as Nanos).wrapping_mul(SECOND).wrapping_add(status.st_mtime_nsec as Nanos);
    let is_of_this_run =
        status.st_size != 0 && (process::loaded_at()..clock::calendar()).contains(&written);
    // SAFETY: the descriptor is open.
    let lock = || unsafe { libc::flock(file.as_raw_fd(), libc::LOCK_EX | libc::LOCK_NB) };
    // Where the file system has no locks, the name is ours.
    let is_free = !is_of_this_run
        && (lock() == 0 || io::Error::last_os_error().raw_os_error() != Some(libc::EWOULDBLOCK));
    is_free.then(|| file.set_len(0)).transpose().map(|_| is_free)
}
