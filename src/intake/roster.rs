//! Checks the submissions against the class list.

use std::collections::{BTreeSet, HashMap};

use super::names::listed;
use super::{Submission, Work};
use crate::error::Result;
use crate::table::{self, Field, Person, Table};
use crate::text;

/// Gives submissions their names and other ids, adds the absent, and flags strangers.
pub fn apply(
    roster: &Table,
    submissions: &mut Vec<Submission>,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let rows = distinct_rows(roster)?;
    let students: Vec<_> = submissions
        .iter()
        .map(|found| Person::new(&found.id, &found.name, &found.lms))
        .collect();
    let pairing = table::pair(&students, &rows);
    let mut strangers = Vec::new();
    for (index, submission) in submissions.iter_mut().enumerate() {
        match pairing.rows.get(&index) {
            Some(&row) => submission.describe_as(&rows[row]),
            None => {
                submission
                    .attention
                    .push("Not on the roster, or not to be told from a namesake on it.".into());
                strangers.push(&*students[index].id);
            }
        }
    }
    if pairing.rows.is_empty() {
        warnings.push(
            "No submission matches anyone on the roster. Is it this class's, with the same ids? Does each \
             student's work lie directly in the folder given, and not in a section's?"
                .into(),
        );
    } else if !strangers.is_empty() {
        warnings.push(format!(
            "Graded, but not found on the roster: {}.",
            listed(strangers)
        ));
    }
    if pairing.by_name > 0 {
        let count = text::plural(pairing.by_name, "student");
        warnings.push(format!(
            "The roster lacks the download's ids for {count}, who were matched by name."
        ));
    }

    let present: BTreeSet<_> = pairing.rows.values().collect();
    let mut ids: BTreeSet<_> = students.iter().map(|student| student.id.clone()).collect();
    for (index, row) in rows
        .iter()
        .enumerate()
        .filter(|(index, _)| !present.contains(index))
    {
        let id = pairing
            .id_columns
            .iter()
            .chain(&Field::IDS)
            .find_map(|&field| row.get(field))
            .unwrap_or(&row.name);
        let work = match pairing.doubts.get(&index) {
            None if ids.contains(id) => {
                Work::Undecided("A submission has this id, under another name.".into())
            }
            None => Work::Absent,
            Some(doubts) => Work::Undecided(format!(
                "This student's work may be that of {}. Put the right id in a column of the roster headed ID.",
                listed(doubts.iter().map(|&student| &*students[student].id))
            )),
        };
        let mut id = id.to_owned();
        while !ids.insert(id.clone()) {
            id += " (roster)";
        }
        let mut absent = Submission::new(&id, work);
        absent.describe_as(row);
        submissions.push(absent);
    }
    Ok(())
}

/// A student may be listed twice, as for two sections; two students may not share an id.
fn distinct_rows(roster: &Table) -> Result<Vec<Person>> {
    let mut names = HashMap::new();
    let mut rows = Vec::new();
    for (index, row) in roster.people.iter().enumerate() {
        let id = Field::IDS
            .into_iter()
            .find_map(|field| Some((field.key(), row.get(field)?)));
        match id.and_then(|id| names.insert(id, table::folded(&row.name))) {
            None if id.is_none() && row.name.is_empty() => {}
            None => rows.push(row.clone()),
            Some(name) if name == table::folded(&row.name) => {}
            Some(_) => {
                let fix = "correct the id; a spreadsheet keeps long ids whole only in a column formatted as text";
                return Err(roster.fault(index, "another student above has the same id", fix));
            }
        }
    }
    Ok(rows)
}

impl Submission {
    fn describe_as(&mut self, row: &Person) {
        if !row.name.is_empty() {
            self.name.clone_from(&row.name);
        }
        for (key, value) in &row.fields {
            self.lms.entry(key.clone()).or_insert_with(|| value.clone());
        }
    }
}
