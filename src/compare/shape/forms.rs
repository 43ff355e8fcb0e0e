//! The forms of a lab's lines: what is left of a line when its numbers and the input's words are
//! taken out. A form that every case has is fixed text. Where the input chooses among forms, what
//! tells them apart is a value.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::sample::TokenSample;
use crate::compare::tokens::{SLOT, TokenKey, TokenKind, TokenRole, mix};
use crate::compare::words::{is_filler, is_prose};

/// A line's keys, with one `SLOT` for each run of numbers and of words from the input.
type Skeleton = Vec<TokenKey>;

#[derive(Default)]
pub struct Form {
    /// The fixed text that each of its lines starts with, and ends with.
    head: Skeleton,
    tail: Skeleton,
    /// What each of its lines has in between.
    shared: HashSet<TokenKey>,
    /// The word that one line has alone and another with more, as "prime" beside "not prime".
    pivot: Option<TokenKey>,
    /// Only some cases have it, and its words name a number: "Balance: 5".
    pub is_label: bool,
    /// No case chooses it over another.
    pub is_steady: bool,
    /// Another differs from it in punctuation alone, as "(1, 2]" does from "[1, 2)".
    pub has_twin: bool,
}

pub struct Forms {
    /// The first has no fixed text, and serves for a line that is like no other.
    pub all: Vec<Form>,
    by_skeleton: HashMap<Skeleton, usize>,
    /// Those of several skeletons, to which a line that was never seen may belong.
    families: Vec<usize>,
    /// Words that are printed whether or not the input has them.
    literal: HashSet<TokenKey>,
}

/// What the cases show of one skeleton.
#[derive(Default)]
struct SkeletonFacts {
    /// How often each case that has it does.
    counts: BTreeMap<usize, usize>,
    /// The first keys of the other lines that stand right above it, and right below.
    neighbours: [HashSet<Option<TokenKey>>; 2],
    is_prompt: bool,
    is_drawing: bool,
    is_ruled: bool,
    /// Its words of prose, in order.
    words: Vec<TokenKey>,
    has_mark: bool,
    /// The same for skeletons that differ in nothing but which punctuation they have.
    outline: TokenKey,
}

/// The part of a line that a token is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LinePart {
    Text,
    Slot,
    Choice,
}

impl Forms {
    pub fn learn(examples: &[TokenSample]) -> Self {
        let mut forms = Self {
            all: vec![Form::default()],
            by_skeleton: HashMap::new(),
            families: Vec::new(),
            literal: examples.iter().flat_map(literal_words).collect(),
        };
        let mut seen = BTreeMap::<Skeleton, SkeletonFacts>::new();
        for (case, example) in examples.iter().enumerate() {
            let lines = example.text.lines();
            let lines: Vec<_> = lines
                .map(|it| (forms.skeleton(example, it.clone()), it))
                .collect();
            let runs: Vec<_> = lines.chunk_by(|a, b| a.0 == b.0).collect();
            for (place, run) in runs.iter().enumerate() {
                let (skeleton, line) = run[0].clone();
                let entry = seen
                    .entry(skeleton)
                    .or_insert_with(|| SkeletonFacts::of(example, line));
                *entry.counts.entry(case).or_default() += run.len();
                for (side, other) in entry
                    .neighbours
                    .iter_mut()
                    .zip([place.wrapping_sub(1), place + 1])
                {
                    side.insert(runs.get(other).map(|run| run[0].0[0]));
                }
            }
        }
        let steady = steady_skeletons(&seen, examples.len());
        let mut chosen = Vec::new();
        for (skeleton, seen) in &seen {
            match steady.contains(skeleton) {
                true => forms.add(&[skeleton], Form::steady(skeleton)),
                false if seen.is_drawing => forms.add(&[skeleton], Form::default()),
                false => chosen.push(skeleton),
            }
        }
        chosen = forms.add_families(chosen, &seen, examples.len(), |it, _| it.first().copied());
        chosen = forms.add_families(chosen, &seen, examples.len(), |_, it| {
            it.words.last().copied()
        });
        forms.add_loners(&chosen, &seen, examples.len());
        forms
    }

