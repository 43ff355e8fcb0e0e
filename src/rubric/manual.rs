//! Validating `[[manual]]`: criteria that a person marks.

use super::keys::ManualKeys;
use super::validate::{MOST_POINTS, Validator};
use crate::error::Result;
use crate::model::{ManualRule, Points, Remark};
use crate::table::heading_key;

/// What a spreadsheet of marks has besides the criteria.
const OTHER_COLUMNS: [&str; 6] = ["", "id", "name", "student", "comment", "comments"];

impl Validator {
    pub fn manual(&self, keys: &[ManualKeys]) -> Result<Vec<ManualRule>> {
        let mut rules: Vec<ManualRule> = Vec::new();
        for keys in keys {
            let name = self.plain_name(&keys.name, &keys.name)?;
            let column = heading_key(&name);
            if rules.iter().any(|rule| heading_key(&rule.name) == column) {
                let problem = format!("two criteria are called \"{name}\"");
                let fix = "give each a `name` of its own";
                return Err(self.file.fault(&keys.name, &problem, fix));
            }
            if OTHER_COLUMNS.contains(&&*column) {
                let problem = "this could not head a column of marks in a spreadsheet";
                return Err(self.file.fault(&keys.name, problem, "choose another name"));
            }
            let points = self.points(&Some(keys.points.clone()), 0.0, MOST_POINTS)?;
            rules.push(ManualRule {
                remarks: self.remarks(keys)?,
                points: points.unwrap_or(Points::zero()).rounded(),
                name,
            });
        }
        Ok(rules)
    }

    /// `available` is what the lab's `points` leave for them.
    pub fn ensure_manual_fits(&self, keys: &[ManualKeys], available: &Points) -> Result<()> {
        let given: Points = keys.iter().map(|keys| Points::decimal(*keys.points)).sum();
        match keys.last().filter(|_| given > *available) {
            Some(last) => Err(self.file.fault(
                &last.points,
                &format!("the hand marks add up to {given}, and the lab has {available} to give"),
                "they are a share of the lab's `points`: raise that, or lower these",
            )),
            None => Ok(()),
        }
    }

    fn remarks(&self, criterion: &ManualKeys) -> Result<Vec<Remark>> {
        let mut remarks: Vec<Remark> = Vec::new();
        for keys in &criterion.remarks {
            let text = keys.text.trim();
            if text.is_empty() || remarks.iter().any(|earlier| earlier.text == text) {
                let fix = "give each remark a `text` of its own";
                return Err(self.file.fault(&keys.text, "this says nothing new", fix));
            }
            let is_penalty = *criterion.points == 0.0;
            let most = if is_penalty {
                MOST_POINTS
            } else {
                *criterion.points
            };
            let cost = self.points(&keys.cost, 0.0, most)?;
            let cost = cost.unwrap_or(Points::zero()).rounded();
            remarks.push(Remark::new(&criterion.name, text, cost));
        }
        Ok(remarks)
    }
}
