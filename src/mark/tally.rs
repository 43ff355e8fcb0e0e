//! Adding up a mark, item by item.

use crate::model::{MarkItem, Points};

/// A mark that stays between zero and its ceiling, with a line for each step.
#[derive(Debug, Clone)]
pub struct Tally {
    pub total: Points,
    pub items: Vec<MarkItem>,
    /// Full marks, with any extra credit.
    pub ceiling: Points,
    /// What the cases that did not pass would have added.
    pub lost_in_cases: Points,
}

impl Tally {
    pub fn new(ceiling: Points) -> Self {
        Self {
            total: Points::zero(),
            items: Vec::new(),
            lost_in_cases: Points::zero(),
            ceiling,
        }
    }

    pub fn earn(&mut self, label: &str, points: Points, of: &Points, reason: String) {
        self.items.push(MarkItem {
            label: label.to_owned(),
            score: points.rounded(),
            max_score: Some(of.rounded()),
            reason,
        });
        self.total = self.total.clone() + points;
    }

    /// How much of a change would take effect.
    pub fn room_for(&self, change: &Points) -> Points {
        let total = self.total.clone() + change.clone();
        total.clamp(Points::zero(), self.ceiling.clone()) - self.total.clone()
    }

    pub fn change(&mut self, label: &str, by: &Points, reason: &str) {
        let change = self.room_for(by);
        self.items.push(MarkItem {
            label: label.to_owned(),
            score: change.rounded(),
            max_score: None,
            reason: reason.to_owned(),
        });
        self.total = self.total.clone() + change;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_items_add_up_to_a_mark_within_bounds(
            earned in 0..=100i64,
            halves in prop::collection::vec(-300..300i64, 0..8),
        ) {
            let full = Points::whole(100);
            let mut tally = Tally::new(full.clone());
            tally.earn("start", Points::whole(earned), &full, String::new());
            for change in halves {
                tally.change("step", &(Points::whole(change) * Points::ratio(1, 2)), "");
                prop_assert!((Points::zero()..=full.clone()).contains(&tally.total));
            }
            let items: i64 = tally.items.iter().map(|item| item.score.0).sum();
            prop_assert_eq!(items, tally.total.rounded().0);
        }
    }
}
