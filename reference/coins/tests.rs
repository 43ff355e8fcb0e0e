use std::collections::HashMap;

use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::fuzz::seeded;
use crate::games::game::{Bonus, pick};
use crate::games::replay::Foul;

const AIMS: [GameAim; 3] = [GameAim::Win, GameAim::Lead, GameAim::OwnPoints];

/// Assignment 3.
fn triangle() -> Setup {
    Setup {
        board: "triangle".into(),
        points: vec![5, 1, 8, -11, 11, -30],
        bonus: Bonus {
            winner: 25,
            loser: 0,
        },
        forfeit: Bonus {
            winner: 25,
            loser: -50,
        },
        ..Setup::default()
    }
}

/// Assignment 4.
fn square() -> Setup {
    Setup {
        board: "square".into(),
        points: vec![3, 7, -5, 15, 7, -20],
        values: vec![5],
        bonus: Bonus {
            winner: 25,
            loser: -25,
        },
        ..Setup::default()
    }
}

fn coloured() -> Setup {
    let colours = [("red", -5), ("white", 1), ("yellow", 2), ("green", 5)];
    Setup {
        values: Vec::new(),
        colours: colours.map(|(name, value)| (name.into(), value)).into(),
        ..square()
    }
}

fn game(setup: Setup) -> Coins {
    Coins::new(&setup).unwrap()
}

fn solve(game: &Coins, position: Pieces, aim: GameAim) -> MoveAnalysis {
    game.solve(position, aim, &|| false).unwrap()
}

fn best_moves(analysis: &MoveAnalysis) -> String {
    analysis
        .best_moves()
        .iter()
        .map(Pieces::to_string)
        .join(", ")
}

/// `size` coins of the board, chosen by `seed`.
fn scatter(game: &Coins, size: usize, seed: u64) -> Pieces {
    let mut position = game.full_board();
    while position.len() > size {
        position.0 ^= 1 << pick(&position.iter().collect_vec(), &(seed, position));
    }
    position
}

/// Plays to the end, and returns the winner's seat.
fn play<'a>(game: &Coins, mut position: Pieces, players: [&mut (dyn Player + 'a); 2]) -> usize {
    let mut seat = 0;
    while !position.is_empty() {
        let taken = players[seat].choose(position);
        position = position.without(
            game.read_move(position, taken.to_string().as_bytes())
                .unwrap(),
        );
        seat = 1 - seat;
    }
    seat
}

/// Textbook minimax, for the player who is `moving` or else waiting.
fn naive(
    game: &Coins,
    position: Pieces,
    aim: GameAim,
    moving: bool,
    known: &mut HashMap<(Pieces, bool), i32>,
) -> i32 {
    let Bonus { winner, loser } = game.rules.bonus;
    if position.is_empty() {
        let (won, lost) = match aim {
            GameAim::Win => (1, 0),
            GameAim::Lead => (winner - loser, loser - winner),
            GameAim::OwnPoints => (winner, loser),
        };
        return if moving { won } else { lost };
    }
    if let Some(&worth) = known.get(&(position, moving)) {
        return worth;
    }
    let worths = game.legal_moves(position).into_iter().map(|taken| {
        let gain = match (aim, moving) {
            (GameAim::Win, _) | (GameAim::OwnPoints, false) => 0,
            (_, true) => game.rules.score(taken),
            (GameAim::Lead, false) => -game.rules.score(taken),
        };
        gain + naive(game, position.without(taken), aim, !moving, known)
    });
    let worth = if moving { worths.max() } else { worths.min() }.unwrap();
    known.insert((position, moving), worth);
    worth
}

fn setups() -> impl Strategy<Value = Setup> {
    let oblong = Setup {
        columns: Some(9),
        ..square()
    };
    let boards = prop::sample::select(vec![triangle(), square(), coloured(), oblong]);
    (boards, any::<bool>()).prop_map(|(setup, jump_gaps)| Setup { jump_gaps, ..setup })
}

#[test]
fn the_boards_have_their_known_numbers_of_openings() {
    let openings = |setup| game(setup).rules.board.moves.len();
    assert_eq!([openings(triangle()), openings(square())], [126, 326]);
}

