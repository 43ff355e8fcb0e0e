//! Blackboard. A file is `Lab 2_alee_attempt_2025-03-02-21-14-05_lab.c`, and each attempt has a
//! receipt whose name ends at the time.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use jiff::civil::DateTime;
use regex::{Captures, Regex};

use super::download::{Claims, Download, ItemRole, Known, Ownership, captured, pattern};
use super::vendor::{Gradebook, GradebookRow, Vendor, cells};
use crate::error::Result;
use crate::model::HandedIn;
use crate::table::{Field, Table};

/// The word before the time is "attempt" in the language of the course.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?s)^(?<start>.+?_.+?)_[^_]+_(?<time>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?<file>.+)|\.txt)$",
    )
});
/// `Lab 2 [Total Pts: 5 Score] |664617`
static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?<title>.+?)(?: ?\[[^\[]*?(?<most>[0-9.]+)?[^\[0-9]*\] ?\|.+| ?\|[0-9]+)$")
});

pub struct Blackboard;

impl Vendor for Blackboard {
    fn name(&self) -> &'static str {
        "Blackboard"
    }

    fn claims(&self, download: &Download) -> Result<Option<Claims>> {
        let owners = Owners::of(download);
        Ok(download.claims(&NAME, |found| owners.claim(found)))
    }

    fn role_of(&self, name: &str) -> Option<ItemRole> {
        let is_receipt = name.ends_with(".txt") && NAME.captures(name)?.name("file").is_none();
        is_receipt.then_some(ItemRole::Receipt)
    }

    fn gradebook(&self) -> Option<&dyn Gradebook> {
        Some(self)
    }
}

/// A receipt's first line: `Name: Ann Lee (alee)`.
struct Receipt<'a> {
    name: &'a str,
    username: &'a str,
}

impl<'a> Receipt<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (_, who) = text.lines().next()?.split_once(':')?;
        let (name, username) = who.trim().strip_suffix(')')?.rsplit_once('(')?;
        Some(Self {
            name: name.trim(),
            username,
        })
    }
}

/// A receipt has two lines for each file: `Original filename:`, and then `Filename:`.
fn original_names(receipt: &str) -> impl Iterator<Item = (&str, &str)> {
    let values = receipt
        .lines()
        .filter_map(|line| Some(line.split_once(':')?.1.trim()));
    let pairs = values
        .tuple_windows()
        .map(|(original, stored)| (stored, original));
    pairs.filter(|(stored, original)| {
        NAME.is_match(stored) && !original.is_empty() && !original.contains('/')
    })
}

/// A name starts `TITLE_USERNAME`, and either may hold underscores. This tells them apart.
struct Owners<'a> {
    /// By the start of the name.
    receipts: BTreeMap<&'a str, Receipt<'a>>,
    /// By the name of a file in the download, what the student called it.
    originals: BTreeMap<&'a str, &'a str>,
    /// With its last underscore.
    title: &'a str,
}

impl<'a> Owners<'a> {
    fn of(download: &'a Download) -> Self {
        let mut starts = Vec::new();
        let mut receipts = BTreeMap::new();
        let mut originals = BTreeMap::new();
        for item in &download.items {
            let Some(start) = NAME.captures(item.name).and_then(|it| it.name("start")) else {
                continue;
            };
            starts.push(start.as_str());
            if let Some(Ok(text)) = &item.text
                && let Some(receipt) = Receipt::parse(text)
                && start.as_str().ends_with(&format!("_{}", receipt.username))
            {
                receipts.insert(start.as_str(), receipt);
                originals.extend(original_names(text));
            }
        }
        let title = match receipts.first_key_value() {
            Some((&start, receipt)) => &start[..start.len() - receipt.username.len()],
            None => shared_title(&starts, download.known).unwrap_or_default(),
        };
        Self {
            receipts,
            originals,
            title,
        }
    }

    fn claim(&self, found: &Captures) -> Ownership {
        let start = &found["start"];
        let receipt = self.receipts.get(start);
        let after_title = start.strip_prefix(self.title).filter(|id| !id.is_empty());
        let username = receipt.map_or(after_title.unwrap_or(start), |it| it.username);
        let time = DateTime::strptime("%Y-%m-%d-%H-%M-%S", &found["time"]);
        Ownership {
            id: username.to_owned(),
            name: receipt.map_or("", |receipt| receipt.name).to_owned(),
            fields: vec![(Field::Username, username.to_owned())],
            handed_in: time.map_or(HandedIn::Unknown, HandedIn::Local),
            own_name: captured(found, "file"),
            earlier_names: Vec::from_iter(
                self.originals.get(&found[0]).map(|name| name.to_string()),
            ),
            ..Ownership::default()
        }
    }
}

/// The longest title that all the names start with, and that leaves the most known usernames.
fn shared_title<'a>(starts: &[&'a str], known: &Known) -> Option<&'a str> {
    let first = *starts.first()?;
    first
        .match_indices('_')
        .map(|(at, _)| &first[..=at])
        .filter(|title| starts.iter().all(|start| start.starts_with(title)))
        .max_by_key(|title| {
            let usernames = starts.iter().map(|start| &start[title.len()..]);
            usernames.filter(|username| known.has_id(username)).count()
        })
}

impl Gradebook for Blackboard {
    fn key(&self) -> &'static str {
        "blackboard"
    }

    fn header(&self, title: &str) -> Vec<String> {
        cells(["Username", title])
    }

    fn row(&self, student: &GradebookRow) -> Option<Vec<String>> {
        let username = student.get(Field::Username).or(student.own_id())?;
        Some(cells([username, &student.score]))
    }

    fn quoting(&self) -> csv::QuoteStyle {
        csv::QuoteStyle::Always
    }

    fn title_in<'a>(&self, heading: &'a str) -> Option<&'a str> {
        Some(HEADING.captures(heading)?.name("title")?.as_str())
    }

    fn full_marks<'a>(&self, table: &'a Table, column: usize) -> Option<&'a str> {
        let found = HEADING.captures(table.headings()[column])?;
        Some(found.name("most")?.as_str())
    }
}
