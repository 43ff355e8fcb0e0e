//! Which row is the header, and what its columns say about a student.

use itertools::Itertools;

use super::cells::TableRow;
use super::names::{folded, heading_key, is_number};
use super::person::{Field, Person};

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Field(Field),
    Name,
    FirstName,
    LastName,
}

/// Each as [`heading_key`] gives it.
const HEADINGS: [(Column, &str); 10] = [
    (
        Column::Field(Field::Id),
        "id identifier userid canvasid canvasuserid",
    ),
    (
        Column::Field(Field::Username),
        "username user login loginid sisloginid netid",
    ),
    (
        Column::Field(Field::StudentId),
        "studentid sid sisuserid sisid idnumber studentnumber studentno matric matricno \
         matricnumber matriculationnumber rollno rollnumber",
    ),
    (Column::Field(Field::OrgDefinedId), "orgdefinedid"),
    (
        Column::Field(Field::Email),
        "email emailaddress studentemail",
    ),
    (Column::Field(Field::GitHub), "github githubusername"),
    (Column::Field(Field::Section), "section sections"),
    (Column::Name, "name fullname student studentname"),
    (Column::FirstName, "firstname givenname forename"),
    (Column::LastName, "lastname surname familyname"),
];

/// What rows that are no student's start with. Canvas has the first under its header, and people
/// put the others at the foot.
const SUMMARIES: [&str; 4] = ["pointspossible", "total", "totals", "average"];

fn column(heading: &str) -> Option<Column> {
    let key = heading_key(heading);
    let known = HEADINGS
        .iter()
        .find(|(_, keys)| keys.split(' ').any(|known| known == key));
    known.map(|&(column, _)| column)
}

pub fn describes_students(heading: &str) -> bool {
    column(heading).is_some()
}

/// The number in the first cell of a row of Moodle's grading worksheet. The worksheet is
/// localised, so in other languages it is known by its shape: a word and a number, many columns,
/// and no other ids.
fn participant<'a>(header: &TableRow, row: &'a TableRow) -> Option<&'a str> {
    let cell = row.get(0);
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_worksheet = word != cell
        && (folded(word) == "participant" || is_long_word(word) && is_wide_without_ids(header));
    is_worksheet.then(|| &cell[word.len()..])
}

fn is_long_word(word: &str) -> bool {
    word.len() >= 6
        && !word.contains(|c: char| c.is_ascii_digit() || c.is_ascii_punctuation() && c != '/')
}

fn is_wide_without_ids(header: &TableRow) -> bool {
    let mut rest = header.cells[1..].iter();
    header.width() >= 7 && rest.all(|cell| !matches!(column(&cell.value), Some(Column::Field(_))))
}

/// A row that could be the header.
pub struct Header {
    pub index: usize,
    /// How many columns it names.
    pub score: usize,
}

/// The first of the rows that name the most columns.
pub fn find_header(rows: &[TableRow]) -> Option<Header> {
    let headers = (0..rows.len()).rev().map(|index| Header {
        index,
        score: named_columns(&rows[index], rows.get(index + 1)),
    });
    headers
        .max_by_key(|header| header.score)
        .filter(|header| header.score > 0)
}

fn named_columns(row: &TableRow, next: Option<&TableRow>) -> usize {
    let named = row.cells.iter().filter(|it| describes_students(&it.value));
    let heads_worksheet = next.is_some_and(|next| participant(row, next).is_some());
    named.count() + usize::from(heads_worksheet)
}

/// Reads the rows under a header.
pub struct Columns<'a> {
    header: &'a TableRow,
    kinds: Vec<Option<Column>>,
}

impl<'a> Columns<'a> {
    pub fn under(header: &'a TableRow) -> Self {
        let kinds = header.cells.iter().map(|cell| column(&cell.value));
        Self {
            header,
            kinds: kinds.collect(),
        }
    }

    /// `None` for a row that describes no student.
    pub fn person(&self, row: &TableRow) -> Option<Person> {
        let mut person = Person::default();
        for field in Field::IDS.into_iter().chain([Field::Section]) {
            let value = bare_id(self.cell(row, Column::Field(field)));
            if !value.is_empty() {
                person.set(field, value);
            }
        }
        let id = folded(self.cell(row, Column::Field(Field::Id)));
        if let Some(number) = id.strip_prefix("participant ").filter(|it| is_number(it)) {
            person.fields.remove(Field::Id.key());
            person.set(Field::Participant, number);
        }
        let mut name = self.name(row);
        if let Some(number) = participant(self.header, row) {
            person.fields.retain(|_, value| value != row.get(0));
            person.set(Field::Participant, number);
            // Under blind marking the worksheet has no names, and the status comes second.
            let is_status = heading_key(self.header.get(1)) == "status";
            if name.is_empty() && row.get(1).contains(' ') && !is_status {
                name = row.get(1).to_owned();
            }
        }
        person.name = name.split_whitespace().join(" ");

        let values = person.fields.values().chain([&person.name]);
        let holds_text = values
            .map(|value| heading_key(value))
            .any(|it| !it.is_empty());
        let repeats_header = (0..self.kinds.len()).all(|at| row.get(at) == self.header.get(at));
        let is_summary = SUMMARIES.contains(&&*heading_key(row.get(0)));
        (holds_text && !repeats_header && !is_summary).then_some(person)
    }

    fn cell<'r>(&self, row: &'r TableRow, wanted: Column) -> &'r str {
        let at = self.kinds.iter().position(|&kind| kind == Some(wanted));
        at.map_or("", |at| row.get(at))
    }

    fn name(&self, row: &TableRow) -> String {
        let whole = self.cell(row, Column::Name);
        let first = self.cell(row, Column::FirstName);
        let last = self.cell(row, Column::LastName);
        if whole.is_empty() || !first.is_empty() && !last.is_empty() {
            format!("{first} {last}").trim().to_owned()
        } else {
            whole.to_owned()
        }
    }
}

/// Without what keeps a spreadsheet from reading an id as a number: `#007`, `'007`, `="007"`.
fn bare_id(cell: &str) -> &str {
    let formula = cell
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'));
    formula
        .or_else(|| cell.strip_prefix(['#', '\'']))
        .unwrap_or(cell)
}
