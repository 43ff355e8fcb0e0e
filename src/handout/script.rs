//! Checking without labgrade: a shell script, and a workflow for each push.

use itertools::Itertools;

use super::rubric::folder_of;
use crate::cases::can_be_written;
use crate::model::{Case, FileKind, NamedFile};
use crate::rubric::{Ignore, Rubric};

/// One program of the lab, as the handout has it.
pub struct PublicProgram<'a> {
    pub rubric: &'a Rubric,
    /// Its folder in the handout, with a slash; or nothing.
    pub home: String,
    pub cases: Vec<Case>,
}

pub fn scripts(programs: &[PublicProgram]) -> [NamedFile; 2] {
    let steps = programs.iter().map(steps).join("\n");
    let wanted = programs
        .iter()
        .flat_map(|it| &it.rubric.wanted)
        .unique()
        .map(|it| glob(it))
        .join(" ");
    let workflow = include_str!("check.yml").replace("@FILES@", &wanted);
    [
        NamedFile::new(
            "check.sh",
            include_str!("check.sh").replace("# @STEPS@\n", &steps),
        ),
        NamedFile::new(".github/workflows/check.yml", workflow),
    ]
}

fn quoted(word: &str) -> String {
    shlex::try_quote(&word.replace('\0', "")).map_or(String::new(), Into::into)
}

/// A word in which the shell expands only `*` and `?`.
fn glob(pattern: &str) -> String {
    let pieces = pattern.split_inclusive(['*', '?']).map(|piece| {
        let plain = piece.trim_end_matches(['*', '?']);
        format!(
            "{}{}",
            if plain.is_empty() {
                String::new()
            } else {
                quoted(plain)
            },
            &piece[plain.len()..]
        )
    });
    pieces.collect()
}

fn steps(program: &PublicProgram) -> String {
    let PublicProgram {
        rubric,
        home,
        cases,
    } = program;
    let (build, wanted) = (
        &rubric.build,
        rubric.wanted.iter().map(|it| glob(it)).join(" "),
    );
    let mut lines = vec![format!("start {} {wanted}", quoted(home))];
    lines.extend(
        build
            .provided
            .iter()
            .map(|it| format!("provide {}", quoted(&it.name))),
    );
    let is_cpp = rubric
        .wanted
        .iter()
        .any(|it| FileKind::of(it) == FileKind::Cpp);
    let compiler = if is_cpp { "${CXX:-c++}" } else { "${CC:-cc}" };
    let folders = build
        .provided
        .iter()
        .filter_map(|it| Some(format!("-I{}", it.name.rsplit_once('/')?.0)));
    let flags = build
        .flags
        .iter()
        .cloned()
        .chain(folders.unique())
        .map(|it| quoted(&it) + " ")
        .join("");
    let (plain, others): (Vec<_>, Vec<_>) =
        cases.iter().partition(|it| needs_only_diff(it, rubric));
    lines.push(match &build.command {
        Some(it) => format!(
            "build {} {}",
            quoted(&it.program),
            [&it.name]
                .into_iter()
                .chain(&it.args)
                .map(|it| quoted(it))
                .join(" ")
        ),
        None if plain.is_empty() => format!("syntax \"{compiler}\" {flags}"),
        None => format!("compile \"{compiler}\" {flags}"),
    });
    for case in plain {
        let set = rubric.set_named(&case.set).map_or(String::new(), folder_of);
        let ignored = rubric
            .compare_for(case)
            .ignore
            .iter()
            .filter_map(|it| match it {
                Ignore::TrailingSpaces | Ignore::Spacing | Ignore::LastNewline => Some('b'),
                Ignore::BlankLines => Some('B'),
                Ignore::Case => Some('i'),
                Ignore::LineBreaks | Ignore::LineOrder => None,
            });
        let args = case
            .input
            .args
            .iter()
            .map(|it| format!(" {}", quoted(it)))
            .join("");
        lines.push(format!(
            "try -u{} {}{args}",
            ignored.unique().join(""),
            quoted(&format!("{set}/{}", case.name))
        ));
    }
    if !others.is_empty() || cases.is_empty() {
        let what = if cases.is_empty() {
            "Playing it".to_owned()
        } else {
            format!("Trying {} of the cases", others.len())
        };
        lines.push(format!("echo '{what} needs labgrade check.'"));
    }
    if rubric.compare.tolerance.is_some() {
        lines.push(
            "echo 'The grader lets the last digits of a decimal differ, and this script does not.'"
                .to_owned(),
        );
    }
    lines
        .iter()
        .map(|line| line.trim_end().to_owned() + "\n")
        .collect()
}

/// A Mac's `rand()` gives other numbers than the grader's.
fn needs_only_diff(case: &Case, rubric: &Rubric) -> bool {
    let rules = rubric.compare_for(case);
    let is_reordered = rules
        .ignore
        .iter()
        .any(|it| matches!(it, Ignore::LineBreaks | Ignore::LineOrder));
    can_be_written(case, rubric)
        && case.input.harness.is_none()
        && rubric.build.rand.is_none()
        && rules.stdout
        && !(rules.regex || rules.contains || rules.checker.is_some() || is_reordered)
}
