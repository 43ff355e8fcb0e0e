//! What the TA should know about a download as a whole.

use std::collections::{BTreeMap, BTreeSet};

use super::listing::ListedFile;
use super::names::listed;
use super::submission::Submission;
use crate::model::IgnoredEntry;
use crate::table::folded;

pub fn unowned_code<'a>(entries: &'a [ListedFile], unowned: &[IgnoredEntry]) -> Vec<&'a String> {
    let unowned: BTreeSet<_> = unowned.iter().map(|entry| &entry.path).collect();
    let code = entries.iter().filter(|entry| entry.may_be_code());
    code.map(|it| &it.path)
        .filter(|path| unowned.contains(path))
        .collect()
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
