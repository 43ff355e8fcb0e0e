//! What an LMS's file supplies. Intake reads through [`Vendor`], and `export` writes through
//! [`Gradebook`].

use std::collections::BTreeMap;

use super::download::{Claims, Download, ItemRole};
use crate::error::Result;
use crate::model::{HandedIn, Notice, StudentResult};
use crate::table::{Field, Person, Table};

pub trait Vendor: Sync {
    /// As people write it, and as `results.json` records it.
    fn name(&self) -> &'static str;

    /// Whose work each item is. `None` if the download is not this vendor's.
    fn claims(&self, download: &Download) -> Result<Option<Claims>>;

    /// Asked of names while a download is scanned, before it is known whose it is.
    fn role_of(&self, _name: &str) -> Option<ItemRole> {
        None
    }

    /// Whether work that it does not mark as late is on time.
    fn marks_late_work(&self) -> bool {
        false
    }

    fn team_number(&self) -> Option<TeamNumber> {
        None
    }

    /// The roster's column that names each student's team, if the work of `owners` is teams'.
    fn team_column(&self, _roster: &Table, _owners: &[&Person]) -> Option<usize> {
        None
    }

    /// What the row of `roster.people[person]` says about that student's work.
    fn standing(&self, _roster: &Table, _person: usize) -> LmsStatus {
        LmsStatus::default()
    }

    fn gradebook(&self) -> Option<&dyn Gradebook> {
        None
    }
}

/// Whose number stands beside a team's name in a download.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TeamNumber {
    OfTeam,
    OfMember,
}

/// What an LMS's own list of the class says about one student's work, and its download does not.
#[derive(Debug, Default)]
pub struct LmsStatus {
    pub handed_in: HandedIn,
    pub extended_to: HandedIn,
    /// There is work, so the download should hold it.
    pub is_submitted: bool,
    /// For the TA.
    pub attention: Vec<Notice>,
}

pub trait Gradebook: Sync {
    /// Its name after `export --to`.
    fn key(&self) -> &'static str;

    /// A fresh gradebook starts with this row. `title` names the assignment.
    fn header(&self, title: &str) -> Vec<String>;

    /// `None` if the student has no id that the LMS knows.
    fn row(&self, student: &GradebookRow) -> Option<Vec<String>>;

    fn quoting(&self) -> csv::QuoteStyle {
        csv::QuoteStyle::Necessary
    }

    /// The title within an assignment's heading, in a gradebook that the TA downloaded.
    fn title_in<'a>(&self, _heading: &'a str) -> Option<&'a str> {
        None
    }

    /// What the column of marks may be headed, whatever the assignment is called.
    fn usual_headings(&self) -> &[&str] {
        &[]
    }

    /// The cell, or the part of a heading, that says what a column is out of.
    fn full_marks<'a>(&self, table: &'a Table, column: usize) -> Option<&'a str>;

    /// Whether a column goes back with the marks. Any other may be stale, and would undo what has
    /// been entered since the download.
    fn sends_back(&self, table: &Table, column: usize) -> bool {
        self.title_in(table.headings()[column]).is_none()
    }

    /// What it imports as an excusal, if anything.
    fn excused_cell(&self) -> Option<&'static str> {
        None
    }

    /// Whether it imports a mark that is above the column's maximum.
    fn takes_extra_credit(&self) -> bool {
        true
    }

    /// Fails for a gradebook that cannot take numbers.
    fn ensure_takes_numbers(&self, _table: &Table) -> Result<()> {
        Ok(())
    }

    /// What the TA has to know when importing.
    fn advice(&self) -> Option<&'static str> {
        None
    }

    /// What can go wrong with a fresh gradebook, while no student is known to be in a team.
    fn fresh_advice(&self) -> Option<&'static str> {
        None
    }

    fn takes_feedback(&self) -> bool {
        false
    }

    /// The path in a zip by which a report reaches this student. It is the same for teammates
    /// where the LMS hands one file to them all.
    fn feedback_path(&self, _student: &StudentResult) -> Option<String> {
        None
    }
}

/// A student's mark, as `export` gives it to a [`Gradebook`]. All of it is safe in a cell.
pub struct GradebookRow {
    pub name: String,
    pub score: String,
    pub id: String,
    /// The id is the TA's choice, and not one that some LMS made up.
    pub is_own_id: bool,
    /// By [`Field::key`].
    pub fields: BTreeMap<String, String>,
}

impl GradebookRow {
    pub fn get(&self, field: Field) -> Option<&str> {
        self.fields.get(field.key()).map(String::as_str)
    }

    pub fn own_id(&self) -> Option<&str> {
        self.is_own_id.then_some(&self.id)
    }
}

pub fn cells<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(String::from).to_vec()
}

/// One of a student's ids, if it is a number.
pub fn number(student: &StudentResult, field: Field) -> Option<u64> {
    student.lms.get(field.key())?.parse().ok()
}
