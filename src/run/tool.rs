//! A generator or a checker of the TA's: a C program or a script, contained like any other.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{Program, Repeat, Runner};
use crate::build::TOOL_LIMITS;
use crate::error::{IoContext, Result, bail};
use crate::model::{Digest, Ending, FileKind, Input, Limits};
use crate::rubric::StaffProgram;
use crate::sandbox::{Finished, Job, JobKind, JobOutcome};
use crate::text;

pub struct Tool<'a> {
    runner: &'a Runner,
    staff: &'a StaffProgram,
    /// `None` for a script.
    program: Option<Program<'a>>,
    digest: Digest,
}

impl<'a> Tool<'a> {
    /// `role` says in a message what it is for.
    pub fn new(runner: &'a Runner, staff: &'a StaffProgram, role: &str) -> Result<Self> {
        let is_c = staff.files.iter().any(|file| file.kind() == FileKind::C);
        let program =
            is_c.then(|| Program::bare(runner, &staff.files)?.of_staff(role, &staff.path));
        Ok(Self {
            runner,
            staff,
            program: program.transpose()?,
            digest: Digest::of(&("tool", runner.toolchain.digest, &staff.files)),
        })
    }

    /// What the tool printed, where `accept` finds it in order. Otherwise what went wrong, which is
    /// not stored.
    pub fn output(
        &self,
        input: &Input,
        repeat: Repeat,
        accept: impl Fn(&[u8]) -> Result<()>,
    ) -> Result<Vec<u8>> {
        self.runner
            .cache
            .get_or_make(Digest::of(&(self.digest, input, repeat)), || {
                let run = self.runner.fairly(|| self.attempt(input, repeat))?;
                if run.ending != Ending::Exited(0) {
                    let stderr = text::shorten(&text::escape_lines(&run.stderr), 2000);
                    bail!("{} {}\n{stderr}", self.staff.path, run.ending);
                }
                accept(&run.stdout)?;
                Ok(run.stdout)
            })
    }

    fn attempt(&self, input: &Input, repeat: Repeat) -> Result<Option<Finished>> {
        let folder = self
            .runner
            .scratch
            .folder_with(self.staff.files.iter().chain(&input.files))?;
        let limits = Limits {
            processes: 1,
            ..TOOL_LIMITS
        };
        let job = match &self.program {
            Some(program) => program.job(&folder, &input.args, limits, repeat)?,
            None => {
                let program = folder.join(&self.staff.files[0].name);
                fs::set_permissions(&program, fs::Permissions::from_mode(0o700))
                    .writing(&program)?;
                let (args, folder) = (
                    input.args.iter().map(Into::into).collect(),
                    folder.to_path_buf(),
                );
                Job {
                    program,
                    args,
                    env: Vec::new(),
                    folder,
                    readable: Vec::new(),
                    limits: TOOL_LIMITS,
                    kind: JobKind::Tool,
                }
            }
        };
        let JobOutcome::Finished(done) = self.runner.sandbox.run(&job, &input.stdin)? else {
            return Ok(None);
        };
        Ok(Some(done))
    }
}
