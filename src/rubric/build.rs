//! Validating `[build]`, and the `[[rule]]`s on the source that is built.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::build_rules::{BuildCommand, BuildRules};
use super::capabilities::LabShape;
use super::keys::{BuildKeys, RubricKeys};
use super::paths::inside;
use super::rules::{RuleKeys, library_functions};
use super::toml_file::{At, Paths};
use super::validate::{MOST_POINTS, Validator};
use super::{FindingRule, Rubric};
use crate::c::harness::HarnessFile;
use crate::error::Result;
use crate::model::{Cause, NamedFile, Points};

impl Validator {
    pub fn build(&self, rubric: &RubricKeys) -> Result<BuildRules> {
        let keys = &rubric.build;
        let command = self.command(keys)?;
        let default = if LabShape::of(rubric).is_cpp {
            "g++"
        } else {
            "gcc"
        };
        let compiler = keys.compiler.as_deref().unwrap_or(default);
        let provided = match &keys.provided {
            Some(at) => self.provided(at, command.is_some())?,
            None => Vec::new(),
        };
        Ok(BuildRules {
            compiler: match compiler.contains('/') {
                true => self.folder.path(compiler),
                false => PathBuf::from(compiler),
            },
            flags: match &keys.flags {
                Some(at) => at.0.iter().flat_map(|flags| split_flags(flags)).collect(),
                None if command.is_some() => Vec::new(),
                None => vec!["-Wall".to_owned()],
            },
            command,
            harnesses: self.harnesses(rubric, &provided)?,
            provided,
            has_test_commands: rubric.sets().any(|set| set.command.is_some()),
            rand: keys.rand,
            seeds_from_clock: false,
            forbid: library_functions(&self.file, &keys.forbid)?,
            allow: keys
                .allow
                .as_ref()
                .map(|at| library_functions(&self.file, at))
                .transpose()?,
            require: library_functions(&self.file, &keys.require)?,
            source_rules: (rubric.rules.iter())
                .map(|keys| keys.rule(&self.file))
                .collect::<Result<_>>()?,
        })
    }

    /// What breaking each rule costs, by the name of its finding.
    pub fn prices_of_rules(
        &self,
        keys: &[RuleKeys],
        rubric: &Rubric,
    ) -> Result<BTreeMap<String, FindingRule>> {
        let built_in = rubric.built_in().map_or(Vec::new(), |lab| lab.mistakes());
        let mut prices = BTreeMap::new();
        for keys in keys {
            let name = self.plain_name(&keys.name, &keys.name)?;
            let is_taken = Cause::named(&name).is_some()
                || built_in.iter().any(|mistake| mistake.name == name)
                || rubric.findings.contains_key(&name)
                || prices.contains_key(&name);
            if is_taken {
                let problem = "this name is taken by another rule or finding";
                return Err(self.file.fault(&keys.name, problem, "choose another"));
            }
            let deduct = self.points(&keys.deduct, 0.0, MOST_POINTS)?;
            let cap = self.points(&keys.cap, 0.0, MOST_POINTS)?;
            let price = FindingRule {
                cap: cap.or(deduct.is_none().then(Points::zero)),
                deduct,
                ..FindingRule::default()
            };
            prices.insert(name, price);
        }
        Ok(prices)
    }

    /// A name within a program's folder, which may have folders of its own.
    pub fn inner_path<T>(&self, path: &str, at: &At<T>) -> Result<String> {
        let inner = inside(path).filter(|inner| !inner.starts_with('.'));
        inner.ok_or_else(|| {
            let fix = "give a path within the program's folder, with no dot first";
            self.file.fault(at, "this cannot be a name", fix)
        })
    }

    fn command(&self, keys: &BuildKeys) -> Result<Option<BuildCommand>> {
        let (command, program) = match (&keys.command, &keys.program) {
            (Some(command), Some(program)) => (command, program),
            (None, None) => return Ok(None),
            (Some(at), None) => {
                let fix = "add `program = \"NAME\"`: the file that it makes";
                return Err(self.file.fault(at, "this command needs a `program`", fix));
            }
            (None, Some(at)) => {
                let fix = "add `command = [\"make\"]`, or remove this line";
                return Err(self.file.fault(at, "no `command` makes this program", fix));
            }
        };
        let mut args = self.words(command)?;
        Ok(Some(BuildCommand {
            name: args.remove(0),
            args,
            program: self.inner_path(program, program)?,
        }))
    }

