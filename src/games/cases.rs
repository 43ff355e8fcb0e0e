//! The games that every student of a game lab plays. They depend on the rubric alone.

use super::game::{Game, GameAim, pick};
use super::replay::Pieces;
use super::rules::GameRules;
use crate::error::{Error, Result};
use crate::model::{CaseLabel, Digest};
use crate::rubric::Rubric;

/// An endgame is the one with most moves among this many, since scattered pieces test only parity.
const CANDIDATES: usize = 4;
const MOST_TRIES: usize = 5000;
const SEATS: [&str; 2] = ["first", "second"];

pub struct GameCase {
    pub label: CaseLabel,
    pub start: Pieces,
    /// The student's.
    pub seat: usize,
    pub opponent: String,
    pub opponent_seed: u64,
}

/// The endgames from the smallest up, and then the full games. All are public, and worth the same.
pub fn game_cases(rubric: &Rubric, rules: &GameRules) -> Result<Vec<GameCase>> {
    let case = |set: &str, name: &str, seat: usize, start, opponent: &String| {
        let name = format!("{name}-{}", SEATS[seat]);
        let opponent_seed = Digest::of(&(rules.seed, &name)).as_seed();
        let label = CaseLabel {
            name,
            set: set.to_owned(),
            hidden: false,
            name_quotes_input: false,
            weight: None,
            description: None,
        };
        GameCase {
            label,
            start,
            seat,
            opponent: opponent.clone(),
            opponent_seed,
        }
    };
    let mut sizes = rules.endgames.clone();
    sizes.sort_unstable();
    let mut cases = Vec::new();
    for (number, size) in (1..).zip(sizes) {
        for (seat, mover) in SEATS.into_iter().enumerate() {
            let start =
                endgame(&*rules.game, size, seat, (rules.seed, number)).ok_or_else(|| {
                    Error::input(format!(
                        "{}: no endgame of size {size} was found that the {mover} player can win. \
                     Change `endgames`.",
                        rubric.path.display()
                    ))
                })?;
            cases.push(case(
                "endgames",
                &format!("endgame-{number}"),
                seat,
                start,
                &rules.defender,
            ));
        }
    }
    for opponent in &rules.opponents {
        let full = |seat| {
            case(
                "full games",
                opponent,
                seat,
                rules.game.full_board(),
                opponent,
            )
        };
        cases.extend((0..SEATS.len()).map(full));
    }
    Ok(cases)
}

/// A position that `seat` can be sure of winning.
fn endgame(game: &dyn Game, size: usize, seat: usize, seed: (u64, usize)) -> Option<Pieces> {
    let reached_at_random = |attempt: usize| {
        let mut position = game.full_board();
        while position.len() > size {
            let mut moves = game.legal_moves(position);
            moves.retain(|taken| position.len() - taken.len() >= size);
            position = position.without(pick(&moves, &(seed, seat, attempt, position.0)));
        }
        Some((position, game.analyse(position, GameAim::Win)?))
    };
    let suitable = (0..MOST_TRIES)
        .filter_map(reached_at_random)
        .filter(|(_, analysis)| (analysis.worth() > 0) == (seat == 0));
    suitable
        .take(CANDIDATES)
        .max_by_key(|(_, analysis)| analysis.moves.len())
        .map(|(position, _)| position)
}
