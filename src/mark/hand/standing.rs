//! Which changes stand. That follows from the set of changes alone, so logs can be joined in any
//! order and any number of times.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::model::{Decision, Entry, TypedIn};

/// Those that are neither undone nor replaced, each once: the files' in the order written, and then
/// the page's, the oldest first. One that is replaced in part stands for the rest.
pub fn standing(entries: &[Entry]) -> Vec<Entry> {
    let undone = undone(entries);
    let once = entries.iter().unique_by(|it| &it.id);
    let mut made = (once.filter(|it| !undone.contains(it.id.as_str()))).collect_vec();
    made.sort_by_key(|it| {
        matches!(it.typed_in, TypedIn::Page | TypedIn::Command).then_some((it.at, &it.id))
    });
    let replacers = replacers(&made, entries, &undone);
    let left = made.iter().filter_map(|&entry| {
        let later = replacers.get(&entry.id).into_iter().flatten();
        later.copied().try_fold(entry.clone(), left_of)
    });
    left.collect()
}

/// What `marker` last did and has not undone: all the changes of one key press.
pub fn last_step<'a>(changes: &'a [Entry], marker: &str) -> Vec<&'a Entry> {
    let undone = undone(changes);
    let mut own = own_changes(changes, marker).collect_vec();
    own.retain(|it| !matches!(it.says, Decision::Undo(_)) && !undone.contains(it.id.as_str()));
    let latest = own.iter().map(|change| change.at).max();
    own.retain(|change| Some(change.at) == latest);
    own
}

/// The last undo of `marker`'s that holds, and the step that it undid. New work ends the chance.
pub fn last_undo<'a>(changes: &'a [Entry], marker: &str) -> Option<(&'a Entry, Vec<&'a Entry>)> {
    let undone = undone(changes);
    let own = own_changes(changes, marker)
        .sorted_by_key(|it| it.at)
        .collect_vec();
    for &change in own.iter().rev() {
        let Decision::Undo(ids) = &change.says else {
            return None;
        };
        let step = own.iter().copied().filter(|it| ids.contains(&it.id));
        let step = (step.filter(|it| !matches!(it.says, Decision::Undo(_)))).collect_vec();
        if !step.is_empty() && !undone.contains(change.id.as_str()) {
            return Some((change, step));
        }
    }
    None
}

/// A name is the same marker's in any capitals.
pub fn is_same_marker(one: &str, other: &str) -> bool {
    one == other || one.to_lowercase() == other.to_lowercase()
}

fn own_changes<'a>(changes: &'a [Entry], marker: &str) -> impl Iterator<Item = &'a Entry> {
    let typed = changes.iter().filter(|it| it.typed_in == TypedIn::Page);
    typed
        .filter(move |it| is_same_marker(&it.by, marker))
        .unique_by(|it| &it.id)
}

/// An undo is later than what it undoes, so from the newest on it is known whether each holds.
fn undone(changes: &[Entry]) -> HashSet<&str> {
    let undos = changes.iter().filter_map(|change| match &change.says {
        Decision::Undo(ids) => Some((change.at, change.id.as_str(), ids)),
        _ => None,
    });
    let mut undone = HashSet::new();
    for (_, id, ids) in undos.sorted().rev() {
        if !undone.contains(id) {
            undone.extend(ids.iter().map(String::as_str));
        }
    }
    undone
}

/// By id, the changes that take an entry's place. It follows a chain through a change that was
/// undone, so that undoing an old change does not bring an older one back beside the newest.
fn replacers<'a>(
    made: &[&'a Entry],
    all: &'a [Entry],
    undone: &HashSet<&str>,
) -> HashMap<&'a String, Vec<&'a Entry>> {
    let gone = all.iter().filter(|it| undone.contains(it.id.as_str()));
    let gone: HashMap<_, _> = gone.map(|change| (&change.id, change)).collect();
    let mut replacers = HashMap::<_, Vec<_>>::new();
    for &change in made {
        let (mut pending, mut passed) = (change.replaces.iter().collect_vec(), HashSet::new());
        while let Some(id) = pending.pop() {
            if passed.insert(id) {
                replacers.entry(id).or_default().push(change);
                pending.extend(gone.get(id).into_iter().flat_map(|old| &old.replaces));
            }
        }
    }
    replacers
}

/// An override gives way only in what the later one speaks of, and anything else only for the
/// people whom the later one is about.
fn left_of(mut old: Entry, later: &Entry) -> Option<Entry> {
    if let (Decision::Override(says), Decision::Override(new)) = (&old.says, &later.says) {
        old.says = Decision::Override(says.clone().without(new)?);
        return Some(old);
    }
    old.released.extend(later.context.team.clone()?);
    let is_by_name = matches!(&old.says, Decision::Override(says) if says.student.is_none());
    let is_for_somebody = is_by_name || old.people(old.says.student()).next().is_some();
    is_for_somebody.then_some(old)
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    fn change(id: usize, says: Decision, replaces: &[usize]) -> Entry {
        let at = Timestamp::from_second(id as i64).unwrap();
        Entry {
            replaces: replaces.iter().map(usize::to_string).collect(),
            ..Entry::new(id.to_string(), at, "ann", says)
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
    fn undoing_an_undo_is_a_redo() {
        let mut log = vec![word(1, &[]), word(2, &[1]), undo(3, 2), undo(4, 1)];
        for (id, stands) in [(5, "1"), (6, "2")] {
            let (last, _) = last_undo(&log, "Ann").unwrap();
            log.push(undo(id, last.id.parse().unwrap()));
            assert_eq!(words_that_stand(&log), [stands]);
        }
        assert!(last_undo(&log, "ann").is_none());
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
