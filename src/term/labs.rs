//! Reading a term's labs, and finding each student in them.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;

use super::file::TermFile;
use super::page::{Student, Term};
use super::slip_days::{self, Spender};
use super::totals::{Standing, Weighting, total};
use crate::error::{Result, bail};
use crate::files::lies_in;
use crate::grade::{self, Current};
use crate::model::{Member, Score, Status, StudentResult};
use crate::store::{LabMatch, OutputFolder, State, is_spreadsheet, lab_cells, labs_in};
use crate::table::{Person, Table, pair};
use crate::text::some_of;

const JOB: &str = "a term's totals";

/// Gives what to tell the TA.
pub fn run(path: &Path, out: &Path, takes_over: bool) -> Result<String> {
    let spender = Spender::new(path, takes_over);
    let file = TermFile::read(path)?;
    let mut states = Vec::new();
    for (folder, _) in &file.labs {
        if lies_in(out, folder) {
            bail!(
                "--out is within {}. Give the totals a folder of their own.",
                folder.display()
            );
        }
        states.push(open(folder)?);
    }
    let people = people(&file, &states)?;
    let order = (0..states.len())
        .sorted_by_key(|&lab| deadline_for(lab, &states))
        .collect_vec();
    let mut warnings = unknown_labs(&states)?;
    let mut marks = vec![vec![Standing::Excused; states.len()]; people.len()];
    let mut used = vec![0; people.len()];
    for &lab in &order {
        let (folder, state) = (&file.labs[lab].0, &states[lab]);
        let members = &state.class.members;
        let places = pair(&members.iter().map(person).collect_vec(), &people).rows;
        let strangers = (0..members.len())
            .filter(|at| !places.contains_key(at))
            .map(|at| &members[at].id)
            .collect_vec();
        if !strangers.is_empty() {
            warnings.push(format!(
                "In {}, and not in the totals, since the roster has no one row for them: {}.",
                state.scheme.name,
                some_of(strangers.iter(), 20)
            ));
        }
        let ids: BTreeMap<_, _> = places
            .iter()
            .map(|(&at, &place)| (place, members[at].id.as_str()))
            .collect();
        let left = ids
            .iter()
            .map(|(&place, &id)| (id, file.slip_days - used[place]))
            .collect();
        let spent = slip_days::spend(
            &spender,
            folder,
            state,
            Some(&left).filter(|_| file.slip_days > 0),
        )?;
        let results = grade::refresh(folder, Current::Marks)?;
        let doubt = grade::doubt_about_lab(&results.students);
        for (place, own) in marks.iter_mut().enumerate() {
            let id = ids.get(&place);
            used[place] += id.and_then(|&id| spent.get(id)).map_or(0, |it| it.spent);
            own[lab] = standing(id.and_then(|id| results.student(id)));
        }
        warnings.extend(doubt.map(|doubt| format!("{}: {doubt}", state.scheme.name)));
    }

    let labs = weightings(&file, &states);
    let students =
        itertools::izip!(people, marks, used).map(|(person, marks, slip_days)| Student {
            total: total(&marks, &labs, file.drop_lowest),
            id: Some(person.id.as_str())
                .filter(|it| !it.is_empty())
                .or(person.ids().next())
                .unwrap_or(&person.name)
                .to_owned(),
            name: person.name.clone(),
            marks,
            slip_days,
        });
    let term = Term {
        title: file.title,
        students: students.collect(),
        labs,
        order,
        warnings,
    };
    let output = OutputFolder::open(out, JOB)?;
    output.stage("totals.csv", &term.csv())?;
    output.stage("index.html", term.page().as_bytes())?;
    output.commit()?;
    Ok(term.summary(out))
}

/// With its marks as an export would give them.
fn open(folder: &Path) -> Result<State> {
    if !folder.is_dir() {
        bail!(
            "{} is not there. List a lab once it has been graded; its path is relative to the term's file.",
            folder.display()
        );
    }
    grade::follow_rubric(folder)?;
    let state = grade::remembered_state(folder)?;
    if state.options.shard.is_some_and(|shard| shard.of > 1) {
        bail!(
            "{} is only a shard of the class. Join them with `labgrade merge`.",
            folder.display()
        );
    }
    if state.scheme.full_marks().rounded() == Score(0) {
        bail!(
            "{} is all bonus, so its marks are no share of anything. Make it a [[part]] of another lab.",
            folder.display()
        );
    }
    Ok(state)
}

