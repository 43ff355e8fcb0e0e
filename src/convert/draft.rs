//! A lab as it is read from a course, and its files.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use itertools::Itertools;
use toml::Value;
use yaml_rust2::{Yaml, YamlLoader};

use crate::error::{Error, Result};
use crate::model::{NamedFile, base_name, folder_name};
use crate::rubric::FILE_NAME;
use crate::text;

pub struct Course<'a> {
    pub folder: &'a Path,
    /// Without those whose names start with a dot.
    pub files: Vec<NamedFile>,
}

impl Course<'_> {
    pub fn name(&self) -> String {
        let whole = self.folder.canonicalize().unwrap_or_default();
        folder_name(
            &whole
                .file_name()
                .map_or("lab".into(), |it| it.to_string_lossy()),
        )
    }

    /// The first of these files that is there, with its path.
    pub fn text(&self, names: &[&str]) -> Result<Option<(std::path::PathBuf, String)>> {
        let Some(path) = names
            .iter()
            .map(|it| self.folder.join(it))
            .find(|it| it.is_file())
        else {
            return Ok(None);
        };
        let bytes = text::cleaned(text::read_bytes(&path, 16)?);
        Ok(Some((path, String::from_utf8_lossy(&bytes).into_owned())))
    }

    /// Likewise, the text and the documents of a YAML file.
    pub fn yaml(&self, names: &[&str]) -> Result<Option<(String, Vec<Yaml>)>> {
        let read = self.text(names)?.map(|(path, text)| {
            let documents = YamlLoader::load_from_str(&text).map_err(|error| {
                Error::at_line(
                    &path,
                    &text,
                    error.marker().line(),
                    error.info(),
                    "mend the YAML",
                )
            })?;
            Ok((text, documents))
        });
        read.transpose()
    }

    pub fn file(&self, name: &str) -> Option<&NamedFile> {
        self.files
            .iter()
            .find(|it| it.name == name.trim_start_matches("./"))
    }
}

/// Keys of the rubric, by their names.
pub type Keys = BTreeMap<&'static str, Value>;

#[derive(Default)]
pub struct Test {
    pub name: String,
    pub is_public: bool,
    pub points: Option<f64>,
    pub compare: Keys,
    /// By the ending of its file: `in`, `args`, `run`, `out`, `err`, `status` or `desc`.
    pub parts: BTreeMap<String, Vec<u8>>,
    /// Those that its arguments name.
    pub files: Vec<NamedFile>,
    /// In place of the parts: it passes if this exits with 0.
    pub command: Option<String>,
    /// In place of the parts: the folder that holds its files as they were.
    pub kept_in: Option<String>,
}

#[derive(Default)]
pub struct Draft {
    /// By table, with "" for the top.
    pub keys: BTreeMap<&'static str, Keys>,
    pub tests: Vec<Test>,
    /// Those that the keys name.
    pub files: Vec<NamedFile>,
    /// What commands get, besides the provided files.
    pub for_commands: Vec<String>,
    pub remarks: Vec<String>,
}

impl Test {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    pub fn set(&mut self, part: &str, bytes: impl Into<Vec<u8>>) {
        self.parts.insert(part.to_owned(), bytes.into());
    }

    /// The expression may match anywhere in the output.
    pub fn expect_to_find(&mut self, expression: &str) {
        self.set("out", format!("(?s:.*)(?:{expression})(?s:.*)"));
        self.compare.insert("regex", true.into());
    }

    pub fn expect_status(&mut self, status: impl ToString) {
        self.set("status", status.to_string());
        self.compare.insert("exit_status", true.into());
    }

    /// A line that only starts the program needs no shell, which keeps every hint.
    pub fn run_by(&mut self, line: &str, course: &Course) {
        let words = shlex::split(line).unwrap_or_default();
        let given = words.iter().skip(1).filter_map(|it| course.file(it));
        self.files.extend(given.cloned());
        let is_plain = !line.contains(['|', '&', ';', '<', '>', '$', '*', '\n', '`'])
            && words
                .first()
                .is_some_and(|it| it.starts_with("./") && course.file(it).is_none());
        match is_plain {
            true if words.len() > 1 => {
                self.set("args", line.trim().split_once(' ').unwrap_or_default().1)
            }
            true => {}
            false => self.set("run", line),
        }
    }
}

impl Draft {
    pub fn set(&mut self, table: &'static str, key: &'static str, value: impl Into<Value>) {
        self.keys
            .entry(table)
            .or_default()
            .insert(key, value.into());
    }

