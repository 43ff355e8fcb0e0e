//! Building a student's code under the TA's unit tests or driver, so that what the code lacks
//! costs only the cases that need it.

use super::blame::build_fairly;
use crate::build::{BuildPlan, Toolchain, Variant};
use crate::c::harness::report::{self, REPORT};
use crate::c::harness::workarounds::{self, LinkWorkarounds};
use crate::c::harness::{HarnessFile, HarnessKind};
use crate::c::includes::included_names;
use crate::c::tree::SyntaxTree;
use crate::error::{Error, Result};
use crate::model::{Build, NamedFile, Severity};
use crate::sandbox::scratch::Folder;

const PRELUDE: &str = include_str!("../c/harness/prelude.h");
const POSTLUDE: &str = include_str!("../c/harness/postlude.h");
const RUNTIME: &str = include_str!("../c/harness/runtime.c");
const RUNTIME_NAME: &str = "labgrade-harness.c";
/// Each round works around all that the compiler or the linker named, so few are needed.
const MOST_ROUNDS: usize = 6;

pub enum Linked {
    /// The folder that holds the executable.
    Built(Folder),
    /// The compiler's errors.
    Failed(String),
}

/// What one executable is made of. `Program` makes it.
pub struct HarnessBuild<'a> {
    pub plan: &'a BuildPlan,
    pub own: &'a [NamedFile],
    pub provided: &'a [NamedFile],
    /// With none, the executable is the program itself.
    pub harness: Option<&'a HarnessFile>,
}

impl HarnessBuild<'_> {
    pub fn link(&self, toolchain: &Toolchain, variant: Variant) -> Result<Linked> {
        // Warnings were judged when the student's files were compiled alone.
        let variant = match variant {
            Variant::Plain => Variant::Lenient,
            other => other,
        };
        let mut workarounds = LinkWorkarounds::default();
        let mut rounds = 1..MOST_ROUNDS;
        loop {
            let (plan, files) = self.sources(&workarounds);
            let (build, folder) = toolchain.build(&plan, &files, variant)?;
            if build.succeeded {
                return Ok(Linked::Built(folder));
            }
            self.ensure_student_may_be_at_fault(&build)?;
            if !workarounds.learn(&build, self.harness) || rounds.next().is_none() {
                let last = build_fairly(toolchain, &files, || {
                    toolchain.build(&plan, &files, variant)
                });
                return last.map(|(build, folder)| match build.succeeded {
                    true => Linked::Built(folder),
                    false => Linked::Failed(errors(&build).join("\n")),
                });
            }
        }
    }

    /// An error in the TA's files is the TA's, unless those include something of the student's.
    fn ensure_student_may_be_at_fault(&self, build: &Build) -> Result<()> {
        let harness = self.harness.map(|harness| &harness.file);
        let staff: Vec<_> = self.provided.iter().chain(harness).collect();
        let included = included_names(staff.iter().copied());
        let is_driven = self.harness.is_some_and(HarnessFile::is_driver);
        let is_included = |file: &NamedFile| included.contains(file.base_name());
        if is_driven || self.own.iter().any(is_included) {
            return Ok(());
        }
        let errors_in_staff = build.diagnostics.iter().any(|said| {
            let file = said.location.as_ref().map(|at| &at.file);
            said.severity == Severity::Error
                && staff.iter().any(|ours| Some(&ours.name) == file)
                && !said.message.contains("No such file")
                && !workarounds::is_from_linker(&said.message)
        });
        match errors_in_staff {
            true => Err(Error::grader(format!(
                "the lab's own files do not compile:\n{}",
                errors(build).join("\n")
            ))),
            false => Ok(()),
        }
    }

    /// The plan with the harness in it, and the files that it compiles.
    pub fn sources(&self, workarounds: &LinkWorkarounds) -> (BuildPlan, Vec<NamedFile>) {
        let mut plan = self.plan.clone();
        let mut files: Vec<_> = self.own.iter().chain(self.provided).cloned().collect();
        let mut runtime = format!("#define REPORT \"{REPORT}\"\n");
        if let Some(harness) = self.harness {
            let sources = files.iter_mut().filter(|file| file.is_source());
            for (number, source) in sources.enumerate() {
                source.bytes = with_main_set_aside(&source.bytes, number);
            }
            let bytes = match harness.kind {
                HarnessKind::Driver => self.driver(&harness.file, workarounds),
                HarnessKind::Unit => {
                    runtime += &format!("#define PASSED \"{}\"\n", report::passed(harness));
                    unit_tests(&harness.file, workarounds).into_bytes()
                }
            };
            let name = harness.file.name.clone();
            files.retain(|file| file.name != name);
            plan.add(&name, self.own, self.provided);
            files.push(NamedFile { name, bytes });
        }
        if self.harness.is_some() || workarounds.has_stubs() {
            files.push(NamedFile {
                name: RUNTIME_NAME.to_owned(),
                bytes: (runtime + RUNTIME + &workarounds.stubs()).into_bytes(),
            });
            plan.add(RUNTIME_NAME, self.own, self.provided);
        }
        let harness = self.harness.map(|harness| &harness.file.name);
        plan.drop_included_by(files.iter().filter(|file| Some(&file.name) == harness));
        (plan, files)
    }

    /// As if it stood at the end of the student's sources, whose types and variables it sees.
    fn driver(&self, driver: &NamedFile, workarounds: &LinkWorkarounds) -> Vec<u8> {
        let is_built = |file: &&NamedFile| self.plan.units.iter().any(|it| it.source == file.name);
        let sources = self.own.iter().filter(is_built);
        let includes = sources.map(|file| format!("#include \"{}\"\n", file.name));
        let head = includes.collect::<String>() + &workarounds.renamings() + "#line 1\n";
        [head.as_bytes(), &driver.bytes].concat()
    }
}

fn with_main_set_aside(source: &[u8], number: usize) -> Vec<u8> {
    let head = format!("#undef main\n#define main labgrade_main_{number}\n#line 1\n");
    [head.as_bytes(), source, b"\n\n#undef main\n"].concat()
}

fn unit_tests(file: &NamedFile, workarounds: &LinkWorkarounds) -> String {
    let text = String::from_utf8_lossy(&file.bytes);
    // The rubric was refused if this file has no tree.
    let Ok(tree) = SyntaxTree::parse(&text) else {
        return text.into_owned();
    };
    let defined = tree.functions().filter_map(|node| node.declared_name());
    let fixtures = defined
        .filter(|name| ["setUp", "tearDown"].contains(&name.text()))
        .map(|name| format!("#define LABGRADE_HAS_{}\n", name.text()));
    format!(
        "{PRELUDE}{}{}#line 1\n{}\n\n{POSTLUDE}",
        fixtures.collect::<String>(),
        workarounds.renamings(),
        tree.instrumented(|test| workarounds.stand_in(test.function)),
    )
}

/// The log itself would quote lines that were rewritten.
fn errors(build: &Build) -> Vec<String> {
    build
        .errors()
        .take(5)
        .map(workarounds::with_place)
        .collect()
}
