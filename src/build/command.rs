//! Building with the lab's own command, such as `make`. It finds scripts in place of the compilers,
//! which add the shim and a variant's flags to whatever it asks for.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::{COMPILERS, EXECUTABLE, MATHS, Toolchain, Variant};
use crate::c::shim;
use crate::error::{Error, IoContext, Result};
use crate::model::{Build, Diagnostic, NamedFile, Severity};
use crate::rubric::BuildCommand;
use crate::sandbox::scratch::Folder;
use crate::text::escape_lines;

const SYSTEM_FOLDERS: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// With one of these a compiler makes no program.
const NOT_LINKING: &str = "-c|-S|-E|-M|-MM|-r|-shared|-fsyntax-only|-v|--version|-dump*|-print-*";
/// How `make` passes on a shell's word that a command does not exist.
const TOOL_NOT_FOUND: &str = "] Error 127";
/// Every program that has the shim holds this name.
const SIGN_OF_SHIM: &str = "LABGRADE_RUN";

impl Toolchain {
    /// As [`Toolchain::build`].
    pub fn build_by(
        &self,
        command: &BuildCommand,
        files: &[NamedFile],
        variant: Variant,
    ) -> Result<(Build, Folder)> {
        let folder = self.scratch.folder_with(files)?;
        let mut job = self.compiler_job(&folder, &command.args);
        let mut scripts = Vec::new();
        for (name, toolchain) in self.compilers_for(command, files) {
            let bytes = toolchain.script(files, variant)?.into_bytes();
            scripts.push(NamedFile { name, bytes });
            job.readable
                .extend(toolchain.compiler_job(&folder, &[]).readable);
        }
        let scripts = self.scratch.folder_with(&scripts)?;
        let search = format!("{}:{}", scripts.display(), SYSTEM_FOLDERS.join(":"));
        job.program = locate(&command.name, &folder, &scripts)?;
        job.readable.push(scripts.to_path_buf());
        job.env.push(("PATH".to_owned(), search));
        let mut build = self.run_build(&job)?;
        if build.succeeded {
            self.take_program(command, &folder, &mut build)?;
        }
        if !build.succeeded && !self.may_be_fault_of_program(files, &build) {
            return Err(Error::grader(format!(
                "`{command}` fails, and the program does not seem to be the cause:\n{}",
                escape_lines(build.log.trim_end())
            )));
        }
        Ok((build, folder))
    }

    /// Under the lab's own recipe, only what the compiler or the linker says of the code is.
    fn may_be_fault_of_program(&self, files: &[NamedFile], build: &Build) -> bool {
        let mut recipes = files.iter().filter(|file| is_recipe(file));
        if recipes.any(|file| !self.rules.supplies(&file.name)) {
            return !build.log.contains(TOOL_NOT_FOUND);
        }
        let signs = ["undefined ", "multiple definition", "more than the limit"];
        build.diagnostics.iter().any(|said| {
            let is_of_code = signs.iter().any(|sign| said.message.contains(sign));
            said.severity == Severity::Error && (said.location.is_some() || is_of_code)
        })
    }

    /// One of [`COMPILERS`], with none of the rubric's flags unless a command needs them.
    pub(super) fn other_compiler(&self, name: &str) -> Option<&Toolchain> {
        let index = COMPILERS.iter().position(|known| *known == name)?;
        let other = self.others[index].get_or_init(|| {
            let mut rules = self.rules.clone();
            rules.compiler = name.into();
            rules.is_cpp = name.contains("++");
            if rules.command.is_none() {
                rules.flags.clear();
            }
            let (sandbox, scratch) = (self.sandbox.clone(), self.scratch.clone());
            let other = Toolchain::new(&rules, sandbox, scratch, self.store.clone());
            other.ok().map(Box::new)
        });
        other.as_deref()
    }

    fn take_program(&self, command: &BuildCommand, folder: &Path, build: &mut Build) -> Result<()> {
        let (made, executable) = (folder.join(&command.program), folder.join(EXECUTABLE));
        // A link would let the command hand in a file that it may not read.
        if !fs::symlink_metadata(&made).is_ok_and(|made| made.is_file()) {
            let message = format!("`{command}` made no file called {}", command.program);
            build.succeeded = false;
            build.log += &format!("error: {message}\n");
            build.diagnostics.push(Diagnostic {
                severity: Severity::Error,
                location: None,
                message,
            });
            return Ok(());
        }
        fs::rename(made, &executable).writing(&executable)?;
        if self.rules.rand.is_some()
            && let Some(why) = went_around_us(command, &executable)
        {
            return Err(Error::grader(format!("rand() cannot be pinned: {why}")));
        }
        Ok(())
    }

