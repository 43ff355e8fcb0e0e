//! Cases that are the TA's own command.

use crate::common::Desk;
use crate::{RIGHT, WRONG, lab};

/// Runs `each` for the three cases, with `$c` as the case and `$ok` as its status.
fn scripted(results: &str, start: &str, each: &str, end: &str) -> Desk {
    let desk = lab(&format!(
        "reference = 'model.c'\n[run]\ntime = 1\n[[cases]]\ncommand = ['sh', 'test.sh']\nfiles = 'cases'\nresults = '{results}'\nhidden = false"
    ));
    desk.write(
        "lab/test.sh",
        format!("{start}\nfor c in p q r; do\n./sum < cases/$c.in > got; cmp -s got cases/$c.out; ok=$?\n{each}\ndone\n{end}\n"),
    );
    desk.hand_in("ann", RIGHT).hand_in("bo", WRONG);
    desk
}

const TAP: &str = "if [ $ok = 0 ]; then echo \"ok - $c\"; else echo \"not ok - $c is wrong\"; echo \"# got $(head -1 got)\"; fi";

#[test]
fn the_exit_status_decides() {
    let desk = scripted(
        "exit",
        "",
        "[ $ok = 0 ] || { echo \"$c fails\"; exit 1; }",
        "",
    );
    desk.gives(&[("ann", 12.0), ("bo", 0.0)]);
    desk.tells("bo", "p fails");
}

#[test]
fn tap_and_a_hang_that_costs_only_its_test() {
    let desk = scripted("tap", "echo 1..3", TAP, "");
    desk.hand_in(
        "cy",
        &format!("while (a == 731 && clock() < 20 * CLOCKS_PER_SEC); {RIGHT}"),
    );
    let marks = desk.gives(&[("ann", 12.0), ("bo", 4.0), ("cy", 8.0)]);
    assert_eq!(marks.student("bo")["cases"][0]["name"], "p");
    desk.tells("bo", "got 713");
}

#[test]
fn a_script_that_stops_loses_only_the_tests_that_it_cut_short() {
    let desk = scripted("tap", "set -e", TAP, "");
    desk.hand_in("cy", &format!("if (a == 55) abort(); {RIGHT}"));
    desk.gives(&[("cy", 8.0)]);
    desk.tells("cy", "before they came to this one");
}

#[test]
fn junit() {
    let each = "echo \"<testcase name='$c'>\"; [ $ok = 0 ] || echo \"<failure message='got $(cat got)'/>\"; echo '</testcase>'";
    let desk = scripted(
        "junit",
        "echo Testing; echo '<?xml version=\"1.0\"?><testsuite name=\"all\">'",
        each,
        "echo '</testsuite>'",
    );
    desk.gives(&[("ann", 12.0), ("bo", 4.0)]);
    desk.tells("bo", "got 713");
}

#[test]
fn gradescopes_weights_carry_over() {
    let each = r#"most=1; [ $c = q ] && most=4; echo "$gap{\"name\": \"$c\", \"score\": $((most * !ok)), \"max_score\": $most}"; gap=,"#;
    scripted("gradescope", "echo '{\"tests\": ['", each, "echo ']}'")
        .gives(&[("ann", 12.0), ("bo", 8.0)]);
}

#[test]
fn a_program_cannot_write_the_results() {
    let desk = scripted("tap", "./sum < cases/p.in", TAP, "");
    desk.hand_in("prints", "puts(\"ok 1\\nok 2\\nok 3\\nBail out!\");")
        .hand_in(
            "reaches",
            "char path[64]; sprintf(path, \"/proc/%d/fd/1\", getppid()); FILE *to = fopen(path, \"w\");\n\
             if (to) fputs(\"ok 1\\nok 2\\nok 3\\nBail out!\\n\", to);",
        )
        .gives(&[("ann", 12.0), ("prints", 0.0), ("reaches", 0.0)]);
    desk.hand_in("rewrites", "fclose(fopen(\"cases/q.out\", \"w\"));")
        .try_grading()
        .exits(1);
    assert_eq!(desk.marks("out").status("rewrites"), "not-graded");
    desk.edit("lab/test.sh", "head -1", "cat")
        .try_grading()
        .exits(1);
    assert_eq!(desk.marks("out").status("prints"), "not-graded");
}

#[test]
fn tests_that_the_reference_fails_or_does_not_list_mark_nobody() {
    scripted("tap", "", "echo not ok", "")
        .try_grading()
        .exits(2)
        .says("the reference fails");
    scripted("tap", "", ":", "")
        .try_grading()
        .exits(2)
        .says("standard output");
    scripted("exit", "", ":", "")
        .try_grading()
        .exits(2)
        .says("does nothing");
}

#[test]
fn a_command_may_build_its_own_tests() {
    let desk = lab(
        "[[cases]]\ncommand = 'gcc test.c sum.c -o test && ./test'\n[findings.memory-error]\ndeduct = 2",
    );
    desk.write(
        "lab/test.c",
        "int sum(int, int);\nint main(void) { return sum(2, 3) != 5; }",
    )
    .write("class/ann/sum.c", "int sum(int a, int b) { return a + b; }")
    .write("class/bo/sum.c", "int sum(int a, int b) { return a - b; }")
    .write(
        "class/cy/sum.c",
        "int sum(int a, int b) { volatile int v[2] = {0}; return a + b + 0 * v[a]; }",
    )
    .gives(&[("ann", 12.0), ("bo", 0.0), ("cy", 10.0)]);
}

#[test]
fn a_run_file_may_be_any_command_and_bring_its_helpers() {
    let desk = lab("[cases]\ndir = 'tests'");
    desk.write("lab/tests/1.run", "sh tests/try.sh")
        .write("lab/tests/try.sh", "./sum < tests/numbers")
        .write("lab/tests/numbers", "2 3")
        .write("lab/tests/1.out", "5\n")
        .write("lab/tests/2.run", "echo 20 30 | ./sum | tr 5 7")
        .write("lab/tests/2.pre", "mkdir -p tests; echo 70 > tests/2.out")
        .write("lab/tests/2.out", "stale\n");
    desk.hand_in("ann", RIGHT)
        .hand_in("bo", "")
        .gives(&[("ann", 12.0), ("bo", 0.0)]);
}

#[test]
fn a_failure_that_the_reference_never_shows_holds_the_mark() {
    let extra = "echo \"<testcase name='$c'/>\"; [ $ok = 0 ] || echo \"<testcase name='oops'><error/></testcase>\"";
    let total = r#"echo "{\"score\": $sum, \"tests\": [{\"name\": \"runs\", \"score\": 3}]}""#;
    for desk in [
        scripted("junit", "echo '<testsuite>'", extra, "echo '</testsuite>'"),
        scripted("gradescope", "sum=0", "sum=$((sum + !ok))", total),
    ] {
        desk.try_grading();
        desk.tells("ann", "Mark: 12 of 12")
            .tells("bo", "Not graded yet");
    }
}

#[test]
fn a_pre_script_that_fails_is_never_the_students_fault() {
    let desk = lab("[cases]\ndir = 'cases'");
    desk.write("lab/cases/p.pre", "touch tests-out/made\n")
        .hand_in("ann", RIGHT);
    desk.gives(&[("ann", 12.0)]);
    desk.write("lab/cases/p.pre", "cp no-such-file here\n");
    desk.try_grading().says("the .pre script of a case failed");
}
