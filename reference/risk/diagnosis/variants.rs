//! The rules and the streams of dice that students write.

use std::sync::LazyLock;

use super::explanation::{MistakeSet, those_of};
use crate::lab::Rand;
use crate::reference::risk::battle::BattleRules;
use crate::reference::risk::battle::Sort::{self, AsRolled, Downward, FirstTwo, OnePass, Upward};
use crate::reference::risk::mistakes::Mistake;
use crate::reference::risk::simulation::DiceStream;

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

/// Whether the attacker takes each tie, and whether a tie spoils a defence.
const TIES: [([bool; 2], bool); 5] = [
    ([false, false], false),
    ([true, true], false),
    ([true, false], false),
    ([false, true], false),
    ([false, false], true),
];

/// Every combination of misread rules, with its names.
pub static RULES: LazyLock<Vec<(BattleRules, MistakeSet)>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for (sorts, sort_mistake) in SORTS {
        for (attacker_ties, ties_spoil_defence) in TIES {
            for sides in [6, 5, 7] {
                for (third_die, swapped) in
                    [(true, false), (true, true), (false, false), (false, true)]
                {
                    let mut mistakes = those_of([
                        (attacker_ties.contains(&true), Mistake::TiesToAttacker),
                        (ties_spoil_defence, Mistake::TiesToNobody),
                        (!third_die, Mistake::TwoAttackDice),
                        (swapped, Mistake::OutcomesSwapped),
                        (sides == 5, Mistake::FiveSidedDie),
                        (sides == 7, Mistake::SevenSidedDie),
                    ]);
                    mistakes.extend(sort_mistake);
                    all.push((
                        BattleRules {
                            sides,
                            third_die,
                            sorts,
                            attacker_ties,
                            ties_spoil_defence,
                            swapped,
                        },
                        mistakes,
                    ));
                }
            }
        }
    }
    all
});

/// Attacker first, defender first, and turn about from either side.
const ORDERS: [[usize; 5]; 4] = [
    [0, 1, 2, 3, 4],
    [3, 4, 0, 1, 2],
    [0, 3, 1, 4, 2],
    [3, 0, 4, 1, 2],
];

pub fn streams(rand: Rand) -> impl Iterator<Item = DiceStream> {
    ORDERS.into_iter().flat_map(move |order| {
        [false, true].map(|scaled| DiceStream {
            rand,
            scaled,
            order,
        })
    })
}
