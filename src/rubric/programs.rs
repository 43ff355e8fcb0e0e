//! Reading the TA's programs that a rubric names.

use std::path::Path;

use itertools::Itertools;

use super::capabilities::LabShape;
use super::keys::RubricKeys;
use super::lab::Reference;
use super::paths::{is_pattern, matcher};
use super::staff_program::StaffProgram;
use super::toml_file::{Paths, choose_from};
use super::validate::{BUILT_IN, BuiltInLabs, Validator};
use crate::c::includes::included_names;
use crate::error::Result;
use crate::model::{FileKind, NamedFile, base_name};
use crate::text;

impl Validator {
    fn files(&self, at: &Paths) -> Result<Vec<NamedFile>> {
        at.0.iter().map(|path| self.read(path, at)).collect()
    }

    /// A solution's files lie where a student's would: as in the folder that holds them all, or
    /// else where `file` says.
    fn solution_files(&self, at: &Paths, keys: &RubricKeys) -> Result<Vec<NamedFile>> {
        let wanted = keys.file.as_ref().map_or(&[][..], |at| &at.0);
        let mut files = Vec::new();
        for path in &at.0 {
            if !self.folder.is_folder(path) {
                let file = self.read(path, at)?;
                let places = wanted
                    .iter()
                    .filter(|it| matcher(base_name(it))(&file.name));
                let home = places.filter_map(|it| Some(it.rsplit_once('/')?.0));
                let home = home
                    .filter(|it| !is_pattern(it))
                    .min_by_key(|it| !path.contains(it));
                let name = home.map_or(file.name.clone(), |home| format!("{home}/{}", file.name));
                files.push(NamedFile { name, ..file });
                continue;
            }
            let tree = self.folder.tree(path)?.into_iter();
            for NamedFile { name, .. } in tree.filter(|it| !text::is_binary(&it.bytes)).sorted() {
                let file = self.read(&format!("{path}/{name}"), at)?;
                files.push(NamedFile { name, ..file });
            }
        }
        // A Makefile knows the source only by the name that students give it.
        let asked = wanted
            .iter()
            .filter(|it| FileKind::of(it).is_source())
            .exactly_one()
            .ok();
        let source = files
            .iter_mut()
            .filter(|it| it.is_source())
            .exactly_one()
            .ok();
        if let Some((asked, source)) = asked.zip(source)
            && keys.build.command.is_some()
            && !is_pattern(asked)
            && !source.name.contains('/')
        {
            source.name.clone_from(asked);
        }
        Ok(files)
    }

    pub(super) fn program(&self, at: &Paths, keys: &RubricKeys) -> Result<StaffProgram> {
        let program = StaffProgram {
            path: at.0.join(" "),
            files: self.solution_files(at, keys)?,
        };
        if !program.files.iter().any(NamedFile::is_source) {
            return Err(self.file.fault(
                at,
                "this is not a C program",
                "name at least one .c file",
            ));
        }
        Ok(program)
    }

    /// A program that is not built as a student's is, and so may be in any language.
    pub fn tool(&self, at: &Paths) -> Result<StaffProgram> {
        let mut program = StaffProgram {
            path: at.0.join(" "),
            files: self.files(at)?,
        };
        if program.language().is_none() {
            let fix = "name a .c, .cpp, .rs or .py file, or a script that starts with #!";
            return Err(self.file.fault(at, "this cannot be run", fix));
        }
        // Kattis's validators keep a header beside them.
        let home = Path::new(&at.0[0]).parent().unwrap_or(Path::new(""));
        for name in included_names(program.files.iter()) {
            let path = home.join(&name).display().to_string();
            if NamedFile::find(&program.files, &name).is_none() && self.folder.read(&path).is_ok() {
                program.files.push(self.read(&path, at)?);
            }
        }
        Ok(program)
    }

    pub(super) fn reference(
        &self,
        at: &Paths,
        keys: &RubricKeys,
        catalogue: &BuiltInLabs,
    ) -> Result<Reference> {
        let Some(name) = at.0.first().and_then(|name| name.strip_prefix(BUILT_IN)) else {
            let is_as_students = |name: &String| match FileKind::of(name) {
                FileKind::Cpp => LabShape::of(keys).is_cpp || keys.build.command.is_some(),
                kind => kind == FileKind::C,
            };
            return match at
                .0
                .iter()
                .any(|name| is_as_students(name) || self.folder.is_folder(name))
            {
                true => self.program(at, keys).map(Reference::Program),
                false => self.tool(at).map(Reference::Tool),
            };
        };
        let Some(&(_, make)) = catalogue
            .references
            .iter()
            .find(|(known, _)| *known == name)
        else {
            let known: Vec<_> = catalogue
                .references
                .iter()
                .map(|(known, _)| *known)
                .collect();
            return Err(self.file.fault(
                at,
                "no such reference is built in",
                &choose_from(name, &known),
            ));
        };
        if keys.build.rand.is_none() {
            let fix = "add `rand = \"solaris\"`, or another, under [build]";
            return Err(self
                .file
                .fault(at, "a built-in reference needs a pinned rand()", fix));
        }
        Ok(Reference::BuiltIn(make))
    }
}
