//! How students, verdicts and the making of marks are named, in text and on pages alike.

use std::fmt::Display;

use super::safe;
use crate::model::{Provenance, StudentResult};

/// A status or a verdict: "wrong format" for `wrong-format`.
pub fn in_words(name: impl Display) -> String {
    name.to_string().replace('-', " ")
}

pub fn full_name(student: &StudentResult) -> String {
    name_and_id(&student.name, &student.id)
}

/// "Ann Lee (ann)", or just "ann".
pub fn name_and_id(name: &str, id: &str) -> String {
    if name.is_empty() || name == id {
        safe::name(id)
    } else {
        format!("{} ({})", safe::name(name), safe::name(id))
    }
}

pub fn provenance_facts(made: &Provenance) -> Vec<(&'static str, String)> {
    let facts = [
        ("labgrade", &made.labgrade),
        ("Compiler", &made.compiler),
        ("Flags", &made.flags.join(" ")),
        ("Containment", &made.containment),
        ("Rubric digest", &made.rubric_digest),
        ("Tests digest", &made.tests_digest),
        ("Class digest", &made.class_digest),
    ];
    facts.map(|(label, fact)| (label, safe::prose(fact))).into()
}
