//! The coins lab: players take turns to remove coins in a line, and whoever takes the last loses.

mod board;
mod measure;
mod players;
mod rules;
mod shelf;
mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use itertools::Itertools;

use self::board::BoardShape;
use self::measure::{Lead, Measure, OwnPoints, Win};
use self::rules::CoinRules;
use self::shelf::TableCache;
use self::table::{Effort, ValueTable};
use crate::games::game::{
    Cancel, Game, GameAim, MoveAnalysis, Player, Setup, SetupFault, Unsolved,
};
use crate::games::replay::{CoinPlace, Drawing, Forfeit, Pieces, Transcript, Turn};

pub struct Coins {
    rules: CoinRules,
    /// By value.
    colours: BTreeMap<i32, String>,
    wins: TableCache<Win>,
    leads: TableCache<Lead>,
    own_points: TableCache<OwnPoints>,
}

impl Coins {
    pub fn new(setup: &Setup) -> Result<Self, SetupFault> {
        Ok(Self {
            rules: CoinRules::new(setup)?,
            colours: setup
                .colours
                .iter()
                .map(|(name, &value)| (value, name.clone()))
                .collect(),
            wins: TableCache::default(),
            leads: TableCache::default(),
            own_points: TableCache::default(),
        })
    }

    fn solve_for<M: Measure>(
        &self,
        position: Pieces,
        stop: Cancel,
    ) -> Result<MoveAnalysis, Unsolved> {
        Ok(
            ValueTable::<M>::new(&self.rules, position, Effort::AllCores(stop))?
                .analyse(&self.rules, position),
        )
    }
}

impl Game for Coins {
    fn drawing(&self) -> Drawing {
        let place = |coin| {
            let (row, column) = self.rules.board.place(coin);
            CoinPlace {
                row,
                column,
                colour: self.colours.get(&self.rules.values[coin]).cloned(),
            }
        };
        Drawing {
            places: self.full_board().iter().map(place).collect(),
            scored: self.rules.is_scored(),
        }
    }

    fn full_board(&self) -> Pieces {
        self.rules.board.full()
    }

    fn greeting(&self) -> String {
        let CoinRules {
            board,
            points,
            values,
            ..
        } = &self.rules;
        let board = if board.shape == BoardShape::Triangle {
            "triangle"
        } else {
            "square"
        };
        let list = |numbers: &[i32]| numbers.iter().map(i32::to_string).join(" ");
        format!(
            "board {board}\npoints {}\nvalues {}\n",
            list(points),
            list(values)
        )
    }

    fn prompt(&self, position: Pieces) -> String {
        format!("turn {position}\n")
    }

    fn farewell(&self, won: bool, [own, other]: [i32; 2]) -> String {
        format!("end {} {own} {other}\n", if won { "win" } else { "lose" })
    }

    fn read_pieces(&self, line: &[u8]) -> Result<Pieces, Forfeit> {
        self.rules.read_coins(line)
    }

    fn read_move(&self, position: Pieces, line: &[u8]) -> Result<Pieces, Forfeit> {
        self.rules.read_move(position, line)
    }

    fn legal_moves(&self, position: Pieces) -> Vec<Pieces> {
        self.rules.board.legal_moves(position).collect()
    }

    fn score(&self, taken: Pieces) -> i32 {
        self.rules.score(taken)
    }

    fn transcript(&self, start: Pieces, moves: &[Pieces], forfeit: Option<Forfeit>) -> Transcript {
        // Whoever is to move on an empty board did not take the last coin.
        let to_move = moves.len() % 2;
        let (winner, bonus) = if forfeit.is_some() {
            (1 - to_move, self.rules.forfeit)
        } else {
            (to_move, self.rules.bonus)
        };
        let turns: Vec<_> = moves
            .iter()
            .map(|&taken| Turn {
                taken,
                points: self.rules.score(taken),
            })
            .collect();
        let total = |seat| {
            let scored: i32 = turns
                .iter()
                .skip(seat)
                .step_by(2)
                .map(|turn| turn.points)
                .sum();
            scored
                + if seat == winner {
                    bonus.winner
                } else {
                    bonus.loser
                }
        };
        Transcript {
            start,
            totals: [0, 1].map(total),
            turns,
            forfeit,
            winner,
        }
    }

    fn players(&self) -> Vec<&'static str> {
        players::names()
    }

    fn player(&self, name: &str, seed: u64, memory: &[u8]) -> Option<Box<dyn Player + '_>> {
        players::by_name(self, name, seed, memory)
    }

    fn analyse(&self, position: Pieces, aim: GameAim) -> Option<MoveAnalysis> {
        match aim {
            GameAim::Win => self.wins.analyse(&self.rules, position),
            GameAim::Lead => self.leads.analyse(&self.rules, position),
            GameAim::OwnPoints => self.own_points.analyse(&self.rules, position),
        }
    }

    fn solve(
        &self,
        position: Pieces,
        aim: GameAim,
        stop: Cancel,
    ) -> Result<MoveAnalysis, Unsolved> {
        match aim {
            GameAim::Win => self.solve_for::<Win>(position, stop),
            GameAim::Lead => self.solve_for::<Lead>(position, stop),
            GameAim::OwnPoints => self.solve_for::<OwnPoints>(position, stop),
        }
    }
}
