//! `labgrade init --from solution.c`: drafts a lab, and tries each draft until one works.

use std::path::Path;

use itertools::Itertools;

use super::{labs, machine, verify};
use crate::cases::{Fairness, ReferencePrograms, Unfair, case_files};
use crate::convert::solution::{DraftPattern, EXAMPLES, Scale, Solution};
use crate::error::{Error, IoContext, Result, bail};
use crate::files::write_new_folder;
use crate::model::{Case, Digest, Expected, Input, NamedFile, folder_name};
use crate::report::safe::Excerpt;
use crate::rubric::{Rubric, RubricReader};
use crate::text::{escape, plural};

const MOST_EXAMPLES: usize = 3;
const LINES_SHOWN: usize = 8;

pub struct Drafted {
    pub files: Vec<NamedFile>,
    /// What to show the TA.
    pub summary: String,
    /// What the TA has to do before the lab grades, if anything.
    pub to_write: Option<String>,
}

pub fn draft(path: &Path, dir: &Path) -> Result<Drafted> {
    let solution = Solution::read(path)?;
    let whole = std::path::absolute(dir).reading(dir)?;
    let name = &folder_name(
        &whole
            .file_name()
            .map_or("lab".into(), |it| it.to_string_lossy()),
    );
    let (cases, mut summary) = written_cases(&solution, name).map_err(|why| match why {
        Error::Input(why) => Error::input(format!(
            "{} cannot be a lab's solution: {why}",
            path.display()
        )),
        other => other,
    })?;
    let mut failure = None;
    for scale in [Scale::Full, Scale::Positive, Scale::Small] {
        let Some(pattern) = solution.pattern(scale) else {
            break;
        };
        let files = solution.lab(name, Some(&pattern), &cases);
        let tried = in_trial(&files, |rubric| {
            ensure_mostly_fair(rubric, solution.inputs(scale))?;
            verify::strength_of_sound_lab(rubric)
        });
        match tried {
            Ok(strength) => {
                summary += &describe(&pattern, &solution, &strength);
                return Ok(Drafted {
                    files,
                    summary,
                    to_write: None,
                });
            }
            Err(Error::Input(why)) => {
                failure = failure.or(Some(format!(
                    "the solution does not work on what was guessed: {why}"
                )))
            }
            Err(other) => return Err(other),
        }
    }
    let doubts = solution
        .reads
        .as_ref()
        .map_or_else(Clone::clone, |it| it.doubts.join(" "));
    let to_write = (!solution.reads_nothing()).then(|| {
        format!(
            "No pattern for its inputs could be drafted, since {}\nWrite one where the rubric says TO WRITE, or a `generator`, or put CASE.in files in a folder and name it as `dir` under [[cases]].",
            failure.unwrap_or(doubts + ".").replace("..\n", ".\n")
        )
    });
    Ok(Drafted {
        files: solution.lab(name, None, &cases),
        summary,
        to_write,
    })
}

/// Making cases from a pattern that the solution often fails on would take minutes, so a few inputs
/// are tried first.
fn ensure_mostly_fair(rubric: &Rubric, inputs: Vec<Input>) -> Result<()> {
    let runner = machine::own_runner(rubric)?;
    let references = ReferencePrograms::new(rubric, &runner)?;
    let fairness = Fairness::new(&references)?;
    let mut spare = inputs.len() / 3;
    for input in inputs {
        let checked = fairness.check(Case {
            input,
            ..Case::default()
        })?;
        match checked.unfair {
            None | Some(Unfair::Tie) => {}
            Some(_) if spare > 0 && checked.answer.run.ending.is_exit() => spare -= 1,
            Some(why) => bail!(
                "{} on {}",
                why.in_words(),
                references.in_brief(&checked.case.input)
            ),
        }
    }
    Ok(())
}

fn in_trial<T>(files: &[NamedFile], test: impl FnOnce(&Rubric) -> Result<T>) -> Result<T> {
    let folder = tempfile::tempdir().writing(&std::env::temp_dir())?;
    write_new_folder(folder.path(), files.iter().cloned())?;
    let outcome = labs::load(folder.path(), RubricReader::Ta).and_then(|rubric| test(&rubric));
    outcome.map_err(|why| match why {
        Error::Input(why) => {
            Error::input(why.replace(&format!("{}/", folder.path().display()), ""))
        }
        other => other,
    })
}

