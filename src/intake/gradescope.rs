//! Gradescope's export, whose folders are numbered and whose owners are listed in one YAML file.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{ScanError, TScalarStyle};

use super::layout::Item;
use super::lms::{Claim, Claims};
use super::scan::Content;
use crate::error::{Error, Result};
use crate::model::HandedIn;
use crate::table::Field;

pub const METADATA: &str = "submission_metadata.yml";

#[derive(Default)]
struct Record {
    created_at: String,
    /// For each, such keys as `name` and `sid`.
    submitters: Vec<BTreeMap<String, String>>,
}

/// `None` if this is not Gradescope's export.
pub fn claims(items: &[Item]) -> Result<Option<Claims>> {
    let Some(entry) = items
        .iter()
        .find(|item| item.name == METADATA)
        .map(|item| item.entries[0])
    else {
        return Ok(None);
    };
    let fault = |reason: &dyn std::fmt::Display| {
        Error::input(format!(
            "cannot use {}: {reason}. Export the submissions again.",
            entry.path
        ))
    };
    let records = match &entry.content {
        Content::Metadata(source) => {
            parse(&String::from_utf8_lossy(&source.load()?)).map_err(|error| fault(&error))?
        }
        Content::Unusable(reason) => return Err(fault(reason)),
        _ => return Ok(None),
    };
    // Gradescope knows a student by email address, and lets two have one student id.
    let mut owners: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for submitter in records.values().flat_map(|record| &record.submitters) {
        owners
            .entry(submitter.get("sid"))
            .or_default()
            .insert(submitter.get("email").or(submitter.get("name")));
    }
    let claim = |folder: &String, record: &Record, submitter: &BTreeMap<String, String>| {
        let (sid, email) = (submitter.get("sid"), submitter.get("email"));
        let sid = sid.filter(|_| owners[&sid].len() == 1);
        let fields = [(Field::StudentId, sid), (Field::Email, email)];
        Claim {
            id: sid.or(email).unwrap_or(folder).clone(),
            name: submitter.get("name").cloned().unwrap_or_default(),
            fields: fields
                .into_iter()
                .filter_map(|(field, value)| Some((field, value?.clone())))
                .collect(),
            handed_in: timestamp(&record.created_at).map_or(HandedIn::Unknown, HandedIn::At),
            ..Claim::default()
        }
    };
    let owned = records
        .iter()
        .filter(|(_, record)| !record.submitters.is_empty());
    let claims = owned.map(|(folder, record)| {
        (
            folder.clone(),
            record
                .submitters
                .iter()
                .map(|submitter| claim(folder, record, submitter))
                .collect(),
        )
    });
    Ok(Some(claims.collect()))
}

/// Reads events and builds no tree, since most of the file is earlier autograders' output.
fn parse(yaml: &str) -> Result<BTreeMap<String, Record>, ScanError> {
    enum Within {
        List,
        /// With the key whose value comes next.
        Map(Option<String>),
    }
    use Within::{List, Map};
    let mut records: BTreeMap<String, Record> = BTreeMap::new();
    let (mut parser, mut within) = (Parser::new_from_str(yaml), Vec::new());
    loop {
        match (parser.next_token()?.0, &mut within[..]) {
            (Event::StreamEnd, _) => return Ok(records),
            (Event::Scalar(key, ..), [.., Map(next @ None)]) => {
                *next = Some(key.trim_start_matches(':').to_owned());
                continue;
            }
            (Event::MappingStart(..), place) => {
                if let [Map(Some(folder)), Map(Some(key)), List] = place
                    && key == "submitters"
                {
                    records
                        .entry(folder.clone())
                        .or_default()
                        .submitters
                        .push(BTreeMap::new());
                }
                within.push(Map(None));
                continue;
            }
            (Event::SequenceStart(..), _) => {
                within.push(List);
                continue;
            }
            (Event::MappingEnd | Event::SequenceEnd, _) => drop(within.pop()),
            (Event::Scalar(value, TScalarStyle::Plain, ..), _)
                if ["~", "null"].contains(&&*value) => {}
            (Event::Scalar(value, ..), [Map(Some(folder)), Map(Some(key))])
                if key == "created_at" =>
            {
                records.entry(folder.clone()).or_default().created_at = value;
            }
            (
                Event::Scalar(value, ..),
                [Map(Some(folder)), Map(Some(list)), List, Map(Some(key))],
            ) => {
                let submitter = records
                    .get_mut(folder)
                    .and_then(|record| record.submitters.last_mut());
                if let Some(submitter) =
                    submitter.filter(|_| list == "submitters" && !value.is_empty())
                {
                    submitter.insert(key.clone(), value);
                }
            }
            _ => {}
        }
        if let Some(Map(key)) = within.last_mut() {
            *key = None;
        }
    }
}

/// YAML allows a space before the offset, and means UTC where there is none.
fn timestamp(text: &str) -> Option<Timestamp> {
    let text = text
        .replace(" Z", "Z")
        .replace(" UTC", "Z")
        .replace(" +", "+")
        .replace(" -", "-");
    text.parse().or_else(|_| format!("{text}Z").parse()).ok()
}
