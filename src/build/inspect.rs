//! Uses of a plan that stop short of a program.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::Path;

use itertools::Itertools;

use super::plan::{BuildPlan, Invocation, Unit};
use super::toolchain::Toolchain;
use super::variant::Variant;
use crate::c::rules::PARSER_DEFINES;
use crate::c::symbols::exported_functions;
use crate::c::{assembly, diagnostics};
use crate::error::{Error, Result};
use crate::model::{Build, Digest, FileKind, Location, NamedFile};

const OUTPUT: &str = ".output";

/// The flags that decide what the preprocessor makes of a source.
const FOR_PREPROCESSOR: [&str; 6] = ["-D", "-U", "-I", "-i", "-std=", "-ansi"];

impl Toolchain {
    /// The errors and warnings of some units. What they lack shows only when they are linked.
    pub fn compile_alone(
        &self,
        plan: &BuildPlan,
        files: &[NamedFile],
        variant: Variant,
    ) -> Result<Build> {
        let folder = self.folder_for(plan, files)?;
        let mut whole = Build::success();
        for unit in &plan.units {
            whole.join(self.compile(unit, &folder, files, variant, &["-c", "-o", OUTPUT])?);
        }
        Ok(whole)
    }

    /// Each unit after the preprocessor. Only gcc marks the text that comes from a library's macro.
    pub fn preprocess(&self, plan: &BuildPlan, files: &[NamedFile]) -> Result<Vec<String>> {
        let more = [&["-E", "-w"], &PARSER_DEFINES[..]].concat();
        self.each_output(plan, files, |unit, folder| {
            let Invocation { compiler, flags } = &unit.compile;
            let mut gcc = self.compiler_named(compiler)?;
            if gcc.is_clang() {
                let other = self.compiler_named(Path::new("gcc"));
                gcc =
                    other.map_err(|_| Error::cannot_look("that needs gcc, which was not found"))?;
            }
            let source = format!("./{}", unit.source);
            let flags = (flags.iter().map(String::as_str))
                .filter(|flag| FOR_PREPROCESSOR.iter().any(|start| flag.starts_with(start)));
            let args = flags
                .chain(more.iter().copied())
                .chain([&source, "-o", OUTPUT]);
            self.invoke(&gcc, folder, &args.collect_vec())
        })
    }

    /// Each unit as assembly, in which every call of the source is made.
    pub fn assemble(&self, plan: &BuildPlan, files: &[NamedFile]) -> Result<Vec<String>> {
        self.each_output(plan, files, |unit, folder| {
            let mut more = vec!["-S", "-o", OUTPUT];
            if FileKind::of(&unit.source) == FileKind::C && !self.compiler.is_for_cpp() {
                more.extend(assembly::RENAMING_FLAGS);
            }
            self.compile(unit, folder, files, Variant::Literal, &more)
        })
    }

    /// What the compiler suggests for the first error: some bytes of its file, and their new text.
    pub fn suggested_fix(
        &self,
        plan: &BuildPlan,
        files: &[NamedFile],
        error: &Location,
    ) -> Result<Option<(Range<usize>, String)>> {
        let folder = self.folder_for(plan, files)?;
        let more = ["-w", "-fsyntax-only", "-fdiagnostics-parseable-fixits"];
        for unit in &plan.units {
            let build = self.compile(unit, &folder, files, Variant::Lenient, &more)?;
            if !build.succeeded {
                return Ok(diagnostics::fix_it(&build.log, &error.file, files));
            }
        }
        Ok(None)
    }

    /// The flags that link those of these libraries that the machine has.
    pub fn installed_libraries(&self, names: &[&str]) -> Vec<String> {
        let has = |name: &&&str| {
            ["so", "a"].iter().any(|it| {
                self.compiler
                    .library(&format!("lib{name}.{it}"))
                    .is_some_and(|it| it.is_absolute())
            })
        };
        let find = || {
            Ok(names
                .iter()
                .filter(has)
                .map(|name| format!("-l{name}"))
                .collect())
        };
        self.cache
            .get_or_make(Digest::of(&(self.digest, names)), find)
            .unwrap_or_default()
    }

    /// All that `allow` rules out, unless it names them.
    pub fn library_functions(&self) -> Result<BTreeSet<String>> {
        self.cache
            .get_or_make(Digest::of(&("library", self.digest)), || {
                let libraries = ["libc.so.6", "libm.so.6", "libpthread.so.0"].into_iter();
                let libraries =
                    libraries.filter_map(|name| fs::read(self.compiler.library(name)?).ok());
                let names: BTreeSet<_> = libraries.flat_map(|it| exported_functions(&it)).collect();
                match names.is_empty() {
                    true => Err(Error::cannot_look("`allow` needs glibc")),
                    false => Ok(names),
                }
            })
    }

    fn each_output(
        &self,
        plan: &BuildPlan,
        files: &[NamedFile],
        make: impl Fn(&Unit, &Path) -> Result<Build>,
    ) -> Result<Vec<String>> {
        let folder = self.folder_for(plan, files)?;
        let outputs = plan.units.iter().map(|unit| {
            let build = make(unit, &folder)?;
            match fs::read(folder.join(OUTPUT)) {
                Ok(text) if build.succeeded => Ok(String::from_utf8_lossy(&text).into_owned()),
                _ => Err(Error::cannot_look(format!(
                    "the compiler says: {}",
                    build.log.trim()
                ))),
            }
        });
        outputs.collect()
    }
}