    /// The rubric's compiler stands for `make`'s default. Any other is prepared only if it is
    /// named.
    fn compilers_for(
        &self,
        command: &BuildCommand,
        files: &[NamedFile],
    ) -> Vec<(String, &Toolchain)> {
        let own_name = self.compiler.path.file_name().unwrap_or_default();
        let own_name = own_name.to_string_lossy().into_owned();
        let default = if self.rules.is_cpp { "g++" } else { "cc" };
        let mut compilers = vec![(own_name.clone(), self), (default.to_owned(), self)];
        let recipes = files.iter().filter(|file| is_recipe(file));
        for name in COMPILERS {
            let is_named = command.to_string().contains(name)
                || recipes.clone().any(|file| file.mentions(name))
                // `make` links with it, even in a lab of C++.
                || name == "cc";
            if is_named && name != own_name && name != default {
                let other = self.other_compiler(name);
                compilers.extend(other.map(|other| (name.to_owned(), other)));
            }
        }
        compilers
    }

    /// What the command gives comes after the dialect, and so may overrule it. A variant's flags
    /// come last.
    fn script(&self, files: &[NamedFile], variant: Variant) -> Result<String> {
        let dialect = &self.kit()?.dialect;
        let mut flags = self.flags_for(variant)?;
        flags.retain(|flag| flag != MATHS);
        let (mut before, mut after): (Vec<_>, Vec<_>) =
            flags.into_iter().partition(|flag| dialect.contains(flag));
        before.insert(0, self.compiler.path.display().to_string());
        if self.rules.rand.is_some() && !shim::draws_only_from_random(files) {
            let headers = self.support()?.join("include");
            before.extend(["-isystem".to_owned(), headers.display().to_string()]);
        }
        if variant != Variant::Plain {
            after.push("-Wno-error".to_owned());
        }
        let mut objects = vec![self.support()?.join("shim.o").display().to_string()];
        objects.extend(self.leak_checker_for(variant)?);
        let objects = quoted(&objects)?;
        let (before, after) = (quoted(&before)?, quoted(&after)?);
        Ok(format!(
            "#!/bin/sh\n\
             for word; do case $word in {NOT_LINKING}) exec {before} \"$@\" {after};; esac; done\n\
             exec {before} {objects} \"$@\" {after} {MATHS}\n"
        ))
    }
}

/// What to tell the TA of a program that was linked without the shim.
pub fn went_around_us(command: &BuildCommand, executable: &Path) -> Option<String> {
    let program = NamedFile {
        name: String::new(),
        bytes: fs::read(executable).unwrap_or_default(),
    };
    (!program.mentions(SIGN_OF_SHIM)).then(|| {
        let names = COMPILERS.join(", ");
        format!(
            "`{command}` has to call the rubric's `compiler` or one of {names} by its bare name"
        )
    })
}

fn is_recipe(file: &NamedFile) -> bool {
    !file.is_source() && !file.is_header()
}

fn quoted(words: &[String]) -> Result<String> {
    shlex::try_join(words.iter().map(String::as_str))
        .map_err(|_| Error::input("a flag under [build] holds a zero byte; take it out"))
}

/// A path is that of a script among the program's files.
fn locate(name: &str, folder: &Path, scripts: &Path) -> Result<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders: Vec<_> = match name.contains('/') {
        true => vec![folder.to_owned()],
        false => [scripts.to_owned()]
            .into_iter()
            .chain(SYSTEM_FOLDERS.map(PathBuf::from))
            .chain(env::split_paths(&path))
            .collect(),
    };
    let mut candidates = folders.into_iter().map(|folder| folder.join(name));
    candidates.find(|path| path.is_file()).ok_or_else(|| {
        Error::grader(format!(
            "the build command `{name}` was not found. Install it, or if it is a script of yours, \
             add it to `provided` and write ./{name}"
        ))
    })
}
