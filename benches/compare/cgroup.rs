//! A cgroup with a processor quota, for as long as a row needs it.

use std::path::{Path, PathBuf};
use std::{fs, io, process};

/// Half the usual one, so that a short run covers several.
const PERIOD_MICROSECONDS: f64 = 50_000.0;

pub struct Cgroup(PathBuf);

impl Cgroup {
    pub fn with_quota(processors: f64) -> io::Result<Self> {
        let [top, first_version] = ["/sys/fs/cgroup", "/sys/fs/cgroup/cpu"].map(Path::new);
        let parent = if first_version.is_dir() { first_version } else { top };
        let folder = parent.join(format!("pthreadpool-bench-{}", process::id()));
        fs::create_dir(&folder)?;
        let (group, quota) = (Self(folder), (processors * PERIOD_MICROSECONDS).round());
        if parent == first_version {
            fs::write(group.0.join("cpu.cfs_period_us"), PERIOD_MICROSECONDS.to_string())?;
            fs::write(group.0.join("cpu.cfs_quota_us"), quota.to_string())?;
        } else {
            fs::write(group.0.join("cpu.max"), format!("{quota} {PERIOD_MICROSECONDS}"))?;
        }
        Ok(group)
    }

    /// A process joins by writing its id here.
    pub fn members(&self) -> PathBuf {
        self.0.join("cgroup.procs")
    }
}

impl Drop for Cgroup {
    fn drop(&mut self) {
        let _ = fs::remove_dir(&self.0);
    }
}
