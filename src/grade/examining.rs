//! Bringing a class's records up to date for one program of the lab. Where nothing that can change
//! a run has changed, this needs no compiler.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;

use super::soundness::ensure_sound;
use super::upgrade::no_worse_for_upgrade;
use crate::cases::{self, Hidden, ReferencePrograms, Suite};
use crate::console::{progress, tell};
use crate::error::{Error, Result};
use crate::examine::{Examiner, lab_digest, machine_digest, with_driver};
use crate::files::ensure_unused;
use crate::mark::may_prefer_earlier;
use crate::model::{CacheKey, Digest, Examination, LabRecord, PartRecord};
use crate::rubric::Rubric;
use crate::run::{Runner, checks};
use crate::sandbox::Containment;
use crate::store::{OutputFolder, RecordIndex, Records};

pub struct PartExamination<'a> {
    pub whole: &'a Rubric,
    pub rubric: &'a Rubric,
    /// Its place among the lab's programs.
    pub part: usize,
    pub tests: HiddenTests,
    /// Or why there is none.
    pub containment: &'a Result<Containment>,
    pub need: MachineNeed,
    pub output: &'a OutputFolder,
}

/// When a missing compiler, or missing containment, stops the run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MachineNeed {
    Always,
    OnlyToExamine,
    /// Nothing may be built, so the run stops if anything has to be.
    Never,
}

pub enum HiddenTests {
    Given(PathBuf),
    /// Generated from `seed` into `folder` on the first run, and kept for every regrade.
    Kept {
        folder: PathBuf,
        seed: u64,
    },
}

/// What an examination has to rest on, to stand.
#[derive(Clone, Copy)]
struct RequiredKey {
    lab: Digest,
    /// `None` where programs cannot be built. What another machine found then stands.
    machine: Option<Digest>,
}

/// One program that needs examining.
struct Due {
    /// Its place among the attempts of each of `students`.
    attempt: usize,
    /// The ids of all who handed it in, such as a team.
    students: Vec<String>,
}

impl HiddenTests {
    pub fn lab_digest(&self, rubric: &Rubric) -> Digest {
        let tests = match self {
            HiddenTests::Given(folder) => Some(folder.as_path()),
            HiddenTests::Kept { folder, .. } => {
                cases::generates_hidden(rubric).then_some(folder.as_path())
            }
        };
        lab_digest(rubric, tests)
    }
}

impl RequiredKey {
    fn is_met_by(self, basis: CacheKey) -> bool {
        basis.lab == self.lab && self.machine.is_none_or(|machine| machine == basis.machine)
    }

    fn accepts(self, examination: &Examination) -> bool {
        let is_worth_retrying = examination.failure.is_some() && self.machine.is_some();
        self.is_met_by(examination.basis) && !is_worth_retrying
    }

    /// The digest of a part's sources, if they have to be examined.
    fn source_due(self, part: &PartRecord) -> Option<Digest> {
        let stands = (part.examination.as_ref()).is_some_and(|done| self.accepts(done));
        let files = part.work.sources().filter(|_| !stands)?;
        Some(Digest::of(&files.sources))
    }
}

