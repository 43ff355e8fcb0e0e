//! A batch lab's cases: read, generated, and completed by the reference.

mod against;
mod beside;
mod command_line;
mod edited;
mod files;
mod frozen;
mod generate;
mod inputs;
mod originals;
mod session;
mod staff;
mod strength;
mod ties;
mod unit;
mod verify;

use std::collections::HashSet;
use std::path::Path;

use self::files::Draft;
use self::generate::{Generated, generate};
use crate::compare::{BatchJudge, typed_lines, whole_output_regex, without_typed};
use crate::error::{Error, Result};
use crate::model::{Case, CaseLabel, Digest, Expected, Harness, NamedFile, Verdict};
use crate::rubric::{CaseSet, CaseSource, Check, Recipe, Rubric, matcher, read_tree};
use crate::text;

pub use self::against::Entrant;
pub use self::frozen::{Frozen, freeze, generates_hidden, is_outdated};
pub use self::inputs::Inputs;
pub use self::staff::Staff;
pub use self::strength::{Gap, SourceLine, Strength, strength};
pub use self::verify::{Claim, verify};

/// Public cases are the same for every student and TA.
const PUBLIC_SEED: u64 = 0;

/// Where the hidden cases come from.
#[derive(Debug, Clone, Copy)]
pub enum Hidden<'a> {
    /// A student's own check has none.
    Withheld,
    /// The rubric's folders, and its generated sets from this seed.
    Generated(u64),
    /// This folder in place of the generated sets, or if there are none, of the rubric's hidden
    /// folders.
    From(&'a Path),
}

pub struct Test {
    pub label: CaseLabel,
    pub case: Case,
}

#[derive(Default)]
pub struct Suite {
    /// Set by set.
    pub tests: Vec<Test>,
    /// The cases whose expected files the reference does not reproduce.
    pub disputed: Vec<String>,
    /// The cases whose expected output is the reference's, and not their files' own.
    pub completed: Vec<String>,
    /// Lines on which honest programs may differ, each as a message.
    pub unfair: Vec<String>,
    /// The cases in which the reference leaks, and no program is blamed for doing so.
    pub leaky: Vec<String>,
    pub remarks: Vec<String>,
}

impl Suite {
    pub fn load(staff: &Staff, hidden: Hidden) -> Result<Self> {
        let mut suite = Self::default();
        let sets = suite.drafts(staff, hidden)?;
        let mut names = HashSet::new();
        let names_repeat = !sets
            .iter()
            .flat_map(|(_, drafts)| drafts)
            .all(|draft| names.insert(&draft.case.name));
        let rubric = staff.rubric;
        for (set, drafts) in sets {
            for mut draft in drafts {
                if names_repeat {
                    draft.case.name = format!("{}/{}", set.name, draft.case.name);
                }
                draft.case.expected.set.clone_from(&set.name);
                let description = draft.description.take();
                if let Some(file) = set.driver.clone() {
                    draft.case.input.harness = Some(Harness { file, test: None });
                }
                let case = suite.complete(staff, draft)?;
                let label = CaseLabel {
                    name: case.name.clone(),
                    set: set.name.clone(),
                    hidden: set.hidden,
                    description,
                };
                suite.tests.push(Test { label, case });
            }
        }
        let is_expected = |name: &&String| {
            let expected = suite.cases().flat_map(|case| &case.expected.files);
            expected.map(|file| &file.name).any(matcher(name))
        };
        if let Some(name) = rubric.run.writes.iter().find(|name| !is_expected(name)) {
            return Err(Error::input(format!(
                "{}: `writes` names {name}, but no case expects it. Add CASE/expected/{name}, or a \
                 reference that writes it.",
                rubric.path.display()
            )));
        }
        suite.note_leaks(staff)?;
        staff.save()?;
        Ok(suite)
    }

