//! The sample inputs that lie beside a solution, and the values that they show.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use regex::regex;
use walkdir::WalkDir;

use crate::c::reads::{Count, ReadStep, Rounds, ValueKind};
use crate::model::NamedFile;
use crate::text;

const MOST_SAMPLES: usize = 200;
const MOST_VALUES: usize = 100_000;

/// By variable, what the samples have for it.
pub type Seen = BTreeMap<String, Vec<String>>;

/// In the solution's folder, or in one there that is for tests. Where other programs lie there too,
/// only those named after this one are its own.
pub fn beside(solution: &Path) -> Vec<NamedFile> {
    let folder = solution
        .parent()
        .filter(|it| *it != Path::new(""))
        .unwrap_or(Path::new("."));
    let stem = solution
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let is_for_tests = |name: &str| {
        name == stem || regex!(r"^(test|sample|example|case|input|public|data)").is_match(name)
    };
    let entries = WalkDir::new(folder)
        .max_depth(3)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|it| {
            it.depth() == 0
                || !it.file_type().is_dir()
                || is_for_tests(&it.file_name().to_string_lossy().to_lowercase())
        });
    let paths = entries
        .flatten()
        .map(|it| it.into_path())
        .filter(|it| it.is_file())
        .collect_vec();
    let is_shared = paths.iter().any(|it| {
        it.parent() == Some(folder)
            && it.extension() == solution.extension()
            && it.file_name() != solution.file_name()
    });
    let inputs = paths.iter().filter_map(|path| {
        let name = path.strip_prefix(folder).ok()?.to_string_lossy().into_owned();
        let is_input = regex!(r"(?i)(\.in|\.input|(^|[/_.-])(in|input)([_.-]?[0-9]+)?\.txt|(^|/)input[_-]?[0-9]*|(^|/)inputs?/[^/]+)$").is_match(&name);
        let after_stem = name.to_lowercase().split_once(&stem).map(|(_, rest)| rest.to_owned());
        let is_own = !is_shared || after_stem.is_some_and(|it| !it.starts_with(|c: char| c.is_ascii_digit()));
        let bytes = text::cleaned(text::read_bytes(path, 1).ok().filter(|_| is_input && is_own)?);
        Some(NamedFile { name, bytes })
    });
    inputs
        .unique_by(|it| it.bytes.clone())
        .take(MOST_SAMPLES)
        .collect()
}

/// A sample that does not fit the steps shows nothing.
pub fn values_in(samples: &[NamedFile], steps: &[ReadStep]) -> Seen {
    let mut seen = Seen::new();
    for sample in samples {
        let text = String::from_utf8_lossy(&sample.bytes);
        let mut reader = SampleReader {
            rest: &text,
            values: Vec::new(),
        };
        if reader.read(steps).is_some() {
            for (name, value) in reader.values {
                seen.entry(name.to_owned())
                    .or_default()
                    .push(value.to_owned());
            }
        }
    }
    seen
}

struct SampleReader<'a> {
    rest: &'a str,
    values: Vec<(&'a str, &'a str)>,
}

impl<'a> SampleReader<'a> {
    fn read(&mut self, steps: &'a [ReadStep]) -> Option<()> {
        for step in steps {
            match step {
                ReadStep::Break => {}
                ReadStep::Text(text) => self.rest = self.rest.trim_start().strip_prefix(text)?,
                ReadStep::Value(value) => {
                    let form = match value.kind {
                        ValueKind::Whole => regex!(r"^[-+]?[0-9]+"),
                        ValueKind::Decimal => regex!(r"^[-+]?[0-9.]+"),
                        ValueKind::Word => regex!(r"^\S+"),
                        ValueKind::Character => regex!(r"^."),
                        ValueKind::Line => regex!(r"^.+"),
                    };
                    let rest = self.rest.trim_start();
                    let found = form
                        .find(rest)
                        .filter(|_| self.values.len() < MOST_VALUES)?
                        .as_str();
                    self.values.push((&value.name, found));
                    self.rest = &rest[found.len()..];
                }
                ReadStep::Loop(Rounds::Counted(count), body) => {
                    (0..self.count(count)?.min(MOST_VALUES as i64))
                        .try_for_each(|_| self.read(body))?
                }
                ReadStep::Loop(rounds, body) => {
                    while let Some(next) = self.rest.split_whitespace().next() {
                        let before = self.rest.len();
                        if matches!(rounds, Rounds::Until(end) if end == next) {
                            self.rest = &self.rest.trim_start()[next.len()..];
                            break;
                        }
                        self.read(body).filter(|()| self.rest.len() < before)?;
                    }
                }
            }
        }
        Some(())
    }

    fn count(&self, count: &Count) -> Option<i64> {
        let last = |name: &String| {
            self.values
                .iter()
                .rfind(|(own, _)| own == name)?
                .1
                .parse::<i64>()
                .ok()
        };
        let product = count
            .names
            .iter()
            .try_fold(count.factor, |all, name| all.checked_mul(last(name)?))?;
        product.checked_add(count.offset)
    }
}
