//! The part of a rubric that gives marks. The output folder keeps it, so that marks can be worked
//! out from the folder alone.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::cases::Costs;
use super::criteria::{CaseSet, Criterion, MaxPoints, Phase};
use crate::model::{AttemptRule, CaseLabel, ManualRule, Points};
use crate::rubric::{LateRules, Rubric};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scheme {
    pub name: String,
    pub title: String,
    pub late: LateRules,
    #[serde(default)]
    pub attempts: AttemptRule,
    /// One for each program that the lab asks for.
    pub parts: Vec<PartScheme>,
    /// In a lab of parts, the criteria that belong to none of them.
    #[serde(default)]
    pub whole: Vec<Criterion>,
    /// It has those of the parts and of the whole lab.
    #[serde(default)]
    pub manual: Vec<ManualRule>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PartScheme {
    /// `None` in a lab that is not made of parts.
    pub name: Option<String>,
    /// The files to hand in, in words.
    pub wanted: String,
    pub costs: Costs,
    pub criteria: Vec<Criterion>,
    /// By finding, the rubric's own words for it.
    pub feedback: BTreeMap<String, String>,
    #[serde(default)]
    pub draws_no_line: bool,
}

impl Scheme {
    /// `cases` has those of each part in turn.
    pub fn new<'a>(rubric: &Rubric, cases: impl IntoIterator<Item = &'a [CaseLabel]>) -> Self {
        let parts = rubric.programs().iter().zip(cases);
        let mut whole = Criterion::all_in(rubric, &[]);
        whole.retain(|criterion| rubric.has_parts() && !criterion.needs_a_run());
        Self {
            whole,
            manual: rubric.all_manual(),
            name: rubric.name.clone(),
            title: rubric.title.clone(),
            late: rubric.late.clone(),
            attempts: rubric.attempts,
            parts: parts
                .map(|(part, cases)| PartScheme::new(part, cases, rubric.has_parts()))
                .collect(),
        }
    }

    /// For a mark that no person will add to.
    pub fn drop_hand_marks(&mut self) {
        self.manual.clear();
        self.whole.clear();
        for part in &mut self.parts {
            part.criteria
                .retain(|it| !matches!(it, Criterion::Manual(_)));
        }
    }

    /// For a mark on some of the cases. Points that are set against the whole lab mean nothing there.
    pub fn drop_prices(&mut self) {
        for part in &mut self.parts {
            part.criteria.retain(|it| match it {
                Criterion::Cap(cap) => cap.most.is_zero(),
                _ => it.phase() <= Phase::Earn,
            });
        }
    }

    pub fn full_marks(&self) -> Points {
        self.parts
            .iter()
            .map(PartScheme::full_marks)
            .sum::<Points>()
            + full_marks(&self.whole)
    }

    /// Full marks, with any extra credit.
    pub fn ceiling(&self) -> Points {
        self.parts.iter().map(PartScheme::ceiling).sum::<Points>() + full_marks(&self.whole)
    }
}

impl PartScheme {
    pub fn new(rubric: &Rubric, cases: &[CaseLabel], is_named: bool) -> Self {
        let feedback = rubric
            .findings
            .iter()
            .filter_map(|(name, rule)| Some((name.clone(), rule.feedback.clone()?)));
        Self {
            name: is_named.then(|| rubric.name.clone()),
            wanted: rubric.wanted.join(" and "),
            costs: Costs::of(rubric),
            criteria: Criterion::all_in(rubric, cases),
            feedback: feedback.collect(),
            draws_no_line: rubric.draws_no_line,
        }
    }

    pub fn full_marks(&self) -> Points {
        full_marks(&self.criteria)
    }

    /// The share of full marks that is lost if the program cannot be run.
    pub fn marks_for_running(&self) -> Points {
        full_marks(self.criteria.iter().filter(|it| it.needs_a_run()))
    }

    pub fn ceiling(&self) -> Points {
        let points = self
            .criteria
            .iter()
            .map(|criterion| match criterion.worth() {
                MaxPoints::Points(points) | MaxPoints::Extra(points) => points,
                MaxPoints::Nothing => Points::zero(),
            });
        points.sum()
    }

    pub fn case_sets(&self) -> impl Iterator<Item = &CaseSet> {
        self.criteria
            .iter()
            .filter_map(|criterion| match criterion {
                Criterion::CaseSet(set) => Some(set),
                _ => None,
            })
    }
}

fn full_marks<'a>(criteria: impl IntoIterator<Item = &'a Criterion>) -> Points {
    let points = criteria
        .into_iter()
        .map(|criterion| match criterion.worth() {
            MaxPoints::Points(points) => points,
            MaxPoints::Extra(_) | MaxPoints::Nothing => Points::zero(),
        });
    points.sum()
}
