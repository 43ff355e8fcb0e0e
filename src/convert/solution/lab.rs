//! A model solution, and the files of the lab that is drafted around it.

use std::path::Path;

use itertools::Itertools;
use regex::regex;

use super::pattern::{DraftPattern, draft};
use super::ranges::{Guesser, Scale};
use super::samples::{self, Seen};
use crate::c::includes::included_names;
use crate::c::reads::{NO_MAIN, Reads, reads_of};
use crate::error::{Result, bail};
use crate::model::{FileKind, Input, NamedFile, base_name};
use crate::rubric::{Constants, FILE_NAME, Pattern, inside};
use crate::text;

/// The folders of the public cases, and of the samples that may be the course's own tests.
pub const EXAMPLES: &str = "examples";
const SAMPLES: &str = "samples";
const CANDIDATES: usize = 24;

pub struct Solution {
    pub file: NamedFile,
    /// Its own headers, and the sources that go with them.
    provided: Vec<NamedFile>,
    pub samples: Vec<NamedFile>,
    /// Or why it cannot be told.
    pub reads: Result<Reads, String>,
    seen: Seen,
}

impl Solution {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = text::cleaned(text::read_bytes(path, 4)?);
        if text::is_binary(&bytes) {
            bail!(
                "{} is not a source file. Give the solution's source.",
                path.display()
            );
        }
        let file = NamedFile::new(
            path.file_name().unwrap_or_default().to_string_lossy(),
            bytes,
        );
        let reads = match file.is_source() {
            true => reads_of(&String::from_utf8_lossy(&file.bytes)),
            false => Err("it is not in C or C++".to_owned()),
        };
        if reads.as_ref().is_err_and(|why| why == NO_MAIN) {
            bail!(
                "{} has no `main`. For a lab of functions, start from `labgrade init DIR --from example-unit` and write unit tests.",
                path.display()
            );
        }
        let samples = samples::beside(path);
        Ok(Self {
            provided: provided(path, &file),
            seen: reads
                .as_ref()
                .map_or(Seen::new(), |it| samples::values_in(&samples, &it.steps)),
            file,
            samples,
            reads,
        })
    }

    pub fn pattern(&self, scale: Scale) -> Option<DraftPattern> {
        let guesser = Guesser {
            reads: self.reads.as_ref().ok()?,
            seen: &self.seen,
            scale,
        };
        Some(draft(&guesser)).filter(|it| !it.input.is_empty() || it.args.contains('{'))
    }

    /// Whether it is known to print the same every time.
    pub fn reads_nothing(&self) -> bool {
        self.pattern(Scale::Full).is_none()
            && self.reads.as_ref().is_ok_and(|it| it.doubts.is_empty())
    }

    pub fn input(&self, bytes: Vec<u8>, args: &str) -> Input {
        let file = self
            .reads
            .as_ref()
            .ok()
            .and_then(|it| it.input_file.as_deref());
        Input {
            args: args.split_whitespace().map(String::from).collect(),
            ..Input::with_main(file, bytes)
        }
    }

    /// A few inputs of a draft, the most varied first.
    pub fn inputs(&self, scale: Scale) -> Vec<Input> {
        let Some(draft) = self.pattern(scale) else {
            return self
                .reads_nothing()
                .then(|| self.input(Vec::new(), ""))
                .into_iter()
                .collect();
        };
        let patterns = [&draft.input, &draft.args].map(|it| Pattern::parse(it).ok());
        let drawn = (0..CANDIDATES).filter_map(|number| {
            let [input, args] = patterns.each_ref().map(|it| {
                Some(
                    it.as_ref()?
                        .draw(number as u64, CANDIDATES + number, &Constants::new([]))?
                        .text,
                )
            });
            input.zip(args)
        });
        let repeats = |(input, args): &(String, String)| {
            let words = input.split_whitespace().chain(args.split_whitespace());
            words.clone().count() - words.unique().count()
        };
        let varied = drawn.unique().sorted_by_key(repeats);
        varied
            .map(|(input, args)| self.input(input.into_bytes(), &args))
            .collect()
    }

    /// Where a sample's case goes. Only one that is called a sample is taken to be public.
    pub fn folder_for(sample: &NamedFile) -> &'static str {
        if regex!(r"(?i)sample|example|public").is_match(&sample.name) {
            EXAMPLES
        } else {
            SAMPLES
        }
    }

    /// `cases` are the files of the written ones, and `pattern` is `None` where it has to be written.
    pub fn lab(
        &self,
        name: &str,
        pattern: Option<&DraftPattern>,
        cases: &[NamedFile],
    ) -> Vec<NamedFile> {
        let has = |folder: &str| {
            cases
                .iter()
                .any(|it| it.name.starts_with(&format!("{folder}/")))
        };
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let list = |names: Vec<&str>| toml::Value::from(names).to_string();
        let ending = match FileKind::of(&self.file.name) {
            FileKind::Cpp => "cpp",
            _ => "c",
        };
        let mut rubric = format!(
            "# Drafted from the solution. Check each line that says GUESS against the handout.\n\nname = {}\n\
             # GUESS: a hand-in may have any name. If the handout asks for one, write it here.\nfile = \"*.{ending}\"\npoints = 100\nreference = {}\n",
            quoted(name),
            quoted(&self.file.name)
        );
        if !self.provided.is_empty() {
            let names = list(self.provided.iter().map(|it| it.name.as_str()).collect());
            rubric += &format!(
                "\n[build]\n# GUESS: students are given these, and do not write them.\nprovided = {names}\n"
            );
        }
        if let Ok(reads) = &self.reads {
            let input = reads
                .input_file
                .iter()
                .map(|it| format!("input = {}\n", quoted(it)));
            let writes = reads.written_files.first().map(|_| {
                format!(
                    "writes = {}\n",
                    list(
                        reads
                            .written_files
                            .iter()
                            .map(String::as_str)
                            .unique()
                            .collect()
                    )
                )
            });
            let run: String = input.chain(writes).collect();
            rubric.extend((!run.is_empty()).then(|| format!("\n[run]\n{run}")));
        }
        rubric += "\n[compare]\n# GUESS: the handout does not show how a line or the output ends.\n\
                   ignore = [\"trailing-spaces\", \"last-newline\"]\n";
        if let Some(places) = self.reads.as_ref().ok().and_then(|it| it.decimals) {
            let unit = format!("0.{}1", "0".repeat(places.min(4) as usize - 1));
            rubric += &format!(
                "# GUESS: float and double round differently, so the last digit may differ.\ntolerance = {{ absolute = {unit}, relative = 0.00001 }}\n"
            );
        }
        if has(EXAMPLES) {
            rubric += &format!("\n[[cases]]\ndir = \"{EXAMPLES}\"\nhidden = false\n");
        }
        if has(SAMPLES) {
            rubric += &format!(
                "\n[[cases]]\n# GUESS: students have not seen the inputs that lay beside the solution.\nname = \"{SAMPLES}\"\ndir = \"{SAMPLES}\"\nhidden = true\n"
            );
        }
        match pattern {
            Some(DraftPattern {
                input,
                args,
                guesses,
            }) => {
                let doubts = self.reads.iter().flat_map(|it| &it.doubts);
                rubric += "\n[[cases]]\n";
                rubric.extend(
                    guesses
                        .iter()
                        .chain(doubts)
                        .map(|it| format!("# GUESS: {}\n", text::escape(it))),
                );
                rubric.extend((!args.is_empty()).then(|| format!("args = {}\n", quoted(args))));
                rubric.extend((!input.is_empty()).then(|| match input.contains("'''") {
                    true => format!("pattern = {}\n", quoted(input)),
                    false => format!("pattern = '''\n{input}'''\n"),
                }));
            }
            None if self.reads_nothing() => {}
            None => {
                rubric += "\n# TO WRITE: the inputs that the handout allows. This one is a count, and then that many numbers.\n\
                               # [[cases]]\n# pattern = '''\n# {n = 1..20}\n# {-100..100 * n}\n# '''\n"
            }
        }
        let own = [NamedFile::new(FILE_NAME, rubric), self.file.clone()];
        own.into_iter()
            .chain(self.provided.clone())
            .chain(cases.iter().cloned())
            .collect()
    }
}

fn provided(path: &Path, solution: &NamedFile) -> Vec<NamedFile> {
    let mut files = vec![solution.clone()];
    let mut next = 0;
    while let Some(file) = files.get(next) {
        let headers = included_names([file].into_iter())
            .into_iter()
            .filter_map(|it| inside(&it))
            .collect_vec();
        let sources = headers
            .iter()
            .filter_map(|it| Some(format!("{}.c", it.strip_suffix(".h")?)))
            .collect_vec();
        for name in headers.into_iter().chain(sources) {
            let is_new = files
                .iter()
                .all(|it| it.name != name && it.name != base_name(&name));
            let bytes = text::read_bytes(&path.with_file_name(&name), 4)
                .ok()
                .filter(|_| is_new);
            files.extend(bytes.map(|bytes| NamedFile { name, bytes }));
        }
        next += 1;
    }
    files.split_off(1)
}
