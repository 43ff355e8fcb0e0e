//! Lists of students as spreadsheets and LMSs save them: rosters and gradebooks.

mod cells;
mod columns;
mod pairing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::error::{Error, Result};
use crate::text;
use cells::Row;
pub use columns::{Field, heading_key};
pub use pairing::{folded, pair};

const MOST_MB: u64 = 32;
/// How many rows of titles and notes may stand above the header.
const MOST_TITLE_ROWS: usize = 30;

/// A student, as a row or a download describes them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Person {
    /// An id of no stated kind, such as a folder's name. Empty for a row.
    pub id: String,
    /// Empty where it is not known.
    pub name: String,
    /// By [`Field::key`].
    pub fields: BTreeMap<String, String>,
}

impl Person {
    /// From what `results.json` records, in which the id stands in for an unknown name.
    pub fn new(id: &str, name: &str, fields: &BTreeMap<String, String>) -> Self {
        Self {
            id: id.into(),
            name: if name == id { "" } else { name }.into(),
            fields: fields.clone(),
        }
    }

    pub fn get(&self, field: Field) -> Option<&str> {
        self.fields.get(field.key()).map(String::as_str)
    }
}

pub struct Table {
    path: PathBuf,
    /// With its own line ends, so that it can be written back as it was.
    text: String,
    encoding: &'static Encoding,
    has_mark: bool,
    delimiter: char,
    header: Row,
    /// The rows that describe a student, in the order of `people`.
    rows: Vec<Row>,
    other_rows: Vec<Row>,
    pub people: Vec<Person>,
}

impl Table {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &text::read_bytes(path, MOST_MB)?)
    }

    fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let shown = path.display();
        let encoding = text::decode(bytes)
            .map(|decoded| decoded.encoding)
            .ok_or_else(|| {
                Error::input(format!(
                    "{shown} is not a text file. In the spreadsheet, save it as CSV."
                ))
            })?;
        let text = encoding.decode_with_bom_removal(bytes).0.into_owned();
        let (_, delimiter, titles) = ['|', '\t', ';', ',']
            .into_iter()
            .filter_map(|delimiter| {
                let top: Vec<Row> = cells::rows(&text, delimiter)
                    .take(MOST_TITLE_ROWS + 2)
                    .collect();
                columns::find_header(&top).map(|(index, score)| (score, delimiter, index))
            })
            .max_by_key(|&(score, ..)| score)
            .ok_or_else(|| {
                let fix = "above the students, put a row that names the columns, such as ID,Name";
                Error::at_line(
                    path,
                    &text,
                    1,
                    "no column is headed ID, Username, Email or Name",
                    fix,
                )
            })?;
        let mut rows: Vec<Row> = cells::rows(&text, delimiter).skip(titles).collect();
        if let Some(open) = rows.iter().find_map(|row| row.open_quote) {
            let fix = "close the quotation mark, or remove it";
            return Err(Error::at(
                path,
                &text,
                open..open + 1,
                "this cell never ends",
                fix,
            ));
        }
        let header = rows.remove(0);
        if let Some(row) = rows.iter().find(|row| row.width() > header.cells.len()) {
            let fix = format!("put quotation marks around a cell that holds {delimiter:?}");
            return Err(Error::at(
                path,
                &text,
                row.span(),
                "this row has more cells than the header",
                &fix,
            ));
        }
        let described = columns::people(&header, &rows);
        let (mut students, mut other_rows, mut people) = (Vec::new(), Vec::new(), Vec::new());
        for (row, person) in rows.into_iter().zip(described) {
            if person.is_some() {
                &mut students
            } else {
                &mut other_rows
            }
            .push(row);
            people.extend(person);
        }
        if people.is_empty() {
            return Err(Error::input(format!(
                "{shown} lists no students below its header"
            )));
        }
        let has_mark = Encoding::for_bom(bytes).is_some();
        Ok(Self {
            path: path.into(),
            text,
            encoding,
            has_mark,
            delimiter,
            header,
            rows: students,
            other_rows,
            people,
        })
    }

    pub fn headings(&self) -> Vec<&str> {
        self.header
            .cells
            .iter()
            .map(|cell| cell.value.as_str())
            .collect()
    }

    /// A cell in the row of `people[person]`.
    pub fn cell(&self, person: usize, column: usize) -> &str {
        self.rows[person].get(column)
    }

    /// A cell in the row that Canvas puts under its header.
    pub fn points_possible(&self, column: usize) -> Option<&str> {
        self.other_rows
            .iter()
            .find(|row| heading_key(row.get(0)) == "pointspossible")
            .map(|row| row.get(column))
    }

    /// Whether numbers are written as `7,50`.
    pub fn has_decimal_commas(&self) -> bool {
        let is_digits =
            |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let cells = self
            .rows
            .iter()
            .chain(&self.other_rows)
            .flat_map(|row| &row.cells);
        cells
            .filter_map(|cell| cell.value.split_once(','))
            .any(|(whole, part)| is_digits(whole) && is_digits(part) && part.len() <= 2)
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

    /// The file with new values in one column, by index into `people`, and every other byte as it was.
    pub fn with_column(&self, column: usize, values: &BTreeMap<usize, String>) -> Vec<u8> {
        let mut text = String::from(if self.has_mark { "\u{feff}" } else { "" });
        let mut copied = 0;
        for (&person, value) in values {
            let row = &self.rows[person];
            let span = row
                .cells
                .get(column)
                .map_or(row.span().end..row.span().end, |cell| cell.span.clone());
            text += &self.text[copied..span.start];
            text.extend(std::iter::repeat_n(
                self.delimiter,
                (column + 1).saturating_sub(row.cells.len()),
            ));
            let is_quoted =
                self.text[span.clone()].starts_with('"') || value.contains(self.delimiter);
            let quote = if is_quoted { "\"" } else { "" };
            text.extend([quote, value, quote]);
            copied = span.end;
        }
        text += &self.text[copied..];
        // `encoding_rs` reads UTF-16 but does not write it.
        match self.encoding {
            encoding if encoding == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            encoding if encoding == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            encoding => encoding.encode(&text).0.into_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::seeded;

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
                let lines: Vec<_> = [["Id", " NAME", "Lab"].join(delimiter)].into_iter().chain(rows).collect();
                let text = format!("{title}{}", lines.join(line_end));
                match encoding {
                    0 => text.into_bytes(),
                    1 => format!("\u{feff}{text}").into_bytes(),
                    2 => encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
                    _ => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
                }
            };
            let table = parse(save("")).unwrap();
            let read: Vec<_> = table.people.iter().map(|person| person.name.clone()).collect();
            prop_assert_eq!(&read, &names);
            prop_assert_eq!(table.people[0].get(Field::Id), Some("000"));
            let marks = (0..names.len()).map(|person| (person, "7.5".to_owned())).collect();
            prop_assert_eq!(table.with_column(2, &marks), save("7.5"));
        }

        #[test]
        fn no_text_panics_and_an_untouched_table_is_unchanged(body in "[a1é,;\"\r\n\t =#]{0,40}") {
            let text = format!("ID,Name\n{body}");
            if let Ok(table) = parse(&text) {
                prop_assert_eq!(table.with_column(1, &BTreeMap::new()), text.as_bytes());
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