    /// At least one. A line that needs a shell gets one.
    pub fn words(&self, command: &Paths) -> Result<Vec<String>> {
        let words = match &command.0[..] {
            [line] if line.contains(['|', '&', ';', '<', '>', '$', '*', '\n']) => {
                ["sh", "-c", line].map(String::from).to_vec()
            }
            [line] => shlex::split(line).unwrap_or_default(),
            words => words.to_vec(),
        };
        if words.is_empty() {
            let fix = "list its words, as in [\"make\", \"speller\"]";
            return Err(self.file.fault(command, "this is not a command", fix));
        }
        Ok(words)
    }

    /// Files keep their folders. Where the compiler's own line is used, a data file that is named
    /// by itself is also there under its bare name, as a header is.
    pub(super) fn provided(&self, at: &Paths, has_command: bool) -> Result<Vec<NamedFile>> {
        let mut kept = BTreeMap::new();
        let mut bare = BTreeMap::new();
        for path in &at.0 {
            let Ok(tree) = self.folder.tree(path) else {
                if self.folder.path(path).is_dir() {
                    self.folder.tree(path)?;
                }
                let file = self.read_in_place(path, at)?;
                if !has_command && !file.is_code() {
                    bare.insert(file.base_name().to_owned(), file.bytes.clone());
                }
                kept.insert(file.name, file.bytes);
                continue;
            };
            let top = path.trim_end_matches('/');
            let home = inside(top).or_else(|| inside(top.rsplit('/').next()?));
            let home = home.ok_or_else(|| {
                let problem = "this would give programs the rubric and the tests";
                (self.file).fault(
                    at,
                    problem,
                    "name the files, or a folder that holds only them",
                )
            })?;
            let mut names: Vec<_> = tree.into_iter().map(|file| file.name).collect();
            names.sort();
            for name in names {
                let file = self.read(&format!("{top}/{name}"), at)?;
                kept.insert(format!("{home}/{name}"), file.bytes);
            }
        }
        bare.append(&mut kept);
        let files = bare.into_iter();
        Ok(files
            .map(|(name, bytes)| NamedFile { name, bytes })
            .collect())
    }

    /// A file from outside the lab's folder has only its bare name.
    fn read_in_place<T>(&self, path: &str, at: &At<T>) -> Result<NamedFile> {
        let file = self.read(path, at)?;
        Ok(NamedFile {
            name: name_in_place(path),
            ..file
        })
    }

    fn harnesses(&self, rubric: &RubricKeys, provided: &[NamedFile]) -> Result<Vec<HarnessFile>> {
        let mut harnesses = Vec::new();
        for set in rubric.sets().filter(|set| !self.withholds(set, rubric)) {
            if let Some(at) = &set.driver {
                harnesses.push(HarnessFile::driver(self.harness_file(at, provided)?));
            }
            if let Some(at) = &set.unit {
                let tests = HarnessFile::unit(self.harness_file(at, provided)?, provided);
                harnesses.push(tests.map_err(|why| self.file.fault(at, &why.problem, why.fix))?);
            }
        }
        Ok(harnesses)
    }

    fn harness_file(&self, at: &At<String>, provided: &[NamedFile]) -> Result<NamedFile> {
        let file = self.read_in_place(at, at)?;
        if !file.is_source() {
            return Err(self
                .file
                .fault(at, "this is not a source", "name a .c file"));
        }
        if NamedFile::find(provided, &file.name).is_some() {
            let fix = "take it out of `provided`: only this set is built with it";
            return Err(self.file.fault(at, "this file is provided too", fix));
        }
        Ok(file)
    }
}

/// What a file that the rubric names is called in a program's folder.
pub(super) fn name_in_place(path: &str) -> String {
    inside(path).unwrap_or_else(|| path.rsplit('/').next().unwrap_or(path).to_owned())
}

/// "-Wall -Wextra" is two flags; "-DGREETING=good day" is one.
fn split_flags(text: &str) -> Vec<String> {
    let words: Vec<_> = text.split_whitespace().map(str::to_owned).collect();
    if words.iter().all(|word| word.starts_with('-')) {
        words
    } else {
        vec![text.to_owned()]
    }
}
