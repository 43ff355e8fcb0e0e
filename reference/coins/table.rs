//! The solver: a table of every position that can follow from one set of coins.
//!
//! A search could skip little: so few positions are lost that it tries many moves to find one, at
//! a cache miss each. The table visits every position, but in streams, and for the win 64 to a
//! machine word.
//!
//! A position's index has a bit for each coin. The lowest bits choose a place in a *cell*, the next
//! a cell in a *block*, which fits the cache, and the *outer* ones choose the block. Of the blocks
//! that are mirror images of each other only one is made, which brings the whole square from 8 GB
//! down to little more than one. Blocks with equally many outer coins do not depend on each other,
//! and are made in parallel.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::board::CoinMove;
use super::measure::{Measure, for_each_run};
use super::rules::CoinRules;
use crate::games::game::{Cancel, MoveAnalysis, Unsolved};
use crate::games::replay::Pieces;

/// Leaves the rest of the process room within 2 GB.
const MOST_BYTES: usize = 1536 << 20;

/// How a table is made.
#[derive(Clone, Copy)]
pub enum Effort<'a> {
    /// A thread that waits for the pool takes on other jobs, which one in mid-game must not.
    ThisThread,
    AllCores(Cancel<'a>),
}

pub struct ValueTable<M: Measure> {
    layout: CellLayout,
    /// By outer coins. Empty where a mirror image stands in.
    blocks: Vec<Vec<M::Cell>>,
}

/// Which bit of an index each coin has.
struct CellLayout {
    coins: Pieces,
    /// The coins that index within a block, in ascending order.
    inner: Vec<usize>,
    /// For each symmetry, the bit of each coin's image. The first symmetry moves nothing.
    frames: Vec<Vec<usize>>,
    /// For each set of outer coins, the block that stands for it, and the frame to read that in.
    homes: Vec<(usize, usize)>,
}

impl CellLayout {
    fn new<M: Measure>(rules: &CoinRules, coins: Pieces) -> Result<Self, Unsolved> {
        let keeps = |image: &&Vec<usize>| {
            coins
                .iter()
                .all(|coin| coins.has(image[coin]) && M::alike(rules, coin, image[coin]))
        };
        let symmetries: Vec<_> = rules.board.symmetries.iter().filter(keeps).collect();
        let bytes = |positions: usize| (positions >> M::CELL_COINS) * size_of::<M::Cell>();
        if bytes((1 << coins.len()) / symmetries.len()) > MOST_BYTES {
            return Err(Unsolved::TooLarge);
        }

        // A symmetry has to keep outer coins outer. The largest orbits spare the most blocks.
        let orbit = |coin: usize| {
            symmetries
                .iter()
                .map(|image| image[coin])
                .collect::<Pieces>()
        };
        let mut orbits: Vec<_> = coins.iter().map(orbit).collect();
        orbits.sort_by_key(|orbit| Reverse(orbit.len()));
        let inner = orbits.iter().fold(coins, |inner, &orbit| {
            if inner.len() > M::BLOCK_COINS {
                inner.without(orbit)
            } else {
                inner
            }
        });
        let outer: Vec<_> = coins.without(inner).iter().collect();
        let inner: Vec<_> = inner.iter().collect();

        let order = [&inner[..], &outer].concat();
        let bit = |coin: &usize| order.iter().position(|other| other == coin).unwrap_or(0);
        let frames = symmetries
            .iter()
            .map(|image| image.iter().map(bit).collect())
            .collect();
        let mut layout = Self {
            coins,
            inner,
            frames,
            homes: Vec::new(),
        };
        let home = |set: u64| {
            let present = Pieces(set).iter().map(|bit| outer[bit]).collect();
            (0..symmetries.len())
                .map(|frame| (layout.index(present, frame).0, frame))
                .min()
        };
        layout.homes = (0..1 << outer.len()).filter_map(home).collect();
        Ok(layout)
    }

