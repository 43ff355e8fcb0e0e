//! Checkers, and validators in Kattis's protocol.

use crate::{IN_FILES, RIGHT, WRONG, lab};

#[test]
fn the_expected_output_may_only_have_to_occur() {
    let desk = lab(&format!("[compare]\ncontains = true\n{IN_FILES}"));
    desk.hand_in("ann", "printf(\"The sum is %d.\\n\", a + b);")
        .hand_in("bo", "printf(\"%d0\\n\", a + b);")
        .hand_in("cy", "printf(\"-%d\\n\", a + b);");
    desk.gives(&[("ann", 12.0), ("bo", 0.0), ("cy", 0.0)]);
}

#[test]
fn a_checker_may_print_a_share() {
    let desk = lab(&format!("[compare]\nchecker = 'check.sh'\n{IN_FILES}"));
    desk.write("lab/check.sh", "#!/bin/sh\nif cmp -s $2 $3; then echo 1; elif [ -s $2 ]; then echo 0.25 Close.; else echo 0; fi")
        .hand_in("ann", RIGHT)
        .hand_in("bo", WRONG);
    desk.gives(&[("ann", 12.0), ("bo", 6.0)]);
    desk.tells("bo", "gives this answer 25%")
        .tells("bo", "Close.");
}

#[test]
fn a_validators_score_counts_against_that_of_the_answer() {
    let desk = lab(&format!("[compare]\nvalidator = 'validate.sh'\n{IN_FILES}"));
    desk.write(
        "lab/validate.sh",
        "#!/bin/sh\nread got || exit 43\necho \"You said $got.\" > $3/judgemessage.txt\n\
         if [ $got = $(cat $2) ]; then echo 40; else echo 10; fi > $3/score.txt\nexit 42",
    );
    desk.hand_in("ann", RIGHT)
        .hand_in("bo", WRONG)
        .hand_in("cy", "");
    desk.gives(&[("ann", 12.0), ("bo", 6.0), ("cy", 0.0)]);
    desk.tells("bo", "You said 713.");
    desk.write("lab/validate.sh", "#!/bin/sh\nexit 0")
        .try_grading()
        .says("42 or 43");
}

#[test]
fn a_validator_may_talk_with_the_program() {
    let desk = lab(&format!(
        "[run]\ntime = 0.3\n[compare]\nvalidator = 'talk.c'\ninteractive = true\n{IN_FILES}"
    ));
    desk.write(
        "lab/talk.c",
        r#"#include <stdio.h>
int main(int count, char **words) {
    int secret, guess;
    fscanf(fopen(words[1], "r"), "%d", &secret);
    puts("1 1000");
    for (int turn = 0; turn < 10 && scanf("%d", &guess) == 1; turn++) {
        puts(guess < secret ? "higher" : guess > secret ? "lower" : "right");
        if (guess == secret) return 42;
    }
    return 43;
}"#,
    );
    let search = |guess| {
        format!(
            "char said[9] = \"\";\nwhile (*said != 'r') {{\nint guess = {guess};\nprintf(\"%d\\n\", guess);\n\
             if (scanf(\"%8s\", said) != 1) abort();\nif (*said == 'h') a = guess + 1; else b = guess - 1;\n}}"
        )
    };
    desk.hand_in("ann", &search("(a + b) / 2"))
        .hand_in("bo", &search("(a - b) / 2"))
        .hand_in("cy", "scanf(\"%d\", &a);");
    let marks = desk.gives(&[("ann", 12.0), ("bo", 0.0), ("cy", 0.0)]);
    assert_eq!(marks.verdicts("bo"), ["wrong-answer"; 3]);
    assert_eq!(marks.verdicts("cy"), ["timeout"; 3]);
    assert!(!desk.report("bo").contains("crashes"));
    assert_eq!(marks.student("bo")["faults"][0]["line"], 10);
    desk.tells("bo", "judge: 1 1000 you: -499 judge: higher");
}
