//! labgrade beside bare gcc, a TA's shell loop and check50, on the same programs, cases and cores.
//!
//! `cargo bench --bench speed` takes a few minutes. `-- scale` compares 500 students with 5,000
//! instead.

#[path = "../common/mod.rs"]
mod common;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use common::{Desk, LABGRADE, peak_megabytes, repo};

const STUDENTS: usize = 60;
const ROUNDS: usize = 5;

const RISK: &str = r#"#include <stdio.h>
#include <stdlib.h>

/* No two programs compile alike, so none shares its runs. */
int own = NUMBER;

static void order(int *high, int *low) {
    if (*high < *low) { int was = *high; *high = *low; *low = was; }
}

static int battle_NUMBER(void) {
    int a[3], d[2];
    for (int i = 0; i < 3; i++) a[i] = rand() % 6 + 1;
    for (int i = 0; i < 2; i++) d[i] = rand() % 6 + 1;
    order(a, a + 1); order(a + 1, a + 2); order(a, a + 1); order(d, d + 1);
    return (a[0] > d[0]) + (a[1] > d[1]);
}

int main(void) {
    FILE *file = fopen("risk1.txt", "r");
    int seed, count;
    while (fscanf(file, "%d %d", &seed, &count) == 2) {
        int tally[3] = {0};
        srand(seed);
        for (int i = 0; i < count; i++) tally[battle_NUMBER()]++;
        printf("Seed: %d, number of simulations: %d\n", seed, count);
        printf("Successful attacks: %d, %.3f%%\n", tally[2], 100.0 * tally[2] / count);
        printf("Successful defences: %d, %.3f%%\n", tally[0], 100.0 * tally[0] / count);
        printf("Draws: %d, %.3f%%\n", tally[1], 100.0 * tally[1] / count);
    }
    return 0;
}
"#;

const WRONG: [(&str, &str); 5] = [
    (
        "(a[0] > d[0]) + (a[1] > d[1])",
        "(a[0] >= d[0]) + (a[1] >= d[1])",
    ),
    ("defences", "defenses"),
    (
        "100.0 * tally[2] / count",
        "(double)(100 * tally[2] / count)",
    ),
    ("srand(seed);", ""),
    ("% 6 + 1", "% 7"),
];
const CRASHES: (&str, &str) = (
    "srand(seed);",
    "srand(seed); if (count > 999) *(volatile int *)0 = 1;",
);
const LOOPS: (&str, &str) = (
    "srand(seed);",
    "for (volatile long spin = 0; spin < 30000000000; spin++);",
);

const PINNED_RAND: &str = "static unsigned state = 1;
void srand(unsigned seed) { state = seed; }
int rand(void) { state = state * 1103515245u + 12345u; return state >> 16 & 32767; }
";

const BARE: &str = r#"gcc -Wall "$1/risk.c" rand.o -o "$1.exe" -lm
for case in cases/*/; do (cd "$case" && exec "../../$1.exe" >/dev/null); done
"#;

const SHELL_LOOP: &str = r#"work=$(mktemp -d); here=$PWD
gcc -Wall "$1/risk.c" rand.o -o "$work/risk" -lm 2>"$1.log"
cd "$work"
for case in "$here"/cases/*/; do
  cp "$case/risk1.txt" .
  timeout 2 ./risk >output 2>&1
  diff "$case/expected.txt" output >>"$here/$1.log"
done 2>/dev/null
rm -r "$work"
"#;

const CHECK50: &str = r#"import check50, os
@check50.check()
def compiles():
    check50.include("rand.o")
    check50.run("gcc -Wall risk.c rand.o -o risk -lm").exit(0)
def add(case):
    def check():
        check50.include(case + ".in", case + ".out")
        os.rename(case + ".in", "risk1.txt")
        check50.run("./risk").stdout(open(case + ".out"), regex=False).exit(0)
    check.__name__ = case.replace("-", "_")
    globals()[check.__name__] = check50.check(compiles)(check)
for name in sorted(os.listdir(os.path.dirname(__file__))):
    if name.endswith(".in"):
        add(name[:-3])
"#;

fn main() {
    if std::env::args().any(|argument| argument == "scale") {
        scale()
    } else {
        side_by_side()
    }
}

