//! All of a lab's cases, read or generated, and completed by the reference.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use itertools::Itertools;

use super::files::{self, FoundCase};
use super::generate::{generate_cases, generated_sets};
use super::references::ReferencePrograms;
use super::{commands, prepared, session, unit};
use crate::build::{Leak, LeakKind};
use crate::compare::{BatchJudge, typed_lines, whole_output_regex, without_typed};
use crate::error::{Result, bail};
use crate::model::{Case, Digest, Expected, NamedFile, Origin, Verdict};
use crate::rubric::{CaseSet, CaseSource, Check, Rubric, matcher, read_tree};
use crate::run::checks;
use crate::text;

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

#[derive(Default)]
pub struct Suite {
    /// Set by set.
    pub cases: Vec<Case>,
    /// The cases whose expected files the reference does not reproduce.
    pub disputed: Vec<String>,
    /// The cases whose expected output is the reference's, and not their files' own.
    pub completed: Vec<String>,
    /// Lines on which honest programs may differ, each as a message.
    pub unfair: Vec<String>,
    /// By case, what the reference leaks, which no program is blamed for.
    leaks: BTreeMap<String, Vec<Leak>>,
    pub remarks: Vec<String>,
}

impl Suite {
    pub fn load(references: &ReferencePrograms, hidden: Hidden) -> Result<Self> {
        let mut suite = Self::default();
        let sets = suite.drafts(references, hidden)?;
        let mut names = HashSet::new();
        let names_repeat = !sets
            .iter()
            .flat_map(|(_, drafts)| drafts)
            .all(|draft| names.insert(&draft.case.name));
        let rubric = references.rubric;
        for (set, drafts) in sets {
            for mut draft in drafts {
                if names_repeat && draft.case.name != set.name {
                    draft.case.name = format!("{}/{}", set.name, draft.case.name);
                }
                draft.case = Case {
                    name: draft.case.name,
                    description: draft.case.description,
                    expected: draft.case.expected,
                    hidden: set.hidden || draft.case.hidden,
                    ..set.case(draft.case.input)
                };
                let case = suite.complete(references, draft)?;
                suite.cases.push(case);
            }
        }
        let is_expected = |name: &&String| {
            let expected = suite.cases().flat_map(|case| &case.expected.files);
            expected.map(|file| &file.name).any(matcher(name))
        };
        if let Some(name) = rubric.run.writes.iter().find(|name| !is_expected(name)) {
            bail!(
                "{}: `writes` names {name}, but no case expects it. Add CASE/expected/{name}, or a \
                 reference that writes it.",
                rubric.path.display()
            );
        }
        suite.note_leaks(references)?;
        references.save()?;
        Ok(suite)
    }

    /// It may be the test, or a provided `main`, that drops what the reference gives it.
    fn note_leaks(&mut self, references: &ReferencePrograms) -> Result<()> {
        let is_checked = references.rubric.run.checks.contains(&Check::Leaks);
        let Some(solution) = references.solution().filter(|_| is_checked) else {
            return Ok(());
        };
        let losses = checks::leaks(solution, &self.cases().collect_vec())?;
        let names = self.cases().map(|case| case.name.clone());
        self.leaks = names
            .zip(losses)
            .filter(|(_, leaks)| !leaks.is_empty())
            .collect();
        if let Some(first) = self.leaks.values().flatten().next() {
            self.remarks.push(format!(
                "The reference leaks what it gets at {}:{}, so no leak of that kind counts in {}.",
                first.allocated.file,
                first.allocated.line,
                text::some_of(self.leaks.keys(), 10)
            ));
        }
        Ok(())
    }

