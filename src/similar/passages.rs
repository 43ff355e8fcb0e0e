//! Finds the passages that two programs share, as sets of lines.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::hash::of_runs;
use super::model::LineSource;
use super::reading::ParsedProgram;
use super::traits::line_forms;

/// Tokens match from so many in a row.
const SHORTEST_RUN: usize = 24;
/// A passage that no such run supports has at least so many statements.
const FEWEST_STEPS: usize = 3;
/// Matches that lie within so many lines of each other in both programs are one passage.
const NEAR: u32 = 3;
/// An item that recurs is tried in only so many places.
const MOST_PLACES: usize = 32;
/// A pair's page shows no more passages than this.
const MOST_PASSAGES: usize = 200;

/// A statement or a token.
#[derive(Clone, Copy)]
struct PassageItem {
    hash: u64,
    line: u32,
}

/// Items that are equal, one after another, in both programs.
struct Tile {
    starts: [usize; 2],
    length: usize,
}

#[derive(Default)]
struct PassageDraft {
    lines: [BTreeSet<u32>; 2],
    steps: usize,
    has_run: bool,
}

impl PassageDraft {
    fn is_near(&self, other: &Self) -> bool {
        self.lines.iter().zip(&other.lines).all(|(own, others)| {
            others.iter().any(|&line| {
                own.range(line.saturating_sub(NEAR)..=line + NEAR)
                    .next()
                    .is_some()
            })
        })
    }

    fn absorb(&mut self, mut other: Self) {
        for (own, others) in self.lines.iter_mut().zip(&mut other.lines) {
            own.extend(std::mem::take(others));
        }
        self.steps += other.steps;
        self.has_run |= other.has_run;
    }
}

/// Says which passage each line is in, and returns how many there are. They are numbered in the
/// order of the first program. Lines that `sources` has as the starter's stay so.
pub fn mark(readings: &[ParsedProgram; 2], sources: &mut [Vec<LineSource>; 2]) -> usize {
    let steps = [0, 1].map(|side| {
        let steps = readings[side].steps.iter().map(|step| PassageItem {
            hash: step.shape,
            line: step.line,
        });
        own_items(steps, &sources[side])
    });
    let words = [0, 1].map(|side| {
        let words = readings[side].words.iter().map(|word| PassageItem {
            hash: word.form,
            line: word.line,
        });
        own_items(words, &sources[side])
    });
    let mut drafts = Vec::new();
    for tile in tiles(&steps, 1) {
        add(
            &mut drafts,
            PassageDraft {
                lines: lines(&steps, &tile),
                steps: tile.length,
                has_run: false,
            },
        );
    }
    for tile in tiles(&words, SHORTEST_RUN) {
        add(
            &mut drafts,
            PassageDraft {
                lines: lines(&words, &tile),
                steps: 0,
                has_run: true,
            },
        );
    }
    drafts.retain(|draft| draft.has_run || draft.steps >= FEWEST_STEPS);

    // Where passages overlap, the one that was found first keeps the lines.
    let mut taken = [BTreeSet::new(), BTreeSet::new()];
    drafts.retain_mut(|draft| {
        let free = [0, 1].map(|side| &draft.lines[side] - &taken[side]);
        let is_mostly_free = (0..2).all(|side| 2 * free[side].len() > draft.lines[side].len());
        if is_mostly_free {
            (0..2).for_each(|side| taken[side].extend(&free[side]));
            draft.lines = free;
        }
        is_mostly_free
    });
    drafts.sort_by_key(|draft| draft.lines[0].first().copied());
    for (number, draft) in drafts.iter().enumerate() {
        for (lines, sources) in draft.lines.iter().zip(&mut *sources) {
            lines
                .iter()
                .for_each(|&line| sources[line as usize] = LineSource::Passage(number));
        }
    }
    for (reading, sources) in readings.iter().zip(sources) {
        bridge(reading, sources);
    }
    drafts.len()
}

fn own_items(items: impl Iterator<Item = PassageItem>, sources: &[LineSource]) -> Vec<PassageItem> {
    items
        .filter(|item| sources[item.line as usize] == LineSource::Own)
        .collect()
}

fn lines(items: &[Vec<PassageItem>; 2], tile: &Tile) -> [BTreeSet<u32>; 2] {
    [0, 1].map(|side| {
        items[side][tile.starts[side]..][..tile.length]
            .iter()
            .map(|item| item.line)
            .collect()
    })
}

