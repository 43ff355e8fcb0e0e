//! Drawing a game's board, in text and as SVG paths.

use itertools::Itertools;

use super::replay::{CoinPlace, Drawing, Pieces};

/// The distance between neighbouring pieces in a drawing.
const PITCH: usize = 20;
/// From the edge of a drawing to the centre of the nearest piece.
const MARGIN: usize = 12;
/// The columns of text that a piece takes.
const CELL: usize = 4;

impl Drawing {
    /// A line for each row. `marked` pieces are in brackets, and empty places are dots.
    pub fn text(&self, position: Pieces, marked: Pieces) -> Vec<String> {
        let row = |places: &[(usize, &CoinPlace)]| {
            places.iter().fold(String::new(), |line, &(piece, place)| {
                let number = if position.has(piece) {
                    (piece + 1).to_string()
                } else {
                    ".".to_owned()
                };
                let [open, close] = if marked.has(piece) {
                    ['[', ']']
                } else {
                    [' '; 2]
                };
                format!(
                    "{line:indent$}{open}{number:>2}{close}",
                    indent = usize::from(place.column) * CELL / 2
                )
            })
        };
        self.places
            .iter()
            .enumerate()
            .collect_vec()
            .chunk_by(|a, b| a.1.row == b.1.row)
            .map(row)
            .collect()
    }

    pub fn centre(&self, piece: usize) -> (usize, usize) {
        let CoinPlace { row, column, .. } = self.places[piece];
        (
            MARGIN + usize::from(column) * PITCH / 2,
            MARGIN + usize::from(row) * PITCH,
        )
    }

    pub fn view_box(&self) -> String {
        let centres = (0..self.places.len()).map(|piece| self.centre(piece));
        let (right, bottom) = centres.fold((0, 0), |(right, bottom), (x, y)| {
            (x.max(right), y.max(bottom))
        });
        format!("0 0 {} {}", right + MARGIN, bottom + MARGIN)
    }

    /// A dot on each place that is empty in `position`.
    pub fn gone_path(&self, position: Pieces) -> String {
        let gone = (0..self.places.len()).filter(|&piece| !position.has(piece));
        gone.map(|piece| self.centre(piece))
            .map(|(x, y)| format!("M{x} {y}h0"))
            .collect()
    }

    /// A stroke through the pieces of a move.
    pub fn move_path(&self, taken: Pieces) -> String {
        let points: Vec<_> = taken
            .iter()
            .map(|piece| self.centre(piece))
            .map(|(x, y)| format!("{x} {y}"))
            .collect();
        format!("M{}h0", points.join(" "))
    }
}
