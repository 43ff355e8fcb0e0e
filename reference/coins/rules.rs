//! What a move scores, and whether a player's answer is one.

use super::board::{Board, BoardShape, LONGEST_MOVE, SQUARE_COINS};
use crate::games::game::{Bonus, GameSetting, Setup, SetupFault};
use crate::games::replay::{Forfeit, Foul, Pieces};
use crate::model::Digest;
use crate::text::{escape, plural, shorten};

/// No number in the rules is further from zero, so that any total that the solver meets fits 16
/// bits.
const LARGEST_NUMBER: i32 = 400;

pub struct CoinRules {
    pub board: Board,
    /// For taking one coin, two coins, and so on.
    pub points: [i32; LONGEST_MOVE],
    /// For each coin taken.
    pub values: Vec<i32>,
    pub bonus: Bonus,
    /// In place of `bonus`, when the loser forfeits.
    pub forfeit: Bonus,
}

impl CoinRules {
    pub fn new(setup: &Setup) -> Result<Self, SetupFault> {
        let board = Board::new(shape(setup)?, setup.jump_gaps);
        let Setup { bonus, forfeit, .. } = *setup;
        for (key, numbers) in [
            (GameSetting::Points, setup.points.clone()),
            (GameSetting::Values, setup.values.clone()),
            (
                GameSetting::Colours,
                setup.colours.values().copied().collect(),
            ),
            (GameSetting::Bonus, vec![bonus.winner, bonus.loser]),
            (GameSetting::Forfeit, vec![forfeit.winner, forfeit.loser]),
        ] {
            let allowed = -LARGEST_NUMBER..=LARGEST_NUMBER;
            if let Some(number) = numbers.iter().find(|number| !allowed.contains(number)) {
                let fix = format!("use numbers from -{LARGEST_NUMBER} to {LARGEST_NUMBER}");
                return Err(fault(key, format!("{number} is too far from zero"), fix));
            }
        }
        let points = if setup.points.is_empty() {
            Ok([0; LONGEST_MOVE])
        } else {
            setup.points[..].try_into()
        };
        let points = points.map_err(|_| {
            let fix = format!("give the points for taking 1 to {LONGEST_MOVE} coins");
            fault(
                GameSetting::Points,
                format!("this list has {}", plural(setup.points.len(), "number")),
                fix,
            )
        })?;
        let values = values(setup, board.full().len())?;
        Ok(Self {
            board,
            points,
            values,
            bonus,
            forfeit,
        })
    }

    pub fn score(&self, taken: Pieces) -> i32 {
        self.points[taken.len() - 1] + taken.iter().map(|coin| self.values[coin]).sum::<i32>()
    }

    pub fn is_scored(&self) -> bool {
        self.points
            .iter()
            .chain(&self.values)
            .any(|&points| points != 0)
    }

    pub fn read_coins(&self, line: &[u8]) -> Result<Pieces, Forfeit> {
        let words = || {
            line.split(u8::is_ascii_whitespace)
                .filter(|word| !word.is_empty())
        };
        let shown = |word: &[u8]| shorten(&escape(word), 20);
        let is_number = |word: &[u8]| match word {
            [b'-' | b'+', digits @ ..] | digits => {
                !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
            }
        };
        if let Some(word) = words().find(|word| !is_number(word)) {
            return Err(malformed(format!(
                "\"{}\" is not a coin's number",
                shown(word)
            )));
        }
        let last = self.board.full().len();
        let mut coins = Pieces::default();
        for word in words() {
            let Some(number) = escape(word)
                .parse()
                .ok()
                .filter(|number| (1..=last).contains(number))
            else {
                return Err(illegal(format!(
                    "there is no coin {}: the coins are 1 to {last}",
                    shown(word)
                )));
            };
            if coins.has(number - 1) {
                return Err(illegal(format!("coin {number} is named twice")));
            }
            coins.0 |= 1 << (number - 1);
        }
        Ok(coins)
    }

    pub fn read_move(&self, position: Pieces, line: &[u8]) -> Result<Pieces, Forfeit> {
        let taken = self.read_coins(line)?;
        if taken.is_empty() {
            Err(malformed("an empty line names no coin".into()))
        } else if self.board.legal_moves(position).any(|legal| legal == taken) {
            Ok(taken)
        } else {
            Err(illegal(self.objection(position, taken)))
        }
    }

