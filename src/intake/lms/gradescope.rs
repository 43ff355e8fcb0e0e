//! Gradescope. Its export has numbered folders, whose owners are listed in one YAML file. It takes
//! marks only from an autograder, one submission at a time.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use jiff::Timestamp;
use serde_json::{Value, json};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{ScanError, TScalarStyle};

use super::download::{Claims, Download, ItemRole, Ownership};
use super::vendor::Vendor;
use crate::error::{Error, Result};
use crate::model::{HandedIn, Score};
use crate::table::Field;

const INDEX: &str = "submission_metadata.yml";

pub struct Gradescope;

impl Vendor for Gradescope {
    fn name(&self) -> &'static str {
        "Gradescope"
    }

    fn claims(&self, download: &Download) -> Result<Option<Claims>> {
        let index = download.items.iter().find(|item| item.name == INDEX);
        let Some(text) = index.and_then(|item| item.text.as_ref()) else {
            return Ok(None);
        };
        let folders = parse(text.as_ref().map_err(unusable)?).map_err(unusable)?;
        let shared_ids = shared_ids(&folders);
        let mut claims = Claims::new();
        for (name, folder) in &folders {
            for submitter in &folder.submitters {
                let mut claim = claim(name, submitter, &shared_ids);
                claim.handed_in = timestamp(&folder.created_at);
                claims.entry(name.clone()).or_default().push(claim);
            }
        }
        Ok(Some(claims))
    }

    fn role_of(&self, name: &str) -> Option<ItemRole> {
        (name == INDEX).then_some(ItemRole::Index)
    }
}

fn unusable(reason: impl std::fmt::Display) -> Error {
    Error::input(format!(
        "cannot use {INDEX}: {reason}. Export the submissions again."
    ))
}

/// What the index says of one folder.
#[derive(Default)]
struct SubmissionFolder {
    created_at: String,
    submitters: Vec<Submitter>,
}

/// With such keys as `name` and `sid`.
type Submitter = BTreeMap<String, String>;

/// Gradescope knows a student by email address, and lets two have one student id.
fn shared_ids(folders: &BTreeMap<String, SubmissionFolder>) -> BTreeSet<&String> {
    let mut owners = BTreeMap::new();
    let mut shared = BTreeSet::new();
    for submitter in folders.values().flat_map(|folder| &folder.submitters) {
        let owner = submitter.get("email").or(submitter.get("name"));
        if let Some(id) = submitter.get("sid")
            && *owners.entry(id).or_insert(owner) != owner
        {
            shared.insert(id);
        }
    }
    shared
}

fn claim(folder: &String, submitter: &Submitter, shared_ids: &BTreeSet<&String>) -> Ownership {
    let id = submitter.get("sid").filter(|id| !shared_ids.contains(id));
    let email = submitter.get("email");
    Ownership {
        id: id.or(email).unwrap_or(folder).clone(),
        name: submitter.get("name").cloned().unwrap_or_default(),
        fields: [(Field::StudentId, id), (Field::Email, email)]
            .into_iter()
            .filter_map(|(field, value)| Some((field, value?.clone())))
            .collect(),
        ..Ownership::default()
    }
}

/// A collection that the parser is inside.
enum Within {
    List,
    /// With the key whose value comes next.
    Map(Option<String>),
}

/// Reads events and builds no tree, since most of the file is earlier autograders' output.
fn parse(yaml: &str) -> Result<BTreeMap<String, SubmissionFolder>, ScanError> {
    use Within::{List, Map};
    let mut folders: BTreeMap<String, SubmissionFolder> = BTreeMap::new();
    let mut parser = Parser::new_from_str(yaml);
    let mut within = Vec::new();
    loop {
        match (parser.next_token()?.0, &mut within[..]) {
            (Event::StreamEnd, _) => return Ok(folders),
            (Event::Scalar(key, ..), [.., Map(next @ None)]) => {
                *next = Some(key.trim_start_matches(':').to_owned());
                continue;
            }
            (Event::MappingStart(..), place) => {
                if let [Map(Some(name)), Map(Some(key)), List] = place
                    && key == "submitters"
                {
                    let folder = folders.entry(name.clone()).or_default();
                    folder.submitters.push(Submitter::new());
                }
                within.push(Map(None));
                continue;
            }
            (Event::SequenceStart(..), _) => {
                within.push(List);
                continue;
            }
            (Event::MappingEnd | Event::SequenceEnd, _) => drop(within.pop()),
            (Event::Scalar(value, style, ..), place) if !is_null(&value, style) => {
                keep(&mut folders, place, value);
            }
            _ => {}
        }
        if let Some(Map(key)) = within.last_mut() {
            *key = None;
        }
    }
}

fn is_null(value: &str, style: TScalarStyle) -> bool {
    value.is_empty() || style == TScalarStyle::Plain && ["~", "null"].contains(&value)
}

/// Keeps a value if it is a folder's time, or says something of a submitter.
fn keep(folders: &mut BTreeMap<String, SubmissionFolder>, place: &[Within], value: String) {
    use Within::{List, Map};
    match place {
        [Map(Some(name)), Map(Some(key))] if key == "created_at" => {
            folders.entry(name.clone()).or_default().created_at = value;
        }
        [Map(Some(name)), Map(Some(list)), List, Map(Some(key))] if list == "submitters" => {
            let folder = folders.entry(name.clone()).or_default();
            if let Some(submitter) = folder.submitters.last_mut() {
                submitter.insert(key.clone(), value);
            }
        }
        _ => {}
    }
}

/// YAML allows a space before the offset, and means UTC where there is none.
fn timestamp(text: &str) -> HandedIn {
    let text = text
        .replace(" Z", "Z")
        .replace(" UTC", "Z")
        .replace(" +", "+")
        .replace(" -", "-");
    text.parse::<Timestamp>()
        .or_else(|_| format!("{text}Z").parse())
        .map_or(HandedIn::Unknown, HandedIn::At)
}

/// What an autograder says about one submission.
pub struct Page {
    /// Without one, each test needs a mark.
    pub score: Option<Score>,
    /// The student sees it at once.
    pub output: String,
    /// While any of them is out of a student's sight, so is the score.
    pub tests: Vec<Test>,
    /// What no test holds. It is kept with the results, and printed to the autograder's log.
    pub for_staff: Option<String>,
}

/// When a student sees a [`Test`]. Staff always do.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    Visible,
    AfterPublished,
    Hidden,
}

/// An entry on a submission's page: a case, or a text that has no mark.
pub struct Test {
    pub name: String,
    pub output: String,
    pub visibility: Visibility,
    pub mark: Option<UploadMark>,
}

pub struct UploadMark {
    pub score: Score,
    pub max_score: Score,
    pub has_passed: bool,
}

/// The `results.json` that an autograder leaves.
pub fn results(page: &Page) -> Value {
    // Gradescope's default formats render HTML, which a student's program could print.
    let mut results = json!({
        "output": page.output,
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": page.tests.iter().map(test).collect_vec(),
    });
    if let Some(score) = page.score {
        results["score"] = json!(score);
    }
    if let Some(text) = &page.for_staff {
        results["extra_data"] = json!({ "for_staff": text });
    }
    results
}

fn test(test: &Test) -> Value {
    let mut entry = json!({
        "name": test.name,
        "output": test.output,
        "output_format": "text",
        "visibility": test.visibility,
    });
    if let Some(mark) = &test.mark {
        entry["score"] = json!(mark.score);
        entry["max_score"] = json!(mark.max_score);
        entry["status"] = json!(if mark.has_passed { "passed" } else { "failed" });
    }
    entry
}
