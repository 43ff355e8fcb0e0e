//! Which system calls a process may make. Any other fails with an error, and the program goes on.

use std::collections::BTreeMap;

use libc::*;

use super::attributes::CHANGING_ATTRIBUTES;
use super::bpf::{Argument, Filter, allow, answer, by_call, fail};
use super::files::GUARDS_TRUNCATION;
use crate::sandbox::{Containment, JobKind};

/// These touch only the caller, or files that Landlock guards in every version.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Descriptors
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_ppoll, SYS_pselect6, SYS_flock, SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_splice,
    SYS_tee, SYS_copy_file_range, SYS_readahead, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    SYS_epoll_pwait2, SYS_eventfd2, SYS_signalfd4, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_timerfd_gettime, SYS_memfd_create, SENDFILE, FADVISE,
    // The two ends of a socketpair, which are the only sockets there are
    SYS_recvfrom, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getpeername, SYS_getsockopt,
    // Files
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_mknodat,
    SYS_unlinkat, SYS_renameat, SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_umask,
    // Memory
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_mlock, SYS_munlock, SYS_mlockall, SYS_munlockall,
    // Signals and time
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_nanosleep, SYS_clock_nanosleep,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getitimer, SYS_setitimer,
    SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete,
    // Processes and threads
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min, SYS_sched_rr_get_interval,
    // Questions
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_getrusage, SYS_getcpu,
    SYS_getrandom, SYS_getpriority, SYS_uname, SYS_sysinfo,
];

/// Older forms of the calls above, which newer architectures do without.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const HARMLESS_AND_OLD: &[c_long] = &[
    SYS_creat, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_stat,
    SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir, SYS_rmdir, SYS_mknod, SYS_unlink,
    SYS_rename, SYS_link, SYS_symlink, SYS_pause, SYS_alarm, SYS_time, SYS_getpgrp, SYS_getrlimit,
    SYS_setrlimit, SYS_arch_prctl,
];
#[cfg(not(target_arch = "x86_64"))]
const HARMLESS_AND_OLD: &[c_long] = &[];

// The `libc` crate does not name these two on ARM.
const SENDFILE: c_long = if cfg!(target_arch = "x86_64") { 40 } else { 71 };
const FADVISE: c_long = if cfg!(target_arch = "x86_64") {
    221
} else {
    223
};

/// Shared memory, semaphores and queues, which are the whole machine's without a namespace.
#[rustfmt::skip]
pub const SHARING: &[c_long] = &[
    SYS_shmget, SYS_shmat, SYS_shmdt, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
    SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink, SYS_mq_timedsend,
    SYS_mq_timedreceive, SYS_mq_notify, SYS_mq_getsetattr,
];

/// The first argument of each is the process or thread that gets the signal.
pub const SIGNALLING: [c_long; 5] = [
    SYS_kill,
    SYS_tkill,
    SYS_tgkill,
    SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
];

/// How the first process has been set up, which decides what is safe to allow it.
#[derive(PartialEq)]
pub struct FilterSetting {
    pub kind: JobKind,
    pub may_fork: bool,
    /// The process itself, where Landlock does not keep its signals within the job.
    pub leader: Option<pid_t>,
    pub containment: Containment,
    /// A request for this many bytes kills it with `SIGSYS`.
    pub largest_request: u64,
    pub supervisor: pid_t,
    pub is_traced: bool,
    pub has_namespaces: bool,
}

pub fn filter(setting: &FilterSetting) -> Filter {
    let (mut calls, otherwise) = match setting.containment {
        Containment::LimitsOnly => (BTreeMap::new(), allow()),
        Containment::Landlock(version) => (contained(version, setting.leader), fail(ENOSYS)),
    };
    if setting.has_namespaces {
        calls.extend(SHARING.iter().map(|&call| (call, allow())));
    }

    // A student's program then shuts itself off from the script that started it.
    if setting.kind == JobKind::Command {
        calls.extend(
            [SYS_landlock_create_ruleset, SYS_landlock_restrict_self].map(|call| (call, allow())),
        );
    }
    if setting.kind.is_tool() && setting.is_traced && setting.containment != Containment::LimitsOnly
    {
        calls.extend(
            CHANGING_ATTRIBUTES
                .iter()
                .map(|&call| (call, answer(SECCOMP_RET_TRACE))),
        );
    }

    // Without a tracer, the supervisor can end many processes only by their group.
    if setting.is_traced || !setting.may_fork {
        // The supervisor's is the only other group of the session.
        let join = Argument(1).is_one_of(&[setting.supervisor], fail(EPERM), allow());
        calls.extend([(SYS_setsid, allow()), (SYS_setpgid, join)]);
    } else {
        calls.extend([(SYS_setsid, fail(EPERM)), (SYS_setpgid, fail(EPERM))]);
    }

    let fork = if setting.may_fork {
        allow()
    } else {
        fail(EAGAIN)
    };
    let namespaces =
        CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID;
    let escapes = namespaces | CLONE_NEWNET | CLONE_UNTRACED;
    calls.insert(
        SYS_clone,
        Argument(0).has_any(escapes, fail(EPERM), fork.clone()),
    );
    // A filter cannot see its flags. The C library falls back on `clone`.
    calls.insert(SYS_clone3, fail(ENOSYS));
    #[cfg(target_arch = "x86_64")]
    calls.extend([(SYS_fork, fork.clone()), (SYS_vfork, fork)]);

    // The kernel would refuse, and the crash on the null pointer would hide the reason.
    if setting.kind.limits_reserving() {
        let kill = answer(SECCOMP_RET_KILL_PROCESS);
        let by_size = Argument(1).is_at_least(setting.largest_request, kill, allow());
        calls.insert(
            SYS_mmap,
            Argument(3).has_any(MAP_NORESERVE, allow(), by_size),
        );
    }
    by_call(&calls, &otherwise)
}

