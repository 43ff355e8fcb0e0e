//! Which files a contained process may use, as Landlock rules.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetStatus, Scope, make_bitflags,
};

use crate::sandbox::{Job, JobKind};

/// The first version of Landlock that keeps signals within a job.
pub const SCOPES_SIGNALS: u8 = 6;
pub const GUARDS_TRUNCATION: u8 = 3;

const FOR_ALL: &[&str] = &[
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
];
/// What the C library reads for time zones, languages and the number of cores.
const FOR_PROGRAMS: &[&str] = &[
    "/usr/share/zoneinfo",
    "/usr/share/locale",
    "/sys/devices/system/cpu/online",
    "/sys/devices/system/cpu/possible",
    "/proc/sys/vm/overcommit_memory",
];
const FOR_TOOLS: &[&str] = &[
    "/bin",
    "/usr/bin",
    "/usr/include",
    "/usr/libexec",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/libexec",
    "/usr/share/pkgconfig",
    "/usr/share/perl",
    "/usr/share/perl5",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
];

/// A package update replaces these, so each job opens them anew.
const REPLACED: [&str; 2] = ["/etc/ld.so.cache", "/etc/localtime"];

const READ: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | ReadDir | Execute});
/// No devices, and links only for tools.
const WRITE: BitFlags<AccessFs> = make_bitflags!(AccessFs::{
    ReadFile | ReadDir | Execute | WriteFile | Truncate | MakeReg | MakeDir | MakeFifo | RemoveFile
        | RemoveDir | Refer
});

/// Whether a path, which need not exist yet, is in a system folder that contained processes can
/// read.
pub fn exposes(path: &Path) -> bool {
    let Ok(path) = std::path::absolute(path) else {
        return false;
    };
    let Some(real) = path.ancestors().find_map(|part| part.canonicalize().ok()) else {
        return false;
    };
    let mut open = FOR_ALL
        .iter()
        .chain(FOR_PROGRAMS)
        .chain(FOR_TOOLS)
        .filter_map(|folder| Path::new(folder).canonicalize().ok());
    open.any(|folder| real.starts_with(folder))
}

/// Those of the system's files that this machine has, opened once.
pub struct SystemFiles {
    for_all: Vec<File>,
    for_programs: Vec<File>,
    for_tools: Vec<File>,
    null: Option<File>,
}

impl SystemFiles {
    pub fn open() -> Self {
        let all = |paths: &[&str]| -> Vec<_> {
            paths.iter().filter_map(|path| handle(path).ok()).collect()
        };
        Self {
            for_all: all(FOR_ALL),
            for_programs: all(FOR_PROGRAMS),
            for_tools: all(FOR_TOOLS).into_iter().chain(cmake_modules()).collect(),
            null: handle("/dev/null").ok(),
        }
    }

    pub fn ruleset(&self, job: &Job, program: &Path, version: u8) -> io::Result<RulesetCreated> {
        let mut ruleset = empty_ruleset(version)?;
        let for_kind = if job.kind.is_tool() {
            &self.for_tools
        } else {
            &self.for_programs
        };
        // A path that is not there has nothing to be read.
        let given: Vec<_> = (job.readable.iter().map(|path| &**path))
            .chain(REPLACED.map(Path::new))
            .filter_map(|path| handle(path).ok())
            .collect();
        for file in self
            .for_all
            .iter()
            .chain(for_kind)
            .chain(&given)
            .chain([&handle(program)?])
        {
            allow(&mut ruleset, file, READ)?;
        }
        if let Some(null) = &self.null {
            allow(&mut ruleset, null, writing(version))?;
        }
        let links = match job.kind.is_tool() {
            true => AccessFs::MakeSym.into(),
            false => BitFlags::empty(),
        };
        allow(&mut ruleset, handle(&job.folder)?, writing(version) | links)?;
        Ok(ruleset)
    }
}

/// Their folder is named after the version.
fn cmake_modules() -> impl Iterator<Item = File> {
    let shared = ["/usr/share", "/usr/local/share"]
        .into_iter()
        .flat_map(std::fs::read_dir);
    let entries = shared.flatten().flatten();
    let modules = entries.filter(|it| it.file_name().to_string_lossy().starts_with("cmake"));
    modules.filter_map(|it| handle(it.path()).ok())
}

/// A ruleset that forbids all that this version of Landlock can.
pub fn empty_ruleset(version: u8) -> io::Result<RulesetCreated> {
    let mut ruleset = Ruleset::default()
        .handle_access(handled(version))
        .map_err(io::Error::other)?;
    if version >= SCOPES_SIGNALS {
        ruleset = ruleset.scope(Scope::Signal).map_err(io::Error::other)?;
    }
    ruleset.create().map_err(io::Error::other)
}

fn handled(version: u8) -> BitFlags<AccessFs> {
    AccessFs::from_all(ABI::from(i32::from(version)))
}

fn writing(version: u8) -> BitFlags<AccessFs> {
    WRITE & handled(version)
}

/// Runs in the child, which alone sees its `/proc/self` and its `private` folders.
pub fn restrict_self(
    ruleset: &RulesetCreated,
    version: u8,
    kind: JobKind,
    private: &[&str],
) -> io::Result<()> {
    let mut ruleset = ruleset.try_clone()?;
    if kind.options().sanitized {
        allow(&mut ruleset, handle("/proc/self")?, READ)?;
    }
    if kind == JobKind::Command {
        allow(&mut ruleset, handle("/proc")?, READ)?;
    }
    for folder in private {
        allow(&mut ruleset, handle(folder)?, writing(version))?;
    }
    match ruleset.restrict_self().map_err(io::Error::other)?.ruleset {
        RulesetStatus::NotEnforced => Err(io::Error::other("the kernel did not apply Landlock")),
        _ => Ok(()),
    }
}

fn allow(
    ruleset: &mut RulesetCreated,
    file: impl AsFd,
    access: BitFlags<AccessFs>,
) -> io::Result<()> {
    ruleset
        .add_rule(PathBeneath::new(file, access))
        .map(drop)
        .map_err(io::Error::other)
}

/// Names a file without opening it for reading.
pub fn handle(path: impl AsRef<Path>) -> io::Result<File> {
    File::options()
        .read(true)
        .custom_flags(libc::O_PATH)
        .open(path)
}
