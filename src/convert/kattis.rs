//! A problem package in Kattis's format.

use itertools::Itertools;
use yaml_rust2::Yaml;

use super::draft::{Course, Draft, Test};
use crate::error::Result;
use crate::model::{FileKind, NamedFile};

pub fn read(course: &Course) -> Result<Option<Draft>> {
    let Some((_, documents)) = course.yaml(&["problem.yaml"])? else {
        return Ok(None);
    };
    let problem = documents.first().unwrap_or(&Yaml::Null);
    let mut draft = Draft::default();
    for file in course
        .files
        .iter()
        .filter(|it| it.name.starts_with("data/"))
    {
        match file.name.rsplit_once('.') {
            Some((stem, "in")) => draft.tests.push(test(course, stem)),
            Some((_, "ans" | "desc")) => {}
            _ => draft.leave(&file.name),
        }
    }
    let kinds = format!("{:?} {:?}", problem["validation"], problem["type"]);
    let flags = problem["validator_flags"].as_str().unwrap_or_default();
    let validator = course
        .files
        .iter()
        .filter(|it| it.name.starts_with("output_validator"))
        .cloned()
        .collect_vec();
    if validator.is_empty() {
        default_validator(&mut draft, flags);
    } else {
        let programs = validator
            .iter()
            .sorted_by_key(|it| it.is_header())
            .map(|it| it.name.clone());
        draft.set("compare", "validator", programs.collect_vec());
        draft.files.extend(validator);
        if kinds.contains("interactive") {
            draft.set("compare", "interactive", true);
        }
        if !flags.is_empty() {
            draft.leave(format!("the validator's flags, {flags}"));
        }
    }
    if kinds.contains("multi-pass") {
        draft.tests.clear();
        draft.leave("a problem of several passes");
    }
    if problem["grading"]["objective"].as_str() == Some("min") {
        draft.tests.clear();
        draft.leave("`objective: min`, since a higher score counts as better here");
    }
    draft.set("compare", "exit_status", true);
    for (limit, key) in [
        ("time_limit", "time"),
        ("memory", "memory"),
        ("output", "output"),
    ] {
        let given = &problem["limits"][limit];
        if let Some(number) = given.as_f64().or(given.as_i64().map(|it| it as f64)) {
            draft.set("run", key, number);
        }
    }
    add_solution(&mut draft, course);
    Ok(Some(draft))
}

fn test(course: &Course, stem: &str) -> Test {
    let mut test = Test::named(stem.trim_start_matches("data/"));
    test.is_public = stem.starts_with("data/sample");
    for (theirs, ours) in [("in", "in"), ("ans", "out"), ("desc", "desc")] {
        if let Some(file) = course.file(&format!("{stem}.{theirs}")) {
            test.set(ours, &*file.bytes);
        }
    }
    test
}

fn default_validator(draft: &mut Draft, flags: &str) {
    let lenient = [
        ("line-breaks", "space_change_sensitive"),
        ("case", "case_sensitive"),
    ];
    let ignored = lenient
        .iter()
        .filter(|it| !flags.contains(it.1))
        .map(|it| it.0);
    draft.set("compare", "ignore", ignored.collect_vec());
    let mut tolerance = toml::Table::new();
    for (flag, value) in flags.split_whitespace().tuple_windows() {
        for kind in ["absolute", "relative"] {
            if let Ok(value) = value.parse::<f64>()
                && (flag == "float_tolerance" || flag.contains(kind))
            {
                tolerance.insert(kind.to_owned(), value.into());
            }
        }
    }
    if !tolerance.is_empty() {
        draft.set("compare", "tolerance", tolerance);
    }
}

fn add_solution(draft: &mut Draft, course: &Course) {
    let accepted = |kind| {
        course.files.iter().find(|it: &&NamedFile| {
            it.name.starts_with("submissions/accepted/")
                && it.kind() == kind
                && it.name.matches('/').count() == 2
        })
    };
    let solution = accepted(FileKind::C).or(accepted(FileKind::Cpp));
    let ending = if solution.is_some_and(|it| it.kind() == FileKind::Cpp) {
        "cpp"
    } else {
        "c"
    };
    let wanted = format!("{}.{ending}", course.name());
    draft.remarks.push(format!(
        "Guessed: students hand in {wanted}. If not, correct `file`."
    ));
    draft.set("", "file", wanted);
    if let Some(solution) = solution {
        let name = format!("solution.{ending}");
        draft.set("", "reference", &*name);
        draft.files.push(NamedFile::new(name, &*solution.bytes));
    }
}
