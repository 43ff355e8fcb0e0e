//! `grade` and `check` on games.

use crate::common::{Desk, repo};
use crate::{LAB, TAKE_LOWEST, unwrapped};

/// Assignment 3 with four games, and little time for a move.
fn short_lab() -> Desk {
    let desk = Desk::with_lab("coins-3");
    desk.edit(LAB, "time = 30", "time = 0.2")
        .edit(LAB, r#""greedy", "minimax"]"#, "]")
        .edit(LAB, "5, 7, 9, 11, 13, 15, 17]", "9]");
    desk
}

#[test]
fn best_play_gets_full_marks_and_weaker_play_less() {
    for lab in ["coins-1", "coins-3", "coins-5"] {
        let desk = Desk::new();
        let marks = desk
            .enter_examples(&["perfect", "searcher", "starter"])
            .grade(lab, "class", &[]);
        let [perfect, searcher, starter] =
            ["perfect", "searcher", "starter"].map(|id| marks.score(id));
        assert!(
            perfect == 100.0 && searcher < perfect && starter < searcher,
            "{lab}: {searcher}, {starter}"
        );
        assert!(marks.student("perfect")["group"].is_null());
        assert!(marks.findings("starter").contains(&"throws-won-games"));
        if lab == "coins-3" {
            let report = unwrapped(&desk.report("starter"));
            assert!(report.contains("solve --points") && !report.contains("would have won"));
            assert!(report.contains("That includes the bonus at the end: minimax +25."));
        }
        if lab == "coins-1" {
            assert!(
                unwrapped(&desk.report("perfect"))
                    .contains("sure-win-second pass 5 of 5 You lost, but never had")
            );
        }
    }
}

#[test]
fn a_position_too_large_to_solve_costs_nothing() {
    let desk = Desk::with_lab("coins-1");
    desk.enter_examples(&["searcher"])
        .edit(LAB, "11, 13]", "11]");
    assert!(desk.grade(LAB, "class", &[]).score("searcher") < 100.0);
    desk.edit(LAB, "solvable = 21", "solvable = 11");
    assert_eq!(desk.grade(LAB, "class", &[]).score("searcher"), 100.0);
}

#[test]
fn the_report_marks_the_losing_move_with_one_that_wins() {
    let desk = Desk::new();
    desk.enter_examples(&["starter"])
        .grade("coins-1", "class", &[]);
    // The starter opens with coin 1, which is none of the twelve winning openings.
    let report = unwrapped(&desk.report("starter"));
    let game = report.split("sure-win-first wrong answer").nth(1).unwrap();
    assert!(
        game.contains(
            "1. you 1 This threw a won game away: taking 1 2 4 7 11 16 would have won. played \
             better [ 1] [ 1]"
        ),
        "{game}"
    );
    assert!(game.contains("Move 1 finally lost the game."));
    let page = desk.read("out/students/starter/report.html");
    assert!(page.contains("The losing move."));
    assert_eq!(page.matches(r#"<ol class="frames">"#).count(), 20);
    assert!(page.contains(r#"<path class="better""#));
}

#[test]
fn each_forfeit_has_its_verdict_and_its_reason() {
    let players = [
        (
            "apart",
            r#"puts("4 6");"#,
            "wrong-answer",
            "illegal-move",
            "coins 4 and 6 are not adjacent",
        ),
        (
            "markup",
            r#"puts("<b>\033[2J");"#,
            "wrong-format",
            "malformed-move",
            r#""<b>\x1b[2J" is not a coin's number"#,
        ),
        (
            "reads-on",
            r#"scanf("%d", &(int){0}); printf("%d\n", coin);"#,
            "timeout",
            "no-move",
            "came only when its input was closed",
        ),
        (
            "quits",
            "return 3;",
            "wrong-answer",
            "no-move",
            "it exited with status 3 without answering",
        ),
        (
            "silent",
            "",
            "timeout",
            "no-move",
            "it waited, and printed no whole line",
        ),
        (
            "unended",
            r#"printf("1");"#,
            "timeout",
            "no-move",
            r#"the answer "1" has no newline"#,
        ),
        (
            "slow",
            "for (volatile long i = 0; i < 20000000000; i++);",
            "timeout",
            "does-not-finish",
            "0.2 s of CPU time",
        ),
        (
            "wild",
            "volatile int *none = 0; *none = coin;",
            "crash",
            "memory-error",
            "segmentation fault",
        ),
        (
            "flood",
            "for (int i = 0; i < 3000000; i++) putchar('1');",
            "output-limit",
            "endless-output",
            "printed too much",
        ),
    ];
    let desk = short_lab();
    for (id, on_turn, ..) in players {
        desk.enter(id, on_turn);
    }
    let marks = desk.grade(LAB, "class", &[]);
    for (id, _, verdict, finding, reason) in players {
        let report = unwrapped(&desk.report(id));
        assert_eq!(
            (marks.score(id), marks.verdicts(id)[2]),
            (0.0, verdict),
            "{report}"
        );
        assert!(
            marks.findings(id).contains(&finding) && report.contains(reason),
            "{report}"
        );
    }
    assert_eq!(marks.student("markup")["group"], "malformed-move");
    assert!(desk.report("apart").contains("Points: you -50, random 25."));
    assert_eq!(marks.verdicts("slow"), ["timeout"; 4]);
    assert!(
        !desk
            .read("out/students/markup/report.html")
            .contains("<b>\\x1b")
    );
}

#[test]
fn debugging_output_and_loose_spacing_are_harmless() {
    let desk = short_lab();
    desk.enter("plain", TAKE_LOWEST);
    desk.enter("noisy", r#"for (int i = 0; i < 3000; i++) fputs("still thinking about which coin to take\n", stderr); printf(" %d \r\n", coin);"#);
    let marks = desk.grade(LAB, "class", &[]);
    assert_eq!(
        marks.student("noisy")["cases"],
        marks.student("plain")["cases"]
    );
}

#[test]
fn the_protocol_is_as_documented() {
    let desk = short_lab();
    let echo = r#"#include <stdio.h>
        int main(void) { for (char line[512]; fgets(line, 512, stdin); fputs(line, stderr)) if (*line == 't') puts("1"); }"#;
    desk.write("class/echo/coins.c", echo)
        .edit(LAB, "[9]", "[]")
        .grade(LAB, "class", &[]);
    let board: Vec<_> = (1..=21).map(|coin| coin.to_string()).collect();
    let opening = format!(
        "board triangle points 5 1 8 -11 11 -30 values{} turn {} turn ",
        " 0".repeat(21),
        board.join(" ")
    );
    let report = unwrapped(&desk.report("echo"));
    assert!(
        report.contains(&opening) && report.contains("end lose -45 "),
        "{report}"
    );
}

#[test]
fn a_mark_depends_on_no_classmate() {
    let (alone, together) = (short_lab(), short_lab());
    alone.enter_examples(&["learner"]).grade(LAB, "class", &[]);
    together
        .enter_examples(&["greedy", "learner", "starter"])
        .grade(LAB, "class", &[]);
    assert_eq!(alone.report("learner"), together.report("learner"));
}

#[test]
fn check_plays_the_same_games() {
    let desk = Desk::new();
    let example = |name| repo(&format!("submissions/coins/{name}/coins.c"));
    desk.run(&["check", "coins-4", &example("perfect")])
        .exits(0)
        .says("100 of 100");
    desk.run(&["check", "coins-4", &example("chatty")])
        .exits(1)
        .says("\"Thinking...\" is not a coin's number");
}

#[test]
fn a_player_that_is_refused_a_process_goes_to_the_ta() {
    let desk = short_lab();
    desk.write(
        "class/forks/coins.c",
        "int fork(void);\nint main(void) { return fork() < 0; }\n",
    );
    desk.run(&["grade", LAB, "class", "--out", "out"])
        .exits(1)
        .says("raise `processes`");
    let marks = desk.marks("out");
    assert_eq!(marks.status("forks"), "not-graded");
    assert_eq!(marks.findings("forks"), ["refused-call", "starts-threads"]);
}
