//! The first cases of a set: the bounds, and then even draws.
//!
//! What a seed gives here is a stored format, which `tests/format-1` holds fixed.

use super::dice::Dice;
use super::domain::Kind;
use super::form::Pattern;
use super::sample::{Role, Sample, Slot, Source};
use crate::model::Digest;

impl Pattern {
    /// Input `number` of a series, from 0. The first has every lower bound, and the second every
    /// upper one.
    pub fn draw_evenly(&self, seed: u64, number: usize) -> Option<Sample> {
        let dice = Dice::new(Digest::of(&(seed, number as u64)));
        self.sample(&mut Even { dice, number })
    }
}

struct Even {
    dice: Dice,
    number: usize,
}

impl Source for Even {
    fn values(&mut self, slot: &Slot) -> Vec<i64> {
        (0..slot.length).map(|_| self.value(slot)).collect()
    }
}

impl Even {
    fn value(&mut self, slot: &Slot) -> i64 {
        let domain = &slot.domain;
        let is_alone = matches!(slot.role, Role::Count | Role::Single { round: 0, .. });
        match (domain.kind, self.number) {
            // The first inputs go through the choices in turn, so that none is missed.
            (Kind::Choice, number) if is_alone && domain.contains(number as i64) => number as i64,
            (Kind::Choice, _) | (_, 2..) => self.dice.member(domain),
            (_, 0) => domain.low(),
            (_, _) => domain.high(),
        }
    }
}
