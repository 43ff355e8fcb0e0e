//! The share of its points that a case earns, and the words for what it lost.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::{CaseOutcome, Category, Explanation, Finding, Points, Verdict};
use crate::rubric::Rubric;

/// The rubric's word on cases that do not pass.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Costs {
    format: Points,
    crash: Points,
    partial_credit: bool,
    /// By the name of a mistake, the least share for a wrong answer that it explains.
    credits: BTreeMap<String, Points>,
}

pub struct MarkedCase<'a> {
    pub outcome: &'a CaseOutcome,
    pub share: Points,
    pub reason: Explanation,
}

/// What a program's mistakes are worth together.
struct Credit {
    share: Points,
    mistakes: String,
}

impl Costs {
    pub fn of(rubric: &Rubric) -> Self {
        let credits = rubric
            .findings
            .iter()
            .filter_map(|(name, rule)| Some((name.clone(), rule.credit.clone()?)));
        Self {
            format: rubric.marks.format_cost.clone(),
            crash: rubric.marks.crash_cost.clone(),
            partial_credit: rubric.marks.partial_credit,
            credits: credits.collect(),
        }
    }

    pub fn mark<'a>(&self, cases: &'a [CaseOutcome], findings: &[Finding]) -> Vec<MarkedCase<'a>> {
        let mut marked: Vec<_> = cases.iter().map(|case| self.mark_one(case)).collect();
        if let Some(credit) = self.credit(findings) {
            marked.iter_mut().for_each(|case| self.raise(case, &credit));
        }
        marked
    }

    fn mark_one<'a>(&self, outcome: &'a CaseOutcome) -> MarkedCase<'a> {
        let share = self.share(outcome);
        let format_cost = self.format.percent();
        let mut sentences = vec![outcome.reason.clone()];
        if outcome.verdict == Verdict::WrongFormat && outcome.slipped {
            let fault = if outcome.is_in_doubt {
                "That is marked as format"
            } else {
                "The format is not"
            };
            sentences.push(Explanation::public(format!(
                "{fault}, which costs {format_cost}% of the case."
            )));
        } else if outcome.is_wrong() && !share.is_zero() {
            sentences.push(outcome.earned_for.clone());
            if outcome.slipped {
                sentences.push(Explanation::public(format!(
                    "The format is also off, which costs {format_cost}%."
                )));
            }
            if outcome.ended_badly {
                let crash_cost = self.crash.percent();
                sentences.push(Explanation::public(format!(
                    "What it printed counts, less {crash_cost}%."
                )));
            }
        }

        MarkedCase {
            outcome,
            share,
            reason: sentences
                .into_iter()
                .fold(Explanation::default(), Explanation::then),
        }
    }

    pub fn share(&self, outcome: &CaseOutcome) -> Points {
        if outcome.is_wrong() && !self.partial_credit {
            return Points::zero();
        }
        let share = less(outcome.right.clone(), &self.format, outcome.slipped);
        less(share, &self.crash, outcome.ended_badly)
    }

    /// Two mistakes leave less than either, and one without credit leaves none.
    fn credit(&self, findings: &[Finding]) -> Option<Credit> {
        let mistakes: Vec<_> = findings
            .iter()
            .filter(|finding| finding.category() == Category::Mistake)
            .map(|finding| finding.name.as_str())
            .collect();
        let credits = mistakes.iter().map(|&name| self.credits.get(name).cloned());
        Some(Credit {
            share: credits.reduce(|a, b| Some(a? * b?))??,
            mistakes: mistakes.join(" with "),
        })
    }

    fn raise(&self, case: &mut MarkedCase, credit: &Credit) {
        let least = less(credit.share.clone(), &self.format, case.outcome.slipped);
        if case.outcome.verdict != Verdict::WrongAnswer || least <= case.share {
            return;
        }
        let for_format = match case.outcome.slipped {
            true => format!(", less {}% for the format", self.format.percent()),
            false => String::new(),
        };
        case.share = least;
        case.reason = Explanation::public(format!(
            "The rubric gives {}% of the case for {}{for_format}.",
            credit.share.percent(),
            credit.mistakes
        ));
    }
}

fn less(share: Points, cost: &Points, applies: bool) -> Points {
    match applies {
        true => share * (Points::one() - cost.clone()),
        false => share,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;
    use crate::model::CaseLabel;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_cost_never_raises_a_share_and_is_named_wherever_it_is_taken(
            right in 1..=90usize,
            format in 1..100usize,
            crash in 1..100usize,
            slipped: bool,
            ended_badly: bool,
        ) {
            let costs = Costs {
                format: Points::ratio(format, 100),
                crash: Points::ratio(crash, 100),
                partial_credit: true,
                credits: BTreeMap::new(),
            };
            let label = CaseLabel { name: "one".into(), set: "public".into(), hidden: false, description: None, name_quotes_input: false, weight: None };
            let outcome = CaseOutcome {
                right: Points::ratio(right, 100),
                slipped,
                ended_badly,
                ..CaseOutcome::new(&label, Verdict::WrongAnswer, "")
            };
            let marked = costs.mark_one(&outcome);
            prop_assert!(marked.share > Points::zero() && marked.share <= outcome.right);
            prop_assert_eq!(marked.share < outcome.right, slipped || ended_badly);
            prop_assert_eq!(marked.reason.for_staff().contains(&format!("costs {format}%")), slipped);
            prop_assert_eq!(marked.reason.for_staff().contains(&format!("less {crash}%")), ended_badly);
        }
    }
}
