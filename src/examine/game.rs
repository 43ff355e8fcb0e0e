//! The driver for a lab whose program plays a game.

use std::collections::BTreeSet;

use super::driver::{Driver, Examination};
use crate::compare::findings;
use crate::error::Result;
use crate::examine::Review;
use crate::model::CaseOutcome;
use crate::model::Stake;
use crate::model::*;
use crate::rubric::{GameRules, Goal, Rubric};
use crate::run::{Contestant, Played, Program, Repeat, Runner, Side, TIMEOUTS_IN_FULL};
use crate::suite::{Claim, GameCase, game_cases};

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

    /// Whether the games tell skill from luck, and a remark on what each reference player would get.
    pub fn verify(&self) -> Result<(Vec<Claim>, Vec<String>)> {
        let full: Points = self
            .cases
            .iter()
            .map(|case| case.stake.points.clone())
            .sum();
        let mut marks = Vec::new();
        for name in self.rules.game.players() {
            let player = Contestant::Reference {
                name,
                seed: self.rules.seed,
            };
            let earned = |case: &GameCase| {
                Ok(self.review(case, &self.play(case, player)?).share * case.stake.points.clone())
            };
            marks.push((name, self.cases.iter().map(earned).sum::<Result<Points>>()?));
        }
        let lucky = marks
            .first()
            .filter(|(_, mark)| mark.clone() * Points::whole(2) > full);
        let fault = |(name, mark): &(&str, Points)| {
            format!("{name} gets {mark} of {full}: raise `solvable`, or add larger `endgames`")
        };
        let statement = "the weakest reference player gets at most half of the marks".to_owned();
        let remarks = marks
            .iter()
            .map(|(name, mark)| format!("{name} would get {mark} of {full}"))
            .collect();
        Ok((
            vec![Claim {
                statement,
                faults: lucky.iter().copied().map(fault).collect(),
            }],
            remarks,
        ))
    }

    fn play(&self, case: &GameCase, student: Contestant) -> Result<Played> {
        let mut contestants = [
            student,
            Contestant::Reference {
                name: &case.opponent,
                seed: case.opponent_seed,
            },
        ];
        contestants.rotate_left(case.seat);
        self.runner.arbitrate(
            self.rules,
            case.start,
            contestants.map(|contestant| Side {
                contestant,
                files: None,
            }),
        )
    }

    fn review(&self, case: &GameCase, played: &Played) -> Review {
        Review::of(
            self.rules,
            self.rubric.marks.partial_credit,
            &played.transcript,
            case.seat,
        )
    }

    fn outcome(&self, case: &GameCase, played: Played, review: Review) -> CaseOutcome {
        let mut players = [STUDENT.to_owned(), case.opponent.clone()];
        players.rotate_left(case.seat);
        let place = format!("{}: {}", case.stake.name, review.reason);
        let replay = Replay {
            board: self.rules.game.drawing(),
            players,
            stderr: played.remains[case.seat].stderr.clone(),
            transcript: played.transcript,
            slips: review.slips,
        };
        CaseOutcome {
            share: review.share,
            exhibit: Some(Exhibit::Game(replay)),
            example: (review.verdict != Verdict::Pass).then_some(Example {
                place,
                expected: None,
                actual: None,
            }),
            ..CaseOutcome::new(&case.stake, review.verdict, review.reason)
        }
    }

    /// Feeds the program its side of a game again, as one input, with the sanitizers watching.
    fn explain_crash(
        &self,
        program: &Program,
        transcript: &Transcript,
        seat: usize,
    ) -> Result<Option<Finding>> {
        let game = &self.rules.game;
        let prompts = transcript
            .positions()
            .into_iter()
            .skip(seat)
            .step_by(2)
            .map(|position| game.prompt(position));
        let dialogue = game.greeting() + &prompts.collect::<String>();
        let case = Case {
            input: Input::with_main(None, dialogue.into_bytes()),
            ..Case::default()
        };
        let run = program.run(&case.input, self.runner.limits_for(&case), Repeat::First)?;
        if run.ending.verdict() == Some(Verdict::Crash) {
            program.sanitize(&[(&case, &run)])
        } else {
            Ok(None)
        }
    }
}

impl Driver for GameDriver<'_> {
    fn stakes(&self) -> Vec<Stake> {
        self.cases.iter().map(|case| case.stake.clone()).collect()
    }

    fn examine(&self, program: &Program) -> Result<Examination> {
        let (mut cases, mut causes, mut faults) = (Vec::new(), BTreeSet::new(), Vec::new());
        let mut timeouts_in_a_row = 0;
        for group in self.cases.chunk_by(|a, b| a.stake.group == b.stake.group) {
            // A move may take minutes, so an endless loop cannot be given every game. But a program
            // that is lost in one kind of game may be at home in the next.
            timeouts_in_a_row = timeouts_in_a_row.min(TIMEOUTS_IN_FULL - 1);
            for case in group {
                if timeouts_in_a_row >= TIMEOUTS_IN_FULL {
                    let reason = "Not played: your program ran out of time in the games just before, which were no larger.";
                    cases.push(CaseOutcome::new(&case.stake, Verdict::Skipped, reason));
                    continue;
                }
                let played = self.play(case, Contestant::Program(program))?;
                let review = self.review(case, &played);
                timeouts_in_a_row = if review.verdict == Verdict::Timeout {
                    timeouts_in_a_row + 1
                } else {
                    0
                };
                if review
                    .cause
                    .is_some_and(|cause| causes.insert(cause) && cause == Cause::Crashes)
                {
                    faults.extend(self.explain_crash(program, &played.transcript, case.seat)?);
                }
                cases.push(self.outcome(case, played, review));
            }
        }
        Ok(Examination {
            cases,
            findings: findings::arrange(Vec::new(), faults, causes),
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
            "Every student plays the same games against reference players, so no mark depends on a classmate. A \
             program gets full marks if it {due}. Only positions of size {} or less count towards that; in larger \
             ones a move has only to be legal and in time.",
            self.rules.solvable
        )]
    }
}
