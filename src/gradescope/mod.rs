//! The autograder zip for Gradescope: two scripts, the grader, and the files of one lab.

mod binary;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::model::{NamedFile, normalise};
use crate::report::zipped::ZipBuilder;
use crate::rubric::{CaseSource, Language, Recipe, Reference, Rubric, StaffProgram};

pub use self::binary::grader;

pub struct Autograder<'a> {
    pub rubric: &'a Rubric,
    /// The hidden tests, unless they are the rubric's own folders.
    pub tests: Option<Vec<NamedFile>>,
    pub grader: Vec<u8>,
    pub may_run_uncontained: bool,
}

impl Autograder<'_> {
    pub fn zip(self) -> Result<Vec<u8>> {
        let compilers = compilers(self.rubric)?;
        let (rubric_path, lab) = lab_files(self.rubric)?;
        let mut arguments = quoted(&format!("source/{rubric_path}"))?;
        if self.tests.is_some() {
            arguments += " --tests source/tests";
        }
        if self.may_run_uncontained {
            arguments += " --no-containment";
        }
        let mut zip = ZipBuilder::new();
        zip.add(
            "setup.sh",
            include_str!("setup.sh")
                .replace("@COMPILER@", &compilers)
                .as_bytes(),
        )?;
        zip.add(
            "run_autograder",
            include_str!("run_autograder.sh")
                .replace("@ARGUMENTS@", &arguments)
                .as_bytes(),
        )?;
        zip.add("labgrade", &self.grader)?;
        let tests = self
            .tests
            .into_iter()
            .flatten()
            .map(|file| (format!("tests/{}", file.name), file.bytes));
        lab.into_iter()
            .chain(tests)
            .try_for_each(|(path, bytes)| zip.add(&path, &bytes))?;
        zip.finish()
    }
}

/// The packages to install, as words for a shell.
fn compilers(rubric: &Rubric) -> Result<String> {
    let mut packages = BTreeSet::new();
    for part in rubric.programs() {
        let compiler = part.build.compiler.to_string_lossy();
        if compiler.contains('/') {
            return Err(not_portable(&compiler));
        }
        packages.insert(quoted(&compiler)?);
        let commands = part.sets().iter().filter_map(|set| match &set.source {
            CaseSource::Command(command, files) => Some((command.words.join(" "), &files[..])),
            _ => None,
        });
        let build = part
            .build
            .command
            .iter()
            .map(|it| (it.to_string(), &[][..]));
        for (line, files) in commands.chain(build) {
            let is_used =
                |tool: &&str| line.contains(tool) || files.iter().any(|it| it.mentions(tool));
            packages.extend(
                ["make", "cmake", "python3", "valgrind"]
                    .into_iter()
                    .filter(is_used)
                    .map(String::from),
            );
        }
        let frameworks = part
            .build
            .harnesses
            .iter()
            .filter_map(|it| it.framework()?.package);
        packages.extend(frameworks.map(String::from));
        let reference = match &part.reference {
            Some(Reference::Tool(staff)) => Some(staff),
            _ => None,
        };
        let generators = part.sets().iter().filter_map(|set| match &set.source {
            CaseSource::Generated(Recipe::Program { generator, .. }) => Some(generator),
            _ => None,
        });
        let tools = generators.chain(reference).chain(&part.compare.checker);
        packages.extend(tools.filter_map(package_for).map(String::from));
    }
    Ok(packages.into_iter().join(" "))
}

fn package_for(tool: &StaffProgram) -> Option<&'static str> {
    match tool.language()? {
        Language::C => None,
        Language::Cpp => Some("g++"),
        Language::Rust => Some("rustc"),
        Language::Python => Some("python3"),
        Language::Script => tool.files[0].mentions("python").then_some("python3"),
    }
}

/// A rubric and what it names, by their paths from `root`. Nothing else goes in, since its folder
/// may also hold submissions and marks.
fn own_files(rubric: &Rubric, root: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let folder = rubric.folder.path("");
    let folder = folder.strip_prefix(root).unwrap_or(&folder);
    let mut files = Vec::new();
    for path in rubric.named_files.iter().chain([&file_name(rubric)]) {
        files.push((folder.join(path), rubric.folder.read(path)?));
    }
    for set in rubric.sets() {
        if let CaseSource::Folder(dir) = &set.source {
            let cases = rubric.folder.tree(dir)?.into_iter();
            files.extend(cases.map(|file| (folder.join(dir).join(file.name), file.bytes)));
        }
    }
    let files = files.into_iter();
    Ok(files
        .map(|(path, bytes)| (path.display().to_string(), bytes))
        .collect())
}

fn file_name(rubric: &Rubric) -> String {
    let name = rubric.path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// The rubric's path in the zip, and the files by their paths there.
fn lab_files(rubric: &Rubric) -> Result<(String, BTreeMap<String, Vec<u8>>)> {
    let mut files = Vec::new();
    for own in [rubric].into_iter().chain(rubric.parts()) {
        files.extend(own_files(own, &rubric.folder.path(""))?);
    }
    // The rubric lies deep enough that every `..` stays within `lab/`.
    let depth = files
        .iter()
        .map(|(path, _)| path.matches("../").count())
        .max()
        .unwrap_or(0);
    let place = |path: &str| {
        let placed = normalise(&format!("lab/{}{path}", "_/".repeat(depth)));
        placed
            .filter(|_| !path.starts_with('/'))
            .ok_or_else(|| not_portable(path))
    };
    let placed = files
        .into_iter()
        .map(|(path, bytes)| Ok((place(&path)?, bytes)));
    Ok((place(&file_name(rubric))?, placed.collect::<Result<_>>()?))
}

fn not_portable(path: &str) -> Error {
    Error::input(format!(
        "the rubric names {path}, which will not be there on Gradescope. Name files by paths \
         relative to the rubric, and the compiler by its Ubuntu package, such as gcc."
    ))
}

fn quoted(word: &str) -> Result<String> {
    shlex::try_quote(word)
        .map(Into::into)
        .map_err(|_| not_portable(word))
}
