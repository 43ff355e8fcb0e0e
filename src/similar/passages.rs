//! Finds the passages that two programs share, as sets of lines, function by function.

use std::collections::{BTreeMap, BTreeSet, HashMap};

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
    let items = |item: &dyn Fn(&ParsedProgram) -> Vec<(u64, u32)>| {
        [0, 1].map(|side| by_function(&readings[side], item(&readings[side]), &sources[side]))
    };
    let steps = items(&|it| {
        it.steps
            .iter()
            .map(|step| (step.shape, step.line))
            .collect()
    });
    let words = items(&|it| it.words.iter().map(|word| (word.form, word.line)).collect());
    let exact = items(&|it| {
        it.words
            .iter()
            .map(|word| (word.exact, word.line))
            .collect()
    });
    let mut drafts = Vec::new();
    for functions in counterparts(&steps, &words, &exact) {
        let mut found = Vec::new();
        for (all, shortest) in [(&steps, 1), (&words, SHORTEST_RUN)] {
            let own =
                [0, 1].map(|side| all[side].get(&functions[side]).cloned().unwrap_or_default());
            for tile in tiles(&own, shortest) {
                let draft = PassageDraft {
                    lines: lines(&own, &tile),
                    steps: if shortest == 1 { tile.length } else { 0 },
                    has_run: shortest > 1,
                };
                add(&mut found, draft);
            }
        }
        drafts.extend(
            found
                .into_iter()
                .filter(|it| it.has_run || it.steps >= FEWEST_STEPS),
        );
    }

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

/// By function, the items on its lines that are not the starter's.
type ByFunction = BTreeMap<u32, Vec<PassageItem>>;

fn by_function(
    reading: &ParsedProgram,
    items: Vec<(u64, u32)>,
    sources: &[LineSource],
) -> ByFunction {
    let mut functions = ByFunction::new();
    for (hash, line) in items
        .into_iter()
        .filter(|&(_, line)| sources[line as usize] == LineSource::Own)
    {
        let function = functions.entry(reading.functions[line as usize]);
        function.or_default().push(PassageItem { hash, line });
    }
    functions
}

/// The functions to compare. First come those that are each other's best match. One that is left
/// over, as when it was cut out of another, then goes with whichever is most like it.
fn counterparts(
    steps: &[ByFunction; 2],
    words: &[ByFunction; 2],
    exact: &[ByFunction; 2],
) -> Vec<[u32; 2]> {
    let mut likeness = HashMap::<[u32; 2], f32>::new();
    let mut sizes = [HashMap::<u32, f32>::new(), HashMap::new()];
    for (items, run, weight) in [(steps, 1, 8.0), (words, 8, 1.0), (exact, 3, 1.0)] {
        let mut holders = BTreeMap::<u64, [Vec<u32>; 2]>::new();
        for (side, functions) in items.iter().enumerate() {
            for (&function, own) in functions {
                for hash in of_runs(&own.iter().map(|it| it.hash).collect_vec(), run).unique() {
                    holders.entry(hash).or_default()[side].push(function);
                    *sizes[side].entry(function).or_default() += weight;
                }
            }
        }
        for [left, right] in holders
            .values()
            .filter(|it| it[0].len().max(it[1].len()) <= MOST_PLACES)
        {
            for (&a, &b) in itertools::iproduct!(left, right) {
                *likeness.entry([a, b]).or_default() += weight;
            }
        }
    }
    let shares = likeness
        .into_iter()
        .map(|([a, b], shared)| (shared / (sizes[0][&a] + sizes[1][&b]), [a, b]));
    let best_first = shares
        .sorted_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)))
        .collect_vec();
    let mut taken = [BTreeSet::new(), BTreeSet::new()];
    let mut pairs = Vec::new();
    for fewest_free in [2, 1] {
        for &(_, pair) in &best_first {
            if (0..2)
                .filter(|&side| !taken[side].contains(&pair[side]))
                .count()
                >= fewest_free
            {
                taken
                    .iter_mut()
                    .zip(pair)
                    .for_each(|(taken, function)| taken.extend([function]));
                pairs.push(pair);
            }
        }
    }
    pairs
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
        None => drafts.push(new),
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
