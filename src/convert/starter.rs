//! Telling the student's files from the course's, in a folder that holds both.

use itertools::Itertools;
use regex::regex;

use super::draft::{Course, Draft};
use crate::model::{NamedFile, base_name, is_makefile};

fn is_solution(file: &NamedFile) -> bool {
    file.is_source()
        && regex!(r"(?i)(^|/|_)(sol|solutions?|model|reference)[/._]").is_match(&file.name)
}

fn is_of_tests(file: &NamedFile) -> bool {
    regex!(r"(?i)(^|[/_-])(test|unity|vpl_)").is_match(&file.name)
}

/// Sets `file`, the reference and what is provided. `wanted` may be empty, and is then guessed.
pub fn sort_out(
    draft: &mut Draft,
    course: &Course,
    mut wanted: Vec<String>,
    program: Option<&str>,
) {
    let (solutions, others): (Vec<_>, Vec<_>) = course.files.iter().partition(|it| is_solution(it));
    let sources = others
        .iter()
        .filter(|it| it.is_source() && !is_of_tests(it));
    if wanted.is_empty() {
        wanted.extend(sources.clone().map(|it| it.name.clone()));
        if wanted.is_empty() {
            wanted.push(format!("{}.c", program.map_or(course.name(), String::from)));
        }
        draft.remarks.push(format!(
            "Guessed: students hand in {}. If not, correct `file`.",
            wanted.join(" and ")
        ));
    }
    if let [solution] = solutions[..]
        && wanted.len() == 1
    {
        draft.set("", "reference", &*solution.name);
        draft.files.push(solution.clone());
    }
    let of_course = others
        .iter()
        .copied()
        .filter(|it| !wanted.contains(&it.name))
        .collect_vec();
    let has_commands = draft.tests.iter().any(|it| it.command.is_some());
    let has_makefile = of_course
        .iter()
        .any(|it| is_makefile(&it.name) && !it.name.contains('/'));
    let builds = |it: &&&NamedFile| it.is_code() && !is_of_tests(it) || is_makefile(&it.name);
    let provided = of_course
        .iter()
        .filter(builds)
        .map(|it| it.name.clone())
        .collect_vec();
    let kept = of_course.iter().filter(|it| has_commands || builds(it));
    draft.files.extend(kept.clone().map(|&it| it.clone()));
    draft.for_commands = kept
        .filter(|it| !builds(it))
        .map(|it| it.name.clone())
        .collect();
    if let Some(program) = program.filter(|_| has_makefile) {
        draft.set("build", "command", vec!["make"]);
        draft.set("build", "program", program);
    }
    if !provided.is_empty() {
        draft.set("build", "provided", provided);
    }
    draft.set("", "file", wanted);
}

/// The program that a command line starts, if that is no file of the course's.
pub fn program_in<'l>(line: &'l str, course: &Course) -> Option<&'l str> {
    let started = regex!(r"(?:^|[\s|;&(])\./([\w./-]+)")
        .captures_iter(line)
        .filter_map(|it| it.get(1));
    started.map(|it| it.as_str()).find(|it| {
        course.file(it).is_none_or(|it| it.bytes.contains(&0)) && !base_name(it).is_empty()
    })
}

/// Whether a step only compiles, which labgrade does itself.
pub fn only_builds(line: &str) -> bool {
    line.split("&&").all(|step| {
        regex!(r"^\s*($|(make( all| clean)?|(gcc|cc|clang|g\+\+) [^|;]*)\s*$)").is_match(step)
    })
}
