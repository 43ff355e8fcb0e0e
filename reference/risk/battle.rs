//! One battle, under the lab's rules or a misreading of them.

/// Attacks, defences and draws.
pub type Counts = [i64; 3];

/// The attacker's three dice, then the defender's two.
pub type Dice = [u32; 5];

/// As an index, a place in [`Counts`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BattleOutcome {
    Attack,
    Defence,
    Draw,
}

/// How one side lines up its dice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Downward,
    Upward,
    AsRolled,
    /// Downward, leaving the third die where it is.
    FirstTwo,
    /// A single pass of a bubble sort.
    OnePass,
}

impl Sort {
    /// The two dice that come to the front. A side without a third die passes `None`.
    #[inline]
    fn front(self, a: u32, b: u32, c: Option<u32>) -> [u32; 2] {
        let (high, low) = (a.max(b), a.min(b));
        match (self, c) {
            (Self::AsRolled, _) => [a, b],
            (Self::Downward, Some(c)) => [high.max(c), c.clamp(low, high)],
            (Self::Upward, Some(c)) => [low.min(c), c.clamp(low, high)],
            (Self::OnePass, Some(c)) => [high, low.max(c)],
            (Self::Upward, None) => [low, high],
            _ => [high, low],
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BattleRules {
    pub sides: u32,
    pub third_die: bool,
    /// The attacker's, then the defender's.
    pub sorts: [Sort; 2],
    /// Whether the attacker takes a tie, in each comparison.
    pub attacker_ties: [bool; 2],
    /// Whether a defence needs two dice that are strictly greater.
    pub ties_spoil_defence: bool,
    pub swapped: bool,
}

impl BattleRules {
    pub const RIGHT: Self = Self {
        sides: 6,
        third_die: true,
        sorts: [Sort::Downward; 2],
        attacker_ties: [false; 2],
        ties_spoil_defence: false,
        swapped: false,
    };

    #[inline]
    pub fn outcome(&self, [a, b, c, d, e]: Dice) -> BattleOutcome {
        let attacker = self.sorts[0].front(a, b, self.third_die.then_some(c));
        let defender = self.sorts[1].front(d, e, None);
        let won =
            |i: usize| usize::from(attacker[i] + u32::from(self.attacker_ties[i]) > defender[i]);
        let is_spoilt =
            self.ties_spoil_defence && (attacker[0] == defender[0] || attacker[1] == defender[1]);
        let wins = (won(0) + won(1)).max(usize::from(is_spoilt));
        [
            BattleOutcome::Defence,
            BattleOutcome::Draw,
            BattleOutcome::Attack,
        ][if self.swapped { 2 - wins } else { wins }]
    }

    /// How many of the equally likely rolls of five dice end in each way.
    pub fn odds(&self) -> Counts {
        let mut counts = [0; 3];
        for mut roll in 0..self.sides.pow(5) {
            let dice = std::array::from_fn(|_| {
                let die = roll % self.sides;
                roll /= self.sides;
                die
            });
            counts[self.outcome(dice) as usize] += 1;
        }
        counts
    }
}

pub fn total(counts: Counts) -> i64 {
    counts.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_five_worked_battles() {
        for (dice, outcome) in [
            ([1, 6, 5, 4, 5], BattleOutcome::Attack),
            ([5, 2, 4, 6, 5], BattleOutcome::Defence),
            ([5, 2, 4, 3, 6], BattleOutcome::Draw),
            ([6, 1, 5, 5, 6], BattleOutcome::Defence),
            ([6, 1, 5, 5, 5], BattleOutcome::Draw),
        ] {
            assert_eq!(BattleRules::RIGHT.outcome(dice), outcome, "{dice:?}");
        }
    }

    #[test]
    fn the_exact_odds() {
        assert_eq!(BattleRules::RIGHT.odds(), [2_890, 2_275, 2_611]);
    }
}
