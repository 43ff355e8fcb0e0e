//! Measures a job's processes through `/proc`. One that vanishes meanwhile counts for nothing.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use libc::pid_t;
use object::{Object, ObjectSegment, ReadCache};

use super::tracer::Tracer;
use crate::model::{Ending, Limits};
use crate::sandbox::clock::Usage;
use crate::sandbox::{Job, JobKind, Observation, folder};

/// Address space that is reserved and never touched is free, up to this much.
pub fn most_reserved(limits: &Limits) -> u64 {
    limits.memory.saturating_add(64 << 30)
}

pub struct Tree {
    leader: pid_t,
    kind: JobKind,
    limits: Limits,
    folder: PathBuf,
    binary: Option<File>,
    largest_request: u64,
    tracer: Option<Tracer>,
    /// Landlock's rule for `/proc/self` lasts only while the kernel keeps that folder in memory.
    _proc_self: Option<File>,
}

struct Process {
    pid: pid_t,
    /// The folder of each thread.
    tasks: Vec<PathBuf>,
}

impl Tree {
    pub fn new(
        leader: pid_t,
        job: &Job,
        binary: Option<File>,
        largest_request: u64,
        tracer: Option<Tracer>,
    ) -> Self {
        let _proc_self = job
            .kind
            .options()
            .sanitized
            .then(|| File::open(format!("/proc/{leader}")).ok())
            .flatten();
        let (kind, limits, folder) = (job.kind, job.limits, job.folder.clone());
        Self {
            leader,
            kind,
            limits,
            folder,
            binary,
            largest_request,
            tracer,
            _proc_self,
        }
    }

    /// Takes in what `wait` said of a task.
    pub fn note(&mut self, task: pid_t, status: libc::c_int) {
        if let Some(tracer) = &mut self.tracer {
            tracer.note(task, status);
        }
    }

    pub fn breach(&self) -> Option<Ending> {
        self.tracer.as_ref()?.breach
    }

    pub fn observation(&self) -> Option<Observation> {
        Some(self.tracer.as_ref()?.observer.as_ref()?.seen.clone())
    }

    /// The supervisor's own children, which may have left the job's group.
    pub fn strays(&self) -> Vec<pid_t> {
        children(Path::new("/proc/thread-self"))
    }

    /// There are none: the supervisor inherits them.
    pub fn end_orphans(&self) {}

    /// Parents come before their children, so a child that is reaped meanwhile is not counted
    /// twice.
    fn processes(&self) -> Vec<Process> {
        let mut pids = self.strays();
        if pids.is_empty() {
            // The kernel was built without lists of children.
            pids.push(self.leader);
        }
        let mut processes = Vec::new();
        while let Some(pid) = pids.pop() {
            let tasks = entries(format!("/proc/{pid}/task"));
            pids.extend(tasks.iter().flat_map(|task| children(task)));
            processes.push(Process { pid, tasks });
        }
        processes
    }

    pub fn usage(&self) -> Usage {
        let processes = self.processes();
        let mut usage = Usage {
            awaits_input: true,
            ..Usage::default()
        };
        let mut peak = 0;
        for process in &processes {
            usage.cpu += cpu_time(process.pid);
            usage.tasks += process.tasks.len();
            let mut resident = 0;
            for task in &process.tasks {
                let status = read(task.join("status"));
                let id = field(&status, "Pid:").and_then(|it| it.parse().ok());
                let is_stopped =
                    (self.tracer.as_ref().zip(id)).is_some_and(|(it, id)| it.stopped.contains(&id));
                usage.is_busy |= !is_stopped
                    && !field(&status, "State:")
                        .is_some_and(|state| ["S", "T", "Z"].contains(&state));
                usage.awaits_input &= !usage.is_busy && is_reading_stdin(task);
                usage.awake +=
                    Duration::from_nanos(numbers(&read(task.join("schedstat"))).take(2).sum());
                usage.is_hoarding |= self.kind.limits_reserving()
                    && bytes(&status, "VmPeak:") > most_reserved(&self.limits);
                resident = resident.max(bytes(&status, "VmRSS:") + bytes(&status, "VmPTE:"));
                peak = peak.max(bytes(&status, "VmHWM:"));
            }
            usage.resident += resident;
        }
        if usage.resident > self.limits.memory && processes.len() > 1 {
            // Slower, but it counts once the pages that relatives share.
            let share = |task: &PathBuf| {
                bytes(&read(task.join("smaps_rollup")), "Pss:")
                    + bytes(&read(task.join("status")), "VmPTE:")
            };
            usage.resident = processes
                .iter()
                .filter_map(|process| process.tasks.last())
                .map(share)
                .sum();
        }
        Usage {
            resident: usage.resident.max(peak),
            ..usage
        }
    }

