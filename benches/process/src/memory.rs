//! Limits on memory that fit the container that this process is in.
//!
//! A limit above the container's is never reached. The kernel acts first, and may kill the grader.

use std::path::Path;
use std::sync::LazyLock;
use std::{fmt, fs};

/// What this process needs, and what a child can allocate between two looks at it.
const RESERVE: u64 = 128 << 20;

/// The bytes that all children together may hold.
static ROOM: LazyLock<u64> = LazyLock::new(|| {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    room(&groups, Path::new("/sys/fs/cgroup"))
});

/// Returns the limit for each of `children` that run at once: `wanted`, or their share of the room.
pub fn limit(wanted: u64, children: u64) -> u64 {
    wanted.min(*ROOM / children)
}

/// Returns how many children may run at once if each has `limit`. It is at least 1.
pub fn how_many_fit(limit: u64) -> usize {
    usize::try_from(*ROOM / limit.max(1))
        .unwrap_or(usize::MAX)
        .max(1)
}

/// A number of bytes, which prints as `2 GiB` or `640 MiB`.
pub struct Size(pub u64);

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_multiple_of(1 << 30) {
            write!(f, "{} GiB", self.0 >> 30)
        } else {
            write!(f, "{} MiB", self.0 >> 20)
        }
    }
}

/// `groups` is the text of `/proc/self/cgroup`, and `mount` is where control groups are mounted.
fn room(groups: &str, mount: &Path) -> u64 {
    let mut lowest = u64::MAX;
    for line in groups.lines() {
        let fields: Vec<_> = line.splitn(3, ':').collect();
        let [_, controllers, group] = fields[..] else {
            continue;
        };
        let (top, file) = if controllers.is_empty() {
            (mount.to_owned(), "memory.max")
        } else if controllers.split(',').any(|it| it == "memory") {
            (mount.join("memory"), "memory.limit_in_bytes")
        } else {
            continue;
        };
        // A limit on any ancestor binds too. A container may see its own group as the top one.
        for folder in Path::new(group.trim_start_matches('/')).ancestors() {
            let text = fs::read_to_string(top.join(folder).join(file)).unwrap_or_default();
            lowest = lowest.min(text.trim().parse().unwrap_or(u64::MAX));
        }
    }
    lowest - RESERVE.min(lowest / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room_in_mib(groups: &str, files: &[(&str, &str)]) -> u64 {
        let mount = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = mount.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        room(groups, mount.path()) >> 20
    }

    #[test]
    fn the_room_is_the_containers_limit_less_a_reserve() {
        assert_eq!(room_in_mib("0::/\n", &[("memory.max", "805306368\n")]), 640);
        assert_eq!(room_in_mib("0::/\n", &[("memory.max", "104857600\n")]), 50);
        assert!(room_in_mib("0::/\n", &[("memory.max", "max\n")]) > 1 << 30);
        assert!(room_in_mib("", &[]) > 1 << 30);
    }

    #[test]
    fn a_limit_on_a_job_binds_its_steps() {
        let files = [
            ("job/memory.max", "1073741824\n"),
            ("job/step/memory.max", "max\n"),
        ];
        assert_eq!(room_in_mib("0::/job/step\n", &files), 896);
    }

    #[test]
    fn a_container_of_the_first_version_sees_its_group_at_the_top() {
        let groups = "5:cpu,cpuacct:/docker/f00d\n4:memory:/docker/f00d\n0::/\n";
        assert_eq!(
            room_in_mib(groups, &[("memory/memory.limit_in_bytes", "805306368\n")]),
            640
        );
    }
}
