//! Asking a lab's checker or validator about a run.

use super::references::ReferencePrograms;
use crate::compare::CheckerVerdict;
use crate::error::{Error, Result};
use crate::model::{Case, Input, NamedFile, Points, Run, TestReport, Validation, Verdict};
use crate::rubric::Protocol;
use crate::run::{Repeat, Tool};
use crate::text::{escape, shorten};

impl ReferencePrograms<'_> {
    /// `None` unless the case is judged that way, and the run finished.
    pub fn ruling(&self, case: &Case, run: &Run) -> Result<Option<CheckerVerdict>> {
        super::commands::ensure_left_alone(case, run)?;
        if run.test == Some(TestReport::Absent) {
            return Err(Error::grader(
                "a unit test was left out of the build, by an #if around it. Remove the test, or define what it needs in `flags`",
            ));
        }
        let rules = self.rubric.compare_for(case);
        let is_asked =
            rules.checker.is_some() && run.ending.is_exit() && !case.input.is_self_judged();
        let Some(checker) = self.runner.checker.as_ref().filter(|_| is_asked) else {
            return Ok(None);
        };
        let ruling = match (&run.conversation, rules.protocol) {
            (Some(said), _) => self.scored(checker, case, said.validation.clone()),
            (_, Protocol::Checker) => self.checked(checker, case, run),
            (_, Protocol::Validator) => {
                self.scored(checker, case, self.validated(checker, case, &run.stdout)?)
            }
            (_, Protocol::Interactive) => return Ok(None),
        };
        ruling.map(Some)
    }

    fn checked(&self, checker: &Tool, case: &Case, run: &Run) -> Result<CheckerVerdict> {
        let files = [
            NamedFile::new("input", case.input.main(self.rubric.run.input.as_deref())),
            NamedFile::new("output", &*run.stdout),
            NamedFile::new("expected", &*case.expected.stdout),
        ];
        let input = Input {
            args: files.iter().map(|file| file.name.clone()).collect(),
            files: files.into(),
            ..Input::default()
        };
        let parse = |output: &[u8]| {
            CheckerVerdict::parse(output).ok_or_else(|| Error::input(format!(
                "it printed \"{}\", and has to start with pass, wrong-format, wrong-answer or a share from 0 to 1",
                shorten(&escape(output), 100)
            )))
        };
        match checker.output(self.runner, &input, Repeat::First, |it| parse(it).map(drop)) {
            Err(Error::Input(why)) => Err(Error::grader(format!(
                "the checker failed on {}: {why}",
                case.name
            ))),
            output => parse(&output?),
        }
    }

    fn validated(&self, validator: &Tool, case: &Case, output: &[u8]) -> Result<Validation> {
        let input = case.input.main(self.rubric.run.input.as_deref());
        validator.validate(self.runner, input, &case.expected.stdout, output)
    }

    fn scored(
        &self,
        validator: &Tool,
        case: &Case,
        validation: Validation,
    ) -> Result<CheckerVerdict> {
        let Validation {
            is_accepted,
            score,
            share,
            message,
        } = validation;
        let share = match (share, score) {
            _ if !is_accepted => {
                return Ok(CheckerVerdict {
                    verdict: Verdict::WrongAnswer,
                    share: None,
                    hint: message,
                });
            }
            (Some(share), _) => share,
            (_, Some(score)) => match self.full_score(validator, case)? {
                Some(full) => score / full,
                None if score <= Points::one() => score,
                None => {
                    return Err(Error::grader(format!(
                        "the validator gives {score} on {}, and nothing shows what full marks are. Add a `reference` in C or C++",
                        case.name
                    )));
                }
            },
            _ => Points::one(),
        };
        Ok(CheckerVerdict::of_share(share, message))
    }

    /// What the case's own answer scores, or else the reference.
    fn full_score(&self, validator: &Tool, case: &Case) -> Result<Option<Points>> {
        let of_answer = match self.rubric.compare.is_interactive() {
            true => None,
            false => Some(self.validated(validator, case, &case.expected.stdout)?),
        };
        let mut best = of_answer.filter(|it| it.is_accepted);
        if best.is_none()
            && let Some(answer) = self.try_answer(&case.input)?
        {
            best = Some(match &answer.run.conversation {
                Some(said) => said.validation.clone(),
                None => self.validated(validator, case, &answer.run.stdout)?,
            });
        }
        Ok(best.and_then(|it| it.score).filter(|it| !it.is_zero()))
    }
}
