//! One run of `grade` or `regrade`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::containment::containment;
use super::enrol::enrol;
use super::examining::{HiddenTests, MachineNeed, PartExamination};
use super::inputs::{circumstances, class_digest, entry_files, members, read_chosen_class};
use super::places::ensure_apart;
use super::publish::{job, publish};
use crate::build::Cache;
use crate::catalogue;
use crate::error::{Error, Result};
use crate::intake::{Class, Picks};
use crate::mark::Scheme;
use crate::model::{Entry, Member, PublishedMarks, Results};
use crate::rubric::{LabFolder, Rubric, RubricReader};
use crate::sandbox::Containment;
use crate::store::*;

/// All that a run was given, read and checked. Nothing has been written yet.
pub struct Grading {
    rubric: Rubric,
    options: Options,
    out: PathBuf,
    entries: Vec<Entry>,
    /// Those that `class` was read with.
    picks: Picks,
    /// `None` where the download is gone, and the folder's records stand for it.
    class: Option<Class>,
}

pub struct Graded {
    pub results: Results,
    /// The marks that the folder held before, for the same students.
    pub earlier: Option<PublishedMarks>,
}

impl Grading {
    pub fn of_download(rubric: Rubric, options: Options, out: &Path) -> Result<Self> {
        ensure_flags_fit(&rubric, &options)?;
        let known = State::read_if_sound(out)?.map_or(Vec::new(), |state| state.entries);
        let (class, picks) = read_chosen_class(&rubric, &options, out, &known)?;
        let mut grading = Self::new(rubric, options, out, &members(&class), &known)?;
        (grading.class, grading.picks) = (Some(class), picks);
        Ok(grading)
    }

    pub fn of_records(rubric: Rubric, options: Options, out: &Path) -> Result<Self> {
        ensure_flags_fit(&rubric, &options)?;
        let before = remembered_state(out)?;
        Self::new(rubric, options, out, &before.class.members, &before.entries)
    }

    /// Grades the rubric and the download that a folder's options name.
    pub fn again(options: Options, out: &Path) -> Result<Self> {
        let rubric = catalogue::load(&options.rubric, RubricReader::Ta)?;
        Self::of_download(rubric, options, out)
    }

    fn new(
        mut rubric: Rubric,
        options: Options,
        out: &Path,
        class: &[Member],
        known: &[Entry],
    ) -> Result<Self> {
        rubric.late.deadline = options.deadline.clone().or(rubric.late.deadline);
        rubric.ensure_lateness_can_count()?;
        ensure_apart(&rubric, &options, out)?;
        let files = entry_files(&rubric, &options, out, known);
        let rules = rubric.all_manual();
        let entries = all_entries(
            &files.all(&rules, class)?,
            &read_log(out, &rubric.name)?,
            known,
        );
        Ok(Self {
            picks: Picks::default(),
            entries,
            rubric,
            options,
            out: out.to_owned(),
            class: None,
        })
    }

    /// Whether a folder's marks came from this rubric and these tests, as they are now.
    pub fn is_same_as(&self, state: &State) -> bool {
        let mut parts = self.rubric.programs().iter().zip(&state.labs);
        self.rubric.digest == state.rubric_digest
            && parts.all(|(part, lab)| {
                self.hidden_tests(part, &state.class).lab_digest(part) == lab.basis.lab
            })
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
        let before = State::read_if_sound(&self.out)?;
        let mut entries = self.entries.clone();
        let earlier = match &before {
            Some(before) => {
                // Markers may have saved and published while this run waited for the folder.
                let from_files = entries
                    .iter()
                    .filter(|it| !it.is_logged())
                    .cloned()
                    .collect::<Vec<_>>();
                entries = all_entries(
                    &from_files,
                    &read_log(&self.out, &self.rubric.name)?,
                    &before.entries,
                );
                (before.options.shard == self.options.shard).then(|| before.marks.clone())
            }
            None => self.open_first_release(&output, &mut entries)?,
        };

        let (class, mut index) = self.enrol(before.as_ref())?;
        let mut labs = Vec::new();
        for (part, rubric) in self.rubric.programs().iter().enumerate() {
            let examining = PartExamination {
                whole: &self.rubric,
                rubric,
                part,
                tests: self.hidden_tests(rubric, &class),
                containment: &containment,
                need,
                output: &output,
            };
            let earlier = before.as_ref().and_then(|before| before.labs.get(part));
            labs.push(examining.run(&mut index, earlier)?);
        }
        if before.as_ref().is_none_or(|before| before.index != index) {
            drop_unneeded_runs(&output, &index)?;
        }
        let state = State {
            options: self.options.clone().anchored(),
            rubric_digest: self.rubric.digest,
            scheme: Scheme::new(&self.rubric, labs.iter().map(|lab| &lab.cases[..])),
            entries,
            marks: earlier.clone().unwrap_or_default(),
            picks: before
                .filter(|_| self.class.is_none())
                .map_or(self.picks.clone(), |it| it.picks),
            labs,
            class,
            index,
            is_migrated: false,
        };
        Ok(Graded {
            results: publish(&output, state)?,
            earlier,
        })
    }

