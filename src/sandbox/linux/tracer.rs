//! Counts the processes and threads of a job that may fork, vets its signals, and has the kernel
//! kill them all if the supervisor dies.
//!
//! This uses `ptrace`, because `RLIMIT_NPROC` counts all of a user's processes and none of root's,
//! and because under a seccomp listener a correct program's `fork` can fail with `EINTR`.

use std::collections::HashSet;
use std::path::PathBuf;
use std::{fs, mem, process, ptr};

use libc::{c_int, pid_t};
use rustix::process::{Pid, getpgid};

use super::attributes;
use super::calls::SIGNALLING;
use super::observer::Observer;
use super::system_call::SystemCall;
use crate::model::Ending;
use crate::sandbox::Job;

/// Where the first argument of a system call is among the registers.
const FIRST_ARGUMENT: usize = if cfg!(target_arch = "x86_64") { 14 } else { 0 };

/// Where its result is.
const RESULT: usize = if cfg!(target_arch = "x86_64") { 10 } else { 0 };

/// The signal of a stop on the way into a system call, or out of it.
const AT_SYSTEM_CALL: c_int = libc::SIGTRAP | 0x80;

/// The kernel's `ptrace_syscall_info`.
#[derive(Default)]
#[repr(C)]
struct SystemCallStop {
    moment: u8,
    _architecture: u32,
    _pointers: [u64; 2],
    /// On the way in, and on the way out.
    number_or_result: i64,
    arguments: [u64; 6],
}

impl SystemCallStop {
    fn of(task: pid_t) -> Self {
        const GET_SYSCALL_INFO: u32 = 0x420e;
        let mut stop = Self::default();
        request(
            GET_SYSCALL_INFO,
            task,
            size_of_val(&stop),
            (&raw mut stop) as usize,
        );
        stop
    }
}

/// Runs in the child, which will then stop as soon as it has executed its program. Some systems
/// forbid it.
pub fn volunteer() -> bool {
    request(libc::PTRACE_TRACEME as _, 0, 0, 0)
}

pub struct Tracer {
    leader: pid_t,
    living: HashSet<pid_t>,
    /// Those that a signal has stopped. `/proc` shows them like any that wait for the tracer.
    pub stopped: HashSet<pid_t>,
    most_tasks: usize,
    folder: PathBuf,
    /// A limit that any of the tasks has met.
    pub breach: Option<Ending>,
    pub observer: Option<Observer>,
}

impl Tracer {
    pub fn attach(leader: pid_t, job: &Job, observer: Option<Observer>) -> Self {
        let has_stopped = || {
            // SAFETY: `siginfo_t` is plain data. A child that has died is left to be reaped.
            unsafe {
                let mut event: libc::siginfo_t = mem::zeroed();
                libc::waitid(
                    libc::P_PID,
                    leader as _,
                    &mut event,
                    libc::WEXITED | libc::WSTOPPED | libc::WNOWAIT,
                );
                matches!(event.si_code, libc::CLD_TRAPPED | libc::CLD_STOPPED)
            }
        };
        let options = libc::PTRACE_O_TRACEFORK
            | libc::PTRACE_O_TRACEVFORK
            | libc::PTRACE_O_TRACECLONE
            | libc::PTRACE_O_TRACEEXIT
            | libc::PTRACE_O_TRACESECCOMP
            | libc::PTRACE_O_TRACESYSGOOD
            | libc::PTRACE_O_EXITKILL;
        // Only a process that was seized can be stopped and continued by its relatives as usual.
        if has_stopped()
            && request(libc::PTRACE_DETACH as _, leader, 0, libc::SIGSTOP as usize)
            && has_stopped()
        {
            request(libc::PTRACE_SEIZE as _, leader, 0, options as usize);
            // SAFETY: the leader is this process's child, and has not been reaped.
            unsafe { libc::kill(leader, libc::SIGCONT) };
        }
        Self {
            leader,
            living: HashSet::from([leader]),
            stopped: HashSet::new(),
            most_tasks: job.most_tasks(),
            folder: job.folder.clone(),
            breach: None,
            observer,
        }
    }

