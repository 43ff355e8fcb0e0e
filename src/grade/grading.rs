//! One run of `grade` or `regrade`.

use std::path::{Path, PathBuf};

use super::containment::containment;
use super::enrol::enrol;
use super::examining::{Examining, HiddenTests, MachineNeed};
use super::inputs::{class_digest, members, read_class};
use super::publish::{job, publish};
use super::refresh::{ensure_markers_agree, picks_differ};
use crate::catalogue;
use crate::console::tell;
use crate::error::{Error, Result};
use crate::intake::Class;
use crate::mark::{Entries, Scheme};
use crate::model::{LabRecord, Member, Results};
use crate::rubric::{LabFolder, Reader, Rubric};
use crate::sandbox::Containment;
use crate::store::*;

/// All that a run was given, read and checked. Nothing has been written yet.
pub struct Grading {
    rubric: Rubric,
    options: Options,
    out: PathBuf,
    entries: Entries,
    /// `None` where the download is gone, and the folder's records stand for it.
    class: Option<Class>,
}

pub struct Graded {
    pub results: Results,
    /// Those that the folder held before.
    pub earlier: Option<Results>,
}

impl Grading {
    pub fn of_download(rubric: Rubric, options: Options, out: &Path) -> Result<Self> {
        ensure_flags_fit(&rubric, &options)?;
        let overrides = read_overrides(&options, out, &rubric)?;
        let class = read_class(&rubric, &options, &overrides, out)?;
        let mut grading = Self::new(rubric, options, out, &members(&class))?;
        grading.class = Some(class);
        Ok(grading)
    }

    pub fn of_records(rubric: Rubric, options: Options, out: &Path) -> Result<Self> {
        ensure_flags_fit(&rubric, &options)?;
        let members = State::read(out)?.map_or(Vec::new(), |state| state.class.members);
        Self::new(rubric, options, out, &members)
    }

    /// Of the rubric and the download that a folder's options name.
    pub fn again(options: Options, out: &Path) -> Result<Self> {
        let rubric = catalogue::load(&options.rubric, Reader::Ta)?;
        Self::of_download(rubric, options, out)
    }

    fn new(mut rubric: Rubric, options: Options, out: &Path, class: &[Member]) -> Result<Self> {
        rubric.late.deadline = options.deadline.clone().or(rubric.late.deadline);
        Ok(Self {
            entries: read_entries(&options, out, &rubric, class)?,
            rubric,
            options,
            out: out.to_owned(),
            class: None,
        })
    }

    pub fn ensure_markers_agree(&self) -> Result<()> {
        ensure_markers_agree(&self.entries)
    }

    pub fn class(&self) -> Result<&Class> {
        (self.class.as_ref()).ok_or_else(|| self.needs_download("a list of who handed in what"))
    }

    pub fn run(&self, need: MachineNeed) -> Result<Graded> {
        let containment = self.containment();
        if need == MachineNeed::Always {
            containment.clone()?;
        }
        let output = OutputFolder::open(&self.out, &job(&self.rubric.name))?;
        let earlier = read_results(&self.out).ok();
        if let Some(other) = earlier.as_ref().filter(|old| old.lab != self.rubric.name) {
            return Err(holds_other(&self.out, &job(&other.lab)));
        }
        let before = State::read_if_sound(&self.out)?;
        match &before {
            Some(before) => self.warn_of_dropped_flags(&before.options),
            None => output.move_out_edited_reports()?,
        }

        let (class, mut roll) = self.enrol(before.as_ref())?;
        let mut labs = Vec::new();
        for (part, rubric) in self.rubric.programs().iter().enumerate() {
            let examining = Examining {
                rubric,
                part,
                tests: self.hidden_tests(rubric, &class),
                containment: &containment,
                need,
                output: &output,
            };
            let earlier = before.as_ref().and_then(|before| before.labs.get(part));
            labs.push(examining.run(&mut roll, earlier)?);
        }
        let state = self.state(labs, class, roll);
        let results = publish(&output, &state, earlier.as_slice())?;
        Ok(Graded { results, earlier })
    }

