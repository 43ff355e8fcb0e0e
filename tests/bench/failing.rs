//! labgrade beside a TA's shell loop, on classes in which programs fail.
//!
//! `cargo bench --bench failing` uses two small labs of 20 cases. `-- LAB CLASS [LAB CLASS]...` uses
//! yours: each lab has its cases in `tests/`, as `.in` and `.out` files.

#[path = "../common/mod.rs"]
mod common;

use std::path::{Path, PathBuf, absolute};
use std::process::Command;
use std::time::Instant;
use std::{fs, thread};

use common::{Desk, Finished};

const STUDENTS: usize = 60;

struct SmallLab {
    pattern: &'static str,
    solution: &'static str,
    /// Each is made by replacing some text.
    mistakes: [(&'static str, &'static str); 5],
}

const LABS: [SmallLab; 2] = [
    SmallLab {
        pattern: "{n = 1..20}\\n{-99..99 * n}",
        solution: r#"#include <stdio.h>
int main(void) {
    int n, values[20], NAME = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &values[i]);
    int largest = values[0];
    for (int i = 0; i < n; i++) {
        if (values[i] > largest) largest = values[i];
        NAME += values[i];
    }
    printf("Largest: %d\nSum: %d\n", largest, NAME);
    return 0;
}
"#,
        mistakes: [
            ("largest = values[0]", "largest = 0"),
            ("> largest", "< largest"),
            ("Sum:", "Total:"),
            ("NAME = 0", "NAME"),
            ("i < n; i++) {", "i <= n; i++) {"),
        ],
    },
    SmallLab {
        pattern: "{0..99999}",
        solution: r#"#include <stdio.h>
int main(void) {
    int n, NAME = 0, digits = 0;
    scanf("%d", &n);
    do {
        NAME = NAME * 10 + n % 10;
        digits++;
        n /= 10;
    } while (n > 0);
    printf("%d digits, reversed %d\n", digits, NAME);
    return 0;
}
"#,
        mistakes: [
            ("n > 0", "n > 1"),
            ("digits = 0", "digits = 1"),
            ("reversed", "reverse"),
            ("NAME * 10 + n", "NAME + n"),
            ("digits++;", "digits = n > 99 ? 3 : n > 9 ? 2 : 1;"),
        ],
    },
];

/// `$0` is the lab, and `$1` a student's folder.
const SHELL_LOOP: &str = r#"work=$(mktemp -d); cd "$work"
gcc -Wall "$1"/*.c -o program -lm 2>log
for case in "$0"/tests/*.in; do
  timeout 2 ./program <"$case" >output 2>&1
  diff "${case%.in}.out" output >>log
done 2>/dev/null
rm -r "$work"
"#;

fn main() {
    let desk = Desk::new();
    let given = std::env::args().skip(1).filter(|it| it != "--bench");
    let mut folders: Vec<_> = given.map(|it| absolute(it).unwrap()).collect();
    if !folders.is_empty() {
        return compare(&folders);
    }
    for (kind, are_twins) in [("distinct", false), ("renamed", true)] {
        folders.clear();
        for (number, lab) in LABS.iter().enumerate() {
            let names = ["lab", "class"].map(|it| format!("{kind}-{it}{number}"));
            lab.write(&desk, &names[0], &names[1], are_twins);
            folders.extend(names.map(|it| desk.path(&it)));
        }
        println!("{kind} programs, a third of which fail");
        compare(&folders);
    }
}

/// Each lab is followed by its class.
fn compare(folders: &[PathBuf]) {
    let mut totals = [0.0; 3];
    for [lab, class] in folders.as_chunks().0 {
        totals[0] += shell_loop(lab, class);
        totals[1] += labgrade(lab, class, "hints = \"off\"\n");
        totals[2] += labgrade(lab, class, "");
    }
    let labels = ["shell loop", "labgrade, hints off", "labgrade"];
    for (label, total) in labels.into_iter().zip(totals) {
        println!("  {label:<22}{total:>8.2} s {:>6.2}", total / totals[0]);
    }
}

impl SmallLab {
    /// Twins differ only in a name, and so compile alike.
    fn write(&self, desk: &Desk, lab: &str, class: &str, are_twins: bool) {
        let rubric = format!(
            "name = \"{lab}\"\nfile = \"main.c\"\nreference = \"solution.c\"\n[cases]\npattern = \"{}\"\n",
            self.pattern
        );
        desk.write(&format!("{lab}/rubric.toml"), rubric)
            .write(&format!("{lab}/solution.c"), self.solution);
        desk.run(&["gen", lab, "--out", &format!("{lab}/tests"), "--seed", "1"])
            .exits(0);
        for number in 0..STUDENTS {
            let (from, to) = self.mistakes[number / 3 % self.mistakes.len()];
            let source = match number % 3 {
                0 => self.solution.replace(from, to),
                _ => self.solution.to_owned(),
            };
            let source = source.replace("NAME", &format!("result{number}"));
            let own = if are_twins { 0 } else { number };
            desk.write(
                &format!("{class}/s{number}/main.c"),
                format!("{source}int own = {own};\n"),
            );
        }
    }
}

fn shell_loop(lab: &Path, class: &Path) -> f64 {
    let cores = thread::available_parallelism().unwrap().to_string();
    let each = r#"printf '%s\0' "$1"/*/ | xargs -0 -P "$2" -n 1 sh -c "$3" "$0""#;
    let mut shell = Command::new("sh");
    shell.args(["-c", each]).args([lab, class]);
    timed(shell.args([&cores, SHELL_LOOP]))
}

/// With a line put before the lab's rubric.
fn labgrade(lab: &Path, class: &Path, line: &str) -> f64 {
    let desk = Desk::new();
    let mut copy = Command::new("cp");
    Finished::of(copy.arg("-r").args([lab, &desk.path("lab")])).exits(0);
    let rubric = fs::read_to_string(lab.join("rubric.toml")).unwrap();
    desk.write("lab/rubric.toml", format!("{line}{rubric}"));
    let mut grade = desk.command(&["grade", "lab", "--tests", "lab/tests", "--out", "out"]);
    timed(grade.arg(class))
}

fn timed(command: &mut Command) -> f64 {
    let start = Instant::now();
    Finished::of(command).exits(0);
    start.elapsed().as_secs_f64()
}