    /// The weight of the files that have lost their names, but are still open or mapped.
    pub fn unlinked_bytes(&self) -> u64 {
        let Ok(folder) = self.folder.canonicalize() else {
            return 0;
        };
        let mut weights = HashMap::new();
        for task in self.processes().iter().flat_map(|process| &process.tasks) {
            for descriptor in entries(task.join("fd")) {
                if fs::read_link(&descriptor)
                    .is_ok_and(|target| is_own_file(&target.to_string_lossy(), &folder))
                    && let Ok(file) = fs::metadata(descriptor)
                    && file.nlink() == 0
                {
                    weights.insert(file.ino(), folder::weight(&file));
                }
            }
            // Only root may ask the size of a file that is merely mapped, so each counts for half
            // the limit.
            for line in read(task.join("maps"))
                .lines()
                .filter(|line| line.ends_with("(deleted)"))
            {
                if line
                    .find('/')
                    .is_some_and(|path| is_own_file(&line[path..], &folder))
                    && let Some(Ok(inode)) = line.split_whitespace().nth(4).map(str::parse)
                {
                    weights.entry(inode).or_insert(self.limits.disk / 2);
                }
            }
        }
        weights.into_values().fold(0, u64::saturating_add)
    }

    /// `peak` is the kernel's figure, which is never below the supervisor's own.
    pub fn ran_out_of_memory(&self, peak: u64, ending: Option<Ending>) -> bool {
        let static_size = |binary| {
            let cache = ReadCache::new(binary);
            object::File::parse(&cache).map_or(0, |file| {
                file.segments().map(|part| part.size()).max().unwrap_or(0)
            })
        };
        (peak > self.limits.memory && peak > bytes(&read("/proc/self/status"), "VmHWM:"))
            || match ending {
                // The filter's answer to a request that is too large.
                Some(Ending::Signalled(libc::SIGSYS)) => true,
                // The kernel's answer to a program that is too large to load.
                Some(Ending::Signalled(libc::SIGSEGV)) => self
                    .binary
                    .as_ref()
                    .is_some_and(|binary| static_size(binary) >= self.largest_request),
                _ => false,
            }
    }
}

/// Whether the job made a file, in its folder or in memory. The supervisor's cannot grow.
fn is_own_file(path: &str, folder: &Path) -> bool {
    Path::new(path).starts_with(folder)
        || (path.starts_with("/memfd:") && path != "/memfd:labgrade (deleted)")
}

/// It counts all of the process's threads, and the children that it has reaped.
fn cpu_time(pid: pid_t) -> Duration {
    // SAFETY: both values are plain data, which the calls fill in.
    let own = unsafe {
        let (mut clock, mut own) = std::mem::zeroed();
        if libc::clock_getcpuclockid(pid, &mut clock) == 0 {
            libc::clock_gettime(clock, &mut own);
        }
        own
    };
    // The name, in brackets, may hold anything. After it, `cutime` and `cstime` are in hundredths.
    let stat = read(format!("/proc/{pid}/stat"));
    let fields = stat
        .rsplit(')')
        .next()
        .unwrap_or_default()
        .split_whitespace();
    let reaped: u64 = fields.skip(13).take(2).flat_map(str::parse::<u64>).sum();
    Duration::new(own.tv_sec as u64, own.tv_nsec as u32) + Duration::from_millis(reaped * 10)
}

fn is_reading_stdin(task: &Path) -> bool {
    read(task.join("syscall")).starts_with(&format!("{} 0x0 ", libc::SYS_read))
}

fn children(task: &Path) -> Vec<pid_t> {
    numbers(&read(task.join("children")))
        .map(|pid| pid as pid_t)
        .collect()
}

fn entries(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect()
}

/// A program chooses its own name, so this text need not be UTF-8.
fn read(path: impl AsRef<Path>) -> String {
    let mut bytes = Vec::with_capacity(4096);
    let _ = File::open(path).and_then(|file| file.take(u64::MAX).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

fn numbers(text: &str) -> impl Iterator<Item = u64> {
    text.split_whitespace().flat_map(str::parse)
}

fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines()
        .find_map(|line| line.strip_prefix(name))?
        .split_whitespace()
        .next()
}

fn bytes(text: &str, name: &str) -> u64 {
    field(text, name)
        .and_then(|kilobytes| kilobytes.parse::<u64>().ok())
        .unwrap_or(0)
        << 10
}