    /// The marks that the first release left in the folder, if it did.
    fn open_first_release(
        &self,
        output: &OutputFolder,
        entries: &mut [Entry],
    ) -> Result<Option<PublishedMarks>> {
        let Ok(results) = read_first_release(&self.out) else {
            return Ok(None);
        };
        if results.lab != self.rubric.name {
            return Err(holds_other(&self.out, &job(&results.lab)));
        }
        output.move_out_edited_reports()?;
        Ok(Some(date_by_results(entries, &results)))
    }

    fn containment(&self) -> Result<Containment> {
        let mut secrets = vec![&*self.options.submissions, &self.out];
        secrets.extend(self.options.tests.as_deref());
        if let LabFolder::Disk(_) = self.rubric.folder {
            secrets.push(&self.rubric.path);
        }
        containment(self.options.no_containment, &secrets)
    }

    fn enrol(&self, before: Option<&State>) -> Result<(ClassRecord, RecordIndex)> {
        let Some(class) = &self.class else {
            let before = before.ok_or_else(|| self.needs_download("grading"))?;
            self.ensure_same_class(before)?;
            return Ok((before.class.clone(), before.index.clone()));
        };
        let mut submissions: Vec<_> = class.submissions.iter().collect();
        if let Some(shard) = self.options.shard {
            // A team stays together, so that its program is examined once.
            submissions.retain(|it| shard.holds(it.team.as_ref().unwrap_or(&it.id)));
        }
        let nobody = RecordIndex::new();
        let earlier = before.map_or(&nobody, |before| &before.index);
        let record = ClassRecord {
            intake: class.record.clone(),
            warnings: class.warnings.clone(),
            digest: class_digest(class),
            circumstances: Some(circumstances(class)),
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
        let changed = if !wanted.eq(before.scheme.parts.iter().map(|part| part.wanted.clone())) {
            "a change of the files that the lab asks for"
        } else if self.rubric.attempts != before.scheme.attempts {
            "a change of which attempt counts"
        } else if self.options.roster != before.options.roster {
            "another roster"
        } else if self.options.teams != before.options.teams {
            "another list of teams"
        } else if self.options.times != before.options.times {
            "another list of times"
        } else if self.options.shard != before.options.shard {
            "another shard"
        } else {
            return Ok(());
        };
        Err(self.needs_download(changed))
    }

    fn needs_download(&self, what: &str) -> Error {
        if self.options.submissions.exists() {
            return Error::input(format!(
                "{what} needs a new run. Run `labgrade regrade {}` first.",
                self.out.display()
            ));
        }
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
}

fn drop_unneeded_runs(output: &OutputFolder, index: &RecordIndex) -> Result<()> {
    let (records, mut owners) = (Records::of(&output.root), HashSet::new());
    for &name in index.values() {
        let record = records.read(name)?;
        let parts = record.attempts().flat_map(|it| &it.parts);
        owners.extend(parts.filter_map(|it| Some(Cache::owner(&it.work.sources()?.sources))));
    }
    output.cache.keep_only(owners);
    Ok(())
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
    read_first_release(folder)?;
    Err(Error::input(format!(
        "{} was written by labgrade 0.1, which did not remember how it graded. Run `labgrade \
         grade` into it once, with the same flags as then; its hidden tests are kept.",
        folder.display()
    )))
}
