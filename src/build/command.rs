//! Building with the lab's own command, such as `make`. It finds scripts in place of the compilers,
//! which log each call and add the shim and our flags to it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use itertools::Itertools;
use regex::bytes::Regex;
use walkdir::WalkDir;

use super::calls::Calls;
use super::compiler::USUAL_NAMES;
use super::plan::{BuildPlan, Invocation};
use super::toolchain::{EXECUTABLE, Toolchain};
use super::variant::{MATHS, Runtime, Variant};
use crate::c::diagnostics::BAD_RECIPE;
use crate::c::includes::{include_others, included_names};
use crate::error::{Error, IoContext, Result};
use crate::model::{Build, Location, NamedFile, Severity, base_name, is_build_file};
use crate::rubric::BuildCommand;
use crate::sandbox::scratch::{Folder, left_in, written_file};
use crate::sandbox::{Job, SYSTEM_PATH};
use crate::text::escape_lines;

/// With one of these a compiler makes no program.
const NOT_LINKING: &str = "-c|-S|-E|-M|-MM|-r|-shared|-fsyntax-only|-v|--version|-dump*|-print-*";

/// How `make` passes on a shell's word that a command does not exist.
const TOOL_NOT_FOUND: &str = "] Error 127";

const LOG: &str = ".labgrade-calls";
const LARGEST_FILE: u64 = 16 << 20;

static COMPILER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(
        r"(?-u)(?:/usr(?:/local)?/bin/|\B/bin/|\b)(?<name>{USUAL_NAMES})"
    ))
    .expect("the expression is valid")
});

impl Toolchain {
    /// As [`Toolchain::build`]. There is no plan if the command went around our scripts.
    pub fn build_by(
        &self,
        command: &BuildCommand,
        files: &[NamedFile],
        variant: Variant,
    ) -> Result<(Build, Folder, Option<BuildPlan>)> {
        let bare = with_bare_compilers(files);
        let folder = self.scratch.folder_with(files.iter().chain(&bare))?;
        let mut job = self.job(&self.compiler, &folder, &command.args);
        job.program = command.name.clone().into();
        let _scripts = self.stand_in_for_compilers(&mut job, files, variant)?;

        let mut build = self.run_build(&job)?;
        let plan = plan_of(command, files, &folder, &build);
        if build.succeeded {
            take_program(command, &folder, &mut build)?;
        }
        // A library of its own would be found only from this folder, so its code is linked in.
        if let Some(plan) = plan
            .as_ref()
            .filter(|_| build.succeeded && has_shared_library(&folder))
        {
            let (whole, other) = self.build(plan, files, Variant::Lenient)?;
            if whole.succeeded {
                link_as_executable(&other.join(EXECUTABLE), &folder)?;
            }
        }
        if !build.succeeded && !self.may_be_fault_of_program(files, &build) {
            return Err(Error::grader(format!(
                "`{command}` fails, and the program does not seem to be the cause:\n{}",
                escape_lines(build.log.trim_end())
            )));
        }
        if build.succeeded && plan.is_none() && self.rules.rand.is_some() {
            let why = command.why_unplanned();
            return Err(Error::grader(format!("rand() cannot be pinned: {why}")));
        }
        Ok((build, folder, plan))
    }

    /// Puts the scripts on a job's `PATH`, and finds its program. They last as long as the folder.
    pub fn stand_in_for_compilers(
        &self,
        job: &mut Job,
        files: &[NamedFile],
        variant: Variant,
    ) -> Result<Folder> {
        let words = job.args.iter().map(|it| it.to_string_lossy());
        let line = words.chain([job.program.to_string_lossy()]).join(" ");
        let mut scripts = Vec::new();
        for (name, meant) in self.compilers_named(&line, files) {
            if let Ok(compiler) = self.compiler_named(&meant) {
                job.readable.extend_from_slice(compiler.installation());
                let bytes = self
                    .script(meant, &job.folder, files, variant)?
                    .into_bytes();
                scripts.push(NamedFile { name, bytes });
            }
        }
        let scripts = self.scratch.folder_with(&scripts)?;
        let search = format!("{}:{SYSTEM_PATH}", scripts.display());
        job.program = locate(&job.program.to_string_lossy(), &job.folder, &search)?;
        job.readable
            .extend([scripts.to_path_buf(), self.support.to_path_buf()]);
        job.env.push(("PATH".to_owned(), search));
        Ok(scripts)
    }

