//! A child and its descendants, as one thing to pause, weigh and kill.

use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{fs, io};

#[cfg(unix)]
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
#[cfg(target_os = "linux")]
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use crate::memory;

/// Finding the members means reading about every process of the machine, so it is done seldom.
const CENSUS_INTERVAL: Duration = Duration::from_millis(250);

/// What a process counts as at least, so that the limit on memory is one on processes too.
const SMALLEST_PROCESS: u64 = 8 << 20;

/// A child and its descendants.
pub struct Group {
    pub(crate) leader: Child,
    members: Vec<u32>,
    counted: Instant,
    /// How long the last count of the members took.
    census_time: Duration,
}

impl Group {
    /// Gives the child a process group of its own. On Linux it also dies if its parent is killed.
    pub(crate) fn start(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        #[cfg(target_os = "linux")]
        {
            use std::os::unix::process::CommandExt;

            use rustix::process::set_parent_process_death_signal;
            // SAFETY: the closure makes one system call, and neither allocates nor locks.
            unsafe {
                command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?))
            };
        }
        let leader = command.spawn()?;
        // If memory runs out between two looks at the child, the kernel kills it and not us.
        #[cfg(target_os = "linux")]
        let _ = fs::write(format!("/proc/{}/oom_score_adj", leader.id()), "1000");
        let members = vec![leader.id()];
        Ok(Self {
            leader,
            members,
            counted: Instant::now(),
            census_time: Duration::ZERO,
        })
    }

    /// Stops every thread, and waits a moment for that to have happened.
    pub fn pause(&self) {
        #[cfg(unix)]
        {
            self.signal(Signal::STOP);
            let states = WaitIdOptions::STOPPED | WaitIdOptions::EXITED;
            let peek = states | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            let (leader, start) = (Pid::from_child(&self.leader), Instant::now());
            while matches!(waitid(WaitId::Pid(leader), peek), Ok(None))
                && start.elapsed() < Duration::from_secs(1)
            {
                std::thread::yield_now();
            }
        }
    }

    pub(crate) fn resume(&self) {
        #[cfg(unix)]
        self.signal(Signal::CONT);
    }

    pub(crate) fn kill(&mut self) {
        #[cfg(unix)]
        self.signal(Signal::KILL);
        let _ = self.leader.kill();
    }

    #[cfg(unix)]
    fn signal(&self, signal: Signal) {
        // It fails only if none of them is left.
        let _ = kill_process_group(Pid::from_child(&self.leader), signal);
    }

    /// Returns whether the members together hold more than `limit` bytes.
    pub(crate) fn holds_more_than(&mut self, limit: u64) -> bool {
        let mut interval = CENSUS_INTERVAL;
        if memory::how_many_fit(limit) == 1 {
            // A new member could fill the container before it is counted, so spend a tenth of the
            // time on counting. A container has few processes.
            interval = interval.min(self.census_time * 10);
        }
        if self.counted.elapsed() > interval {
            self.count_members();
        }
        self.read_each("status")
            .map(|status| weigh(&status))
            .sum::<u64>()
            > limit
    }

    /// Returns the first of `names` that is in the path of a file that a member has mapped.
    pub fn has_mapped<'a>(&mut self, names: &[&'a str]) -> Option<&'a str> {
        self.count_members();
        self.read_each("maps")
            .find_map(|maps| names.iter().copied().find(|it| maps.contains(it)))
    }

    /// Gives each thread of the kernels' pool a core to itself, and leaves the first to its caller.
    /// Otherwise a system that wakes them all at once may put two on one core, call after call.
    pub fn spread_pool(&mut self) {
        #[cfg(target_os = "linux")]
        if let Ok(allowed) = sched_getaffinity(None) {
            let cores: Vec<_> = (0..CpuSet::MAX_CPU)
                .filter(|&it| allowed.is_set(it))
                .collect();
            self.count_members();
            for thread in self
                .members
                .iter()
                .flat_map(|id| ids_in(&format!("/proc/{id}/task")))
            {
                let name = read(thread, "comm").unwrap_or_default();
                let index = name
                    .trim_end()
                    .strip_prefix("minitorch-")
                    .map(str::parse::<u16>);
                if let (Some(Ok(index)), Some(thread)) = (index, Pid::from_raw(thread as i32)) {
                    let mut own = CpuSet::new();
                    own.set(cores[(usize::from(index) + 1) % cores.len()]);
                    // If it fails, times are only noisier.
                    let _ = sched_setaffinity(Some(thread), &own);
                }
            }
        }
    }

    fn read_each(&self, file: &str) -> impl Iterator<Item = String> {
        self.members.iter().filter_map(move |&id| read(id, file))
    }

    fn count_members(&mut self) {
        let start = Instant::now();
        // After the name, which may hold anything, come the state, the parent and the group.
        let group_of = |id| -> Option<u32> {
            read(id, "stat")?
                .rsplit_once(')')?
                .1
                .split_whitespace()
                .nth(2)?
                .parse()
                .ok()
        };
        self.members = ids_in("/proc")
            .filter(|&id| group_of(id) == Some(self.leader.id()))
            .collect();
        self.counted = Instant::now();
        self.census_time = start.elapsed();
    }
}

/// Returns the bytes that a process holds, given its `/proc/ID/status`.
fn weigh(status: &str) -> u64 {
    let kib = |field: &str| {
        let size = status.lines().find_map(|line| line.strip_prefix(field))?;
        size.split_whitespace().next()?.parse::<u64>().ok()
    };
    // gVisor, which some clouds run containers in, gives only the total.
    let private = kib("RssAnon:").or_else(|| kib("VmRSS:"));
    let total: u64 = [private, kib("RssShmem:"), kib("VmSwap:")]
        .into_iter()
        .flatten()
        .sum();
    SMALLEST_PROCESS.max(total * 1024)
}

fn ids_in(folder: &str) -> impl Iterator<Item = u32> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

fn read(id: u32, file: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(format!("/proc/{id}/{file}")).ok()?).into_owned())
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        let _ = self.leader.wait();
    }
}
