//! Which row is the header, and what its columns say about a student.

use super::cells::Row;
use super::{Person, folded};

/// What a column can say about a student, besides the name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    /// Moodle's number for a student within one assignment.
    Participant,
    /// Canvas's user id, or a plain roster's id.
    Id,
    Username,
    StudentId,
    OrgDefinedId,
    Email,
    Section,
    /// Canvas's number for a file that the student uploaded. Only a download gives it.
    Attachment,
}

impl Field {
    /// Those that tell students apart, the best id first.
    pub const IDS: [Self; 6] = [
        Self::Participant,
        Self::Id,
        Self::Username,
        Self::StudentId,
        Self::OrgDefinedId,
        Self::Email,
    ];

    /// Its name under `lms` in `results.json`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Participant => "participant",
            Self::Id => "id",
            Self::Username => "username",
            Self::StudentId => "student_id",
            Self::OrgDefinedId => "org_defined_id",
            Self::Email => "email",
            Self::Section => "section",
            Self::Attachment => "attachment",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Field(Field),
    Name,
    FirstName,
    LastName,
}

/// A heading without its case, spacing and punctuation.
pub fn heading_key(heading: &str) -> String {
    folded(heading)
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect()
}

fn column(heading: &str) -> Option<Column> {
    Some(match heading_key(heading).as_str() {
        "id" | "identifier" | "userid" | "canvasid" | "canvasuserid" => Column::Field(Field::Id),
        "username" | "user" | "login" | "loginid" | "sisloginid" | "netid" => {
            Column::Field(Field::Username)
        }
        "studentid"
        | "sid"
        | "sisuserid"
        | "sisid"
        | "idnumber"
        | "studentnumber"
        | "studentno"
        | "matric"
        | "matricno"
        | "matricnumber"
        | "matriculationnumber"
        | "rollno"
        | "rollnumber" => Column::Field(Field::StudentId),
        "orgdefinedid" => Column::Field(Field::OrgDefinedId),
        "email" | "emailaddress" => Column::Field(Field::Email),
        "section" => Column::Field(Field::Section),
        "name" | "fullname" | "student" | "studentname" => Column::Name,
        "firstname" | "givenname" | "forename" => Column::FirstName,
        "lastname" | "surname" | "familyname" => Column::LastName,
        _ => return None,
    })
}

/// The number in the first cell of a row of Moodle's grading worksheet. The worksheet is
/// localised, so in other languages it is known by its shape: a word and a number, and many columns.
fn participant<'a>(header: &Row, row: &'a Row) -> Option<&'a str> {
    let cell = row.get(0);
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_localised = header.width() >= 7
        && word.len() >= 6
        && !word.contains(|c: char| c.is_ascii_digit() || c.is_ascii_punctuation() && c != '/')
        && header.cells[1..]
            .iter()
            .all(|cell| !matches!(column(&cell.value), Some(Column::Field(_))));
    (word != cell && (folded(word) == "participant" || is_localised)).then(|| &cell[word.len()..])
}

/// The index of the first row that names the most columns, and how many it names.
pub fn find_header(rows: &[Row]) -> Option<(usize, usize)> {
    let score = |index: usize| {
        let named = rows[index]
            .cells
            .iter()
            .filter(|cell| column(&cell.value).is_some())
            .count();
        let heads_worksheet = rows
            .get(index + 1)
            .is_some_and(|next| participant(&rows[index], next).is_some());
        named + usize::from(heads_worksheet)
    };
    (0..rows.len())
        .rev()
        .map(|index| (index, score(index)))
        .max_by_key(|found| found.1)
        .filter(|found| found.1 > 0)
}

/// For each row, the student that it describes.
pub fn people(header: &Row, rows: &[Row]) -> Vec<Option<Person>> {
    let columns: Vec<_> = header
        .cells
        .iter()
        .map(|cell| column(&cell.value))
        .collect();
    let describe = |row: &Row| {
        let cell = |wanted| {
            columns
                .iter()
                .position(|&column| column == Some(wanted))
                .map_or("", |at| row.get(at))
        };
        let mut person = Person {
            name: cell(Column::Name).to_owned(),
            ..Person::default()
        };
        if person.name.is_empty()
            || !cell(Column::FirstName).is_empty() && !cell(Column::LastName).is_empty()
        {
            person.name = format!("{} {}", cell(Column::FirstName), cell(Column::LastName))
                .trim()
                .to_owned();
        }
        for field in Field::IDS.into_iter().chain([Field::Section]) {
            let value = bare_id(cell(Column::Field(field)));
            person
                .fields
                .extend((!value.is_empty()).then(|| (field.key().to_owned(), value.to_owned())));
        }
        if let Some(number) = participant(header, row) {
            person.fields.retain(|_, value| value != row.get(0));
            person
                .fields
                .insert(Field::Participant.key().to_owned(), number.to_owned());
            if person.name.is_empty() && row.get(1).contains(' ') {
                person.name = row.get(1).to_owned();
            }
        }
        person.name = person.name.split_whitespace().collect::<Vec<_>>().join(" ");
        person
    };
    let is_student = |row: &Row, person: &Person| {
        let repeats_header = (0..columns.len()).all(|at| row.get(at) == header.get(at));
        // Canvas has the first under its header; people put the others at the foot.
        let is_summary =
            ["pointspossible", "total", "totals", "average"].contains(&&*heading_key(row.get(0)));
        let holds_text = person
            .fields
            .values()
            .chain([&person.name])
            .any(|value| !heading_key(value).is_empty());
        holds_text && !repeats_header && !is_summary
    };
    rows.iter()
        .map(|row| Some(describe(row)).filter(|person| is_student(row, person)))
        .collect()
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
