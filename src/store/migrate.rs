//! Opening what earlier releases stored. Format 1 is that of release 0.2.

use std::path::Path;

use jiff::Timestamp;
use rmpv::Value;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::layout::OVERRIDES;
use super::overrides::as_entries;
use crate::model::*;

/// Format 1 knew a notice only by its sentence. The first row whose phrase it holds gives its kind.
const NOTICES: [(&str, NoticeKind); 12] = [
    ("Has resubmitted since", NoticeKind::Resubmitted),
    (", and it is now out of", NoticeKind::Rescaled),
    ("Markers disagree", NoticeKind::Dispute),
    (
        "The download marks this as late",
        NoticeKind::LateWithoutTime,
    ),
    ("Moodle has this work as a draft", NoticeKind::Draft),
    ("Moodle says", NoticeKind::LmsExtension),
    ("Not on the roster", NoticeKind::NotOnRoster),
    ("the list of teams", NoticeKind::Team),
    ("Members of one team", NoticeKind::Team),
    ("The last attempt holds no code", NoticeKind::EarlierAttempt),
    ("Would earn at least", NoticeKind::WouldScore),
    ("", NoticeKind::FilesLeftOut),
];

/// With one of these, a reason of format 1 may name a file or a function of its case.
const QUOTES_A_CASE: [&str; 3] = ["did not write", " in ", "This case needs"];

fn notice_kind(sentence: &str) -> NoticeKind {
    let row = NOTICES.iter().find(|(phrase, _)| sentence.contains(phrase));
    row.map_or(NoticeKind::FilesLeftOut, |&(_, kind)| kind)
}

pub fn record(record: &mut Value) {
    for sentence in items(record, "attention") {
        let text = sentence.as_str().unwrap_or_default();
        *sentence = value_of(&notice_kind(text).notice(text));
    }
    items(record, "earlier").for_each(self::record);
    let parts = items(record, "parts");
    parts
        .filter_map(|part| field(part, "examination"))
        .for_each(examination);
}

fn examination(examination: &mut Value) {
    let mut hidden = Vec::new();
    for case in items(examination, "cases") {
        let is_hidden = case["label"]["hidden"].as_bool() == Some(true);
        hidden.extend(is_hidden.then(|| case["label"]["name"].clone()));
        for key in ["reason", "earned_for"] {
            let text = case[key].as_str().unwrap_or_default().to_owned();
            let explanation = match is_hidden && QUOTES_A_CASE.iter().any(|it| text.contains(it)) {
                true => Explanation::quoting("", text),
                false => Explanation::public(text),
            };
            set(case, key, &explanation);
        }
    }
    let origin = |is_hidden| {
        if is_hidden {
            Origin::Hidden
        } else {
            Origin::Public
        }
    };
    for finding in items(examination, "findings") {
        let mut advice = Explanation::public(finding["advice"].as_str().unwrap_or_default());
        if let Some(more) = finding["from_hidden_case"].as_str() {
            advice = advice.then(Explanation::quoting("", more.to_owned()));
        }
        let cases = items(finding, "cases").map(|case| origin(hidden.contains(case)));
        let origin = cases.min().unwrap_or_default();
        set(finding, "advice", &advice);
        set(finding, "origin", &origin);
    }
    if let Some(located) = field(examination, "located") {
        set(located, "origin", &origin(!hidden.is_empty()));
        if let Some(early) = field(located, "early") {
            set(early, "origin", &Origin::Public);
        }
    }
    field(examination, "if_mended")
        .into_iter()
        .for_each(self::examination);
}

/// A line of the marking log, or a spreadsheet's cell.
pub fn entry(entry: &mut serde_json::Value) {
    if entry.get("at").is_some_and(serde_json::Value::is_null) {
        entry["at"] = json!(Timestamp::UNIX_EPOCH);
        entry["typed_in"] = json!(TypedIn::GivenFile);
        return;
    }
    let mut decisions = entry
        .get_mut("says")
        .and_then(|it| it.as_object_mut())
        .into_iter()
        .flatten();
    let Some((kind, says)) =
        decisions.find(|(kind, _)| ["mark", "settled"].contains(&kind.as_str()))
    else {
        return;
    };
    if let Some(reason) = says
        .get("reason")
        .and_then(|it| it.as_str())
        .filter(|_| kind == "settled")
    {
        says["notice"] = json!(notice_kind(reason));
    }
    entry["saw"] = json!({ says["student"].as_str().unwrap_or_default(): says["source"] });
}