fn side_by_side() {
    let desk = Desk::new();
    desk.run(&["init", "lab", "--from", "risk"]).exits(0);
    desk.run(&["gen", "risk", "--out", "hidden", "--seed", "1"])
        .exits(0);
    desk.write("rand.c", PINNED_RAND)
        .write("bare.sh", BARE)
        .write("loop.sh", SHELL_LOOP);
    desk.write("checks/__init__.py", CHECK50)
        .write("checks/.cs50.yml", "check50: true\n");
    shell(
        &desk,
        "gcc -O2 -c rand.c && cp rand.o checks && mkdir cases && cp -r hidden/hidden-* lab/sample \
         cases",
    );
    shell(
        &desk,
        "cd cases; for c in *; do cp $c/risk1.txt ../checks/$c.in; cp $c/expected.txt \
         ../checks/$c.out; done",
    );
    for number in 0..STUDENTS {
        let source = RISK.replace("NUMBER", &number.to_string());
        let (from, to) = match number {
            _ if number % 3 == 0 => WRONG[number / 3 % WRONG.len()],
            _ if number % 15 == 1 => CRASHES,
            _ if number % 15 == 2 && number > 2 => LOOPS,
            _ => ("", ""),
        };
        desk.write(&format!("correct/s{number}/risk.c"), &source);
        desk.write(
            &format!("realistic/s{number}/risk.c"),
            source.replace(from, to),
        );
    }

    let cores = thread::available_parallelism().unwrap();
    let each = |class: &str, command: &str| {
        shell(
            &desk,
            &format!("ls -d {class}/*/ | sed 's,/$,,' | xargs -P {cores} -n 1 {command}"),
        )
    };
    let labgrade = |class: &str| {
        timed(&mut desk.command(&["grade", "lab", class, "--tests", "hidden", "--out", "out"]))
    };
    let cold = |class: &str| {
        shell(&desk, &format!("rm -rf out {class}/*.exe {class}/*.log"));
        labgrade(class)
    };
    let mut times: [Vec<f64>; 6] = Default::default();
    let rubric = desk.read("lab/rubric.toml");
    for _ in 0..ROUNDS {
        desk.write("lab/rubric.toml", &rubric);
        let row = [
            each("correct", "sh bare.sh"),
            each("correct", "sh loop.sh"),
            cold("correct"),
            labgrade("correct"),
            regrade_with_other_points(&desk),
            regrade_with_one_hand_mark(&desk),
        ];
        times
            .iter_mut()
            .zip(row)
            .for_each(|(times, time)| times.push(time));
    }
    desk.write("lab/rubric.toml", &rubric);
    let [bare, shell_loop, first, unchanged, reweighted, marked] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    let row = |label: &str, time: f64, base: f64| {
        println!("  {label:<34}{time:>8.3} s {:>8.2}", time / base)
    };
    println!(
        "{STUDENTS} correct programs, 9 cases, {cores} cores; medians of {ROUNDS} rounds, and \
         times bare"
    );
    row("bare gcc and the runs", bare, bare);
    row("shell loop", shell_loop, bare);
    row("labgrade, cold", first, bare);
    if Command::new("check50").arg("--version").output().is_ok() {
        let check = r#"sh -c 'cd "$0" && check50 --dev ../../checks -o json 2>/dev/null | grep -c "passed.: true" | grep -qx 10'"#;
        row("check50, once", each("correct", check), bare);
    } else {
        println!("  check50 is not on PATH");
    }
    println!("regrades, and how many times faster than cold");
    for (label, time) in [
        ("nothing changed", unchanged),
        ("every mark changed", reweighted),
        ("one hand mark changed", marked),
    ] {
        println!("  {label:<34}{time:>8.3} s {:>8.0}", first / time);
    }
    println!("20 wrong, 4 crashing and 3 looping among {STUDENTS}; once, and times the shell loop");
    let realistic = each("realistic", "sh loop.sh");
    row("shell loop", realistic, realistic);
    row(
        "labgrade, cold, with diagnosis",
        cold("realistic"),
        realistic,
    );
}

fn regrade_with_other_points(desk: &Desk) -> f64 {
    desk.edit("lab/rubric.toml", "points = 100", "points = 110")
        .edit("lab/rubric.toml", "points = 80", "points = 90");
    let time = timed(&mut desk.command(&["regrade", "out"]));
    let marks = desk.marks("out");
    assert!(marks.students().iter().all(|it| it["score"] == 110));
    time
}

fn regrade_with_one_hand_mark(desk: &Desk) -> f64 {
    desk.edit("lab/rubric.toml", "points = 110", "points = 120");
    let style = "[[manual]]\nname = \"style\"\npoints = 10\n";
    desk.write("lab/rubric.toml", desk.read("lab/rubric.toml") + style);
    let rows: String = (0..STUDENTS).map(|it| format!("s{it},10\n")).collect();
    desk.write("marks.csv", format!("id,style\n{rows}"));
    desk.run(&["regrade", "out", "--marks", "marks.csv"])
        .exits(0);
    desk.edit("marks.csv", "s0,10", "s0,7");
    let time = timed(&mut desk.command(&["regrade", "out"]));
    assert_eq!(desk.marks("out").score("s0"), 117.0);
    time
}

/// A small lab, so that the grader's own share of the work is large. Every tenth student floods the
/// output.
fn scale() {
    let source = fs::read_to_string(repo("rubrics/max3/solution.c")).unwrap();
    let flood = "for (int i = 0; i < 3000; i++) printf(\"%0999d\\n\", i);\n    return 0;";
    let mut first = None;
    for students in [500, 5000] {
        let desk = Desk::new();
        for number in 0..students {
            let source = format!("{source}int own = {number};");
            let source = if number % 10 == 0 {
                source.replace("return 0;", flood)
            } else {
                source
            };
            desk.write(&format!("class/s{number}/max3.c"), source);
        }
        let start = Instant::now();
        let mut command = Command::new(LABGRADE);
        command
            .args(["grade", "max3", "class", "--out", "out"])
            .current_dir(desk.root());
        let mut child = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut peak = 0;
        while child.try_wait().unwrap().is_none() {
            peak = peak_megabytes(child.id()).unwrap_or(peak);
            thread::sleep(Duration::from_millis(5));
        }
        let time = start.elapsed().as_secs_f64();
        assert_eq!(
            desk.marks("out")
                .students()
                .iter()
                .filter(|student| student["score"] == 10)
                .count(),
            students / 10 * 9
        );
        let (ratio, page) = (
            time / *first.get_or_insert(time),
            desk.read("out/index.html").len() >> 10,
        );
        println!(
            "{students:>5} students {time:>7.1} s {ratio:>5.1} times {peak:>4} MB at most; \
             index.html {page} KB"
        );
    }
}

fn shell(desk: &Desk, script: &str) -> f64 {
    timed(
        Command::new("sh")
            .args(["-c", script])
            .current_dir(desk.root()),
    )
}

fn timed(command: &mut Command) -> f64 {
    let start = Instant::now();
    common::Finished::of(command).exits(0);
    start.elapsed().as_secs_f64()
}
