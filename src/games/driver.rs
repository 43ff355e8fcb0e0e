//! The driver for a lab whose program plays a game.

use std::collections::BTreeSet;
use std::time::Duration;

use rayon::prelude::*;

use super::arbiter::{Contestant, GameEvidence, PlayerSide, arbitrate};
use super::cases::{GameCase, game_cases};
use super::keys::Goal;
use super::replay::{Replay, Transcript};
use super::review::Review;
use super::rules::GameRules;
use crate::cases::LabCheck;
use crate::compare::findings;
use crate::error::{Result, if_possible};
use crate::examine::driver::{Driver, DriverEvidence};
use crate::model::*;
use crate::rubric::Rubric;
use crate::run::{Program, Repeat, Runner, checks};

const LOSES_WITH_POINTS: &str = "Your program gives away points, and with them whole games. Try \
    the marked position with `labgrade solve --points`. Count the opponent's best replies, and the \
    bonus at the end.";
const LOOK_FOR_REFUSALS: Duration = Duration::from_millis(250);
const STUDENT: &str = "you";

pub struct GameDriver<'a> {
    rubric: &'a Rubric,
    rules: &'a GameRules,
    runner: &'a Runner,
    cases: Vec<GameCase>,
}

impl<'a> GameDriver<'a> {
    pub fn new(rubric: &'a Rubric, rules: &'a GameRules, runner: &'a Runner) -> Result<Self> {
        Ok(Self {
            rubric,
            rules,
            runner,
            cases: game_cases(rubric, rules)?,
        })
    }

    /// Whether the games tell skill from luck, and a remark on what each reference player would
    /// get.
    pub fn verify(&self) -> Result<(Vec<LabCheck>, Vec<String>)> {
        let full = self.rubric.points_for_cases();
        let mut faults = Vec::new();
        let mut remarks = Vec::new();
        for (rank, name) in self.rules.game.players().into_iter().enumerate() {
            let mark = self.share_of(name)? * full.clone();
            if rank == 0 && mark.clone() * Points::whole(2) > full {
                faults.push(format!(
                    "{name} gets {mark} of {full}: raise `solvable`, or add larger `endgames`"
                ));
            }
            remarks.push(format!("{name} would get {mark} of {full}"));
        }
        let statement = "the weakest reference player gets at most half of the marks".to_owned();
        Ok((vec![LabCheck { statement, faults }], remarks))
    }

    /// The share of the games' points that a reference player would get.
    fn share_of(&self, name: &str) -> Result<Points> {
        let seed = self.rules.seed;
        let mut earned = Points::zero();
        for case in &self.cases {
            let review = self.review(
                case,
                &self.play(case, Contestant::Reference { name, seed })?,
            );
            if review.verdict == Verdict::Pass || self.rubric.marks.partial_credit {
                earned = earned + review.share;
            }
        }
        Ok(earned * Points::ratio(1, self.cases.len()))
    }

    fn play(&self, case: &GameCase, student: Contestant) -> Result<GameEvidence> {
        let mut contestants = [
            student,
            Contestant::Reference {
                name: &case.opponent,
                seed: case.opponent_seed,
            },
        ];
        contestants.rotate_left(case.seat);
        arbitrate(
            self.runner,
            self.rules,
            case.start,
            contestants.map(|contestant| PlayerSide {
                contestant,
                files: None,
            }),
        )
    }

    fn review(&self, case: &GameCase, played: &GameEvidence) -> Review {
        Review::of(self.rules, &played.transcript, case.seat)
    }

    /// With advice for the lab's own goal: a search for the win would not mend a game for points.
    fn finding(&self, cause: Cause) -> Finding {
        let mut finding = Finding::from(cause);
        if (cause, self.rules.goal) == (Cause::ThrowsWonGames, Goal::Points) {
            finding.advice = LOSES_WITH_POINTS.into();
        }
        finding
    }

