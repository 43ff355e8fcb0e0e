//! Trying many edits of one program cheaply. Trials are contained like any run, and not stored.
//!
//! A trial only suggests what the edited program would do. It is built another way, and the
//! program can forge its report, so only a real build shows that an edit passes the lab's cases.

use std::collections::BTreeSet;
use std::time::Duration;

use super::Runner;
use super::apart::RunsApart;
use super::budget::{BUILD_WORK, CpuBudget, EDIT_WORK, START_WORK, STEP_WORK};
use super::harness::HarnessBuild;
use super::program::Program;
use super::trial_process::{MOST_REPORTED, TrialProcess, TrialRequest};
use super::trial_reports::{MutantRun, Reports};
use super::twins::image_of;
use crate::build::{EXECUTABLE, Variant};
use crate::c::harness::HarnessFile;
use crate::c::harness::report::{REPORT, read_report};
use crate::c::harness::workarounds::LinkWorkarounds;
use crate::c::mutants::{Catalogue, Combined, Wanted};
use crate::c::shim::Conditions;
use crate::error::{Error, Result};
use crate::model::{Build, Digest, Ending, Input, Run, Trace};
use crate::sandbox::scratch::Folder;

/// As in `mutants/runtime.c`.
const MOST_PLACES: usize = 4096;
const NAME_SIZE: usize = 256;
/// Each leaves out the edits that did not compile in the one before, where one error may have
/// hidden another.
const MOST_BUILDS: usize = 6;

/// One executable that can behave as a program does with any of some edits.
pub struct MutantBinary<'a> {
    /// What it took to build.
    pub work: CpuBudget,
    runner: &'a Runner,
    harness: Option<&'a HarnessFile>,
    combined: Combined,
    statements: usize,
    variant: Variant,
    folder: Folder,
    image: Option<Digest>,
    /// Where its cases cannot share a process.
    apart: Option<RunsApart>,
}

/// When trials are stopped.
#[derive(Debug, Clone, Copy)]
pub struct MutantLimits {
    /// For each: turns of loops, and calls of the program's own functions.
    pub steps: u64,
    /// For each: bytes in one output.
    pub output: u64,
    /// For all together. Those that are left over are not run.
    pub work: CpuBudget,
}

/// The edits of a program's own files. See [`Catalogue::of`].
pub fn catalogue(program: &Program, wanted: Option<&Wanted>) -> Result<Catalogue> {
    let catalogue = Catalogue::of(program.own(), wanted).filter(|it| !it.statements.is_empty());
    catalogue.ok_or_else(|| {
        Error::cannot_look("its source is too long, is not plain C, or sleeps or starts threads")
    })
}

/// Whether each trial needs a process of its own.
pub(super) fn runs_apart(program: &Program, harness: Option<&HarnessFile>) -> bool {
    let has_commands = program.executables.rules.has_test_commands;
    program.runner.is_interactive || harness.map_or(has_commands, |it| it.framework().is_some())
}

fn rejected_edits(combined: &Combined, build: &Build) -> BTreeSet<usize> {
    build
        .errors()
        .filter_map(|error| error.location.as_ref())
        .flat_map(|place| combined.edits_at(&place.file, place.line))
        .collect()
}