    /// The block, and the index within it.
    fn index(&self, position: Pieces, frame: usize) -> (usize, usize) {
        let bits = &self.frames[frame];
        let index = Pieces(position.0 & self.coins.0)
            .iter()
            .fold(0, |index, coin| index | 1 << bits[coin]);
        (
            index >> self.inner.len(),
            index & ((1 << self.inner.len()) - 1),
        )
    }

    /// Rearranges a block that is indexed in one frame, so that it is indexed in another.
    fn reframe<M: Measure>(&self, block: &mut [M::Cell], from: usize, to: usize) {
        let mut bits: Vec<_> = self
            .inner
            .iter()
            .map(|&coin| self.frames[from][coin])
            .collect();
        for (at, &coin) in self.inner.iter().enumerate() {
            let wanted = self.frames[to][coin];
            if let Some(other) = bits
                .iter()
                .position(|&bit| bit == wanted)
                .filter(|&other| other != at)
            {
                M::exchange(block, bits[at].min(wanted), bits[at].max(wanted));
                bits.swap(at, other);
            }
        }
    }
}

/// One move, as it acts on the cells of a block.
#[derive(Clone, Copy)]
struct MoveShift<M: Measure> {
    /// The bits of a cell's index that the move clears.
    taken: usize,
    /// Those that are clear after it: `taken`, and the gaps.
    clear: usize,
    step: M::Step,
}

impl<M: Measure> MoveShift<M> {
    /// Tells each position in `before` what the move leads to in `after`.
    #[inline(always)]
    fn run(&self, before: &mut [M::Cell], after: &[M::Cell]) {
        let Self { taken, clear, step } = *self;
        for_each_run(after.len(), clear, |at, length| {
            for (cell, &next) in before[at | taken..][..length]
                .iter_mut()
                .zip(&after[at..][..length])
            {
                M::offer(cell, next, step);
            }
        });
    }
}

/// A move with what making any block needs of it.
struct Planned<M: Measure> {
    outer_taken: usize,
    outer_clear: usize,
    /// One for each frame.
    streams: Vec<MoveShift<M>>,
}

impl<M: Measure> Planned<M> {
    fn new(rules: &CoinRules, layout: &CellLayout, CoinMove { taken, gaps }: CoinMove) -> Self {
        let clear = Pieces(taken.0 | gaps.0);
        let stream = |frame| {
            let [taken_bits, clear_bits] = [taken, clear].map(|coins| layout.index(coins, frame).1);
            let in_cell = |bits: usize| bits & ((1 << M::CELL_COINS) - 1);
            let step = M::step(rules.score(taken), in_cell(taken_bits), in_cell(clear_bits));
            MoveShift {
                taken: taken_bits >> M::CELL_COINS,
                clear: clear_bits >> M::CELL_COINS,
                step,
            }
        };
        let streams = (0..layout.frames.len()).map(stream).collect();
        Self {
            outer_taken: layout.index(taken, 0).0,
            outer_clear: layout.index(clear, 0).0,
            streams,
        }
    }
}

impl<M: Measure> ValueTable<M> {
    pub fn new(rules: &CoinRules, coins: Pieces, effort: Effort) -> Result<Self, Unsolved> {
        // Most of a board may be too large where all of it, with its symmetries, is not.
        let layout = CellLayout::new::<M>(rules, coins)
            .or_else(|_| CellLayout::new::<M>(rules, rules.board.full()))?;
        let possible = rules
            .board
            .moves
            .iter()
            .filter(|step| layout.coins.covers(step.taken));
        let moves: Vec<_> = possible
            .map(|&step| Planned::new(rules, &layout, step))
            .collect();
        let mut kept: Vec<_> = (0..layout.homes.len())
            .filter(|&outer| layout.homes[outer].0 == outer)
            .collect();
        kept.sort_by_key(|outer| outer.count_ones());

        let mut table = Self {
            blocks: vec![Vec::new(); layout.homes.len()],
            layout,
        };
        for layer in kept.chunk_by(|a, b| a.count_ones() == b.count_ones()) {
            let make = |&outer: &usize| table.make_block(rules, &moves, outer);
            let blocks: Option<Vec<_>> = match effort {
                Effort::ThisThread => Some(layer.iter().map(make).collect()),
                Effort::AllCores(stop) => layer
                    .par_iter()
                    .with_max_len(1)
                    .map(|outer| (!stop()).then(|| make(outer)))
                    .collect(),
            };
            for (&outer, block) in layer.iter().zip(blocks.ok_or(Unsolved::Stopped)?) {
                table.blocks[outer] = block;
            }
        }
        Ok(table)
    }

