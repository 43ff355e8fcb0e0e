//! Inputs beside expected outputs, under whatever names: `input1.txt`, `in/1`, `1.expected`.

use std::collections::BTreeMap;

use itertools::Itertools;
use regex::regex;

use super::draft::{Course, Draft, Test};
use super::starter;
use crate::error::Result;
use crate::model::{NamedFile, base_name, is_makefile};

/// Each part of a case, and the words that stand for it in a path.
const ROLES: [(&str, &str); 8] = [
    ("in", "in input inputs stdin"),
    (
        "out",
        "out output outputs stdout expected expect exp ans answer answers",
    ),
    ("args", "args arguments"),
    ("err", "err stderr"),
    ("status", "rc status"),
    ("desc", "desc"),
    ("run", "run cmd"),
    ("pre", "pre"),
];

/// What a file is for, and the name of its case.
fn role(path: &str) -> (Option<&'static str>, String) {
    let words = regex!(r"\p{Alphabetic}+|[0-9]+")
        .find_iter(path)
        .map(|it| it.as_str())
        .collect_vec()
        .into_iter();
    let role_of = |word: &str| {
        ROLES
            .iter()
            .find(|(_, words)| words.split(' ').contains(&&*word.to_lowercase()))
            .map(|it| it.0)
    };
    let rest = words.clone().filter(|it| {
        role_of(it).is_none() && !["txt", "dat", "test", "tests"].contains(&&*it.to_lowercase())
    });
    (
        words.filter_map(role_of).next_back(),
        rest.collect_vec().join("-"),
    )
}

pub fn read(course: &Course) -> Result<Option<Draft>> {
    let is_data = |it: &&NamedFile| {
        !it.is_code() && !is_makefile(&it.name) && !base_name(&it.name).starts_with("README")
    };
    let mut cases: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for file in course.files.iter().filter(is_data) {
        let (role, case) = role(&file.name);
        cases
            .entry(case)
            .or_default()
            .push((role.unwrap_or("in"), file));
    }
    if let Some(folder) = course
        .files
        .iter()
        .find_map(|it| it.name.strip_suffix(".run"))
    {
        return Ok(Some(with_command_lines(
            course,
            folder.strip_suffix(base_name(folder)).unwrap_or_default(),
        )));
    }
    let (mut draft, mut left) = (Draft::default(), Vec::new());
    for (name, parts) in cases {
        if parts.iter().all(|it| it.0 != "out") || !parts.iter().map(|it| it.0).all_unique() {
            left.extend(parts.iter().map(|(_, file)| &file.name));
            continue;
        }
        let mut test = Test::named(&name);
        test.is_public = regex!(r"(?i)sample|public|example").is_match(&name);
        for (role, file) in parts {
            test.set(role, &*file.bytes);
            test.compare.extend(
                [("err", "stderr"), ("status", "exit_status")]
                    .iter()
                    .filter(|it| it.0 == role)
                    .map(|it| (it.1, true.into())),
            );
        }
        draft.tests.push(test);
    }
    if !left.is_empty() {
        draft.leave(format!(
            "{}, since no one expected output goes with each",
            left.iter().join(", ")
        ));
    }
    starter::sort_out(&mut draft, course, Vec::new(), None);
    Ok((!draft.tests.is_empty()).then_some(draft))
}

/// Such lines speak of their folder by name, and labgrade reads them as they are.
fn with_command_lines(course: &Course, folder: &str) -> Draft {
    let mut draft = Draft::default();
    let files = course
        .files
        .iter()
        .filter(|it| it.name.starts_with(folder) && !it.is_code())
        .collect_vec();
    let lines = files
        .iter()
        .filter(|it| it.name.ends_with(".run"))
        .map(|it| String::from_utf8_lossy(&it.bytes))
        .collect_vec();
    let home = if folder.is_empty() { "tests/" } else { folder };
    draft.files.extend(
        files
            .iter()
            .map(|it| NamedFile::new(format!("{home}{}", &it.name[folder.len()..]), &*it.bytes)),
    );
    draft.tests.extend(lines.iter().map(|_| Test {
        kept_in: Some(home.trim_end_matches('/').to_owned()),
        ..Test::default()
    }));
    if files.iter().any(|it| it.name.ends_with(".other")) {
        draft.set("run", "writes", "tests-out/*.other");
    }
    for (ending, key) in [(".err", "stderr"), (".rc", "exit_status")] {
        if files.iter().any(|it| it.name.ends_with(ending)) {
            draft.set("compare", key, true);
        }
    }
    starter::sort_out(
        &mut draft,
        course,
        Vec::new(),
        lines.iter().find_map(|it| starter::program_in(it, course)),
    );
    draft
}
