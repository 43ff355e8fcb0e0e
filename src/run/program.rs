//! One program: its build and its runs, from the store where it has them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};

use super::blame::ensure_run_was_fair;
use super::case_folder::{case_folder, written_files};
use super::command::Project;
use super::executables::{Executable, Executables};
use super::harness::select_test;
use super::twins::image_of;
use super::{Repeat, Runner, Tool};
use crate::build::{BuildPlan, Cache, LEAK_REPORT, Variant};
use crate::c::harness::report;
use crate::c::recorder::{LOG, LOG_SIZE};
use crate::c::sanitizer;
use crate::c::shim::{Conditions, read_trace};
use crate::c::symbols::Requirements;
use crate::error::{Error, IoContext, Result};
use crate::model::{Build, Digest, Ending, Input, Limits, Location, NamedFile, Refusal, Run};
use crate::rubric::BuildRules;
use crate::sandbox::scratch::written_file;
use crate::sandbox::{Job, JobKind, PROGRAM_NAME, ProgramOptions};

/// How much is kept of output that did not end by itself. The rest would depend on timing, and fill
/// the disk.
const KEPT_OF_ENDLESS_OUTPUT: usize = 64 << 10;
const LONGEST_REPORT: u64 = 64 << 10;
pub const KEPT_OF_STDERR: usize = 4 << 10;

#[derive(Serialize, Deserialize)]
struct CacheEntry {
    build: Build,
    plan: Option<BuildPlan>,
    runs: BTreeMap<Digest, Arc<Run>>,
}

pub struct Program<'a> {
    pub runner: &'a Runner,
    /// Its own files, without the provided ones.
    pub sources: &'a [NamedFile],
    /// Its key in the cache.
    pub digest: Digest,
    /// For all that is found out about it.
    pub cache: Cache,
    pub build: Build,
    pub executables: Executables<'a>,
    runs: Mutex<Runs>,
    /// By executable.
    images: Mutex<BTreeMap<PathBuf, Option<Digest>>>,
}

struct Runs {
    by_key: BTreeMap<Digest, Arc<Run>>,
    unsaved: bool,
}

impl<'a> Program<'a> {
    /// Built as the rubric says.
    pub fn new(runner: &'a Runner, sources: &'a [NamedFile]) -> Result<Self> {
        Self::build(
            runner,
            &runner.toolchain.rules,
            sources,
            Variant::Plain,
            None,
        )
    }

    /// With warnings left as warnings.
    pub fn lenient(runner: &'a Runner, sources: &'a [NamedFile]) -> Result<Self> {
        Self::build(
            runner,
            &runner.toolchain.rules,
            sources,
            Variant::Lenient,
            None,
        )
    }

    /// Without the lab's flags, provided files, command and harnesses.
    pub fn bare(runner: &'a Runner, sources: &'a [NamedFile]) -> Result<Self> {
        Self::build(runner, &runner.bare_rules, sources, Variant::Plain, None)
    }

    /// The same plan, built another way. Fails with [`Error::CannotLook`] if it cannot be.
    pub fn rebuilt(&self, variant: Variant) -> Result<Self> {
        self.rebuilt_from(self.sources, variant)
    }

    /// Likewise, with other text in its files.
    pub fn rebuilt_from(&self, sources: &'a [NamedFile], variant: Variant) -> Result<Self> {
        let plan = Some(self.plan()?.clone());
        let rebuilt = Self::build(self.runner, self.executables.rules, sources, variant, plan)?;
        match rebuilt.build.succeeded {
            true => Ok(rebuilt),
            false => Err(not_rebuilt(&rebuilt.build.log)),
        }
    }

