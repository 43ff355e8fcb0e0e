//! Crediting a bad case to everyone whose program builds.

use itertools::Itertools;

use super::cases::MarkedCase;
use super::entries::Entries;
use super::scheme::{PartScheme, Scheme};
use crate::error::nearest;
use crate::model::{Entry, Explanation, Notice, NoticeKind, Override, Points};

/// As `results.json` has it.
fn full_name(part: &PartScheme, case: &str) -> String {
    part.name
        .as_ref()
        .map_or(case.to_owned(), |part| format!("{part}/{case}"))
}

pub fn credit(cases: &mut [MarkedCase], part: &PartScheme, credits: &[Entry<Override>]) {
    for entry in credits {
        let is_named =
            |it: &&mut MarkedCase| entry.says.case == Some(full_name(part, &it.outcome.label.name));
        for case in cases
            .iter_mut()
            .filter(is_named)
            .filter(|it| it.share < Points::one())
        {
            case.share = Points::one();
            case.reason = Explanation::public(format!(
                "Everyone gets this case's marks. {}",
                entry.says.reason
            ));
        }
    }
}

/// For each override that names a case which the lab does not have.
pub fn unknown_cases<'a>(scheme: &'a Scheme, entries: &'a Entries) -> impl Iterator<Item = Notice> {
    entries.credits.iter().filter_map(|entry| {
        let names = scheme.parts.iter().flat_map(|part| {
            part.case_sets()
                .flat_map(|set| &set.cases)
                .map(|case| full_name(part, &case.name))
        });
        let names = names.collect_vec();
        let name = entry
            .says
            .case
            .as_ref()
            .filter(|name| !names.contains(name))?;
        let near = names
            .iter()
            .map(String::as_str)
            .find(|it| it.ends_with(&format!("/{name}")));
        let near = near.or_else(|| nearest(name, names.iter().map(String::as_str)));
        let hint = near.map_or(String::new(), |near| format!(" Did you mean \"{near}\"?"));
        let text = format!(
            "An override credits the case \"{name}\", which the lab does not have ({}).{hint}",
            entry.place
        );
        Some(NoticeKind::StrayOverride.notice(text).about(&entry.id))
    })
}
