//! Why a TA should look at a student: one list for the terminal, the class page and the review
//! page.

use super::safe;
use crate::model::{Score, Status, StudentResult};

/// Safe to show, and without those that a TA has dealt with. Waiting for a hand mark is no reason.
pub fn reasons_for_attention(student: &StudentResult, max_score: Score) -> Vec<String> {
    let mut reasons = safe::paragraphs(&student.attention);
    let earned = student.score.or(student.score_so_far);
    if reasons.is_empty() && earned.is_none() {
        reasons.push("Not graded.".to_owned());
    }
    let mut statuses = student
        .parts
        .iter()
        .map(|part| part.status)
        .chain([student.status]);
    let is_misnamed = statuses.any(|status| status == Status::MissingFile)
        || student.group == Some(Status::MissingFile.to_string());
    let why = match is_misnamed {
        true => "under the right file name",
        false => "once made to compile",
    };
    let would_score = student.would_score.filter(|&would| Some(would) > earned);
    if would_score.is_some_and(|would| would.0 >= max_score.0 / 2) {
        reasons.push(format!("Would earn at least half of the marks {why}."));
    }
    reasons.retain(|reason| !student.settled.contains(reason));
    reasons
}
