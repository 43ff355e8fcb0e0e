//! `labgrade doctor`

use std::path::Path;
use std::process::ExitCode;

use anstyle::AnsiColor;

use super::{labs, machine, print, status};
use crate::build::TOOL_LIMITS;
use crate::error::{Error, Result};
use crate::model::{Ending, Input, Limits, NamedFile};
use crate::rubric::RubricReader;
use crate::run::{Program, Repeat, Runner, checks};
use crate::sandbox::Containment;
use crate::text::escape_lines;

/// Try this machine's compiler and containment, and say how to mend each gap
#[derive(clap::Args)]
#[command(after_help = "Example:\n  labgrade doctor\n\n\
        Exit status: 1 if `labgrade grade` would not work here.")]
pub struct Args {}

/// Prints a variable that it never set and an address, and then starts three children.
const PROBE: &str = r#"
#include <stdio.h>
#include <unistd.h>
static int unset(int set) { volatile int kept[64]; if (set) kept[9] = 7; return kept[9]; }
int main(void) {
    int local = unset(1);
    local = unset(0);
    printf("%d %p\n", local, (void *)&local);
    for (int i = 0; i < 3; i++) if (fork() == 0) return usleep(200000);
    return 0;
}
"#;

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Fine,
    /// Grading works, but less well.
    Gap,
    Broken,
}

struct DoctorRow {
    subject: &'static str,
    state: Health,
    words: String,
}

pub fn run() -> Result<ExitCode> {
    let mut rows = vec![match Containment::probe() {
        Ok(level) => DoctorRow {
            subject: "containment",
            state: Health::Fine,
            words: level.to_string(),
        },
        Err(why) => DoctorRow {
            subject: "containment",
            state: Health::Broken,
            words: format!(
                "{why}\nUntil then `grade` needs --no-containment. `check` works as it is."
            ),
        },
    }];
    let runner = machine::own_runner(&labs::load(Path::new("risk"), RubricReader::Ta)?);
    match runner.and_then(|runner| try_programs(&runner)) {
        Ok(more) => rows.extend(more),
        Err(error) => rows.push(DoctorRow {
            subject: "compiler",
            state: Health::Broken,
            words: error.to_string(),
        }),
    }
    print(rows.iter().map(line).collect::<String>())?;
    status(rows.iter().all(|row| row.state != Health::Broken))
}

fn try_programs(runner: &Runner) -> Result<Vec<DoctorRow>> {
    let sources = [NamedFile {
        name: "probe.c".to_owned(),
        bytes: PROBE.into(),
    }];
    let probe = Program::new(runner, &sources)?;
    if !probe.build.succeeded {
        return Err(Error::grader(format!(
            "a correct program does not build:\n{}",
            probe.build.log
        )));
    }
    let run = |processes| {
        probe.run(
            &Input::default(),
            Limits {
                processes,
                ..TOOL_LIMITS
            },
            Repeat::First,
        )
    };
    let (single, forking) = (run(1)?, run(2)?);
    if single.ending != Ending::Exited(0) {
        let stderr = String::from_utf8_lossy(&single.stderr);
        return Err(Error::grader(format!(
            "a correct program {}\n{stderr}",
            single.ending
        )));
    }
    let row = |subject, is_fine, fine: &str, gap: &str| match is_fine {
        true => DoctorRow {
            subject,
            state: Health::Fine,
            words: fine.to_owned(),
        },
        false => DoctorRow {
            subject,
            state: Health::Gap,
            words: gap.to_owned(),
        },
    };
    let compiler = &runner.toolchain.compiler;
    Ok(vec![
        DoctorRow {
            subject: "compiler",
            state: Health::Fine,
            words: format!("{}, at {}", compiler.version, compiler.path.display()),
        },
        row(
            "sanitizers",
            checks::has_sanitizers(runner)?,
            "a crash is traced to its line",
            "They do not work, so a crash is not traced to its line.\n\
             Install the compiler's libasan and libubsan.",
        ),
        row(
            "variables",
            single.stdout.starts_with(b"-16843010 "),
            "one that is never set holds a pattern",
            "One that is never set holds anything, so a mark can depend on luck.\n\
             Use gcc 12 or later.",
        ),
        row(
            "addresses",
            single.stdout == forking.stdout,
            "the same on every run",
            "They are random, so a program that strays out of bounds may differ between runs.\n\
             Grade on Linux, outside Docker or with a seccomp profile that allows `personality`.",
        ),
        row(
            "processes",
            forking.ending == Ending::ProcessLimit,
            "counted one by one",
            "Without ptrace, a rubric's `processes` above 1 is only roughly enforced.\n\
             For such labs, grade on Linux with kernel.yama.ptrace_scope at 0 or 1.",
        ),
    ])
}

fn line(row: &DoctorRow) -> String {
    let (label, colour) = match row.state {
        Health::Fine => ("ok", AnsiColor::Green),
        Health::Gap => ("gap", AnsiColor::Yellow),
        Health::Broken => ("broken", AnsiColor::Red),
    };
    let (style, indent) = (colour.on_default(), format!("\n{:20}", ""));
    let words = escape_lines(row.words.trim_end()).replace('\n', &indent);
    format!("{style}{label:7}{style:#}{:13}{words}\n", row.subject)
}
