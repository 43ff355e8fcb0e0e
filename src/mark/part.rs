//! What one program earns by itself, before lateness and the TA's word.

use itertools::Itertools;

use super::cases::MarkedCase;
use super::criteria::Evidence;
use super::hand::ByHand;
use super::scheme::PartScheme;
use super::tally::Tally;
use crate::model::*;
use crate::text::{escape, shorten};

const EXAMPLE_WIDTH: usize = 200;

pub struct MarkedPart {
    pub status: Status,
    pub tally: Tally,
    /// What a misnamed file, or one that nearly compiles, would have scored.
    pub would_score: Option<Points>,
    pub results: Vec<CaseResult>,
    /// In the order of `results`.
    pub cases: Vec<CaseReport>,
    pub findings: Vec<Finding>,
    /// The names of those that the student is not told of as findings.
    pub unlisted: Vec<FindingName>,
    pub located: Located,
    pub sources: Vec<NamedFile>,
    pub build: Option<Build>,
    pub example: Option<DiffExample>,
}

impl MarkedPart {
    pub fn new(
        record: &PartRecord,
        scheme: &PartScheme,
        by_hand: &ByHand,
        credits: &[Entry<Override>],
    ) -> Self {
        let status = record.status();
        let examination = record.marked();
        let graded = examination.filter(|_| status == Status::Graded);
        let mut cases = graded.map_or(Vec::new(), |graded| mark_cases(graded, scheme));
        super::credits::credit(&mut cases, scheme, credits);
        let (results, details) = every_case(&cases, scheme).unzip();
        Self {
            status,
            tally: match graded {
                Some(graded) => add_up(graded, &cases, scheme, by_hand),
                None => without_a_run(status, scheme, by_hand),
            },
            would_score: would_score(record, scheme, by_hand),
            results,
            cases: details,
            findings: examination.map_or(Vec::new(), |found| reworded(&found.findings, scheme)),
            unlisted: examination.map_or(Vec::new(), |found| unlisted(found, scheme)),
            located: examination.map_or_else(Located::default, |found| found.located.clone()),
            sources: match &record.work {
                // No message names it, so it need not have the name that it was compiled under.
                Work::Misnamed(files) => files.under_own_names(),
                work => work.sources().map_or(Vec::new(), |it| it.sources.clone()),
            },
            build: examination.and_then(|found| found.build.clone()),
            example: examination.and_then(example),
        }
    }

    /// What locating found, and then the lines at which a sanitizer saw a fault.
    pub fn faults(&self) -> Vec<Fault> {
        let suspects = self.located.suspects.iter();
        let mut lines: Vec<_> = suspects
            .map(|suspect| {
                (
                    &suspect.location,
                    suspect
                        .change
                        .as_ref()
                        .map(|it| it.open(Clearance::STAFF).clone()),
                )
            })
            .collect();
        let seen = self
            .findings
            .iter()
            .filter(|found| found.category() == Category::Fault);
        let errors = self.located.errors.iter().map(|error| &error.location);
        for location in seen.map(|found| &found.location).chain(errors).flatten() {
            if lines.iter().all(|(earlier, _)| *earlier != location) {
                lines.push((location, None));
            }
        }
        let faults = lines.into_iter().map(|(location, change)| Fault {
            file: location.file.clone(),
            line: location.line,
            change,
        });
        faults.collect()
    }

    /// Says on each line which part it belongs to.
    pub fn label_with(&mut self, part: &str) {
        self.located.label_with(part);
        for item in &mut self.tally.items {
            item.label = format!("{part}: {}", item.label);
        }
        for (result, case) in self.results.iter_mut().zip(&mut self.cases) {
            result.name = format!("{part}/{}", result.name);
            case.name = Explanation::quoting(
                Explanation::public(format!("{part}/{}", case.name.read(None))),
                result.name.clone(),
            );
        }
        for finding in &mut self.findings {
            finding.advice = Explanation::public(format!("{part}:")).then(finding.advice.clone());
        }
        if let Some(example) = &mut self.example {
            example.place = format!("{part}: {}", example.place);
        }
    }

    /// Puts the files in a folder, which tells them from another part's of the same name.
    pub fn move_files_to(&mut self, folder: &str) {
        let diagnostics = self
            .build
            .iter_mut()
            .flat_map(|build| &mut build.diagnostics);
        let locations = diagnostics
            .map(|diagnostic| &mut diagnostic.location)
            .chain(self.findings.iter_mut().map(|found| &mut found.location));
        let located = locations.flatten().map(|location| &mut location.file);
        let located = located.chain(self.located.file_names_mut());
        for name in located.chain(self.sources.iter_mut().map(|file| &mut file.name)) {
            *name = format!("{folder}/{name}");
        }
    }
}

/// The lines of the mark of a program that ran, with nothing marked by hand.
pub fn mark_automatically(examination: &Examination, scheme: &PartScheme) -> Vec<MarkItem> {
    let none = Default::default();
    let by_hand = ByHand::new(&none, &[], "", None);
    add_up(
        examination,
        &mark_cases(examination, scheme),
        scheme,
        &by_hand,
    )
    .items
}

fn mark_cases<'a>(examination: &'a Examination, scheme: &PartScheme) -> Vec<MarkedCase<'a>> {
    scheme.costs.mark(&examination.cases, &examination.findings)
}

