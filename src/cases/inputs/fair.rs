//! Whether an input has an answer that every correct program gives.

use std::collections::BTreeMap;

use crate::build::Variant;
use crate::cases::staff::{Answer, Flaw, Staff};
use crate::cases::ties::shows_a_tie;
use crate::compare::BatchJudge;
use crate::error::{Error, Result};
use crate::model::{Case, Ending, Expected, Input, Verdict};
use crate::run::{Program, Repeat};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unfair {
    Disputed,
    Overflows,
    ReadsUnset,
    Unsteady,
    Fails,
    Tie,
}

impl Unfair {
    /// Completes "an input on which ...".
    fn in_words(self) -> &'static str {
        match self {
            Self::Disputed => "correct solutions disagree",
            Self::Overflows => "the reference overflows a number or an array",
            Self::ReadsUnset => "the reference reads memory that it never set",
            Self::Unsteady => "the reference is not deterministic",
            Self::Fails => "the reference fails",
            Self::Tie => "an answer lies halfway between two roundings",
        }
    }
}

/// An input with the reference's answer. Only one that is not `unfair` may cost a student marks.
pub struct Checked {
    /// It has no name yet.
    pub case: Case,
    pub answer: Answer,
    pub unfair: Option<Unfair>,
}

pub struct Fairness<'a> {
    pub staff: &'a Staff<'a>,
    correct: Vec<Program<'a>>,
    /// The reference, built to stop where it overflows.
    trapping: Option<Program<'a>>,
    /// The reference, printing more decimals.
    precise: Option<Program<'a>>,
}

impl<'a> Fairness<'a> {
    pub fn new(staff: &'a Staff<'a>) -> Result<Self> {
        let solution = staff.solution();
        let trapping = solution.map(|solution| solution.rebuilt(Variant::Trapping));
        let precise = staff.precise_sources.as_ref();
        let precise = precise.map(|files| staff.runner.program(files, Variant::Lenient));
        let correct = staff.also_correct()?.into_iter();
        Ok(Self {
            staff,
            correct: correct.map(|(_, program)| program).collect(),
            trapping: trapping.transpose()?.filter(|p| p.build.succeeded),
            precise: precise.transpose()?.filter(|p| p.build.succeeded),
        })
    }

    /// The case is compared by the rules of `set`.
    pub fn check(&self, input: Input, set: &str) -> Result<Checked> {
        let answer = self.staff.try_answer(&input)?;
        let answer = answer.ok_or(Error::input("generated cases need a `reference`"))?;
        let case = Case {
            input,
            expected: Expected {
                set: set.to_owned(),
                ..Expected::from(&*answer.run)
            },
            ..Case::default()
        };
        let unfair = match answer.flaw {
            Some(Flaw::Fails) => Some(Unfair::Fails),
            Some(Flaw::ReadsUnset) => Some(Unfair::ReadsUnset),
            Some(Flaw::Unsteady) => Some(Unfair::Unsteady),
            None if self.is_disputed(&case)? => Some(Unfair::Disputed),
            None if self.overflows(&case.input)? => Some(Unfair::Overflows),
            None if self.has_tie(&case.input)? => Some(Unfair::Tie),
            None => None,
        };
        Ok(Checked {
            case,
            answer,
            unfair,
        })
    }

    /// The input as a case, if it is fair.
    pub fn case(&self, input: Input, set: &str) -> Result<Option<Case>> {
        let checked = self.check(input, set)?;
        Ok(checked.unfair.is_none().then_some(checked.case))
    }

    fn is_disputed(&self, case: &Case) -> Result<bool> {
        for program in &self.correct {
            let judge = BatchJudge::new(self.staff.rubric, [case].into_iter());
            if self.staff.verdict(&judge, program, case)? != Verdict::Pass {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn overflows(&self, input: &Input) -> Result<bool> {
        let Some(trapping) = &self.trapping else {
            return Ok(false);
        };
        let run = trapping.run(input, self.staff.answer_limits(), Repeat::First)?;
        Ok(matches!(run.ending, Ending::Signalled(_)))
    }

    fn has_tie(&self, input: &Input) -> Result<bool> {
        let Some(precise) = &self.precise else {
            return Ok(false);
        };
        let run = precise.run(input, self.staff.answer_limits(), Repeat::First)?;
        Ok(shows_a_tie(&run))
    }

    pub fn save(&self) -> Result<()> {
        let mut programs = self
            .correct
            .iter()
            .chain(&self.trapping)
            .chain(&self.precise);
        programs.try_for_each(Program::save)
    }
}

/// For each reason that one set left inputs out, the shortest of them, on one line.
#[derive(Default)]
pub struct Dropped(BTreeMap<Unfair, String>);

impl Dropped {
    pub fn note(&mut self, reason: Unfair, input: String) {
        let example = self.0.entry(reason).or_insert(input.clone());
        if input.len() < example.len() {
            *example = input;
        }
    }

    pub fn remarks(&self, set: &str) -> impl Iterator<Item = String> {
        self.0.iter().map(move |(reason, example)| {
            let reason = reason.in_words();
            format!("Dropped inputs from \"{set}\" on which {reason}, such as: {example}")
        })
    }
}
