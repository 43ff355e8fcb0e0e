//! Noting in each entry the people and the work that it is about, where it does not say.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use crate::model::{Context, Decision, Entry, Member, PublishedMarks, Score};

/// One student, as they were just marked.
pub struct Seen {
    pub source: Option<String>,
    pub uploads: Option<String>,
    pub group: Option<String>,
}

/// A new entry in a file is about the marks that were last published. A choice of files is not,
/// since it changes the work by itself.
pub fn note_work_seen(entries: &mut [Entry], class: &[Member], earlier: &PublishedMarks) {
    for entry in entries.iter_mut().filter(|it| it.saw.is_empty()) {
        if matches!(&entry.says, Decision::Override(says) if !says.files.is_empty()) {
            continue;
        }
        let group = entry.says.group();
        let in_group = earlier
            .iter()
            .filter(|(_, mark)| group.is_some() && mark.group.as_ref() == group);
        let ids = named_team(entry, class).into_iter().flatten();
        for id in ids
            .chain(entry.says.student().cloned())
            .chain(in_group.map(|(id, _)| id.clone()))
            .collect_vec()
        {
            let source = earlier.get(&id).and_then(|it| it.source_digest.clone());
            entry.saw.extend(source.map(|source| (id, Some(source))));
        }
    }
}

/// Whatever is still unknown is taken to be as it is now. So a newcomer to a group stays with it.
pub fn note_present(
    entries: &mut [Entry],
    class: &[Member],
    now: &BTreeMap<String, Seen>,
    full_marks: Score,
) {
    let groups = now
        .iter()
        .filter_map(|(id, seen)| Some((seen.group.as_ref()?, id)))
        .into_group_map();
    let teams = class
        .iter()
        .filter_map(|it| Some((it.team.as_ref()?, it.id.clone())))
        .into_group_map();
    let team_of: HashMap<_, _> = teams
        .values()
        .flat_map(|team| team.iter().map(move |id| (id, team)))
        .collect();
    for entry in entries {
        let student = entry
            .says
            .student()
            .filter(|id| now.contains_key(*id))
            .cloned();
        let named = named_team(entry, class);
        let in_group = entry.says.group().and_then(|group| groups.get(group));
        let ids = student.iter().chain(named.iter().flatten());
        let uploads = ids.clone().find_map(|id| now.get(id)?.uploads.clone());
        for id in ids.chain(in_group.into_iter().flatten().copied()) {
            if let Some(seen) = now.get(id) {
                entry.saw.entry(id.clone()).or_insert(seen.source.clone());
            }
        }
        let own_team = student.map(|id| {
            team_of
                .get(&id)
                .map_or(vec![id.clone()], |&team| team.clone())
        });
        entry.context.fill_from(Context {
            team: named.or(own_team),
            uploads,
            out_of: matches!(entry.says, Decision::Override(_)).then_some(full_marks),
        });
    }
}

/// The members of the team that an override names, if it has any.
fn named_team(entry: &Entry, class: &[Member]) -> Option<Vec<String>> {
    let Decision::Override(says) = &entry.says else {
        return None;
    };
    let members = class
        .iter()
        .filter(|it| says.team.is_some() && it.team == says.team);
    Some(members.map(|it| it.id.clone()).collect_vec()).filter(|ids| !ids.is_empty())
}
