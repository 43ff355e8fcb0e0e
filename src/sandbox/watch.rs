//! Watches one running job: feeds it, collects its output, and holds it to its limits.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::mem;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};

use super::capture::{Capture, PIPEFUL};
use super::clock::{Clock, StopReason, Usage};
use super::launch::{Child, TRACE_PAGE_SIZE};
use super::processes::JobProcesses;
use super::{Finished, Job, JobOutcome, Reply, folder};
use crate::model::Ending;

/// Stands first in the trace page while the count of bytes taken is not known.
const BEING_TAKEN: u64 = u64::MAX;
const MOST_STDERR: u64 = 64 << 10;
/// For a player to save its files, and for children to finish after their parent.
const GRACE: Duration = Duration::from_millis(250);
/// How often a program's use of time and memory is looked at.
const OFTEN: Duration = Duration::from_millis(10);
/// Likewise for a tool, and for a program that rests between requests.
const SELDOM: Duration = Duration::from_millis(100);
const BETWEEN_DISK_SCANS: Duration = Duration::from_millis(50);
/// An answer that comes within this part of its time is passed on without a look.
const UNSAMPLED_PART: u32 = 1000;
/// Where forks are not counted one by one, this many tasks past the limit end a run.
const SPARE_TASKS: usize = 128;
/// A line that comes in up to this many pieces is passed on without delay.
const PROMPT_READS: usize = 16;

/// What wakes a supervisor, besides its program's pipes.
pub struct Wakeups<'a> {
    pub grader: &'a UnixStream,
    pub children: PipeReader,
}

#[derive(Clone, Copy, PartialEq)]
enum Until {
    End,
    Line,
    Request,
}

pub struct Watch<'a> {
    job: &'a Job,
    wakeups: &'a Wakeups<'a>,
    processes: JobProcesses,
    stdin: Option<PipeWriter>,
    unsent: VecDeque<u8>,
    stdout: Capture,
    stderr: Capture,
    trace_page: Option<File>,
    most_disk: u64,
    clock: Clock,
    /// Runs once the first process has ended and others have not.
    grace: Option<Clock>,
    usage: Usage,
    sampled: Instant,
    scanned: Instant,
    /// Whether the program may have waited on a full pipe since the last sample.
    was_held_up: bool,
    was_short_of_room: bool,
    stop: Option<StopReason>,
}

impl<'a> Watch<'a> {
    /// `given` is the weight of the files that do not count against the program.
    pub fn new(job: &'a Job, child: Child, wakeups: &'a Wakeups<'a>, given: u64) -> Self {
        let (now, usage) = (Instant::now(), Usage::default());
        Self {
            job,
            wakeups,
            processes: child.processes,
            stdin: child.stdin,
            unsent: VecDeque::new(),
            stdout: Capture::new(child.stdout, job.limits.output),
            stderr: Capture::new(child.stderr, MOST_STDERR),
            trace_page: child.trace_page,
            most_disk: job.limits.disk.saturating_add(given),
            clock: Clock::start(job.limits.time, &usage, now),
            grace: None,
            usage,
            sampled: now,
            scanned: now,
            was_held_up: false,
            was_short_of_room: false,
            stop: None,
        }
    }

    pub fn run(mut self) -> io::Result<JobOutcome> {
        self.watch(Until::End)?;
        match self.stop {
            Some(StopReason::Ended(ending)) => self.into_finished(ending).map(JobOutcome::Finished),
            _ => Ok(JobOutcome::Stalled),
        }
    }

    /// Waits for the grader's next request.
    pub fn idle(&mut self) -> io::Result<()> {
        self.watch(Until::Request)
    }

    pub fn ask(&mut self, text: &[u8], time: Duration) -> io::Result<Reply> {
        self.unsent.extend(text);
        self.clock.resume(time, &self.usage, Instant::now());
        self.watch(Until::Line)?;
        self.clock = Clock::start(time.max(self.job.limits.time), &self.usage, Instant::now());
        // A line counts even if the program has since died or flooded, so that no race decides.
        let line = match self.stop {
            None | Some(StopReason::Ended(Ending::Exited(_))) => self.stdout.take_line(),
            Some(StopReason::Ended(Ending::Signalled(_) | Ending::OutputLimit))
                if self.stdout.has_line() =>
            {
                self.stdout.take_line()
            }
            _ => None,
        };
        Ok(match (line, self.stop) {
            (Some(line), _) => Reply::Line(line),
            (None, Some(StopReason::Ended(ending))) => Reply::Ended(ending),
            (None, _) => Reply::Stalled,
        })
    }

