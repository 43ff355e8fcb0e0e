//! The list of commands, and starting the one that was asked for.

use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::{
    check, doctor, expect, export, generate, grade, gradescope, handout, init, join, merge, play,
    print, print_raw, regrade, review, schema, settle, show, similar, solve, status, term,
    tournament, verify,
};
use crate::console::{start_debug_log, tell};
use crate::error::{IoContext, Result};

const EXAMPLES: &str = "\
Examples:
  labgrade init lab1 --from solution.c               start a lab from a model solution
  labgrade grade lab1 download.zip --out graded      grade a class
  labgrade show graded ann                           read one student's report
  labgrade check handout main.c                      check your own program, as a student

Exit status: 0 when the job is done, whatever the marks; 1 when a check fails or some student
could not be graded; 2 when the call or an input is wrong.";

/// Most labs have no use for these, so the help lists them apart.
const FOR_GAMES: [&str; 3] = ["play", "solve", "tournament"];

/// Grades C lab submissions, and explains every lost mark.
#[derive(Parser)]
#[command(version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Log each step on standard error
    #[arg(long, short, global = true, display_order = 100)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Verify(verify::Args),
    Handout(handout::Args),
    Grade(grade::Args),
    Show(show::Args),
    Review(review::Args),
    Regrade(regrade::Args),
    Similar(similar::Args),
    Join(join::Args),
    Settle(settle::Args),
    Export(export::Args),
    Term(term::Args),
    Check(check::Args),
    Gen(generate::Args),
    Expect(expect::Args),
    Gradescope(gradescope::Args),
    Doctor(doctor::Args),
    Merge(merge::Args),
    Play(play::Args),
    Solve(solve::Args),
    Tournament(tournament::Args),
    #[command(hide = true)]
    Autograde(gradescope::AutogradeArgs),
    /// Print the JSON Schema of a rubric, for editors
    #[command(after_help = "Example:\n  labgrade schema > rubric.schema.json")]
    Schema,
    /// Print a script that completes commands in a shell
    #[command(after_help = "Example:\n  source <(labgrade completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
    /// Write a manual page for each command
    #[command(hide = true)]
    Manual {
        dir: PathBuf,
    },
}

pub fn main() -> ExitCode {
    if let Some(status) = crate::sandbox::serve_if_supervisor() {
        return status;
    }
    let matches = with_games_apart(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if cli.verbose {
        start_debug_log();
    }
    run(cli.command).unwrap_or_else(|error| {
        const ERROR: Style = AnsiColor::Red.on_default().bold();
        let message = crate::text::escape_lines(error.to_string().replace('\t', " "));
        tell(format_args!(
            "{ERROR}error:{ERROR:#} {}",
            message.trim_end()
        ));
        ExitCode::from(error.exit_status())
    })
}

fn with_games_apart(mut cli: clap::Command) -> clap::Command {
    let mut help = "For labs that are games:\n".to_owned();
    for name in FOR_GAMES {
        cli = cli.mut_subcommand(name, |command| {
            let about = command.get_about().cloned().unwrap_or_default();
            help += &format!("  {name:<13}{about}\n");
            command.hide(true)
        });
    }
    cli.after_help(format!("{help}\n{EXAMPLES}"))
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Grade(args) => grade::run(args),
        Command::Regrade(args) => regrade::run(args),
        Command::Show(args) => show::run(args),
        Command::Review(args) => review::run(args),
        Command::Similar(args) => similar::run(args),
        Command::Check(args) => check::run(args),
        Command::Init(args) => init::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Gen(args) => generate::run(args),
        Command::Expect(args) => expect::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Play(args) => play::run(args),
        Command::Tournament(args) => tournament::run(args),
        Command::Handout(args) => handout::run(args),
        Command::Term(args) => term::run(args),
        Command::Join(args) => join::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Doctor(_) => doctor::run(),
        Command::Settle(args) => settle::run(args),
        Command::Export(args) => export::run(args),
        Command::Gradescope(args) => gradescope::pack(args),
        Command::Autograde(args) => gradescope::autograde(args),
        Command::Schema => print(schema()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "labgrade", &mut script);
            print_raw(&script)
        }
        Command::Manual { dir } => {
            std::fs::create_dir_all(&dir).writing(&dir)?;
            clap_mangen::generate_to(Cli::command().after_help(EXAMPLES), &dir).writing(&dir)?;
            status(true)
        }
    }
}