impl<'a> MutantBinary<'a> {
    /// Builds these of a catalogue's edits, less those that do not compile or need a build of their
    /// own. With a `harness`, it serves the cases of the harness of that name, and no others.
    pub fn build(
        program: &Program<'a>,
        catalogue: &Catalogue,
        edits: &[usize],
        variant: Variant,
        harness: Option<&str>,
    ) -> Result<Self> {
        let (runner, rules) = (program.runner, program.executables.rules);
        let harness = harness.and_then(|name| rules.harness_named(name));
        let mut edits = edits.to_vec();
        edits.retain(|&edit| !catalogue.edits[edit].needs_own_build());
        let statements = catalogue.statements.len();
        let mut work = 0;
        let is_apart = runs_apart(program, harness);
        let variant = if is_apart { Variant::Switched } else { variant };
        let mut workarounds = LinkWorkarounds::default();
        for _ in 0..MOST_BUILDS {
            let combined = Combined::of(catalogue, &edits);
            if combined.sites.max(statements) > MOST_PLACES {
                break;
            }
            let sources = HarnessBuild {
                plan: program.plan()?,
                own: &combined.files,
                provided: &rules.provided,
                harness,
            };
            let (plan, files) = sources.sources(&runner.toolchain, &workarounds);
            let (build, folder) = runner.toolchain.build(&plan, &files, variant)?;
            if build.succeeded {
                work += BUILD_WORK + EDIT_WORK * edits.len() as CpuBudget;
                return Ok(Self {
                    work,
                    runner,
                    harness,
                    apart: is_apart.then(|| RunsApart::new(combined.files.clone())),
                    combined,
                    statements,
                    variant,
                    image: image_of(&folder.join(EXECUTABLE)),
                    folder,
                });
            }
            // The compiler gives up before its slow part.
            work += (BUILD_WORK + EDIT_WORK * edits.len() as CpuBudget) / 3;
            let rejected = rejected_edits(&combined, &build);
            tracing::debug!(
                rejected = rejected.len(),
                build.log,
                "some edits do not compile"
            );
            if rejected.is_empty() && !workarounds.learn(&build, harness) {
                break;
            }
            edits.retain(|edit| !rejected.contains(edit));
        }
        Err(Error::cannot_look("it does not build with its edits in it"))
    }

    /// Whether this of the catalogue's edits can be tried.
    pub fn has(&self, edit: usize) -> bool {
        self.combined.choices(edit).is_some()
    }

    /// Whether it was built with the harness that an input needs.
    pub fn serves(&self, input: &Input) -> bool {
        let needed = input.harness.as_ref().map(|harness| &harness.file);
        needed == self.harness.map(|harness| &harness.file.name)
            && (self.apart.is_some() || input.command.is_none())
    }

    /// Whether it stops at faults that the marked build goes past.
    pub fn traps(&self) -> bool {
        matches!(self.variant, Variant::Screening | Variant::TrappingMutants)
    }

    /// Whether its trials share a process, and so cost far less than runs.
    pub fn is_quick(&self) -> bool {
        self.apart.is_none()
    }

    /// Runs the program with these edits, and notes what it runs, reads and prints.
    pub fn watch(
        &self,
        process: &TrialProcess,
        input: &Input,
        edits: &[usize],
        bounds: MutantLimits,
    ) -> Result<MutantRun> {
        Ok(self
            .start(process, input, &[edits], bounds, true)?
            .swap_remove(0))
    }

    /// Runs the program once with each set of edits, in order, until the work is used up.
    pub fn run(
        &self,
        process: &TrialProcess,
        input: &Input,
        sets: &[&[usize]],
        mut bounds: MutantLimits,
    ) -> Result<Vec<MutantRun>> {
        let mut trials = Vec::new();
        while trials.len() < sets.len() && bounds.work > 0 {
            let more = self.start(process, input, &sets[trials.len()..], bounds, false)?;
            bounds.work = bounds
                .work
                .saturating_sub(more.iter().map(|trial| trial.work).sum());
            trials.extend(more);
        }
        Ok(trials)
    }

