//! A rubric as a student gets it.

use toml::{Table, Value};

use crate::model::Cause;
use crate::rubric::{CaseSet, CaseSource, Rubric, inside};

const OF_THE_LAB: [&str; 16] = [
    "format", "name", "title", "file", "points", "hints", "build", "run", "compare", "marks",
    "game", "rule", "manual", "late", "attempts", "findings",
];
const OF_ANY_SET: [&str; 4] = ["name", "points", "extra", "compare"];
const OF_A_PUBLIC_SET: [&str; 5] = ["unit", "driver", "command", "results", "files"];

/// `written` is the TA's own, and `is_public` says which sets students get.
pub fn for_students(
    mut written: Table,
    rubric: &Rubric,
    is_public: impl Fn(&CaseSet) -> bool,
) -> Table {
    let sets = match written.remove("cases") {
        Some(Value::Array(sets)) => sets,
        set => set.into_iter().collect(),
    };
    written.retain(|key, _| OF_THE_LAB.contains(&key));
    // Known mistakes, and what markers expect to say, would give the lab away.
    if let Some(Value::Table(findings)) = written.get_mut("findings") {
        findings.retain(|name, rule| {
            Cause::named(name).is_some()
                && rule.get("program").is_none()
                && rule.get("floor").is_none()
        });
    }
    written.retain(|_, value| value.as_table().is_none_or(|it| !it.is_empty()));
    let criteria = written
        .get_mut("manual")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten();
    for criterion in criteria.filter_map(Value::as_table_mut) {
        criterion.remove("remarks");
    }
    if rubric.build.seeds_from_clock
        && let Value::Table(build) = written.entry("build").or_insert(Table::new().into())
    {
        build.entry("rand").or_insert("glibc".into());
    }

    let sets = sets
        .iter()
        .filter_map(Value::as_table)
        .zip(rubric.sets())
        .map(|(keys, set)| {
            let mut keys = keys.clone();
            keys.retain(|key, _| {
                OF_ANY_SET.contains(&key) || is_public(set) && OF_A_PUBLIC_SET.contains(&key)
            });
            keys.insert("name".into(), set.name.as_str().into());
            keys.insert("hidden".into(), (!is_public(set)).into());
            if is_public(set)
                && matches!(set.source, CaseSource::Folder(_) | CaseSource::Generated(_))
            {
                keys.insert("dir".into(), folder_of(set).into());
            }
            Value::Table(keys)
        });
    if !rubric.sets().is_empty() {
        written.insert("cases".into(), Value::Array(sets.collect()));
    }
    if rubric.has_parts() {
        let parts = rubric
            .parts()
            .iter()
            .map(|part| Table::from_iter([("rubric".to_owned(), part.name.as_str().into())]));
        written.insert(
            "part".into(),
            Value::Array(parts.map(Value::Table).collect()),
        );
    }
    written
}

/// A written set keeps its folder's name, which its command lines may use.
pub fn folder_of(set: &CaseSet) -> String {
    let own = match &set.source {
        CaseSource::Folder(dir) => inside(dir),
        _ => None,
    };
    own.unwrap_or(format!("cases/{}", set.name))
}

/// Where a file of the lab lies in the handout. One from outside the lab's folder moves in.
pub fn place_of(path: &str) -> String {
    let is_outside = path.starts_with('/') || path.split('/').any(|step| step == "..");
    match is_outside {
        true => crate::model::base_name(path.trim_end_matches('/')).to_owned(),
        false => path.trim_start_matches("./").to_owned(),
    }
}

/// Has the keys that name files name their places in the handout. Gives the paths that were there.
pub fn move_files_in(value: &mut Value, names_files: bool, moved: &mut Vec<String>) {
    match value {
        Value::Table(table) => {
            for (key, value) in table.iter_mut() {
                let names_files = [
                    "provided",
                    "unit",
                    "driver",
                    "files",
                    "checker",
                    "validator",
                ]
                .contains(&key.as_str());
                move_files_in(value, names_files, moved);
            }
        }
        Value::Array(items) => items
            .iter_mut()
            .for_each(|it| move_files_in(it, names_files, moved)),
        Value::String(path) if names_files => moved.push(std::mem::replace(path, place_of(path))),
        _ => {}
    }
}