    fn build(
        runner: &'a Runner,
        rules: &'a BuildRules,
        sources: &'a [NamedFile],
        variant: Variant,
        plan: Option<BuildPlan>,
    ) -> Result<Self> {
        let mut executables = Executables::new(&runner.toolchain, rules, sources, variant, plan);
        let digest = executables.cache_key();
        let cache = runner.cache.of(sources);
        let cached = cache.get::<CacheEntry>(digest);
        let unsaved = cached.is_none();
        let (build, by_key) = match cached {
            Some(entry) => {
                executables.plan = entry.plan;
                (entry.build, entry.runs)
            }
            None => (executables.build()?, BTreeMap::new()),
        };
        Ok(Self {
            runner,
            sources,
            digest,
            cache,
            build,
            executables,
            runs: Mutex::new(Runs { by_key, unsaved }),
            images: Mutex::default(),
        })
    }

    /// Fails for a program of the TA's that does not build. `role` says what it is for.
    pub fn of_staff(built: Result<Self>, role: &str, path: &str) -> Result<Self> {
        let fails = |why: &str| format!("the {role} {path} does not build:\n{why}");
        let program = built.map_err(|error| match error {
            Error::Grader(why) => Error::Grader(fails(&why)),
            other => other,
        })?;
        if !program.build.succeeded {
            let log = crate::text::escape_lines(&program.build.log);
            return Err(Error::input(fails(&log)));
        }
        program.save()?;
        Ok(program)
    }

    pub fn plan(&self) -> Result<&BuildPlan> {
        self.executables.plan()
    }

    /// Its sources, without its copies of provided files.
    pub fn own(&self) -> &[NamedFile] {
        &self.executables.own
    }

    /// Whether its own files may have an array or a block, to step outside of.
    pub fn has_arrays(&self) -> bool {
        let mut files = self.own().iter();
        files.any(|it| it.mentions("[") || it.mentions("alloc"))
    }

    /// What the compiler suggests for its first error.
    pub fn suggested_fix(&self, error: &Location) -> Result<Option<(Range<usize>, String)>> {
        self.runner
            .toolchain
            .suggested_fix(self.plan()?, &self.executables.files(), error)
    }

    pub fn run(&self, input: &Input, limits: Limits, repeat: Repeat) -> Result<Arc<Run>> {
        let Runner { rules, may_run, .. } = self.runner;
        let key = Digest::of(&(
            input,
            limits,
            repeat,
            (&rules.writes, &rules.program),
            may_run,
            self.runner.compares_stderr,
            self.partner(input).map(|it| it.digest),
        ));
        if let Some(run) = self.runs().by_key.get(&key) {
            return Ok(run.clone());
        }
        // A refusal may be the machine's passing fault, so it is never stored.
        let is_lasting = |run: &Run| run.trace.refusals.is_empty();
        let image = self.image_for(input)?;
        let run = Arc::new(self.runner.twins.get_or_make(
            image.map(|it| Digest::of(&(it, key, self.executables.variant))),
            || self.runner.fairly(|| self.attempt(input, limits, repeat)),
            is_lasting,
        )?);
        if !is_lasting(&run) {
            return Ok(run);
        }
        let mut runs = self.runs();
        runs.by_key.insert(key, run.clone());
        runs.unsaved = true;
        Ok(run)
    }

    /// Stores the build and the runs so far.
    pub fn save(&self) -> Result<()> {
        let mut runs = self.runs();
        if std::mem::take(&mut runs.unsaved) {
            self.cache.put(
                self.digest,
                &CacheEntry {
                    build: self.build.clone(),
                    plan: self.executables.plan.clone(),
                    runs: runs.by_key.clone(),
                },
            )?;
        }
        Ok(())
    }

    /// How to start the program in `folder`.
    pub fn job(
        &self,
        folder: &Path,
        args: &[String],
        limits: Limits,
        repeat: Repeat,
    ) -> Result<Job> {
        let conditions = repeat.conditions(self.executables.variant, limits);
        self.job_of(self.executables.whole()?, folder, args, limits, conditions)
    }

