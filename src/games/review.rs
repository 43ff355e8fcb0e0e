//! Judging one side of a game against what best play was sure of.
//!
//! A player answers only for what was in its hands: from each of its turns in a position small
//! enough to solve, it has to end with at least what it could then have made sure of.

use super::game::{GameAim, MoveAnalysis};
use super::keys::Goal;
use super::replay::{Blunder, Cost, Forfeit, Foul, Pieces, Transcript};
use super::rules::GameRules;
use crate::model::{Cause, Ending, Points, Verdict};

pub struct Review {
    pub verdict: Verdict,
    pub share: Points,
    /// Empty for a plain win.
    pub reason: String,
    /// Why a game that did not pass has a share.
    pub earned_for: &'static str,
    pub cause: Option<Cause>,
    pub slips: Vec<Blunder>,
}

/// How a player did by one aim.
struct Account {
    /// The most that it was sure of at any judged turn.
    sure_of: Option<i32>,
    achieved: i32,
    slips: Vec<Blunder>,
}

impl Account {
    fn new(rules: &GameRules, transcript: &Transcript, seat: usize, aim: GameAim) -> Self {
        let worth = |won: bool, points: [i32; 2]| match aim {
            GameAim::Win => i32::from(won),
            GameAim::Lead => points[seat] - points[1 - seat],
            GameAim::OwnPoints => points[seat],
        };
        let achieved = worth(transcript.winner == seat, transcript.totals);
        let (mut account, mut points) = (
            Self {
                sure_of: None,
                achieved,
                slips: Vec::new(),
            },
            [0; 2],
        );
        for (turn, (made, position)) in transcript
            .turns
            .iter()
            .zip(transcript.positions())
            .enumerate()
        {
            if turn % 2 == seat
                && position.len() <= rules.solvable
                && let Some(analysis) = rules.game.analyse(position, aim)
            {
                account.sure_of = account
                    .sure_of
                    .max(Some(worth(false, points) + analysis.worth()));
                if let Some(given_away) = shortfall(&analysis, made.taken) {
                    let cost = match aim {
                        GameAim::Win => Cost::Win,
                        GameAim::Lead | GameAim::OwnPoints => Cost::Lead(given_away),
                    };
                    account.slips.push(Blunder {
                        turn,
                        cost,
                        better: analysis.best_moves()[0],
                        lost_the_game: false,
                    });
                }
            }
            points[turn % 2] += made.points;
        }
        account
    }

    /// What it was sure of and did not get.
    fn missed(&self) -> Option<i32> {
        self.sure_of.filter(|&sure_of| sure_of > self.achieved)
    }
}

/// The loser's move after which there was no sure win any more, with a better one. In a game for
/// points there is one only if a move that was best for points would have kept the win.
pub fn losing_move(rules: &GameRules, transcript: &Transcript) -> Option<Blunder> {
    if transcript.forfeit.is_some() {
        return None;
    }
    let positions = transcript.positions();
    let losers_turns = (1 - transcript.winner..transcript.turns.len()).step_by(2);
    let (turn, wins) = losers_turns
        .rev()
        .take_while(|&turn| positions[turn].len() <= rules.solvable)
        .filter_map(|turn| Some((turn, rules.game.analyse(positions[turn], GameAim::Win)?)))
        .find(|(_, wins)| wins.worth() > 0)?;
    let winning = wins.best_moves();
    let mut slip = Blunder {
        turn,
        cost: Cost::Win,
        better: winning[0],
        lost_the_game: true,
    };
    if rules.goal == Goal::Points {
        let leads = rules.game.analyse(positions[turn], GameAim::Lead)?;
        let given_away = shortfall(&leads, transcript.turns[turn].taken)?;
        slip.cost = Cost::Lead(given_away);
        slip.better = *leads.best_moves().iter().find(|it| winning.contains(it))?;
    }
    Some(slip)
}

/// How much less than the best a move is worth. `None` for one of the best.
fn shortfall(analysis: &MoveAnalysis, taken: Pieces) -> Option<usize> {
    let &(_, worth) = analysis.moves.iter().find(|&&(it, _)| it == taken)?;
    (worth < analysis.worth()).then(|| (analysis.worth() - worth) as usize)
}

