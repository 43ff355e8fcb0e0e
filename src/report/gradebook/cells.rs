//! Writing CSV that is safe to open in a spreadsheet.

use crate::text;

/// Text that a spreadsheet shows, and never runs as a formula.
pub fn text_cell(text: &str) -> String {
    // Where the semicolon is the list separator, a spreadsheet starts a new cell at each.
    let cells: Vec<_> = text::escape(text).split(';').map(defused).collect();
    cells.join(";")
}

fn defused(cell: &str) -> String {
    let start = cell.trim_start_matches([' ', '"']);
    if start.starts_with(['=', '+', '-', '@']) {
        format!("'{cell}")
    } else {
        cell.to_owned()
    }
}

pub fn to_csv(quoting: csv::QuoteStyle, rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .quote_style(quoting)
        .from_writer(Vec::new());
    for row in rows {
        writer
            .write_record(row)
            .expect("rows of one length can be written to memory");
    }
    writer.into_inner().expect("memory can be flushed")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_starts_a_formula() {
        let cells = ["=1+1", " @a", "-2", "+x", "\t=1", "a;=1", "Ann-Marie"].map(text_cell);
        assert_eq!(
            cells,
            ["'=1+1", "' @a", "'-2", "'+x", "\\t=1", "a;'=1", "Ann-Marie"]
        );
    }
}
