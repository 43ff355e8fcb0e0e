//! Cases as files: `CASE.in` beside `CASE.out`, or a folder for each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::beside::{self, Additions};
use crate::error::{Error, Result, bail};
use crate::model::{Case, Digest, Input, NamedFile, TestCommand};
use crate::rubric::RunRules;
use crate::text;

/// Records how a folder of tests was generated.
pub const MANIFEST: &str = "generated.json";
pub(super) const EXPECTED_FILES: &str = "expected/";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CaseFileKind {
    Input,
    Args,
    Stdout,
    Stderr,
    Session,
    Status,
    Description,
}

/// Each part with its extension beside other cases, and its name in a case's own folder.
pub(super) const PARTS: [(CaseFileKind, &str, &str); 9] = [
    (CaseFileKind::Input, "in", "stdin.txt"),
    (CaseFileKind::Args, "args", "args.txt"),
    (CaseFileKind::Stdout, "out", "expected.txt"),
    (CaseFileKind::Stdout, "ans", "expected.txt"),
    (CaseFileKind::Stderr, "err", "stderr.txt"),
    (CaseFileKind::Session, "session", "session.txt"),
    (CaseFileKind::Status, "status", "status.txt"),
    (CaseFileKind::Status, "rc", "status.txt"),
    (CaseFileKind::Description, "desc", "description.txt"),
];

/// A case as it was found, before a reference has filled in what it lacks.
#[derive(Debug, Clone, Default)]
pub struct FoundCase {
    pub case: Case,
    /// Its main input file, for messages.
    pub path: PathBuf,
    /// A terminal's transcript, in place of the input and the expected output.
    pub session: Option<Vec<u8>>,
    pub has_stdout: bool,
    pub has_stderr: bool,
    pub has_status: bool,
    has_input: bool,
}

impl FoundCase {
    pub fn generated(case: Case) -> Self {
        Self {
            path: PathBuf::from(&case.name),
            case,
            session: None,
            has_stdout: true,
            has_stderr: true,
            has_status: true,
            has_input: true,
        }
    }

    fn add(&mut self, additions: Additions) {
        let input = &mut self.case.input;
        if let Some(args) = additions.args {
            input.args = args;
            self.has_input = true;
        }
        if let Some(stdin) = additions.stdin {
            input.stdin = stdin;
        }
        if let Some(script) = additions.script {
            let words = vec!["sh".to_owned(), "-c".to_owned(), script];
            input.command = Some(TestCommand {
                words,
                results: None,
                tests: 1,
            });
            self.has_input = true;
        }
        input.setup = additions.setup;
        input.files.extend(additions.given);
        self.case.expected.files.extend(additions.expected);
    }

    fn add_part(
        &mut self,
        part: CaseFileKind,
        bytes: Vec<u8>,
        path: PathBuf,
        main_file: Option<&str>,
    ) -> Result<()> {
        let clean = text::cleaned(bytes.clone());
        let words = || String::from_utf8_lossy(&clean).into_owned();
        let fault = |problem, fix| Error::at_line(&path, &words(), 1, problem, fix);
        match part {
            CaseFileKind::Input => {
                let Input { stdin, files, .. } = Input::with_main(main_file, bytes);
                self.case.input.stdin = stdin;
                self.case.input.files.extend(files);
                (self.has_input, self.path) = (true, path);
            }
            CaseFileKind::Args => {
                let args = shlex::split(&words());
                self.case.input.args =
                    args.ok_or_else(|| fault("a quote has no partner", "quote as in a shell"))?;
                self.has_input = true;
            }
            CaseFileKind::Stdout
                if self.has_stdout && text::cleaned(self.case.expected.stdout.clone()) != clean =>
            {
                return Err(fault(
                    "this case has a .out and a .ans file, which differ",
                    "remove one",
                ));
            }
            CaseFileKind::Stdout => {
                (self.case.expected.stdout, self.has_stdout) = (bytes, true);
            }
            CaseFileKind::Stderr => {
                self.case.expected.stderr = bytes;
                self.has_stderr = true;
            }
            CaseFileKind::Session if self.has_stdout => {
                return Err(fault("this case has an expected output too", "remove one"));
            }
            CaseFileKind::Session => {
                self.session = Some(clean);
                self.has_input = true;
                self.path = path;
            }
            CaseFileKind::Status => {
                let status = words().trim().parse::<u8>();
                self.case.expected.status = status
                    .map_err(|_| fault("this is no exit status", "write 0 to 255"))?
                    .into();
                self.has_status = true;
            }
            CaseFileKind::Description => {
                let line = words().split_whitespace().join(" ");
                self.case.description = Some(line).filter(|line| !line.is_empty());
            }
        }
        Ok(())
    }
}

