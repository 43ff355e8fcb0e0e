//! The TA's list of teams, or the LMS's.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;

use super::names::listed;
use super::student::{Student, unused_id};
use crate::error::Result;
use crate::table::{self, Person, Table, folded, heading_key};

/// What the column of teams may be headed, the surest first.
const HEADINGS: [&str; 6] = ["team", "team name", "pair", "group name", "group", "groups"];

pub struct Teams<'a> {
    table: &'a Table,
    members: Vec<TeamMember<'a>>,
    /// Each team's name, by [`heading_key`], which is all that is left of it in some downloads.
    by_key: BTreeMap<String, BTreeSet<&'a str>>,
}

struct TeamMember<'a> {
    /// Among the table's people.
    place: usize,
    person: &'a Person,
    /// As it is first spelt.
    team: &'a str,
}

impl TeamMember<'_> {
    fn id(&self) -> &str {
        self.person.ids().next().unwrap_or(&self.person.name)
    }
}

impl<'a> Teams<'a> {
    /// From the file given as `--teams`.
    pub fn listed_in(table: &'a Table) -> Result<Self> {
        let Some(column) = table.column_headed(&HEADINGS) else {
            let fix = "head the columns id and team";
            return Err(table.fault_in_header("no column is headed Team or Group", fix));
        };
        table.ensure_owned(column)?;
        Self::in_column(table, column)
    }

    /// A student whose cell is empty works alone.
    pub fn in_column(table: &'a Table, column: usize) -> Result<Self> {
        let mut teams = Self {
            table,
            members: Vec::new(),
            by_key: BTreeMap::new(),
        };
        let mut spellings = HashMap::new();
        let mut team_by_id = HashMap::new();
        for (place, person) in table.people.iter().enumerate() {
            let cell = table.cell(place, column);
            if cell.is_empty() {
                continue;
            }
            let words: String = cell.split_whitespace().collect();
            let team = *spellings.entry(folded(&words)).or_insert(cell);
            let member = TeamMember {
                place,
                person,
                team,
            };
            match team_by_id.insert(member.id().to_owned(), team) {
                None => teams.members.push(member),
                Some(earlier) if earlier == team => {}
                Some(earlier) => {
                    let problem = format!("above, this student is in {}", listed([earlier]));
                    return Err(table.fault(place, &problem, "keep each student in one team"));
                }
            }
            teams
                .by_key
                .entry(heading_key(team))
                .or_default()
                .insert(team);
        }
        Ok(teams)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.by_key.values().flatten().copied()
    }

    /// Warns of names that may be one team's, spelt in two ways.
    pub fn lookalikes(&self) -> impl Iterator<Item = String> {
        let alike = self
            .by_key
            .iter()
            .filter(|(key, names)| !key.is_empty() && names.len() > 1);
        alike.map(|(_, names)| {
            format!(
                "These names differ only in punctuation, and were taken for different teams: {}.",
                listed(names)
            )
        })
    }

    /// The one team that a download may call `name`.
    pub fn called(&self, name: &str) -> Option<&'a str> {
        let alike = self.by_key.get(&heading_key(name))?.iter().copied();
        alike
            .clone()
            .exactly_one()
            .ok()
            .or_else(|| alike.filter(|team| *team == name).exactly_one().ok())
    }

    /// Puts each listed student in their team, and adds the members who are not among `students`.
    pub fn enrol(&self, students: &mut Vec<Student>) -> Result<()> {
        let people: Vec<_> = students
            .iter()
            .map(|student| student.person.clone())
            .collect();
        let members = self.members.iter();
        let members: Vec<_> = members
            .map(|member| Person::new(member.id(), &member.person.name, &member.person.fields))
            .collect();
        let pairing = table::pair(&members, &people);
        let mut ids: BTreeSet<_> = people.iter().map(|person| person.id.clone()).collect();
        for (index, member) in self.members.iter().enumerate() {
            let at = match pairing.rows.get(&index) {
                Some(&at) => at,
                None if pairing.clashes.contains_key(&index) => {
                    let problem = "the roster or the download has another name for this id";
                    return Err(self
                        .table
                        .fault(member.place, problem, "correct one of them"));
                }
                None => {
                    students.push(Student::absent(&unused_id(member.id(), "teams", &mut ids)));
                    students.len() - 1
                }
            };
            let student = &mut students[at];
            if student.row.is_none() {
                student.describe_as(&without_known_ids(member.person, student));
            }
            student.team = Some(member.team.to_owned());
        }
        Ok(())
    }
}

/// A column headed `id` may hold any of a student's ids, which does not make it Canvas's.
fn without_known_ids(row: &Person, student: &Student) -> Person {
    let mut row = row.clone();
    row.fields
        .retain(|_, id| student.person.ids().all(|known| known != id));
    row
}