    /// It may be the test, or a provided `main`, that drops what the reference gives it.
    fn note_leaks(&mut self, staff: &Staff) -> Result<()> {
        let is_checked = staff.rubric.run.checks.contains(&Check::Leaks);
        let Some(solution) = staff.solution().filter(|_| is_checked) else {
            return Ok(());
        };
        let losses = solution.leaks(&Vec::from_iter(self.cases()))?;
        let cases = self.cases().zip(&losses);
        let leaky = cases.filter(|(_, lost)| !lost.is_empty());
        self.leaky = leaky.map(|(case, _)| case.name.clone()).collect();
        if let Some(first) = losses.iter().flatten().next() {
            self.remarks.push(format!(
                "The reference leaks what it allocates at {}:{}, so no leak counts in {}.",
                first.allocated.file,
                first.allocated.line,
                text::some_of(self.leaky.iter(), 10)
            ));
        }
        Ok(())
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> + Clone {
        self.tests.iter().map(|test| &test.case)
    }

    pub fn digest(&self) -> Digest {
        Digest::of(&self.cases().map(Digest::of).collect::<Vec<_>>())
    }

    fn drafts<'r>(
        &mut self,
        staff: &Staff<'r>,
        hidden: Hidden,
    ) -> Result<Vec<(&'r CaseSet, Vec<Draft>)>> {
        let rubric = staff.rubric;
        let mut public = generate(staff, &generated_sets(rubric, false), PUBLIC_SEED, false)?
            .cases
            .into_iter();
        let (mut generated, mut given) = (Vec::new().into_iter(), Vec::new());
        let is_replaced = |set: &CaseSet| match (hidden, &set.source) {
            (Hidden::From(_), CaseSource::Folder(_)) => set.hidden && !generates_hidden(rubric),
            (_, CaseSource::Unit(_)) => false,
            (Hidden::From(_), _) => set.hidden,
            _ => false,
        };
        let replaced: Vec<_> = rubric
            .sets()
            .iter()
            .filter(|set| is_replaced(set))
            .collect();
        match hidden {
            Hidden::Withheld => {}
            Hidden::Generated(seed) => {
                let made = generate_hidden(staff, seed)?;
                generated = made.cases.into_iter();
                self.remarks.extend(made.remarks);
            }
            Hidden::From(_) if replaced.is_empty() => {
                return Err(Error::input(format!(
                    "{} has no hidden cases for --tests to stand for",
                    rubric.path.display()
                )));
            }
            Hidden::From(folder) => given = self.read(folder, read_tree(folder)?, rubric)?,
        }
        // A generated case is named after its set. One that the TA added joins the first.
        let home = |draft: &Draft| {
            let named = replaced
                .iter()
                .filter(|set| draft.case.name.starts_with(&format!("{}-", set.name)));
            &named
                .max_by_key(|set| set.name.len())
                .unwrap_or(&replaced[0])
                .name
        };
        let mut sets = Vec::new();
        for set in rubric
            .sets()
            .iter()
            .filter(|set| !set.hidden || !matches!(hidden, Hidden::Withheld))
        {
            let drafts: Vec<_> = match &set.source {
                _ if is_replaced(set) => given
                    .extract_if(.., |draft| *home(draft) == set.name)
                    .collect(),
                CaseSource::Folder(dir) => {
                    self.read(&rubric.folder.path(dir), rubric.folder.tree(dir)?, rubric)?
                }
                CaseSource::Unit(name) => {
                    let harness = rubric.build.harness_named(name);
                    harness.map(unit::drafts).unwrap_or_default()
                }
                CaseSource::Generated(_) | CaseSource::Withheld => {
                    let cases = if set.hidden {
                        generated.next()
                    } else {
                        public.next()
                    };
                    cases.into_iter().flatten().map(Draft::generated).collect()
                }
            };
            if drafts.is_empty() && set.points.is_some() {
                return Err(Error::input(format!(
                    "the set \"{0}\" has points and no cases. Name its cases {0}-01, {0}-02 and so \
                     on.",
                    set.name
                )));
            }
            sets.push((set, drafts));
        }
        if sets.iter().any(|(set, _)| set.points.is_none())
            && sets.iter().all(|(g, d)| g.points.is_some() || d.is_empty())
        {
            return Err(Error::input(
                "some of the lab's points go to sets that have no cases in these tests",
            ));
        }
        Ok(sets)
    }

    fn read(&mut self, folder: &Path, tree: Vec<NamedFile>, rubric: &Rubric) -> Result<Vec<Draft>> {
        let (drafts, warning) = files::read(folder, tree, &rubric.run)?;
        if drafts.is_empty() {
            let layout = match &rubric.run.input {
                Some(input) => format!("CASE/{input} and CASE/expected.txt"),
                None => "CASE.in and CASE.out".to_owned(),
            };
            return Err(Error::input(format!(
                "{} holds no cases. A case is {layout}.",
                folder.display()
            )));
        }
        self.remarks.extend(warning);
        Ok(drafts)
    }