    pub fn finish(mut self, last_words: &str) -> io::Result<Finished> {
        self.unsent.extend(last_words.bytes());
        self.feed();
        self.stdin = None;
        self.clock = Clock::start(GRACE, &self.processes.usage(), Instant::now());
        self.watch(Until::End)?;
        let ending = if let Some(StopReason::Ended(ending)) = self.stop {
            ending
        } else {
            Ending::Asleep
        };
        self.into_finished(ending)
    }

    fn into_finished(self, ending: Ending) -> io::Result<Finished> {
        let mut trace_page = Vec::new();
        if let Some(file) = self.trace_page {
            trace_page.resize(TRACE_PAGE_SIZE, 0);
            file.read_at(&mut trace_page, 0)?;
        }
        Ok(Finished {
            ending,
            stdout: self.stdout.bytes,
            stderr: self.stderr.bytes,
            trace_page,
            was_short_of_room: self.was_short_of_room,
            observation: self.processes.tree.observation(),
        })
    }

    fn watch(&mut self, until: Until) -> io::Result<()> {
        let mut between_samples = if self.job.kind.is_tool() {
            SELDOM
        } else {
            OFTEN
        };
        // Most programs end before the first rest does, which saves waking for their output.
        let (mut trickles, mut are_trickling) = (0, [until == Until::End; 2]);
        while self.stop.is_none() {
            self.feed();
            if until == Until::Line && self.stdout.has_line() {
                // Looking costs more than a quick answer, and so little time decides nothing.
                let is_due = self.sampled.elapsed() >= self.clock.allowance / UNSAMPLED_PART;
                return if is_due { self.sample(until) } else { Ok(()) };
            }
            // A program that prints bit by bit is left to fill its pipe a little.
            let are_resting = match until {
                Until::End => [are_trickling.contains(&true); 2],
                _ => are_trickling.map(|it| it && trickles > PROMPT_READS),
            };
            let wait = if are_resting.contains(&true) {
                Duration::ZERO
            } else {
                between_samples.saturating_sub(self.sampled.elapsed())
            };
            let stdout = self.stdout.descriptor().filter(|_| !are_resting[0]);
            let stderr = self.stderr.descriptor().filter(|_| !are_resting[1]);
            let wakeups = [self.wakeups.grader.as_fd(), self.wakeups.children.as_fd()].map(Some);
            let stdin = self.stdin.as_ref().filter(|_| !self.unsent.is_empty());
            let [grader, children, stdout, stderr] =
                readable([wakeups[0], wakeups[1], stdout, stderr], stdin, wait)?;
            if grader {
                return if until == Until::Request {
                    Ok(())
                } else {
                    Err(io::Error::other("the grader has gone"))
                };
            }
            let printed = [
                if stdout { self.read_stdout()? } else { 0 },
                if stderr { self.stderr.read()? } else { 0 },
            ];
            are_trickling = printed.map(|it| (1..PIPEFUL / 16).contains(&it));
            trickles += usize::from(are_trickling.contains(&true));
            self.was_held_up |= printed[0] + printed[1] >= PIPEFUL / 2;
            if children {
                let _ = (&self.wakeups.children).read(&mut [0; 4096])?;
                self.processes.reap()?;
            }
            let breach = self
                .stdout
                .overflowed
                .then_some(Ending::OutputLimit)
                .or(self.processes.tree.breach());
            if let Some(ending) =
                breach.or(self.processes.ending.filter(|_| self.processes.is_gone))
            {
                self.end(StopReason::Ended(ending))?;
            } else if self.sampled.elapsed() >= between_samples {
                let before = self.usage.cpu;
                self.sample(until)?;
                if until == Until::Request {
                    between_samples = if self.usage.cpu == before {
                        SELDOM
                    } else {
                        OFTEN
                    };
                }
            }
        }
        Ok(())
    }

    /// Tells the shim how much has left the pipe, so that it can work out how much was printed.
    fn read_stdout(&mut self) -> io::Result<usize> {
        let Some(page) = &self.trace_page else {
            return self.stdout.read();
        };
        page.write_all_at(&BEING_TAKEN.to_ne_bytes(), 0)?;
        let length = self.stdout.read()?;
        page.write_all_at(&(self.stdout.bytes.len() as u64).to_ne_bytes(), 0)?;
        Ok(length)
    }

    fn feed(&mut self) {
        let Some(stdin) = self.stdin.as_mut().filter(|_| !self.unsent.is_empty()) else {
            return;
        };
        match stdin.write(self.unsent.as_slices().0) {
            Ok(length) => drop(self.unsent.drain(..length)),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            // The program has closed its input, which is its own affair.
            Err(_) => self.stdin = None,
        }
    }