fn contained(landlock: u8, leader: Option<pid_t>) -> BTreeMap<c_long, Filter> {
    let harmless = HARMLESS.iter().chain(HARMLESS_AND_OLD).copied();
    let mut calls: BTreeMap<_, _> = harmless.zip(std::iter::repeat(allow())).collect();
    let only = |argument, values: &[c_int], errno| {
        Argument(argument).is_one_of(values, allow(), fail(errno))
    };

    // Not `F_SETOWN` or leases, which send signals and hold up other processes.
    let controls = [
        F_DUPFD,
        F_DUPFD_CLOEXEC,
        F_GETFD,
        F_SETFD,
        F_GETFL,
        F_SETFL,
        F_GETLK,
        F_SETLK,
        F_SETLKW,
        F_OFD_GETLK,
        F_OFD_SETLK,
        F_OFD_SETLKW,
        F_GETPIPE_SZ,
        F_GET_SEALS,
        F_ADD_SEALS,
    ];
    calls.insert(SYS_fcntl, only(1, &controls, EINVAL));
    calls.insert(
        SYS_ioctl,
        only(
            1,
            &[FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|request| request as _),
            ENOTTY,
        ),
    );
    calls.insert(SYS_prctl, only(0, &[PR_SET_NAME, PR_GET_NAME], EINVAL));
    calls.insert(SYS_prlimit64, only(0, &[0], EPERM));
    // As `make` starts a command, it sets its effective ids to the real ones, and no others.
    let (user, group) = (rustix::process::getuid(), rustix::process::getgid());
    for (call, id) in [
        (SYS_setresuid, user.as_raw()),
        (SYS_setresgid, group.as_raw()),
    ] {
        let to_real = Argument(1).is_one_of(&[id as _], only(2, &[-1], EPERM), fail(EPERM));
        calls.insert(call, Argument(0).is_one_of(&[-1], to_real, fail(EPERM)));
    }
    // Other modes take disk space without making the file larger.
    calls.insert(SYS_fallocate, only(1, &[0], EOPNOTSUPP));
    calls.insert(SYS_sched_setaffinity, only(0, &[0], EPERM));
    let of_itself = Argument(0).is_one_of(&[PRIO_PROCESS as _], only(1, &[0], EPERM), fail(EPERM));
    calls.insert(SYS_setpriority, of_itself);
    calls.insert(SYS_socketpair, only(0, &[AF_UNIX], EPERM));
    // With an address, whose length this is, a datagram could go to any socket of the machine's.
    calls.insert(SYS_sendto, only(5, &[0], EPERM));
    if landlock >= GUARDS_TRUNCATION {
        calls.insert(SYS_truncate, allow());
    }

    // Before version 3, Landlock misses a truncation by an `open` that does not ask to write.
    let open = |flags: Argument| {
        let truncating = flags.has_any(O_TRUNC, fail(EACCES), allow());
        let with_write_only_bit = flags.has_any(O_RDWR, fail(EACCES), allow());
        flags.has_any(
            O_WRONLY,
            with_write_only_bit,
            flags.has_any(O_RDWR, allow(), truncating),
        )
    };
    calls.insert(SYS_openat, open(Argument(2)));
    #[cfg(target_arch = "x86_64")]
    calls.insert(SYS_open, open(Argument(1)));

    // Without Landlock's help, any target but the job's leader or group is for the tracer to
    // decide. If there is no tracer, the call fails.
    let signal = leader.map_or_else(allow, |leader| {
        Argument(0).is_one_of(&[0, leader, -leader], allow(), answer(SECCOMP_RET_TRACE))
    });
    calls.extend(SIGNALLING.map(|call| (call, signal.clone())));
    calls
}
