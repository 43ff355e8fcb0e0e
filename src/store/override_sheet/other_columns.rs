//! A list's columns that are no key of an override. They are passed over, unless that could change
//! a mark.

use itertools::Itertools;
use regex::regex;

use super::keys::{HEADINGS, Key, NO};
use super::lab_cell::names_lab;
use crate::error::{Result, nearest};
use crate::store::spreadsheet::{BLANKS, number};
use crate::table::{Table, folded, heading_key};

pub struct OtherColumns<'t> {
    table: &'t Table,
    /// With their headings.
    columns: Vec<(usize, &'t str)>,
    partly_filled: Vec<usize>,
}

impl<'t> OtherColumns<'t> {
    pub fn of(table: &'t Table) -> Self {
        let known = HEADINGS.iter().flat_map(|(_, it)| it.iter().copied());
        let known = known.map(heading_key).collect_vec();
        let columns = (table.headings().into_iter().enumerate())
            .filter(|(at, it)| !table.describes_students(*at) && !known.contains(&heading_key(it)))
            .collect_vec();
        let partly_filled = (columns.iter().map(|&(column, _)| column))
            .filter(|&column| filled_cells(table, column).count() < table.people.len())
            .collect();
        Self {
            table,
            columns,
            partly_filled,
        }
    }

    /// Its rows would otherwise be taken to be for every lab.
    pub fn ensure_none_holds_labs(&self, lab: [&str; 2]) -> Result<()> {
        let table = self.table;
        let may_hold_labs = |&(column, heading): &(usize, &str)| {
            let mut cells = filled_cells(table, column);
            let is_numbered =
                |cell: &str| regex!(r"^[\pL #_-]{0,12}[0-9]{1,2}[a-z]?$").is_match(cell);
            cells.clone().next().is_some()
                && (regex!(r"(?i)\b(labs?|assignments?|exercises?|projects?|tasks?)\b")
                    .is_match(heading)
                    || cells.clone().all(is_numbered)
                    || cells.any(|cell| number(cell).is_none() && names_lab(cell, lab)))
        };
        match self.columns.iter().copied().find(may_hold_labs) {
            Some((_, heading)) if Key::Lab.column(table).is_none() => Err(table.fault_in_header(
                &format!("\"{heading}\" may say which lab a row is for"),
                "if so, head it `lab`. If not, give it a key's name, or add an empty column `lab`",
            )),
            _ => Ok(()),
        }
    }

    /// A list of requests also holds those that were turned down.
    pub fn ensure_granted(&self, row: usize) -> Result<()> {
        let table = self.table;
        let is_refusal = |&(column, heading): &(usize, &str)| {
            let cell = folded(table.cell(row, column));
            regex!(r"^(denied|rejected|declined|refused|pending|withdrawn|not (approved|granted))$")
                .is_match(&cell)
                || NO.contains(&&*cell)
                    && regex!(r"(?i)approv|grant|accept|status|decision").is_match(heading)
        };
        match self.columns.iter().copied().find(is_refusal) {
            Some((column, heading)) => Err(table.fault(
                row,
                &format!(
                    "this row would count, though \"{heading}\" says \"{}\"",
                    table.cell(row, column)
                ),
                "remove the row, or empty that cell",
            )),
            None => Ok(()),
        }
    }

    /// A row that says nothing under any key may have its change under another heading.
    pub fn ensure_row_is_idle(&self, row: usize) -> Result<()> {
        let table = self.table;
        let is_answered = [Key::Days, Key::Excused]
            .iter()
            .any(|it| it.cell(table, row).is_some());
        let may_hold_change = |&(column, heading): &(usize, &str)| {
            let cell = table.cell(row, column);
            let is_for_a_few = self.partly_filled.contains(&column);
            !BLANKS.contains(&cell)
                && (regex!(r"(?i)day|exten|deadline|\bdue|until|excus|exempt").is_match(heading)
                    || is_for_a_few && cell.starts_with(|c: char| c.is_ascii_digit()))
        };
        match self.columns.iter().copied().find(may_hold_change) {
            Some((_, heading)) if !is_answered => Err(table.fault(
                row,
                &format!("this row changes nothing, since \"{heading}\" is no key of an override"),
                "head that column extension_days, deadline or excused, or remove the row",
            )),
            _ => Ok(()),
        }
    }

    /// A column of the faculty's own is passed over, but not one that was meant for a key.
    pub fn ensure_headings_fit(&self) -> Result<()> {
        let table = self.table;
        let others = self.columns.iter().copied().map(|(_, it)| it).collect_vec();
        for key in HEADINGS
            .iter()
            .filter(|(key, _)| key.column(table).is_none())
            .map(|(_, it)| it[0])
        {
            let near = nearest(key, others.iter().copied())
                .filter(|it| strsim::damerau_levenshtein(key, &folded(it)) <= key.len() / 5);
            if let Some(near) = near {
                let fix = format!("did you mean `{key}`? If not, remove the column");
                return Err(
                    table.fault_in_header(&format!("an override has no key \"{near}\""), &fix)
                );
            }
        }
        if HEADINGS.iter().all(|(key, _)| {
            [Key::Reason, Key::Lab, Key::Team, Key::Group].contains(key)
                || key.column(table).is_none()
        }) {
            let fix = "head one extension_days, deadline, excused, score, adjust, comment or file";
            return Err(table.fault_in_header("no column holds a change", fix));
        }
        Ok(())
    }
}

fn filled_cells(table: &Table, column: usize) -> impl Iterator<Item = &str> + Clone {
    let cells = (0..table.people.len()).map(move |row| table.cell(row, column));
    cells.filter(|it| !BLANKS.contains(it))
}
