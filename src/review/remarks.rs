//! Making remarks, changing them for everyone, and giving them to groups.

use itertools::Itertools;
use serde::Deserialize;

use super::draft::Draft;
use super::session::ReviewSession;
use crate::error::{Error, Result, bail};
use crate::model::{Decision, GroupRemark, ManualRule, Remark, RemarkEdit, Score};

/// A report shows no more of a comment.
const MOST_LETTERS: usize = 1500;

/// One field of a dialog that was edited.
#[derive(Deserialize)]
pub struct Edit<T> {
    was: T,
    now: T,
}

impl ReviewSession {
    pub fn remark(&self, id: &str) -> Result<&Remark> {
        let remark = self.entries.hand.remark(id);
        remark.ok_or_else(|| Error::input("That remark is no longer there."))
    }

    pub fn rule(&self, name: &str) -> Result<&ManualRule> {
        let rule = self
            .state
            .scheme
            .manual
            .iter()
            .find(|rule| rule.name == name);
        rule.ok_or_else(|| Error::input(format!("The rubric has no criterion \"{name}\".")))
    }

    pub fn new_remark(&self, criterion: &str, text: &str, cost: Score) -> Result<Remark> {
        let most = match self.rule(criterion)? {
            rule if rule.is_penalty() => self.state.scheme.ceiling().rounded(),
            rule => rule.points,
        };
        if !(Score(0)..=most).contains(&cost) {
            bail!("A remark costs from 0 to {most}.");
        }
        Ok(Remark::new(criterion, &words(text)?, cost))
    }

    /// Makes `remark` the one with its id.
    pub fn wording(&self, remark: Remark) -> Draft {
        let rules = self.state.scheme.manual.iter();
        let written = (rules.flat_map(|rule| &rule.remarks)).find(|it| it.id == remark.id);
        let earlier = self.entries.hand.wordings.iter();
        let earlier = earlier.filter(|old| old.says.remark.id == remark.id);
        let earlier = earlier.map(|change| change.id.clone()).collect_vec();
        let in_rubric = written.map(|written| written.cost);
        Draft::new(Decision::Remark(RemarkEdit { remark, in_rubric }), earlier)
    }

    pub fn reword(
        &self,
        id: &str,
        text: Option<Edit<String>>,
        cost: Option<Edit<Score>>,
    ) -> Result<Vec<Draft>> {
        let old = self.remark(id)?;
        if self
            .entries
            .hand
            .remarks
            .iter()
            .any(|it| it.remark.id == id && it.dispute.is_some())
        {
            bail!("Markers disagree on this remark. Settle that first, at a student who has it.");
        }
        let Some((text, cost)) = edited(&old.text, text).zip(edited(&old.cost, cost)) else {
            bail!(
                "It has just been changed: \"{}\" costs {}. If you still mean yours, save it again.",
                old.text,
                old.cost
            );
        };
        let remark = Remark {
            id: old.id.clone(),
            ..self.new_remark(&old.criterion, &text, cost)?
        };
        Ok((remark != *old)
            .then(|| self.wording(remark))
            .into_iter()
            .collect())
    }

    pub fn give_to_group(&self, group: String, remark: &str, is_given: bool) -> Result<Vec<Draft>> {
        let remark = self.remark(remark)?.clone();
        let members = self
            .roll
            .rows()
            .filter(|row| row.group.as_ref() == Some(&group))
            .collect_vec();
        if members.is_empty() {
            bail!("Nobody is in that group any longer.");
        }
        let given = self.entries.hand.group_remarks.iter().filter(|it| {
            it.says.remark.id == remark.id
                && members
                    .iter()
                    .any(|row| it.reaches_member(&it.says.group, &row.id, Some(&group)))
        });
        let given = given.collect_vec();
        Ok(match is_given {
            true if given.iter().any(|it| it.says.group == group) => Vec::new(),
            true => vec![Decision::GroupRemark(GroupRemark { group, remark }).into()],
            false => vec![Draft::removing(given.iter().map(|it| it.id.clone()), None)],
        })
    }
}

/// `None` if somebody else has changed it meanwhile.
fn edited<T: Clone + PartialEq>(current: &T, edit: Option<Edit<T>>) -> Option<T> {
    match edit {
        None => Some(current.clone()),
        Some(Edit { was, now }) => (was == *current || now == *current).then_some(now),
    }
}

pub fn words(text: &str) -> Result<String> {
    match text.trim() {
        "" => Err(Error::input("Write something first.")),
        long if long.chars().count() > MOST_LETTERS => Err(Error::input(format!(
            "That is over {MOST_LETTERS} letters. Make two comments of it."
        ))),
        text => Ok(text.to_owned()),
    }
}
