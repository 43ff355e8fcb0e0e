//! Which changes stand. That follows from the set of changes alone, so logs can be joined in any
//! order and any number of times.

use std::collections::{HashMap, HashSet};

use super::change::{Change, Statement};

/// Those that are neither undone nor replaced, each once, the oldest first.
pub fn standing<'a>(changes: &[&'a Change]) -> Vec<&'a Change> {
    let undone = undone(changes);
    let mut made = changes.to_vec();
    made.retain(|change| !undone.contains(change.id.as_str()));
    let mut passed_over = replaced_by(&made, changes);
    made.sort_by_key(|change| change.at.map(|at| (at, &change.id)));
    made.retain(|change| passed_over.insert(&change.id));
    made
}

/// What `marker` last did and has not undone: all the changes of one key press.
pub fn last_step<'a>(changes: &[&'a Change], marker: &str) -> Vec<&'a Change> {
    let undone = undone(changes);
    let mut own = changes.to_vec();
    own.retain(|change| {
        let is_undo = matches!(change.says, Statement::Undo(_));
        change.by == marker && !is_undo && !undone.contains(change.id.as_str())
    });
    let latest = own.iter().filter_map(|change| change.at).max();
    own.retain(|change| change.at.is_some() && change.at == latest);
    own
}

fn undone<'a>(changes: &[&'a Change]) -> HashSet<&'a str> {
    let lists = changes.iter().filter_map(|change| match &change.says {
        Statement::Undo(ids) => Some(ids),
        _ => None,
    });
    lists.flatten().map(String::as_str).collect()
}

/// It follows a chain through a change that was undone, so that undoing an old change does not
/// bring an older one back beside the newest.
fn replaced_by<'a>(made: &[&'a Change], all: &[&'a Change]) -> HashSet<&'a String> {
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

    fn change(id: usize, says: Statement, replaces: &[usize]) -> Change {
        Change {
            id: id.to_string(),
            at: Timestamp::from_second(id as i64).ok(),
            by: "ann".to_owned(),
            says,
            replaces: replaces.iter().map(usize::to_string).collect(),
            place: String::new(),
        }
    }

    fn word(id: usize, replaces: &[usize]) -> Change {
        change(id, Statement::Split(Default::default()), replaces)
    }

    fn undo(id: usize, undone: usize) -> Change {
        change(id, Statement::Undo(vec![undone.to_string()]), &[])
    }

    fn words_that_stand(changes: &[Change]) -> Vec<String> {
        let mut left = standing(&Vec::from_iter(changes));
        left.retain(|change| matches!(change.says, Statement::Split(_)));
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
