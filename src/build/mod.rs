//! The compiler, contained like any program, and the shim that it links in.

pub mod cache;
pub mod command;
mod compiler;
mod fix_its;
pub mod inputs;
mod kit;
pub mod leaks;
mod partial;
mod probe;
mod trials;
mod variant;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use self::cache::Store;
use self::kit::Kit;
use self::variant::{MATHS, asks_for_sanitizer};
use crate::c::{diagnostics, shim, symbols};
use crate::error::{Error, IoContext, Result};
use crate::model::{Build, Diagnostic, Digest, Ending, Limits, NamedFile, Severity};
use crate::rubric::BuildRules;
use crate::sandbox::scratch::{Folder, Scratch};
use crate::sandbox::{Job, Kind, Outcome, Sandbox};

pub use self::compiler::Compiler;
pub use self::variant::Variant;

/// The name of the built program within its folder. No source can have it.
pub const EXECUTABLE: &str = ".program";

/// The names under which a lab's command finds a compiler of ours, besides the rubric's.
const COMPILERS: [&str; 6] = ["cc", "gcc", "clang", "c++", "g++", "clang++"];
/// As gcc and clang say it.
const LINK_FAILED: [&str; 2] = ["ld returned", "linker command failed"];

pub const TOOL_LIMITS: Limits = Limits {
    time: Duration::from_secs(10),
    memory: 1 << 30,
    output: 64 << 20,
    disk: 256 << 20,
    processes: 16,
};

pub struct Toolchain {
    pub compiler: Compiler,
    /// Of all that can change a build, but the source.
    pub digest: Digest,
    pub rules: BuildRules,
    sandbox: Arc<Sandbox>,
    scratch: Arc<Scratch>,
    store: Store,
    // A regrade that builds nothing makes none of these.
    kit: OnceLock<Result<Kit>>,
    support: OnceLock<Result<Folder>>,
    installation: OnceLock<Vec<PathBuf>>,
    leak_checker: OnceLock<Result<Folder>>,
    /// Each of [`COMPILERS`] that is installed, made ready when it is first asked for.
    others: [OnceLock<Option<Box<Toolchain>>>; COMPILERS.len()],
    trials: OnceLock<Result<Option<Vec<u8>>>>,
}

impl Toolchain {
    pub fn new(
        rules: &BuildRules,
        sandbox: Arc<Sandbox>,
        scratch: Arc<Scratch>,
        store: Store,
    ) -> Result<Self> {
        let compiler = Compiler::find(&rules.compiler)?;
        let own = (
            env!("CARGO_PKG_VERSION"),
            shim::SOURCES,
            sandbox.containment(),
        );
        Ok(Self {
            digest: Digest::of(&(own, compiler.digest, &rules.flags, rules.rand)),
            compiler,
            rules: rules.clone(),
            sandbox,
            scratch,
            store,
            kit: OnceLock::new(),
            support: OnceLock::new(),
            installation: OnceLock::new(),
            leak_checker: OnceLock::new(),
            others: Default::default(),
            trials: OnceLock::new(),
        })
    }

    /// The flags that give a marked build its meaning. Fails if the compiler cannot build at all.
    pub fn flags(&self) -> Result<Vec<String>> {
        self.flags_for(Variant::Plain)
    }

    /// What a built program may need to read, such as the sanitizers' libraries.
    pub fn installation(&self) -> &[PathBuf] {
        self.installation
            .get_or_init(|| self.compiler.installation())
    }

    /// Whether this variant is built with a sanitizer, ours or one in the rubric's flags.
    pub fn sanitizes(&self, variant: Variant) -> bool {
        match variant {
            Variant::Sanitized => true,
            Variant::Tool | Variant::LeakChecked => false,
            _ => self.rules.flags.iter().any(|flag| asks_for_sanitizer(flag)),
        }
    }

