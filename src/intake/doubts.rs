//! Notices that only the class as a whole can give one student.

use itertools::Itertools;

use super::lms::Vendor;
use super::names::listed;
use super::submission::{HandedInWork, Submission};
use crate::model::{HandedIn, NoticeKind};
use crate::table::{Field, heading_key};

/// A shorter id occurs in other names by chance.
const SHORTEST_WITHIN: usize = 3;
/// One slip of the hand is allowed for so many letters, and at least one.
const LETTERS_A_SLIP: usize = 4;

/// Work that has no time can never be late, though the LMS knows whether it is.
pub fn note_untimed(submissions: &mut [Submission], vendor: Option<&dyn Vendor>) {
    if vendor.is_none_or(Vendor::marks_late_work) {
        return;
    }
    for submission in submissions
        .iter_mut()
        .filter(|it| it.handed_in == HandedIn::Unknown)
    {
        if submission.works.iter().any(|it| it.sources().is_some()) {
            let text = "No time of submission could be read, so it is not counted as late. For Moodle, give the grading worksheet as --roster.";
            submission
                .attention
                .push(NoticeKind::LateWithoutTime.notice(text));
        }
    }
}

/// An absentee's work may be a stranger's, or at one of the `unowned` paths.
pub fn note_lookalikes(submissions: &mut [Submission], unowned: &[&String]) {
    let is_stranger = |it: &&Submission| {
        it.attention
            .iter()
            .any(|notice| notice.kind == NoticeKind::NotOnRoster)
    };
    let strangers = submissions
        .iter()
        .filter(is_stranger)
        .filter(|it| !is_absent(it));
    let names = strangers.flat_map(|it| {
        [
            (it.id.clone(), heading_key(&it.id)),
            (it.id.clone(), heading_key(&it.name)),
        ]
    });
    let strays: Vec<_> = names
        .chain(
            unowned
                .iter()
                .map(|&path| (path.clone(), heading_key(path))),
        )
        .collect();
    for absentee in submissions.iter_mut().filter(|it| is_absent(it)) {
        let ids = [&absentee.id, &absentee.name].into_iter().chain(
            Field::IDS
                .iter()
                .filter_map(|it| absentee.lms.get(it.key())),
        );
        let ids: Vec<_> = ids
            .map(|id| heading_key(id.split('@').next().unwrap_or(id)))
            .collect();
        let alike = strays
            .iter()
            .filter(|(_, stray)| ids.iter().any(|id| are_alike(id, stray)));
        let alike = listed(alike.map(|(shown, _)| shown).dedup());
        if !alike.is_empty() {
            absentee.attention.push(NoticeKind::Lookalike.notice(format!(
                "Handed nothing in, but {alike} has no owner on the roster and may be theirs. If so, rename it and grade again."
            )));
        }
    }
}

fn is_absent(submission: &Submission) -> bool {
    submission
        .works
        .iter()
        .all(|it| matches!(it, HandedInWork::Absent))
}

fn are_alike(one: &str, other: &str) -> bool {
    let (short, long) = if one.len() < other.len() {
        (one, other)
    } else {
        (other, one)
    };
    let slips = (short.chars().count() / LETTERS_A_SLIP).max(1);
    let is_close = long.len() <= short.len() + slips && strsim::osa_distance(one, other) <= slips;
    short.len() >= SHORTEST_WITHIN && (long.contains(short) || is_close)
}