fn person(member: &Member) -> Person {
    Person::new(&member.id, &member.name, &member.lms)
}

/// The roster's students, or else everyone in any lab.
fn people(file: &TermFile, states: &[State]) -> Result<Vec<Person>> {
    if let Some(roster) = &file.roster {
        return Ok(Table::read(roster)?.people);
    }
    let mut people = Vec::new();
    for state in states {
        let members = state.class.members.iter().map(person).collect_vec();
        let known = pair(&members, &people).rows;
        people.extend(
            members
                .into_iter()
                .enumerate()
                .filter(|(at, _)| !known.contains_key(at))
                .map(|(_, it)| it),
        );
    }
    Ok(people
        .into_iter()
        .sorted_by(|a: &Person, b| a.id.cmp(&b.id))
        .collect())
}

/// A lab without a deadline keeps its place after the one that is listed before it.
fn deadline_for(lab: usize, states: &[State]) -> Option<jiff::Timestamp> {
    states[..=lab]
        .iter()
        .rev()
        .find_map(|it| Some(it.scheme.late.deadline.as_ref()?.timestamp()))
}

fn standing(result: Option<&StudentResult>) -> Standing {
    let Some(result) = result else {
        return Standing::Unknown("not in its class; grade it with the roster".to_owned());
    };
    match result.score {
        _ if result.status == Status::Excused => Standing::Excused,
        None => Standing::Unknown("not graded".to_owned()),
        _ if !result.held.is_empty() => {
            Standing::Unknown(format!("held for {}", result.held.iter().join(", ")))
        }
        Some(Score(0)) if result.status == Status::NoSubmission => Standing::HandedNothingIn,
        Some(score) => Standing::Marked(score),
    }
}

fn weightings(file: &TermFile, states: &[State]) -> Vec<Weighting> {
    let is_taken = |name: &String| {
        ["id", "name", "total", "slip_days_used", "note"].contains(&&**name)
            || states.iter().filter(|it| it.scheme.name == *name).count() > 1
    };
    let labs = states
        .iter()
        .zip(&file.labs)
        .zip(1..)
        .map(|((state, (_, weight)), number)| Weighting {
            name: match &state.scheme.name {
                name if is_taken(name) => format!("{name} ({number})"),
                name => name.clone(),
            },
            full_marks: state.scheme.full_marks().rounded(),
            weight: weight.clone().unwrap_or(state.scheme.full_marks()),
        });
    labs.collect()
}

/// Only the whole term shows that a row of a list of extensions is for no lab at all.
fn unknown_labs(states: &[State]) -> Result<Vec<String>> {
    let sheets = states
        .iter()
        .flat_map(|it| &it.options.overrides)
        .map(|it| &**it);
    let mut warnings = Vec::new();
    for path in sheets
        .filter(|it| is_spreadsheet(it) && it.exists())
        .unique()
    {
        for (cell, line) in lab_cells(path)? {
            let place = format!("{}:{line}", path.display());
            let may_mean = |cell: &str, lab: &State| {
                LabMatch::of(cell, [&lab.scheme.name, &lab.scheme.title]) != LabMatch::Other
            };
            for item in labs_in(&cell) {
                if !states.iter().any(|lab| may_mean(&item, lab)) {
                    warnings.push(format!(
                        "{place} is for \"{item}\", which is no lab of this term."
                    ));
                }
            }
            let without = states.iter().filter(|lab| {
                let mut lists = lab.options.overrides.iter();
                may_mean(&cell, lab) && lists.all(|it| it.file_name() != path.file_name())
            });
            warnings.extend(without.map(|lab| {
                format!(
                    "{place} may be for {}, which was graded without this list.",
                    lab.scheme.name
                )
            }));
        }
    }
    Ok(warnings)
}
