//! The TA's programs: the reference, other correct solutions, known mistakes and the checker.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use crate::build::Variant;
use crate::compare::{BatchJudge, CaseAttempt, Judgement};
use crate::error::{Error, Result, if_possible};
use crate::lab::BatchLab;
use crate::model::{
    Case, CaseOutcome, Digest, Ending, Input, Limits, NamedFile, Run, Trace, Verdict,
};
use crate::rubric::{Reference, Rubric};
use crate::run::{Program, Repeat, Runner, Tool};
use crate::text::{escape, escape_lines, shorten};

const LARGEST_ANSWER: u64 = 32 << 20;

pub struct ReferencePrograms<'a> {
    pub rubric: &'a Rubric,
    pub runner: &'a Runner,
    pub lab: Option<Box<dyn BatchLab>>,
    /// By name.
    pub mistakes: Vec<(&'a str, Program<'a>)>,
    /// The reference's sources, for finding ties in its rounding.
    pub precise_sources: Option<Vec<NamedFile>>,
    solution: Option<Solution<'a>>,
    /// A reference in another language.
    tool: Option<Tool>,
}

struct Solution<'a> {
    plain: Program<'a>,
    /// It has to print the same when memory and the clock are not as usual.
    zeroed: Option<Program<'a>>,
}

impl Solution<'_> {
    /// Why the reference does not repeat this run, if it does not.
    fn unsteadiness(&self, input: &Input, limits: Limits, run: &Run) -> Result<Option<Flaw>> {
        let other = self.zeroed.as_ref().unwrap_or(&self.plain);
        let zeroed = other.run(input, limits, Repeat::Later)?;
        if zeroed.behaves_like(run) {
            return Ok(None);
        }
        let later = self.plain.run(input, limits, Repeat::Later)?;
        let zeroed_again = other.run(input, limits, Repeat::Again)?;
        let memory_alone = later.behaves_like(run) && zeroed_again.behaves_like(&zeroed);
        Ok(Some(if memory_alone {
            Flaw::ReadsUnset
        } else {
            Flaw::Unsteady
        }))
    }
}

/// The reference's run on one input. Generation leaves out an input on which it has a flaw.
pub struct ReferenceAnswer {
    pub run: Arc<Run>,
    pub flaw: Option<Flaw>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    /// It crashes, passes a limit, or exits with an error and no output.
    Fails,
    ReadsUnset,
    /// It depends on the clock, the process id or a race.
    Unsteady,
}

impl<'a> ReferencePrograms<'a> {
    /// Builds what marking needs, so that a fault in it stops the run before anyone is marked.
    pub fn new(rubric: &'a Rubric, runner: &'a Runner) -> Result<Self> {
        let solution = match &rubric.reference {
            Some(Reference::Program(staff)) => {
                let built = Program::new(runner, &staff.files);
                let plain = Program::of_staff(built, "reference", &staff.path)?;
                let zeroed = if_possible(plain.rebuilt(Variant::Zeroed))?.ok();
                Some(Solution { plain, zeroed })
            }
            _ => None,
        };
        let mistakes = rubric
            .findings
            .iter()
            .filter_map(|(name, rule)| Some((name.as_str(), rule.program.as_ref()?)));
        let mistakes = mistakes.map(|(name, staff)| {
            let built = Program::lenient(runner, &staff.files);
            Program::of_staff(built, "known mistake", &staff.path).map(|it| (name, it))
        });
        Ok(Self {
            rubric,
            runner,
            lab: rubric.built_in(),
            precise_sources: super::ties::with_more_decimals(rubric),
            solution,
            mistakes: mistakes.collect::<Result<_>>()?,
            tool: match &rubric.reference {
                Some(Reference::Tool(staff)) => Some(Tool::new(runner, staff, "reference")?),
                _ => None,
            },
        })
    }

    /// The other correct solutions, by path.
    pub fn also_correct(&self) -> Result<Vec<(&'a str, Program<'a>)>> {
        let solutions = self.rubric.also_correct.iter();
        solutions
            .map(|staff| {
                let built = Program::new(self.runner, &staff.files);
                Program::of_staff(built, "solution", &staff.path).map(|it| (&*staff.path, it))
            })
            .collect()
    }