    pub fn leave(&mut self, what: impl std::fmt::Display) {
        self.remarks.push(format!("Not carried over: {what}."));
    }

    pub fn into_files(mut self, name: &str) -> Vec<NamedFile> {
        self.set("", "name", name);
        // A test without a weight is worth the average of the others.
        let weights = self.tests.iter().filter_map(|it| it.points).collect_vec();
        let usual = (!weights.is_empty())
            .then(|| rounded(weights.iter().sum::<f64>() / weights.len() as f64));
        let mut names = HashSet::new();
        for test in &mut self.tests {
            test.points = test.points.map(rounded).or(usual);
            let plain = test
                .name
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .filter(|it| !it.is_empty())
                .join("-");
            let plain: String = Some(plain)
                .filter(|it| !it.is_empty())
                .unwrap_or("case".into())
                .chars()
                .take(60)
                .collect();
            let numbered = (2..).map(|number| format!("{plain}-{number}"));
            test.name = [plain.clone()]
                .into_iter()
                .chain(numbered)
                .find(|it| names.insert(it.to_lowercase()))
                .unwrap_or_default();
        }
        if usual.is_some() {
            self.set(
                "",
                "points",
                rounded(self.tests.iter().filter_map(|it| it.points).sum()),
            );
        }
        let tables = self.keys.iter().map(|(table, keys)| match *table {
            "" => lines(keys),
            _ => format!("\n[{table}]\n{}", lines(keys)),
        });
        let mut rubric: String = self
            .remarks
            .iter()
            .map(|it| format!("# {}\n", text::escape(it)))
            .chain(tables)
            .collect();
        let mut sets: Vec<Vec<&Test>> = Vec::new();
        for test in &self.tests {
            let is_alike = |other: &Test| {
                test.command.is_none()
                    && other.command.is_none()
                    && (test.is_public, test.points, &test.compare)
                        == (other.is_public, other.points, &other.compare)
            };
            match sets.iter_mut().find(|set| is_alike(set[0])) {
                Some(set) => set.push(test),
                None => sets.push(vec![test]),
            }
        }
        let mut files = self.files.clone();
        for (number, set) in sets.iter().enumerate() {
            let folder = match (&set[0].kept_in, number) {
                (Some(folder), _) => folder.clone(),
                (_, 0) => "cases".to_owned(),
                _ => format!("cases-{}", number + 1),
            };
            rubric += &format!("\n[[cases]]\n{}", lines(&self.keys_of(set, &folder)));
            files.extend(set.iter().flat_map(|test| files_of(test, &folder)));
        }
        files.push(NamedFile::new(FILE_NAME, rubric));
        files
    }

    fn keys_of(&self, set: &[&Test], folder: &str) -> Keys {
        let mut keys = match &set[0].command {
            Some(line) => Keys::from([
                ("name", set[0].name.as_str().into()),
                ("command", vec!["sh", "-c", line].into()),
                ("files", self.for_commands.clone().into()),
            ]),
            None => Keys::from([("name", base_name(folder).into()), ("dir", folder.into())]),
        };
        keys.extend(set[0].is_public.then(|| ("hidden", false.into())));
        keys.extend(
            set[0]
                .points
                .map(|it| ("points", rounded(it * set.len() as f64).into())),
        );
        keys.extend(
            (!set[0].compare.is_empty()).then(|| ("compare", set[0].compare.clone().into())),
        );
        keys
    }
}

fn files_of(test: &Test, folder: &str) -> Vec<NamedFile> {
    let mut parts = test.parts.clone();
    if test.command.is_none() && test.kept_in.is_none() && !parts.contains_key("run") {
        parts.entry("in".to_owned()).or_default();
    }
    // A command line is given only the files that it names.
    if parts.get("in").is_some_and(|it| !it.is_empty())
        && let Some(line) = parts.get_mut("run")
    {
        *line = format!(
            "{{ {}\n}} < {folder}/{}.in",
            String::from_utf8_lossy(line),
            test.name
        )
        .into_bytes();
    }
    let parts = parts
        .into_iter()
        .map(|(ending, bytes)| NamedFile::new(format!("{folder}/{}.{ending}", test.name), bytes));
    let given = test
        .files
        .iter()
        .map(|it| NamedFile::new(format!("{folder}/{}", it.name), &*it.bytes));
    given
        .chain(parts)
        .filter(|it| !base_name(&it.name).is_empty())
        .collect()
}

fn lines(keys: &Keys) -> String {
    keys.iter()
        .map(|(key, value)| format!("{key} = {value}\n"))
        .collect()
}

fn rounded(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}
