//! Choosing a few cases from many. It works in whole numbers, so every machine chooses alike.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::hash::Hash;

use itertools::Itertools;

use super::traits::Trait;
use crate::error::Result;
use crate::model::Digest;

/// Above any worth that variety can have.
const GOAL: u64 = 1 << 40;
/// The worth of a pair of traits that no case has.
const NEW_PAIR: u64 = 1 << 12;
const PAIRS_FOR_A_TRAIT: u64 = 16;
/// The effort of reading an input of up to `SHORT` bytes. Each doubling adds one.
const READING: u64 = 8;
const SHORT: usize = 16;

/// What one input offers.
#[derive(Clone)]
pub struct Offer {
    /// What some case has to do: catch this wrong program, take this branch, give this kind of
    /// answer.
    pub goals: Vec<Trait>,
    pub traits: Vec<Trait>,
    pub answer: Digest,
    /// In bytes.
    pub size: usize,
}

/// Hands out the best of the offers in turn: those that meet open goals, and then the most unlike
/// the cases so far.
pub struct CaseSelector<'a> {
    offers: &'a [Offer],
    /// By what each was worth when last looked at. A worth only falls, so the top one is enough.
    queue: BinaryHeap<(u64, Reverse<usize>)>,
    met: HashMap<Trait, u32>,
    answers: HashMap<Digest, u64>,
}

impl<'a> CaseSelector<'a> {
    /// The offers at the places `taken` count as cases already.
    pub fn new(offers: &'a [Offer], taken: &[usize]) -> Self {
        let left = (0..offers.len()).filter(|at| !taken.contains(at));
        let mut selector = Self {
            offers,
            queue: left.map(|at| (u64::MAX, Reverse(at))).collect(),
            met: HashMap::new(),
            answers: HashMap::new(),
        };
        taken.iter().for_each(|&at| selector.take(at));
        selector
    }

    /// Counts an offer among the cases.
    pub fn take(&mut self, at: usize) {
        let offer = &self.offers[at];
        let singles = offer.goals.iter().chain(&offer.traits).copied();
        for one in singles.chain(pairs(&offer.traits)) {
            *self.met.entry(one).or_default() += 1;
        }
        *self.answers.entry(offer.answer).or_default() += 1;
    }

    /// The place of the best offer left. It does not count until it is taken.
    pub fn best(&mut self) -> Option<usize> {
        loop {
            let (_, Reverse(at)) = self.queue.pop()?;
            let entry = (self.worth(&self.offers[at]), Reverse(at));
            if self.queue.peek().is_none_or(|next| entry >= *next) {
                return Some(at);
            }
            self.queue.push(entry);
        }
    }

    fn worth(&self, offer: &Offer) -> u64 {
        let goals = offer
            .goals
            .iter()
            .filter(|goal| !self.met.contains_key(goal));
        let singles: u64 = offer.traits.iter().map(|&one| self.novelty(one)).sum();
        let pairs: u64 = pairs(&offer.traits).map(|pair| self.novelty(pair)).sum();
        // An answer that many cases share is one that a program earns marks by always printing.
        let alike = self.answers.get(&offer.answer).copied().unwrap_or(0);
        let variety = (singles * PAIRS_FOR_A_TRAIT + pairs) / (1 + alike);
        let reading = READING + u64::from((offer.size / SHORT).max(1).ilog2());
        (goals.count() as u64 * GOAL + variety) / reading
    }

    /// A trait is still worth something a second time, since a fault may need more than it.
    fn novelty(&self, one: Trait) -> u64 {
        let times = self.met.get(&one).copied().unwrap_or(0);
        NEW_PAIR.checked_shr(2 * times).unwrap_or(0)
    }
}

fn pairs(traits: &[Trait]) -> impl Iterator<Item = Trait> {
    let firsts = traits.iter().enumerate();
    firsts.flat_map(|(at, a)| traits[..at].iter().map(move |b| a.with(*b)))
}

/// The fewest inputs that meet every goal that can be met, each with the goals that it is the first
/// to meet. `inputs` has each one's size and goals, and `is_usable` is asked only of the best.
pub fn cover<G: Copy + Eq + Hash>(
    inputs: &[(usize, Vec<G>)],
    mut is_usable: impl FnMut(usize) -> Result<bool>,
) -> Result<Vec<(usize, Vec<G>)>> {
    let offers = inputs.iter().map(|(size, goals)| Offer {
        goals: goals.iter().map(Trait::of).collect(),
        traits: Vec::new(),
        answer: Digest::of(&()),
        size: *size,
    });
    let offers = offers.collect_vec();
    let mut selector = CaseSelector::new(&offers, &[]);
    let (mut chosen, mut met) = (Vec::new(), HashSet::new());
    while let Some(at) = selector.best()
        && inputs[at].1.iter().any(|goal| !met.contains(goal))
    {
        if is_usable(at)? {
            selector.take(at);
            let goals = inputs[at].1.iter().copied();
            chosen.push((at, goals.filter(|&goal| met.insert(goal)).collect()));
        }
    }
    Ok(chosen)
}