impl PartExamination<'_> {
    /// Points the index at the new records. `earlier` is what the run before learnt of this program.
    pub fn run(&self, index: &mut RecordIndex, earlier: Option<&LabRecord>) -> Result<LabRecord> {
        let containment = self.containment.clone();
        let machine = match self.need {
            MachineNeed::Never => Err(needs_regrade(&self.output.root)),
            _ => containment.and_then(|level| machine_digest(self.rubric, level)),
        };
        if self.need == MachineNeed::Always {
            machine.clone()?;
        }
        let required = RequiredKey {
            lab: self.lab_digest(),
            machine: machine.as_ref().ok().copied(),
        };
        let due = self.due(index, required)?;
        tracing::debug!(lab = self.rubric.name, "{} programs to examine", due.len());
        if let Some(lab) = earlier.filter(|lab| due.is_empty() && required.is_met_by(lab.basis)) {
            ensure_sound(self.rubric, lab)?;
            return Ok(lab.clone());
        }
        let machine = machine?;
        let store = self.output.cache.clone();
        let runner = Runner::new(self.rubric, self.containment.clone()?, store)?;
        checks::ensure_checks_work(&runner)?;
        with_driver(
            self.rubric,
            &runner,
            |references| self.suite(references),
            |driver| {
                // The hidden tests may have been generated just now.
                let lab = self.lab_digest();
                let due = match lab == required.lab {
                    true => due,
                    false => self.due(index, RequiredKey { lab, ..required })?,
                };
                let examiner = Examiner {
                    rubric: self.rubric,
                    runner: &runner,
                    driver,
                    basis: CacheKey { lab, machine },
                };
                let testing = progress(0, "Testing the lab");
                let lab = examiner.lab_record()?;
                drop(testing);
                ensure_sound(self.rubric, &lab)?;
                self.examine_all(&examiner, &due, index, earlier)?;
                Ok(lab)
            },
        )
    }

    fn records(&self) -> Records {
        Records::of(&self.output.root)
    }

    fn lab_digest(&self) -> Digest {
        self.tests.lab_digest(self.rubric)
    }

    /// In the order of the attempts, and then of the index.
    fn due(&self, index: &RecordIndex, required: RequiredKey) -> Result<Vec<Due>> {
        let records = self.records();
        let students = index.par_iter().map(|(id, &name)| {
            let record = records.read(name)?;
            let attempts = record
                .attempts()
                .take(match may_prefer_earlier(self.whole, &record) {
                    true => usize::MAX,
                    false => 1,
                });
            let sources = attempts.map(|it| required.source_due(&it.parts[self.part]));
            Ok((id, sources.collect_vec()))
        });
        let mut alike: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for (id, sources) in students.collect::<Result<Vec<_>>>()? {
            for (attempt, source) in sources.into_iter().enumerate() {
                if let Some(source) = source {
                    alike.entry((attempt, source)).or_default().push(id.clone());
                }
            }
        }
        let mut due: Vec<_> = alike
            .into_iter()
            .map(|((attempt, _), students)| Due { attempt, students })
            .collect();
        due.sort_by(|a, b| (a.attempt, &a.students).cmp(&(b.attempt, &b.students)));
        Ok(due)
    }

    fn examine_all(
        &self,
        examiner: &Examiner,
        due: &[Due],
        index: &mut RecordIndex,
        earlier: Option<&LabRecord>,
    ) -> Result<()> {
        let bar = progress(due.len(), "Grading");
        // One attempt at a time, so that no two cores write one student's record.
        for round in due.chunk_by(|a, b| a.attempt == b.attempt) {
            // Taken in turn, so that no core is left with a share of slow programs.
            let examined = round.iter().par_bridge().map(|due| {
                bar.step_for(&due.students[0], || {
                    self.examine_once(examiner, due, index, earlier)
                })
            });
            let written = examined.collect::<Result<Vec<_>>>()?;
            index.extend(written.into_iter().flatten());
        }
        Ok(())
    }

    /// Examines the source that these students share, and writes each one's record anew.
    fn examine_once(
        &self,
        examiner: &Examiner,
        due: &Due,
        index: &RecordIndex,
        earlier: Option<&LabRecord>,
    ) -> Result<RecordIndex> {
        let records = self.records();
        let mut examination = None;
        let mut written = RecordIndex::new();
        for id in &due.students {
            let mut record = records.read(index[id])?;
            let _student = tracing::debug_span!("student", ?id).entered();
            let part = &mut record.attempt_mut(due.attempt).parts[self.part];
            if let (None, Some(files)) = (&examination, part.work.sources()) {
                examination = Some(examiner.examine(&files.sources)?);
            }
            let before = part.examination.take();
            part.examination = examination
                .clone()
                .map(|now| no_worse_for_upgrade(now, before, earlier));
            tracing::debug!("examined: {}", part.status());
            written.insert(id.clone(), records.write(&record)?);
        }
        Ok(written)
    }

    fn suite(&self, references: &ReferencePrograms) -> Result<Suite> {
        match &self.tests {
            HiddenTests::Given(folder) => Suite::load(references, Hidden::From(folder)),
            HiddenTests::Kept { folder, seed } => kept_suite(references, folder, *seed),
        }
    }
}

pub fn needs_regrade(folder: &Path) -> Error {
    Error::input(format!(
        "the rubric or its tests have changed since the programs were run. Run `labgrade regrade {}` first.",
        folder.display()
    ))
}

fn kept_suite(references: &ReferencePrograms, folder: &Path, seed: u64) -> Result<Suite> {
    if !cases::generates_hidden(references.rubric) {
        return Suite::load(references, Hidden::Generated(seed));
    }
    if ensure_unused(folder).is_ok() {
        let stored = cases::store_generated(references, seed, folder)?;
        stored.remarks.iter().for_each(tell);
    }
    Suite::load(references, Hidden::From(folder))
}
