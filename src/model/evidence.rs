//! What building and running a program yields. Facts only: no marks, and no timings.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::command::{CommandReport, TestCommand};
use super::harness::{Harness, TestReport};
use super::validation::Conversation;
use super::verdict::Verdict;

/// A file by its name within a program's folder. A name that ends with `/` is an empty folder's.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NamedFile {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

impl NamedFile {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            name: name.into(),
            bytes: bytes.into(),
        }
    }

    pub fn find<'a>(files: &'a [Self], name: &str) -> Option<&'a [u8]> {
        files
            .iter()
            .find(|file| file.name == name)
            .map(|file| file.bytes.as_slice())
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.bytes
            .windows(word.len())
            .any(|text| text == word.as_bytes())
    }
}

/// All that one run of a program is given.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    #[serde(with = "serde_bytes")]
    pub stdin: Vec<u8>,
    pub args: Vec<String>,
    pub files: Vec<NamedFile>,
    /// A shell script that prepares the program's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub harness: Option<Harness>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<TestCommand>,
    /// Its `argv[0]`, where the case expects to see that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub called: Option<String>,
    /// The answer file of a validator that talks with the program.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub answer: Vec<u8>,
}

impl Input {
    /// In bytes.
    pub fn size(&self) -> usize {
        let args = self.args.iter().map(|arg| arg.len() + 1);
        let files = self.files.iter().map(|file| file.bytes.len());
        self.stdin.len() + args.chain(files).sum::<usize>()
    }

    /// A harness is told its test by the first argument.
    pub fn all_args(&self) -> impl Iterator<Item = &String> {
        let test = self.harness.iter().flat_map(|harness| &harness.test);
        test.chain(&self.args)
    }

    /// Whether a test or a command says how it went, so that no output is compared.
    pub fn is_self_judged(&self) -> bool {
        self.harness.iter().any(|harness| harness.test.is_some())
            || self.command.iter().any(|command| command.results.is_some())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time. A program may also spend this long asleep.
    pub time: Duration,
    /// Resident bytes.
    pub memory: u64,
    /// Bytes on standard output.
    pub output: u64,
    /// Bytes in files.
    pub disk: u64,
    /// Processes and threads, the first included.
    pub processes: u32,
}

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    CpuLimit,
    /// It slept or waited past its limit, while a core was there for it.
    Asleep,
    MemoryLimit,
    OutputLimit,
    DiskLimit,
    ProcessLimit,
}

impl Ending {
    pub fn is_exit(self) -> bool {
        matches!(self, Self::Exited(_))
    }

    /// `None` for a program that finished, whose verdict depends on what it printed.
    pub fn verdict(self) -> Option<Verdict> {
        match self {
            Self::Exited(_) => None,
            Self::Signalled(_) | Self::ProcessLimit => Some(Verdict::Crash),
            Self::CpuLimit | Self::Asleep => Some(Verdict::Timeout),
            Self::MemoryLimit => Some(Verdict::MemoryLimit),
            Self::OutputLimit | Self::DiskLimit => Some(Verdict::OutputLimit),
        }
    }

    pub fn is_timeout(self) -> bool {
        matches!(self, Self::CpuLimit | Self::Asleep)
    }
}

/// Completes a sentence about a program: "It ...".
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(status) => write!(f, "exited with status {status}"),
            Self::Signalled(signal) => write!(f, "crashed: {}", signal_in_words(signal)),
            Self::CpuLimit => f.write_str("ran out of time"),
            Self::Asleep => f.write_str("slept or waited for too long"),
            Self::MemoryLimit => f.write_str("used too much memory"),
            Self::OutputLimit => f.write_str("printed too much"),
            Self::DiskLimit => f.write_str("wrote too much to files"),
            Self::ProcessLimit => f.write_str("started too many processes or threads"),
        }
    }
}

fn signal_in_words(signal: i32) -> &'static str {
    match signal {
        libc::SIGSEGV => "a segmentation fault (SIGSEGV), from using memory that is not its own",
        libc::SIGBUS => "a bus error (SIGBUS), from using memory that is not its own",
        libc::SIGFPE => "an arithmetic error (SIGFPE)",
        libc::SIGABRT => "it was aborted (SIGABRT)",
        libc::SIGILL => "an illegal instruction (SIGILL)",
        libc::SIGTRAP => "a trap (SIGTRAP)",
        libc::SIGPIPE => "it wrote to a closed pipe (SIGPIPE)",
        libc::SIGALRM => "its own alarm went off (SIGALRM)",
        _ => "a signal ended it",
    }
}