    /// Under the lab's own recipe, only what the compiler or the linker says of the code is.
    fn may_be_fault_of_program(&self, files: &[NamedFile], build: &Build) -> bool {
        let mut recipes = files.iter().filter(|file| is_recipe(file));
        if recipes.any(|file| !self.rules.supplies(&file.name)) {
            return !build.log.contains(TOOL_NOT_FOUND);
        }
        // A provided source that takes in nothing of the student's fails by itself.
        let provided = &self.rules.provided;
        let place = build
            .errors()
            .next()
            .and_then(|error| error.location.as_ref());
        let is_in_ours = |at: &Location| {
            provided
                .iter()
                .any(|it| it.is_source() && it.name == at.file)
        };
        let own = files.iter().filter(|file| !self.rules.supplies(&file.name));
        let (taken_in, by_own) = (included_names(provided.iter()), included_names(own.clone()));
        if place.is_some_and(|at| is_in_ours(at) && !by_own.contains(base_name(&at.file)))
            && !include_others(provided)
            && !own
                .into_iter()
                .any(|file| taken_in.contains(file.base_name()))
            && !build.log.contains("undefined reference")
            && !build.log.contains("multiple definition")
        {
            return false;
        }
        let signs = ["undefined ", "multiple definition", "more than the limit"];
        build.diagnostics.iter().any(|said| {
            let is_of_code = signs.iter().any(|sign| said.message.contains(sign));
            let is_in_source = said.location.is_some() && said.message != BAD_RECIPE;
            said.severity == Severity::Error && (is_in_source || is_of_code)
        })
    }

    /// Each name that the command may call, with the compiler that it stands for. The rubric's
    /// stands for `make`'s default. Any other takes time to prepare, so it has to be named.
    fn compilers_named(&self, line: &str, files: &[NamedFile]) -> Vec<(String, PathBuf)> {
        let own = &self.rules.compiler;
        let own_name = own.file_name().unwrap_or_default().to_string_lossy();
        let defaults: &[&str] = match self.compiler.is_for_cpp() {
            true => &["g++", "c++"],
            false => &["cc"],
        };
        let texts = files
            .iter()
            .filter(|file| is_recipe(file))
            .map(|file| &file.bytes[..]);
        let named = (texts.chain([line.as_bytes(), b"cc"]))
            .flat_map(|text| COMPILER.captures_iter(text))
            .map(|found| String::from_utf8_lossy(&found["name"]).into_owned());
        (defaults.iter().copied().chain([&*own_name]))
            .map(|name| (name.to_owned(), own.clone()))
            .chain(named.map(|name| (name.clone(), name.into())))
            .unique_by(|(name, _)| name.clone())
            .collect()
    }

    /// What the command gives comes after our defaults, and so may overrule them.
    fn script(
        &self,
        compiler: PathBuf,
        folder: &Path,
        files: &[NamedFile],
        variant: Variant,
    ) -> Result<String> {
        let logged = quoted(&[compiler.display().to_string()])?;
        let log = quoted(&[folder.join(LOG).display().to_string()])?;
        let path = self.compiler_named(&compiler)?.path.display().to_string();
        let bare = Invocation {
            compiler,
            flags: Vec::new(),
        };
        let before = [
            vec![path],
            self.flags_for(&bare, variant)?,
            self.header_flags(files)?,
        ];
        let before = quoted(&before.concat())?;
        let mut after = self.rules.flags.clone();
        after.push("-fdiagnostics-color=never".to_owned());
        after.extend((variant != Variant::Plain).then(|| "-Wno-error".to_owned()));
        let (given, after) = (quoted(&self.rules.flags)?, quoted(&after)?);
        let count = self.rules.flags.len();
        let switches = (variant == Variant::Switched).then(|| self.object(Runtime::Switches));
        let shim = [self.object(Runtime::Shim)?]
            .into_iter()
            .chain(switches.transpose()?);
        let shim = quoted(&shim.chain(variant.link_flags()).collect_vec())?;
        Ok(format!(
            "#!/bin/sh\n\
             printf '%s\\0' {logged} \"$(pwd -P)\" $(($# + {count})) \"$@\" {given} >> {log}\n\
             for word; do case $word in {NOT_LINKING}) exec {before} \"$@\" {after};; esac; done\n\
             exec {before} {shim} \"$@\" {after} {MATHS}\n"
        ))
    }
}