    /// Takes in what `wait` said of a task, and lets the task go on.
    pub fn note(&mut self, task: pid_t, status: c_int) {
        let (signal, event) = (libc::WSTOPSIG(status), status >> 16);
        // The stop on the way out comes before any other thread can have joined this one.
        if !libc::WIFSTOPPED(status) || event == libc::PTRACE_EVENT_EXIT {
            self.living.remove(&task);
        } else {
            self.living.insert(task);
        }
        self.stopped.remove(&task);
        if self.living.len() > self.most_tasks {
            self.breach = Some(Ending::ProcessLimit);
        } else if libc::WIFSIGNALED(status) && libc::WTERMSIG(status) == libc::SIGXFSZ {
            // The compiler would remove the file, and call this a fault of its own.
            self.breach = Some(Ending::DiskLimit);
        }
        if !libc::WIFSTOPPED(status)
            || (event == libc::PTRACE_EVENT_SECCOMP && !self.make_safe(task))
        {
            return;
        }
        if signal == AT_SYSTEM_CALL {
            self.observe(task);
        }
        let go_on = match &self.observer {
            Some(observer) if observer.wants_more() => libc::PTRACE_SYSCALL,
            _ => libc::PTRACE_CONT,
        };
        match event {
            0 if signal != AT_SYSTEM_CALL => request(go_on as _, task, 0, signal as usize),
            libc::PTRACE_EVENT_STOP if signal != libc::SIGTRAP => {
                self.stopped.insert(task);
                request(libc::PTRACE_LISTEN as _, task, 0, 0)
            }
            _ => request(go_on as _, task, 0, 0),
        };
    }

    fn observe(&mut self, task: pid_t) {
        const ENTRY: u8 = 1;
        const EXIT: u8 = 2;
        let stop = SystemCallStop::of(task);
        match (&mut self.observer, stop.moment) {
            (Some(observer), ENTRY) => observer.begins(SystemCall {
                task,
                number: stop.number_or_result,
                arguments: stop.arguments,
            }),
            (Some(observer), EXIT) => observer.ends(task, stop.number_or_result),
            _ => {}
        }
    }

    /// Whether a signal's target, a task or minus a group, is the job's. No group has members both
    /// inside and outside of it.
    fn owns(&self, target: pid_t) -> bool {
        if target > 0 {
            return is_traced_here(target) || group_of(target) == self.leader;
        }
        let is_member = |&task: &pid_t| -group_of(task) == target && is_traced_here(task);
        // A child that was just forked can lead a group before `wait` has told of it.
        target < -1 && (is_member(&target.saturating_neg()) || self.living.iter().any(is_member))
    }

    /// Readdresses a signal for a stranger to a process that cannot exist. Any other call that
    /// seccomp hands over is skipped, and made here.
    fn make_safe(&self, task: pid_t) -> bool {
        let SystemCallStop {
            number_or_result: number,
            arguments,
            ..
        } = SystemCallStop::of(task);
        if SIGNALLING.contains(&number) {
            return self.owns(arguments[0] as pid_t)
                || set_register(task, libc::NT_PRSTATUS, FIRST_ARGUMENT, pid_t::MAX as u64);
        }
        let result = attributes::change(
            &SystemCall {
                task,
                number,
                arguments,
            },
            &self.folder,
        );
        // A call whose number is -1 is skipped. ARM keeps the number apart from the registers.
        let (set, place) = if cfg!(target_arch = "x86_64") {
            (libc::NT_PRSTATUS, 15)
        } else {
            (0x404, 0)
        };
        set_register(task, set, place, u64::MAX)
            && set_register(task, libc::NT_PRSTATUS, RESULT, result as u64)
    }
}

fn set_register(task: pid_t, set: c_int, place: usize, value: u64) -> bool {
    let mut registers = [0_u64; 64];
    let mut buffer = libc::iovec {
        iov_base: registers.as_mut_ptr().cast(),
        iov_len: size_of_val(&registers),
    };
    let register = buffer.iov_base.cast::<u64>().wrapping_add(place);
    let mut transfer = |way| request(way, task, set as usize, (&raw mut buffer) as usize);
    if !transfer(libc::PTRACE_GETREGSET as _) {
        return false;
    }
    // SAFETY: the pointer is into `registers`.
    unsafe { ptr::write(register, value) };
    transfer(libc::PTRACE_SETREGSET as _)
}

fn is_traced_here(task: pid_t) -> bool {
    let ours = format!("TracerPid:\t{}", process::id());
    fs::read(format!("/proc/{task}/status")).is_ok_and(|status| {
        status
            .split(|&byte| byte == b'\n')
            .any(|line| line == ours.as_bytes())
    })
}

/// -1 for a task that has gone.
fn group_of(task: pid_t) -> pid_t {
    getpgid(Pid::from_raw(task.max(0))).map_or(-1, |group| group.as_raw_pid())
}

/// Whether it worked. It fails when the task has just been killed, which `wait` reports next.
fn request(what: u32, task: pid_t, address: usize, data: usize) -> bool {
    // SAFETY: the only pointer that is ever passed is to a live buffer, with its length.
    unsafe { libc::ptrace(what as _, task, address, data) != -1 }
}