    fn job_of(
        &self,
        program: PathBuf,
        folder: &Path,
        args: &[String],
        mut limits: Limits,
        conditions: Conditions,
    ) -> Result<Job> {
        let needs = match limits.processes {
            1 => Requirements::default(),
            _ => Requirements::of(&program),
        };
        let may_run = &self.runner.may_run;
        // A program may start itself by its argv[0]. A shell's `ls` must not show that name.
        let may_start_itself = conditions.unpinned || (needs.starts_programs && may_run.is_empty());
        let own_name = folder.join(PROGRAM_NAME);
        if may_start_itself && !own_name.exists() {
            symlink(&program, &own_name).writing(&own_name)?;
        }
        let mut env = Conditions {
            forks: limits.processes > 1,
            real_clock: needs.real_clock,
            mutes_stderr: self.executables.variant.reports_faults(),
            ..conditions
        }
        .environment();
        let sanitized = self.executables.are_sanitized();
        if sanitized {
            env.extend(sanitizer::environment());
            if !self.executables.variant.reports_faults() {
                limits = sanitizer::with_overhead(limits);
            }
        }
        let readable = [self.runner.toolchain.compiler.installation(), may_run].concat();
        Ok(Job {
            called: None,
            program,
            args: args.iter().map(Into::into).collect(),
            env,
            folder: folder.to_owned(),
            readable,
            limits,
            kind: JobKind::Program(ProgramOptions {
                sanitized,
                private: conditions.unpinned || needs.shared_objects || !may_run.is_empty(),
                observed: conditions.observed,
            }),
        })
    }

    /// The provided files that it finds in its folder.
    pub fn data_files(&self) -> impl Iterator<Item = &NamedFile> {
        let provided = self.executables.rules.provided.iter();
        provided.filter(|file| !file.is_code())
    }

