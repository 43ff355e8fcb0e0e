//! Choosing a few cases from many. It works in whole numbers, so every machine chooses alike.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::traits::Trait;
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
pub struct Chooser<'a> {
    offers: &'a [Offer],
    /// By what each was worth when last looked at. A worth only falls, so the top one is enough.
    queue: BinaryHeap<(u64, Reverse<usize>)>,
    met: HashMap<Trait, u32>,
    answers: HashMap<Digest, u64>,
}

impl<'a> Chooser<'a> {
    pub fn new(offers: &'a [Offer]) -> Self {
        Self {
            offers,
            queue: (0..offers.len())
                .map(|at| (u64::MAX, Reverse(at)))
                .collect(),
            met: HashMap::new(),
            answers: HashMap::new(),
        }
    }

    /// Counts an offer among the cases.
    pub fn take(&mut self, offer: &Offer) {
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

    /// The places of this many offers, each the best once those before it are taken.
    pub fn take_best(mut self, count: usize) -> Vec<usize> {
        let mut taken = Vec::new();
        while taken.len() < count
            && let Some(at) = self.best()
        {
            self.take(&self.offers[at]);
            taken.push(at);
        }
        taken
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
