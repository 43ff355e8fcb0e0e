//! How a program of the TA's is built and started, in each language.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::Runner;
use crate::build::{BuildPlan, EXECUTABLE, TOOL_LIMITS, Variant};
use crate::error::{Error, Result, bail};
use crate::model::Build;
use crate::rubric::{BuildRules, Language, StaffProgram};
use crate::sandbox::scratch::Folder;
use crate::sandbox::{Job, JobKind, exposes};
use crate::text::escape_lines;

const PYTHON_PLACES: &str =
    "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')";

/// A program that is ready to start.
pub struct Installed {
    pub program: PathBuf,
    /// They come before the run's own.
    pub args: Vec<String>,
    pub readable: Vec<PathBuf>,
    _folder: Folder,
}

/// `role` says in a message what the program is for.
pub fn install(runner: &Runner, staff: &StaffProgram, role: &str) -> Result<Installed> {
    let first = &staff.files[0].name;
    let compiled = |rules: &BuildRules| {
        let plan = BuildPlan::direct(rules, &staff.files);
        runner.toolchain.build(&plan, &staff.files, Variant::Plain)
    };
    let as_written =
        || Ok::<_, Error>((Build::success(), runner.scratch.folder_with(&staff.files)?));
    let cpp = BuildRules {
        compiler: "g++".into(),
        flags: vec!["-O2".to_owned()],
        ..BuildRules::default()
    };
    let ((build, folder), start, interpreter) = match staff.language() {
        Some(Language::C) => (compiled(&runner.bare_rules)?, EXECUTABLE, None),
        Some(Language::Cpp) => (compiled(&cpp)?, EXECUTABLE, None),
        Some(Language::Rust) => (rustc(runner, staff)?, EXECUTABLE, None),
        Some(Language::Python) => (
            as_written()?,
            &**first,
            Some(ask(staff, "python3", &["-c", PYTHON_PLACES])?),
        ),
        Some(Language::Script) | None => (as_written()?, &**first, None),
    };
    if !build.succeeded {
        bail!(
            "the {role} {} does not build:\n{}",
            staff.path,
            escape_lines(&build.log)
        );
    }
    let start = folder.join(start);
    crate::sandbox::scratch::make_executable(&start)?;
    let mut readable = [
        runner.toolchain.compiler.installation(),
        &[folder.to_path_buf()],
    ]
    .concat();
    let (program, args) = match interpreter.as_deref() {
        Some([program, homes @ ..]) => {
            readable.extend(homes.iter().flat_map(|home| parts_of(home)));
            (program.clone(), vec![start.display().to_string()])
        }
        _ => (start, Vec::new()),
    };
    Ok(Installed {
        program,
        args,
        readable,
        _folder: folder,
    })
}

fn rustc(runner: &Runner, staff: &StaffProgram) -> Result<(Build, Folder)> {
    // rustup's `rustc` is only a stand-in, which cannot find its toolchain when contained.
    let home = ask(staff, "rustc", &["--print", "sysroot"])?
        .pop()
        .unwrap_or_default();
    let folder = runner.scratch.folder_with(&staff.files)?;
    let source = format!("./{}", staff.files[0].name);
    let args = [
        "--edition=2021",
        "--crate-name=staff",
        "-O",
        "-Coverflow-checks",
        "-o",
        EXECUTABLE,
        &source,
    ];
    let job = Job {
        called: None,
        program: home.join("bin/rustc"),
        args: args.map(Into::into).to_vec(),
        env: Vec::new(),
        folder: folder.to_path_buf(),
        readable: parts_of(&home).collect(),
        limits: TOOL_LIMITS,
        kind: JobKind::Tool,
    };
    Ok((runner.toolchain.run_build(&job)?, folder))
}

/// What a language needs of its installation, which may be anywhere, even a whole home folder.
fn parts_of(home: &Path) -> impl Iterator<Item = PathBuf> {
    let parts = ["bin", "lib", "lib64", "pyvenv.cfg"].map(|part| home.join(part));
    parts.into_iter().filter(|part| !exposes(part))
}

/// The paths that a compiler or an interpreter prints.
fn ask(staff: &StaffProgram, command: &str, args: &[&str]) -> Result<Vec<PathBuf>> {
    let output = Command::new(command).args(args).output().ok();
    let Some(output) = output.filter(|it| it.status.success()) else {
        return Err(Error::grader(format!(
            "{} needs `{command}`, which does not run here, so nobody was marked. Install it.",
            staff.path
        )));
    };
    Ok(String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(PathBuf::from)
        .collect())
}
