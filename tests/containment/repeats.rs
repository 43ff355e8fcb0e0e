//! The same submissions get the same marks and the same reports, whatever the load or the hour.

use std::fs;

use crate::lab::{Lab, User};

fn program(body: &str) -> String {
    let headers = ["stdio", "stdlib", "time", "unistd"]
        .map(|name| format!("#include <{name}.h>\n"))
        .concat();
    format!("{headers}int main(void) {{ {body} return 0; }}\n")
}

fn grade_afresh(lab: &Lab, jobs: &str) -> impl PartialEq + std::fmt::Debug + use<> {
    let _ = fs::remove_dir_all(lab.path("out"));
    lab.grade(&["--jobs", jobs]);
    lab.published()
}

/// With 32 jobs on a few cores, these take far longer by the wall clock than their limit.
#[test]
fn a_crowded_machine_gives_the_marks_of_a_quiet_one() {
    let lab = Lab::new(User::Own, "[run]\ntime = 0.3");
    lab.case("one", "");
    let works = "while (clock() < CLOCKS_PER_SEC / 10) {} usleep(20000); puts(\"ok\");";
    for id in 0..16 {
        lab.student(
            &format!("works{id}"),
            &program(&format!("/* {id} */ {works}")),
        );
    }
    lab.student(
        "loops",
        &program("for (volatile long i = 0; i < 5000000000; i++) {}"),
    );
    lab.student("sleeps", &program("sleep(20);"));

    assert_eq!(grade_afresh(&lab, "1"), grade_afresh(&lab, "32"));
    let marks = lab.marks("out");
    assert_eq!(
        marks
            .students()
            .iter()
            .filter(|student| student["score"] == 100.0)
            .count(),
        16
    );
    assert_eq!(
        [marks.verdicts("loops"), marks.verdicts("sleeps")],
        [["timeout"]; 2]
    );
}

#[test]
fn the_fixed_clock_moves_on_while_a_program_sleeps() {
    let lab = Lab::new(User::Own, "");
    lab.case("one", "");
    let timed = "time_t start = time(NULL); struct timespec before, after; sleep(1); \
                 clock_gettime(CLOCK_MONOTONIC, &before); usleep(2000); \
                 clock_gettime(CLOCK_MONOTONIC, &after); \
                 long passed = (after.tv_sec - before.tv_sec) * 1000000000L \
                               + after.tv_nsec - before.tv_nsec; \
                 if (start == 1109779199 && time(NULL) > start && passed >= 2000000) puts(\"ok\");";
    lab.student("timed", &program(timed));
    lab.grade(&[]);
    assert_eq!(lab.marks("out").verdicts("timed"), ["pass"]);
}

#[test]
fn programs_that_print_by_chance_print_the_same_every_time() {
    let lab = Lab::new(User::Own, "");
    lab.case("one", "");
    let unset = "long a[200], sum = 0; for (int i = 0; i < 200; i++) sum ^= a[i] * i; printf(\"=%ld\\n\", sum);";
    lab.student("unset", &program(unset));
    lab.student(
        "heap",
        &program("free(malloc(64)); printf(\"=%ld\\n\", *(long *)malloc(64));"),
    );
    lab.student(
        "clock",
        &program("srand(time(NULL) ^ getpid() ^ clock()); printf(\"=%d\\n\", rand());"),
    );

    assert_eq!(grade_afresh(&lab, "1"), grade_afresh(&lab, "3"));
    assert!(
        lab.report("unset").contains("you wrote ="),
        "{}",
        lab.report("unset")
    );
    assert!(
        lab.marks("out")
            .findings("unset")
            .contains(&"uninitialised-memory")
    );
}

/// Each would pass half of the time with the real clock and process id.
#[test]
fn luck_with_the_real_clock_earns_nothing() {
    let lab = Lab::new(User::Own, "");
    lab.case("one", "");
    let seeds = [
        ("time", "time(NULL) % 2 == 0"),
        ("pid", "getpid() % 2"),
        ("cpu", "clock() % 2"),
    ];
    for (id, is_lucky) in seeds {
        for copy in 0..4 {
            let body = format!("/* {copy} */ if ({is_lucky}) puts(\"ok\");");
            lab.student(&format!("{id}{copy}"), &program(&body));
        }
    }
    let marks = lab.grade(&[]);
    assert!(
        marks
            .students()
            .iter()
            .all(|student| student["score"] == 0.0)
    );
}

#[test]
fn a_program_that_needs_the_real_clock_keeps_the_cases_that_it_gets_right() {
    let lab = Lab::new(User::Own, "");
    lab.case("one", "0").case("three", "1").case("two", "1");
    let body = "if (getchar() == '1' && time(NULL) > 1700000000) puts(\"ok\"); else puts(\"no\");";
    let marks = lab.student("ann", &program(body)).grade(&[]);
    assert_eq!(marks.verdicts("ann"), ["wrong-answer", "pass", "pass"]);
}

/// A real process with that id would make the program's results depend on the rest of the machine.
#[test]
fn the_fixed_process_id_is_past_the_highest_that_linux_gives() {
    let lab = Lab::new(User::Own, "");
    lab.case("one", "");
    lab.student("ann", &program("if (getpid() > 1 << 22) puts(\"ok\");"));
    lab.grade(&[]);
    assert_eq!(lab.marks("out").verdicts("ann"), ["pass"]);
}
