//! From one student's marks in each lab to their total. Pure functions only.

use itertools::Itertools;

use crate::model::{Points, Score};

/// A fall of so many points in a hundred, from a student's average so far, is slipping.
const SLIP: i64 = 20;

/// How one student stands in one lab.
#[derive(Debug, Clone, PartialEq)]
pub enum Standing {
    Marked(Score),
    /// The mark is 0.
    HandedNothingIn,
    Excused,
    /// Why there is no mark to count yet.
    Unknown(String),
}

#[derive(Debug, Clone)]
pub struct Weighting {
    pub name: String,
    pub full_marks: Score,
    pub weight: Points,
}

#[derive(Debug, Default, PartialEq)]
pub struct Total {
    /// `None` while a mark is unknown, and for one who is excused from everything.
    pub points: Option<Score>,
    /// The places of the labs that were dropped.
    pub dropped: Vec<usize>,
}

impl Standing {
    pub fn share(&self, lab: &Weighting) -> Option<Points> {
        match self {
            Self::Marked(score) => Some(Points::from(*score) / lab.full_marks.into()),
            Self::HandedNothingIn => Some(Points::zero()),
            Self::Excused | Self::Unknown(_) => None,
        }
    }
}

/// Out of the sum of all weights. That of an excused or dropped lab goes to the others.
pub fn total(marks: &[Standing], labs: &[Weighting], drop_lowest: usize) -> Total {
    if marks.iter().any(|it| matches!(it, Standing::Unknown(_))) {
        return Total::default();
    }
    let shares = marks.iter().zip(labs).enumerate();
    let shares =
        shares.filter_map(|(place, (mark, lab))| Some((mark.share(lab)?, &lab.weight, place)));
    // Of two that are equally low, dropping the heavier helps more.
    let lowest_first = shares
        .sorted_by(|a, b| a.0.cmp(&b.0).then(b.1.cmp(a.1)))
        .collect_vec();
    let (dropped, kept) =
        lowest_first.split_at(drop_lowest.min(lowest_first.len().saturating_sub(1)));
    let earned: Points = kept
        .iter()
        .map(|(share, weight, _)| share.clone() * (*weight).clone())
        .sum();
    let counted: Points = kept.iter().map(|(_, weight, _)| (*weight).clone()).sum();
    let whole: Points = labs.iter().map(|it| it.weight.clone()).sum();
    Total {
        points: (!kept.is_empty()).then(|| (earned * whole / counted).rounded()),
        dropped: dropped.iter().map(|(.., place)| *place).collect(),
    }
}

/// How many of the last labs in a row were not handed in. `marks` are in the order of deadlines.
pub fn missed_lately(marks: &[&Standing]) -> usize {
    let known = marks
        .iter()
        .rev()
        .filter(|it| !matches!(it, Standing::Unknown(_)));
    known
        .take_while(|it| ***it == Standing::HandedNothingIn)
        .count()
}

/// The average of the earlier marks and the last one, as percentages, if that is far lower.
pub fn slipping(shares: &[Points]) -> Option<(Score, Score)> {
    let (last, earlier) = shares
        .split_last()
        .filter(|(_, earlier)| !earlier.is_empty())?;
    let mean = earlier.iter().cloned().sum::<Points>() * Points::ratio(1, earlier.len());
    let [mean, last] = [mean, last.clone()].map(|it| it * Points::whole(100));
    (mean.clone() - last.clone() >= Points::whole(SLIP)).then(|| (mean.rounded(), last.rounded()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    #[test]
    fn one_who_is_excused_from_the_last_lab_has_not_stopped() {
        let (missed, ungraded) = (Standing::HandedNothingIn, Standing::Unknown(String::new()));
        assert_eq!(missed_lately(&[&missed, &Standing::Excused]), 0);
        assert_eq!(missed_lately(&[&Standing::Excused, &missed, &ungraded]), 1);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_total_lies_among_its_marks_and_dropping_never_lowers_it(
            all in prop::collection::vec((0..=1000i64, 1..30i64), 1..6),
            drop in 0..4usize,
        ) {
            let lab = |&(_, weight): &(i64, i64)| Weighting { name: String::new(), full_marks: Score(1000), weight: Points::whole(weight) };
            let labs = all.iter().map(lab).collect_vec();
            let mut marks = all.iter().map(|it| Standing::Marked(Score(it.0))).collect_vec();
            let points = total(&marks, &labs, drop).points.unwrap().0;
            let whole: i64 = all.iter().map(|it| it.1).sum();
            let (least, most) = all.iter().map(|it| it.0 * whole / 10).minmax().into_option().unwrap();
            prop_assert!((least..=most + 1).contains(&points));
            prop_assert!(total(&marks, &labs, drop + 1).points.unwrap().0 >= points);
            marks[0] = Standing::Unknown(String::new());
            prop_assert_eq!(total(&marks, &labs, drop).points, None);
        }
    }
}
