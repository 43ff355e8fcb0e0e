//! An override: the TA's word on a student, a team or a group, from a file or from the page.

use serde::{Deserialize, Deserializer, Serialize};

use super::points::Points;
use super::time::iso_deadline;
use crate::text::plural;

const MOST_EXTENSION_DAYS: f64 = 3660.0;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Override {
    #[serde(deserialize_with = "name", skip_serializing_if = "Option::is_none")]
    pub student: Option<String>,
    #[serde(deserialize_with = "name", skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    pub reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjust: Option<Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Points>,
    #[serde(rename = "file", alias = "files", deserialize_with = "files")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extension_days: Option<f64>,
    /// The student's own, in ISO's order.
    #[serde(deserialize_with = "date", skip_serializing_if = "Option::is_none")]
    pub deadline: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub excused: bool,
    /// Everyone whose program builds gets its marks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
}

/// Why an override cannot stand.
pub struct OverrideFault {
    /// The key at fault, if it is one.
    pub key: Option<&'static str>,
    pub problem: &'static str,
    pub fix: String,
}

impl Override {
    pub fn subjects(&self) -> [&Option<String>; 3] {
        [&self.student, &self.team, &self.group]
    }

    pub fn changes_mark(&self) -> bool {
        self.adjust.is_some() || self.score.is_some() || self.excused
    }

    pub fn extends(&self) -> bool {
        self.extension_days.is_some() || self.deadline.is_some()
    }

    /// What is left of it once `later` has taken its place in all that both speak of.
    pub fn without(mut self, later: &Self) -> Option<Self> {
        if later.changes_mark() {
            (self.adjust, self.score, self.excused) = (None, None, false);
        }
        if !later.files.is_empty() {
            self.files.clear();
        }
        if later.extends() {
            (self.extension_days, self.deadline) = (None, None);
        }
        self.comment = self.comment.filter(|_| later.comment.is_none());
        let does_something = self.effects().next().is_some() || self.comment.is_some();
        does_something.then_some(self)
    }

    /// A day that is begun counts.
    pub fn extension(&self) -> Option<u32> {
        self.extension_days.map(|days| days.ceil() as u32)
    }

    /// What it grants, apart from marks.
    pub fn concessions(&self) -> impl Iterator<Item = String> {
        let accepted =
            (!self.files.is_empty()).then(|| format!("accepted {}", self.files.join(", ")));
        let days = self.extension().map(|days| plural(days as usize, "day"));
        accepted
            .into_iter()
            .chain(days.map(|days| format!("an extension of {days}")))
            .chain(
                self.deadline
                    .as_ref()
                    .map(|date| format!("an extension until {date}")),
            )
            .chain(self.excused.then(|| "excused from this lab".to_owned()))
            .chain(
                self.case
                    .as_ref()
                    .map(|_| "the marks of one case, for everyone".to_owned()),
            )
    }

    /// In words, all that it does but to comment.
    pub fn effects(&self) -> impl Iterator<Item = String> {
        let adjustment = self
            .adjust
            .iter()
            .map(|by| format!("{} marks", by.signed()));
        let score = self.score.iter().map(|to| format!("mark set to {to}"));
        self.concessions().chain(adjustment).chain(score)
    }

    /// `ceiling` is the highest mark that the lab gives.
    pub fn fault(&self, ceiling: &Points) -> Option<OverrideFault> {
        let most = ceiling.rounded().as_f64();
        let number = |points: &Option<Points>| points.as_ref().map(|it| it.rounded().as_f64());
        for (key, value, low, high) in [
            ("adjust", number(&self.adjust), -most, most),
            ("score", number(&self.score), 0.0, most),
            (
                "extension_days",
                self.extension_days,
                0.0,
                MOST_EXTENSION_DAYS,
            ),
        ] {
            if value.is_some_and(|value| !(low..=high).contains(&value)) {
                return Some(OverrideFault {
                    key: Some(key),
                    problem: "this number is out of range",
                    fix: format!("use one from {low} to {high}"),
                });
            }
        }
        if self
            .deadline
            .as_ref()
            .is_some_and(|it| iso_deadline(it).is_none())
        {
            return Some(OverrideFault {
                key: Some("deadline"),
                problem: "this is not a date",
                fix: "write it as in \"2025-03-09\" or \"2025-03-09 17:00\"".to_owned(),
            });
        }
        let is_change = self.effects().next().is_some();
        let subjects = self.subjects().into_iter().flatten().count();
        let (problem, fix) = if self.case.is_some() && (subjects > 0 || self.effects().count() > 1)
        {
            (
                "a `case` is credited to everyone, and does nothing else",
                "give it only a `reason`; for one student, use `adjust`",
            )
        } else if subjects != 1 && self.case.is_none() {
            (
                "an override is for one student, one team or one group",
                "give it either `student` or `group`, or else `team`",
            )
        } else if self.concessions().next().is_some() && self.group.is_some() {
            (
                "`file`, `excused` and extensions are for one student or team",
                "use `student` in place of `group`",
            )
        } else if self.adjust.is_some() && self.score.is_some() {
            (
                "this override both sets and adjusts the mark",
                "keep either `score` or `adjust`",
            )
        } else if self.excused && (self.adjust.is_some() || self.score.is_some()) {
            (
                "one who is excused has no mark",
                "keep either `excused` or the change of the mark",
            )
        } else if self.extension_days.is_some() && self.deadline.is_some() {
            (
                "this override gives both a date and a number of days",
                "keep either `deadline` or `extension_days`",
            )
        } else if is_change && self.reason.trim().is_empty() {
            (
                "this change has no reason",
                "add a `reason`; the student reads it",
            )
        } else if !is_change && self.comment.is_none() {
            (
                "this override does nothing",
                "add `comment`, `adjust`, `score`, `file`, `excused` or `extension_days`",
            )
        } else {
            return None;
        };
        Some(OverrideFault {
            key: None,
            problem,
            fix: fix.to_owned(),
        })
    }
}

/// An id or a team's name, which may be written as a number.
fn name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(
        untagged,
        expecting = "this is not a student's id or a team's name; write one, in quotes"
    )]
    enum Name {
        Text(Option<String>),
        Number(i64),
    }
    Ok(match Name::deserialize(deserializer)? {
        Name::Text(name) => name,
        Name::Number(number) => Some(number.to_string()),
    })
}

/// In TOML it may be written without quotes.
fn date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Some(match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => text,
        toml::Value::Datetime(time) => time.to_string(),
        other => other.to_string(),
    }))
}

fn files<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "this is not a file's name, nor a list of them")]
    enum FileNames {
        One(String),
        Many(Vec<String>),
    }
    Ok(match FileNames::deserialize(deserializer)? {
        FileNames::One(name) => vec![name],
        FileNames::Many(names) => names,
    })
}
