//! The files that a course keeps beside `CASE.out`, and that speak of other files: a command line,
//! the files that it names, and those that the program has to write.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::command_line::{self, CommandLine, Stdin};
use crate::error::{Error, Result};
use crate::model::{NamedFile, base_name};
use crate::rubric::{RunRules, inside, matcher};
use crate::sandbox::SYSTEM_PATH;
use crate::text;

/// What a case is judged against. Its own are never given to the program.
const ANSWERS: [&str; 7] = ["out", "ans", "err", "status", "rc", "session", "desc"];

const SCRATCH: &str = "tests-out/";

/// What these files add to one case. `files` puts it in the case's draft.
#[derive(Default)]
pub struct Additions {
    pub args: Option<Vec<String>>,
    pub stdin: Option<Vec<u8>>,
    /// A command that takes a shell.
    pub script: Option<String>,
    pub setup: Option<String>,
    pub given: Vec<NamedFile>,
    pub expected: Vec<NamedFile>,
}

/// Takes them out of `files`, which lie below `root`, and gives them by case. `is_beside` tells
/// the files that are in no case's own folder.
pub fn take(
    root: &Path,
    files: &mut Vec<NamedFile>,
    rules: &RunRules,
    is_beside: impl Fn(&str) -> bool,
) -> Result<BTreeMap<String, Additions>> {
    let mut shelf = SharedFiles {
        root,
        files: (files.iter().filter(|file| is_beside(&file.name)))
            .map(|file| (file.name.as_str(), file.bytes.as_slice()))
            .collect(),
        used: BTreeSet::new(),
    };
    let mut cases: BTreeMap<String, Additions> = BTreeMap::new();
    for (name, bytes) in shelf.files.clone() {
        let Some((case, ending)) = name.rsplit_once('.') else {
            continue;
        };
        if !["run", "args", "pre", "post"].contains(&ending) {
            continue;
        }
        let text = String::from_utf8_lossy(&text::cleaned(bytes.to_vec())).into_owned();
        let additions = cases.entry(case.to_owned()).or_default();
        // OSTEP's runner makes this folder for its tests to write in.
        if text.contains(SCRATCH) && NamedFile::find(&additions.given, SCRATCH).is_none() {
            additions.given.push(NamedFile::new(SCRATCH, ""));
        }
        match ending {
            "run" => shelf.follow_command(name, &text, &rules.program, additions)?,
            "args" => shelf.give(case, &shlex::split(&text).unwrap_or_default(), additions),
            "pre" => additions.setup = Some(text),
            // Nothing is left to tidy: each run has a folder of its own.
            _ => {}
        }
        if ending != "args" {
            shelf.used.insert(name);
        }
    }
    shelf.find_expected(rules, &mut cases);
    shelf.give_helpers(&mut cases);
    let taken = shelf.used.iter().filter(|name| !shelf.is_part(name));
    let taken: BTreeSet<_> = taken.map(|name| name.to_string()).collect();
    files.retain(|file| !taken.contains(&file.name));
    Ok(cases)
}

struct SharedFiles<'a> {
    root: &'a Path,
    files: BTreeMap<&'a str, &'a [u8]>,
    used: BTreeSet<&'a str>,
}

impl<'a> SharedFiles<'a> {
    fn follow_command(
        &mut self,
        name: &str,
        text: &str,
        program: &str,
        additions: &mut Additions,
    ) -> Result<()> {
        let path = self.root.join(name);
        let case = name.trim_end_matches(".run");
        let plain = command_line::parse(text)
            .ok()
            .filter(|it| self.is_students(&it.program, program));
        let Some(CommandLine { args, stdin, .. }) = plain else {
            let words = text.split(|c: char| c.is_whitespace() || "<>|&;()'\"=".contains(c));
            self.give(
                case,
                &words.map(String::from).collect::<Vec<_>>(),
                additions,
            );
            additions.script = Some(text.trim().to_owned());
            return Ok(());
        };
        additions.stdin = match stdin {
            Stdin::Empty => None,
            Stdin::Text(typed) => Some(typed.into_bytes()),
            Stdin::Files(paths) => {
                let contents = paths.iter().map(|wanted| {
                    self.contents(wanted).ok_or_else(|| {
                        let fix = format!("put it in {}", self.root.display());
                        Error::at_line(&path, text, 1, &format!("there is no {wanted}"), &fix)
                    })
                });
                Some(contents.collect::<Result<Vec<_>>>()?.concat())
            }
        };
        self.give(case, &args, additions);
        additions.args = Some(args);
        Ok(())
    }

