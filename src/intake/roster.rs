//! Checks those who handed in against the class list.

use std::collections::{BTreeSet, HashMap};

use super::names::listed;
use super::student::{Student, unused_id};
use crate::error::Result;
use crate::model::NoticeKind;
use crate::table::{self, Field, Pairing, Person, Table};
use crate::text;

pub const STRANGER: &str = "Not on the roster, or not to be told from a namesake on it.";

/// Gives students their names and other ids, adds the absent, and flags strangers. `has_teams`
/// says that other work has been set aside as teams'.
pub fn apply(
    roster: &Table,
    students: &mut Vec<Student>,
    has_teams: bool,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let places = distinct_rows(roster)?;
    let rows: Vec<_> = places
        .iter()
        .map(|&place| roster.people[place].clone())
        .collect();
    let owners: Vec<_> = students
        .iter()
        .map(|student| student.person.clone())
        .collect();
    let comparison = RosterMatch {
        pairing: table::pair(&owners, &rows),
        owners,
        has_teams,
    };
    warnings.extend(comparison.warnings());
    let pairing = &comparison.pairing;
    for (index, student) in students.iter_mut().enumerate() {
        match pairing.rows.get(&index) {
            Some(&row) => {
                student.describe_as(&rows[row]);
                student.row = Some(places[row]);
            }
            None => student
                .attention
                .push(NoticeKind::NotOnRoster.notice(STRANGER)),
        }
    }

    let present: BTreeSet<_> = pairing.rows.values().collect();
    let mut ids: BTreeSet<_> = students.iter().map(|it| it.person.id.clone()).collect();
    for (index, row) in rows.iter().enumerate() {
        if !present.contains(&index) {
            let id = comparison.id_in(row);
            let mut absent = Student::absent(&unused_id(id, "roster", &mut ids));
            absent.describe_as(row);
            absent.row = Some(places[index]);
            absent.doubt = comparison.doubt(index, absent.person.id != id);
            students.push(absent);
        }
    }
    Ok(())
}

/// The owners of the hand-ins, set against the roster's rows.
struct RosterMatch {
    owners: Vec<Person>,
    pairing: Pairing,
    has_teams: bool,
}

impl RosterMatch {
    fn matches_nobody(&self) -> bool {
        self.pairing.rows.is_empty() && !self.has_teams
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let strangers = (0..self.owners.len()).filter(|it| !self.pairing.rows.contains_key(it));
        let strangers = self.ids(strangers);
        if self.matches_nobody() {
            warnings.push(
                "No submission matches anyone on the roster. Is it this class's, with the same \
                 ids? Does each student's work lie directly in the folder given, and not in a \
                 section's? If the work is teams', give --teams."
                    .into(),
            );
        } else if !strangers.is_empty() {
            warnings.push(format!("Graded, but not found on the roster: {strangers}."));
        }
        if self.pairing.by_name > 0 {
            let count = text::plural(self.pairing.by_name, "student");
            warnings.push(format!(
                "The roster lacks the download's ids for {count}, who were matched by name."
            ));
        }
        warnings
    }

    fn ids(&self, owners: impl Iterator<Item = usize>) -> String {
        listed(owners.map(|owner| &self.owners[owner].id))
    }

    /// It prefers the kind of id that the others have.
    fn id_in<'a>(&self, row: &'a Person) -> &'a str {
        let mut columns = self.pairing.id_columns.iter();
        let alike = columns.find_map(|&field| row.get(field));
        alike.or(row.ids().next()).unwrap_or(&row.name)
    }

    /// Why a row that has no hand-in is not shown to be absent.
    fn doubt(&self, row: usize, is_id_taken: bool) -> Option<String> {
        if let Some(owners) = self.pairing.doubts.get(&row) {
            Some(format!(
                "This student's work may be that of {}. Put the right id in a column of the \
                 roster headed ID.",
                self.ids(owners.iter().copied())
            ))
        } else if !self.pairing.clashes.is_empty() {
            let clashes = self
                .pairing
                .clashes
                .keys()
                .map(|&owner| &self.owners[owner]);
            Some(format!(
                "The roster has other names for the numbers of {}. If those are teams, this \
                 student may be in one: give --teams. If not, put the same names in the roster.",
                listed(clashes.map(|owner| format!("{} ({})", owner.name, owner.id)))
            ))
        } else if self.matches_nobody() {
            Some("No submission matches the roster, so any may be this student's.".into())
        } else {
            is_id_taken.then(|| "A submission has this id, under another name.".into())
        }
    }
}

/// A student may be listed twice, as for two sections; two students may not share an id.
fn distinct_rows(roster: &Table) -> Result<Vec<usize>> {
    let mut names = HashMap::new();
    let mut places = Vec::new();
    for (place, row) in roster.people.iter().enumerate() {
        let name = table::folded(&row.name);
        let mut ids = Field::IDS.into_iter();
        let id = ids.find_map(|field| Some((field.key(), row.get(field)?)));
        match id.and_then(|id| names.insert(id, name.clone())) {
            None if id.is_none() && name.is_empty() => {}
            None => places.push(place),
            Some(earlier) if earlier == name => {}
            Some(_) => {
                let fix = "correct the id; a spreadsheet keeps long ids whole only in a column \
                           formatted as text";
                return Err(roster.fault(place, "another student above has the same id", fix));
            }
        }
    }
    Ok(places)
}
