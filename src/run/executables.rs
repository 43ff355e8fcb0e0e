//! What one program's sources are built into. A lab with harnesses has an executable for each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use parking_lot::Mutex;
use regex::bytes::regex;

use super::blame::build_fairly;
use super::harness::{HarnessBuild, Linked};
use crate::build::{BuildPlan, EXECUTABLE, Toolchain, Unit, Variant};
use crate::c::harness::HarnessFile;
use crate::c::unset::{UnsetRisk, unset_risk};
use crate::error::{Error, Result};
use crate::model::{Build, Digest, Input, NamedFile, is_build_file};
use crate::rubric::BuildRules;
use crate::sandbox::scratch::Folder;

/// Each is built when a run first needs it. A `Program` has one of these.
pub struct Executables<'a> {
    toolchain: &'a Toolchain,
    pub rules: &'a BuildRules,
    /// Without the student's copies of provided files.
    pub own: Vec<NamedFile>,
    pub variant: Variant,
    /// `None` until the lab's command has run, and if that went around our compilers.
    pub plan: Option<BuildPlan>,
    runs_command: bool,
    unset_risk: OnceLock<UnsetRisk>,
    folder: OnceLock<Result<Folder>>,
    /// Where a variant's lab has a command: what that builds besides the program.
    products: OnceLock<Result<Folder>>,
    /// By the name of the harness.
    linked: Mutex<BTreeMap<Option<String>, Linked>>,
}

/// What a case is run with.
pub enum Executable {
    At(PathBuf),
    /// The case's harness does not compile with these sources, for this reason.
    Lacking(String),
}

impl<'a> Executables<'a> {
    /// Without a `plan` it is a first build, made as the rules say.
    pub fn new(
        toolchain: &'a Toolchain,
        rules: &'a BuildRules,
        sources: &[NamedFile],
        variant: Variant,
        plan: Option<BuildPlan>,
    ) -> Self {
        let mut own = sources.to_vec();
        own.retain(|file| NamedFile::find(&rules.provided, &file.name).is_none());
        let direct = || BuildPlan::direct(rules, &[&own[..], &rules.provided].concat());
        let plan = plan.or_else(|| rules.command.is_none().then(direct));
        Self {
            toolchain,
            rules,
            own,
            variant,
            runs_command: plan.is_none(),
            plan,
            unset_risk: OnceLock::new(),
            folder: OnceLock::new(),
            products: OnceLock::new(),
            linked: Mutex::default(),
        }
    }

    /// Changes when the compiler, the flags, a harness or any source changes.
    pub fn cache_key(&self) -> Digest {
        let rules = self.rules;
        let how = (
            self.variant,
            &self.plan,
            &rules.command,
            &rules.harnesses,
            rules.has_test_commands,
        );
        Digest::of(&(
            "program",
            self.toolchain.digest,
            how,
            &self.own,
            &rules.provided,
        ))
    }

    /// The student's files, and then the provided ones.
    pub fn files(&self) -> Vec<NamedFile> {
        [&self.own[..], &self.rules.provided].concat()
    }

    pub fn plan(&self) -> Result<&BuildPlan> {
        self.plan.as_ref().ok_or_else(|| {
            let command = self.rules.command.as_ref();
            Error::cannot_look(command.map_or(String::new(), |it| it.why_unplanned()))
        })
    }

    /// The build that is marked, with every warning that the rubric's own flags give.
    pub fn build(&mut self) -> Result<Build> {
        let mut build = self.build_filled()?;
        let has_own_recipe = self.own.iter().any(|file| is_build_file(&file.name));
        let asks_for_warnings = self.rules.flags.iter().any(|flag| flag.starts_with("-W"));
        if let Some(mut plan) = self
            .plan
            .clone()
            .filter(|_| build.succeeded && has_own_recipe && asks_for_warnings)
        {
            // A student's recipe may switch them off, or send them elsewhere.
            for Unit { compile, .. } in &mut plan.units {
                compile.flags.retain(|it| {
                    self.rules.flags.contains(it) || it != "-w" && !it.starts_with("-Wno-")
                });
            }
            let variant = if self.variant == Variant::Plain {
                Variant::Unfilled
            } else {
                self.variant
            };
            return self.toolchain.compile_alone(&plan, &self.files(), variant);
        }
        let hides_warnings = self.variant == Variant::Plain
            && build.succeeded
            && self.unset_risk() == UnsetRisk::Variables;
        if let Some(mut plan) = self.plan.clone().filter(|_| hides_warnings) {
            (plan.units).retain(|it| NamedFile::find(&self.own, &it.source).is_some());
            let unfilled =
                (self.toolchain).compile_alone(&plan, &self.files(), Variant::Unfilled)?;
            if unfilled
                .diagnostics
                .iter()
                .any(|it| it.message.contains("uninitialized") && !build.diagnostics.contains(it))
            {
                build = unfilled;
            }
        }
        Ok(build)
    }

