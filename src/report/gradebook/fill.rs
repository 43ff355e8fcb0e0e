//! Marks written into the gradebook that the TA downloaded.

use std::collections::BTreeMap;

use super::export::{AT_MAXIMUM, Export, ExportRequest, GIVEN_ZERO, is_absentees_zero};
use crate::error::{Error, Result, bail};
use crate::intake::lms::{Lms, LmsStatus};
use crate::model::{HandedIn, NoticeKind, Points, Results, Score, Status, StudentResult};
use crate::table::{self, Pairing, Person, Table, heading_key};
use crate::text;

const EXCUSED: [&str; 4] = ["ex", "excused", "exempt", "exempted"];

/// What becomes of one student's mark. The TA is told in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CellOutcome {
    NoRow,
    /// An absentee may have been marked by hand.
    Kept,
    Excused,
    GivenZero,
    Replaced,
    Written,
}

impl CellOutcome {
    fn of(student: &StudentResult, score: Score, cell: &str) -> Self {
        match is_absentees_zero(student) {
            true if is_blank(cell) => Self::GivenZero,
            true => Self::Kept,
            false if EXCUSED.contains(&&*table::folded(cell)) => Self::Excused,
            false if number(cell).is_some_and(|earlier| earlier != score.as_f64()) => {
                Self::Replaced
            }
            false => Self::Written,
        }
    }

    fn sets_cell(self) -> bool {
        matches!(self, Self::GivenZero | Self::Replaced | Self::Written)
    }

    fn warning(self) -> Option<&'static str> {
        Some(match self {
            Self::NoRow => "Left out, as no one row of the gradebook is theirs",
            Self::Kept => "No submission, but the gradebook has a mark, which was kept",
            Self::Excused => "Excused in the gradebook, and left so",
            Self::GivenZero => GIVEN_ZERO,
            Self::Replaced => "The gradebook had another mark, which was replaced",
            Self::Written => return None,
        })
    }
}

/// Changes only cells of one column, and only for students whose mark can leave.
pub fn fill(
    request: &ExportRequest,
    table: &Table,
    heading: Option<&str>,
    scales: bool,
) -> Result<Export> {
    let ExportRequest { results, lms, .. } = *request;
    lms.gradebook.ensure_takes_numbers(table)?;
    let column = column(results, lms, table, heading)?;
    let ours = results.max_score;
    let theirs = lms
        .gradebook
        .full_marks(table, column)
        .and_then(number)
        .filter(|&most| most > 0.0);
    let theirs = theirs.map(|most| Points::decimal(most).rounded());
    let most = match theirs {
        Some(most) if ours == Score(0) => match scales {
            true => bail!(
                "the lab is all bonus, and a mark out of 0 cannot be scaled. Leave out --scale."
            ),
            false => most,
        },
        Some(most) if most != ours && !scales => bail!(
            "the gradebook's column is out of {most}, and the marks are out of {ours}. Add --scale to \
             convert them, or change the points in the rubric or in {}.",
            lms.name
        ),
        None if scales => {
            bail!("the gradebook does not say what its column is out of, so leave out --scale")
        }
        _ => theirs.unwrap_or(ours),
    };
    let (mut held, mut above) = (Vec::new(), Vec::new());
    let pairing = pair(results, table)?;
    let decimal_mark = if table.has_decimal_commas() { "," } else { "." };
    let (mut marks, mut sent) = (BTreeMap::new(), Vec::new());
    let mut outcomes: BTreeMap<CellOutcome, Vec<_>> = BTreeMap::new();
    for (index, student) in results.students.iter().enumerate() {
        let excusal = lms
            .gradebook
            .excused_cell()
            .filter(|_| student.status == Status::Excused);
        if let Some((cell, &row)) = excusal.zip(pairing.rows.get(&index)) {
            marks.insert(row, cell.to_owned());
            sent.push(student.id.clone());
        }
        let Some(score) = student.score else { continue };
        let mut score = match scales {
            true => (Points::from(score) * most.into() / ours.into()).rounded(),
            false => score,
        };
        let row = pairing.rows.get(&index).copied();
        let mut standing = row
            .map(|row| lms.vendor.standing(table, row))
            .unwrap_or_default();
        if is_outdated(student, &standing) {
            standing.attention.push(NoticeKind::Outdated.notice(""));
        }
        let kinds = request.holds(student, &standing.attention);
        if !kinds.is_empty() {
            held.push((student, kinds));
            continue;
        }
        let mut outcome = CellOutcome::NoRow;
        if let Some(row) = row {
            if score > most && !lms.gradebook.takes_extra_credit() {
                score = most;
                above.push(student);
            }
            outcome = CellOutcome::of(student, score, table.cell(row, column));
            if outcome.sets_cell() {
                marks.insert(row, score.to_string().replace('.', decimal_mark));
                sent.push(student.id.clone());
            }
        }
        outcomes.entry(outcome).or_default().push(student);
    }

    let bytes = table.with_column(column, &marks, |at| lms.gradebook.sends_back(table, at));
    let mut export = Export::of_marks(bytes, sent, results, lms);
    for (outcome, students) in outcomes {
        if let Some(warning) = outcome.warning() {
            export.warn_of(&students, warning);
        }
    }
    if pairing.by_name > 0 {
        let count = text::plural(pairing.by_name, "student");
        export
            .warnings
            .push(format!("Matched by name alone: {count}."));
    }
    export.warn_of(&above, AT_MAXIMUM);
    export.warn_of_held(&held);
    Ok(export)
}

