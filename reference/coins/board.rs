//! The two boards: where the coins lie, their lines and their symmetries.

use itertools::Itertools;

use crate::games::replay::Pieces;

/// The most coins that one move takes.
pub const LONGEST_MOVE: usize = 6;
pub const SQUARE_COINS: usize = 36;
const TRIANGLE_ROWS: i32 = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BoardShape {
    Triangle,
    /// `columns` divides [`SQUARE_COINS`].
    Square {
        columns: usize,
    },
}

/// A row and a place in it, both from 0.
type CoinPosition = (i32, i32);

impl BoardShape {
    /// In reading order, which is the order of the coins' numbers.
    fn spots(self) -> Vec<CoinPosition> {
        match self {
            Self::Triangle => (0..TRIANGLE_ROWS)
                .flat_map(|row| (0..=row).map(move |at| (row, at)))
                .collect(),
            Self::Square { columns } => (0..SQUARE_COINS)
                .map(|coin| ((coin / columns) as i32, (coin % columns) as i32))
                .collect(),
        }
    }

    fn directions(self) -> &'static [CoinPosition] {
        match self {
            Self::Triangle => &[(0, 1), (1, 0), (1, 1)],
            Self::Square { .. } => &[(0, 1), (1, 0), (1, 1), (1, -1)],
        }
    }

    /// A spot's image under each turn and reflection, itself first. Some fall off an oblong.
    fn images(self, (row, at): CoinPosition) -> Vec<CoinPosition> {
        match self {
            Self::Triangle => {
                // The distances from the three sides, in any order, name a spot.
                let (a, b, c) = (at, row - at, TRIANGLE_ROWS - 1 - row);
                [(a, b), (b, a), (a, c), (c, a), (b, c), (c, b)]
                    .map(|(left, right)| (left + right, left))
                    .into()
            }
            Self::Square { columns } => {
                let (up, back) = (
                    (SQUARE_COINS / columns) as i32 - 1 - row,
                    columns as i32 - 1 - at,
                );
                let mirrored = [(row, at), (row, back), (up, at), (up, back)];
                [mirrored, mirrored.map(|(row, at)| (at, row))].concat()
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CoinMove {
    pub taken: Pieces,
    /// The places that it jumps over, which have to be empty.
    pub gaps: Pieces,
}

impl CoinMove {
    pub fn is_legal(self, position: Pieces) -> bool {
        position.0 & (self.taken.0 | self.gaps.0) == self.taken.0
    }
}

pub struct Board {
    pub shape: BoardShape,
    /// Every straight line from edge to edge, with its coins in ascending order.
    pub lines: Vec<Vec<usize>>,
    /// Every move that is legal in some position, ordered by the coins' numbers.
    pub moves: Vec<CoinMove>,
    /// Where each symmetry sends each coin. The first moves none.
    pub symmetries: Vec<Vec<usize>>,
    spots: Vec<CoinPosition>,
}

impl Board {
    pub fn new(shape: BoardShape, jump_gaps: bool) -> Self {
        let spots = shape.spots();
        let coin_at = |spot: CoinPosition| spots.iter().position(|&other| other == spot);
        let mut lines = Vec::new();
        for &(down, right) in shape.directions() {
            for &(row, at) in spots
                .iter()
                .filter(|(row, at)| coin_at((row - down, at - right)).is_none())
            {
                lines.push(
                    (0..)
                        .map_while(|step| coin_at((row + step * down, at + step * right)))
                        .collect(),
                );
            }
        }
        let mut moves: Vec<_> = lines
            .iter()
            .flat_map(|line: &Vec<_>| moves_along(line, jump_gaps))
            .collect();
        moves.sort_by_cached_key(|step| step.taken.iter().collect_vec());
        moves.dedup();
        let symmetries = (0..shape.images(spots[0]).len())
            .filter_map(|which| {
                spots
                    .iter()
                    .map(|&spot| coin_at(shape.images(spot)[which]))
                    .collect()
            })
            .collect();
        Self {
            shape,
            lines,
            moves,
            symmetries,
            spots,
        }
    }

    pub fn full(&self) -> Pieces {
        (0..self.spots.len()).collect()
    }

    pub fn legal_moves(&self, position: Pieces) -> impl Iterator<Item = Pieces> {
        self.moves
            .iter()
            .filter(move |step| step.is_legal(position))
            .map(|step| step.taken)
    }

    /// A coin's row, and its distance from the left edge in half coins.
    pub fn place(&self, coin: usize) -> (u8, u8) {
        let (row, at) = self.spots[coin];
        let indent = if self.shape == BoardShape::Triangle {
            TRIANGLE_ROWS - 1 - row
        } else {
            0
        };
        (row as u8, (indent + 2 * at) as u8)
    }
}

fn moves_along(line: &[usize], jump_gaps: bool) -> Vec<CoinMove> {
    let mut moves = Vec::new();
    for (first, &coin) in line.iter().enumerate() {
        let mut open = vec![CoinMove {
            taken: Pieces::default(),
            gaps: Pieces::default(),
        }];
        for &next in &line[first..] {
            let add = |set: Pieces| Pieces(set.0 | 1 << next);
            let taking: Vec<_> = open
                .iter()
                .map(|&step| CoinMove {
                    taken: add(step.taken),
                    ..step
                })
                .collect();
            open.retain(|_| jump_gaps && next != coin);
            open.iter_mut().for_each(|step| step.gaps = add(step.gaps));
            open.extend(taking.iter().filter(|step| step.taken.len() < LONGEST_MOVE));
            moves.extend(taking);
        }
    }
    moves
}
