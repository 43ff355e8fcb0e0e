//! A system call, as the tracer sees it.

use libc::{c_long, pid_t};

/// One that a task has begun.
pub struct SystemCall {
    pub task: pid_t,
    pub number: c_long,
    pub arguments: [u64; 6],
}
