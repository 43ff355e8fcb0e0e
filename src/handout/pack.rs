//! Gathering a handout's files, and making sure that they work and give nothing away.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use itertools::Itertools;

use super::rubric::{folder_of, for_students, move_files_in, place_of};
use super::script::{self, PublicProgram};
use crate::cases::{self, Hidden, ReferencePrograms, Suite};
use crate::catalogue;
use crate::error::{Error, IoContext, Result, bail};
use crate::files::write_new_folder;
use crate::model::{Case, NamedFile};
use crate::rubric::{CaseSet, CaseSource, FILE_NAME, Recipe, Reference, Rubric, RubricReader};
use crate::run::Runner;
use crate::sandbox::Containment;
use crate::text;

pub struct Handout {
    pub files: Vec<NamedFile>,
    pub cases: usize,
    /// What the TA should know.
    pub remarks: Vec<String>,
}

impl Handout {
    pub fn of(rubric: &Rubric, containment: Containment) -> Result<Self> {
        let (mut files, mut programs, mut remarks) = (BTreeMap::new(), Vec::new(), Vec::new());
        if rubric.has_parts() {
            let keys = for_students(written(rubric)?, rubric, |_| false);
            files.insert(FILE_NAME.to_owned(), keys.to_string().into_bytes());
        }
        for part in rubric.programs() {
            let home = if rubric.has_parts() {
                format!("{}/", part.name)
            } else {
                String::new()
            };
            let cases = public_cases(part, containment)?;
            let own = own_files(part, &cases)?;
            files.extend(
                own.into_iter()
                    .map(|it| (format!("{home}{}", it.name), it.bytes)),
            );
            remarks.extend(part.compare.checker.as_ref().map(|it| {
                format!(
                    "`check` needs {}, so students get it. See that it does not solve the lab.",
                    it.path
                )
            }));
            programs.push(PublicProgram {
                rubric: part,
                home,
                cases,
            });
        }
        let mut files = files
            .into_iter()
            .map(|(name, bytes)| NamedFile { name, bytes })
            .collect_vec();
        ensure_check_works(&files, containment)?;
        for script in script::scripts(&programs) {
            if NamedFile::find(&files, &script.name).is_some() {
                bail!(
                    "the lab has a file called {}, and so has a handout. Rename it.",
                    script.name
                );
            }
            files.push(script);
        }
        Ok(Self {
            files,
            cases: programs.iter().map(|it| it.cases.len()).sum(),
            remarks,
        })
    }
}

fn written(rubric: &Rubric) -> Result<toml::Table> {
    let name = rubric
        .path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let text = text::decode(&rubric.folder.read(&name)?).map(|it| it.text);
    text.and_then(|it| it.parse().ok())
        .ok_or_else(|| Error::input(format!("{} has just changed", rubric.path.display())))
}

/// With their answers. A command that reports hidden tests too holds them, so its set is not public.
fn public_cases(rubric: &Rubric, containment: Containment) -> Result<Vec<Case>> {
    if rubric.game().is_some() {
        return Ok(Vec::new());
    }
    let mut cases = Vec::new();
    if rubric.sets().iter().any(|set| !set.hidden) {
        let runner = Runner::new(rubric, containment, Default::default())?;
        let suite = Suite::load(&ReferencePrograms::new(rubric, &runner)?, Hidden::Withheld)?;
        if !suite.disputed.is_empty() {
            bail!(
                "the reference contradicts the answer of {}. `labgrade verify` shows how.",
                suite.disputed.join(", ")
            );
        }
        let mixed: HashSet<_> = suite
            .cases()
            .filter(|it| it.hidden)
            .map(|it| it.set.clone())
            .collect();
        cases.extend(
            suite
                .cases
                .into_iter()
                .filter(|it| !mixed.contains(&it.set)),
        );
    }
    if cases.is_empty() {
        bail!(
            "{} has no public cases to hand out. Add `hidden = false` to a [[cases]], or a second one with that and `count = 3`.",
            rubric.path.display()
        );
    }
    for case in &mut cases {
        // Where names repeat among sets, a suite puts the set's name in front of each.
        case.name = case
            .name
            .strip_prefix(&format!("{}/", case.set))
            .unwrap_or(&case.name)
            .to_owned();
    }
    Ok(cases)
}

/// One program's rubric, with all that it names.
fn own_files(rubric: &Rubric, cases: &[Case]) -> Result<Vec<NamedFile>> {
    let keys = for_students(written(rubric)?, rubric, |set| {
        cases.iter().any(|it| it.set == set.name)
    });
    let mut files = Vec::new();
    for set in rubric.sets() {
        let own = cases.iter().filter(|it| it.set == set.name).collect_vec();
        files.extend(
            files_of_set(rubric, set, &own)?
                .into_iter()
                .map(|file| NamedFile {
                    name: format!("{}/{}", folder_of(set), file.name),
                    ..file
                }),
        );
    }
    // Loading it shows which files it needs, those that they include among them.
    let needed = catalogue::load_variant(rubric, keys.to_string())?.named_files;
    let (mut keys, mut moved) = (toml::Value::Table(keys), Vec::new());
    move_files_in(&mut keys, false, &mut moved);
    for path in needed.iter().unique() {
        let in_folder = moved.iter().find_map(|folder| {
            Some((
                folder,
                path.strip_prefix(&format!("{}/", folder.trim_end_matches('/')))?,
            ))
        });
        let name = in_folder.map_or(place_of(path), |(folder, rest)| {
            format!("{}/{rest}", place_of(folder))
        });
        files.push(NamedFile::new(name, rubric.folder.read(path)?));
    }
    ensure_holds_no_secret(rubric, &files, cases)?;
    files.push(NamedFile::new(
        FILE_NAME,
        keys.as_table().map_or(String::new(), ToString::to_string),
    ));
    Ok(files)
}