/// The samples and a few typical inputs, with the solution's answers. Also gives words on them.
fn written_cases(solution: &Solution, name: &str) -> Result<(Vec<NamedFile>, String)> {
    let stand_in = [NamedFile::new(format!("{EXAMPLES}/1.in"), "")];
    in_trial(&solution.lab(name, None, &stand_in), |rubric| {
        let runner = machine::own_runner(rubric)?;
        let references = ReferencePrograms::new(rubric, &runner)?;
        let answered = |input| -> Result<Option<Case>> {
            let answer = references
                .try_answer(&input)?
                .filter(|it| it.flaw.is_none());
            Ok(answer.map(|it| Case {
                expected: Expected::from(&*it.run),
                input,
                ..Case::default()
            }))
        };
        let mut typical = Vec::new();
        for scale in [Scale::Typical, Scale::Small] {
            // Each failure may be a time-out.
            let mut spare = MOST_EXAMPLES;
            for input in solution
                .inputs(scale)
                .into_iter()
                .filter(|_| typical.is_empty())
                .collect_vec()
            {
                match answered(input)? {
                    Some(case) => typical.push(case),
                    None if spare == 0 => break,
                    None => spare -= 1,
                }
            }
        }
        // An example with no answer shows nothing, and a program that does nothing would pass it.
        let has_answer = |it: &Case| !it.expected.stdout.trim_ascii().is_empty();
        if typical.iter().any(has_answer) {
            typical.retain(has_answer);
        }
        let examples = typical
            .iter()
            .unique_by(|it| Digest::of(&it.expected))
            .take(MOST_EXAMPLES);
        let mut cases = examples.map(|it| (EXAMPLES, it.clone())).collect_vec();
        let mut summary = cases
            .first()
            .map_or(String::new(), |(_, case)| show(case, rubric));

        let args = typical
            .first()
            .map_or(String::new(), |it| it.input.args.join(" "));
        let mut unanswered = Vec::new();
        for sample in &solution.samples {
            match answered(solution.input(sample.bytes.clone(), &args))? {
                Some(case) => cases.push((Solution::folder_for(sample), case)),
                None => unanswered.push(escape(&sample.name)),
            }
        }
        if !solution.samples.is_empty() {
            summary += &format!(
                "Took {} from beside the solution.\n",
                plural(solution.samples.len() - unanswered.len(), "sample input")
            );
        }
        if !unanswered.is_empty() {
            summary += &format!(
                "Left out, since the solution fails on them: {}.\n",
                unanswered.join(", ")
            );
        }
        let numbered = cases
            .into_iter()
            .zip(1..)
            .map(|((folder, case), number)| Case {
                name: format!("{folder}/{number:02}"),
                ..case
            });
        Ok((
            numbered
                .flat_map(|case| case_files(&case, rubric))
                .collect(),
            summary,
        ))
    })
}

fn show(case: &Case, rubric: &Rubric) -> String {
    let args = case.input.args.join(" ");
    let parts = [
        ("arguments", args.as_bytes()),
        ("input", case.input.main(rubric.run.input.as_deref())),
        ("output", &case.expected.stdout),
    ];
    let excerpts = parts
        .into_iter()
        .filter_map(|(label, bytes)| Excerpt::unless_empty(label, bytes, LINES_SHOWN));
    let mut text = "A public case:\n".to_owned();
    for excerpt in excerpts {
        let labels = [excerpt.label.as_str()]
            .into_iter()
            .chain(std::iter::repeat(""));
        text.extend(
            labels
                .zip(&excerpt.lines)
                .map(|(label, line)| format!("  {label:10}{line}\n")),
        );
    }
    text
}

fn describe(pattern: &DraftPattern, solution: &Solution, strength: &str) -> String {
    let lines = pattern
        .args
        .lines()
        .chain(pattern.input.lines())
        .map(|it| format!("  {}\n", escape(it)));
    let doubts = solution
        .reads
        .iter()
        .flat_map(|it| &it.doubts)
        .map(|it| format!("{it}\n"));
    format!(
        "Hidden cases come from this pattern, which is a guess:\n{}{}{strength}",
        lines.collect::<String>(),
        doubts.collect::<String>()
    )
}