/// The cases among the files below `root`, and a warning about files that are part of none.
pub fn read(
    root: &Path,
    mut files: Vec<NamedFile>,
    rules: &RunRules,
) -> Result<(Vec<FoundCase>, Option<String>)> {
    files.sort();
    let is_about_bytes = files.iter().any(|file| text::is_binary(&file.bytes));
    let main_file = rules.input.as_deref();
    let marks_case = |name: &str| {
        let mut parts = PARTS
            .iter()
            .filter(|(part, ..)| *part != CaseFileKind::Description);
        Some(name) == main_file || parts.any(|(_, _, in_folder)| *in_folder == name)
    };
    let folders: BTreeSet<String> = files
        .iter()
        .filter_map(|file| {
            let (folder, name) = file
                .name
                .split_at(file.name.rfind('/').map_or(0, |slash| slash + 1));
            (marks_case(name) && !folder.ends_with(EXPECTED_FILES)).then(|| folder.to_owned())
        })
        .collect();
    let additions = beside::take(root, &mut files, rules, |name| {
        !folders.iter().any(|folder| name.starts_with(folder))
    })?;
    let (mut drafts, mut strays) = (BTreeMap::<String, FoundCase>::new(), Vec::new());
    for NamedFile { name, bytes } in files.into_iter().filter(|file| file.name != MANIFEST) {
        let path = root.join(&name);
        let owner = folders.iter().rfind(|folder| name.starts_with(*folder));
        let beside = name.rsplit_once('.').and_then(|(stem, extension)| {
            Some((
                stem,
                PARTS
                    .iter()
                    .find(|(_, known, _)| extension.eq_ignore_ascii_case(known))?
                    .0,
            ))
        });
        if let Some(folder) = owner {
            let draft = drafts
                .entry(folder.trim_end_matches('/').to_owned())
                .or_default();
            let name = &name[folder.len()..];
            if let Some(&(part, ..)) = PARTS
                .iter()
                .find(|(_, _, known)| *known == name && Some(name) != main_file)
            {
                let (earlier, has_input) = (draft.path.clone(), draft.has_input);
                draft.add_part(part, bytes, path, None)?;
                if main_file.is_some() {
                    (draft.path, draft.has_input) = (earlier, has_input);
                }
            } else if let Some(name) = name.strip_prefix(EXPECTED_FILES) {
                draft.case.expected.files.push(NamedFile {
                    name: name.to_owned(),
                    bytes,
                });
            } else {
                draft.case.input.files.push(NamedFile {
                    name: name.to_owned(),
                    bytes,
                });
                if main_file.is_none_or(|main| main == name) {
                    (draft.has_input, draft.path) = (true, path);
                }
            }
        } else if let Some((stem, part)) = beside {
            drafts
                .entry(stem.to_owned())
                .or_default()
                .add_part(part, bytes, path, main_file)?;
        } else {
            strays.push(name);
        }
    }
    for (name, additions) in additions {
        drafts.entry(name).or_default().add(additions);
    }

    let takes_input = main_file.is_some() || drafts.values().any(|draft| draft.has_input);
    let mut found = Vec::new();
    for (name, mut draft) in drafts {
        if draft.path.as_os_str().is_empty() {
            draft.path = root.join(&name);
        }
        if takes_input && !draft.has_input {
            let wanted = main_file.map_or(format!("{name}.in"), str::to_owned);
            bail!(
                "the case {} has no input. Add {wanted}, even if empty.",
                draft.path.display()
            );
        }
        // A folder that is itself one case gives it its name.
        draft.case.name = if name.is_empty() {
            root.file_name()
                .unwrap_or("case".as_ref())
                .to_string_lossy()
                .into_owned()
        } else {
            name
        };
        clean(&mut draft.case, is_about_bytes);
        found.push(draft);
    }
    found.sort_by_cached_key(|draft| natural_order(&draft.case.name));
    let warning = (!strays.is_empty()).then(|| {
        format!(
            "These files in {} are part of no case: {}",
            root.display(),
            text::shorten(&strays.join(", "), 200)
        )
    });
    Ok((found, warning))
}

/// Takes out what an editor adds. An input is left alone in a folder of binary data, and so are its
/// line ends if the answer was saved with others.
fn clean(
    Case {
        input, expected, ..
    }: &mut Case,
    is_about_bytes: bool,
) {
    let has_unix_answer = expected.stdout.contains(&b'\n') && !expected.stdout.contains(&b'\r');
    let files = input.files.iter_mut().map(|file| &mut file.bytes);
    for bytes in files.chain([&mut input.stdin]).filter(|_| !is_about_bytes) {
        if !has_unix_answer || text::has_byte_order_mark(bytes) {
            *bytes = text::cleaned(std::mem::take(bytes));
        }
    }
    let files = expected.files.iter_mut().map(|file| &mut file.bytes);
    for bytes in files.chain([&mut expected.stdout, &mut expected.stderr]) {
        let saved = bytes.clone();
        *bytes = text::cleaned(saved.clone());
        expected
            .as_saved
            .extend((saved != *bytes).then(|| Digest::of(&(&bytes, saved))));
    }
}

/// Puts "2" before "10".
fn natural_order(name: &str) -> Vec<Vec<u8>> {
    let runs = name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padding = |run: &[u8]| {
        if run[0].is_ascii_digit() {
            20usize.saturating_sub(run.len())
        } else {
            0
        }
    };
    runs.map(|run| [&vec![b'0'; padding(run)], run].concat())
        .collect()
}