    /// A line's form, and the part that each of its tokens is in.
    pub fn read(&self, example: &TokenSample, line: Range<usize>) -> (usize, Vec<LinePart>) {
        let skeleton = self.skeleton(example, line.clone());
        let mut families = self.families.iter();
        let known = self.by_skeleton.get(&skeleton);
        let index = *known
            .or_else(|| families.find(|&&index| self.all[index].fits(&skeleton)))
            .unwrap_or(&0);
        let form = &self.all[index];
        let middle = form.head.len()..skeleton.len() - form.tail.len();
        let mut place = 0;
        let mut last = None;
        let parts = line.map(|at| {
            let key = self.key(example, at);
            place += usize::from(last.is_some_and(|last| last != SLOT || key != SLOT));
            last = Some(key);
            let is_chosen = middle.contains(&place) && !form.shared.contains(&key);
            match key {
                SLOT => LinePart::Slot,
                _ if is_chosen || form.pivot == Some(key) => LinePart::Choice,
                _ => LinePart::Text,
            }
        });
        (index, parts.collect())
    }

    fn key(&self, example: &TokenSample, at: usize) -> TokenKey {
        let key = example.text.key(at);
        let is_data = example.text.is(at, TokenKind::Word)
            && example.input_keys.contains(&key)
            && !self.literal.contains(&key);
        if is_data { SLOT } else { key }
    }

    fn skeleton(&self, example: &TokenSample, line: Range<usize>) -> Skeleton {
        let mut keys: Vec<_> = line.map(|at| self.key(example, at)).collect();
        keys.dedup_by(|a, b| *a == SLOT && *b == SLOT);
        keys
    }

    fn add(&mut self, members: &[&Skeleton], form: Form) {
        for &member in members {
            self.by_skeleton.insert(member.clone(), self.all.len());
        }
        self.all.push(form);
    }

    /// Joins the skeletons that have one `bond`, and gives back the rest. A bond that fewer than
    /// half of the cases have may be chance.
    fn add_families<'s>(
        &mut self,
        chosen: Vec<&'s Skeleton>,
        seen: &BTreeMap<Skeleton, SkeletonFacts>,
        cases: usize,
        bond: fn(&Skeleton, &SkeletonFacts) -> Option<TokenKey>,
    ) -> Vec<&'s Skeleton> {
        let mut families = BTreeMap::<_, Vec<_>>::new();
        for skeleton in chosen {
            let family = families.entry(bond(skeleton, &seen[skeleton]));
            family.or_default().push(skeleton);
        }
        let mut rest = Vec::new();
        for (bond, members) in families {
            let spread = members.iter().flat_map(|&it| seen[it].counts.keys());
            let spread = spread.collect::<HashSet<_>>().len();
            if bond.is_some() && members.len() > 1 && spread > 1 && 2 * spread >= cases {
                self.families.push(self.all.len());
                self.add(&members, Form::common_to(&members, seen));
            } else {
                rest.extend(members);
            }
        }
        rest
    }

    fn add_loners(
        &mut self,
        loners: &[&Skeleton],
        seen: &BTreeMap<Skeleton, SkeletonFacts>,
        cases: usize,
    ) {
        let labels: HashSet<_> = (loners.iter().copied())
            .filter(|&it| it.contains(&SLOT) && !seen[it].words.is_empty())
            .filter(|&it| seen[it].has_mark || seen[it].counts.len() > 1)
            .collect();
        // "Profit: 5" and "Loss: 5" never come together, so which is printed is an answer.
        let mut with_label = HashSet::new();
        let mut appearances = labels.iter().flat_map(|&it| seen[it].counts.keys());
        let are_rivals = labels.len() > 1 && appearances.all(|case| with_label.insert(case));
        let mut outlines = HashMap::<TokenKey, usize>::new();
        for &skeleton in loners {
            *outlines.entry(seen[skeleton].outline).or_default() += 1;
        }
        for &skeleton in loners {
            let form = match skeleton.contains(&SLOT) && seen[skeleton].counts.len() == cases {
                true => Form::steady(skeleton),
                false => Form {
                    has_twin: outlines[&seen[skeleton].outline] > 1,
                    is_label: !are_rivals && labels.contains(skeleton),
                    ..Form::default()
                },
            };
            self.add(&[skeleton], form);
        }
    }
}

impl Form {
    fn steady(skeleton: &Skeleton) -> Self {
        Self {
            head: skeleton.clone(),
            is_steady: true,
            ..Self::default()
        }
    }

