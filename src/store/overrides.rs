//! Reading an overrides file.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::Result;
use crate::model::{Decision, Digest, Entry, Override, Points};
use crate::rubric::toml_file::{At, TomlFile};
use crate::text;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileKeys<T> {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(default = "Vec::new", rename = "override")]
    overrides: Vec<At<T>>,
}

/// In the order written. `ceiling` is the highest mark that an override may give. One that is
/// `known` fitted the rubric when it was written, and stands.
pub fn read_overrides(path: &Path, ceiling: &Points, known: &[Entry]) -> Result<Vec<Entry>> {
    let file = TomlFile {
        path: path.to_owned(),
        text: text::read_text(path, 8)?,
    };
    let overrides = file.parse::<FileKeys<Override>>()?.overrides;
    let (mut line, mut counted) = (1, 0);
    let placed = overrides.iter().map(|entry| {
        let start = entry.span().start.max(counted);
        line += file.text[counted..start].matches('\n').count();
        counted = start;
        (line, Override::clone(entry))
    });
    let entries = as_entries(path, placed);
    for (place, entry) in overrides.iter().enumerate() {
        if let Some(fault) = entry.fault(ceiling)
            && known.iter().all(|it| it.id != entries[place].id)
        {
            let tables = file.parse::<FileKeys<BTreeMap<String, At<IgnoredAny>>>>()?;
            let value = fault.key.and_then(|key| tables.overrides[place].get(key));
            return Err(file.fault_at(
                value.map_or(entry.span(), At::span),
                fault.problem,
                &fault.fix,
            ));
        }
    }
    Ok(entries)
}

/// An id comes from what the override says, so it stays when others are added around it.
pub fn as_entries(path: &Path, overrides: impl Iterator<Item = (usize, Override)>) -> Vec<Entry> {
    let mut repeats: HashMap<_, usize> = HashMap::new();
    let entries = overrides.map(|(line, mut entry)| {
        entry.reason = entry.reason.trim().to_owned();
        let content = Digest::of(&serde_json::to_string(&entry).ok());
        let repeat = repeats.entry(content).or_default();
        *repeat += 1;
        Entry::in_file(
            Digest::of(&(content, repeat)),
            Decision::Override(entry),
            path,
            line,
        )
    });
    entries.collect()
}
