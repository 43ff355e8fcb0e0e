//! The overrides file: the TA's word on a student, a team or a group.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::toml_file::{At, Number, OneOrMany, TomlFile};
use crate::error::Result;
use crate::model::{Digest, Points, Record};
use crate::text;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileKeys {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(default, rename = "override")]
    overrides: Vec<At<OverrideKeys>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OverrideKeys {
    student: Option<At<toml::Value>>,
    team: Option<At<toml::Value>>,
    group: Option<String>,
    comment: Option<String>,
    reason: Option<String>,
    adjust: Number,
    score: Number,
    file: Option<OneOrMany<String>>,
    extension_days: Number,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Override {
    pub student: Option<String>,
    #[serde(default)]
    pub team: Option<String>,
    pub group: Option<String>,
    pub comment: Option<String>,
    pub reason: String,
    pub adjust: Option<Points>,
    pub score: Option<Points>,
    pub files: Vec<String>,
    pub extension_days: Option<u32>,
}

impl Override {
    pub fn applies_to(&self, record: &Record, group: Option<&str>) -> bool {
        self.student.as_ref() == Some(&record.id)
            || self.team.is_some() && self.team == record.team
            || group.is_some() && self.group.as_deref() == group
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Overrides {
    /// In the order written, which is the order applied.
    pub entries: Vec<Override>,
    pub digest: Option<Digest>,
}

impl Overrides {
    pub const FILE_NAME: &str = "overrides.toml";

    pub fn load(path: &Path, full_marks: &Points) -> Result<Self> {
        let file = TomlFile {
            path: path.to_owned(),
            text: text::read_text(path, 8)?,
        };
        let keys: FileKeys = file.parse()?;
        let full = full_marks.rounded().as_f64();
        let entries = keys
            .overrides
            .iter()
            .map(|keys| validate(&file, keys, full))
            .collect::<Result<_>>()?;
        Ok(Self {
            entries,
            digest: Some(Digest::of(&file.text)),
        })
    }
}

/// An id or a team's name, which may be written as a number.
fn name(file: &TomlFile, key: &Option<At<toml::Value>>, problem: &str) -> Result<Option<String>> {
    let Some(at) = key else { return Ok(None) };
    match &**at {
        toml::Value::String(name) => Ok(Some(name.clone())),
        toml::Value::Integer(number) => Ok(Some(number.to_string())),
        _ => Err(file.fault(at, problem, "write one, in quotes")),
    }
}

fn validate(file: &TomlFile, keys: &At<OverrideKeys>, full: f64) -> Result<Override> {
    let entry = Override {
        student: name(file, &keys.student, "this is not a student's id")?,
        team: name(file, &keys.team, "this is not a team's name")?,
        group: keys.group.clone(),
        comment: keys.comment.clone(),
        reason: keys.reason.as_deref().unwrap_or_default().trim().to_owned(),
        adjust: file.number(&keys.adjust, -full, full)?.map(Points::decimal),
        score: file.number(&keys.score, 0.0, full)?.map(Points::decimal),
        files: keys.file.clone().map(|files| files.0).unwrap_or_default(),
        extension_days: file
            .number(&keys.extension_days, 0.0, 3660.0)?
            .map(|days| days.ceil() as u32),
    };
    let is_personal = !entry.files.is_empty() || entry.extension_days.is_some();
    let is_change = is_personal || entry.adjust.is_some() || entry.score.is_some();
    let subjects = [&entry.student, &entry.team, &entry.group];
    let (problem, fix) = if subjects.into_iter().flatten().count() != 1 {
        (
            "an override is for one student, one team or one group",
            "give it either `student` or `group`, or else `team`",
        )
    } else if is_personal && entry.group.is_some() {
        (
            "`file` and `extension_days` are for one student or team",
            "use `student` in place of `group`",
        )
    } else if entry.adjust.is_some() && entry.score.is_some() {
        (
            "this override both sets and adjusts the mark",
            "keep either `score` or `adjust`",
        )
    } else if is_change && entry.reason.is_empty() {
        (
            "this change has no reason",
            "add `reason = \"...\"`; the student reads it",
        )
    } else if !is_change && entry.comment.is_none() {
        (
            "this override does nothing",
            "add `comment`, `adjust`, `score`, `file` or `extension_days`",
        )
    } else {
        return Ok(entry);
    };
    Err(file.fault(keys, problem, fix))
}
