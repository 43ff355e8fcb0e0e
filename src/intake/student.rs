//! A member of the class, before any file is chosen.

use std::collections::BTreeSet;

use crate::model::{HandedIn, Notice};
use crate::table::Person;

/// The roster and the teams complete these. Hand-ins are given by their indexes.
#[derive(Debug, Default)]
pub struct Student {
    pub person: Person,
    pub team: Option<String>,
    /// Their place among the roster's people.
    pub row: Option<usize>,
    /// The hand-ins that the LMS has as theirs: their own, and those under their team's name.
    pub own: Vec<usize>,
    /// Those that count for them: all of the team's, in the same order for each member.
    pub counted: Vec<usize>,
    /// For one who has no hand-in, why they may have handed in all the same.
    pub doubt: Option<String>,
    /// An extension that the LMS has granted.
    pub extended_to: HandedIn,
    /// For the TA.
    pub attention: Vec<Notice>,
}

impl Student {
    pub fn absent(id: &str) -> Self {
        let mut student = Self::default();
        student.person.id = id.to_owned();
        student
    }

    pub fn with_hand_in(person: &Person, hand_in: usize) -> Self {
        Self {
            person: person.clone(),
            own: vec![hand_in],
            counted: vec![hand_in],
            ..Self::default()
        }
    }

    /// Takes a row's name, and the ids that are not known yet.
    pub fn describe_as(&mut self, row: &Person) {
        if !row.name.is_empty() {
            self.person.name.clone_from(&row.name);
        }
        for (key, value) in &row.fields {
            let fields = &mut self.person.fields;
            fields.entry(key.clone()).or_insert_with(|| value.clone());
        }
    }
}

/// Adds `note` to an id until nobody has it, and reserves that.
pub fn unused_id(id: &str, note: &str, used: &mut BTreeSet<String>) -> String {
    let mut id = id.to_owned();
    while !used.insert(id.clone()) {
        id = format!("{id} ({note})");
    }
    id
}