#[test]
fn the_triangle_has_its_known_answers() {
    let game = game(triangle());
    let [win, lead, own] = AIMS.map(|aim| solve(&game, game.full_board(), aim));
    let openings = "1 2 4 7 11 16, 1 3 6 10 15 21, 2 4, 3 6, 4 7, 6 10, 7 11, 10 15, 16 17 18 19 20 21, 17 18, 18 19, 19 20";
    assert_eq!((win.worth(), best_moves(&win)), (1, openings.into()));
    assert_eq!(
        (lead.worth(), best_moves(&lead)),
        (12, "2 5 9 14 20, 3 5 8 12 17, 11 12 13 14 15".into())
    );
    assert_eq!(own.worth(), 38);

    let table = ValueTable::<Win>::new(&game.rules, game.full_board(), Effort::ThisThread).unwrap();
    let lost: i32 = (1..1 << 21)
        .map(|position| table.worth_of_leaving(Pieces(position), 0))
        .sum();
    assert_eq!(lost, 189_089);
}

#[test]
fn the_first_rows_of_the_square_have_their_known_answers() {
    let game = game(square());
    for (coins, known) in [(12, (58, 16, 32)), (18, (109, 7, 46)), (24, (172, 12, 5))] {
        let [win, lead] =
            [GameAim::Win, GameAim::Lead].map(|aim| solve(&game, (0..coins).collect(), aim));
        assert_eq!(
            (win.moves.len(), win.best_moves().len(), lead.worth()),
            known
        );
    }
}

#[test]
fn mirrored_blocks_agree_with_tables_that_have_no_symmetry() {
    // Without its corners and the coins next to the middle of each side, the square keeps all eight
    // symmetries.
    let position = (0..36)
        .filter(|coin| ![0, 5, 30, 35, 2, 3, 12, 18, 17, 23, 32, 33].contains(coin))
        .collect();
    for jump_gaps in [false, true] {
        let game = game(Setup {
            jump_gaps,
            ..square()
        });
        let whole = ValueTable::<Win>::new(&game.rules, position, Effort::ThisThread).unwrap();
        for seed in 0..60 {
            let part = Pieces(position.0 & scatter(&game, 28, seed).0);
            assert_eq!(
                whole.analyse(&game.rules, part),
                solve(&game, part, GameAim::Win)
            );
        }
    }
}

