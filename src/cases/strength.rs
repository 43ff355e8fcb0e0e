//! How strong a lab's cases are: which edits of the reference they catch, and what would catch the
//! rest.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::edited::{Edited, Tried, Watch, Watched};
use super::inputs::{Fairness, Source, draw_pool, varied};
use super::staff::Staff;
use crate::error::Result;
use crate::model::{Case, Input};
use crate::rubric::CaseSource;

/// Not the seed that `verify` makes cases from, so that they are tested on other inputs.
const POOL_SEED: u64 = 2;
/// The pools of all sets together are as large as for this many cases.
const POOL_AS_FOR: usize = 8;

/// What `verify` prints of a lab whose reference could be edited.
#[derive(Default)]
pub struct Strength {
    /// How many edits the cases catch.
    pub caught: usize,
    /// The inputs that would catch others, the most useful first.
    pub gaps: Vec<Gap>,
    /// The edits that no input was found to catch. Most do not change what the program does.
    pub harmless: Vec<SourceLine>,
    /// The statements that neither a case nor any input tried reaches.
    pub unreached: Vec<SourceLine>,
    pub inputs_tried: usize,
    /// Whether those came from varying written cases, for want of a pattern or a generator.
    pub are_varied: bool,
    /// How many cases the edits could not be tried on.
    pub cases_left_out: usize,
}

/// An input that the cases lack, and the edits that pass for want of it.
pub struct Gap {
    /// On one line.
    pub input: String,
    pub edits: Vec<SourceLine>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceLine {
    pub file: String,
    pub line: u32,
    /// For an edit, as it is afterwards. Empty where that takes it out.
    pub text: String,
}

/// `None` for a lab with no reference in C that can be edited.
pub fn strength(staff: &Staff, cases: &[&Case]) -> Result<Option<Strength>> {
    let Some(edited) = Edited::of(staff)? else {
        return Ok(None);
    };
    let Some(tried) = edited.try_on(cases)? else {
        return Ok(None);
    };
    let mut strength = Strength {
        caught: edited.edits.len() - tried.survivors.len(),
        cases_left_out: tried.left_out,
        ..Strength::default()
    };
    let mut inputs = pools(staff)?;
    if inputs.is_empty() {
        inputs = varied(staff, &Vec::from_iter(cases.iter().map(|case| &case.input)));
        strength.are_varied = true;
    }
    let mut pool = Vec::new();
    for watch in edited.watch_all(&Vec::from_iter(&inputs), &tried)? {
        if let Watch::Finished(watched) = watch {
            pool.push(*watched);
        }
    }
    pool.sort_by_key(|watched| watched.case.input.size());
    strength.inputs_tried = pool.len();
    strength.unreached = unreached(&edited, &tried, &pool);
    strength.find_gaps(staff, &edited, &pool, &tried.survivors)?;
    Ok(Some(strength))
}

impl Strength {
    /// How many edits pass every case, though some input shows that they are wrong.
    pub fn missed(&self) -> usize {
        self.gaps.iter().map(|gap| gap.edits.len()).sum()
    }

    /// Takes the fair input that catches most survivors, and the shortest such, until none does.
    fn find_gaps(
        &mut self,
        staff: &Staff,
        edited: &Edited,
        pool: &[Watched],
        survivors: &[usize],
    ) -> Result<()> {
        let fairness = Fairness::new(staff)?;
        let mut caught = edited.caught_by_each(&Vec::from_iter(pool), survivors)?;
        let mut left = BTreeSet::from_iter(survivors.iter().copied());
        while let Some(best) = (0..pool.len()).max_by_key(|&at| (caught[at].len(), Reverse(at)))
            && !caught[best].is_empty()
        {
            let edits = std::mem::take(&mut caught[best]);
            let input = &pool[best].case.input;
            if fairness.case(input.clone(), "")?.is_none() {
                continue;
            }
            left.retain(|edit| !edits.contains(edit));
            for others in &mut caught {
                others.retain(|edit| left.contains(edit));
            }
            self.gaps.push(Gap {
                input: staff.in_brief(input),
                edits: edited_lines(edited, edits),
            });
        }
        self.harmless = edited_lines(edited, left);
        Ok(())
    }
}

fn pools(staff: &Staff) -> Result<Vec<Input>> {
    let mut sources = Vec::new();
    for set in staff.rubric.sets() {
        if let CaseSource::Generated(recipe) = &set.source {
            sources.push(Source::new(staff, set, recipe, POOL_SEED)?);
        }
    }
    let mut inputs = Vec::new();
    for source in &sources {
        let pool = draw_pool(source, POOL_AS_FOR.div_ceil(sources.len()))?;
        inputs.extend(pool.into_iter().map(|drawn| drawn.input));
    }
    Ok(inputs)
}

fn edited_lines(edited: &Edited, edits: impl IntoIterator<Item = usize>) -> Vec<SourceLine> {
    let catalogue = &edited.catalogue;
    let lines = edits.into_iter().filter_map(|edit| {
        let edit = &catalogue.edits[edit];
        let line = *edit.lines.first()?;
        Some(SourceLine {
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
fn unreached(edited: &Edited, tried: &Tried, pool: &[Watched]) -> Vec<SourceLine> {
    let catalogue = &edited.catalogue;
    let mut lines = Vec::new();
    let mut last_ran = true;
    for (at, statement) in catalogue.statements.iter().enumerate() {
        let mut runs = tried.watched.iter().chain(pool);
        let ran = runs.any(|watched| watched.hits.get(at) > Some(&0));
        if last_ran && !ran {
            lines.push(SourceLine {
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