/// The recipes, calling each compiler by its name and not by its path.
fn with_bare_compilers(files: &[NamedFile]) -> Vec<NamedFile> {
    let recipes = files.iter().filter(|file| is_recipe(file));
    let bare = recipes.map(|file| NamedFile {
        name: file.name.clone(),
        bytes: COMPILER.replace_all(&file.bytes, b"$name").into_owned(),
    });
    bare.collect()
}

fn plan_of(
    command: &BuildCommand,
    given: &[NamedFile],
    folder: &Path,
    build: &Build,
) -> Option<BuildPlan> {
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let mut files = entries
        .filter_map(|entry| {
            let name = entry.path().strip_prefix(folder).ok()?.to_str()?;
            written_file(folder, name, LARGEST_FILE)
        })
        .collect_vec();
    let calls = Calls::read(NamedFile::find(&files, LOG)?, folder, &files);
    let mut plan = match build.succeeded {
        true => calls.plan_of(&command.program)?,
        false => calls.partial_plan(),
    };
    // A recipe may compile a copy, whose lines are then those of the file that was handed in.
    for unit in &mut plan.units {
        let bytes = NamedFile::find(&files, &unit.source);
        let original = given.iter().find(|file| Some(&file.bytes[..]) == bytes);
        if let Some(file) = original.filter(|_| NamedFile::find(given, &unit.source).is_none()) {
            let home = unit.source.rsplit_once('/').map_or("", |(home, _)| home);
            unit.compile.flags.push(format!("-iquote./{home}"));
            unit.source.clone_from(&file.name);
        }
    }
    files.retain(|file| {
        let is_linked = plan.link.flags.contains(&format!("./{}", file.name));
        (file.is_code() || is_linked) && NamedFile::find(given, &file.name).is_none()
    });
    plan.generated = files;
    Some(plan)
}

fn take_program(command: &BuildCommand, folder: &Path, build: &mut Build) -> Result<()> {
    if let Some(made) = left_in(folder, &command.program) {
        return link_as_executable(&made, folder);
    }
    build.fail(format!(
        "`{command}` made no file called {}",
        command.program
    ));
    Ok(())
}

fn link_as_executable(made: &Path, folder: &Path) -> Result<()> {
    let executable = folder.join(EXECUTABLE);
    if made != executable {
        let _ = fs::remove_file(&executable);
        fs::hard_link(made, &executable).writing(&executable)?;
    }
    Ok(())
}

fn has_shared_library(folder: &Path) -> bool {
    let mut entries = WalkDir::new(folder).into_iter().flatten();
    entries.any(|it| it.path().extension().is_some_and(|ending| ending == "so"))
}

fn is_recipe(file: &NamedFile) -> bool {
    let is_script = file.bytes.starts_with(b"#!");
    let endings = [".mk", ".make", ".mak", ".cmake", ".sh"];
    is_script
        || is_build_file(&file.name)
        || file.base_name().to_lowercase().contains("makefile")
        || endings.iter().any(|it| file.name.ends_with(it))
}

fn quoted(words: &[String]) -> Result<String> {
    shlex::try_join(words.iter().map(String::as_str))
        .map_err(|_| Error::input("a flag under [build] holds a zero byte; take it out"))
}

/// A path is that of a script among the program's files.
fn locate(name: &str, folder: &Path, search: &str) -> Result<PathBuf> {
    let search = format!("{search}:{}", env::var("PATH").unwrap_or_default());
    which::which_in(name, Some(search), folder).map_err(|_| {
        Error::grader(format!(
            "the command `{name}` was not found. Install it, or if it is a script of yours, \
             add it to `provided` and write ./{name}"
        ))
    })
}
