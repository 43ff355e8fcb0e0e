//! What the solver's table holds for each aim, and how a move carries it from one position to
//! another.

use super::rules::CoinRules;
use crate::games::game::Bonus;

pub trait Measure: Copy + Send + Sync {
    /// The worth of all positions that differ only in the lowest `CELL_COINS` coins.
    type Cell: Copy + Send + Sync;
    /// A move, as it acts on a cell.
    type Step: Copy + Sync;
    const CELL_COINS: usize;
    /// The most coins that index one block.
    const BLOCK_COINS: usize;
    /// Before any move has been tried.
    const BLANK: Self::Cell;

    /// `in_cell` are the moves that stay within a cell.
    fn new(in_cell: &[Self::Step]) -> Self;

    /// Whether two coins may stand in for each other in a mirror image.
    fn alike(rules: &CoinRules, a: usize, b: usize) -> bool {
        rules.values[a] == rules.values[b]
    }

    /// The cell of the empty board, where the player to move has won.
    fn game_over(bonus: Bonus) -> Self::Cell;

    /// `taken` and `clear` are the move's bits within a cell.
    fn step(points: i32, taken: usize, clear: usize) -> Self::Step;

    /// Improves `cell` by a move that leads to `next`.
    fn offer(cell: &mut Self::Cell, next: Self::Cell, step: Self::Step);

    /// Plays the moves within a cell, once all others have been offered.
    fn finish(&self, _cell: &mut Self::Cell) {}

    /// For the player who has just scored `points` and left the position at `place` in `cell`.
    fn worth(cell: Self::Cell, place: usize, points: i32) -> i32;

    /// Swaps the meanings of two bits of a block's index.
    fn exchange(block: &mut [Self::Cell], low: usize, high: usize) {
        exchange_cells(block, low, high);
    }
}

/// Calls `visit` with the start and length of each run of indices below `end` that have no bit of
/// `clear`.
#[inline(always)]
pub fn for_each_run(end: usize, clear: usize, mut visit: impl FnMut(usize, usize)) {
    let mut runs = |length: usize| {
        let mut at = 0;
        while at < end {
            visit(at, length);
            at = ((at | clear) + length) & !clear;
        }
    };
    // With its length a constant, a short run costs no loop.
    match 1 << (clear | end).trailing_zeros() {
        1 => runs(1),
        2 => runs(2),
        4 => runs(4),
        8 => runs(8),
        length => runs(length),
    }
}

fn exchange_cells<T>(block: &mut [T], low: usize, high: usize) {
    for_each_run(block.len(), 1 << low | 1 << high, |at, length| {
        let (lower, upper) = block.split_at_mut(at | 1 << high);
        lower[at | 1 << low..][..length].swap_with_slice(&mut upper[..length]);
    });
}

/// A bit for each position, set where the player to move loses.
#[derive(Clone, Copy)]
pub struct Win {
    /// For each place in a cell, the places from which one move leads to it.
    sources: [u64; 64],
}

/// The places in a cell whose index has none of `bits`.
fn places_without(bits: usize) -> u64 {
    (0..6)
        .filter(|bit| bits >> bit & 1 == 0)
        .fold(1, |places, bit| places | places << (1 << bit))
}

impl Measure for Win {
    type Cell = u64;
    /// The places that the move can lead to, and how far above them it starts.
    type Step = (u64, usize);
    const CELL_COINS: usize = 6;
    const BLOCK_COINS: usize = 20;
    const BLANK: u64 = !0;

    fn new(in_cell: &[Self::Step]) -> Self {
        let sources = |place: usize| {
            in_cell
                .iter()
                .fold(0, |all, (ends, shift)| all | (ends & 1 << place) << shift)
        };
        Self {
            sources: std::array::from_fn(sources),
        }
    }

    fn alike(_: &CoinRules, _: usize, _: usize) -> bool {
        true
    }

    fn game_over(_: Bonus) -> u64 {
        !1
    }

    fn step(_: i32, taken: usize, clear: usize) -> Self::Step {
        (places_without(clear), taken)
    }

    #[inline(always)]
    fn offer(cell: &mut u64, next: u64, (ends, shift): Self::Step) {
        *cell &= !((next & ends) << shift);
    }

    fn finish(&self, cell: &mut u64) {
        // The lowest place that no move has saved is lost for good, and saves those above it.
        let mut open = *cell;
        while open != 0 {
            *cell &= !self.sources[open.trailing_zeros() as usize];
            open &= *cell & (open - 1);
        }
    }

    fn worth(cell: u64, place: usize, _: i32) -> i32 {
        (cell >> place & 1) as i32
    }

    fn exchange(block: &mut [u64], low: usize, high: usize) {
        if let Some(low) = low.checked_sub(Self::CELL_COINS) {
            exchange_cells(block, low, high - Self::CELL_COINS);
        } else if let Some(high) = high.checked_sub(Self::CELL_COINS) {
            let (places, shift) = (places_without(1 << low), 1 << low);
            for_each_run(block.len(), 1 << high, |at, length| {
                let (lower, upper) = block[at..][..2 * length].split_at_mut(length);
                for (lower, upper) in lower.iter_mut().zip(upper) {
                    let differing = (*lower >> shift ^ *upper) & places;
                    *lower ^= differing << shift;
                    *upper ^= differing;
                }
            });
        } else {
            let places = places_without(1 << low | 1 << high) << (1 << low);
            let shift = (1 << high) - (1 << low);
            for cell in block {
                let differing = (*cell >> shift ^ *cell) & places;
                *cell ^= differing | differing << shift;
            }
        }
    }
}

/// The lead that the player to move is sure of.
#[derive(Clone, Copy)]
pub struct Lead;

impl Measure for Lead {
    type Cell = i16;
    type Step = i16;
    const CELL_COINS: usize = 0;
    const BLOCK_COINS: usize = 16;
    const BLANK: i16 = i16::MIN;

    fn new(_: &[i16]) -> Self {
        Self
    }

    fn game_over(bonus: Bonus) -> i16 {
        (bonus.winner - bonus.loser) as i16
    }

    fn step(points: i32, _: usize, _: usize) -> i16 {
        points as i16
    }

    #[inline(always)]
    fn offer(cell: &mut i16, next: i16, points: i16) {
        *cell = (*cell).max(points - next);
    }

    fn worth(cell: i16, _: usize, points: i32) -> i32 {
        points - i32::from(cell)
    }
}

/// The points that a player is sure of when it is to move, and when its opponent is.
#[derive(Clone, Copy)]
pub struct OwnPoints;

impl Measure for OwnPoints {
    type Cell = [i16; 2];
    type Step = i16;
    const CELL_COINS: usize = 0;
    const BLOCK_COINS: usize = 16;
    const BLANK: [i16; 2] = [i16::MIN, i16::MAX];

    fn new(_: &[i16]) -> Self {
        Self
    }

    fn game_over(bonus: Bonus) -> [i16; 2] {
        [bonus.winner as i16, bonus.loser as i16]
    }

    fn step(points: i32, _: usize, _: usize) -> i16 {
        points as i16
    }

    #[inline(always)]
    fn offer([moving, waiting]: &mut [i16; 2], [next_moving, next_waiting]: [i16; 2], points: i16) {
        *moving = (*moving).max(points + next_waiting);
        *waiting = (*waiting).min(next_moving);
    }

    fn worth([_, waiting]: [i16; 2], _: usize, points: i32) -> i32 {
        points + i32::from(waiting)
    }
}