impl Review {
    /// In a game for points, half is right where only points were given away.
    pub fn of(rules: &GameRules, transcript: &Transcript, seat: usize) -> Self {
        let mut review = Self::by_goal(rules, transcript, seat);
        if transcript.winner != seat
            && let Some(losing) = losing_move(rules, transcript)
            && let Some(slip) = review.slips.iter_mut().find(|it| it.turn == losing.turn)
        {
            *slip = losing;
        }
        review
    }

    fn by_goal(rules: &GameRules, transcript: &Transcript, seat: usize) -> Self {
        let account = |aim| Account::new(rules, transcript, seat, aim);
        match (transcript.forfeit_by(seat), rules.goal) {
            (Some(forfeit), _) => Self::forfeited(forfeit),
            (None, Goal::Win) => Self::for_the_win(account(GameAim::Win)),
            (None, Goal::Points) => {
                let lead = account(GameAim::Lead);
                // The handout's "most points" can be read in two ways, and either will do.
                match lead
                    .missed()
                    .filter(|_| account(GameAim::OwnPoints).missed().is_some())
                {
                    Some(sure_of) => Self::short_of_points(sure_of, lead, account(GameAim::Win)),
                    None if transcript.winner == seat => Self::passed("", Vec::new()),
                    None => Self::passed(
                        "You lost, but with all the points that you could be sure of.",
                        Vec::new(),
                    ),
                }
            }
        }
    }

    fn passed(reason: &str, slips: Vec<Blunder>) -> Self {
        Self {
            verdict: Verdict::Pass,
            share: Points::one(),
            reason: reason.to_owned(),
            earned_for: "",
            cause: None,
            slips,
        }
    }

    fn failed(verdict: Verdict, cause: Option<Cause>, reason: String, slips: Vec<Blunder>) -> Self {
        Self {
            verdict,
            share: Points::zero(),
            reason,
            earned_for: "",
            cause,
            slips,
        }
    }

    fn forfeited(Forfeit { foul, reason }: &Forfeit) -> Self {
        let (verdict, cause) = match *foul {
            Foul::Malformed => (Verdict::WrongFormat, Some(Cause::MalformedMove)),
            Foul::Illegal => (Verdict::WrongAnswer, Some(Cause::IllegalMove)),
            Foul::Ended(ending) => {
                let is_silent = matches!(ending, Ending::Exited(_) | Ending::Asleep);
                let cause = if is_silent {
                    Some(Cause::NoMove)
                } else {
                    crate::compare::cause_of(ending)
                };
                (ending.verdict().unwrap_or(Verdict::WrongAnswer), cause)
            }
        };
        Self::failed(
            verdict,
            cause,
            format!("Your program forfeited: {reason}."),
            Vec::new(),
        )
    }

    fn for_the_win(win: Account) -> Self {
        match (win.achieved > 0, win.slips.last()) {
            (true, None) => Self::passed("", win.slips),
            (true, Some(_)) => Self::passed(
                "You won, but only because your opponent missed a chance.",
                win.slips,
            ),
            (false, None) => Self::passed(
                "You lost, but never had a sure win that you could have found.",
                win.slips,
            ),
            (false, Some(last)) => {
                let reason = format!(
                    "You had a sure win, and gave it away at move {}.",
                    last.turn + 1
                );
                Self::failed(
                    Verdict::WrongAnswer,
                    Some(Cause::ThrowsWonGames),
                    reason,
                    win.slips,
                )
            }
        }
    }

