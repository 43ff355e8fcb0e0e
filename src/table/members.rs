//! Which member of the class each row of a TA's spreadsheet is about.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::names::heading_key;
use super::pairing::pair;
use super::person::Person;
use super::sheet::Table;
use crate::error::{Error, nearest};
use crate::model::{Entry, Member};

/// A row may also name a team, and several rows one student.
pub fn students_of_rows<'a>(table: &Table, class: &'a [Member]) -> Vec<Option<&'a Member>> {
    let mut places = BTreeMap::new();
    let mut people = Vec::new();
    let mut person_of_row = Vec::new();
    for person in &table.people {
        let place = places.entry((&person.fields, &person.name));
        person_of_row.push(*place.or_insert_with(|| {
            people.push(person.clone());
            people.len() - 1
        }));
    }
    let students = (class.iter()).map(|member| Person::new(&member.id, &member.name, &member.lms));
    let students = students.collect_vec();
    let paired = pair(&students, &people).rows.into_iter();
    let paired: BTreeMap<_, _> = paired.map(|(at, person)| (person, &class[at])).collect();
    let members = person_of_row.into_iter().map(|person| {
        let student = paired.get(&person).copied();
        // One student may be on several rows, by an id on one and by an email on another.
        let row = std::slice::from_ref(&people[person]);
        let again = || {
            pair(&students, row)
                .rows
                .into_keys()
                .next()
                .map(|at| &class[at])
        };
        student
            .or_else(again)
            .or_else(|| member_of_team(&people[person], class))
    });
    members.collect()
}

pub fn member_of_team<'a>(row: &Person, class: &'a [Member]) -> Option<&'a Member> {
    let team = heading_key(row.ids().next().unwrap_or(&row.name));
    let mut class = class.iter();
    class.find(|member| (member.team.as_deref()).is_some_and(|own| heading_key(own) == team))
}

pub fn unknown_student(table: &Table, row: usize, class: &[Member]) -> Error {
    let person = &table.people[row];
    let id = person.ids().next().unwrap_or(&person.name);
    if let Some(member) = class.iter().find(|member| member.id == id) {
        let problem = format!("in the class, \"{id}\" is {}", member.name);
        let fix = "correct the row, or remove it if the student has another";
        return table.fault(row, &problem, fix);
    }
    let fix = match nearest(id, class.iter().map(|member| member.id.as_str())) {
        Some(near) => format!("did you mean `{near}`? The ids are in grades.csv"),
        None => "the ids are in grades.csv; --roster adds those who handed nothing in".to_owned(),
    };
    table.fault(row, &format!("the class has no student \"{id}\""), &fix)
}

/// One who has left the class since the row was read.
pub fn former_student<'a>(
    table: &Table,
    row: usize,
    class: &[Member],
    known: &'a [Entry],
) -> Option<&'a String> {
    let line = format!(":{}", table.line_of(row));
    let gone = known
        .iter()
        .filter_map(|it| Some((it.says.student()?, &it.place)));
    let mut gone = gone.filter(|(id, _)| class.iter().all(|member| member.id != **id));
    let by_id = gone
        .clone()
        .find(|(id, _)| table.people[row].ids().any(|own| own == *id));
    Some(
        by_id
            .or_else(|| gone.find(|(_, place)| place.ends_with(&line)))?
            .0,
    )
}
