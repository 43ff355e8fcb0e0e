//! Making an input shorter and plainer, within its pattern, for as long as it serves.

use std::collections::{BTreeSet, HashSet};

use super::domain::DomainKind;
use super::form::Pattern;
use super::replay::RecordedDraws;
use super::sample::{Pick, Sample};
use crate::error::Result;

/// How many edits may be made for each that is put to the test. Most give an input seen before.
const EDITS_FOR_EACH_TRY: usize = 10;

impl Pattern {
    /// The simplest input found that `serves`, starting from one that does. It asks at most
    /// `tries` times.
    pub fn shrink(
        &self,
        sample: Sample,
        tries: usize,
        serves: &mut dyn FnMut(&str) -> Result<bool>,
    ) -> Result<Sample> {
        let mut shrinker = Shrinker {
            pattern: self,
            best: sample,
            tried: HashSet::new(),
            most_tries: tries,
            edits_left: tries * EDITS_FOR_EACH_TRY,
            serves,
        };
        loop {
            let before = complexity(&shrinker.best);
            shrinker.drop_items()?;
            shrinker.close_ranks()?;
            shrinker.lower_values()?;
            if complexity(&shrinker.best) == before {
                return Ok(shrinker.best);
            }
        }
    }
}

struct Shrinker<'a> {
    pattern: &'a Pattern,
    best: Sample,
    tried: HashSet<String>,
    most_tries: usize,
    edits_left: usize,
    serves: &'a mut dyn FnMut(&str) -> Result<bool>,
}

impl Shrinker<'_> {
    /// Takes stretches out of each list, the long ones first.
    fn drop_items(&mut self) -> Result<()> {
        let mut list = 0;
        while let Some(mut stretch) = self.length_of(list) {
            while stretch > 0 && !self.is_spent() {
                let mut start = 0;
                while Some(start + stretch) <= self.length_of(list) && !self.is_spent() {
                    if !self.drop_stretch(list, start, stretch)? {
                        start += stretch;
                    }
                }
                stretch /= 2;
            }
            list += 1;
        }
        Ok(())
    }

    fn length_of(&self, list: usize) -> Option<usize> {
        Some(self.best.lists.get(list)?.items.len())
    }

    /// Lists that share a count lose the same places, as the rows of a table lose a column.
    fn drop_stretch(&mut self, list: usize, start: usize, stretch: usize) -> Result<bool> {
        let counter = self.best.lists[list].counter;
        let lists = self.best.lists.iter();
        let dropped: HashSet<usize> = lists
            .filter(|other| other.counter == counter)
            .flat_map(|other| other.items.iter().skip(start).take(stretch).cloned())
            .flatten()
            .collect();
        self.attempt(|at, pick| match at {
            _ if dropped.contains(&at) => None,
            _ if at == counter => Some(pick.value.saturating_sub(stretch as i64)),
            _ => Some(pick.value),
        })
    }

    /// Gives the numbers the least sizes that keep their order, their ties and their signs.
    fn close_ranks(&mut self) -> Result<()> {
        let counters: HashSet<usize> = self.best.lists.iter().map(|list| list.counter).collect();
        let picks = self.best.picks.iter().enumerate();
        let sizes: BTreeSet<u64> = picks
            .filter(|(at, _)| !counters.contains(at))
            .map(|(_, pick)| pick.value.unsigned_abs())
            .chain([0])
            .collect();
        let sizes: Vec<_> = sizes.into_iter().collect();
        self.attempt(|at, pick| {
            if counters.contains(&at) || !matches!(pick.kind, DomainKind::Number { .. }) {
                return Some(pick.value);
            }
            let rank = sizes.partition_point(|&size| size < pick.value.unsigned_abs());
            Some(rank as i64 * pick.value.signum())
        })?;
        Ok(())
    }

    /// Equal values move together first, since a tie may be what the fault needs.
    fn lower_values(&mut self) -> Result<()> {
        for with_equals in [true, false] {
            let mut at = 0;
            while at < self.best.picks.len() && !self.is_spent() {
                self.lower(at, with_equals)?;
                at += 1;
            }
        }
        Ok(())
    }

    /// Tries the few simplest values, and then halves the way to them.
    fn lower(&mut self, at: usize, with_equals: bool) -> Result<()> {
        let pick = self.best.picks[at];
        let distance = pick.value.abs_diff(pick.simplest);
        for near in 0..distance.min(3) {
            if self.place(at, near, with_equals)? {
                return Ok(());
            }
        }
        let mut too_near = 2;
        let mut far_enough = distance;
        while too_near + 1 < far_enough && !self.is_spent() {
            let middle = too_near + (far_enough - too_near) / 2;
            if self.place(at, middle, with_equals)? {
                far_enough = middle;
            } else {
                too_near = middle;
            }
        }
        Ok(())
    }

    /// Puts a value at this distance from its simplest, on the side where it is.
    fn place(&mut self, at: usize, distance: u64, with_equals: bool) -> Result<bool> {
        let Some(&old) = self.best.picks.get(at) else {
            return Ok(false);
        };
        let new = if old.value < old.simplest {
            old.simplest.saturating_sub_unsigned(distance)
        } else {
            old.simplest.saturating_add_unsigned(distance)
        };
        self.attempt(|other, pick| {
            let is_equal = pick.kind == old.kind && pick.value == old.value;
            let moves = other == at || (with_equals && is_equal);
            Some(if moves { new } else { pick.value })
        })
    }

    /// Keeps the input that `edit` makes of the best one's picks, if it is simpler and serves.
    fn attempt(&mut self, edit: impl Fn(usize, &Pick) -> Option<i64>) -> Result<bool> {
        if self.is_spent() {
            return Ok(false);
        }
        self.edits_left -= 1;
        let mut replay = RecordedDraws::default();
        for (at, pick) in self.best.picks.iter().enumerate() {
            if let Some(value) = edit(at, pick) {
                replay.push(pick.site, value);
            }
        }
        let Some(sample) = self.pattern.sample(&mut replay) else {
            return Ok(false);
        };
        let is_better = complexity(&sample) < complexity(&self.best)
            && self.tried.insert(sample.text.clone())
            && (self.serves)(&sample.text)?;
        if is_better {
            self.best = sample;
        }
        Ok(is_better)
    }

    fn is_spent(&self) -> bool {
        self.edits_left == 0 || self.tried.len() >= self.most_tries
    }
}

/// Fewer values come first, and then values nearer to the simplest.
fn complexity(sample: &Sample) -> (usize, u128) {
    let picks = sample.picks.iter();
    let distances = picks.map(|pick| u128::from(pick.value.abs_diff(pick.simplest)));
    (sample.picks.len(), distances.sum())
}
