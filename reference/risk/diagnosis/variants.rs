//! The rules and the streams of dice that students write.

use std::sync::LazyLock;

use super::{Mistakes, those_of};
use crate::lab::Rand;
use crate::reference::risk::battle::Rules;
use crate::reference::risk::battle::Sort::{self, AsRolled, Downward, FirstTwo, OnePass, Upward};
use crate::reference::risk::mistakes::Mistake;
use crate::reference::risk::simulation::Stream;

const SORTS: [([Sort; 2], Option<Mistake>); 9] = [
    ([Downward, Downward], None),
    ([AsRolled, AsRolled], Some(Mistake::UnsortedDice)),
    ([Upward, Upward], Some(Mistake::LowestDice)),
    ([Upward, Downward], Some(Mistake::LowestDice)),
    ([Downward, Upward], Some(Mistake::PartlySortedDice)),
    ([Downward, AsRolled], Some(Mistake::PartlySortedDice)),
    ([AsRolled, Downward], Some(Mistake::PartlySortedDice)),
    ([FirstTwo, Downward], Some(Mistake::PartlySortedDice)),
    ([OnePass, Downward], Some(Mistake::PartlySortedDice)),
];

/// Every combination of misread rules, with its names.
pub static RULES: LazyLock<Vec<(Rules, Mistakes)>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for (sorts, sort_mistake) in SORTS {
        for sides in [6, 5, 7] {
            for bits in 0..16 {
                let [first_tie, second_tie, two_dice, swapped] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
                let mut mistakes = those_of([
                    (first_tie || second_tie, Mistake::TiesToAttacker),
                    (two_dice, Mistake::TwoAttackDice),
                    (swapped, Mistake::OutcomesSwapped),
                    (sides == 5, Mistake::FiveSidedDie),
                    (sides == 7, Mistake::SevenSidedDie),
                ]);
                mistakes.extend(sort_mistake);
                let attacker_ties = [first_tie, second_tie];
                all.push((Rules { sides, third_die: !two_dice, sorts, attacker_ties, swapped }, mistakes));
            }
        }
    }
    all
});

/// Attacker first, defender first, and turn about from either side.
const ORDERS: [[usize; 5]; 4] = [[0, 1, 2, 3, 4], [3, 4, 0, 1, 2], [0, 3, 1, 4, 2], [3, 0, 4, 1, 2]];

pub fn streams(rand: Rand) -> impl Iterator<Item = Stream> {
    ORDERS.into_iter().flat_map(move |order| [false, true].map(|scaled| Stream { rand, scaled, order }))
}
