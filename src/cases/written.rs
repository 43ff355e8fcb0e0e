//! A case as files that read back as the same case.

use super::files::{CaseFileKind, EXPECTED_FILES, PARTS};
use crate::model::{Case, NamedFile};
use crate::rubric::Rubric;

/// Whether [`case_files`] holds all that there is to a case.
pub fn can_be_written(case: &Case, rubric: &Rubric) -> bool {
    let input = &case.input;
    input.setup.is_none()
        && input.command.is_none()
        && (input.files.is_empty() || has_folders(rubric))
}

pub fn case_files(case: &Case, rubric: &Rubric) -> Vec<NamedFile> {
    write(case, rubric, has_folders(rubric))
}

/// For a case whose other files are already there, in a folder of its own or not.
pub fn answer_files(case: &Case, rubric: &Rubric, in_folder: bool) -> Vec<NamedFile> {
    let mut files = write(case, rubric, in_folder);
    let answers = [
        ".out",
        ".err",
        ".status",
        "/expected.txt",
        "/stderr.txt",
        "/status.txt",
    ];
    files.retain(|it| {
        let rest = &it.name[case.name.len()..];
        answers.contains(&rest) || in_folder && rest[1..].starts_with(EXPECTED_FILES)
    });
    files
}

fn has_folders(rubric: &Rubric) -> bool {
    rubric.run.input.is_some() || !rubric.run.writes.is_empty()
}

fn write(case: &Case, rubric: &Rubric, in_folder: bool) -> Vec<NamedFile> {
    let Case {
        name,
        input,
        expected,
        ..
    } = case;
    let args = shlex::try_join(input.args.iter().map(String::as_str)).unwrap_or_default() + "\n";
    let rules: Vec<_> = rubric.sets().iter().map(|set| &set.compare).collect();
    let parts = [
        (
            CaseFileKind::Input,
            rubric.run.input.is_none().then(|| input.stdin.clone()),
        ),
        (
            CaseFileKind::Args,
            (!input.args.is_empty()).then(|| args.into_bytes()),
        ),
        (
            CaseFileKind::Description,
            case.description
                .as_ref()
                .map(|it| format!("{it}\n").into_bytes()),
        ),
        (CaseFileKind::Stdout, Some(expected.stdout.clone())),
        (
            CaseFileKind::Stderr,
            (rules.iter().any(|it| it.stderr)).then(|| expected.stderr.clone()),
        ),
        (
            CaseFileKind::Status,
            (rules.iter().any(|it| it.exit_status))
                .then(|| format!("{}\n", expected.status).into_bytes()),
        ),
    ];
    let parts = parts.into_iter().filter_map(|(part, bytes)| {
        let (_, extension, file) = PARTS.iter().find(|(known, ..)| *known == part)?;
        Some((
            if in_folder {
                format!("/{file}")
            } else {
                format!(".{extension}")
            },
            bytes?,
        ))
    });
    let inputs = input
        .files
        .iter()
        .map(|file| (format!("/{}", file.name), file.bytes.clone()));
    let written = expected.files.iter().map(|file| {
        (
            format!("/{EXPECTED_FILES}{}", file.name),
            file.bytes.clone(),
        )
    });
    parts
        .chain(inputs)
        .chain(written)
        .map(|(suffix, bytes)| NamedFile {
            name: format!("{name}{suffix}"),
            bytes,
        })
        .collect()
}