    /// Whether a command's first word is the student's program, under whatever name.
    fn is_students(&self, word: &str, program: &str) -> bool {
        let is_of_tests = inside(word).and_then(|it| self.named_by(&it)).is_some();
        let is_of_system =
            word.contains('=') || which::which_in(word, Some(SYSTEM_PATH), "/").is_ok();
        base_name(word) == base_name(program) || !is_of_tests && !is_of_system
    }

    /// A file of no case goes to each whose own files speak of it, or of its folder.
    fn give_helpers(&mut self, cases: &mut BTreeMap<String, Additions>) {
        let home = self.root.file_name().unwrap_or_default().to_string_lossy();
        let is_spare = |name: &&str| {
            !self.is_part(name) && !cases.contains_key(name.split('.').next().unwrap_or(name))
        };
        let helpers: Vec<_> = self.files.keys().copied().filter(is_spare).collect();
        for additions in cases.values_mut() {
            let mut read = 0;
            while let Some(file) = additions.given.get(read).cloned() {
                read += 1;
                for &helper in &helpers {
                    let name = format!("{home}/{helper}");
                    let top = helper.split('/').next().unwrap_or(helper);
                    if file.mentions(top) && NamedFile::find(&additions.given, &name).is_none() {
                        self.used.insert(helper);
                        additions
                            .given
                            .push(NamedFile::new(name, self.files[helper]));
                    }
                }
            }
        }
    }

    /// An argument that names no file is no fault: a case may be about a missing one.
    fn give(&mut self, case: &str, args: &[String], additions: &mut Additions) {
        for name in args.iter().filter_map(|arg| inside(arg)) {
            let found = self
                .named_by(&name)
                .and_then(|found| found.rsplit_once('.'));
            let is_answer = found.is_some_and(|(of, kind)| of == case && ANSWERS.contains(&kind));
            if !is_answer && NamedFile::find(&additions.given, &name).is_none() {
                let bytes = self.contents(&name);
                (additions.given).extend(bytes.map(|bytes| NamedFile { name, bytes }));
            }
        }
    }

    fn contents(&mut self, path: &str) -> Option<Vec<u8>> {
        let name = self.named_by(&inside(path)?)?;
        self.used.insert(name);
        Some(self.files[name].to_vec())
    }

    /// A path starts in the folder of the cases, or in one that holds it, as `tests/1.in` does.
    fn named_by(&self, path: &str) -> Option<&'a str> {
        let splits = path
            .match_indices('/')
            .map(|(at, _)| (&path[..at], &path[at + 1..]));
        let within = splits.filter(|(above, _)| self.root.ends_with(above));
        let mut names = within.map(|(_, name)| name).chain([path]);
        names.find_map(|name| Some(*self.files.get_key_value(name)?.0))
    }

    /// `6.other` is what the case `6` has to write, if `writes` has `out/6.other` or `out/*.other`.
    fn find_expected(&mut self, rules: &RunRules, cases: &mut BTreeMap<String, Additions>) {
        for written in &rules.writes {
            let (folder, last) = written.split_at(written.rfind('/').map_or(0, |at| at + 1));
            let fits = matcher(last);
            for (&name, bytes) in &self.files {
                let case = name.split('.').next().unwrap_or(name);
                if fits(&name)
                    && !self.is_part(name)
                    && let Some(additions) = cases.get_mut(case)
                    && self.used.insert(name)
                {
                    additions.expected.push(NamedFile {
                        name: format!("{folder}{name}"),
                        bytes: bytes.to_vec(),
                    });
                }
            }
        }
    }

    /// Whether a file is a part of its own case, whatever else names it.
    fn is_part(&self, name: &str) -> bool {
        let (case, ending) = name.rsplit_once('.').unwrap_or((name, ""));
        let has = |ending: &&str| self.files.contains_key(&*format!("{case}.{ending}"));
        match ending {
            "in" => !has(&"run") && (has(&"args") || ANSWERS.iter().any(has)),
            _ => ending == "args" || ANSWERS.contains(&ending),
        }
    }
}