    fn attempt(&self, input: &Input, limits: Limits, repeat: Repeat) -> Result<Option<Run>> {
        let executable = match self.executables.for_input(input)? {
            Executable::At(path) => path,
            Executable::Lacking(errors)
                if !matches!(
                    self.executables.variant,
                    Variant::Plain | Variant::Lenient | Variant::LightlyFilled
                ) =>
            {
                return Err(not_rebuilt(&errors));
            }
            Executable::Lacking(errors) => return Ok(Some(Run::without_executable(errors))),
        };
        if let Some(command) = &input.command {
            let project = Project {
                runner: self.runner,
                own: self.own(),
                built: self.executables.products()?,
                executable: &executable,
                variant: self.executables.variant,
                is_sanitized: self.executables.are_sanitized(),
                env: Conditions {
                    forks: limits.processes > 1,
                    real_clock: Requirements::of(&executable).real_clock,
                    mutes_stderr: self.executables.variant.reports_faults(),
                    ..repeat.conditions(self.executables.variant, limits)
                }
                .environment(),
            };
            return project.run(command, input, limits);
        }
        let for_program = input.files.iter().filter(|_| self.partner(input).is_none());
        let given: Vec<_> = self.data_files().chain(for_program).collect();
        let folder = case_folder(self.runner, &given, input)?;
        let mut job = self.job_of(
            executable,
            &folder,
            &input.args,
            limits,
            match self.partner(input) {
                Some(_) => repeat
                    .conditions(self.executables.variant, limits)
                    .in_conversation(),
                None => repeat.conditions(self.executables.variant, limits),
            },
        )?;
        job.called.clone_from(&input.called);
        let variant = self.executables.variant;
        // Only on Linux is there an addr2line to name them.
        let is_nameless = matches!(variant, Variant::Sanitized | Variant::RecordedToFault)
            && cfg!(target_os = "linux");
        job.env.extend(is_nameless.then(sanitizer::without_names));
        let harness = self.executables.harness(input);
        select_test(&mut job, harness, input);
        let Some((mut finished, conversation)) =
            self.runner.carry_out(&job, input, self.partner(input))?
        else {
            return Ok(None);
        };
        ensure_run_was_fair(&self.runner.scratch, &self.runner.rules, &job, &finished)?;
        if finished.was_short_of_room && repeat != Repeat::Observed {
            self.attempt(input, limits, Repeat::Observed)?;
        }
        // The shim's word that the program would read for ever.
        if finished.ending == Ending::Signalled(libc::SIGXCPU) {
            finished.ending = Ending::CpuLimit;
        }
        if finished.ending == Ending::OutputLimit {
            finished.stdout.truncate(KEPT_OF_ENDLESS_OUTPUT);
        }
        let framework = harness.and_then(|it| it.framework());
        let by_framework =
            framework.and_then(|it| it.report(finished.ending, &finished.stdout, &finished.stderr));
        if !self.executables.variant.reports_faults() && !self.runner.compares_stderr {
            finished.stderr.truncate(KEPT_OF_STDERR);
        }
        if is_nameless && variant == Variant::Sanitized {
            let addresses = sanitizer::own_addresses(&finished.stderr);
            // The fault stands without its line.
            let places = self.runner.toolchain.places(&job.program, 0, addresses);
            finished.stderr = sanitizer::with_places(&finished.stderr, &places.unwrap_or_default());
        }
        // A program keeps its runs, and one that floods would otherwise hold a megabyte for each.
        finished.stdout.shrink_to_fit();
        finished.stderr.shrink_to_fit();
        let mut trace = read_trace(&finished.trace_page);
        trace.keep_reads_within(finished.stdout.len(), input.stdin.len());
        trace.refusals = finished.observation.unwrap_or_default().refusals;
        // Frameworks look there for a debugger.
        trace
            .refusals
            .retain(|it| framework.is_none() || *it != Refusal::Path("/proc/self/status".into()));
        let mut files = written_files(self.runner, &folder, &given, limits.output);
        files.extend(match self.executables.variant {
            Variant::LeakChecked => written_file(&folder, LEAK_REPORT, LONGEST_REPORT),
            Variant::Recorded | Variant::RecordedToFault => written_file(&folder, LOG, LOG_SIZE),
            _ => None,
        });
        let has_harnesses = !self.runner.toolchain.rules.harnesses.is_empty();
        let report = has_harnesses.then(|| written_file(&folder, report::REPORT, LONGEST_REPORT));
        let test = match report.flatten() {
            Some(report) => report::read_report(&report.bytes, harness),
            None => by_framework,
        };
        Ok(Some(Run {
            ending: finished.ending,
            stdout: finished.stdout,
            stderr: finished.stderr,
            files,
            test,
            trace,
            conversation,
        }))
    }

    /// `None` where more than the code decides a run: a command sees the sources, and a check's
    /// report names their lines.
    fn image_for(&self, input: &Input) -> Result<Option<Digest>> {
        let Executables { variant, .. } = self.executables;
        let is_checked = self.executables.are_sanitized() || variant == Variant::LeakChecked;
        if !self.is_labs() || input.command.is_some() || is_checked {
            return Ok(None);
        }
        let Executable::At(path) = self.executables.for_input(input)? else {
            return Ok(None);
        };
        let mut images = self.images.lock();
        Ok(*images.entry(path).or_insert_with_key(|it| image_of(it)))
    }

    /// Whether it is built by the lab's rules, and is no helper or trial program.
    fn is_labs(&self) -> bool {
        std::ptr::eq(self.executables.rules, &self.runner.toolchain.rules)
    }

    /// The validator that it talks with.
    fn partner(&self, input: &Input) -> Option<&Tool> {
        let talks = self.runner.is_interactive
            && self.is_labs()
            && !input.is_self_judged()
            && input.command.is_none();
        self.runner.checker.as_ref().filter(|_| talks)
    }

    fn runs(&self) -> MutexGuard<'_, Runs> {
        self.runs.lock()
    }
}

fn not_rebuilt(log: &str) -> Error {
    Error::cannot_look(format!("it does not build that way: {}", log.trim()))
}
