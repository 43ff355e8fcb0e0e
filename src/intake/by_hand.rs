//! Whose work an item is, where a person or a script named it and no LMS did.

use std::collections::BTreeMap;

use super::item::FolderItem;
use super::lms::{Claims, Known, Ownership};
use super::names;
use super::wanted::Wanted;
use crate::model::FileKind;

const SEPARATORS: [char; 3] = ['_', '-', ' '];

/// For `ann/`, `ann.zip`, `ann.c` or `ann_risk.c`.
pub fn claim(item: &FolderItem, wanted: &Wanted) -> Option<Ownership> {
    let name = item.name;
    if item.is_folder || names::is_archive(name) || names::extension(name).is_empty() {
        return item.may_be_student().then(|| Ownership {
            id: names::without_archive_extension(name).to_owned(),
            ..Ownership::default()
        });
    }
    if !item.holds_code() || wanted.is_named(name) || wanted.is_provided(name) {
        return None;
    }
    let stem = names::stem(name.strip_suffix(".txt").unwrap_or(name));
    let mut wanted_stems = wanted.names.iter().map(|wanted| names::stem(wanted));
    let (id, own_stem) = match wanted_stems.find_map(|own| Some((id_before(stem, own)?, own))) {
        Some(prefixed) => prefixed,
        None if FileKind::of(name) == FileKind::Header => return None,
        None => (stem, stem),
    };
    Some(Ownership {
        id: id.to_owned(),
        own_name: format!("{own_stem}.{}", names::extension(name)),
        is_renamed: true,
        ..Ownership::default()
    })
}

/// `ann` for `ann_risk` and `risk`.
fn id_before<'a>(stem: &'a str, own_stem: &str) -> Option<&'a str> {
    let (start, end) = stem.split_at_checked(stem.len().checked_sub(own_stem.len())?)?;
    let id = start
        .strip_suffix(['_', '-', '.', ' '])?
        .trim_end_matches(SEPARATORS);
    (end.eq_ignore_ascii_case(own_stem) && !id.is_empty()).then_some(id)
}

/// Cloned repositories are named `lab1-alee`. A prefix that most ids share is dropped, if that
/// leaves more of them `listed`.
pub fn drop_shared_prefix(claims: &mut Claims, listed: &Known) {
    let ids: Vec<_> = claims.values().flatten().map(|it| it.id.as_str()).collect();
    let mut listed_after: BTreeMap<&str, usize> = BTreeMap::new();
    for id in &ids {
        let ends = id.match_indices(SEPARATORS).map(|(at, _)| at + 1);
        for end in [0].into_iter().chain(ends) {
            if end < id.len() && listed.has_id_or_team(&id[end..]) {
                *listed_after.entry(&id[..end]).or_default() += 1;
            }
        }
    }
    // The last of equals is taken, which in this order is the shortest.
    let Some((prefix, _)) = listed_after
        .into_iter()
        .rev()
        .max_by_key(|&(_, count)| count)
    else {
        return;
    };
    if ids.iter().filter(|id| id.starts_with(prefix)).count() * 2 <= ids.len() {
        return;
    }
    let prefix = prefix.to_owned();
    for claim in claims.values_mut().flatten() {
        if let Some(id) = claim.id.strip_prefix(&prefix).filter(|id| !id.is_empty()) {
            claim.id = id.to_owned();
        }
    }
}
