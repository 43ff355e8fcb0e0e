//! Carrying out a plan, with the compiler contained like any program.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use regex::regex;

use super::cache::Cache;
use super::capabilities::{CompilerCapabilities, SPECS};
use super::compiler::Compiler;
use super::plan::{BuildPlan, Invocation, Unit, joined, links};
use super::recent::Recent;
use super::variant::{MATHS, Runtime, Variant};
use crate::c::{self, diagnostics};
use crate::error::{Error, Result};
use crate::model::{Build, Digest, Ending, Limits, NamedFile};
use crate::rubric::BuildRules;
use crate::sandbox::scratch::{Folder, Scratch, write_files};
use crate::sandbox::{Job, JobKind, JobOutcome, Sandbox};

/// The name of the built program within its folder. No source can have it.
pub const EXECUTABLE: &str = ".program";

/// gcc takes longer over each error than the last. clang stops by itself.
const ERROR_LIMIT: &str = "-fmax-errors=500";

/// With these the compiler's heap grows in large steps and never shrinks, which is quicker.
const STEADY_HEAP: [(&str, &str); 3] = [
    ("MALLOC_TOP_PAD_", "4194304"),
    ("MALLOC_TRIM_THRESHOLD_", "4194304"),
    ("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"),
];

const OVER_LIMIT: &str = "compiling this program takes more than the limit of";

pub const TOOL_LIMITS: Limits = Limits {
    time: Duration::from_secs(10),
    memory: 1 << 30,
    output: 64 << 20,
    disk: 256 << 20,
    processes: 16,
};

pub struct Toolchain {
    /// The rubric's.
    pub compiler: Arc<Compiler>,
    /// Changes when anything but the source could change a build.
    pub digest: Digest,
    pub rules: BuildRules,
    pub(super) sandbox: Arc<Sandbox>,
    pub scratch: Arc<Scratch>,
    pub cache: Cache,
    /// Holds our objects and headers. Every build may read it.
    pub(super) support: Folder,
    pub(super) objects: [OnceLock<Result<String>>; Runtime::COUNT],
    pub(super) staff_objects: Recent<{ 12 << 20 }, { 4 << 20 }>,
    compilers: Mutex<BTreeMap<PathBuf, Arc<Compiler>>>,
    capabilities: Mutex<BTreeMap<PathBuf, Arc<CompilerCapabilities>>>,
}

impl Toolchain {
    pub fn new(
        rules: &BuildRules,
        sandbox: Arc<Sandbox>,
        scratch: Arc<Scratch>,
        cache: Cache,
    ) -> Result<Self> {
        let compiler = Arc::new(Compiler::find(&rules.compiler)?);
        let own = (
            env!("CARGO_PKG_VERSION"),
            c::RUNTIME_SOURCES,
            sandbox.containment(),
        );
        Ok(Self {
            digest: Digest::of(&(
                own,
                compiler.digest,
                &rules.flags,
                rules.rand,
                rules.seeds_from_clock,
            )),
            compilers: Mutex::new([(rules.compiler.clone(), compiler.clone())].into()),
            compiler,
            rules: rules.clone(),
            support: scratch.folder()?,
            sandbox,
            scratch,
            cache,
            objects: Default::default(),
            staff_objects: Recent::default(),
            capabilities: Mutex::default(),
        })
    }

    /// The flags that give a marked build its meaning. Fails if the compiler cannot build at all.
    pub fn flags(&self) -> Result<Vec<String>> {
        let capabilities = std::thread::scope(|scope| {
            scope.spawn(|| self.object(Runtime::Shim));
            self.capabilities(&self.rules.compiler)
        });
        self.object(Runtime::Shim)?;
        let flags = Variant::Plain.flags(&*capabilities?, &self.rules.flags);
        Ok([flags, vec![MATHS.to_owned()]].concat())
    }

    /// Builds in a fresh folder, which then holds [`EXECUTABLE`] if the build succeeded.
    pub fn build(
        &self,
        plan: &BuildPlan,
        files: &[NamedFile],
        variant: Variant,
    ) -> Result<(Build, Folder)> {
        let folder = self.folder_for(plan, files)?;
        let (first, last) = Runtime::around(variant);
        let mut args = vec![self.object(first)?];
        let mut whole = Build::success();
        for (number, unit) in plan.units.iter().enumerate() {
            let object = format!(".unit-{number}.o");
            if let Some(bytes) = self.staff_object(plan, unit, files, variant)? {
                write_files(&folder, [&NamedFile::new(&object, bytes)])?;
                args.push(object);
            } else if unit.compile == plan.link {
                // It is compiled as the program is linked, and so needs no call of its own.
                // `./` keeps a name that starts with - or @ from acting as an option.
                args.push(format!("./{}", unit.source));
            } else {
                whole.join(self.compile(unit, &folder, files, variant, &["-c", "-o", &object])?);
                args.push(object);
            }
        }
        if whole.succeeded {
            args.extend(self.flags_for(&plan.link, variant)?);
            args.extend(variant.link_flags());
            args.extend(last.map(|last| self.object(last)).transpose()?);
            args.extend(self.header_flags(files)?);
            args.extend(["-pipe", "-o", EXECUTABLE].map(String::from));
            whole.join(self.link(&plan.link.compiler, &args, &folder, files)?);
        }
        Ok((whole, folder))
    }

