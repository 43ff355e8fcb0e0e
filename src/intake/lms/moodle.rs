//! Moodle. A folder is `Ann Lee_812_assignsubmission_file`, where 812 is her number in this
//! assignment. A team's is `Team Red_17_...`, with the team's number; older versions repeat it for
//! each member, as `Team Red-Ann Lee_812_...`. Teams, times and drafts are in the grading
//! worksheet.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};

use super::download::{Claims, Download, ItemRole, Ownership, captured, pattern};
use super::time;
use super::vendor::{Gradebook, GradebookRow, LmsStatus, TeamNumber, Vendor, cells, number};
use crate::error::Result;
use crate::model::{HandedIn, Notice, NoticeKind, StudentResult};
use crate::table::{Field, Person, Table, folded, heading_key};

/// Those who are in no team share a folder that has no number.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?s)^(?<name>.*?)(?:_(?<id>[0-9]+))?_assignsubmission_[a-z]+(?:_(?<file>.*)|\.zip)?$")
});

/// Everyone's name under blind marking, and the word before each number in the worksheet.
const PARTICIPANT: &str = "Participant";

/// The heading of the marks in the worksheet, in common languages.
const GRADE: [&str; 11] = [
    "grade",
    "bewertung",
    "note",
    "calificación",
    "nota",
    "valutazione",
    "cijfer",
    "ocena",
    "оценка",
    "成绩",
    "評点",
];

/// What Moodle, and most people, put in a team's name.
const TEAM_WORDS: [&str; 8] = [
    "team", "group", "gruppe", "groupe", "grupo", "gruppo", "équipe", "equipo",
];

const EXTENSION: &str = "Extension granted";
/// In the heading of the feedback comments, in common languages.
const COMMENT_WORDS: [&str; 5] = ["feedback", "comment", "komment", "coment", "retroaliment"];

pub struct Moodle;

impl Vendor for Moodle {
    fn name(&self) -> &'static str {
        "Moodle"
    }

    fn claims(&self, download: &Download) -> Result<Option<Claims>> {
        Ok(download.claims(&NAME, claim).map(without_blind_names))
    }

    /// A student with one name is often enrolled with a full stop for the other.
    fn role_of(&self, name: &str) -> Option<ItemRole> {
        (name.contains("_assignsubmission_") && !name.starts_with("._")).then_some(ItemRole::Work)
    }

    fn team_number(&self) -> Option<TeamNumber> {
        Some(TeamNumber::OfTeam)
    }

    /// It is known by what it holds: its heading is localised, and in a roster of the TA's own
    /// making a "Group" may be a tutorial.
    fn team_column(&self, roster: &Table, owners: &[&Person]) -> Option<usize> {
        (0..roster.headings().len())
            .filter(|&column| !roster.describes_students(column))
            .map(|column| (named_after_teams(roster, column, owners), column))
            .max_by_key(|&(count, _)| count)
            .filter(|&(count, _)| count > 0 && count * 2 >= owners.len())
            .map(|(_, column)| column)
    }

    fn standing(&self, roster: &Table, person: usize) -> LmsStatus {
        let status = roster.cell_under("Status", person);
        let handed_in = time::spelt(roster.cell_under("Last modified (submission)", person));
        let extension = status
            .split(" - ")
            .find(|phrase| phrase.starts_with(EXTENSION));
        LmsStatus {
            handed_in,
            extended_to: extension.map_or(HandedIn::Unknown, time::spelt),
            is_submitted: status.starts_with("Submitted") && handed_in != HandedIn::Unknown,
            attention: status
                .split(" - ")
                .filter_map(cause_for_attention)
                .collect(),
        }
    }

    fn gradebook(&self) -> Option<&dyn Gradebook> {
        Some(self)
    }
}

fn claim(found: &Captures) -> Ownership {
    let name = captured(found, "name");
    let number = found.name("id").map(|id| id.as_str().to_owned());
    Ownership {
        id: number.clone().unwrap_or_else(|| name.clone()),
        name,
        fields: number
            .map(|number| (Field::Participant, number))
            .into_iter()
            .collect_vec(),
        own_name: captured(found, "file"),
        ..Ownership::default()
    }
}

/// Under blind marking, everyone is called by one word of the course's language.
fn without_blind_names(mut claims: Claims) -> Claims {
    let names: BTreeSet<_> = claims.values().flatten().map(|it| &it.name).collect();
    let ids: BTreeSet<_> = claims.values().flatten().map(|it| &it.id).collect();
    let is_blind = names.len() == 1 && ids.len() > 1;
    for claim in claims.values_mut().flatten() {
        if is_blind || claim.name == PARTICIPANT {
            claim.name.clear();
        }
    }
    claims
}

