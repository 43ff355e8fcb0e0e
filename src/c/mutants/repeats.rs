//! The same edit in several places, as one edit.

use std::collections::BTreeMap;

use super::edit::Edit;
use super::kind::EditKind;

const MOST_PLACES: usize = 12;

/// How far apart the places of one repeated edit may be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Line(u32),
    File,
}

/// What makes two edits the same one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum RepeatKey<'a> {
    Text {
        old: &'a str,
        new: &'a str,
    },
    /// `<` and `>` both gain an `=`, or `<=` and `>=` both lose theirs.
    Strictness {
        loosens: bool,
    },
    /// A statement that prints fixed text is dropped, as a prompt should be.
    DroppedText,
}

pub fn of(text: &str, edits: &[Edit]) -> Vec<Edit> {
    let mut alike: BTreeMap<_, Vec<&Edit>> = BTreeMap::new();
    for edit in edits.iter().filter(|edit| !edit.needs_own_build()) {
        for likeness in likenesses(text, edit) {
            alike
                .entry((edit.kind, likeness, Reach::Line(edit.lines[0])))
                .or_default()
                .push(edit);
        }
        for likeness in likenesses(text, edit) {
            alike
                .entry((edit.kind, likeness, Reach::File))
                .or_default()
                .push(edit);
        }
    }
    let places = alike
        .into_values()
        .filter(|places| (2..=MOST_PLACES).contains(&places.len()));
    places.filter_map(|places| joined(&places)).collect()
}

fn likenesses<'a>(text: &'a str, edit: &'a Edit) -> Vec<RepeatKey<'a>> {
    let [patch] = edit.patches.as_slice() else {
        return Vec::new();
    };
    let old = &text[patch.range.clone()];
    let new = patch.text.as_str();
    match edit.kind {
        EditKind::MissingBefore | EditKind::MissingAfter => Vec::new(),
        EditKind::ExtraStatement if old.starts_with("printf") && !old.contains('%') => {
            vec![RepeatKey::DroppedText]
        }
        EditKind::Comparison
            if matches!(
                (old, new),
                ("<", "<=") | (">", ">=") | ("<=", "<") | (">=", ">")
            ) =>
        {
            vec![
                RepeatKey::Text { old, new },
                RepeatKey::Strictness {
                    loosens: old.len() == 1,
                },
            ]
        }
        _ => vec![RepeatKey::Text { old, new }],
    }
}

fn joined(places: &[&Edit]) -> Option<Edit> {
    let mut whole = places[0].clone();
    for place in &places[1..] {
        if !whole.goes_with(place) {
            return None;
        }
        whole.cost = whole.cost.max(place.cost);
        whole.statements.extend(&place.statements);
        whole.patches.extend_from_slice(&place.patches);
        whole.switches.extend_from_slice(&place.switches);
    }
    // A slip that is made all along one line is as likely as one that is made once.
    whole.cost += u32::from(places.iter().any(|place| place.lines != whole.lines));
    Some(whole)
}