    fn short_of_points(sure_of: i32, lead: Account, win: Account) -> Self {
        let in_words = |lead: i32| match lead {
            0 => "level".to_owned(),
            ..0 => format!("{} behind", -lead),
            _ => format!("{lead} ahead"),
        };
        let reason = format!(
            "You ended {}, and could have been sure of ending {}.",
            in_words(lead.achieved),
            in_words(sure_of)
        );
        if win.missed().is_some() {
            let reason = reason + " You also lost a game that you could have been sure to win.";
            Self::failed(
                Verdict::WrongAnswer,
                Some(Cause::ThrowsWonGames),
                reason,
                lead.slips,
            )
        } else {
            let review = Self::failed(
                Verdict::WrongAnswer,
                Some(Cause::GivesPointsAway),
                reason,
                lead.slips,
            );
            Self {
                share: Points::ratio(1, 2),
                earned_for: "No sure win was lost, which earns half.",
                ..review
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use std::sync::Arc;

    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;
    use crate::games::game::{Bonus, Setup, pick};
    use crate::model::Digest;
    use crate::reference::coins::Coins;

    fn rules(goal: Goal, points: [i32; 6], solvable: usize) -> GameRules {
        let bonus = Bonus {
            winner: 10,
            loser: -5,
        };
        let setup = Setup {
            board: "square".into(),
            points: points.into(),
            bonus,
            ..Setup::default()
        };
        let (game, digest) = (Arc::new(Coins::new(&setup).unwrap()), Digest::of(&setup));
        let (opponents, endgames, defender) = Default::default();
        GameRules {
            game,
            digest,
            seed: 0,
            goal,
            solvable,
            opponents,
            endgames,
            defender,
            rounds: 1,
            keep: None,
        }
    }

    /// A game at random, but for `seat`'s judged turns, in which it plays its best for `aim` if it
    /// has one.
    fn play(rules: &GameRules, seat: usize, aim: Option<GameAim>, seed: u64) -> Transcript {
        let game = &rules.game;
        let (mut position, mut moves) = (game.full_board(), Vec::new());
        while !position.is_empty() {
            let choices =
                match aim.filter(|_| moves.len() % 2 == seat && position.len() <= rules.solvable) {
                    Some(aim) => game.analyse(position, aim).unwrap().best_moves(),
                    None => game.legal_moves(position),
                };
            moves.push(pick(&choices, &(seed, position)));
            position = position.without(moves[moves.len() - 1]);
        }
        game.transcript(game.full_board(), &moves, None)
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_sure_win_is_left_after_the_losing_move(seed: u64) {
            let rules = rules(Goal::Win, [0; 6], 12);
            let game = play(&rules, 0, None, seed);
            let review = Review::of(&rules, &game, 1 - game.winner);
            let losing: Vec<_> = review.slips.iter().filter(|slip| slip.lost_the_game).collect();
            prop_assert_eq!(&losing, &review.slips.last().into_iter().collect_vec());
            prop_assert_eq!(losing.first().map(|&&slip| slip), losing_move(&rules, &game));
            let winners = Review::of(&rules, &game, game.winner).slips;
            prop_assert!(winners.iter().all(|slip| !slip.lost_the_game));
        }

        #[test]
        fn in_a_game_for_points_the_better_move_is_the_best_for_points(
            points in prop::array::uniform6(-20..20),
            seat in 0..2usize,
            seed: u64,
        ) {
            let rules = rules(Goal::Points, points, 12);
            let game = play(&rules, seat, None, seed);
            let slips = Review::of(&rules, &game, seat).slips;
            for slip in slips.into_iter().chain(losing_move(&rules, &game)) {
                let leads = rules.game.analyse(game.positions()[slip.turn], GameAim::Lead).unwrap();
                prop_assert!(slip.cost != Cost::Win && leads.best_moves().contains(&slip.better));
                prop_assert!(!leads.best_moves().contains(&game.turns[slip.turn].taken));
            }
        }

        #[test]
        fn best_play_passes_and_every_failure_shows_a_better_move(
            aim in prop::sample::select(vec![GameAim::Win, GameAim::Lead, GameAim::OwnPoints]),
            points in prop::array::uniform6(-20..20),
            solvable in 1..13usize,
            seat in 0..2usize,
            seed: u64,
        ) {
            let rules = rules(if aim == GameAim::Win { Goal::Win } else { Goal::Points }, points, solvable);
            let best = Review::of(&rules, &play(&rules, seat, Some(aim), seed), seat);
            prop_assert!(best.share == Points::one() && best.slips.is_empty(), "{}", best.reason);

            let careless = play(&rules, seat, None, seed);
            let Review { verdict, slips, .. } = Review::of(&rules, &careless, seat);
            prop_assert!(verdict == Verdict::Pass || !slips.is_empty());
            for Blunder { turn, better, .. } in slips {
                let position = careless.positions()[turn];
                prop_assert!(turn % 2 == seat && position.len() <= solvable && better != careless.turns[turn].taken);
                prop_assert!(rules.game.legal_moves(position).contains(&better));
            }
        }
    }
}
