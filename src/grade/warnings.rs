//! What the TA should know about a run as a whole.

use super::containment;
use super::doubt::doubt_about_lab;
use crate::error::nearest;
use crate::mark::{Entries, meant_student, unknown_cases};
use crate::model::{Group, HandedIn, Marksheet, Override, Record, StudentResult, Work};
use crate::store::{State, file_warnings};

/// What the warnings need of a student, besides the result.
pub struct WarningFacts {
    has_time: bool,
    has_work: bool,
    /// The one that overrides go by.
    group: Option<String>,
}

impl WarningFacts {
    pub fn of(record: &Record, sheet: &Marksheet) -> Self {
        Self {
            has_time: matches!(record.handed_in, HandedIn::Local(_) | HandedIn::At(_)),
            has_work: (record.parts.iter()).any(|part| matches!(part.work, Work::Found(_))),
            group: sheet.group.as_ref().map(Group::to_string),
        }
    }
}

pub fn warnings(
    state: &State,
    entries: &Entries,
    students: &[StudentResult],
    facts: &[WarningFacts],
) -> Vec<String> {
    let mut levels = state.labs.iter().map(|lab| &lab.containment);
    let mut warnings: Vec<_> = doubt_about_lab(students).into_iter().collect();
    warnings.extend(levels.find_map(|level| containment::warning(level)));
    warnings.extend(file_warnings(
        &state.options,
        [&state.scheme.name, &state.scheme.title],
    ));
    warnings.extend_from_slice(&state.class.warnings);
    for (lab, part) in state.labs.iter().zip(&state.scheme.parts) {
        let place = part
            .name
            .as_ref()
            .map_or(String::new(), |name| format!("{name}: "));
        warnings.extend(
            lab.warnings
                .iter()
                .map(|warning| format!("{place}{warning}")),
        );
    }
    let is_timed = facts.is_empty() || facts.iter().any(|student| student.has_time);
    if state.scheme.late.deadline.is_some() && !is_timed {
        let untimed =
            "There is a deadline, but the download has no times, so nobody is counted as late.";
        warnings.push(untimed.to_owned());
    }
    if facts.len() > 1 && !facts.iter().any(|student| student.has_work) {
        let wanted: Vec<_> = state
            .scheme
            .parts
            .iter()
            .map(|part| &*part.wanted)
            .collect();
        warnings.push(format!(
            "Nobody handed in {}. Is this the right rubric for these submissions?",
            wanted.join(" or ")
        ));
    }
    warnings.extend_from_slice(&entries.hand.warnings);
    warnings.extend(unknown_cases(&state.scheme, entries).map(|notice| notice.text));
    // One that was made for somebody stays with them.
    let unplaced = entries
        .overrides
        .iter()
        .filter(|it| it.saw.is_empty() || it.says.student.is_some());
    for entry in unplaced.map(|entry| &entry.says) {
        warnings.extend(unknown_student(entry, state, students));
        warnings.extend(unknown_team(entry, state, students));
        warnings.extend(empty_group(entry, facts));
    }
    warnings
}

fn unknown_student(entry: &Override, state: &State, students: &[StudentResult]) -> Option<String> {
    let id = entry.student.as_ref()?;
    // A team's members go to the shard of its name, whatever their ids.
    let has_teams = state.options.teams.is_some() || students.iter().any(|it| it.team.is_some());
    let is_elsewhere = (state.options.shard).is_some_and(|shard| has_teams || !shard.holds(id));
    if is_elsewhere || state.index.contains_key(id) {
        return None;
    }
    let near = meant_student(id, &state.class.members);
    let hint = near.map_or(String::new(), |near| format!(" Did you mean \"{near}\"?"));
    Some(format!(
        "An override is for \"{id}\", which is no student's id, and does nothing.{hint}"
    ))
}

fn unknown_team(entry: &Override, state: &State, students: &[StudentResult]) -> Option<String> {
    let team = entry.team.as_deref()?;
    let teams = students
        .iter()
        .filter_map(|student| student.team.as_deref());
    let is_elsewhere = state.options.shard.is_some_and(|shard| !shard.holds(team));
    if is_elsewhere || teams.clone().any(|known| known == team) {
        return None;
    }
    let near = nearest(team, teams);
    let hint = near.map_or(String::new(), |near| format!(" Did you mean \"{near}\"?"));
    Some(format!(
        "An override is for the team \"{team}\", which nobody is in.{hint}"
    ))
}

fn empty_group(entry: &Override, facts: &[WarningFacts]) -> Option<String> {
    let group = entry.group.as_ref()?;
    let is_empty = facts.iter().all(|student| student.group != entry.group);
    is_empty.then(|| format!("An override is for the group \"{group}\", which nobody is in."))
}
