//! How one program is compiled and linked.

use std::collections::BTreeSet;
use std::path::PathBuf;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::c::includes::{
    has_standard_name, included_names, is_included_as_library, sources_always_included,
};
use crate::model::{NamedFile, base_name};
use crate::rubric::BuildRules;

/// Flags whose value may be the next word, each with the way to write the two as one.
const TAKES_A_VALUE: [(&str, &str); 20] = [
    ("-I", "-I"),
    ("-D", "-D"),
    ("-U", "-U"),
    ("-L", "-L"),
    ("-l", "-l"),
    ("-o", "-o"),
    ("-x", "-x"),
    ("-u", "-u"),
    ("-z", "-Wl,-z,"),
    ("-T", "-T"),
    ("-MF", "-MF"),
    ("-MT", "-MT"),
    ("-MQ", "-MQ"),
    ("-include", "-include"),
    ("-imacros", "-imacros"),
    ("-isystem", "-isystem"),
    ("-iquote", "-iquote"),
    ("-idirafter", "-idirafter"),
    ("-Xlinker", "-Wl,"),
    ("--param", "--param="),
];

/// Its paths start at the program's folder.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct BuildPlan {
    pub units: Vec<Unit>,
    pub link: Invocation,
    /// What the lab's command made on the way and the compiler then read, such as a `config.h`.
    pub generated: Vec<NamedFile>,
}

/// A translation unit.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unit {
    pub source: String,
    pub compile: Invocation,
}

/// A call of a compiler, without its inputs and its output.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invocation {
    pub compiler: PathBuf,
    /// Each is one word, with its value.
    pub flags: Vec<String>,
}

impl BuildPlan {
    /// The plan of a lab without a command: one call of the rubric's compiler on every source.
    pub fn direct(rules: &BuildRules, files: &[NamedFile]) -> Self {
        let mut flags = joined(&rules.flags);
        search_provided(&mut flags, rules, files);
        let provided = header_folders(&rules.provided);
        for folder in header_folders(files).difference(&provided) {
            // After the system's, so that a project's own `string.h` hides nothing.
            search(&mut flags, "-idirafter", folder);
        }
        let link = Invocation {
            compiler: rules.compiler.clone(),
            flags,
        };
        let sources = files.iter().filter(|file| file.is_source());
        let units = sources.map(|file| Unit {
            source: file.name.clone(),
            compile: link.clone(),
        });
        let mut plan = Self {
            units: units.collect(),
            link,
            generated: Vec::new(),
        };
        plan.drop_included_by(files.iter().filter(|file| rules.supplies(&file.name)));
        let included = sources_always_included(files);
        (plan.units).retain(|unit| !included.contains(base_name(&unit.source)));
        plan
    }

    /// Leaves out the sources that these files include, to get at their insides.
    pub fn drop_included_by<'a>(&mut self, files: impl Iterator<Item = &'a NamedFile>) {
        let included = included_names(files);
        self.units
            .retain(|unit| !included.contains(base_name(&unit.source)));
    }

    /// Adds a source of ours or the TA's, to be compiled as the student's `own` are.
    pub fn add(&mut self, source: &str, own: &[NamedFile], rules: &BuildRules) {
        let mut units = self.units.iter();
        let like = units.find(|unit| NamedFile::find(own, &unit.source).is_some());
        let like = like.or(self.units.first());
        let mut compile = like.map_or(&self.link, |unit| &unit.compile).clone();
        search_provided(&mut compile.flags, rules, own);
        self.units.push(Unit {
            source: source.to_owned(),
            compile,
        });
    }

    pub fn asks_for_sanitizer(&self) -> bool {
        let mut flags = self.link.flags.iter();
        flags.any(|flag| flag.starts_with("-fsanitize="))
    }
}

/// Whether a flag gives the linker this object or library.
pub(super) fn links(flag: &str, file: &NamedFile) -> bool {
    let stem = file
        .base_name()
        .strip_prefix("lib")
        .and_then(|it| it.rsplit_once('.'));
    let is_library = stem.is_some_and(|(stem, ending)| {
        ["a", "so"].contains(&ending) && flag.strip_prefix("-l") == Some(stem)
    });
    is_library || !file.is_code() && flag.trim_start_matches("./") == file.name
}

/// With each flag and its value as one word.
pub(super) fn joined(words: &[String]) -> Vec<String> {
    let mut words = words.iter();
    let mut flags = Vec::new();
    while let Some(word) = words.next() {
        flags.push(match TAKES_A_VALUE.iter().find(|(flag, _)| flag == word) {
            Some((_, start)) => format!("{start}{}", words.next().map_or("", String::as_str)),
            None => word.clone(),
        });
    }
    flags
}

/// Has a provided header found under its bare name too. A student's `string.h` that lies beside it
/// must not become the `<string.h>` of every source.
fn search_provided(flags: &mut Vec<String>, rules: &BuildRules, files: &[NamedFile]) {
    let all = files.iter().chain(rules.staff_files()).collect_vec();
    for folder in header_folders(&rules.provided) {
        let hides_standard = |it: &NamedFile| {
            has_standard_name(it) && folder_of(it) == folder && !rules.supplies(&it.name)
        };
        let mut others = all
            .iter()
            .filter(|it| it.is_header() && !hides_standard(it));
        let option = match files.iter().any(hides_standard) {
            false => "-I",
            true if others.any(|it| is_included_as_library(it, &all)) => "-idirafter",
            true => "-iquote",
        };
        search(flags, option, &folder);
    }
}

/// Where the lab's own flags name the folder, they stand.
fn search(flags: &mut Vec<String>, option: &str, folder: &str) {
    let flag = format!("{option}{folder}");
    if !flags.contains(&flag) && !flags.contains(&format!("-I{folder}")) {
        flags.push(flag);
    }
}

fn header_folders(files: &[NamedFile]) -> BTreeSet<String> {
    let headers = files.iter().filter(|file| file.is_header());
    headers.map(folder_of).chain([".".to_owned()]).collect()
}

fn folder_of(file: &NamedFile) -> String {
    match file.name.rsplit_once('/') {
        Some((folder, _)) => format!("./{folder}"),
        None => ".".to_owned(),
    }
}
