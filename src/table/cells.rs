//! Splits delimited text. Unlike the `csv` crate it tells where each cell stands, which filling in
//! one cell of a gradebook takes, and it notices a quotation mark that is never closed.

use std::ops::Range;

pub struct Cell {
    /// Unquoted and trimmed.
    pub value: String,
    pub span: Range<usize>,
}

pub struct TableRow {
    /// At least one.
    pub cells: Vec<Cell>,
    pub open_quote: Option<usize>,
}

impl TableRow {
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.value)
    }

    /// The number of cells, up to the last that holds something.
    pub fn width(&self) -> usize {
        self.cells
            .iter()
            .rposition(|cell| !cell.value.is_empty())
            .map_or(0, |last| last + 1)
    }

    pub fn span(&self) -> Range<usize> {
        self.cells[0].span.start..self.cells[self.cells.len() - 1].span.end
    }
}

/// The rows that hold something.
pub fn rows(text: &str, delimiter: char) -> impl Iterator<Item = TableRow> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let row = (at < text.len()).then(|| row_at(text, at, delimiter))?;
        at = row.span().end + 1;
        Some(row)
    })
    .filter(|row| row.width() > 0 || row.open_quote.is_some())
}

fn row_at(text: &str, mut start: usize, delimiter: char) -> TableRow {
    let mut row = TableRow {
        cells: Vec::new(),
        open_quote: None,
    };
    loop {
        let mut value = String::new();
        let mut rest = text[start..].trim_start_matches(' ');
        let opening = text.len() - rest.len();
        while let Some(quoted) = rest.strip_prefix('"') {
            // A mark straight after the closing one is a mark in the text.
            if text.len() - rest.len() > opening {
                value.push('"');
            }
            let (inside, after) = quoted.split_once('"').unwrap_or_else(|| {
                row.open_quote = Some(opening);
                (quoted, "")
            });
            value += inside;
            rest = after;
        }
        let (bare, after) = rest.split_at(rest.find([delimiter, '\r', '\n']).unwrap_or(rest.len()));
        value += bare;
        let end = text.len() - after.len();
        let value = value
            .trim_matches(|c: char| c.is_whitespace() || crate::text::is_unprintable(c))
            .to_owned();
        row.cells.push(Cell {
            value,
            span: start..end,
        });
        if !after.starts_with(delimiter) {
            return row;
        }
        start = end + 1;
    }
}
