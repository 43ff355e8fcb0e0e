//! `solve`, `play`, and the rubric's `[game]` table.

use std::fs::File;

use crate::LAB;
use crate::common::{Desk, Finished};

#[test]
fn solve_gives_the_known_answers() {
    let solve = |args: &[&str]| {
        Desk::new()
            .run(&[&["solve"], args].concat())
            .exits(0)
            .stdout
    };
    let triangle = solve(&["coins-1"]);
    assert!(
        triangle.starts_with("win\n") && triangle.contains("\n16 17 18 19 20 21\n"),
        "{triangle}"
    );
    assert_eq!(triangle.lines().count(), 1 + 12);
    assert_eq!(solve(&["coins-2", "7"]), "lose\n");
    assert_eq!(solve(&["coins-4", "8", "1"]), "win\n1\n8\n");
    assert_eq!(
        solve(&["coins-3", "--points"]),
        "12\n2 5 9 14 20\n3 5 8 12 17\n11 12 13 14 15\n"
    );
    assert!(solve(&["coins-3", "--own-points"]).starts_with("38\n"));
    assert!(solve(&["coins-4", "--points", "1 2 3 4 5 6 7 8 9 10 11 12"]).starts_with("32\n"));
}

#[test]
fn solve_says_unknown_past_its_time_or_memory() {
    for (flags, why) in [(&["--time", "0"][..], "--time"), (&["--points"], "2 GB")] {
        let finished = Desk::new()
            .run(&[&["solve", "coins-4"], flags].concat())
            .exits(0)
            .says(why);
        assert_eq!(finished.stdout, "unknown\n");
    }
}

#[test]
fn a_wrong_call_is_explained() {
    let desk = Desk::new();
    for (args, words) in [
        (
            &["solve", "coins-1", "22"][..],
            "there is no coin 22: the coins are 1 to 21",
        ),
        (&["solve", "coins-1", "3", "3"], "coin 3 is named twice"),
        (&["solve", "coins-1", ""], "the position is empty"),
        (&["solve", "risk"], "risk is not a game"),
        (
            &["tournament", "risk", ".", "--out", "out"],
            "risk is not a game",
        ),
        (
            &["play", "coins-1", "--against", "gready"],
            "did you mean `greedy`?",
        ),
        (&["gen", "coins-1", "--out", "out"], "coins-1 is a game"),
        (&["expect", "coins-1", "input"], "coins-1 is a game"),
        (
            &["grade", "coins-1", ".", "--tests", "tests"],
            "--tests is for labs with input files",
        ),
    ] {
        desk.run(args).exits(2).says(words);
    }
}

#[test]
fn a_person_may_try_again_and_is_shown_the_move_that_lost() {
    let desk = Desk::new();
    desk.write("moves", "4 6\n4 5 6\n");
    let mut play = desk.command(&["play", "coins-1", "4", "5", "6"]);
    Finished::of(play.stdin(File::open(desk.path("moves")).unwrap()))
        .exits(0)
        .says("Not a move: coins 4 and 6 are not adjacent.")
        .says("This threw a won game away: taking 4 5 would have won.")
        .says("Winner: sure-win.");
    desk.run(&["play", "coins-1", "--second"])
        .exits(0)
        .says("sure-win takes")
        .says("The input ended");
}

#[test]
fn a_wrong_setting_is_shown_on_its_line() {
    for (from, to, words) in [
        ("\"square\"", "\"hexagon\"", "there is no such board"),
        (
            "columns = 6",
            "columns = 5",
            "36 coins cannot be laid out in 5 columns",
        ),
        (
            "[3, 7, -5, 15, 7, -20]",
            "[3, 7]",
            "this list has 2 numbers",
        ),
        ("values = [5]", "values = [5, 5]", "for 36 coins"),
        ("winner = 25", "winner = 9000", "9000 is too far from zero"),
        ("\"greedy\"", "\"gredy\"", "did you mean `greedy`?"),
        ("solvable = 16", "solvable = 30", "use one from 1 to 24"),
        ("[6, 8,", "[20, 8,", "this endgame is too large"),
        (
            "time = 120",
            "input = \"moves\"",
            "has no meaning in a lab with a [game]",
        ),
    ] {
        let desk = Desk::with_lab("coins-4");
        desk.edit(LAB, from, to)
            .run(&["solve", LAB, "1"])
            .exits(2)
            .says(words)
            .says(to);
    }
}

#[test]
fn the_assumed_rules_are_settings() {
    let desk = Desk::with_lab("coins-4");
    let lead = |coins| desk.run(&["solve", LAB, "--points", coins]).exits(0).stdout;
    assert!(lead("1 3 5").starts_with("-42\n"));
    desk.edit(LAB, "jump_gaps = false", "jump_gaps = true");
    assert_eq!(lead("1 3 5"), "59\n1 3\n3 5\n");
    desk.edit(LAB, "columns = 6", "columns = 4");
    assert_eq!(lead("1 3 5"), "59\n1 3\n1 5\n");
}

#[test]
fn verify_passes_the_built_in_labs_and_fails_one_that_rewards_luck() {
    for lab in ["coins-1", "coins-2", "coins-3", "coins-4", "coins-5"] {
        Desk::new()
            .run(&["verify", lab])
            .exits(0)
            .says("would get 100 of 100");
    }
    let desk = Desk::with_lab("coins-1");
    desk.edit(LAB, "solvable = 21", "solvable = 1")
        .edit(LAB, "endgames = ", "# ");
    desk.run(&["verify", LAB]).exits(1).says("raise `solvable`");
}
