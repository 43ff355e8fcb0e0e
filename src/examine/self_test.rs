//! Examining the two programs whose marks are known beforehand: the reference, and one that does
//! nothing.

use super::Examiner;
use crate::error::{Error, Result, if_possible};
use crate::model::{CaseOutcome, Ending, Examination, FileKind, Input, NamedFile};
use crate::rubric::{Reference, is_pattern};
use crate::run::{Program, Repeat};
use crate::text::escape_lines;

const IDLE: &str = "int main(void) { return 0; }\n";

impl Examiner<'_> {
    pub(super) fn examine_reference(&self) -> Result<Option<Examination>> {
        let Some(Reference::Program(reference)) = &self.rubric.reference else {
            return Ok(None);
        };
        let program = Program::new(self.runner, &reference.files)?;
        let (examination, _) = self.exercise(&program).map_err(|error| match error {
            Error::CannotLook(why) => Error::input(format!(
                "the rubric's rules or checks cannot be applied to the reference {}, so nobody was marked: {why}",
                reference.path
            )),
            other => other,
        })?;
        program.save()?;
        Ok(Some(examination))
    }

    pub(super) fn examine_idle(&self) -> Result<Vec<CaseOutcome>> {
        let wanted = self
            .rubric
            .wanted
            .iter()
            .find(|name| FileKind::of(name).is_source());
        let name = match wanted.filter(|name| !is_pattern(name)) {
            Some(name) => name,
            None if self.rubric.shape.is_cpp => "idle.cpp",
            None => "idle.c",
        };
        let sources = [NamedFile::new(name, IDLE)];
        let program = match Program::new(self.runner, &sources) {
            Ok(program) if program.build.succeeded => program,
            // The lab's own files may well need more of a program.
            Ok(_) | Err(Error::Grader(_)) => return Ok(Vec::new()),
            Err(other) => return Err(other),
        };
        let runs_alone = !self.rubric.compare.is_interactive();
        if runs_alone && !self.rubric.build.staff_files().any(NamedFile::is_source) {
            let run = program.run(&Input::default(), self.rubric.run.limits, Repeat::First)?;
            if run.ending != Ending::Exited(0) {
                return Err(Error::grader(format!(
                    "a program that does nothing {} here, so nobody was marked. Check the limits \
                     under [run], and run `labgrade doctor`.\n{}",
                    run.ending,
                    escape_lines(&run.stderr)
                )));
            }
        }
        // A student who handed this in would be held, and not marked.
        let mut outcomes = if_possible(self.driver.glance(&program))?.unwrap_or_default();
        outcomes
            .iter_mut()
            .for_each(|it| (it.exhibit, it.example) = (None, None));
        program.save()?;
        Ok(outcomes)
    }
}
