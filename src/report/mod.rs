//! Results as text, pages and gradebooks.

mod board;
mod case;
mod class;
mod class_page;
mod diff;
pub mod gradebook;
pub mod gradescope;
mod replay;
mod safe;
mod sheet;
pub mod similarity;
mod source;
mod summary;
mod text;
mod tournament;
mod view;
pub mod zipped;

use std::fmt::Display;

pub use crate::model::Reveal;
use anstyle::{AnsiColor, Style};
pub use class_page::class_page;
pub use replay::replay_text;
pub use summary::summary;

pub use tournament::Standings;
pub use view::View;

use crate::model::{Provenance, StudentResult};
use crate::text::some_of;

const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const GOOD: Style = AnsiColor::Green.on_default();
const CAUTION: Style = AnsiColor::Yellow.on_default();
const BAD: Style = AnsiColor::Red.on_default();

fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

fn render(page: &impl askama::Template) -> String {
    page.render()
        .expect("a page is written to memory, from values that always format")
}

/// A status or a verdict: "wrong format" for `wrong-format`.
fn in_words(name: impl Display) -> String {
    name.to_string().replace('-', " ")
}

fn full_name(student: &StudentResult) -> String {
    name_and_id(&student.name, &student.id)
}

/// "Ann Lee (ann)", or just "ann".
fn name_and_id(name: &str, id: &str) -> String {
    if name.is_empty() || name == id {
        safe::name(id)
    } else {
        format!("{} ({})", safe::name(name), safe::name(id))
    }
}

fn provenance_facts(made: &Provenance) -> Vec<(&'static str, String)> {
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