    /// A reference that loses blocks does not free them either.
    pub fn excuses(&self, case: &Case, kind: LeakKind) -> bool {
        let mut own = self.leaks.get(&case.name).into_iter().flatten();
        own.any(|it| it.kind == kind || (it.kind, kind) == (LeakKind::Lost, LeakKind::Reachable))
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> + Clone {
        self.cases.iter()
    }

    pub fn digest(&self) -> Digest {
        Digest::of(&self.cases().map(Digest::of).collect_vec())
    }

    fn drafts<'r>(
        &mut self,
        references: &ReferencePrograms<'r>,
        hidden: Hidden,
    ) -> Result<Vec<(&'r CaseSet, Vec<FoundCase>)>> {
        let rubric = references.rubric;
        let mut generated = generate_cases(references, Origin::Public, PUBLIC_SEED)?.cases;
        let mut given = Vec::new();
        let is_replaced = |set: &CaseSet| match (hidden, &set.source) {
            (Hidden::From(_), CaseSource::Folder(_)) => {
                set.hidden && generated_sets(rubric, Origin::Hidden).is_empty()
            }
            (_, CaseSource::Unit(_) | CaseSource::Command(..)) => false,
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
                let made = generate_cases(references, Origin::Hidden, seed)?;
                generated.extend(made.cases);
                self.remarks.extend(made.remarks);
            }
            Hidden::From(_) if replaced.is_empty() => {
                bail!(
                    "{} has no hidden cases for --tests to stand for",
                    rubric.path.display()
                );
            }
            Hidden::From(folder) => {
                given = self.read(folder, read_tree(folder)?, rubric)?;
                self.remarks.extend(super::belonging::ensure_tests_belong(
                    rubric, folder, &given,
                )?);
            }
        }
        // A generated case is named after its set. One that the TA added joins the first.
        let home = |draft: &FoundCase| {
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
                    harness.map_or(Ok(Vec::new()), |it| unit::drafts(references, it))?
                }
                CaseSource::Command(command, files) => {
                    let (drafts, remark) = commands::drafts(references, set, command, files)?;
                    self.remarks.extend(remark);
                    drafts
                }
                CaseSource::Generated(_) | CaseSource::Withheld => {
                    let cases = generated.extract_if(.., |case| case.set == set.name);
                    cases.map(FoundCase::generated).collect()
                }
            };
            if drafts.is_empty() && set.points.is_some() {
                bail!(
                    "the set \"{0}\" has points and no cases. Name its cases {0}-01, {0}-02 and so \
                     on.",
                    set.name
                );
            }
            sets.push((set, drafts));
        }
        if sets.iter().any(|(set, _)| set.points.is_none())
            && sets.iter().all(|(g, d)| g.points.is_some() || d.is_empty())
        {
            bail!("some of the lab's points go to sets that have no cases in these tests");
        }
        Ok(sets)
    }

    fn read(
        &mut self,
        folder: &Path,
        tree: Vec<NamedFile>,
        rubric: &Rubric,
    ) -> Result<Vec<FoundCase>> {
        let (drafts, warning) = files::read(folder, tree, &rubric.run)?;
        if drafts.is_empty() {
            let layout = match &rubric.run.input {
                Some(input) => format!("CASE/{input} and CASE/expected.txt"),
                None => "CASE.in and CASE.out".to_owned(),
            };
            bail!("{} holds no cases. A case is {layout}.", folder.display());
        }
        self.remarks.extend(warning);
        let with_returns = drafts.iter().filter(|it| {
            it.case
                .input
                .main(rubric.run.input.as_deref())
                .ends_with(b"\r\n")
        });
        self.remarks.extend(with_returns.take(1).map(|it| format!("{} has Windows line ends and its expected output does not, so programs read a \\r before each \\n. If that is not meant, save both alike.", it.path.display())));
        Ok(drafts)
    }

    /// Fills in from the reference what a case's files leave out, and notes where the two disagree.
    fn complete(&mut self, references: &ReferencePrograms, draft: FoundCase) -> Result<Case> {
        if draft.case.input.is_self_judged() {
            unit::ensure_reference_passes(references, &draft.case)?;
            return Ok(draft.case);
        }
        let draft = prepared::with_prepared_answers(references.runner, draft)?;
        let FoundCase {
            mut case,
            path,
            session,
            has_stderr,
            has_status,
            ..
        } = draft;
        let has_stdout = draft.has_stdout || session.is_some();
        let rubric = references.rubric;
        let rules = rubric.compare_for(&case);
        if let Some(shown) = session {
            let is_plain = typed_lines(&shown, &rules.shape.prompts).is_ok();
            if !is_plain && case.input.stdin.is_empty() {
                self.completed.push(case.name.clone());
            }
            session::fill(&mut case, &shown, &path, references)?;
        }
        let typed =
            String::from_utf8_lossy(case.input.main(rubric.run.input.as_deref())).into_owned();
        case.input = references.cleaned(case.input, &path)?;
        let unfair = references
            .lab
            .iter()
            .flat_map(|lab| lab.unfair_lines(&typed));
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
            bail!(
                "the expected output of {} is not a regular expression:\n{error}",
                path.display()
            );
        }
        // A usage message holds the name that the case's author ran the program by.
        let called = format!("./{}", rubric.run.program);
        let outputs = [&case.expected.stdout, &case.expected.stderr];
        case.input.called = outputs
            .iter()
            .any(|it| String::from_utf8_lossy(it).contains(&called))
            .then_some(called);
        if rules.is_interactive() {
            case.input.answer.clone_from(&case.expected.stdout);
        }
        let Some(run) = references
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
            let in_folder = path
                .file_stem()
                .is_none_or(|stem| !case.name.ends_with(&*stem.to_string_lossy()));
            let wanted = if in_folder {
                path.with_file_name("expected.txt")
            } else {
                path.with_extension("out")
            };
            bail!(
                "{} has no expected output. Add {}, or name a `reference` in the rubric.",
                path.display(),
                wanted.display()
            );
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
        if (run.conversation.is_some() || judge.verdict(&case, &run, None) != Verdict::Pass)
            && references.verdict_on(&judge, &case, &run)? != Verdict::Pass
        {
            self.disputed.push(case.name.clone());
        }
        Ok(case)
    }
}