    fn common_to(members: &[&Skeleton], seen: &BTreeMap<Skeleton, SkeletonFacts>) -> Self {
        let first = members[0];
        let shortest = members.iter().map(|it| it.len()).min().unwrap_or(0);
        let head = (0..shortest)
            .take_while(|&at| members.iter().all(|it| it[at] == first[at]))
            .count();
        let tail = (1..=shortest - head)
            .take_while(|&at| {
                members
                    .iter()
                    .all(|it| it[it.len() - at] == first[first.len() - at])
            })
            .count();
        let middles = members.iter().map(|it| &it[head..it.len() - tail]);
        let middles: Vec<HashSet<TokenKey>> =
            middles.map(|it| it.iter().copied().collect()).collect();
        let mut shared = middles[0].clone();
        shared.retain(|key| middles.iter().all(|middle| middle.contains(key)));
        let plain = members.iter().zip(&middles).find(|(_, it)| **it == shared);
        let pivot = plain.and_then(|(&plain, _)| {
            let mut rest = plain[head..].iter().copied();
            rest.find(|key| seen[plain].words.contains(key))
        });
        let adds_a_word = members.iter().zip(&middles).any(|(&member, middle)| {
            let mut words = seen[member].words.iter();
            words.any(|word| middle.contains(word) && !shared.contains(word))
        });
        Self {
            head: first[..head].to_vec(),
            tail: first[first.len() - tail..].to_vec(),
            pivot: pivot.filter(|_| adds_a_word),
            shared,
            ..Self::default()
        }
    }

    fn fits(&self, skeleton: &Skeleton) -> bool {
        let rest = skeleton.strip_prefix(self.head.as_slice());
        rest.is_some_and(|rest| rest.ends_with(&self.tail))
    }
}

impl SkeletonFacts {
    fn of(example: &TokenSample, mut line: Range<usize>) -> Self {
        let text = &example.text;
        let tokens = &text.tokens[line.clone()];
        let is_prompt = tokens[0].role == TokenRole::Prompt;
        let symbols = line.clone().flat_map(|at| text.at(at).chars());
        let words = line.clone().filter(|&at| {
            let word = text.at(at);
            text.is(at, TokenKind::Word) && is_prose(word) && !is_filler(word)
        });
        Self {
            counts: BTreeMap::new(),
            neighbours: Default::default(),
            is_prompt,
            is_drawing: !is_prompt && !tokens.iter().any(|token| token.is_word_or_number()),
            is_ruled: symbols.clone().count() > 2 && symbols.clone().all(|c| "-=_+|".contains(c)),
            words: words.map(|at| text.key(at)).collect(),
            outline: line.clone().fold(0, |key, at| {
                mix(
                    key,
                    if text.is_punctuation(at) {
                        1
                    } else {
                        text.key(at)
                    },
                )
            }),
            has_mark: line.any(|at| text.is_mark(at)),
        }
    }
}

fn literal_words<'e>(example: &'e TokenSample) -> impl Iterator<Item = TokenKey> + 'e {
    let text = &example.text;
    // "Balance:" is a label, even if "balance" is the command that prints it.
    let is_label = move |at: usize| {
        let word = text.at(at).as_bytes();
        let mut input = example.sample.input.windows(word.len());
        at + 1 < text.tokens.len() && text.at(at + 1) == ":" && !input.any(|it| it == word)
    };
    let words = text.all().filter(|&at| text.is(at, TokenKind::Word));
    let literal = words.filter(move |&at| !example.is_in_input(at) || is_label(at));
    literal.map(|at| text.key(at))
}

/// Prompts; and lines in a place of their own that every case has equally often, or that come and
/// go together with another, as those of one record do.
fn steady_skeletons(seen: &BTreeMap<Skeleton, SkeletonFacts>, cases: usize) -> HashSet<&Skeleton> {
    let mut with_slots = HashMap::<_, usize>::new();
    for (_, seen) in seen.iter().filter(|(it, _)| it.contains(&SLOT)) {
        *with_slots.entry(&seen.counts).or_default() += 1;
    }
    let is_constant = |seen: &SkeletonFacts| {
        let first = seen.counts.get(&0);
        seen.counts.len() == cases && seen.counts.values().all(|count| Some(count) == first)
    };
    let mut drawings = seen.values().filter(|it| it.is_drawing);
    let has_text = seen.values().any(|it| !it.is_drawing && !it.is_prompt);
    let only_decorates = has_text && drawings.all(|it| it.is_ruled || is_constant(it));
    let steady = seen.iter().filter(|(skeleton, seen)| {
        let spread = seen.counts.len();
        let companions = with_slots.get(&seen.counts).copied().unwrap_or(0);
        let keeps_company = match skeleton.contains(&SLOT) {
            true => companions > 1 && spread > 1 && 2 * spread >= cases,
            false => companions > 0 && spread == cases,
        };
        let keeps_its_place = cases == 1 || seen.neighbours.iter().any(|side| side.len() == 1);
        match seen.is_drawing {
            true => only_decorates,
            false => seen.is_prompt || (keeps_its_place && (is_constant(seen) || keeps_company)),
        }
    });
    steady.map(|(skeleton, _)| skeleton).collect()
}