    /// Linking is half of a build. Where the quick way fails, the usual one has the last word.
    fn link(
        &self,
        compiler: &Path,
        args: &[String],
        folder: &Path,
        files: &[NamedFile],
    ) -> Result<Build> {
        let linker = &self.capabilities(compiler)?.linker;
        let compiler = self.compiler_named(compiler)?;
        let maths = [MATHS.to_owned()];
        let has_maths = files.iter().any(|file| file.mentions("math.h"));
        let quick = [args, linker, if has_maths { &maths } else { &[] }].concat();
        write_files(folder, [&NamedFile::new(SPECS.0, SPECS.1)])?;
        let build = self.invoke(&compiler, folder, &quick)?;
        // Only the compiler names a column.
        let is_of_source = || regex!(r":[0-9]+:[0-9]+: (fatal )?error").is_match(&build.log);
        if build.succeeded || is_of_source() || build.log.contains(OVER_LIMIT) {
            return Ok(build);
        }
        self.invoke(&compiler, folder, &[args, &maths].concat())
    }

    /// Calls the compiler on one unit, without linking.
    pub(super) fn compile(
        &self,
        unit: &Unit,
        folder: &Path,
        files: &[NamedFile],
        variant: Variant,
        more: &[&str],
    ) -> Result<Build> {
        let mut args = self.flags_for(&unit.compile, variant)?;
        args.retain(|flag| !["-l", "-L", "-Wl,"].iter().any(|it| flag.starts_with(it)));
        args.retain(|flag| !self.links_provided(flag));
        args.extend(self.header_flags(files)?);
        args.extend(["-pipe".to_owned(), format!("./{}", unit.source)]);
        args.extend(more.iter().map(ToString::to_string));
        self.invoke(
            &*self.compiler_named(&unit.compile.compiler)?,
            folder,
            &args,
        )
    }

    /// Whether the rubric's flags give this file to the linker.
    pub fn links(&self, file: &NamedFile) -> bool {
        joined(&self.rules.flags)
            .iter()
            .any(|flag| links(flag, file))
    }

    fn links_provided(&self, flag: &str) -> bool {
        self.rules.provided.iter().any(|file| links(flag, file))
    }

    pub(super) fn folder_for(&self, plan: &BuildPlan, files: &[NamedFile]) -> Result<Folder> {
        self.scratch.folder_with(plan.generated.iter().chain(files))
    }

    pub(super) fn flags_for(&self, call: &Invocation, variant: Variant) -> Result<Vec<String>> {
        let mut flags = variant.flags(&*self.capabilities(&call.compiler)?, &call.flags);
        // The others build only what has built before, or need every error to drop a mutant.
        let is_first = matches!(variant, Variant::Plain | Variant::Lenient);
        if is_first && !self.compiler_named(&call.compiler)?.is_clang() {
            flags.insert(0, ERROR_LIMIT.to_owned());
        }
        Ok(flags)
    }

    /// A student's Makefile may have written the name, so only a compiler's is looked up.
    pub(super) fn compiler_named(&self, name: &Path) -> Result<Arc<Compiler>> {
        let mut known = self.compilers.lock();
        if !known.contains_key(name) {
            if !Compiler::is_usual_name(name) {
                return Err(Error::cannot_look(
                    "the build used a compiler that is not known",
                ));
            }
            known.insert(name.to_owned(), Arc::new(Compiler::find(name)?));
        }
        Ok(known[name].clone())
    }

    pub(super) fn capabilities(&self, name: &Path) -> Result<Arc<CompilerCapabilities>> {
        let compiler = self.compiler_named(name)?;
        let mut known = self.capabilities.lock();
        if !known.contains_key(name) {
            let mut flags = joined(&self.rules.flags);
            // What the TA provides may need more than an empty program has.
            flags.retain(|flag| name == self.rules.compiler && !self.links_provided(flag));
            let key = Digest::of(&("capabilities", self.digest, compiler.digest, name));
            let probe = || {
                let source = NamedFile::new("probe.c", "int main(void) { return 0; }\n");
                let specs = NamedFile::new(SPECS.0, SPECS.1);
                let folder = self.scratch.folder_with([&source, &specs])?;
                CompilerCapabilities::probe(&compiler, &flags, &|flags| {
                    let args = [&["probe.c", "-o", "probe"], flags].concat();
                    self.invoke(&compiler, &folder, &args)
                })
            };
            let capabilities = self.cache.get_or_make(key, probe)?;
            known.insert(name.to_owned(), Arc::new(capabilities));
        }
        Ok(known[name].clone())
    }

    pub(super) fn invoke(
        &self,
        compiler: &Compiler,
        folder: &Path,
        args: &[impl AsRef<OsStr>],
    ) -> Result<Build> {
        let mut job = self.job(compiler, folder, args);
        job.env
            .extend(STEADY_HEAP.map(|(name, value)| (name.into(), value.into())));
        self.run_build(&job)
    }

    pub(super) fn job(
        &self,
        compiler: &Compiler,
        folder: &Path,
        args: &[impl AsRef<OsStr>],
    ) -> Job {
        Job {
            called: None,
            program: compiler.path.clone(),
            args: args.iter().map(Into::into).collect(),
            env: Vec::new(),
            folder: folder.to_owned(),
            readable: [compiler.installation(), &[self.support.to_path_buf()]].concat(),
            limits: TOOL_LIMITS,
            kind: JobKind::Tool,
        }
    }

    pub fn run_build(&self, job: &Job) -> Result<Build> {
        let outcome = match self.sandbox.run(job, &[])? {
            JobOutcome::Stalled => self.sandbox.run(job, &[])?,
            finished => finished,
        };
        let JobOutcome::Finished(finished) = outcome else {
            return Err(Error::grader(
                "the machine is too busy to finish a compilation; run the same command again",
            ));
        };
        let hidden = [&*self.support, &*job.folder];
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
        build = Build::default();
        build.fail(format!("{OVER_LIMIT} {exceeded}"));
        Ok(build)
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
