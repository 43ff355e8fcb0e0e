//! Reading overrides from a spreadsheet, such as the faculty's list of extensions and excusals.

use std::path::Path;

mod keys;
mod lab_cell;
mod other_columns;

use itertools::Itertools;

use self::keys::{Key, NO, YES};
pub use self::lab_cell::{LabMatch, labs_in};
use self::other_columns::OtherColumns;
use super::overrides::as_entries;
use super::spreadsheet::number;
use crate::error::Result;
use crate::model::{Decision, Digest, Entry, Member, Override, Points, Score};
use crate::table::*;

const USUAL_REASON: &str = "This is on the course's list of extensions and excusals.";

pub fn is_spreadsheet(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    ["csv", "tsv", "xlsx", "xls", "ods"]
        .iter()
        .any(|it| ending == *it)
}

/// Each `lab` cell of the list, with its first line. An empty one is for every lab.
pub fn lab_cells(path: &Path) -> Result<Vec<(String, usize)>> {
    let table = Table::read_every_row(path)?;
    let cells = (0..table.people.len()).map(|row| {
        let cell = Key::Lab.cell(&table, row).unwrap_or_default();
        (cell.to_owned(), table.line_of(row))
    });
    Ok(cells.unique_by(|(cell, _)| cell.clone()).collect())
}

/// `ceiling` is the highest mark that an override may give. One that is `known` is not checked again.
pub fn read_override_sheet(
    path: &Path,
    lab: [&str; 2],
    ceiling: &Points,
    class: &[Member],
    known: &[Entry],
) -> Result<Vec<Entry>> {
    let table = Table::read_every_row(path)?;
    let others = OtherColumns::of(&table);
    others.ensure_headings_fit()?;
    others.ensure_none_holds_labs(lab)?;
    let (mut overrides, mut rows) = (Vec::new(), Vec::new());
    let dates = [Key::Deadline, Key::Days]
        .map(|key| key.column(&table).map(|it| DateColumn::new(&table, it)));
    for (row, member) in students_of_rows(&table, class).into_iter().enumerate() {
        let cell = Key::Lab.cell(&table, row).unwrap_or_default();
        let lookalike = match LabMatch::of(cell, lab) {
            LabMatch::This => None,
            LabMatch::Perhaps => Some(cell.to_owned()),
            LabMatch::Other => continue,
        };
        let mut entry = read_row(&table, row, &dates)?;
        let is_nobodys = table.people[row] == Person::default();
        if is_nobodys {
            let named = |key: Key| key.cell(&table, row).map(String::from);
            (entry.team, entry.group, entry.case) =
                (named(Key::Team), named(Key::Group), named(Key::Case));
        }
        if entry.effects().next().is_none() && entry.comment.is_none() {
            others.ensure_row_is_idle(row)?;
            continue;
        }
        others.ensure_granted(row)?;
        match member {
            _ if is_nobodys => {}
            Some(member) if is_team_row(&table, row, member, class) => {
                entry.team.clone_from(&member.team)
            }
            Some(member) => entry.student = Some(member.id.clone()),
            None => {
                let id = former_student(&table, row, class, known);
                entry.student = Some(
                    id.ok_or_else(|| unknown_student(&table, row, class))?
                        .clone(),
                );
            }
        }
        overrides.push((table.line_of(row), entry));
        rows.push((row, lookalike));
    }
    let mut entries = as_entries(path, overrides.iter().cloned());
    for (((_, says), entry), (row, lookalike)) in overrides.into_iter().zip(&mut entries).zip(rows)
    {
        if let Some(lab) = lookalike {
            // Once the cell is corrected, the row is a new entry.
            entry.id = Digest::of(&(&entry.id, &lab)).short();
            entry.says = Decision::PerhapsOverride { lab, says };
        } else if let Some(fault) = says
            .fault(ceiling)
            .filter(|_| known.iter().all(|it| it.id != entry.id))
        {
            return Err(table.fault(row, fault.problem, &fault.fix));
        }
    }
    Ok(entries)
}

fn is_team_row(table: &Table, row: usize, member: &Member, class: &[Member]) -> bool {
    let person = &table.people[row];
    let is_own = person.ids().any(|id| folded(id) == folded(&member.id));
    !is_own && member_of_team(person, class).is_some()
}

/// `dates` are the columns of deadlines and of extensions, which some lists fill with dates too.
fn read_row(table: &Table, row: usize, dates: &[Option<DateColumn>; 2]) -> Result<Override> {
    let cell = |key: Key| key.cell(table, row);
    let numeric = |key| {
        let read = |text: &str| {
            let problem = format!("\"{text}\" is not a number");
            number(text)
                .ok_or_else(|| table.fault(row, &problem, "write one, or leave the cell empty"))
        };
        cell(key).map(read).transpose()
    };
    let date_in = |column: usize| dates[column].as_ref().map_or(Ok(None), |it| it.read(row));
    let mut entry = Override {
        reason: cell(Key::Reason).unwrap_or_default().to_owned(),
        deadline: cell(Key::Deadline).map_or(Ok(None), |_| date_in(0))?,
        score: numeric(Key::Score)?.map(Into::into),
        adjust: numeric(Key::Adjust)?.map(Into::into),
        comment: cell(Key::Comment).map(|it| it.replace("\r\n", "\n")),
        files: cell(Key::File)
            .into_iter()
            .flat_map(|it| it.split([',', ';']))
            .map(|it| it.trim().to_owned())
            .collect(),
        ..Override::default()
    };
    if let Some(text) = cell(Key::Days) {
        let text = folded(text);
        match number(text.trim_end_matches("days").trim_end_matches("day")) {
            Some(days) => entry.extension_days = Some(days.as_f64()).filter(|_| days != Score(0)),
            None if ["ex", "excused", "exempt"].contains(&&*text) => entry.excused = true,
            None => entry.deadline = date_in(1)?,
        }
    }
    match cell(Key::Excused).map(folded) {
        Some(word) if YES.contains(&&*word) => entry.excused = true,
        Some(word) if !NO.contains(&&*word) => {
            return Err(table.fault(
                row,
                "this says neither yes nor no",
                "under `excused`, write yes, or leave the cell empty",
            ));
        }
        _ => {}
    }
    if entry.reason.is_empty()
        && (entry.extends() || entry.excused)
        && entry.adjust.is_none()
        && entry.score.is_none()
    {
        entry.reason = USUAL_REASON.to_owned();
    }
    Ok(entry)
}