/// Release 0.2 kept what it had published only in `results.json`.
pub fn state(saved: &mut Value, log: Vec<Entry>, results: Option<&Results>) -> Option<()> {
    #[derive(Deserialize)]
    struct FromFiles {
        overrides: Overrides,
        spreadsheets: Vec<serde_json::Value>,
    }
    #[derive(Deserialize)]
    struct Overrides {
        entries: Vec<Override>,
    }
    let state = field(saved, "state")?;
    let files: FromFiles = parse(&state["entries"]["from_files"])?;
    let given: Option<super::options::StoredPath> = parse(&state["options"]["overrides"])?;
    let path = given.as_deref().unwrap_or(Path::new(OVERRIDES));
    let mut entries = as_entries(path, (1..).zip(files.overrides.entries));
    for entry in entries.iter_mut().filter(|_| given.is_none()) {
        entry.typed_in = TypedIn::OwnFile;
    }
    for mut cell in files.spreadsheets {
        entry(&mut cell);
        entries.push(serde_json::from_value(cell).ok()?);
    }
    entries.extend(log);
    let marks = results.map(|results| date_by_results(&mut entries, results));
    set(field(state, "options")?, "overrides", &given.as_slice());
    // It did not note whether `first` was asked for, or only the default.
    if state["options"]["reveal"].as_str() == Some("first") {
        set(field(state, "options")?, "reveal", &Reveal::Fresh);
    }
    set(state, "is_migrated", &true);
    set(state, "entries", &entries);
    set(state, "marks", &marks.unwrap_or_default());
    Some(())
}

/// Notes in each entry the work that these results say it was written for, and gives their marks.
pub fn date_by_results(entries: &mut [Entry], results: &Results) -> PublishedMarks {
    for (student, entry) in itertools::iproduct!(&results.students, 0..entries.len()) {
        let entry = &mut entries[entry];
        let written_for = match &entry.says {
            Decision::Override(says)
                if says.student.as_ref().is_none_or(|id| *id == student.id) =>
            {
                let words = says.effects().next().map(|effect| (effect, &says.reason));
                let words = words.or(says.comment.as_ref().map(|it| ("comment".to_owned(), it)));
                let mut applied = student.overrides.iter();
                let same = applied.find(|it| Some((it.effect.clone(), &it.reason)) == words);
                same.map(|it| &it.written_for)
            }
            Decision::Mark(mark) if mark.student == student.id => {
                let same = student
                    .hand_marks
                    .iter()
                    .find(|it| it.name == mark.criterion);
                same.map(|it| &it.written_for)
            }
            _ => None,
        };
        if let Some(source) = written_for {
            entry
                .saw
                .entry(student.id.clone())
                .or_insert(source.clone());
        }
    }
    let students = results.students.iter();
    students
        .map(|it| (it.id.clone(), PublishedMark::of(it)))
        .collect()
}

fn field<'v>(value: &'v mut Value, key: &str) -> Option<&'v mut Value> {
    let Value::Map(fields) = value else {
        return None;
    };
    let found = fields
        .iter_mut()
        .find(|(name, _)| name.as_str() == Some(key));
    found.map(|(_, value)| value)
}

fn items<'v>(value: &'v mut Value, key: &str) -> std::slice::IterMut<'v, Value> {
    match field(value, key) {
        Some(Value::Array(items)) => items.iter_mut(),
        _ => [].iter_mut(),
    }
}

fn set(value: &mut Value, key: &str, new: &impl Serialize) {
    if let Value::Map(fields) = value {
        fields.retain(|(name, _)| name.as_str() != Some(key));
        fields.push((key.into(), value_of(new)));
    }
}

fn value_of(data: &impl Serialize) -> Value {
    let bytes = rmp_serde::to_vec_named(data).expect("plain data always serialises");
    rmpv::decode::read_value(&mut &bytes[..]).expect("it was just written")
}

fn parse<T: DeserializeOwned>(value: &Value) -> Option<T> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, value).ok()?;
    rmp_serde::from_slice(&bytes).ok()
}
