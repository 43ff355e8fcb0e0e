//! Building a student's code under the TA's unit tests or driver, so that what the code lacks
//! costs only the cases that need it.

use super::blame::build_fairly;
use crate::build::{BuildPlan, HARNESS_RUNTIME, Toolchain, Variant};
use crate::c::harness::report::{self, REPORT};
use crate::c::harness::workarounds::{self, LinkWorkarounds};
use crate::c::harness::{Framework, HarnessFile, HarnessKind};
use crate::c::includes::included_names;
use crate::c::tree::SyntaxTree;
use crate::error::{Error, Result};
use crate::model::{Build, FileKind, Input, NamedFile, Severity};
use crate::sandbox::Job;
use crate::sandbox::scratch::Folder;

const PRELUDE: &str = include_str!("../c/harness/prelude.h");
const POSTLUDE: &str = include_str!("../c/harness/postlude.h");
const GATES: &str = include_str!("../c/harness/gates.h");
const GLUE: &str = include_str!("../c/harness/glue.h");
const RUNTIME: &str = include_str!("../c/harness/runtime.c");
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
            let (plan, files) = self.sources(toolchain, &workarounds);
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
    pub fn sources(
        &self,
        toolchain: &Toolchain,
        workarounds: &LinkWorkarounds,
    ) -> (BuildPlan, Vec<NamedFile>) {
        let mut plan = self.plan.clone();
        let mut files: Vec<_> = self.own.iter().chain(self.provided).cloned().collect();
        let mut runtime = format!("#define REPORT \"{REPORT}\"\n");
        if let Some(harness) = self.harness {
            let runs_tests = |file: &NamedFile| {
                harness.framework().is_some()
                    && self.provided.contains(file)
                    && has_framework_main(file)
            };
            let sources = files
                .iter_mut()
                .filter(|file| file.is_source() && !runs_tests(file));
            for (number, source) in sources.enumerate() {
                source.bytes = with_main_set_aside(&source.bytes, number);
            }
            let bytes = match harness.kind {
                HarnessKind::Driver => self.driver(&harness.file, workarounds),
                HarnessKind::Framework(framework) => {
                    let libraries = toolchain.installed_libraries(framework.libraries);
                    let text = framework_tests(
                        framework,
                        &harness.file,
                        self.provided,
                        !libraries.is_empty(),
                        workarounds,
                    );
                    plan.link.flags.extend(libraries);
                    text.into_bytes()
                }
                HarnessKind::Unit => {
                    runtime += &format!("#define PASSED \"{}\"\n", report::passed(harness));
                    unit_tests(&harness.file, workarounds).into_bytes()
                }
            };
            let name = harness.file.name.clone();
            files.retain(|file| file.name != name);
            plan.add(&name, self.own, &toolchain.rules);
            files.push(NamedFile { name, bytes });
            self.keep_assertions(&mut plan, &mut files);
        }
        if self.harness.is_some() || workarounds.has_stubs() {
            files.push(NamedFile {
                name: HARNESS_RUNTIME.to_owned(),
                bytes: (runtime + RUNTIME + &workarounds.stubs()).into_bytes(),
            });
            plan.add(HARNESS_RUNTIME, self.own, &toolchain.rules);
        }
        if files.iter().any(|file| file.kind() == FileKind::Cpp) {
            // A stub for a missing function needs its symbol.
            plan.link.flags.push("-Wl,--no-demangle".to_owned());
        }
        let harness = self.harness.map(|harness| &harness.file.name);
        plan.drop_included_by(files.iter().filter(|file| Some(&file.name) == harness));
        (plan, files)
    }

    /// Neither the flags nor a student's header may switch off those of the TA's files.
    fn keep_assertions(&self, plan: &mut BuildPlan, files: &mut [NamedFile]) {
        let is_own = |name: &str| NamedFile::find(self.own, name).is_some();
        for unit in plan.units.iter_mut().filter(|it| !is_own(&it.source)) {
            unit.compile.flags.retain(|it| !it.starts_with("-DNDEBUG"));
        }
        for file in files
            .iter_mut()
            .filter(|it| it.is_header() && is_own(&it.name))
        {
            let definition = regex::bytes::regex!(r"(?-u)#[ \t]*define[ \t]+NDEBUG\b.*");
            file.bytes = definition.replace_all(&file.bytes, b"").into_owned();
        }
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

/// Has a job run one test. A framework lists its tests for one with no name.
pub fn select_test(job: &mut Job, harness: Option<&HarnessFile>, input: &Input) {
    let Some((harness, test)) = harness.zip(input.harness.as_ref().and_then(|it| it.test.as_ref()))
    else {
        return;
    };
    let args = harness
        .framework()
        .map_or(vec![test.clone()], |it| it.args(test));
    job.args = args.into_iter().map(Into::into).collect();
    if harness.framework().is_some() {
        job.env.push(("LABGRADE_TEST".to_owned(), test.clone()));
        // Check keeps its messages in a file there.
        job.env.push(("TEMP".to_owned(), ".".to_owned()));
        match harness.forks() {
            true => job.limits.processes += 3,
            // Check's children would hide their leaks.
            false => job.env.push(("CK_FORK".to_owned(), "no".to_owned())),
        }
    }
}

fn has_framework_main(file: &NamedFile) -> bool {
    [
        "_CONFIG_MAIN",
        "_CONFIG_RUNNER",
        "_CONFIG_IMPLEMENT",
        "RUN_ALL_TESTS",
    ]
    .iter()
    .any(|it| file.mentions(it))
}

fn framework_tests(
    framework: &Framework,
    file: &NamedFile,
    provided: &[NamedFile],
    has_library: bool,
    workarounds: &LinkWorkarounds,
) -> String {
    let mut text = framework.gated(&String::from_utf8_lossy(&file.bytes));
    let mut head = format!("#define LABGRADE_{}\n", framework.name);
    let lacks_main = !provided
        .iter()
        .filter(|it| it.is_source())
        .chain([file])
        .any(has_framework_main);
    if has_library {
        // Catch2's own main takes longer to compile than all of a class's programs.
        text = text.replace("CATCH_CONFIG_MAIN", "LABGRADE_UNUSED");
    } else if lacks_main {
        head += "#define CATCH_CONFIG_MAIN\n#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n";
    }
    format!(
        "{head}{GATES}{}#line 1\n{text}\n\n{GLUE}",
        workarounds.renamings()
    )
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