fn add_up(
    examination: &Examination,
    cases: &[MarkedCase],
    scheme: &PartScheme,
    by_hand: &ByHand,
) -> Tally {
    let evidence = Evidence {
        build: examination.build.as_ref(),
        cases,
        findings: &examination.findings,
        by_hand,
    };
    let mut tally = Tally::new(scheme.ceiling());
    for criterion in scheme.criteria.iter().sorted_by_key(|it| it.phase()) {
        criterion.apply(&evidence, &mut tally);
    }
    tally
}

fn without_a_run(status: Status, scheme: &PartScheme, by_hand: &ByHand) -> Tally {
    let mut tally = Tally::new(scheme.ceiling());
    let (label, reason) = match status {
        Status::CompileError => (
            "Build",
            "The program does not compile, so it could not be run.".to_owned(),
        ),
        Status::MissingFile => (
            "Submission",
            format!(
                "The lab asks for {}, which was not handed in.",
                scheme.wanted
            ),
        ),
        Status::NoSubmission => ("Submission", "Nothing was handed in.".to_owned()),
        Status::Graded | Status::NotGraded | Status::Excused => return tally,
    };
    tally.earn(label, Points::zero(), &scheme.marks_for_running(), reason);
    for criterion in scheme.criteria.iter().filter(|it| !it.needs_a_run()) {
        criterion.apply(&Evidence::without_a_run(by_hand), &mut tally);
    }
    tally
}

fn would_score(record: &PartRecord, scheme: &PartScheme, by_hand: &ByHand) -> Option<Points> {
    let examination = record.examination.as_ref()?;
    let supposed = match record.work {
        Work::Misnamed(_) => examination,
        _ => examination.if_mended.as_deref()?,
    };
    match supposed.status {
        Status::Graded => {
            Some(add_up(supposed, &mark_cases(supposed, scheme), scheme, by_hand).total)
        }
        Status::NotGraded => None,
        status => Some(without_a_run(status, scheme, by_hand).total),
    }
}

/// Without a program that ran, every case is skipped.
fn every_case<'a>(
    marked: &'a [MarkedCase],
    scheme: &'a PartScheme,
) -> impl Iterator<Item = (CaseResult, CaseReport)> + 'a {
    let labels = scheme.case_sets().flat_map(|set| {
        set.cases
            .iter()
            .zip(1..)
            .map(move |(label, number)| (set, label, number))
    });
    labels.enumerate().map(|(index, (set, label, number))| {
        let case = marked.get(index);
        let share = case.map_or(Points::zero(), |case| case.share.clone());
        let result = CaseResult {
            name: label.name.clone(),
            description: label.description.clone(),
            hidden: label.hidden,
            verdict: case.map_or(Verdict::Skipped, |case| case.outcome.verdict),
            score: (share * set.points_for(label)).rounded(),
            max_score: set.points_for(label).rounded(),
            extra: set.extra,
        };
        let detail = CaseReport {
            name: Explanation::quoting(
                Explanation::public(format!("{}-{number:02}", set.name)),
                label.name.clone(),
            ),
            origin: label.origin(),
            is_guarded: !scheme.draws_no_line,
            name_quotes_input: label.name_quotes_input,
            verdict: result.verdict,
            score: result.score,
            max_score: result.max_score,
            extra: set.extra,
            description: label.description.clone().map(Secret::new),
            reason: case.map_or_else(Explanation::default, |case| case.reason.clone()),
            exhibit: case.and_then(|case| case.outcome.exhibit.clone()),
        };
        (result, detail)
    })
}

/// The section on where to look says as much as a remark, unless the rubric has words of its own.
fn unlisted(examination: &Examination, scheme: &PartScheme) -> Vec<FindingName> {
    let remarks = examination
        .findings
        .iter()
        .filter(|it| it.category() == Category::Remark);
    let is_open = examination.located.is_open_to(Audience::Student);
    let unlisted = remarks.filter(|it| !is_open || !scheme.feedback.contains_key(it.name.as_str()));
    unlisted.map(|finding| finding.name.clone()).collect()
}

fn reworded(findings: &[Finding], scheme: &PartScheme) -> Vec<Finding> {
    let mut findings = findings.to_vec();
    for finding in &mut findings {
        if let Some(feedback) = scheme.feedback.get(finding.name.as_str()) {
            finding.advice = Explanation::public(feedback);
        }
    }
    findings
}

/// The first error of a failed build; or else the first wrong answer; or else the first slip.
fn example(examination: &Examination) -> Option<DiffExample> {
    let failed_build = examination.build.as_ref().filter(|build| !build.succeeded);
    let diagnostics = failed_build.iter().flat_map(|build| &build.diagnostics);
    if let Some(error) = diagnostics.min_by_key(|diagnostic| diagnostic.severity) {
        let place = match &error.location {
            Some(at) => format!("{}:{}: {}", at.file, at.line, error.message),
            None => error.message.clone(),
        };
        return Some(DiffExample {
            place: shorten(&escape(place), EXAMPLE_WIDTH),
            expected: None,
            actual: None,
        });
    }
    let failed = examination
        .cases
        .iter()
        .filter(|case| case.example.is_some());
    let example = failed
        .min_by_key(|case| !case.is_wrong())?
        .example
        .as_ref()?;
    Some(example.open(Clearance::STAFF).clone())
}
