//! Adding up a mark, item by item. Only the rubric and the overrides move it.

use crate::model::CaseOutcome;
use crate::model::{Build, Cause, Finding, MarkItem, Points, Severity, Verdict};
use crate::rubric::{Override, Rubric};
use crate::text::plural;

/// A mark that stays between zero and full marks, with a line for each step.
#[derive(Debug, Clone)]
pub struct Tally {
    pub total: Points,
    pub items: Vec<MarkItem>,
    full: Points,
}

/// Raises wrong answers to the credit that the rubric gives the mistakes that explain them.
pub fn apply_credit(rubric: &Rubric, findings: &[Finding], cases: &mut [CaseOutcome]) {
    let mistakes: Vec<_> = findings
        .iter()
        .map(|f| f.name.as_str())
        .filter(|name| Cause::named(name).is_none())
        .collect();
    // Two mistakes leave less than either, and one without credit leaves none.
    let credits = mistakes
        .iter()
        .map(|&name| rubric.findings.get(name)?.credit.clone());
    let Some(Some(credit)) = credits.reduce(|a, b| Some(a? * b?)) else {
        return;
    };
    for case in cases
        .iter_mut()
        .filter(|case| case.verdict == Verdict::WrongAnswer)
    {
        let slip = if case.slipped {
            rubric.marks.format_cost.clone()
        } else {
            Points::zero()
        };
        let least = credit.clone() * (Points::one() - slip.clone());
        if least > case.share {
            let less = if case.slipped {
                format!(", less {}% for the format", slip.percent())
            } else {
                String::new()
            };
            case.reason = format!(
                "The rubric gives {}% of the case for {}{less}.",
                credit.percent(),
                mistakes.join(" with ")
            );
            case.share = least;
        }
    }
}

impl Tally {
    /// Nothing earned, for the reason given.
    pub fn nothing(full: &Points, label: &str, reason: &str) -> Self {
        let mut tally = Self {
            total: Points::zero(),
            items: Vec::new(),
            full: full.clone(),
        };
        tally.earn(label, Points::zero(), full, reason.to_owned());
        tally
    }

    /// For a program that was built and run.
    pub fn of(rubric: &Rubric, build: &Build, cases: &[CaseOutcome], findings: &[Finding]) -> Self {
        let for_build = &rubric.marks.no_warnings;
        let full = for_build.clone() + cases.iter().map(|case| case.stake.points.clone()).sum();
        let mut tally = Self {
            total: Points::zero(),
            items: Vec::new(),
            full,
        };
        if !for_build.is_zero() {
            let (earned, reason) = match own_warnings(rubric, build) {
                0 => (for_build.clone(), String::new()),
                count => (
                    Points::zero(),
                    format!("The compiler gave {}.", plural(count, "warning")),
                ),
            };
            tally.earn("Build without warnings", earned, for_build, reason);
        }
        for group in cases.chunk_by(|a, b| a.stake.group == b.stake.group) {
            let failed = group
                .iter()
                .filter(|case| case.verdict != Verdict::Pass)
                .count();
            let reason = match (failed, group.len()) {
                (0, _) => String::new(),
                (_, 1) => "The case did not pass.".to_owned(),
                (_, all) => format!("{failed} of {all} cases did not pass."),
            };
            let full = group.iter().map(|case| case.stake.points.clone()).sum();
            let label = format!("Cases: {}", group[0].stake.group);
            tally.earn(
                &label,
                group.iter().map(CaseOutcome::points).sum(),
                &full,
                reason,
            );
        }
        let rules = || {
            findings
                .iter()
                .filter_map(|finding| Some((&finding.name, rubric.findings.get(&finding.name)?)))
        };
        for (name, points) in rules().filter_map(|(name, rule)| Some((name, rule.deduct.clone()?)))
        {
            tally.change(
                name,
                -points.clone(),
                &format!("The rubric takes off {points} for this."),
            );
        }
        for (name, cap) in rules().filter_map(|(name, rule)| Some((name, rule.cap.clone()?))) {
            if cap < tally.total {
                tally.change(
                    name,
                    cap.clone() - tally.total.clone(),
                    &format!("With this, the rubric gives at most {cap}."),
                );
            }
        }
        tally
    }

    pub fn late(&mut self, days: u32, per_day: &Points) {
        if days > 0 && !per_day.is_zero() {
            let reason = format!("{} late, at {per_day} a day.", plural(days as usize, "day"));
            self.change(
                "Lateness",
                -(per_day.clone() * Points::whole(days.into())),
                &reason,
            );
        }
    }

    pub fn apply(&mut self, entry: &Override) {
        if let Some(change) = entry
            .adjust
            .clone()
            .or(entry.score.clone().map(|score| score - self.total.clone()))
        {
            self.change("Changed by the TA", change, &entry.reason);
        }
    }

    fn earn(&mut self, label: &str, points: Points, of: &Points, reason: String) {
        self.items.push(MarkItem {
            label: label.to_owned(),
            score: points.rounded(),
            max_score: Some(of.rounded()),
            reason,
        });
        self.total = self.total.clone() + points;
    }

    fn change(&mut self, label: &str, by: Points, reason: &str) {
        let total = (self.total.clone() + by).clamp(Points::zero(), self.full.clone());
        let score = (total.clone() - self.total.clone()).rounded();
        self.items.push(MarkItem {
            label: label.to_owned(),
            score,
            max_score: None,
            reason: reason.to_owned(),
        });
        self.total = total;
    }
}

/// A warning in one of the TA's files is not the student's.
fn own_warnings(rubric: &Rubric, build: &Build) -> usize {
    let is_provided = |file: &str| {
        rubric
            .build
            .provided
            .iter()
            .any(|provided| provided.name == file)
    };
    let warnings = build
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.severity == Severity::Warning);
    warnings
        .filter(|warning| {
            !warning
                .location
                .as_ref()
                .is_some_and(|at| is_provided(&at.file))
        })
        .count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_items_add_up_to_a_mark_within_bounds(
            steps in prop::collection::vec((-150..150i64, 0..4u32, any::<bool>()), 0..8),
        ) {
            let full = Points::whole(100);
            let mut tally = Tally::nothing(&full, "start", "");
            for (points, days, sets) in steps {
                let (adjust, score) = (Some(Points::whole(points)).filter(|_| !sets), Some(Points::whole(points.abs() % 101)));
                tally.late(days, &Points::ratio(5, 2));
                tally.apply(&Override { adjust, score: score.clone(), ..Override::default() });
                prop_assert!(!sets || Some(&tally.total) == score.as_ref());
            }
            prop_assert!((Points::zero()..=full).contains(&tally.total));
            prop_assert_eq!(tally.items.iter().map(|item| item.score.0).sum::<i64>(), tally.total.rounded().0);
        }
    }
}