    /// Builds in a fresh folder, which then holds [`EXECUTABLE`] if the build succeeded.
    pub fn build(&self, sources: &[NamedFile], variant: Variant) -> Result<(Build, Folder)> {
        if variant == Variant::Tool
            && self.rules.is_cpp
            && let Some(gcc) = self.other_compiler("gcc")
        {
            return gcc.build(sources, variant);
        }
        let shim = self.support()?.join("shim.o").display().to_string();
        // The shim comes first: behind an array of gigabytes, its variables would be out of reach.
        let link_with = |flags: Vec<String>| {
            self.compile(
                Some(shim.clone()),
                sources,
                [flags, vec!["-o".to_owned(), EXECUTABLE.to_owned()]].concat(),
            )
        };
        let mut flags = self.flags_for(variant)?;
        flags.extend(self.leak_checker_for(variant)?);
        if self.sanitizes(variant) {
            return link_with(flags);
        }
        // Linking is half of a build. Where the quick way fails, the usual one has the last word.
        let has_maths = sources.iter().any(|file| file.mentions("math.h"));
        let quick = flags
            .iter()
            .filter(|flag| has_maths || *flag != MATHS)
            .chain(&self.kit()?.linker);
        match link_with(quick.cloned().collect())? {
            (build, _)
                if !build.succeeded && LINK_FAILED.iter().any(|sign| build.log.contains(sign)) =>
            {
                link_with(flags)
            }
            built => Ok(built),
        }
    }

    /// The library functions that the sources call, by the symbols that they leave undefined.
    pub fn functions_used(
        &self,
        sources: &[NamedFile],
        headers: &[NamedFile],
    ) -> Result<BTreeSet<String>> {
        // Without these the compiler swaps one function for another, or works a call out by itself.
        let literal = [
            "-O0",
            "-fno-builtin",
            "-fno-lto",
            "-fno-sanitize=all",
            "-w",
            "-D__NO_CTYPE",
            "-r",
            "-nostdlib",
            "-o",
            EXECUTABLE,
        ];
        let flags = self
            .flags_for(Variant::Lenient)?
            .into_iter()
            .filter(|flag| !flag.starts_with("-l"));
        let flags = flags.chain(symbols::renaming_flags());
        let (build, folder) = self.compile(
            None,
            &[sources, headers].concat(),
            flags.chain(literal.map(String::from)).collect(),
        )?;
        let object = fs::read(folder.join(EXECUTABLE))
            .ok()
            .filter(|_| build.succeeded);
        object
            .and_then(|object| symbols::undefined(&object))
            .ok_or_else(|| {
                Error::grader(format!(
                    "the functions that the program uses cannot be listed\n{}",
                    build.log
                ))
            })
    }

    fn flags_for(&self, variant: Variant) -> Result<Vec<String>> {
        Ok(variant.flags(self.kit()?, &self.rules.flags))
    }

    fn compile(
        &self,
        object: Option<String>,
        files: &[NamedFile],
        flags: Vec<String>,
    ) -> Result<(Build, Folder)> {
        let folder = self.scratch.folder_with(files)?;
        let inputs = inputs::sources(files, &self.rules);
        let mut args: Vec<_> = object.into_iter().chain(inputs).chain(flags).collect();
        args.extend(["-pipe", "-I."].map(String::from));
        args.extend(inputs::header_folders(&self.rules.provided));
        if self.rules.rand.is_some() && !shim::draws_only_from_random(files) {
            args.extend([
                "-isystem".to_owned(),
                self.support()?.join("include").display().to_string(),
            ]);
        }
        let build = self.invoke(&folder, &args)?;
        Ok((build, folder))
    }

    fn invoke(&self, folder: &Path, args: &[String]) -> Result<Build> {
        self.run_build(&self.compiler_job(folder, args))
    }

    /// The folders made so far that hold objects and headers of ours.
    fn own_folders(&self) -> impl Iterator<Item = &Path> {
        let folders = [&self.support, &self.leak_checker].into_iter();
        folders.filter_map(|folder| folder.get()?.as_deref().ok())
    }