    pub fn solution(&self) -> Option<&Program<'a>> {
        self.solution.as_ref().map(|solution| &solution.plain)
    }

    /// An input in the form that a built-in lab promises to students.
    pub fn cleaned(&self, mut input: Input, origin: &Path) -> Result<Input> {
        let Some(lab) = &self.lab else {
            return Ok(input);
        };
        let main_file = self.rubric.run.input.as_ref();
        let main = input
            .files
            .iter_mut()
            .find(|file| Some(&file.name) == main_file);
        let main = main.map_or(&mut input.stdin, |file| &mut file.bytes);
        let typed = String::from_utf8_lossy(main);
        let clean = lab.clean_input(&typed).map_err(|fault| {
            Error::at_line(origin, &typed, fault.line, &fault.problem, &fault.fix)
        })?;
        *main = clean.into_bytes();
        Ok(input)
    }

    /// What the reference does with an input, if the lab has one. A flaw in that is an error, in
    /// which `origin` names the input.
    pub fn answer(&self, input: &Input, origin: &Path) -> Result<Option<Arc<Run>>> {
        match self.try_answer(input)? {
            Some(answer) if answer.flaw.is_some() => Err(self.blame(&answer, input, origin)),
            answer => Ok(answer.map(|answer| answer.run)),
        }
    }

    /// As [`ReferencePrograms::answer`], for an input that can be left out if the reference has a flaw on it.
    pub fn try_answer(&self, input: &Input) -> Result<Option<ReferenceAnswer>> {
        if let Some(lab) = &self.lab {
            let run = Arc::new(self.built_in_answer(lab.as_ref(), input)?);
            return Ok(Some(ReferenceAnswer { run, flaw: None }));
        }
        let limits = self.answer_limits();
        let tool = self
            .tool
            .as_ref()
            .filter(|_| !self.rubric.compare.is_interactive());
        let run = match (&self.solution, tool) {
            (Some(solution), _) => solution.plain.run(input, limits, Repeat::First)?,
            (_, Some(tool)) => Arc::new(tool.answer(self.runner, input, limits, Repeat::First)?),
            _ => return Ok(None),
        };
        let gave_up =
            run.ending != Ending::Exited(0) && run.stdout.is_empty() && run.files.is_empty();
        let flaw = match (&self.solution, tool) {
            _ if !run.ending.is_exit() || (gave_up && !self.rubric.compare.exit_status) => {
                Some(Flaw::Fails)
            }
            // A validator may choose its moves by chance.
            _ if run.conversation.is_some() => None,
            (_, Some(tool)) => {
                let again = tool.answer(self.runner, input, limits, Repeat::Again)?;
                (!again.behaves_like(&run)).then_some(Flaw::Unsteady)
            }
            (Some(solution), _) => solution.unsteadiness(input, limits, &run)?,
            _ => None,
        };
        Ok(Some(ReferenceAnswer { run, flaw }))
    }

    /// The limits of a run whose output is not known yet.
    pub fn answer_limits(&self) -> Limits {
        Limits {
            output: LARGEST_ANSWER,
            disk: 2 * LARGEST_ANSWER,
            ..self.rubric.run.limits
        }
    }

    fn built_in_answer(&self, lab: &dyn BatchLab, input: &Input) -> Result<Run> {
        let main = input.main(self.rubric.run.input.as_deref());
        let key = Digest::of(&(
            "answer",
            self.runner.toolchain.digest,
            &self.rubric.name,
            main,
        ));
        let stdout = self.runner.cache.get_or_make(key, || {
            Ok(lab.answer(&String::from_utf8_lossy(main)).into_bytes())
        })?;
        Ok(Run {
            ending: Ending::Exited(0),
            stdout,
            stderr: Vec::new(),
            files: Vec::new(),
            test: None,
            conversation: None,
            trace: Trace::default(),
        })
    }

    /// The error for an answer that has a flaw.
    pub fn blame(&self, answer: &ReferenceAnswer, input: &Input, origin: &Path) -> Error {
        let problem = match answer.flaw {
            Some(Flaw::Fails) => answer.run.ending.to_string(),
            _ => "is not deterministic: a second run printed something else. Look for a clock, a \
                  process id, a race, or a variable that is never set"
                .to_owned(),
        };
        let message = format!(
            "the reference {} {problem}.\n  case:  {}\n  input: {}\n{}",
            match &self.rubric.reference {
                Some(Reference::Program(staff) | Reference::Tool(staff)) => &staff.path,
                _ => "",
            },
            origin.display(),
            self.in_brief(input),
            shorten(&escape_lines(&answer.run.stderr), 1000),
        );
        Error::input(message.trim_end())
    }

    /// An input on one line, for a message.
    pub fn in_brief(&self, input: &Input) -> String {
        let main = input.main(self.rubric.run.input.as_deref());
        let whole = [input.args.join(" ").as_bytes(), main].join(&b' ');
        shorten(&escape(whole.trim_ascii()), 200)
    }

    /// The runs are one program's.
    pub fn judge_together(
        &self,
        judge: &BatchJudge,
        ran: &[(&Case, &Run)],
    ) -> Result<Vec<Judgement>> {
        let rulings = ran.iter().map(|(case, run)| self.ruling(case, run));
        let rulings = rulings.collect::<Result<Vec<_>>>()?;
        let trials = ran
            .iter()
            .zip(&rulings)
            .map(|(&(case, run), ruling)| CaseAttempt {
                case,
                run,
                ruling: ruling.as_ref(),
            });
        Ok(judge.judge(&trials.collect_vec()))
    }

    pub fn judge_one(&self, judge: &BatchJudge, case: &Case, run: &Run) -> Result<CaseOutcome> {
        Ok(self
            .judge_together(judge, &[(case, run)])?
            .remove(0)
            .outcome)
    }

    pub fn verdict_on(&self, judge: &BatchJudge, case: &Case, run: &Run) -> Result<Verdict> {
        Ok(judge.verdict(case, run, self.ruling(case, run)?.as_ref()))
    }

    /// The verdict that a student would get for handing in this program.
    pub fn verdict(&self, judge: &BatchJudge, program: &Program, case: &Case) -> Result<Verdict> {
        self.verdict_on(
            judge,
            case,
            &*program.run(&case.input, self.runner.limits_for(case), Repeat::First)?,
        )
    }

    /// Whether a program fails any of these cases.
    pub fn catches<'c>(
        &self,
        judge: &BatchJudge,
        program: &Program,
        cases: impl IntoIterator<Item = &'c Case>,
    ) -> Result<bool> {
        for case in cases {
            if self.verdict(judge, program, case)? != Verdict::Pass {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn save(&self) -> Result<()> {
        let solutions = self
            .solution
            .iter()
            .flat_map(|solution| solution.zeroed.iter().chain([&solution.plain]));
        solutions
            .chain(self.mistakes.iter().map(|(_, program)| program))
            .try_for_each(Program::save)
    }
}
