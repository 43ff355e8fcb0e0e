//! Reading `--marks`: a row for each student, and a column for each criterion and for a comment.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

use crate::error::{Result, nearest};
use crate::model::{Decision, Digest, Entry, ManualRule, Mark, Member, Note, Points, Score};
use crate::table::{Table, former_student, heading_key, students_of_rows, unknown_student};

const COMMENT_HEADINGS: [&str; 2] = ["comment", "comments"];
/// What people write in a cell that they have not marked.
pub(super) const BLANKS: [&str; 4] = ["", "-", "–", "—"];

/// `known` is what the file last said. A cell that has not changed keeps the meaning that it had,
/// whatever has become of its criterion or its student.
pub fn read_marks(
    path: &Path,
    rules: &[ManualRule],
    class: &[Member],
    known: &[Entry],
) -> Result<Vec<Entry>> {
    let table = Table::read(path)?;
    let marks = known.iter().filter_map(|entry| match &entry.says {
        Decision::Mark(mark) => Some(mark),
        _ => None,
    });
    let former = marks.clone().unique_by(|it| (&it.criterion, it.out_of));
    let former = former.map(as_it_was).collect_vec();
    let sheet = Spreadsheet {
        path,
        criteria: criteria_columns(&table, rules, &former)?,
        known: marks
            .map(|it| ((&*it.student, &*it.criterion), it))
            .collect(),
        comments: table.column_headed(&COMMENT_HEADINGS),
        table: &table,
    };
    if sheet.criteria.is_empty() && sheet.comments.is_none() {
        let names = rules.iter().map(|rule| &*rule.name).join(", ");
        let fix = match rules {
            [] => "the rubric has no [[manual]] criterion: add one, or a column `comment`".into(),
            _ => format!("head a column with the name of its criterion: {names}"),
        };
        return Err(table.fault_in_header("no column holds marks", &fix));
    }
    let mut changes = Vec::new();
    for (row, student) in students_of_rows(&table, class).into_iter().enumerate() {
        match student {
            _ if sheet.is_blank(row) => {}
            Some(student) => changes.extend(sheet.changes(row, &student.id)?),
            None => {
                let id = former_student(&table, row, class, known);
                let id = id.ok_or_else(|| unknown_student(&table, row, class))?;
                changes.extend(sheet.changes(row, id)?);
            }
        }
    }
    Ok(changes)
}

struct Spreadsheet<'a> {
    path: &'a Path,
    table: &'a Table,
    /// By column.
    criteria: BTreeMap<usize, &'a ManualRule>,
    comments: Option<usize>,
    /// By student and criterion.
    known: BTreeMap<(&'a str, &'a str), &'a Mark>,
}

impl Spreadsheet<'_> {
    fn filled(&self, row: usize, column: usize) -> Option<&str> {
        Some(self.table.cell(row, column)).filter(|cell| !BLANKS.contains(cell))
    }

    fn is_blank(&self, row: usize) -> bool {
        let mut columns = self.criteria.keys().chain(&self.comments);
        columns.all(|&column| self.filled(row, column).is_none())
    }

    fn changes(&self, row: usize, student: &str) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for (&column, rule) in &self.criteria {
            if let Some(cell) = self.filled(row, column) {
                let known = self.known.get(&(student, &*rule.name));
                let known = known.filter(|it| points_in(cell, it.out_of) == it.points);
                let rule = &known.map_or((*rule).clone(), |it| as_it_was(it));
                let points = Some(self.points(row, cell, rule)?);
                let content = (0u8, student, &rule.name, points, rule.points, None::<()>);
                let mark = Mark {
                    student: student.to_owned(),
                    criterion: rule.name.clone(),
                    points,
                    out_of: rule.points,
                    remarks: Vec::new(),
                    spared: Vec::new(),
                };
                entries.push(self.entry(row, &content, Decision::Mark(mark)));
            }
        }
        if let Some(text) = self.comments.and_then(|column| self.filled(row, column)) {
            let text = text.replace("\r\n", "\n");
            let note = Note {
                student: student.to_owned(),
                text: text.clone(),
                line: None,
            };
            entries.push(self.entry(row, &(1u8, student, text), Decision::Comment(note)));
        }
        Ok(entries)
    }

    /// Its id comes from what it says, so a mark that the page replaced stays replaced when rows
    /// move, and an edited cell is a new word. Logs hold these ids, so they never change.
    fn entry(&self, row: usize, content: &impl Serialize, says: Decision) -> Entry {
        Entry::in_file(
            Digest::of(content),
            says,
            self.path,
            self.table.line_of(row),
        )
    }

    fn points(&self, row: usize, cell: &str, rule: &ManualRule) -> Result<Score> {
        let ManualRule { name, points, .. } = rule;
        let problem = match points_in(cell, *points) {
            Some(given) if rule.range().contains(&given) => return Ok(given),
            Some(_) => format!("{cell} is out of range for {name}"),
            None => format!("\"{cell}\" is not a mark for {name}"),
        };
        let fix = format!(
            "write a number {}, which is what the rubric's [[manual]] gives \
             {name}; or leave the cell empty",
            rule.range_in_words()
        );
        Err(self.table.fault(row, &problem, &fix))
    }
}