    /// Fills in from the reference what a case's files leave out, and notes where the two disagree.
    fn complete(&mut self, staff: &Staff, draft: Draft) -> Result<Case> {
        if draft.case.input.is_unit_test() {
            unit::ensure_reference_passes(staff, &draft.case)?;
            return Ok(draft.case);
        }
        let Draft {
            mut case,
            path,
            session,
            has_stderr,
            has_status,
            ..
        } = draft;
        let has_stdout = draft.has_stdout || session.is_some();
        let rubric = staff.rubric;
        let rules = rubric.compare_for(&case);
        if let Some(shown) = session {
            let is_plain = typed_lines(&shown, &rules.shape.prompts).is_ok();
            if !is_plain && case.input.stdin.is_empty() {
                self.completed.push(case.name.clone());
            }
            session::fill(&mut case, &shown, &path, staff)?;
        }
        let typed =
            String::from_utf8_lossy(case.input.main(rubric.run.input.as_deref())).into_owned();
        case.input = staff.cleaned(case.input, &path)?;
        let unfair = staff.lab.iter().flat_map(|lab| lab.unfair_lines(&typed));
        self.unfair.extend(unfair.map(|fault| {
            format!(
                "{}:{}: {}; {}",
                path.display(),
                fault.line,
                fault.problem,
                fault.fix
            )
        }));
        if has_stdout
            && rules.regex
            && let Err(error) = whole_output_regex(&case.expected.stdout, rules)
        {
            return Err(Error::input(format!(
                "the expected output of {} is not a regular expression:\n{error}",
                path.display()
            )));
        }
        let Some(run) = staff
            .answer(&case.input, &path)?
            .filter(|_| has_stdout || !rules.regex)
        else {
            if !rules.stdout
                || has_stdout
                || rules.checker.is_some()
                || !case.expected.files.is_empty()
            {
                return Ok(case);
            }
            let in_folder = path.extension().is_none_or(|extension| extension != "in");
            let wanted = if in_folder {
                path.with_file_name("expected.txt")
            } else {
                path.with_extension("out")
            };
            return Err(Error::input(format!(
                "{} has no expected output. Add {}, or name a `reference` in the rubric.",
                path.display(),
                wanted.display()
            )));
        };
        let (answer, expected) = (Expected::from(&*run), &mut case.expected);
        // Editors add and remove the last newline unasked, and reading drops a CR, so the reference
        // knows better.
        let agrees = |file: &[u8], answer: &[u8]| {
            file.trim_ascii_end() == text::cleaned(answer.to_vec()).trim_ascii_end()
        };
        let is_pasted = without_typed(&case.input.stdin, &expected.stdout, |_| true)
            .is_some_and(|printed| agrees(&printed.output, &answer.stdout));
        let is_reproduced = !has_stdout || is_pasted || agrees(&expected.stdout, &answer.stdout);
        if is_reproduced && expected.stdout != answer.stdout {
            expected.stdout = answer.stdout;
            self.completed
                .extend(rules.stdout.then(|| case.name.clone()));
        }
        if is_reproduced {
            expected.reads = answer.reads;
        }
        if !has_stderr || agrees(&expected.stderr, &answer.stderr) {
            expected.stderr = answer.stderr;
        }
        if !has_status {
            expected.status = answer.status;
        }
        for written in answer.files {
            match expected
                .files
                .iter_mut()
                .find(|file| file.name == written.name)
            {
                Some(file) if agrees(&file.bytes, &written.bytes) => *file = written,
                Some(_) => {}
                None => expected.files.push(written),
            }
        }
        let judge = BatchJudge::new(rubric, [&case].into_iter());
        if judge.verdict(&case, &run, None) != Verdict::Pass
            && staff.verdict_on(&judge, &case, &run)? != Verdict::Pass
        {
            self.disputed.push(case.name.clone());
        }
        Ok(case)
    }
}

fn generated_sets(rubric: &Rubric, hidden: bool) -> Vec<(&CaseSet, &Recipe)> {
    let sets = rubric.sets().iter().filter(|set| set.hidden == hidden);
    sets.filter_map(|set| {
        if let CaseSource::Generated(recipe) = &set.source {
            Some((set, recipe))
        } else {
            None
        }
    })
    .collect()
}

fn generate_hidden(staff: &Staff, seed: u64) -> Result<Generated> {
    generate(staff, &generated_sets(staff.rubric, true), seed, true)
}