    fn containment(&self) -> Result<Containment> {
        let mut secrets = vec![&*self.options.submissions, &self.out];
        secrets.extend(self.options.tests.as_deref());
        if let LabFolder::Disk(_) = self.rubric.folder {
            secrets.push(&self.rubric.path);
        }
        containment(self.options.no_containment, &secrets)
    }

    fn warn_of_dropped_flags(&self, earlier: &Options) {
        for flag in self.options.dropped_since(earlier) {
            tell(format_args!(
                "warning: the run before this one had {flag}, and this one does not. \
                 `labgrade regrade` keeps a folder's flags."
            ));
        }
    }

    fn enrol(&self, before: Option<&State>) -> Result<(ClassRecord, Roll)> {
        let Some(class) = &self.class else {
            let before = before.ok_or_else(|| self.needs_download("grading"))?;
            self.ensure_same_class(before)?;
            return Ok((before.class.clone(), before.roll.clone()));
        };
        let mut submissions: Vec<_> = class.submissions.iter().collect();
        if let Some(shard) = self.options.shard {
            // A team stays together, so that its program is examined once.
            submissions.retain(|it| shard.holds(it.team.as_ref().unwrap_or(&it.id)));
        }
        let nobody = Roll::new();
        let earlier = before.map_or(&nobody, |before| &before.roll);
        let record = ClassRecord {
            intake: class.record.clone(),
            warnings: class.warnings.clone(),
            digest: class_digest(class),
            members: members(class),
        };
        Ok((
            record,
            enrol(&submissions, &Records::of(&self.out), earlier)?,
        ))
    }

    /// The records hold only the students and the files that were chosen last time.
    fn ensure_same_class(&self, before: &State) -> Result<()> {
        let wanted = self
            .rubric
            .programs()
            .iter()
            .map(|part| part.wanted.join(" and "));
        let changed = if picks_differ(&self.entries, &before.entries) {
            "a new choice of files"
        } else if !wanted.eq(before.scheme.parts.iter().map(|part| part.wanted.clone())) {
            "a change of the files that the lab asks for"
        } else if self.rubric.attempts != before.scheme.attempts {
            "a change of which attempt counts"
        } else if self.options.roster != before.options.roster {
            "another roster"
        } else if self.options.teams != before.options.teams {
            "another list of teams"
        } else if self.options.shard != before.options.shard {
            "another shard"
        } else {
            return Ok(());
        };
        Err(self.needs_download(changed))
    }

    fn needs_download(&self, what: &str) -> Error {
        Error::input(format!(
            "{what} needs the download, which is no longer at {}. Give it with --submissions.",
            self.options.submissions.display()
        ))
    }

    fn hidden_tests(&self, part: &Rubric, class: &ClassRecord) -> HiddenTests {
        let given = self.options.tests.as_deref();
        match given.and_then(|folder| self.rubric.given_tests_of(part, folder)) {
            Some(folder) => HiddenTests::Given(folder),
            None => HiddenTests::Kept {
                folder: self.rubric.tests_of(part, &self.out.join(GENERATED_TESTS)),
                seed: class.digest.as_seed(),
            },
        }
    }

    fn state(&self, labs: Vec<LabRecord>, class: ClassRecord, roll: Roll) -> State {
        State {
            options: self.options.clone().anchored(),
            rubric_digest: self.rubric.digest,
            scheme: Scheme::new(&self.rubric, labs.iter().map(|lab| &lab.cases[..])),
            entries: self.entries.clone(),
            labs,
            class,
            roll,
        }
    }
}

fn ensure_flags_fit(rubric: &Rubric, options: &Options) -> Result<()> {
    match options.tests {
        Some(_) => rubric.ensure_has_cases("--tests"),
        None => Ok(()),
    }
}

pub fn remembered_options(folder: &Path) -> Result<Options> {
    Ok(remembered_state(folder)?.options)
}

pub fn remembered_state(folder: &Path) -> Result<State> {
    if let Some(state) = State::read(folder)? {
        return Ok(state);
    }
    read_results(folder)?;
    Err(Error::input(format!(
        "{} was written by labgrade 0.1, which did not remember how it graded. Run `labgrade \
         grade` into it once, with the same flags as then; its hidden tests are kept.",
        folder.display()
    )))
}
