//! Which changes stand. That follows from the set of changes alone, so logs can be joined in any
//! order and any number of times.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::model::{Decision, Entry, TypedIn};

/// Those that are neither undone nor replaced, each once: the files' in the order written, and then
/// the page's, the oldest first.
pub fn standing(entries: &[Entry]) -> Vec<&Entry> {
    let undone = undone(entries);
    let mut made = entries
        .iter()
        .filter(|it| !undone.contains(it.id.as_str()))
        .collect_vec();
    let mut passed_over = replaced_by(&made, entries);
    made.sort_by_key(|it| (it.typed_in == TypedIn::Page).then_some((it.at, &it.id)));
    made.retain(|entry| passed_over.insert(&entry.id));
    made
}

/// What `marker` last did and has not undone: all the changes of one key press.
pub fn last_step<'a>(changes: &'a [Entry], marker: &str) -> Vec<&'a Entry> {
    let undone = undone(changes);
    let mut own = changes.iter().collect_vec();
    own.retain(|change| {
        let is_undo = matches!(change.says, Decision::Undo(_));
        change.by == marker && !is_undo && !undone.contains(change.id.as_str())
    });
    let latest = own.iter().map(|change| change.at).max();
    own.retain(|change| Some(change.at) == latest);
    own
}

fn undone(changes: &[Entry]) -> HashSet<&str> {
    let lists = changes.iter().filter_map(|change| match &change.says {
        Decision::Undo(ids) => Some(ids),
        _ => None,
    });
    lists.flatten().map(String::as_str).collect()
}

/// It follows a chain through a change that was undone, so that undoing an old change does not
/// bring an older one back beside the newest.
fn replaced_by<'a>(made: &[&'a Entry], all: &'a [Entry]) -> HashSet<&'a String> {
    let by_id: HashMap<_, _> = all.iter().map(|change| (&change.id, change)).collect();
    let mut pending: Vec<_> = made.iter().flat_map(|change| &change.replaces).collect();
    let mut replaced = HashSet::new();
    while let Some(id) = pending.pop() {
        if replaced.insert(id) {
            pending.extend(by_id.get(id).into_iter().flat_map(|old| &old.replaces));
        }
    }
    replaced
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use proptest::prelude::*;

    use super::*;
    use crate::model::seeded;

    fn change(id: usize, says: Decision, replaces: &[usize]) -> Entry {
        Entry {
            id: id.to_string(),
            at: Timestamp::from_second(id as i64).unwrap(),
            by: "ann".to_owned(),
            says,
            replaces: replaces.iter().map(usize::to_string).collect(),
            saw: Default::default(),
            typed_in: TypedIn::Page,
            place: String::new(),
        }
    }

    fn word(id: usize, replaces: &[usize]) -> Entry {
        change(id, Decision::Split(Default::default()), replaces)
    }

    fn undo(id: usize, undone: usize) -> Entry {
        change(id, Decision::Undo(vec![undone.to_string()]), &[])
    }

    fn words_that_stand(changes: &[Entry]) -> Vec<String> {
        let mut left = standing(changes);
        left.retain(|change| matches!(change.says, Decision::Split(_)));
        left.iter().map(|change| change.id.clone()).collect()
    }

    #[test]
    fn an_undo_brings_back_what_was_replaced_unless_a_later_change_stands() {
        assert_eq!(
            words_that_stand(&[word(1, &[]), word(2, &[1]), undo(3, 2)]),
            ["1"]
        );
        assert_eq!(
            words_that_stand(&[word(1, &[]), word(2, &[1]), word(3, &[2]), undo(4, 2)]),
            ["3"]
        );
    }

    #[test]
    fn two_changes_that_did_not_see_each_other_both_stand() {
        assert_eq!(
            words_that_stand(&[word(1, &[]), word(2, &[1]), word(3, &[1])]),
            ["2", "3"]
        );
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn neither_order_nor_copies_matter(
            steps in prop::collection::vec((any::<bool>(), 0..12usize), 1..12),
            turn in 0..24usize,
        ) {
            let log = steps.iter().enumerate().map(|(id, &(is_undo, other))| match is_undo {
                true => undo(id, other),
                false => word(id, &[other]),
            });
            let log: Vec<_> = log.collect();
            let mut joined: Vec<_> = log.iter().rev().chain(&log).cloned().collect();
            joined.rotate_left(turn % log.len());
            prop_assert_eq!(words_that_stand(&joined), words_that_stand(&log));
        }
    }
}
