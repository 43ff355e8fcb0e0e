//! What is right under plain gcc is right under labgrade, or is left to the TA with the reason.
//!
//! Each program in `correct/` follows a line `## NAME WORD...`. A word that starts with `-` is a
//! flag for both compilers. `tasks` raises the rubric's `processes`, `refused` says that the
//! sandbox has to own up, `private` that it may where there are no namespaces, and `quick` puts the
//! program in `cargo test`. A program without a `main` is its body, after whatever stands before a
//! line `%%`.

use std::fs::File;
use std::process::Command;

use crate::common::Finished;
use crate::lab::{Lab, User, has_namespaces};

const LISTS: [&str; 7] = [
    include_str!("correct/files.txt"),
    include_str!("correct/time.txt"),
    include_str!("correct/signals.txt"),
    include_str!("correct/threads.txt"),
    include_str!("correct/processes.txt"),
    include_str!("correct/text.txt"),
    include_str!("correct/standards.txt"),
];

/// Names that C leaves to a program, and that the shim has or might use.
const FREE_NAMES: &str = "syscall mmap getenv environ sigaction sigaltstack mkstemp fdopen close \
                          raise read write kill getpid time clock sleep ioctl lseek getrusage \
                          gettimeofday random trace run start end";

struct Program {
    name: String,
    words: Vec<&'static str>,
    source: String,
}

impl Program {
    fn parse(entry: &'static str) -> Self {
        let (heading, text) = entry.split_once('\n').unwrap();
        let mut words: Vec<_> = heading.split(' ').collect();
        let (before, body) = text.split_once("%%\n").unwrap_or(("", text));
        let prelude = include_str!("correct/prelude.h");
        let source = match text.contains("main(") {
            true => text.to_owned(),
            false => format!("{prelude}{before}int main(int argc, char **argv) {{\n{body}}}\n"),
        };
        Self {
            name: words.remove(0).to_owned(),
            words,
            source,
        }
    }

    fn with_own(name: &str) -> Self {
        Self {
            name: format!("own-{name}"),
            words: match name {
                "syscall" => vec!["quick"],
                // Only a strict standard keeps it out of <stdio.h>.
                "fdopen" => vec!["-std=c11"],
                _ => Vec::new(),
            },
            source: format!(
                "#include <stdio.h>\nint {name} = 5;\nint main(void) {{ int a; printf(\"? \"); \
                 scanf(\"%d\", &a); printf(\"%d\\n\", {name} + a + !tmpfile() + !fopen(\"x\", \
                 \"r\")); }}\n"
            ),
        }
    }

    fn is(&self, word: &str) -> bool {
        self.words.contains(&word)
    }

    /// What is wrong with labgrade's result, if anything.
    fn fault(&self) -> Option<String> {
        let mut flags = self.words.clone();
        flags.retain(|word| word.starts_with('-'));
        flags.extend(self.is("tasks").then_some("-pthread"));
        let processes = if self.is("tasks") { 8 } else { 1 };
        let tables = format!("[build]\nflags = {flags:?}\n[run]\nprocesses = {processes}");
        let lab = Lab::new(User::Own, &tables);
        lab.student("ann", &self.source)
            .write("lab/tests/one.in", "3 4\nfive six\n");
        lab.write("lab/tests/one.out", self.plain_output(&lab, &flags));

        let finished = Finished::of(&mut lab.grading(&[]));
        if !lab.path("out/results.json").exists() {
            return Some(format!("{}:\n{}", self.name, finished.stderr));
        }
        let marks = lab.marks("out");
        let is_refused = self.is("refused") || (self.is("private") && !has_namespaces());
        let is_right = match marks.status("ann") {
            "not-graded" => is_refused && marks.findings("ann").contains(&"refused-call"),
            _ => !self.is("refused") && marks.score("ann") == 100.0,
        };
        (!is_right).then(|| format!("{}:\n{}", self.name, lab.read("out/details/ann.txt")))
    }

    fn plain_output(&self, lab: &Lab, flags: &[&str]) -> Vec<u8> {
        lab.write("plain/a.c", &self.source);
        let mut gcc = Command::new("gcc");
        gcc.current_dir(lab.path("plain")).arg("a.c").args(flags);
        Finished::of(gcc.args(["-lm", "-o", "program"])).exits(0);
        let run = Command::new("./program")
            .current_dir(lab.path("plain"))
            .env("LC_ALL", "C.UTF-8")
            .stdin(File::open(lab.path("lab/tests/one.in")).unwrap())
            .output()
            .unwrap();
        assert!(
            run.status.success() && !run.stdout.is_empty(),
            "{}: {run:?}",
            self.name
        );
        run.stdout
    }
}

fn programs() -> Vec<Program> {
    let listed = LISTS.iter().flat_map(|list| list.split("## ").skip(1));
    let named = FREE_NAMES.split(' ').map(Program::with_own);
    listed.map(Program::parse).chain(named).collect()
}

fn assert_all_right(is_quick: bool) {
    let programs = programs();
    assert!(programs.len() >= 200, "{}", programs.len());
    let chosen = programs
        .iter()
        .filter(|program| program.is("quick") == is_quick);
    let faults: Vec<_> = chosen.filter_map(Program::fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn correct_programs_lose_no_mark() {
    assert_all_right(true);
}

#[test]
#[ignore = "takes two minutes"]
fn many_more_correct_programs_lose_no_mark() {
    assert_all_right(false);
}
