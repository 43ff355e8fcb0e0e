//! A table of students: reading it however it was saved, and writing it back the same way.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use itertools::Itertools;

use super::cells::{self, TableRow};
use super::columns::{self, Columns, Header};
use super::names::{heading_key, is_number};
use super::person::Person;
use crate::error::{Error, Result, bail};
use crate::text;

const MOST_MB: u64 = 32;
/// How many rows of titles and notes may stand above the header.
const MOST_TITLE_ROWS: usize = 30;
/// The likeliest last.
const DELIMITERS: [char; 4] = ['|', '\t', ';', ','];

/// Intake reads rosters and teams from one, and `export` fills one in.
pub struct Table {
    path: PathBuf,
    /// With its own line ends, so that it can be written back as it was.
    text: String,
    encoding: &'static Encoding,
    has_byte_order_mark: bool,
    delimiter: char,
    header: TableRow,
    /// The rows that describe a student, in the order of `people`.
    rows: Vec<TableRow>,
    other_rows: Vec<TableRow>,
    pub people: Vec<Person>,
}

impl Table {
    pub fn read(path: &Path) -> Result<Self> {
        let table = Self::parse(path, &text::read_bytes(path, MOST_MB)?)?;
        if table.people.is_empty() {
            bail!("{} lists no students below its header", path.display());
        }
        Ok(table)
    }

    /// For a list that may be empty. A row that names nobody is that of an empty [`Person`].
    pub fn read_every_row(path: &Path) -> Result<Self> {
        let mut table = Self::parse(path, &text::read_bytes(path, MOST_MB)?)?;
        for row in std::mem::take(&mut table.other_rows) {
            table.people.push(Person::default());
            table.rows.push(row);
        }
        Ok(table)
    }

    fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let shown = path.display();
        let Some(text::Decoded { encoding, .. }) = text::decode(bytes) else {
            bail!("{shown} is not a text file. In the spreadsheet, save it as CSV.");
        };
        let text = encoding.decode_with_bom_removal(bytes).0.into_owned();
        let Some((delimiter, header)) = find_header(&text) else {
            let problem = "no column is headed ID, Username, Email or Name";
            let fix = "above the students, put a row that names the columns, such as ID,Name";
            return Err(Error::at_line(path, &text, 1, problem, fix));
        };
        let mut body: Vec<TableRow> = cells::rows(&text, delimiter).skip(header.index).collect();
        ensure_well_formed(path, &text, &body, delimiter)?;
        let mut table = Self {
            path: path.into(),
            text,
            encoding,
            has_byte_order_mark: Encoding::for_bom(bytes).is_some(),
            delimiter,
            header: body.remove(0),
            rows: Vec::new(),
            other_rows: Vec::new(),
            people: Vec::new(),
        };
        let columns = Columns::under(&table.header);
        for row in body {
            match columns.person(&row) {
                Some(person) => {
                    table.people.push(person);
                    table.rows.push(row);
                }
                None => table.other_rows.push(row),
            }
        }
        Ok(table)
    }

    pub fn headings(&self) -> Vec<&str> {
        let cells = self.header.cells.iter();
        cells.map(|cell| cell.value.as_str()).collect()
    }

    /// The column under the first of `headings` that the table has, however that is spelt.
    pub fn column_headed(&self, headings: &[&str]) -> Option<usize> {
        let own: Vec<_> = self.headings().into_iter().map(heading_key).collect();
        let mut wanted = headings.iter().map(|heading| heading_key(heading));
        wanted.find_map(|wanted| own.iter().position(|key| *key == wanted))
    }

    /// Whether a column holds names, ids or sections.
    pub fn describes_students(&self, column: usize) -> bool {
        columns::describes_students(self.header.get(column))
    }

    /// A cell in the row of `people[person]`.
    pub fn cell(&self, person: usize, column: usize) -> &str {
        self.rows[person].get(column)
    }

    /// As [`Table::cell`]; empty if there is no such column.
    pub fn cell_under(&self, heading: &str, person: usize) -> &str {
        let column = self.column_headed(&[heading]);
        column.map_or("", |column| self.cell(person, column))
    }

    /// A cell in the row that starts with `label`, and is no student's.
    pub fn summary_cell(&self, label: &str, column: usize) -> Option<&str> {
        let mut rows = self.other_rows.iter();
        let row = rows.find(|row| heading_key(row.get(0)) == heading_key(label))?;
        Some(row.get(column))
    }

    /// Refuses a row that has something in `column`, and names no student.
    pub fn ensure_owned(&self, column: usize) -> Result<()> {
        let heading = self.header.get(column);
        let mut rows = self.other_rows.iter();
        let unowned = rows.find(|row| {
            let cell = row.get(column);
            row.cells.iter().filter(|it| !it.value.is_empty()).count() == 1
                && !heading_key(cell).is_empty()
                && cell != heading
        });
        match unowned {
            Some(row) => {
                let problem = "this row names no student";
                let fix = "give the student's id, or remove the row";
                Err(Error::at(&self.path, &self.text, row.span(), problem, fix))
            }
            None => Ok(()),
        }
    }

    /// Whether numbers are written as `7,50`.
    pub fn has_decimal_commas(&self) -> bool {
        let rows = self.rows.iter().chain(&self.other_rows);
        rows.flat_map(|row| &row.cells)
            .filter_map(|cell| cell.value.split_once(','))
            .any(|(whole, part)| is_number(whole) && is_number(part) && part.len() <= 2)
    }

    /// Where the row of `people[person]` starts, counting from 1.
    pub fn line_of(&self, person: usize) -> usize {
        let before = &self.text[..self.rows[person].span().start];
        before.replace("\r\n", "\n").matches(['\n', '\r']).count() + 1
    }

    /// A fault in the row of `people[person]`.
    pub fn fault(&self, person: usize, problem: &str, fix: &str) -> Error {
        Error::at(
            &self.path,
            &self.text,
            self.rows[person].span(),
            problem,
            fix,
        )
    }

    pub fn fault_in_header(&self, problem: &str, fix: &str) -> Error {
        Error::at(&self.path, &self.text, self.header.span(), problem, fix)
    }

    /// The file with new values in one column, by index into `people`. It has only that column and
    /// those that it `keeps`, with every other byte as it was.
    pub fn with_column(
        &self,
        column: usize,
        values: &BTreeMap<usize, String>,
        keeps: impl Fn(usize) -> bool,
    ) -> Vec<u8> {
        let is_dropped = (0..self.header.cells.len())
            .map(|at| at != column && !keeps(at))
            .collect_vec();
        let people = self
            .rows
            .iter()
            .enumerate()
            .map(|(person, row)| (row, values.get(&person)));
        let others = self
            .other_rows
            .iter()
            .chain([&self.header])
            .map(|row| (row, None));
        let mut text = String::from_iter(self.has_byte_order_mark.then_some('\u{feff}'));
        let mut copied = 0;
        for (row, value) in people
            .chain(others)
            .sorted_by_key(|(row, _)| row.span().start)
        {
            let mut cells = row
                .cells
                .iter()
                .map(|cell| self.text[cell.span.clone()].to_owned())
                .collect_vec();
            if let Some(value) = value {
                cells.resize(cells.len().max(column + 1), String::new());
                let is_quoted = cells[column].starts_with('"') || value.contains(self.delimiter);
                cells[column] = if is_quoted {
                    format!("\"{value}\"")
                } else {
                    value.clone()
                };
            }
            let kept = cells
                .iter()
                .enumerate()
                .filter(|(at, _)| is_dropped.get(*at) != Some(&true));
            text += &self.text[copied..row.span().start];
            text += &kept.map(|(_, cell)| cell).join(&self.delimiter.to_string());
            copied = row.span().end;
        }
        text += &self.text[copied..];
        encode(&text, self.encoding)
    }
}