    fn outcome(&self, case: &GameCase, played: GameEvidence, review: Review) -> CaseOutcome {
        let mut players = [STUDENT.to_owned(), case.opponent.clone()];
        players.rotate_left(case.seat);
        let place = format!("{}: {}", case.label.name, review.reason);
        let replay = Replay {
            board: self.rules.game.drawing(),
            players,
            stderr: played.remains[case.seat].stderr.clone(),
            transcript: played.transcript,
            slips: review.slips,
        };
        CaseOutcome {
            earned_for: review.earned_for.into(),
            right: review.share,
            exhibit: Some(Secret::new(Exhibit::Game(replay))),
            example: (review.verdict != Verdict::Pass).then_some(Secret::new(DiffExample {
                place,
                expected: None,
                actual: None,
            })),
            ..CaseOutcome::new(
                &case.label,
                review.verdict,
                Explanation::public(review.reason),
            )
        }
    }

    /// The program's side of a game, as one input.
    fn dialogue(&self, transcript: &Transcript, game_case: &GameCase) -> Case {
        let game = &self.rules.game;
        let prompts = transcript
            .positions()
            .into_iter()
            .skip(game_case.seat)
            .step_by(2)
            .map(|position| game.prompt(position));
        let dialogue = game.greeting() + &prompts.collect::<String>();
        Case {
            name: game_case.label.name.clone(),
            input: Input::with_main(None, dialogue.into_bytes()),
            ..Case::default()
        }
    }

    /// What the sandbox refuses the program in a game that it forfeited.
    fn refusals(&self, program: &Program, dialogue: &Case) -> Result<Vec<Refusal>> {
        let mut limits = self.runner.limits_for(dialogue);
        limits.time = limits.time.min(LOOK_FOR_REFUSALS);
        let run = program.run(&dialogue.input, limits, Repeat::Observed)?;
        Ok(run.trace.refusals.clone())
    }

    /// Feeds the program a dialogue again, with the sanitizers watching.
    fn explain_crash(&self, program: &Program, dialogue: &Case) -> Result<Option<Finding>> {
        let limits = self.runner.limits_for(dialogue);
        let run = program.run(&dialogue.input, limits, Repeat::First)?;
        if run.ending.verdict() == Some(Verdict::Crash) {
            Ok(if_possible(checks::sanitize(program, &[(dialogue, &run)]))?.unwrap_or(None))
        } else {
            Ok(None)
        }
    }
}

impl Driver for GameDriver<'_> {
    fn labels(&self) -> Vec<CaseLabel> {
        self.cases.iter().map(|case| case.label.clone()).collect()
    }

    fn exercise<'p>(&self, program: &Program<'p>) -> Result<DriverEvidence<'p>> {
        let mut cases = Vec::new();
        let mut faults = Vec::new();
        let mut refusals = Vec::new();
        let mut causes = BTreeSet::new();
        // A move may take minutes, so idle cores help with a program that hangs.
        let games = self.cases.par_iter().with_max_len(1);
        let games = games.map(|case| self.play(case, Contestant::Program(program)));
        for (case, played) in self.cases.iter().zip(games.collect::<Result<Vec<_>>>()?) {
            let review = self.review(case, &played);
            if let Some(cause) = review.cause
                && causes.insert(cause)
                && played.transcript.forfeit_by(case.seat).is_some()
            {
                let dialogue = self.dialogue(&played.transcript, case);
                if refusals.is_empty() {
                    refusals = self.refusals(program, &dialogue)?;
                }
                if cause == Cause::Crashes {
                    faults.extend(self.explain_crash(program, &dialogue)?);
                }
            }
            cases.push(self.outcome(case, played, review));
        }
        let general = causes.into_iter().map(|cause| self.finding(cause));
        Ok(DriverEvidence {
            cases,
            findings: findings::arrange(Vec::new(), faults, general.collect()),
            refusals,
            stand_in: None,
        })
    }

    fn digest(&self) -> Digest {
        let games: Vec<_> = self
            .cases
            .iter()
            .map(|case| (case.start, case.seat, &case.opponent, case.opponent_seed))
            .collect();
        Digest::of(&(self.rules.digest, games))
    }

    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    fn notes(&self) -> Vec<String> {
        let due = match self.rules.goal {
            Goal::Win => "wins every game in which it had a sure win",
            Goal::Points => {
                "ends with the lead, or else the points of its own, that it could have been sure of"
            }
        };
        vec![format!(
            "Every student plays the same games against reference players, so no mark depends on a \
             classmate. A program gets full marks if it {due}. Only positions of size {} or less \
             count towards that; in larger ones a move has only to be legal and in time.",
            self.rules.solvable
        )]
    }
}