fn files_of_set(rubric: &Rubric, set: &CaseSet, cases: &[&Case]) -> Result<Vec<NamedFile>> {
    let is_plain = |case: &&Case| cases::can_be_written(case, rubric);
    match &set.source {
        CaseSource::Folder(dir) if !cases.iter().all(is_plain) => {
            let hidden = hidden_folders(rubric)
                .map(|it| rubric.folder.path(it))
                .collect_vec();
            let mut files = rubric.folder.tree(dir)?;
            files.retain(|it| {
                hidden.iter().all(|folder| {
                    !crate::files::lies_in(&rubric.folder.path(dir).join(&it.name), folder)
                })
            });
            for case in cases {
                let has_answer = ["out", "ans", "session"].iter().any(|ending| {
                    NamedFile::find(&files, &format!("{}.{ending}", case.name)).is_some()
                });
                let in_folder = files
                    .iter()
                    .any(|it| it.name.starts_with(&format!("{}/", case.name)));
                let answers = cases::answer_files(case, rubric, in_folder).into_iter();
                let lacking = answers.filter(|it| {
                    NamedFile::find(&files, &it.name).is_none()
                        && !(has_answer && it.name.ends_with(".out"))
                });
                files.extend(lacking.collect_vec());
            }
            Ok(files)
        }
        CaseSource::Folder(_) | CaseSource::Generated(_) => Ok(cases
            .iter()
            .flat_map(|it| cases::case_files(it, rubric))
            .collect()),
        _ => Ok(Vec::new()),
    }
}

fn hidden_folders(rubric: &Rubric) -> impl Iterator<Item = &String> {
    rubric.sets().iter().filter_map(|set| match &set.source {
        CaseSource::Folder(dir) if set.hidden => Some(dir),
        _ => None,
    })
}

/// A folder that is provided, or that a public command gets, may hold more than was meant.
fn ensure_holds_no_secret(rubric: &Rubric, files: &[NamedFile], public: &[Case]) -> Result<()> {
    let reference = rubric.reference.iter().filter_map(|it| match it {
        Reference::Program(program) | Reference::Tool(program) => Some(program),
        Reference::BuiltIn(_) => None,
    });
    let mistakes = rubric
        .findings
        .values()
        .filter_map(|it| it.program.as_ref());
    let programs = reference.chain(&rubric.also_correct).chain(mistakes);
    // A solution's folder may hold copies of the headers and of the `main` that everyone gets.
    let is_students = |file: &&NamedFile| {
        let is_asked = rubric
            .wanted
            .iter()
            .any(|it| crate::model::base_name(it) == file.base_name());
        !crate::model::is_build_file(&file.name)
            && (is_asked
                || !rubric.build.supplies(&file.name) && (file.is_source() || !file.is_code()))
    };
    let mut secrets = programs
        .flat_map(|it| {
            it.files
                .iter()
                .filter(|file| it.files.len() == 1 || is_students(file))
        })
        .cloned()
        .collect_vec();
    for set in rubric.sets() {
        match &set.source {
            CaseSource::Generated(Recipe::Program { generator, .. }) => secrets.extend(
                generator
                    .files
                    .iter()
                    .filter(|it| !rubric.build.supplies(&it.name))
                    .cloned(),
            ),
            CaseSource::Unit(name) if public.iter().all(|it| it.set != set.name) => {
                secrets.extend(rubric.build.harness_named(name).map(|it| it.file.clone()))
            }
            _ => {}
        }
    }
    let own_name = rubric
        .path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    secrets.push(NamedFile::new(FILE_NAME, rubric.folder.read(&own_name)?));
    for dir in hidden_folders(rubric) {
        let is_public = |bytes: &[u8]| public.iter().any(|it| it.input.stdin == bytes);
        let hidden = rubric.folder.tree(dir)?.into_iter();
        secrets.extend(
            hidden.filter(|it| {
                it.name.ends_with(".in") && !is_public(&text::cleaned(it.bytes.clone()))
            }),
        );
    }
    let secrets: HashSet<_> = secrets
        .into_iter()
        .map(|it| text::cleaned(it.bytes))
        .filter(|it| !it.is_empty())
        .collect();
    let is_answer = |file: &NamedFile| public.iter().any(|it| it.expected.stdout == file.bytes);
    match files
        .iter()
        .find(|it| !is_answer(it) && secrets.contains(&text::cleaned(it.bytes.clone())))
    {
        Some(file) => bail!(
            "students would get {}, which is a solution, a generator, a hidden case or the text of {}. Move it out of what is provided or public.",
            file.name,
            rubric.path.display()
        ),
        None => Ok(()),
    }
}

fn ensure_check_works(files: &[NamedFile], containment: Containment) -> Result<()> {
    let trial = tempfile::tempdir().writing(&std::env::temp_dir())?;
    write_new_folder(trial.path(), files.iter().cloned())?;
    let load = |folder: &Path| {
        let rubric = catalogue::load(folder, RubricReader::Student)?;
        for part in rubric.programs().iter().filter(|it| it.game().is_none()) {
            let runner = Runner::new(part, containment, Default::default())?;
            Suite::load(&ReferencePrograms::new(part, &runner)?, Hidden::Withheld)?;
        }
        Ok(())
    };
    load(trial.path()).map_err(|why: Error| {
        Error::input(format!(
            "the public cases do not work without the solution, so nothing was written: {why}"
        ))
    })
}
