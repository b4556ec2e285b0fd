//! The system calls that would get round Landlock, or out of a process group.

use anyhow::Result;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

const REFUSED: &[libc::c_long] = &[
    // Reaching a service through a socket file, or any socket through a ring.
    libc::SYS_connect,
    libc::SYS_io_uring_setup,
    // Outliving a kill, or waking from a pause.
    libc::SYS_setsid,
    libc::SYS_setpgid,
    libc::SYS_timer_create,
    // Slowing the reference's worker.
    libc::SYS_setpriority,
    // Emptying a file by name, which Landlock stops only since Linux 6.2.
    libc::SYS_truncate,
];

/// These could slow the reference's worker too, so they may name only process 0, the caller.
const ONLY_ITSELF: &[libc::c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setscheduler,
];

/// Returns a filter under which those calls fail, as does making any socket but a local one.
pub fn filter() -> Result<BpfProgram> {
    let unless = |argument, value| {
        let differs =
            SeccompCondition::new(argument, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, value)?;
        SeccompRule::new(vec![differs])
    };
    let mut conditional = vec![(libc::SYS_socket, vec![unless(0, libc::AF_UNIX as u64)?])];
    for &call in ONLY_ITSELF {
        conditional.push((call, vec![unless(0, 0)?]));
    }
    let rules = REFUSED
        .iter()
        .map(|&call| (call, Vec::new()))
        .chain(conditional)
        .collect();
    let (refuse, processor) = (
        SeccompAction::Errno(libc::EPERM as u32),
        std::env::consts::ARCH,
    );
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refuse, processor.try_into()?)?;
    Ok(refuse_x32()
        .into_iter()
        .chain(BpfProgram::try_from(filter)?)
        .collect())
}

/// x86-64 may offer every call again, under a number with bit 30 set.
fn refuse_x32() -> [sock_filter; 3] {
    let step = |code: u32, jf, k| sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    };
    [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1, 1 << 30),
        step(
            libc::BPF_RET | libc::BPF_K,
            0,
            libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32,
        ),
    ]
}
