//! The search for copies in one class, and the evidence for any pair that it finds.

use std::cell::OnceCell;

use super::anonymous::{Mask, NameWords};
use super::model::{
    Author, AuthorPair, LineSource, MarkedFile, MarkedLine, Names, OddityKind, PairEvidence,
    Passage, Ranking, SourceText,
};
use super::oddities::HabitCounts;
use super::program::{self, ComparedProgram};
use super::reading::ParsedProgram;
use super::score::Scorer;
use super::starter::Starter;
use super::traits::{Indexes, TraitView};
use super::{passages, rank};

/// Another student shares a passage if they have this much of it.
const NEARLY_ALL: f32 = 0.9;

pub struct Search<'a> {
    authors: &'a [Author],
    starter_files: &'a [SourceText],
    starter: Starter,
    programs: Vec<ComparedProgram<'a>>,
    indexes: Indexes,
    habits: OnceCell<HabitCounts<'a>>,
    name_words: OnceCell<NameWords>,
}

impl<'a> Search<'a> {
    /// This class has to come before any earlier ones in `authors`.
    pub fn new(authors: &'a [Author], starter_files: &'a [SourceText]) -> Self {
        let starter = Starter::new(starter_files);
        let programs = program::programs(authors);
        Self {
            indexes: Indexes::new(&programs, &starter),
            authors,
            starter_files,
            starter,
            programs,
            habits: OnceCell::new(),
            name_words: OnceCell::new(),
        }
    }

    pub fn ranking(&self) -> Ranking {
        rank::rank(self.authors, &self.programs, &self.indexes)
    }

    pub fn evidence(&self, pair: &AuthorPair, names: Names) -> PairEvidence {
        let authors = pair.authors.map(|author| &self.authors[author]);
        let programs = pair.programs.map(|program| &self.programs[program]);
        let [a, b] = [0, 1].map(|side| program::files_of(authors[side], programs[side]));
        let (files, counts) = ([a.0, b.0], [a.1, b.1]);
        let readings = files.each_ref().map(|files| ParsedProgram::of(files));
        let mut sources = readings
            .each_ref()
            .map(|reading| self.starter.sources(reading));
        let count = passages::mark(&readings, &mut sources);
        let passages = (0..count).map(|number| self.passage(pair, number, &readings[0], &sources));

        let mask = (names == Names::Hidden).then(|| {
            let class = self.name_words.get_or_init(|| NameWords::of(self.authors));
            Mask::new(class, authors, &files)
        });
        let habits = self
            .habits
            .get_or_init(|| HabitCounts::new(self.authors, &self.programs, self.starter_files));
        let mut oddities = habits.oddities(authors, programs);
        if let Some(mask) = &mask {
            for oddity in &mut oddities {
                oddity.text = mask.quoted(&oddity.text);
                if let OddityKind::Spelling { usual } = &mut oddity.kind {
                    *usual = mask.quoted(usual);
                }
            }
        }
        let mut scorer = Scorer::new(&self.indexes);
        scorer.aim(pair.programs[0]);
        let found = scorer.compare(pair.programs[1]);
        PairEvidence {
            passages: passages.collect(),
            sides: [0, 1].map(|side| marked_files(&files[side], &sources[side], mask.as_ref())),
            counts,
            oddities,
            structure: found.structure_share(),
            text: found.text,
        }
    }

    fn passage(
        &self,
        pair: &AuthorPair,
        number: usize,
        first: &ParsedProgram,
        sources: &[Vec<LineSource>; 2],
    ) -> Passage {
        let this = LineSource::Passage(number);
        let outline = passages::outline(first, |line| sources[0][line as usize] == this);
        let holders =
            self.indexes[TraitView::Outline].holders_of(pair.programs, &outline, NEARLY_ALL);
        let holders = holders.into_iter().chain(pair.programs);
        let mut others: Vec<_> = holders
            .flat_map(|program| &self.programs[program].authors)
            .collect();
        others.sort_unstable();
        others.dedup();
        others.retain(|&&other| {
            !pair
                .authors
                .iter()
                .any(|&own| self.authors[own].may_share_with(&self.authors[other]))
        });
        let lines = sources.each_ref().map(|sources| {
            let first = sources
                .iter()
                .position(|source| *source == this)
                .unwrap_or(0);
            first
                ..sources
                    .iter()
                    .rposition(|source| *source == this)
                    .map_or(0, |last| last + 1)
        });
        Passage {
            lines,
            others: others.len(),
        }
    }
}

fn marked_files(
    files: &[&SourceText],
    sources: &[LineSource],
    mask: Option<&Mask>,
) -> Vec<MarkedFile> {
    let mut sources = sources.iter().copied();
    let mut marked = Vec::new();
    for (file, number) in files.iter().zip(1..) {
        let masked = mask.map(|mask| mask.source(&file.text));
        // Masking may leave the last line empty, and so not a line.
        let texts = masked
            .as_ref()
            .unwrap_or(&file.text)
            .lines()
            .chain(std::iter::repeat(""));
        let lines = texts.take(file.text.lines().count()).zip(&mut sources);
        marked.push(MarkedFile {
            name: if mask.is_some() {
                format!("file {number}")
            } else {
                file.name.clone()
            },
            lines: lines
                .map(|(text, source)| MarkedLine {
                    text: text.to_owned(),
                    source,
                })
                .collect(),
        });
    }
    marked
}
