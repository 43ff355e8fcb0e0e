//! Finds out whether a failure is the program's, before it is stored as that.

use crate::build::{BuildPlan, Toolchain, Variant};
use crate::error::{Error, Result};
use crate::model::{Build, Diagnostic, Digest, Ending, NamedFile};
use crate::rubric::RunRules;
use crate::sandbox::scratch::Scratch;
use crate::sandbox::{Finished, Job};
use crate::text::escape_lines;

/// A correct program, after the headers that one of the lab's may count on.
const KNOWN_GOOD: &str = "\
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
int main(void) { return 0; }
";

/// Code in these files is part of a program, whether or not the compiler was given them.
const CODE: [&str; 9] = ["c", "cpp", "cc", "cxx", "c++", "s", "asm", "o", "a"];

/// A provided source that does not compile would give every student a zero.
pub fn ensure_provided_files_compile(toolchain: &Toolchain) -> Result<()> {
    let rules = &toolchain.rules;
    // Only a command knows its own flags.
    if rules.command.is_some() || !rules.provided.iter().any(NamedFile::is_source) {
        return Ok(());
    }
    let variant = match rules.harnesses.is_empty() {
        true => Variant::Plain,
        false => Variant::Lenient,
    };
    let key = Digest::of(&("provided", toolchain.digest, variant, &rules.provided));
    toolchain.cache.get_or_make(key, || {
        let plan = BuildPlan::direct(rules, &rules.provided);
        let build = toolchain.compile_alone(&plan, &rules.provided, variant)?;
        // They may include a file that students write.
        match build.errors().next() {
            Some(error) if error.location.is_some() && !lacks_file(&build) => {
                Err(fault_of_lab(error, &build))
            }
            _ => Ok(()),
        }
    })
}

/// A build that fails only if the program is at fault. Anything else is an error.
pub fn build_fairly<T>(
    toolchain: &Toolchain,
    files: &[NamedFile],
    attempt: impl Fn() -> Result<(Build, T)>,
) -> Result<(Build, T)> {
    let (build, folder) = attempt()?;
    if build.succeeded {
        return Ok((build, folder));
    }
    if toolchain.scratch.was_cleared() {
        return Err(scratch_was_cleared());
    }
    // The compiler has pointed at the fault itself.
    let first = build.errors().next().filter(|_| !lacks_file(&build));
    if let Some(error) = first
        && let Some(place) = &error.location
        && NamedFile::find(files, &place.file).is_some()
    {
        ensure_header_compiles(toolchain, &place.file, error)?;
        return Ok((build, folder));
    }
    ensure_compiler_works(toolchain)?;
    ensure_all_code_was_compiled(toolchain, files, &build)?;
    // What was wrong with the machine may have passed just before that check.
    let (again, folder) = attempt()?;
    if again.succeeded || again.errors().next() == build.errors().next() {
        return Ok((again, folder));
    }
    Err(Error::grader(format!(
        "the build failed in two different ways; run the same command again\n{}",
        escape_lines(again.log.trim_end())
    )))
}

/// Fails if the machine may have spoilt a run.
pub fn ensure_run_was_fair(
    scratch: &Scratch,
    rules: &RunRules,
    job: &Job,
    finished: &Finished,
) -> Result<()> {
    // Whatever took the program away may have taken its files too.
    if !job.program.exists() {
        return Err(scratch_was_cleared());
    }
    let loader_says = regex::bytes::regex!(
        r"^[^\n]*(error while loading shared libraries|: version `[^\n]*' not found)"
    );
    if finished.stdout.is_empty()
        && finished.ending != Ending::Exited(0)
        && loader_says.is_match(&finished.stderr)
    {
        return Err(Error::grader(format!(
            "the program cannot load a library. Programs get no LD_LIBRARY_PATH, so add -Wl,-rpath,FOLDER to `flags`.\n{}",
            escape_lines(&finished.stderr)
        )));
    }
    let may_have_met_full_disk = match &finished.observation {
        Some(observation) => observation.met_full_disk,
        None => job.kind.options().observed,
    };
    if may_have_met_full_disk {
        scratch.ensure_room_for(job.limits.disk)
    } else if !rules.writes.is_empty() || matches!(finished.ending, Ending::Signalled(_)) {
        scratch.ensure_room()
    } else {
        Ok(())
    }
}

fn ensure_compiler_works(toolchain: &Toolchain) -> Result<()> {
    let control = build_known_good(toolchain, None)?;
    if control.succeeded {
        return Ok(());
    }
    Err(Error::grader(format!(
        "a correct program no longer builds here; run the same command again\n{}",
        escape_lines(control.log.trim_end())
    )))
}

fn ensure_header_compiles(toolchain: &Toolchain, name: &str, error: &Diagnostic) -> Result<()> {
    let header = toolchain
        .rules
        .provided
        .iter()
        .find(|file| file.name == name);
    // Only a command knows its own flags.
    if header.is_none_or(NamedFile::is_source) || toolchain.rules.command.is_some() {
        return Ok(());
    }
    let alone = build_known_good(toolchain, Some(name))?;
    let is_same = alone
        .errors()
        .next()
        .is_some_and(|it| it.location == error.location);
    if is_same && !lacks_file(&alone) {
        return Err(fault_of_lab(error, &alone));
    }
    Ok(())
}

/// With the rubric's flags if it includes a provided `header`, and otherwise with none.
fn build_known_good(toolchain: &Toolchain, header: Option<&str>) -> Result<Build> {
    let include = header.map(|name| format!("#include \"{name}\"\n"));
    let source = NamedFile::new(
        "known-good.c",
        KNOWN_GOOD.to_owned() + &include.unwrap_or_default(),
    );
    let mut rules = toolchain.rules.clone();
    rules.flags.retain(|_| header.is_some());
    rules.provided.retain(|file| !file.is_source());
    let files = [&rules.provided[..], &[source]].concat();
    Ok(toolchain
        .build(&BuildPlan::direct(&rules, &files), &files, Variant::Plain)?
        .0)
}

/// What the linker misses may be in a file that we left out.
fn ensure_all_code_was_compiled(
    toolchain: &Toolchain,
    files: &[NamedFile],
    build: &Build,
) -> Result<()> {
    let left_out = files
        .iter()
        .find(|file| holds_code(file) && !file.is_source() && !toolchain.links(file));
    match left_out.filter(|_| build.log.contains("undefined reference")) {
        Some(file) => Err(Error::grader(format!(
            "the program does not link without {}, which is not a kind of file that this lab \
             compiles. To link a provided object or library, add its name to `flags` under [build].",
            escape_lines(&file.name)
        ))),
        None => Ok(()),
    }
}

fn holds_code(file: &NamedFile) -> bool {
    let extension = file.name.rsplit_once('.').map(|(_, extension)| extension);
    extension.is_some_and(|extension| CODE.contains(&extension.to_lowercase().as_str()))
}

/// As gcc and clang say it.
fn lacks_file(build: &Build) -> bool {
    ["No such file or directory", "file not found"]
        .iter()
        .any(|sign| build.log.contains(sign))
}

fn scratch_was_cleared() -> Error {
    Error::grader(format!(
        "labgrade's files in {} were removed while it used them; run the same command again",
        std::env::temp_dir().display()
    ))
}

fn fault_of_lab(error: &Diagnostic, build: &Build) -> Error {
    let file = error.location.as_ref().map_or("", |place| &place.file);
    Error::input(format!(
        "the provided file {file} does not compile by itself. Mend it, and grade again:\n{}",
        escape_lines(build.log.trim_end())
    ))
}
