//! The part of a rubric that gives marks. The output folder keeps it, so that marks can be worked
//! out from the folder alone.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::cases::Costs;
use super::criteria::{CaseSet, Criterion, Worth};
use crate::model::{AttemptRule, CaseLabel, Points};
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
}

impl Scheme {
    /// `cases` has those of each part in turn.
    pub fn new<'a>(rubric: &Rubric, cases: impl IntoIterator<Item = &'a [CaseLabel]>) -> Self {
        let parts = rubric.programs().iter().zip(cases);
        Self {
            name: rubric.name.clone(),
            title: rubric.title.clone(),
            late: rubric.late.clone(),
            attempts: Default::default(),
            parts: parts
                .map(|(part, cases)| PartScheme::new(part, cases, rubric.has_parts()))
                .collect(),
        }
    }

    pub fn full_marks(&self) -> Points {
        self.parts.iter().map(PartScheme::full_marks).sum()
    }

    /// Full marks, with any extra credit.
    pub fn ceiling(&self) -> Points {
        self.parts.iter().map(PartScheme::ceiling).sum()
    }
}

impl PartScheme {
    fn new(rubric: &Rubric, cases: &[CaseLabel], is_named: bool) -> Self {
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
        }
    }

    pub fn full_marks(&self) -> Points {
        let points = self
            .criteria
            .iter()
            .map(|criterion| match criterion.worth() {
                Worth::Points(points) => points,
                Worth::Extra(_) | Worth::Nothing => Points::zero(),
            });
        points.sum()
    }

    pub fn ceiling(&self) -> Points {
        let points = self
            .criteria
            .iter()
            .map(|criterion| match criterion.worth() {
                Worth::Points(points) | Worth::Extra(points) => points,
                Worth::Nothing => Points::zero(),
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
