//! Results as text, pages and gradebooks.

mod case;
mod class;
mod class_page;
mod diff;
pub mod gradebook;
mod safe;
mod sheet;
mod source;
mod summary;
mod text;
mod view;
pub mod zipped;

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
pub use case::Reveal;
pub use class_page::class_page;
pub use summary::summary;
pub use text::coloured;
pub use view::View;

use crate::model::StudentResult;

const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const GOOD: Style = AnsiColor::Green.on_default();
const CAUTION: Style = AnsiColor::Yellow.on_default();
const BAD: Style = AnsiColor::Red.on_default();

fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

fn render(page: &impl askama::Template) -> String {
    page.render().expect("a page is written to memory, from values that always format")
}

/// A status or a verdict: "wrong format" for `wrong-format`.
fn in_words(name: impl Display) -> String {
    name.to_string().replace('-', " ")
}

/// "Ann Lee (ann)", or just "ann".
fn full_name(student: &StudentResult) -> String {
    let id = safe::name(&student.id);
    if student.name.is_empty() || student.name == student.id {
        id
    } else {
        format!("{} ({id})", safe::name(&student.name))
    }
}

/// "a, b, c and 7 more".
fn some_of(names: impl ExactSizeIterator<Item = impl Display>, most: usize) -> String {
    let more = names.len().saturating_sub(most);
    let listed = Vec::from_iter(names.take(most).map(|name| name.to_string())).join(", ");
    if more == 0 { listed } else { format!("{listed} and {more} more") }
}
