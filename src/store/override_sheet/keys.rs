//! The keys of an override, as a list's columns are headed.

use crate::store::spreadsheet::BLANKS;
use crate::table::Table;

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Reason,
    Lab,
    Days,
    Deadline,
    Excused,
    Score,
    Adjust,
    Comment,
    File,
    Team,
    Group,
    Case,
}

/// Each key, with what else its column may be headed.
pub const HEADINGS: [(Key, &[&str]); 12] = [
    (Key::Reason, &["reason"]),
    (
        Key::Lab,
        &[
            "lab",
            "labs",
            "lab name",
            "lab number",
            "assignment",
            "assessment",
            "homework",
        ],
    ),
    (
        Key::Days,
        &["extension_days", "days", "extra days", "extension"],
    ),
    (
        Key::Deadline,
        &[
            "deadline",
            "new deadline",
            "new date",
            "new due date",
            "due date",
            "due",
            "until",
            "extended to",
            "extension until",
            "extension date",
        ],
    ),
    (Key::Excused, &["excused", "excusal", "exempt"]),
    (Key::Score, &["score"]),
    (Key::Adjust, &["adjust"]),
    (Key::Comment, &["comment"]),
    (Key::File, &["file", "files"]),
    (Key::Team, &["team"]),
    (Key::Group, &["group"]),
    (Key::Case, &["case"]),
];
pub const YES: [&str; 8] = ["yes", "y", "true", "1", "x", "ex", "excused", "exempt"];
pub const NO: [&str; 4] = ["no", "n", "false", "0"];

impl Key {
    pub fn column(self, table: &Table) -> Option<usize> {
        let (_, headings) = HEADINGS.iter().find(|(key, _)| *key == self)?;
        table.column_headed(headings)
    }

    pub fn cell(self, table: &Table, row: usize) -> Option<&str> {
        Some(table.cell(row, self.column(table)?)).filter(|it| !BLANKS.contains(it))
    }
}