    fn sample(&mut self, until: Until) -> io::Result<()> {
        self.usage = self.processes.usage();
        self.sampled = Instant::now();
        // While the grader owes it input, a program is not asleep by its own choice.
        self.usage.is_busy |= mem::take(&mut self.was_held_up) || until == Until::Request;
        self.usage.awaits_input &= until == Until::Line && self.unsent.is_empty();
        let (usage, now, limits) = (self.usage, self.sampled, &self.job.limits);

        let stop = if usage.resident > limits.memory || usage.is_hoarding {
            Some(StopReason::Ended(Ending::MemoryLimit))
        } else if usage.tasks > self.job.most_tasks() + SPARE_TASKS {
            Some(StopReason::Ended(Ending::ProcessLimit))
        } else if now - self.scanned >= BETWEEN_DISK_SCANS && self.is_over_disk() {
            Some(StopReason::Ended(Ending::DiskLimit))
        } else if let Some(ending) = self.processes.ending {
            let grace = self
                .grace
                .get_or_insert_with(|| Clock::start(GRACE, &usage, now));
            grace
                .advance(&usage, now)
                .map(|_| StopReason::Ended(ending))
        } else if until == Until::Request {
            self.clock
                .is_over(usage.cpu)
                .then_some(StopReason::Ended(Ending::CpuLimit))
        } else {
            self.clock.advance(&usage, now)
        };
        match stop {
            Some(StopReason::Ended(Ending::Asleep)) if usage.awaits_input => self.end_deadlock(),
            Some(stop) => self.end(stop),
            None => Ok(()),
        }
    }

    /// The verdict stands, but what the program prints once its input is closed shows why it
    /// waited.
    fn end_deadlock(&mut self) -> io::Result<()> {
        self.stdin = None;
        self.clock = Clock::start(GRACE, &self.usage, Instant::now());
        self.watch(Until::End)?;
        self.stop = Some(StopReason::Ended(Ending::Asleep));
        Ok(())
    }

    fn is_over_disk(&mut self) -> bool {
        let unlinked = if self.processes.is_gone {
            0
        } else {
            self.processes.tree.unlinked_bytes()
        };
        let is_over = folder::size(&self.job.folder, self.most_disk).saturating_add(unlinked)
            > self.most_disk;
        self.scanned = Instant::now();
        is_over
    }

    /// Ends the job. A limit that it passed between two samples counts like any other.
    fn end(&mut self, reason: StopReason) -> io::Result<()> {
        self.processes.kill()?;
        while !self.stdout.overflowed && self.stdout.read()? > 0 {}
        while !self.stderr.overflowed && self.stderr.read()? > 0 {}
        let ending = match reason {
            StopReason::Ended(ending) => Some(ending),
            StopReason::Stalled => None,
        };
        let passed = if self.stdout.overflowed {
            Some(Ending::OutputLimit)
        } else if self
            .processes
            .tree
            .ran_out_of_memory(self.processes.peak, ending)
        {
            Some(Ending::MemoryLimit)
        } else if ending == Some(Ending::Signalled(libc::SIGXFSZ)) || self.is_over_disk() {
            Some(Ending::DiskLimit)
        } else if matches!(
            ending,
            Some(Ending::MemoryLimit | Ending::DiskLimit | Ending::ProcessLimit)
        ) {
            ending
        } else {
            self.was_short_of_room = folder::require_room(&self.job.folder)? < self.job.limits.disk;
            self.clock
                .is_over(self.processes.usage().cpu)
                .then_some(Ending::CpuLimit)
        };
        self.stop = Some(passed.map_or(reason, StopReason::Ended));
        Ok(())
    }
}

/// Says which can be read. It waits at least a millisecond, unless one can, or `writer` has room.
fn readable<const N: usize>(
    readers: [Option<BorrowedFd>; N],
    writer: Option<&PipeWriter>,
    wait: Duration,
) -> io::Result<[bool; N]> {
    let reading = readers
        .iter()
        .flatten()
        .map(|fd| PollFd::new(fd, PollFlags::IN));
    let writing = writer.map(|fd| PollFd::new(fd, PollFlags::OUT));
    let mut polled: Vec<_> = reading.chain(writing).collect();
    let wait = (wait + Duration::from_millis(1)).try_into().ok();
    match poll(&mut polled, wait.as_ref()) {
        Ok(_) | Err(rustix::io::Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut are_ready = polled.iter().map(|fd| !fd.revents().is_empty());
    Ok(readers.map(|fd| fd.is_some() && are_ready.next() == Some(true)))
}
