//! How strong a lab's cases are: which edits of the reference they catch, and what would catch the
//! rest.

use itertools::Itertools;

use super::inputs::{Fairness, InputSource, draw_pool, varied};
use super::mutants::{ReferenceMutants, WatchOutcome, Watched};
use super::references::ReferencePrograms;
use super::select::cover;
use crate::error::{Error, Result};
use crate::model::Case;
use crate::rubric::CaseSource;
use crate::run::TrialProcess;

/// Not the seed that `verify` makes cases from, so that they are tested on other inputs.
const POOL_SEED: u64 = 2;
/// The pools of all sets together are as large as for this many cases.
const POOL_AS_FOR: usize = 8;

const EDITS_AT_ONCE: usize = 16;

/// What `verify` prints of a lab whose reference could be edited.
#[derive(Default)]
pub struct Strength {
    /// How many edits the cases catch.
    pub caught: usize,
    /// The inputs that would catch others, the most useful first.
    pub gaps: Vec<MissingCase>,
    /// The edits that no input was found to catch. Most do not change what the program does.
    pub harmless: Vec<UntestedLine>,
    /// The statements that neither a case nor any input tried reaches.
    pub unreached: Vec<UntestedLine>,
    /// The unit tests, and those of commands, that no edit fails.
    pub idle_tests: Vec<String>,
    pub inputs_tried: usize,
    /// Whether those came from varying written cases, for want of a pattern or a generator.
    pub are_varied: bool,
    /// How many cases the edits could not be tried on.
    pub cases_left_out: usize,
}

/// An input that the cases lack, and the edits that pass for want of it.
pub struct MissingCase {
    /// On one line.
    pub input: String,
    pub edits: Vec<UntestedLine>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct UntestedLine {
    pub file: String,
    pub line: u32,
    /// For an edit, as it is afterwards. Empty where that takes it out.
    pub text: String,
}

/// Fails with [`Error::CannotLook`] for a lab with no reference in C that can be edited.
pub fn strength(references: &ReferencePrograms, cases: &[&Case]) -> Result<Strength> {
    let edited = ReferenceMutants::of(references)?;
    let watched = edited.watch_cases(cases)?;
    if watched.is_empty() {
        return Err(Error::cannot_look(
            "the edits cannot be tried on any of the cases",
        ));
    }
    let (survivors, too_slow) = edited.survivors(watched.iter().collect(), &edited.edits)?;
    let mut strength = Strength {
        caught: edited.edits.len() - survivors.len(),
        cases_left_out: too_slow + cases.len() - watched.len(),
        ..Strength::default()
    };
    for test in watched.iter().filter(|it| it.case.input.is_self_judged()) {
        let caught = edited
            .edits
            .chunks(EDITS_AT_ONCE)
            .map(|some| edited.caught_by(&TrialProcess::default(), test, some));
        if caught.process_results(|mut all| all.all(|it| it.is_empty()))? {
            strength.idle_tests.push(test.case.name.clone());
        }
    }
    let mut inputs = pools(references)?;
    if inputs.is_empty() {
        inputs = varied(references, cases);
        strength.are_varied = true;
    }
    let mut pool = Vec::new();
    for watch in edited.watch_all(&inputs)? {
        if let WatchOutcome::Finished(watched) = watch {
            pool.push(*watched);
        }
    }
    pool.sort_by_key(|watched| watched.case.input.size());
    strength.inputs_tried = pool.len();
    strength.unreached = unreached(&edited, watched.iter().chain(&pool));
    strength.find_gaps(references, &edited, &pool, survivors)?;
    Ok(strength)
}

impl Strength {
    /// How many edits pass every case, though some input shows that they are wrong.
    pub fn missed(&self) -> usize {
        self.gaps.iter().map(|gap| gap.edits.len()).sum()
    }

    /// Takes the fair input that catches most survivors, and the shortest such, until none does.
    fn find_gaps(
        &mut self,
        references: &ReferencePrograms,
        edited: &ReferenceMutants,
        pool: &[Watched],
        mut survivors: Vec<usize>,
    ) -> Result<()> {
        let fairness = Fairness::new(references)?;
        let caught = edited.caught_by_each(&pool.iter().collect_vec(), &survivors)?;
        let inputs = pool
            .iter()
            .map(|it| it.case.input.size())
            .zip(caught)
            .collect_vec();
        for (at, edits) in cover(&inputs, |at| {
            Ok(fairness.case(pool[at].case.clone())?.is_some())
        })? {
            survivors.retain(|edit| !edits.contains(edit));
            self.gaps.push(MissingCase {
                input: references.in_brief(&pool[at].case.input),
                edits: edited_lines(edited, edits),
            });
        }
        self.harmless = edited_lines(edited, survivors);
        Ok(())
    }
}

fn pools(references: &ReferencePrograms) -> Result<Vec<Case>> {
    let mut sources = Vec::new();
    for set in references.rubric.sets() {
        if let CaseSource::Generated(recipe) = &set.source {
            sources.push(InputSource::new(references, set, recipe, POOL_SEED)?);
        }
    }
    let mut inputs = Vec::new();
    for source in &sources {
        let pool = draw_pool(source, POOL_AS_FOR.div_ceil(sources.len()))?;
        inputs.extend(pool.into_iter().map(|drawn| source.set.case(drawn.input)));
    }
    Ok(inputs)
}

fn edited_lines(
    edited: &ReferenceMutants,
    edits: impl IntoIterator<Item = usize>,
) -> Vec<UntestedLine> {
    let catalogue = &edited.catalogue;
    let lines = edits.into_iter().filter_map(|edit| {
        let edit = &catalogue.edits[edit];
        let line = *edit.lines.first()?;
        Some(UntestedLine {
            file: catalogue.files[edit.file].name.clone(),
            line,
            text: catalogue.edited_line(&[edit], edit.file, line),
        })
    });
    let mut lines: Vec<_> = lines.collect();
    lines.sort();
    lines
}

/// The first statement of each stretch that never ran.
fn unreached<'w>(
    edited: &ReferenceMutants,
    runs: impl Iterator<Item = &'w Watched> + Clone,
) -> Vec<UntestedLine> {
    let catalogue = &edited.catalogue;
    let mut lines = Vec::new();
    let mut last_ran = true;
    for (at, statement) in catalogue.statements.iter().enumerate() {
        let ran = runs.clone().any(|watched| watched.hits.get(at) > Some(&0));
        if last_ran && !ran {
            lines.push(UntestedLine {
                file: catalogue.files[statement.file].name.clone(),
                line: statement.line,
                text: catalogue.edited_line(&[], statement.file, statement.line),
            });
        }
        last_ran = ran;
    }
    lines.dedup();
    lines
}
