//! `labgrade tournament`

use std::path::PathBuf;
use std::process::ExitCode;

use super::machine::{self, Machine};
use super::{labs, print, status, tell};
use crate::error::{Result, bail};
use crate::games::results::Tournament;
use crate::games::standings::Standings;
use crate::games::tournament::{self, RoundRobin};
use crate::grade;
use crate::model::NoticeKind;
use crate::model::Shard;
use crate::rubric::RubricReader;
use crate::run::Runner;
use crate::store::{Options, OutputFolder};

const EXAMPLES: &str = "\
Examples:
  labgrade tournament coins-5 submissions/coins --out cup
  labgrade tournament coins-3 download.zip --out cup --reference greedy,minimax";

/// Play every pair of submissions against each other, from both seats
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = labs::GAME_HELP)]
    rubric: PathBuf,
    /// A folder, or a zip or tar of one
    submissions: PathBuf,
    /// Where standings and replays go; a second run there plays only the games that it lacks
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Reference players to enter: random, greedy, sure-win, minimax, hybrid, learner
    #[arg(long, value_name = "PLAYER,...", value_delimiter = ',')]
    reference: Vec<String>,
    /// As for `grade`; a team enters once
    #[arg(long, value_name = "CSV")]
    teams: Option<PathBuf>,
    /// As for `grade`; only its choices of files count here [default: overrides.toml in the output
    /// folder]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Play part K of N, counting from 1; `labgrade merge` joins the parts
    #[arg(long, value_name = "K/N", value_parser = machine::parse_shard)]
    shard: Option<Shard>,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let rubric = labs::load_before(&args.rubric, &args.submissions, RubricReader::Ta)?;
    let rules = rubric.game_rules()?;
    if let Some(name) = args
        .reference
        .iter()
        .find(|name| !rules.game.players().contains(&name.as_str()))
    {
        return Err(labs::no_such_player(&*rules.game, name));
    }
    if args.shard.is_some() && rules.keep.is_some() {
        bail!(
            "this lab's players keep files, so each game depends on those before it and the \
             tournament cannot be split. Leave out --shard, or remove `keep` from the rubric."
        );
    }
    let options = Options {
        submissions: args.submissions.clone().into(),
        teams: args.teams.map(Into::into),
        overrides: args.overrides.into_iter().map(Into::into).collect(),
        ..Options::default()
    };
    let (class, _) = grade::read_chosen_class(&rubric, &options, &args.out, &[])?;
    for student in &class.submissions {
        if let Some(unfit) = student
            .attention
            .iter()
            .find(|it| it.kind == NoticeKind::ChosenFile)
        {
            bail!("{}: {}", student.id, unfit.text);
        }
    }
    args.machine.start_jobs()?;
    let secrets = [args.submissions.as_path(), &args.out];
    let containment = grade::containment(args.machine.no_containment, &secrets)?;
    let output = OutputFolder::open(&args.out, &tournament::job(&rubric.name))?;
    let round_robin = RoundRobin {
        rubric: &rubric,
        rules,
        runner: &Runner::new(&rubric, containment, output.cache.clone())?,
        class: &class,
        references: &args.reference.into_iter().collect(),
        shard: args.shard,
    };
    let played = round_robin.run(&|steps, verb| {
        let bar = crate::console::progress(steps, verb);
        Box::new(move || bar.step())
    })?;
    tournament::publish(&output, &played)?;
    output.cache.keep_only(Default::default());
    let status = announce(&played)?;
    tell(format_args!(
        "\nStandings and replays are in {0}. Start at {0}/index.html.",
        args.out.display()
    ));
    Ok(status)
}

pub fn announce(played: &Tournament) -> Result<ExitCode> {
    print(Standings::new(played).summary())?;
    status(played.undecided.is_empty())
}