fn as_it_was(mark: &Mark) -> ManualRule {
    ManualRule {
        name: mark.criterion.clone(),
        points: mark.out_of,
        remarks: Vec::new(),
    }
}

/// "7.5", "7,5" or "7.5/10".
fn points_in(cell: &str, most: Score) -> Option<Score> {
    match cell.split_once('/') {
        Some((given, of)) => number(given).filter(|_| number(of) == Some(most)),
        None => number(cell),
    }
}

pub(super) fn number(text: &str) -> Option<Score> {
    let text = text
        .trim()
        .trim_start_matches('\'')
        .replace(',', ".")
        .replace('−', "-");
    let number = text.parse().ok().filter(|it: &f64| it.is_finite())?;
    Some(Points::decimal(number.clamp(-1e9, 1e9)).rounded())
}

fn criteria_columns<'a>(
    table: &Table,
    rules: &'a [ManualRule],
    former: &'a [ManualRule],
) -> Result<BTreeMap<usize, &'a ManualRule>> {
    let mut columns = BTreeMap::new();
    let mut others = Vec::new();
    for (column, heading) in table.headings().into_iter().enumerate() {
        let mut fitting: Vec<_> = rules.iter().filter(|rule| heads(heading, rule)).collect();
        if fitting.is_empty() {
            fitting.extend(former.iter().find(|rule| heads(heading, rule)));
        }
        let exact = fitting.iter().find(|rule| rule.name == heading);
        match (exact, &fitting[..]) {
            (Some(&rule), _) | (None, &[rule]) => drop(columns.insert(column, rule)),
            (None, []) if table.describes_students(column) => {}
            (None, []) => others.push(heading),
            (None, [first, ..]) => {
                let problem = format!("\"{heading}\" is a criterion of several parts");
                let fix = format!("name the part too, as in {}", first.name);
                return Err(table.fault_in_header(&problem, &fix));
            }
        }
    }
    // A column of the TA's own is passed over, but not one that was meant for a criterion.
    others.retain(|heading| !COMMENT_HEADINGS.contains(&&*heading_key(heading)));
    for rule in rules {
        let is_missing = !columns.values().any(|found| found.name == rule.name);
        if let Some(near) = nearest(&rule.name, others.clone()).filter(|_| is_missing) {
            let problem = format!("the rubric has no criterion \"{near}\"");
            let fix = format!("did you mean `{}`? If not, remove the column", rule.name);
            return Err(table.fault_in_header(&problem, &fix));
        }
    }
    Ok(columns)
}

/// With or without its part, and its points, as in "Style (30)".
fn heads(heading: &str, rule: &ManualRule) -> bool {
    let heading = heading_key(heading);
    let points = heading_key(&rule.points.to_string());
    let own_name = rule.name.rsplit('/').next().unwrap_or_default();
    let mut names = [&rule.name, own_name].map(heading_key).into_iter();
    names.any(|name| heading == name || heading == name + &points)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_mark_reads_alike_however_it_is_spelt(hundredths in 0..=3000i64) {
            let mark = Score(hundredths);
            let plain = mark.to_string();
            let padded = format!("{:.2}", mark.as_f64());
            for cell in [plain.replace('.', ","), format!("{plain} / 30"), padded, plain] {
                prop_assert_eq!(points_in(&cell, Score(3000)), Some(mark));
            }
        }
    }

    #[test]
    fn what_is_not_plainly_a_mark_is_not_read_as_one() {
        for cell in ["7/10", "70%", "NaN", "inf", "7 5", "7,5,0", "3-Jul", "=A1"] {
            assert_eq!(points_in(cell, Score(3000)), None, "{cell}");
        }
    }
}