    pub fn unset_risk(&self) -> UnsetRisk {
        *self.unset_risk.get_or_init(|| unset_risk(&self.own))
    }

    /// Where harnesses are linked later, the student's sources are only compiled, so that what they
    /// lack costs only some cases.
    fn build_filled(&mut self) -> Result<Build> {
        if !self.links_whole() {
            let mut plan = self.plan()?.clone();
            let is_judged = matches!(self.variant, Variant::Plain | Variant::Lenient);
            (plan.units).retain(|it| is_judged && NamedFile::find(&self.own, &it.source).is_some());
            let files = self.files();
            let compile = || {
                Ok((
                    self.toolchain.compile_alone(&plan, &files, self.variant)?,
                    (),
                ))
            };
            return Ok(build_fairly(self.toolchain, &files, compile)?.0);
        }
        let (build, (folder, plan)) = self.build_whole()?;
        self.folder = Ok(folder).into();
        self.plan = plan;
        Ok(build)
    }

    pub fn harness(&self, input: &Input) -> Option<&'a HarnessFile> {
        self.rules.harness_named(&input.harness.as_ref()?.file)
    }

    pub fn for_input(&self, input: &Input) -> Result<Executable> {
        let harness = self.harness(input);
        if harness.is_none() && self.links_whole() {
            return self.whole().map(Executable::At);
        }
        let name = harness.map(|harness| harness.file.name.clone());
        let mut linked = self.linked.lock();
        if !linked.contains_key(&name) {
            let build = HarnessBuild {
                plan: self.plan()?,
                own: &self.own,
                provided: &self.rules.provided,
                harness,
            };
            linked.insert(name.clone(), build.link(self.toolchain, self.variant)?);
        }
        Ok(match &linked[&name] {
            Linked::Built(folder) => Executable::At(folder.join(EXECUTABLE)),
            Linked::Failed(errors) => Executable::Lacking(errors.clone()),
        })
    }

    /// The program with its own `main`.
    pub fn whole(&self) -> Result<PathBuf> {
        let folder = self.folder.get_or_init(|| match self.build_whole()? {
            (build, (folder, _)) if build.succeeded => Ok(folder),
            (build, _) => Err(Error::grader(format!(
                "the program built before, and now does not:\n{}",
                build.log
            ))),
        });
        Ok(folder.as_ref().map_err(Clone::clone)?.join(EXECUTABLE))
    }

    /// The folder in which the lab's command has built, if it has one.
    pub fn products(&self) -> Result<Option<&Path>> {
        let Some(command) = &self.rules.command else {
            return Ok(None);
        };
        let kept = match self.runs_command {
            true => self.whole().map(|_| &self.folder)?,
            false => &self.products,
        };
        let folder = kept.get_or_init(|| {
            Ok(self
                .toolchain
                .build_by(command, &self.files(), Variant::Lenient)?
                .1)
        });
        Ok(Some(folder.as_ref().map_err(Clone::clone)?))
    }

    /// Whether they have a sanitizer: ours, or one that the flags or a Makefile ask for.
    pub fn are_sanitized(&self) -> bool {
        let is_planned = self
            .plan
            .as_ref()
            .is_some_and(BuildPlan::asks_for_sanitizer);
        self.variant.reports_faults() || is_planned && self.variant.keeps_sanitizers()
    }

    fn links_whole(&self) -> bool {
        let lacks_main = || {
            !self
                .files()
                .iter()
                .any(|it| it.is_source() && regex!(r"(?-u)\bmain\s*\(").is_match(&it.bytes))
        };
        self.runs_command
            || self.rules.harnesses.is_empty() && !(self.rules.has_test_commands && lacks_main())
    }

    fn build_whole(&self) -> Result<(Build, (Folder, Option<BuildPlan>))> {
        let (toolchain, files) = (self.toolchain, self.files());
        build_fairly(toolchain, &files, || {
            if let Some(command) = self.rules.command.as_ref().filter(|_| self.runs_command) {
                let (build, folder, plan) = toolchain.build_by(command, &files, self.variant)?;
                return Ok((build, (folder, plan)));
            }
            let (build, folder) = toolchain.build(self.plan()?, &files, self.variant)?;
            Ok((build, (folder, self.plan.clone())))
        })
    }
}