/// What the runtime shim saw a program do. A program can forge it, so it passes no case. It does
/// help to name mistakes, and a rubric may give credit for a name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    /// Calls of the pinned `rand`. A program with a generator of its own makes none.
    pub rand_calls: u64,
    pub srand_calls: u64,
    /// The arguments of the first calls of `srand`, up to 16.
    pub seeds: Vec<u32>,
    /// Calls of `time`, `clock`, `gettimeofday` and `clock_gettime`.
    pub clock_calls: u64,
    /// Whether it asked stdio for standard input.
    pub read_stdin: bool,
    /// Whether `fopen` or `freopen` opened a file for reading.
    pub opened_file: bool,
    /// Whether it read from the first such file.
    pub read_file: bool,
    /// The first file that `fopen` or `freopen` could not open for reading.
    pub missing_file: Option<String>,
    /// Whether it called `getpid`.
    #[serde(default)]
    pub asked_pid: bool,
    /// Its first read of standard input, and each later one that followed new output. Only the
    /// first few hundred are seen, and none without glibc.
    #[serde(default)]
    pub reads: Vec<Read>,
    /// Seen by the supervisor, and only in a run that was made to look for them.
    #[serde(default)]
    pub refusals: Vec<Refusal>,
}

/// Something that a program asked for, would have had outside the sandbox, and was denied.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Refusal {
    /// A second process or thread, where the rubric allows one.
    Task,
    /// To start the program at this path.
    Program(String),
    /// To have a shell run this command.
    Command(String),
    /// To read or write at this path.
    Path(String),
    Socket,
    /// Shared memory, a semaphore or a message queue.
    SharedObject,
    /// To change a file's mode, owner, times or attributes.
    FileAttributes,
    /// To make a symbolic link or a device.
    SpecialFile,
    /// To signal a process that is not of the run.
    Signal,
    /// Any other system call, by its number on this machine.
    Call(i64),
}

/// A moment at which a program went on to read standard input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Read {
    /// The bytes that it had put on standard output, those in its buffer included.
    pub printed: u32,
    /// The bytes of standard input that it had used up before.
    pub taken: u32,
}

impl Trace {
    /// Whether it asked for something that the shim pins: the time, or its process id.
    pub fn used_pinned_values(&self) -> bool {
        self.clock_calls > 0 || self.asked_pid
    }

    /// Leaves only reads that are in order, and lie within an output and an input of these lengths.
    pub fn keep_reads_within(&mut self, printed: usize, given: usize) {
        let mut last: Option<Read> = None;
        self.reads.retain(|&read| {
            let fits = read.printed as usize <= printed
                && read.taken as usize <= given
                && last.is_none_or(|last| last.printed < read.printed && last.taken <= read.taken);
            if fits {
                last = Some(read);
            }
            fits
        });
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub ending: Ending,
    #[serde(with = "serde_bytes")]
    pub stdout: Vec<u8>,
    #[serde(with = "serde_bytes")]
    pub stderr: Vec<u8>,
    /// Those of the files that the rubric checks which the program wrote.
    pub files: Vec<NamedFile>,
    pub test: Option<TestReport>,
    pub trace: Trace,
    pub conversation: Option<Conversation>,
}

impl Run {
    /// Stands for a run of a case whose harness does not compile with the program.
    pub fn without_executable(errors: String) -> Self {
        Self {
            ending: Ending::Exited(1),
            stdout: Vec::new(),
            stderr: Vec::new(),
            files: Vec::new(),
            test: Some(TestReport::DoesNotCompile(errors)),
            trace: Trace::default(),
            conversation: None,
        }
    }

    pub fn command_report(&self) -> Option<&CommandReport> {
        match &self.test {
            Some(TestReport::Command(report)) => Some(report),
            _ => None,
        }
    }

    pub fn was_built(&self) -> bool {
        !matches!(self.test, Some(TestReport::DoesNotCompile(_)))
    }

    /// The exit status is left out: that of `void main` is arbitrary.
    pub fn behaves_like(&self, other: &Self) -> bool {
        // A script may well print its times.
        if let (Some(one), Some(two)) = (self.command_report(), other.command_report()) {
            let scores = |it: &CommandReport| {
                it.tests
                    .iter()
                    .map(|it| it.score.clone())
                    .collect::<Vec<_>>()
            };
            return self.ending == other.ending && scores(one) == scores(two);
        }
        self.stdout == other.stdout
            && self.files == other.files
            && self.test == other.test
            && self.ending.verdict() == other.ending.verdict()
    }

    /// Likewise, down to its exit status and what was `kept` of standard error.
    pub fn is_same_as(&self, kept: &Self) -> bool {
        self.ending == kept.ending
            && self.behaves_like(kept)
            && self.stderr.starts_with(&kept.stderr)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    /// Counted from 1.
    pub line: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub location: Option<Location>,
    pub message: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    pub succeeded: bool,
    /// The compiler's own words.
    pub log: String,
    pub diagnostics: Vec<Diagnostic>,
}

impl Build {
    pub fn success() -> Self {
        Self {
            succeeded: true,
            ..Self::default()
        }
    }

    /// Adds a later step of the same build.
    pub fn join(&mut self, step: Self) {
        self.succeeded &= step.succeeded;
        self.log += &step.log;
        self.diagnostics.extend(step.diagnostics);
    }

    /// Adds an error that the compiler did not give.
    pub fn fail(&mut self, message: String) {
        self.succeeded = false;
        self.log += &format!("error: {message}\n");
        self.diagnostics.push(Diagnostic {
            severity: Severity::Error,
            location: None,
            message,
        });
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics
            .iter()
            .filter(|it| it.severity == Severity::Error)
    }
}
