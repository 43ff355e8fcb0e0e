//! Whether an input has an answer that every correct program gives.

use crate::build::Variant;
use crate::cases::references::{Flaw, ReferenceAnswer, ReferencePrograms};
use crate::cases::ties::shows_a_tie;
use crate::compare::BatchJudge;
use crate::error::{Error, Result, if_possible};
use crate::model::{Case, Ending, Expected, Input, Run, Verdict};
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
    pub fn in_words(self) -> &'static str {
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
    pub answer: ReferenceAnswer,
    pub unfair: Option<Unfair>,
}

pub struct Fairness<'a> {
    pub references: &'a ReferencePrograms<'a>,
    correct: Vec<Program<'a>>,
    /// The reference, built to stop where it overflows.
    trapping: Option<Program<'a>>,
    /// The reference, printing more decimals.
    precise: Option<Program<'a>>,
}

impl<'a> Fairness<'a> {
    pub fn new(references: &'a ReferencePrograms<'a>) -> Result<Self> {
        let solution = references.solution();
        let trapping = solution.map(|solution| if_possible(solution.rebuilt(Variant::Trapping)));
        let precise = references.precise_sources.as_ref();
        let precise = precise.map(|files| Program::lenient(references.runner, files));
        let correct = references.also_correct()?.into_iter();
        Ok(Self {
            references,
            correct: correct.map(|(_, program)| program).collect(),
            trapping: trapping.transpose()?.and_then(Result::ok),
            precise: precise.transpose()?.filter(|p| p.build.succeeded),
        })
    }

    /// Gives a case the reference's answer.
    pub fn check(&self, mut case: Case) -> Result<Checked> {
        let answer = self.references.try_answer(&case.input)?;
        let answer = answer.ok_or(Error::input("generated cases need a `reference`"))?;
        case.expected = Expected::from(&*answer.run);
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

    /// The case with its answer, if it is fair.
    pub fn case(&self, case: Case) -> Result<Option<Case>> {
        let checked = self.check(case)?;
        Ok(checked.unfair.is_none().then_some(checked.case))
    }

    /// Likewise, for an answer that is known to be steady and free of overflows.
    pub fn with_answer(&self, mut case: Case, answer: &Run) -> Result<Option<Case>> {
        case.expected = answer.into();
        let is_unfair = self.is_disputed(&case)? || self.has_tie(&case.input)?;
        Ok((!is_unfair).then_some(case))
    }

    fn is_disputed(&self, case: &Case) -> Result<bool> {
        for program in &self.correct {
            let judge = BatchJudge::new(self.references.rubric, [case].into_iter());
            if self.references.verdict(&judge, program, case)? != Verdict::Pass {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn overflows(&self, input: &Input) -> Result<bool> {
        let Some(trapping) = &self.trapping else {
            return Ok(false);
        };
        let run = trapping.run(input, self.references.answer_limits(), Repeat::First)?;
        Ok(matches!(run.ending, Ending::Signalled(_)))
    }

    fn has_tie(&self, input: &Input) -> Result<bool> {
        let Some(precise) = &self.precise else {
            return Ok(false);
        };
        let run = precise.run(input, self.references.answer_limits(), Repeat::First)?;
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
