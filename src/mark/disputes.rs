//! Overrides that disagree: one would cancel or double another that its author had not seen.

use itertools::Itertools;

use crate::model::{Dispute, Entry, Override};

/// What an override can speak of, apart from a comment.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OverrideTopic {
    Mark,
    Extension,
    Files,
}

impl OverrideTopic {
    pub const ALL: [Self; 3] = [Self::Mark, Self::Extension, Self::Files];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mark => "the mark",
            Self::Extension => "the extension",
            Self::Files => "the files",
        }
    }

    /// The override with only what it says of this.
    pub fn part_of(self, whole: &Override) -> Option<Override> {
        let mut part = whole.clone();
        part.comment = None;
        if self != Self::Mark {
            (part.adjust, part.score, part.excused) = (None, None, false);
        }
        if self != Self::Files {
            part.files.clear();
        }
        if self != Self::Extension {
            (part.extension_days, part.deadline) = (None, None);
        }
        let says_something = part.effects().next().is_some();
        says_something.then_some(part)
    }
}

pub fn disputed_overrides(overrides: &[Entry<Override>]) -> Vec<Dispute> {
    let mut disputes = Vec::new();
    let by_subject = overrides
        .iter()
        .sorted_by_key(|it| (it.says.subjects(), it.at, &it.id));
    for (_, all) in &by_subject.chunk_by(|it| it.says.subjects()) {
        let all = all.collect_vec();
        for topic in OverrideTopic::ALL.into_iter().filter(|_| all.len() > 1) {
            let parts = all
                .iter()
                .filter_map(|it| Some(it.saying(topic.part_of(&it.says)?)));
            disputes.extend(dispute_among(&parts.collect_vec(), topic));
        }
    }
    disputes
}

/// `parts` are the oldest first.
fn dispute_among(parts: &[Entry<Override>], topic: OverrideTopic) -> Option<Dispute> {
    let clashes = |old: &Entry<Override>, new: &Entry<Override>| {
        let clash = match &new.says.adjust {
            Some(_) => old.says.adjust == new.says.adjust,
            None => !old.says.effects().eq(new.says.effects()),
        };
        clash && !new.had_seen(old) && !old.had_seen(new)
    };
    let sides = parts.iter().enumerate().filter(|&(at, part)| {
        parts[..at].iter().any(|old| clashes(old, part))
            || parts[at + 1..].iter().any(|new| clashes(part, new))
    });
    let sides = sides.map(|(_, part)| part).collect_vec();
    let in_words = |says: &Override| format!("{}: {}", says.effects().join(", "), says.reason);
    (!sides.is_empty()).then(|| Dispute {
        can_add_up: sides.iter().all(|it| it.says.adjust.is_some()),
        ..Dispute::new(topic.name().to_owned(), sides, in_words)
    })
}