    /// As many of the trials as one process gets through, and at least one.
    fn start(
        &self,
        process: &TrialProcess,
        input: &Input,
        sets: &[&[usize]],
        bounds: MutantLimits,
        watches: bool,
    ) -> Result<Vec<MutantRun>> {
        if let Some(apart) = &self.apart {
            let choices = sets[0]
                .iter()
                .filter_map(|&edit| self.combined.choices(edit))
                .flatten();
            let executable = self.folder.join(EXECUTABLE);
            let (run, work) = apart.run(self.runner, &executable, self.harness, input, choices)?;
            // Nothing is known of what ran, so all of it may have.
            let hits = vec![1; self.statements];
            return Ok(vec![MutantRun {
                run,
                steps: work / STEP_WORK,
                work,
                hits,
                prints: Vec::new(),
            }]);
        }
        let rules = &self.runner.rules;
        let mut written: Vec<_> = rules.writes.iter().map(String::as_str).collect();
        written.retain(|name| name.len() < NAME_SIZE);
        written.extend(self.harness.map(|_| REPORT));
        let request = TrialRequest {
            executable: &self.folder.join(EXECUTABLE),
            conditions: Conditions {
                fill: self.variant.fill(),
                prints_much: true,
                ..Conditions::default()
            },
            input,
            plan: &self.plan(sets, &written, &input.stdin, bounds, watches),
            time: rules.limits.time + Duration::from_nanos(bounds.work),
        };
        let how = (input, self.variant, Digest::of_bytes(request.plan));
        let answer = self.runner.twins.get_or_make(
            self.image.map(|it| Digest::of(&(it, how))),
            || self.runner.fairly(|| process.ask(self.runner, &request)),
            |_| true,
        )?;
        let mut reports = Reports(&answer.reports);
        let mut trials: Vec<_> = std::iter::from_fn(|| reports.trial(&written))
            .take(sets.len())
            .collect();
        let ending = answer.ending.unwrap_or(Ending::Exited(0));
        let ended_well = matches!(ending, Ending::Exited(0) | Ending::OutputLimit);
        if trials.is_empty() || (!ended_well && trials.len() < sets.len()) {
            trials.push(fatal_trial(ending, request.time, rules.limits.memory));
        }
        for MutantRun { run, .. } in &mut trials {
            run.trace
                .keep_reads_within(run.stdout.len(), input.stdin.len());
            if let Some(report) = run.files.pop_if(|file| file.name == REPORT) {
                run.test = read_report(&report.bytes, self.harness);
            }
        }
        trials[0].work += START_WORK;
        Ok(trials)
    }

    fn plan(
        &self,
        sets: &[&[usize]],
        files: &[&str],
        stdin: &[u8],
        bounds: MutantLimits,
        watches: bool,
    ) -> Vec<u8> {
        let mut plan = Vec::new();
        for name in files {
            plan.extend(name.bytes().chain(std::iter::repeat(0)).take(NAME_SIZE));
        }
        for set in sets {
            let choices = set
                .iter()
                .filter_map(|&edit| self.combined.choices(edit))
                .flatten();
            plan.extend((choices.clone().count() as u64).to_ne_bytes());
            let words = choices.flat_map(|choice| [choice.site, choice.way]);
            plan.extend(words.flat_map(|word| u64::from(word).to_ne_bytes()));
        }
        plan.extend(stdin);
        let header = [
            plan.len() as u64,
            stdin.len() as u64,
            bounds.steps,
            bounds.output.min(MOST_REPORTED / 4),
            bounds.work,
            self.statements as u64,
            watches.into(),
            files.len() as u64,
            sets.len() as u64,
        ];
        [header.map(u64::to_ne_bytes).concat(), plan].concat()
    }
}

/// One that took the whole process with it.
fn fatal_trial(ending: Ending, time: Duration, memory: u64) -> MutantRun {
    MutantRun {
        run: Run {
            test: None,
            conversation: None,
            ending: if ending.is_exit() {
                Ending::Signalled(libc::SIGKILL)
            } else {
                ending
            },
            stdout: Vec::new(),
            stderr: Vec::new(),
            files: Vec::new(),
            trace: Trace::default(),
        },
        steps: 0,
        work: match ending {
            Ending::CpuLimit | Ending::Asleep => time.as_nanos() as CpuBudget,
            Ending::MemoryLimit => memory,
            _ => START_WORK,
        },
        hits: Vec::new(),
        prints: Vec::new(),
    }
}