/// Joins a match to all the passages that it touches, or starts a passage with it.
fn add(drafts: &mut Vec<PassageDraft>, new: PassageDraft) {
    let near: Vec<_> = (0..drafts.len())
        .filter(|&at| drafts[at].is_near(&new))
        .collect();
    match near.split_first() {
        Some((&first, later)) => {
            for &at in later.iter().rev() {
                let joined = drafts.remove(at);
                drafts[first].absorb(joined);
            }
            drafts[first].absorb(new);
        }
        None if drafts.len() < MOST_PASSAGES => drafts.push(new),
        None => {}
    }
}

/// Greedy string tiling: the longest match first, and no item in two.
fn tiles(items: &[Vec<PassageItem>; 2], shortest: usize) -> Vec<Tile> {
    let mut matches = maximal_matches(items, shortest);
    matches.sort_by_key(|tile| {
        (
            usize::MAX - tile.length,
            tile.starts[0].abs_diff(tile.starts[1]),
        )
    });
    let mut is_taken = items.each_ref().map(|items| vec![false; items.len()]);
    let mut tiles = Vec::new();
    for Tile { starts, length } in matches {
        let is_free: Vec<_> = (0..length)
            .map(|at| (0..2).all(|side| !is_taken[side][starts[side] + at]))
            .collect();
        let mut offset = 0;
        for stretch in is_free.chunk_by(|a, b| a == b) {
            if stretch[0] && stretch.len() >= shortest {
                let tile = Tile {
                    starts: starts.map(|start| start + offset),
                    length: stretch.len(),
                };
                (0..2)
                    .for_each(|side| is_taken[side][tile.starts[side]..][..tile.length].fill(true));
                tiles.push(tile);
            }
            offset += stretch.len();
        }
    }
    tiles
}

/// The matches that cannot be made longer at either end.
fn maximal_matches(items: &[Vec<PassageItem>; 2], shortest: usize) -> Vec<Tile> {
    let [left, right] = items.each_ref().map(|items| {
        let hashes: Vec<_> = items.iter().map(|item| item.hash).collect();
        of_runs(&hashes, shortest).collect_vec()
    });
    let mut places: HashMap<u64, Vec<usize>> = HashMap::new();
    for (place, &run) in right.iter().enumerate() {
        places.entry(run).or_default().push(place);
    }
    let mut matches = Vec::new();
    // Very repetitive code would otherwise take time that grows with the square of its length.
    let mut effort = MOST_PLACES * left.len();
    for (a, run) in left.iter().enumerate() {
        for &b in places.get(run).into_iter().flatten().take(MOST_PLACES) {
            if effort > 0 && (a == 0 || b == 0 || left[a - 1] != right[b - 1]) {
                let runs = left[a..]
                    .iter()
                    .zip(&right[b..])
                    .take_while(|(a, b)| a == b)
                    .count();
                matches.push(Tile {
                    starts: [a, b],
                    length: runs + shortest - 1,
                });
                effort = effort.saturating_sub(runs);
            }
        }
    }
    matches
}

/// Takes blank lines and bare braces into the passage that lies on both sides of them.
fn bridge(reading: &ParsedProgram, sources: &mut [LineSource]) {
    let mut says_something = vec![false; sources.len()];
    for word in reading.words.iter().filter(|word| word.is_operand) {
        says_something[word.line as usize] = true;
    }
    let anchors =
        (0..sources.len()).filter(|&line| says_something[line] || sources[line] != LineSource::Own);
    for ends in anchors.collect_vec().windows(2) {
        let source = sources[ends[0]];
        if source == sources[ends[1]] {
            sources[ends[0]..ends[1]].fill(source);
        }
    }
}

/// What a program has to hold to share a passage: its statements, or its lines if it has none.
pub fn outline(reading: &ParsedProgram, is_in_passage: impl Fn(u32) -> bool) -> Vec<u32> {
    let steps = reading.steps.iter().filter(|step| is_in_passage(step.line));
    let mut hashes: Vec<_> = steps.map(|step| step.shape as u32).collect();
    if hashes.is_empty() {
        line_forms(reading, |hash, line| {
            hashes.extend(is_in_passage(line).then_some(hash as u32))
        });
    }
    hashes.sort_unstable();
    hashes
}