    fn compiler_job(&self, folder: &Path, args: &[String]) -> Job {
        let mut readable = self.installation().to_vec();
        readable.extend(self.own_folders().map(Path::to_owned));
        Job {
            program: self.compiler.path.clone(),
            args: args.iter().map(Into::into).collect(),
            env: Vec::new(),
            folder: folder.to_owned(),
            readable,
            limits: TOOL_LIMITS,
            kind: Kind::Tool,
        }
    }

    fn run_build(&self, job: &Job) -> Result<Build> {
        let outcome = match self.sandbox.run(job, &[])? {
            Outcome::Stalled => self.sandbox.run(job, &[])?,
            finished => finished,
        };
        let Outcome::Finished(finished) = outcome else {
            return Err(Error::grader(
                "the machine is too busy to finish a compilation; run the same command again",
            ));
        };
        let hidden = Vec::from_iter(self.own_folders().chain([&*job.folder]));
        let mut build = diagnostics::read(
            &finished.stderr,
            finished.ending == Ending::Exited(0),
            &hidden,
        );
        if build.succeeded {
            return Ok(build);
        }
        self.scratch.ensure_room()?;
        let exceeded = match finished.ending {
            Ending::Exited(_) if !compiler_broke(&build) => return Ok(build),
            Ending::Exited(_) | Ending::Signalled(_) => {
                return Err(Error::grader(format!(
                    "the compiler itself failed:\n{}",
                    build.log.trim_end()
                )));
            }
            Ending::CpuLimit | Ending::Asleep => format!("{} seconds", TOOL_LIMITS.time.as_secs()),
            Ending::MemoryLimit => format!("{} MB of memory", TOOL_LIMITS.memory >> 20),
            Ending::OutputLimit | Ending::DiskLimit | Ending::ProcessLimit => {
                format!("{} MB of files", TOOL_LIMITS.disk >> 20)
            }
        };
        let message = format!("compiling this program takes more than the limit of {exceeded}");
        build.log = format!("error: {message}\n");
        build.diagnostics = vec![Diagnostic {
            severity: Severity::Error,
            location: None,
            message,
        }];
        Ok(build)
    }

    fn kit(&self) -> Result<&Kit> {
        let kit = self.kit.get_or_init(|| {
            self.store
                .get_or_make(Digest::of(&("kit", self.digest)), || self.make_kit())
        });
        kit.as_ref().map_err(Clone::clone)
    }

    /// A folder with the shim's object and header, which every build may read.
    fn support(&self) -> Result<&Folder> {
        let support = self.support.get_or_init(|| {
            let folder = self.scratch.folder()?;
            let include = folder.join("include");
            fs::write(folder.join("shim.o"), &self.kit()?.shim)
                .and_then(|()| fs::create_dir(&include))
                .writing(&folder)?;
            if let Some(rand) = self.rules.rand {
                for header in ["stdlib.h", "cstdlib"] {
                    let wrapper = shim::stdlib_wrapper(rand).replace("stdlib.h", header);
                    fs::write(include.join(header), wrapper).writing(&include)?;
                }
            }
            Ok(folder)
        });
        support.as_ref().map_err(Clone::clone)
    }
}

/// Whether a build failed for a reason that is not the source's.
fn compiler_broke(build: &Build) -> bool {
    let signs = [
        "internal compiler error",
        "signal terminated program",
        "terminated with signal",
        "cannot execute",
        "Text file busy",
        "No space left on device",
        "Disk quota exceeded",
    ];
    // A line that quotes the source is indented.
    let mut own_words = build
        .log
        .lines()
        .filter(|line| !line.starts_with(' ') && !line.contains("#error"));
    build.log.is_empty() || own_words.any(|line| signs.iter().any(|sign| line.contains(sign)))
}
