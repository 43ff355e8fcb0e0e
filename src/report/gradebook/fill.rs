//! Marks written into the gradebook that the TA downloaded.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::{Export, GIVEN_ZERO, Lms};
use crate::error::{Error, Result};
use crate::model::{Results, Status};
use crate::table::{self, Person, Table, heading_key};
use crate::text;

/// The heading of the marks in Moodle's worksheet, in common languages.
const MOODLE_GRADE: [&str; 11] = [
    "grade",
    "bewertung",
    "note",
    "calificación",
    "nota",
    "valutazione",
    "cijfer",
    "ocena",
    "оценка",
    "成绩",
    "評点",
];

const EXCUSED: [&str; 4] = ["ex", "excused", "exempt", "exempted"];

/// An assignment's heading in Canvas, Blackboard or Brightspace: its title, and what the LMS adds.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let added = r" \([0-9]+\)| ?\[[^\[]*?(?<most>[0-9.]+)?[^\[0-9]*\] ?\|.+| ?\|[0-9]+| Points Grade(?: <.*?MaxPoints:(?<max>[0-9.]+).*| <.*)?";
    Regex::new(&format!("(?i)^(?<title>.+?)(?:{added})$")).expect("the pattern is valid")
});

/// Changes only cells of one column, and only for students who have a mark.
pub fn fill(results: &Results, lms: Lms, table: &Table, heading: Option<&str>) -> Result<Export> {
    let column = column(results, lms, table, heading)?;
    let people: Vec<_> = results
        .students
        .iter()
        .map(|student| Person::new(&student.id, &student.name, &student.lms))
        .collect();
    let pairing = table::pair(&people, &table.people);
    if pairing
        .rows
        .keys()
        .all(|&student| results.students[student].status == Status::NoSubmission)
    {
        return Err(Error::input(
            "nobody who handed in work is in that gradebook. Is it this class's?",
        ));
    }
    let decimal_mark = if table.has_decimal_commas() { "," } else { "." };
    let mut marks = BTreeMap::new();
    let [mut unknown, mut kept, mut excused, mut absent, mut replaced] = [const { Vec::new() }; 5];
    for (index, student) in results.students.iter().enumerate() {
        let Some(score) = student.score else { continue };
        let Some(&row) = pairing.rows.get(&index) else {
            unknown.push(student);
            continue;
        };
        let (cell, is_absent) = (
            table.cell(row, column),
            student.status == Status::NoSubmission,
        );
        if is_absent && !is_blank(cell) {
            // They may have been marked by hand.
            kept.push(student);
        } else if EXCUSED.contains(&&*table::folded(cell)) {
            excused.push(student);
        } else {
            absent.extend(is_absent.then_some(student));
            replaced.extend(
                number(cell)
                    .filter(|&earlier| earlier != score.as_f64())
                    .map(|_| student),
            );
            marks.insert(row, score.to_string().replace('.', decimal_mark));
        }
    }
    let mut export = Export::new(table.with_column(column, &marks), marks.len(), results);
    export.warn_of(
        &unknown,
        "Left out, as no one row of the gradebook is theirs",
    );
    export.warn_of(
        &kept,
        "No submission, but the gradebook has a mark, which was kept",
    );
    export.warn_of(&excused, "Excused in the gradebook, and left so");
    export.warn_of(&absent, GIVEN_ZERO);
    export.warn_of(
        &replaced,
        "The gradebook had another mark, which was replaced",
    );
    if pairing.by_name > 0 {
        export.warnings.push(format!(
            "Matched by name alone: {}.",
            text::plural(pairing.by_name, "student")
        ));
    }
    if let Some(most) = full_marks(table, column).filter(|&most| most != results.max_score.as_f64())
    {
        let ours = results.max_score;
        export.warnings.push(format!(
            "The gradebook's column is out of {most}, but the marks are out of {ours}."
        ));
    }
    Ok(export)
}

fn is_blank(cell: &str) -> bool {
    ["", "-", "Needs Grading", "Needs Marking"].contains(&cell)
}

fn column(results: &Results, lms: Lms, table: &Table, asked: Option<&str>) -> Result<usize> {
    let headings = table.headings();
    let title = |column: usize| {
        ASSIGNMENT
            .captures(&table::folded(headings[column]))
            .map(|found| heading_key(&found["title"]))
    };
    let names = match (asked, lms) {
        (Some(asked), _) => vec![asked],
        (None, Lms::Moodle) => [&*results.title, &results.lab]
            .into_iter()
            .chain(MOODLE_GRADE)
            .collect(),
        (None, _) => vec![&*results.title, &results.lab],
    };
    let all = || 0..headings.len();
    let mut found = names.into_iter().map(heading_key).map(|name| {
        let is_named = |&column: &usize| {
            heading_key(headings[column]) == name || title(column).as_ref() == Some(&name)
        };
        all().filter(is_named).collect::<Vec<_>>()
    });
    let assignments: Vec<_> = all().filter(|&column| title(column).is_some()).collect();
    let is_unused = |column| (0..table.people.len()).all(|row| is_blank(table.cell(row, column)));
    match (
        found.find(|found| !found.is_empty()).as_deref(),
        &assignments[..],
    ) {
        (Some(&[column]), _) => Ok(column),
        // Under another title, the only assignment is taken only if that overwrites nothing.
        (None, &[column]) if asked.is_none() && is_unused(column) => Ok(column),
        _ => {
            let choices = if assignments.is_empty() {
                all().collect()
            } else {
                assignments
            };
            let choices: String = choices
                .iter()
                .map(|&at| format!("\n  {}", text::escape(headings[at])))
                .collect();
            Err(Error::input(format!(
                "cannot tell which column of the gradebook is for \"{}\". Give its heading with --column:{choices}",
                text::escape(asked.unwrap_or(&results.title))
            )))
        }
    }
}

/// What the gradebook says that a column is out of.
fn full_marks(table: &Table, column: usize) -> Option<f64> {
    let headings = table.headings();
    let in_heading = ASSIGNMENT
        .captures(headings[column])
        .and_then(|found| found.name("most").or(found.name("max")));
    let in_column = headings
        .iter()
        .position(|heading| heading_key(heading) == "maximumgrade");
    let most = in_heading
        .map(|most| most.as_str())
        .or(in_column.map(|at| table.cell(0, at)));
    number(most.or(table.points_possible(column))?)
}

fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok()
}
