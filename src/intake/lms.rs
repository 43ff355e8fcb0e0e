//! What each LMS's names say about whose work an entry is.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::{Captures, Regex};

use super::gradescope;
use super::layout::Item;
use super::scan::Content;
use crate::error::Result;
use crate::model::HandedIn;
use crate::table::Field;

/// Whose work a file or folder at the top of a download is.
#[derive(Debug, Clone, Default)]
pub struct Claim {
    pub id: String,
    /// Empty where the download does not give it.
    pub name: String,
    pub fields: Vec<(Field, String)>,
    pub handed_in: HandedIn,
    /// The student's own name for the entry; empty for a folder that is not of their making.
    pub own_name: String,
    /// Canvas's number for the file. Of files with one name, the highest is the latest.
    pub upload: Option<u64>,
    /// The TA named the file, so the lab's rule on names does not apply.
    pub is_renamed: bool,
}

/// By the entry's name. Work done in a group has several owners.
pub type Claims = BTreeMap<String, Vec<Claim>>;

macro_rules! pattern {
    ($name:ident, $pattern:literal) => {
        static $name: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($pattern).expect("the pattern is valid"));
    };
}
pattern!(
    CANVAS,
    r"(?sx)^(?:(?:LATE_)?anon_(?:LATE_)?(?<anon>[A-Za-z0-9]{5}) | (?<name>.*?)_(?:LATE_|late_)?(?<id>[1-9][0-9]*))
      _(?:(?<upload>[1-9][0-9]*)_(?<file>.+) | (?:text|link)\.html)$"
);
pattern!(
    CANVAS_REPEAT,
    r"(?s)^(.+)-(?:[1-7]|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(\.[^.]*)?$"
);
pattern!(
    MOODLE,
    r"(?s)^(?<name>.*?)_(?<id>[0-9]+)_assignsubmission_[a-z]+(?:_(?<file>.*)|\.zip)?$"
);
// The word before the time is "attempt" in the language of the course.
pattern!(
    BLACKBOARD,
    r"(?s)^(?<who>.+?_.+?)_[^_]+_(?<time>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?<file>.+)|\.txt)$"
);
pattern!(
    BRIGHTSPACE,
    r"(?s)^(?<id>[0-9]+)-[0-9]+ - (?<name>.+?) - (?<time>[^-]*[0-9]{4}.*?)(?: - (?<file>.+))?$"
);

/// Whether a file is an LMS's own record: Gradescope's list, or a receipt from Blackboard.
pub fn is_metadata(name: &str) -> bool {
    name == gradescope::METADATA
        || name.ends_with(".txt")
            && BLACKBOARD
                .captures(name)
                .is_some_and(|found| found.name("file").is_none())
}

/// The LMS whose names at least half of the items bear, with what those names say.
pub fn recognise(
    items: &[Item],
    is_known: &dyn Fn(&str) -> bool,
) -> Result<Option<(&'static str, Claims)>> {
    if let Some(claims) = gradescope::claims(items)? {
        return Ok(Some(("Gradescope", claims)));
    }
    let possible_work = items.iter().filter(|item| item.holds_code()).count();
    let is_enough = |claims: &Claims| !claims.is_empty() && claims.len() * 2 >= possible_work;
    // Canvas's names are the least distinctive, so it is tried last.
    let readers: [(_, &dyn Fn() -> Claims); 4] = [
        ("Moodle", &|| each(items, &MOODLE, |_, found| moodle(found))),
        ("Blackboard", &|| blackboard(items, is_known)),
        ("Brightspace", &|| {
            each(items, &BRIGHTSPACE, |_, found| brightspace(found))
        }),
        ("Canvas", &|| canvas(items)),
    ];
    Ok(readers
        .into_iter()
        .map(|(lms, read)| (lms, read()))
        .find(|(_, claims)| is_enough(claims)))
}

fn each(items: &[Item], pattern: &Regex, claim: impl Fn(&Item, &Captures) -> Claim) -> Claims {
    let claim = |item: &Item| {
        Some((
            item.name.to_owned(),
            vec![claim(item, &pattern.captures(item.name)?)],
        ))
    };
    items.iter().filter_map(claim).collect()
}

fn part(found: &Captures, name: &str) -> String {
    found.name(name).map_or("", |part| part.as_str()).to_owned()
}

/// Names made by hand, such as `ann_2025_1_risk.c` or the folder `lab_2_3143_ann`, can look like
/// Canvas's. Read as such, they would give several students one id.
fn canvas(items: &[Item]) -> Claims {
    let claims = each(items, &CANVAS, canvas_claim);
    let owners: BTreeSet<_> = claims
        .values()
        .flatten()
        .map(|claim| (&claim.id, &claim.name))
        .collect();
    let ids: BTreeSet<_> = owners.iter().map(|(id, _)| id).collect();
    let has_file = claims.keys().any(|name| name.contains('.'));
    if ids.len() == owners.len() && (has_file || ids.len() > 1) {
        claims
    } else {
        Claims::new()
    }
}

fn canvas_claim(item: &Item, found: &Captures) -> Claim {
    let own_name = part(found, "file");
    let prefix = &item.name[..item.name.len() - own_name.len()];
    let is_late = prefix.contains("LATE_") || prefix.contains("_late_");
    Claim {
        id: part(found, "id") + &part(found, "anon"),
        name: part(found, "name"),
        fields: found
            .name("id")
            .map(|id| (Field::Id, id.as_str().to_owned()))
            .into_iter()
            .collect(),
        handed_in: if is_late {
            HandedIn::MarkedLate
        } else {
            HandedIn::Unknown
        },
        upload: part(found, "upload").parse().ok(),
        own_name,
        is_renamed: false,
    }
}