    fn make_block(&self, rules: &CoinRules, moves: &[Planned<M>], outer: usize) -> Vec<M::Cell> {
        let layout = &self.layout;
        let levels = layout.inner.len().saturating_sub(M::CELL_COINS);
        let mut block = vec![M::BLANK; 1 << levels];
        if outer == 0 {
            block[0] = M::game_over(rules.bonus);
        }
        let legal = moves
            .iter()
            .filter(|planned| outer & planned.outer_clear == planned.outer_taken);
        let (within, leaving): (Vec<_>, Vec<_>) =
            legal.partition(|planned| planned.outer_taken == 0);

        // Turning this block to face its sources costs less than turning each of them.
        let mut leaving: Vec<_> = leaving
            .iter()
            .map(|planned| (layout.homes[outer ^ planned.outer_taken], planned))
            .collect();
        leaving.sort_by_key(|&((source, frame), _)| (Reverse(frame), source));
        let mut facing = leaving.first().map_or(0, |&((_, frame), _)| frame);
        for ((source, frame), planned) in leaving {
            layout.reframe::<M>(&mut block, facing, frame);
            facing = frame;
            planned.streams[frame].run(&mut block, &self.blocks[source]);
        }
        layout.reframe::<M>(&mut block, facing, 0);

        // A move's gaps lie between its coins, so its highest bit is one that it takes.
        let mut by_level = vec![Vec::new(); levels];
        let mut in_cell = Vec::new();
        for MoveShift { taken, clear, step } in within.iter().map(|planned| planned.streams[0]) {
            match taken.checked_ilog2() {
                Some(top) => by_level[top as usize].push(MoveShift {
                    taken: taken ^ 1 << top,
                    clear: clear ^ 1 << top,
                    step,
                }),
                None => in_cell.push(step),
            }
        }
        fill(&M::new(&in_cell), &mut block, &by_level);
        block
    }

    pub fn covers(&self, position: Pieces) -> bool {
        self.layout.coins.covers(position)
    }

    pub fn bytes(&self) -> usize {
        self.blocks
            .iter()
            .map(|block| size_of_val(&block[..]))
            .sum()
    }

    /// The most that a player is sure of, who scores `points` with a move that leaves `position`.
    pub fn worth_of_leaving(&self, position: Pieces, points: i32) -> i32 {
        let (block, frame) = self.layout.homes[self.layout.index(position, 0).0];
        let index = self.layout.index(position, frame).1;
        M::worth(
            self.blocks[block][index >> M::CELL_COINS],
            index & ((1 << M::CELL_COINS) - 1),
            points,
        )
    }

    pub fn analyse(&self, rules: &CoinRules, position: Pieces) -> MoveAnalysis {
        let worth = |taken| {
            (
                taken,
                self.worth_of_leaving(position.without(taken), rules.score(taken)),
            )
        };
        MoveAnalysis {
            moves: rules.board.legal_moves(position).map(worth).collect(),
        }
    }
}

/// Finishes the half without the highest coin, plays every move that takes that coin, and then
/// finishes the half with it.
fn fill<M: Measure>(measure: &M, cells: &mut [M::Cell], by_level: &[Vec<MoveShift<M>>]) {
    let Some((highest, lower)) = by_level.split_last() else {
        return measure.finish(&mut cells[0]);
    };
    let (without, with) = cells.split_at_mut(cells.len() / 2);
    fill(measure, without, lower);
    for stream in highest {
        stream.run(with, without);
    }
    fill(measure, with, lower);
}