/// With the delimiter under which it names the most columns.
fn find_header(text: &str) -> Option<(char, Header)> {
    let headers = DELIMITERS.into_iter().filter_map(|delimiter| {
        let top: Vec<_> = cells::rows(text, delimiter)
            .take(MOST_TITLE_ROWS + 2)
            .collect();
        Some((delimiter, columns::find_header(&top)?))
    });
    headers.max_by_key(|(_, header)| header.score)
}

/// `rows` start with the header.
fn ensure_well_formed(path: &Path, text: &str, rows: &[TableRow], delimiter: char) -> Result<()> {
    if let Some(open) = rows.iter().find_map(|row| row.open_quote) {
        let fix = "close the quotation mark, or remove it";
        return Err(Error::at(
            path,
            text,
            open..open + 1,
            "this cell never ends",
            fix,
        ));
    }
    if let Some(row) = rows.iter().find(|row| row.width() > rows[0].cells.len()) {
        let problem = "this row has more cells than the header";
        let fix = format!("put quotation marks around a cell that holds {delimiter:?}");
        return Err(Error::at(path, text, row.span(), problem, &fix));
    }
    Ok(())
}

/// `encoding_rs` reads UTF-16 but does not write it.
fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        encoding.encode(text).0.into_owned()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;
    use crate::table::Field;

    fn parse(bytes: impl AsRef<[u8]>) -> Result<Table> {
        Table::parse(Path::new("roster.csv"), bytes.as_ref())
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_way_of_saving_reads_alike_and_is_written_back_as_it_was(
            names in prop::collection::vec("[A-Z]é ?[a-z,;\"]{0,6}z", 1..5),
            delimiter in prop::sample::select(vec![",", ";", "\t"]),
            line_end in prop::sample::select(vec!["\n", "\r\n", "\r", "\n\n"]),
            title in prop::sample::select(vec!["", "Class list, term 2\n", "sep=;\n\n"]),
            encoding in 0..4,
        ) {
            let save = |mark: &str| {
                let rows = names.iter().enumerate().map(|(index, name)| {
                    let name = name.replace('"', "\"\"");
                    [&format!("00{index}"), &format!("\"{name}\""), mark].join(delimiter)
                });
                let header = ["Id", " NAME", "Lab"].join(delimiter);
                let lines: Vec<_> = [header].into_iter().chain(rows).collect();
                let text = format!("{title}{}", lines.join(line_end));
                match encoding {
                    0 => text.into_bytes(),
                    1 => format!("\u{feff}{text}").into_bytes(),
                    2 => encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
                    _ => encode(&format!("\u{feff}{text}"), UTF_16LE),
                }
            };
            let table = parse(save("")).unwrap();
            let read: Vec<_> = table.people.iter().map(|person| person.name.clone()).collect();
            prop_assert_eq!(&read, &names);
            prop_assert_eq!(table.people[0].get(Field::Id), Some("000"));
            let marks = (0..names.len()).map(|person| (person, "7.5".to_owned())).collect();
            prop_assert_eq!(table.with_column(2, &marks, |_| true), save("7.5"));
        }

        #[test]
        fn no_text_panics_or_changes_when_untouched(body in "[a1é,;\"\r\n\t =#]{0,40}") {
            let text = format!("ID,Name\n{body}");
            if let Ok(table) = parse(&text) {
                prop_assert_eq!(table.with_column(1, &BTreeMap::new(), |_| true), text.as_bytes());
            }
        }
    }

    #[test]
    fn a_damaged_table_is_refused_at_its_line() {
        for (text, line, problem) in [
            ("ID,Name\n1,Ann\n2,\"Bob\n3,Cy\n", 3, "never ends"),
            ("ID,Name\n1,Lee, Ann\n", 2, "more cells"),
            ("1,Ann\n2,Bob\n", 1, "no column"),
        ] {
            let message = parse(text).err().unwrap().to_string();
            assert!(
                message.contains(problem) && message.contains(&format!("roster.csv:{line}")),
                "{message}"
            );
        }
    }
}