#[test]
fn the_solver_gives_up_rather_than_guess() {
    let game = game(square());
    assert_eq!(
        game.solve(game.full_board(), GameAim::Win, &|| true),
        Err(Unsolved::Stopped)
    );
    assert_eq!(
        game.solve(game.full_board(), GameAim::Lead, &|| false),
        Err(Unsolved::TooLarge)
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_solver_agrees_with_naive_minimax(setup in setups(), size in 1..=10usize, seed: u64) {
        let game = game(setup);
        let position = scatter(&game, size, seed);
        for aim in AIMS {
            let expected = naive(&game, position, aim, true, &mut HashMap::new());
            prop_assert_eq!(solve(&game, position, aim).worth(), expected);
        }
    }

    #[test]
    fn a_legal_move_is_read_in_any_order_and_spacing(setup in setups(), seed: u64, space in "[ \t]{1,3}") {
        let game = game(setup);
        let position = scatter(&game, 18, seed);
        let taken = pick(&game.legal_moves(position), &seed);
        let backwards = taken.to_string().rsplit(' ').collect_vec().join(&space);
        prop_assert_eq!(game.read_move(position, format!("{space}{backwards}\r").as_bytes()), Ok(taken));
    }

    #[test]
    fn any_other_line_gets_a_short_printable_reason(setup in setups(), seed: u64, line in "([0-3]?[0-9] ){0,7}|.*") {
        let game = game(setup);
        let position = scatter(&game, 20, seed);
        match game.read_move(position, line.as_bytes()) {
            Ok(taken) => prop_assert!(game.legal_moves(position).contains(&taken)),
            Err(Forfeit { reason, .. }) => prop_assert!(reason.len() < 130 && !reason.contains(crate::text::is_unprintable)),
        }
    }
}

#[test]
fn each_bad_answer_has_its_exact_reason() {
    let game = game(triangle());
    let position = game.full_board().without([7].into_iter().collect());
    for (line, foul, reason) in [
        ("", Foul::Malformed, "an empty line names no coin"),
        ("1,2", Foul::Malformed, "\"1,2\" is not a coin's number"),
        (
            "take \x1b[2J",
            Foul::Malformed,
            "\"take\" is not a coin's number",
        ),
        (
            "0",
            Foul::Illegal,
            "there is no coin 0: the coins are 1 to 21",
        ),
        (
            "-1",
            Foul::Illegal,
            "there is no coin -1: the coins are 1 to 21",
        ),
        ("2 2", Foul::Illegal, "coin 2 is named twice"),
        ("7 8", Foul::Illegal, "coin 8 is no longer on the board"),
        (
            "1 2 3 4 5 6 7",
            Foul::Illegal,
            "a move takes at most 6 coins, not 7",
        ),
        ("6 4", Foul::Illegal, "coins 4 and 6 are not adjacent"),
        ("3 4", Foul::Illegal, "coins 3 and 4 are not adjacent"),
        (
            "11 12 14",
            Foul::Illegal,
            "coins 12 and 14 are not adjacent",
        ),
        (
            "1 2 3",
            Foul::Illegal,
            "coins 1 2 3 are not in one straight line",
        ),
        (
            "7 9",
            Foul::Illegal,
            "coins 7 and 9 are not adjacent, and a move may not jump over a gap",
        ),
    ] {
        assert_eq!(
            game.read_move(position, line.as_bytes()),
            Err(Forfeit {
                foul,
                reason: reason.into()
            })
        );
    }
}

#[test]
fn a_move_may_jump_only_an_empty_place_and_only_if_the_rubric_says_so() {
    let game = game(Setup {
        jump_gaps: true,
        ..square()
    });
    assert!(game.read_move(game.full_board(), b"1 3").is_err());
    assert!(
        game.read_move(game.full_board().without(Pieces(0b10)), b"1 3")
            .is_ok()
    );
}

#[test]
fn colours_are_dealt_evenly_by_the_seed() {
    let values = |seed| game(Setup { seed, ..coloured() }).rules.values;
    assert_ne!(values(1), values(2));
    assert_eq!(values(1).iter().sum::<i32>(), 9 * (-5 + 1 + 2 + 5));
}

#[test]
fn the_sure_win_player_never_loses_a_won_position() {
    for (game, sizes) in [(game(triangle()), 2..22), (game(square()), 2..18)] {
        let names = game.players();
        for seed in 0..2000 {
            let start = scatter(&game, pick(&sizes.clone().collect_vec(), &seed), seed);
            let mut perfect = game.player("sure-win", seed, &[]).unwrap();
            let mut other = game
                .player(names[seed as usize % names.len()], seed, &[])
                .unwrap();
            let seat = usize::from(game.analyse(start, GameAim::Win).unwrap().worth() == 0);
            let mut seats = [&mut *perfect, &mut *other];
            seats.rotate_left(seat);
            assert_eq!(
                play(&game, start, seats),
                seat,
                "from {start}, with seed {seed}"
            );
        }
    }
}

#[test]
fn the_learner_wins_more_in_its_third_round_than_in_its_first() {
    let game = game(coloured());
    let mut memory = Vec::new();
    let rounds = [(); 3].map(|()| {
        let games = (0..20).flat_map(|opponent| [(opponent, 0), (opponent, 1)]);
        let wins = games.filter(|&(opponent, seat)| {
            let mut learner = game.player("learner", 0, &memory).unwrap();
            let mut other = game.player("hybrid", opponent, &[]).unwrap();
            let mut seats = [&mut *learner, &mut *other];
            seats.rotate_left(seat);
            let won = play(&game, game.full_board(), seats) == seat;
            memory = learner.finish(won);
            won
        });
        wins.count()
    });
    assert!(rounds[2] > rounds[0], "wins by round: {rounds:?}");
}
