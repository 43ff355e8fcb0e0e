//! What the TA should know about a download as a whole.

use std::collections::{BTreeMap, BTreeSet};

use super::listing::ListedFile;
use super::names::listed;
use super::submission::Submission;
use crate::model::{HandedIn, IgnoredEntry};
use crate::table::folded;

pub fn unowned_code(entries: &[ListedFile], unowned: &[IgnoredEntry]) -> Option<String> {
    let unowned: BTreeSet<_> = unowned.iter().map(|entry| &entry.path).collect();
    let code = entries.iter().filter(|entry| entry.may_be_code());
    let paths = listed(
        code.map(|it| &it.path)
            .filter(|path| unowned.contains(path)),
    );
    (!paths.is_empty()).then(|| format!("Not graded, as no student is named: {paths}."))
}

/// Work that has no time can never be late, which is unfair where the rest has one.
pub fn untimed(submissions: &[Submission]) -> Option<String> {
    let (timed, untimed): (Vec<_>, Vec<_>) = submissions
        .iter()
        .filter(|submission| submission.works.iter().any(|it| it.sources().is_some()))
        .partition(|submission| submission.handed_in > HandedIn::MarkedLate);
    let ids = listed(untimed.iter().map(|submission| &submission.id));
    (!timed.is_empty() && !untimed.is_empty())
        .then(|| format!("No time of submission could be read for {ids}."))
}

/// People, and some file systems, take such ids for one.
pub fn lookalikes(submissions: &[Submission]) -> Vec<String> {
    let mut alike: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Submission { id, .. } in submissions {
        alike.entry(folded(id)).or_default().push(id);
    }
    let warnings = alike.into_values().filter(|ids| ids.len() > 1).map(|ids| {
        format!(
            "These ids differ only in letter case or Unicode form, and were graded as different \
             students: {}. On macOS or Windows their reports would share a folder.",
            listed(ids)
        )
    });
    warnings.collect()
}