/// A file's name before Canvas made it differ from an earlier upload's.
pub fn before_canvas_renamed(name: &str) -> String {
    CANVAS_REPEAT.replace(name, "$1$2").into_owned()
}

fn moodle(found: &Captures) -> Claim {
    Claim {
        id: part(found, "id"),
        // Under blind marking, everyone has this name.
        name: Some(part(found, "name"))
            .filter(|name| name != "Participant")
            .unwrap_or_default(),
        fields: vec![(Field::Participant, part(found, "id"))],
        own_name: part(found, "file"),
        ..Claim::default()
    }
}

/// A name starts `TITLE_USERNAME`, and either may hold underscores. The receipts tell them apart;
/// failing that, the title is the start that all the names share which leaves most known usernames,
/// or else the longest.
fn blackboard(items: &[Item], is_known: &dyn Fn(&str) -> bool) -> Claims {
    let starts: Vec<_> = items
        .iter()
        .filter_map(|item| Some((item, BLACKBOARD.captures(item.name)?.name("who")?.as_str())))
        .collect();
    let receipts: BTreeMap<_, _> = starts
        .iter()
        .filter_map(|&(item, start)| {
            Some((
                start,
                receipt(item).filter(|(_, id)| start.ends_with(&format!("_{id}")))?,
            ))
        })
        .collect();
    let told = receipts
        .iter()
        .next()
        .map(|(start, (_, id))| &start[..start.len() - id.len()]);
    let title = told.or_else(|| {
        let (_, first) = starts.first()?;
        let titles = first.match_indices('_').map(|(at, _)| &first[..=at]);
        let shared =
            titles.filter(|title| starts.iter().all(|(_, start)| start.starts_with(title)));
        shared.max_by_key(|title| {
            starts
                .iter()
                .filter(|(_, start)| is_known(&start[title.len()..]))
                .count()
        })
    });
    each(items, &BLACKBOARD, |_, found| {
        let start = &found["who"];
        let (name, id) = receipts.get(start).cloned().unwrap_or_else(|| {
            let id = title
                .and_then(|title| start.strip_prefix(title))
                .filter(|id| !id.is_empty());
            (String::new(), id.unwrap_or(start).to_owned())
        });
        let time = DateTime::strptime("%Y-%m-%d-%H-%M-%S", &found["time"]);
        Claim {
            fields: vec![(Field::Username, id.clone())],
            id,
            name,
            handed_in: time.map_or(HandedIn::Unknown, HandedIn::Local),
            own_name: part(found, "file"),
            ..Claim::default()
        }
    })
}

/// The name and username on a receipt's first line: `Name: Ann Lee (alee)`.
fn receipt(item: &Item) -> Option<(String, String)> {
    let Content::Metadata(source) = &item.entries[0].content else {
        return None;
    };
    let text = String::from_utf8(source.load().ok()?).ok()?;
    let (name, id) = text
        .lines()
        .next()?
        .split_once(':')?
        .1
        .trim()
        .strip_suffix(')')?
        .rsplit_once('(')?;
    Some((name.trim().to_owned(), id.to_owned()))
}

fn brightspace(found: &Captures) -> Claim {
    Claim {
        id: part(found, "id"),
        name: part(found, "name"),
        handed_in: brightspace_time(&found["time"]).map_or(HandedIn::Unknown, HandedIn::Local),
        own_name: part(found, "file"),
        ..Claim::default()
    }
}

/// `Mar 2, 2025 914 PM`: the colon is dropped from a file's name, and the rest follows the locale.
fn brightspace_time(text: &str) -> Option<DateTime> {
    let text = super::names::without_archive_extension(text).replace([':', '_', ',', '.'], "");
    let words: Vec<_> = text.split_whitespace().collect();
    let [first, second, year, clock, half @ ..] = &words[..] else {
        return None;
    };
    let (month, day) = if first.starts_with(char::is_numeric) {
        (second, first)
    } else {
        (first, second)
    };
    let format = if half.is_empty() {
        "%b %d %Y %H%M"
    } else {
        "%b %d %Y %I%M%p"
    };
    DateTime::strptime(
        format,
        format!(
            "{} {day} {year} {clock:0>4}{}",
            month.get(..3)?,
            half.concat()
        ),
    )
    .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brightspace_times_are_read_or_left_unknown() {
        for (text, expected) in [
            ("Mar 2, 2025 914 PM", Some("2025-03-02T21:14")),
            ("Mar 12, 2025 1205 AM", Some("2025-03-12T00:05")),
            ("Sept 2, 2025 12_05\u{202f}p.m.", Some("2025-09-02T12:05")),
            ("2 March, 2025 2114", Some("2025-03-02T21:14")),
            ("2 mrt 2025 2114", None),
        ] {
            assert_eq!(
                brightspace_time(text),
                expected.map(|time| time.parse().unwrap()),
                "{text}"
            );
        }
    }

    #[test]
    fn only_the_suffixes_that_canvas_adds_are_removed() {
        let uuid = "risk-0b1c2d3e-aaaa-4bbb-8ccc-0123456789ab.c";
        let names = ["risk-1.c", uuid, "risk-2005.c", "risk-v2.c"].map(before_canvas_renamed);
        assert_eq!(names, ["risk.c", "risk.c", "risk-2005.c", "risk-v2.c"]);
    }
}