/// Whether the gradebook knows of something that came after the grading.
fn is_outdated(student: &StudentResult, now: &LmsStatus) -> bool {
    let (handed_in, extended_to) = student.times;
    let has_own_time = matches!(handed_in, HandedIn::Local(_)) && student.team.is_none();
    now.is_submitted && is_absentees_zero(student)
        || has_own_time && now.handed_in > handed_in
        || student.late_days > 0 && now.extended_to > extended_to
}

fn pair(results: &Results, table: &Table) -> Result<Pairing> {
    let students = &results.students;
    let people: Vec<_> = students
        .iter()
        .map(|student| Person::new(&student.id, &student.name, &student.lms))
        .collect();
    let pairing = table::pair(&people, &table.people);
    let mut paired = pairing.rows.keys().map(|&index| &students[index]);
    if paired.all(has_nothing_to_show) {
        bail!(
            "nobody who handed in work is in that gradebook. Is it this class's? If the work \
             is teams', grade again with --roster and --teams."
        );
    }
    Ok(pairing)
}

/// Such a student is known only from a roster, and so is in any gradebook like that roster.
fn has_nothing_to_show(student: &StudentResult) -> bool {
    is_absentees_zero(student) || student.score.is_none() && student.files.is_empty()
}

fn is_blank(cell: &str) -> bool {
    ["", "-", "Needs Grading", "Needs Marking"].contains(&cell)
}

fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok()
}

fn column(results: &Results, lms: Lms, table: &Table, asked: Option<&str>) -> Result<usize> {
    let headings = table.headings();
    let names = match asked {
        Some(asked) => vec![asked],
        None => [
            &[&*results.title, &*results.lab],
            lms.gradebook.usual_headings(),
        ]
        .concat(),
    };
    let named = names
        .into_iter()
        .map(|name| columns_named(name, lms, &headings))
        .find(|columns| !columns.is_empty());
    let assignments: Vec<_> = (0..headings.len())
        .filter(|&column| lms.gradebook.title_in(headings[column]).is_some())
        .collect();
    match (named.as_deref(), &assignments[..]) {
        (Some(&[column]), _) => return Ok(column),
        // Under another title, the only assignment is taken only if that overwrites nothing.
        (None, &[column]) if asked.is_none() && is_unused(table, column) => return Ok(column),
        _ => {}
    }
    let choices: String = (0..headings.len())
        .filter(|column| assignments.is_empty() || assignments.contains(column))
        .map(|column| format!("\n  {}", text::escape(headings[column])))
        .collect();
    Err(Error::input(format!(
        "cannot tell which column of the gradebook is for \"{}\". Give its heading with \
         --column:{choices}",
        text::escape(asked.unwrap_or(&results.title))
    )))
}

fn columns_named(name: &str, lms: Lms, headings: &[&str]) -> Vec<usize> {
    let name = heading_key(name);
    let columns = (0..headings.len()).filter(|&column| {
        let title = lms.gradebook.title_in(headings[column]);
        heading_key(headings[column]) == name || title.is_some_and(|it| heading_key(it) == name)
    });
    columns.collect()
}

fn is_unused(table: &Table, column: usize) -> bool {
    (0..table.people.len()).all(|row| is_blank(table.cell(row, column)))
}