/// How many of `owners` bear the name of a team, if `column` were that of the teams.
fn named_after_teams(roster: &Table, column: usize, owners: &[&Person]) -> usize {
    let mut teams = BTreeSet::new();
    let mut team_by_number = HashMap::new();
    for (index, person) in roster.people.iter().enumerate() {
        let team = heading_key(roster.cell(index, column));
        if !team.is_empty() && team != heading_key(&person.name) {
            team_by_number.insert(person.get(Field::Participant), team.clone());
            teams.insert(team);
        }
    }
    let named = owners.iter().filter(|owner| {
        let own_team = team_by_number.get(&Some(owner.id.as_str()));
        let mut before_hyphens = owner
            .name
            .match_indices('-')
            .map(|(at, _)| &owner.name[..at]);
        teams.contains(&heading_key(&owner.name))
            || before_hyphens.any(|start| Some(&heading_key(start)) == own_team)
    });
    named.count()
}

/// Without the worksheet, nothing else in a download tells a team's work from a student's.
fn is_plainly_a_team(name: &str) -> bool {
    let name = folded(name);
    let mut words = name.split(|c: char| !c.is_alphabetic());
    words.any(|word| TEAM_WORDS.contains(&word))
}

/// For one of the phrases that make up a status.
fn cause_for_attention(phrase: &str) -> Option<Notice> {
    if phrase.starts_with("Draft") {
        Some(
            NoticeKind::Draft.notice("Moodle has this work as a draft, which was never submitted."),
        )
    } else if phrase.starts_with("Reopened") {
        Some(
            NoticeKind::Reopened
                .notice("Moodle has reopened this for another attempt, which has not come."),
        )
    } else if phrase.starts_with(EXTENSION) && time::spelt(phrase) == HandedIn::Unknown {
        Some(NoticeKind::LmsExtension.notice(format!(
            "Moodle says \"{phrase}\", and that date cannot be read. Give it as an override's `extension_days`."
        )))
    } else {
        None
    }
}

impl Gradebook for Moodle {
    fn key(&self) -> &'static str {
        "moodle"
    }

    fn header(&self, _title: &str) -> Vec<String> {
        cells(["Identifier", "Full name", "Grade", "Last modified (grade)"])
    }

    fn row(&self, student: &GradebookRow) -> Option<Vec<String>> {
        let number = student.get(Field::Participant).or(student.own_id())?;
        // Moodle would give the mark to whoever has the team's number.
        if is_plainly_a_team(&student.name) {
            return None;
        }
        let identifier = format!("{PARTICIPANT} {number}");
        Some(cells([&identifier, &student.name, &student.score, "-"]))
    }

    fn usual_headings(&self) -> &[&str] {
        &GRADE
    }

    fn full_marks<'a>(&self, table: &'a Table, _column: usize) -> Option<&'a str> {
        Some(table.cell_under("Maximum Grade", 0))
    }

    fn sends_back(&self, table: &Table, column: usize) -> bool {
        let heading = folded(table.headings()[column]);
        !COMMENT_WORDS.iter().any(|word| heading.contains(word))
    }

    fn takes_extra_credit(&self) -> bool {
        false
    }

    fn ensure_takes_numbers(&self, table: &Table) -> Result<()> {
        match table.column_headed(&["Scale"]) {
            Some(_) => Err(table.fault_in_header(
                "this assignment is graded on a scale, so Moodle would skip every number",
                "set its grade type to Point, and download the worksheet again",
            )),
            None => Ok(()),
        }
    }

    fn advice(&self) -> Option<&'static str> {
        Some(
            "If Moodle already has marks for this assignment, tick \"Allow updating records that \
             have been modified more recently in Moodle than in the spreadsheet\" when you \
             upload, or it skips those rows.",
        )
    }

    fn fresh_advice(&self) -> Option<&'static str> {
        Some(
            "If the work is teams', grade with the worksheet as --roster before you upload this: \
             the download has the teams' numbers, which Moodle would take for students'.",
        )
    }

    fn takes_feedback(&self) -> bool {
        true
    }

    /// Moodle splits the folder's name at underscores, and goes by the number alone.
    fn feedback_path(&self, student: &StudentResult) -> Option<String> {
        let (name, number) = match number(student, Field::TeamNumber) {
            Some(team) => ("Team", team),
            None if student.name == student.id => {
                (PARTICIPANT, number(student, Field::Participant)?)
            }
            None => (student.name.as_str(), number(student, Field::Participant)?),
        };
        let name = name.replace(|c: char| "_/\\".contains(c) || c.is_control(), " ");
        Some(format!(
            "{name}_{number}_assignsubmission_file_/feedback.txt"
        ))
    }
}