    /// Why some coins are not a legal move.
    fn objection(&self, position: Pieces, taken: Pieces) -> String {
        if let Some(coin) = taken.without(position).iter().next() {
            return format!("coin {} is no longer on the board", coin + 1);
        }
        if taken.len() > LONGEST_MOVE {
            return format!(
                "a move takes at most {LONGEST_MOVE} coins, not {}",
                taken.len()
            );
        }
        let coins: Vec<_> = taken.iter().collect();
        let Some(line) = self
            .board
            .lines
            .iter()
            .find(|line| coins.iter().all(|coin| line.contains(coin)))
        else {
            return match coins[..] {
                [a, b] => format!("coins {} and {} are not adjacent", a + 1, b + 1),
                _ => format!("coins {taken} are not in one straight line"),
            };
        };
        let is_move = |pair: &[usize]| {
            let pair = pair.iter().copied().collect();
            self.board.legal_moves(position).any(|legal| legal == pair)
        };
        let pair = coins
            .windows(2)
            .find(|pair| !is_move(pair))
            .unwrap_or(&coins);
        let (a, b) = (pair[0], pair[1]);
        let is_gap = !line
            .iter()
            .any(|&coin| a < coin && coin < b && position.has(coin));
        let note = if is_gap {
            ", and a move may not jump over a gap"
        } else {
            ""
        };
        format!("coins {} and {} are not adjacent{note}", a + 1, b + 1)
    }
}

fn shape(setup: &Setup) -> Result<BoardShape, SetupFault> {
    match (setup.board.as_str(), setup.columns) {
        ("triangle", None) => Ok(BoardShape::Triangle),
        ("triangle", Some(_)) => Err(fault(
            GameSetting::Columns,
            "a triangle has no columns",
            "remove this line",
        )),
        ("square", None) => Ok(BoardShape::Square {
            columns: SQUARE_COINS.isqrt(),
        }),
        ("square", Some(columns @ 3..=12)) if SQUARE_COINS.is_multiple_of(columns) => {
            Ok(BoardShape::Square { columns })
        }
        ("square", Some(columns)) => {
            let problem = format!(
                "{SQUARE_COINS} coins cannot be laid out in {}",
                plural(columns, "column")
            );
            Err(fault(GameSetting::Columns, problem, "use 3, 4, 6, 9 or 12"))
        }
        _ => Err(fault(
            GameSetting::Board,
            "there is no such board",
            r#"use "triangle" or "square""#,
        )),
    }
}

fn values(setup: &Setup, coins: usize) -> Result<Vec<i32>, SetupFault> {
    if setup
        .colours
        .keys()
        .any(|name| name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_lowercase()))
    {
        return Err(fault(
            GameSetting::Colours,
            "a colour's name is not a plain word",
            "use the letters a to z",
        ));
    }
    match setup.values[..] {
        [] if setup.colours.is_empty() => Ok(vec![0; coins]),
        [] => {
            let mut deck: Vec<_> = setup
                .colours
                .values()
                .copied()
                .cycle()
                .take(coins)
                .enumerate()
                .collect();
            deck.sort_by_cached_key(|&(card, _)| Digest::of(&(setup.seed, card)));
            Ok(deck.into_iter().map(|(_, value)| value).collect())
        }
        [value] => Ok(vec![value; coins]),
        _ if setup.values.len() == coins => Ok(setup.values.clone()),
        _ => {
            let problem = format!(
                "this list has {} numbers, for {coins} coins",
                setup.values.len()
            );
            Err(fault(
                GameSetting::Values,
                problem,
                "give one number for each coin, or one for all",
            ))
        }
    }
}

fn fault(key: GameSetting, problem: impl Into<String>, fix: impl Into<String>) -> SetupFault {
    SetupFault {
        key,
        problem: problem.into(),
        fix: fix.into(),
    }
}

fn malformed(reason: String) -> Forfeit {
    Forfeit {
        foul: Foul::Malformed,
        reason,
    }
}

fn illegal(reason: String) -> Forfeit {
    Forfeit {
        foul: Foul::Illegal,
        reason,
    }
}
