//! Chance that is the same on every machine: whole numbers only, from a fixed cipher.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::domain::Domain;
use crate::model::Digest;

pub struct SeededRandom(ChaCha8Rng);

impl SeededRandom {
    pub fn new(seed: Digest) -> Self {
        Self(ChaCha8Rng::from_seed(*seed.as_bytes()))
    }

    /// Any member, each as likely as another.
    pub fn member(&mut self, domain: &Domain) -> i64 {
        domain.nth(u128::from(self.0.next_u64()) % domain.size())
    }

    /// From 0 to just below `limit`, which is not 0.
    pub fn below(&mut self, limit: usize) -> usize {
        (self.0.next_u64() % limit as u64) as usize
    }

    /// From `low` to `high`, both included.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        let step = u128::from(self.0.next_u64()) % (u128::from(high.abs_diff(low)) + 1);
        low.wrapping_add_unsigned(step as u64)
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len().max(1))).copied()
    }

    /// As [`Dice::pick`], from a list that is written out and so not empty.
    pub fn one_of<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.below(N)]
    }

    /// From 0 to `most`, with each number of binary digits as likely as another.
    pub fn magnitude(&mut self, most: u64) -> i64 {
        let most = most.min(i64::MAX as u64) as i64;
        let digits = self.between(0, i64::from(i64::BITS - most.leading_zeros()));
        if digits == 0 {
            return 0;
        }
        let least = 1i64 << (digits - 1);
        self.between(least, most.min(least - 1 + least))
    }
}
