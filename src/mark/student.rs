//! One student's mark: what each part earns, then lateness, then the TA's word.

use std::borrow::Cow;
use std::collections::BTreeSet;

use jiff::Span;

use super::criteria::Evidence;
use super::entries::Entries;
use super::hand::ByHand;
use super::part::MarkedPart;
use super::scheme::Scheme;
use super::tally::Tally;
use super::{attempts, lateness, overrides};
use crate::model::*;
use crate::rubric::{LateRules, Override};

/// `earlier` is the student's result from the run before, which dates the overrides.
pub fn mark(
    record: &Record,
    scheme: &Scheme,
    entries: &Entries,
    earlier: Option<&StudentResult>,
) -> Marksheet {
    let record = &*counted_attempt(record, scheme, entries);
    let group = group_of(record, scheme).map(|group| group.to_string());
    let by_hand = ByHand::new(&entries.hand, &scheme.manual, &record.id, group.as_deref());
    let (mut sheet, mut tally) = earned(record, scheme, entries, &by_hand);
    by_hand.write_on(&mut sheet, earlier);
    let overrides = overrides_for(record, &sheet, entries);
    apply_overrides(&overrides, earlier, &mut sheet, &mut tally);
    by_hand.settle(&mut sheet.result);

    let is_set = overrides.iter().any(|entry| entry.score.is_some());
    if sheet.result.status == Status::NotGraded {
        let failures = record.parts.iter().filter_map(PartRecord::failure);
        sheet.result.attention.extend(failures.map(str::to_owned));
        sheet.notes.push(
            "This submission has no mark yet: a TA has to look at it. That is not a zero."
                .to_owned(),
        );
    } else if !is_set && by_hand.is_awaited(sheet.result.status) {
        by_hand.withhold(tally.total.rounded(), &mut sheet);
    } else {
        sheet.result.score = Some(tally.total.rounded());
    }
    let names_a_cause = sheet
        .findings
        .iter()
        .any(|found| found.category() != Category::Remark);
    if matches!(sheet.group, Some(Group::Output(_))) && names_a_cause {
        sheet.notes.push(
            "Some of your answers are wrong, for another reason than those named below. Look at \
             those answers first."
                .to_owned(),
        );
    }
    sheet.items = tally.items;
    sheet
}

/// The attempt that the mark and the report are for.
fn counted_attempt<'a>(record: &'a Record, scheme: &Scheme, entries: &Entries) -> Cow<'a, Record> {
    // Hand marks have no say, or marking one attempt could make another count.
    let none = ByHand::new(&entries.hand, &[], &record.id, None);
    attempts::best(record, scheme, |it| {
        earned(it, scheme, entries, &none).1.total
    })
}

/// What one attempt earns, after lateness.
fn earned(
    record: &Record,
    scheme: &Scheme,
    entries: &Entries,
    by_hand: &ByHand,
) -> (Marksheet, Tally) {
    let parts = mark_parts(record, scheme, by_hand);
    let mut tally = Tally::new(scheme.ceiling());
    for part in &parts {
        tally.total = tally.total + part.tally.total.clone();
        tally.items.extend_from_slice(&part.tally.items);
    }
    for criterion in &scheme.whole {
        criterion.apply(&Evidence::without_a_run(by_hand), &mut tally);
    }
    let mut sheet = gather(record, scheme, parts);
    let overrides = overrides_for(record, &sheet, entries);
    charge_lateness(record, &scheme.late, &overrides, &mut sheet, &mut tally);
    (sheet, tally)
}

fn overrides_for<'a>(
    record: &Record,
    sheet: &Marksheet,
    entries: &'a Entries,
) -> Vec<&'a Override> {
    let group = sheet.result.group.as_deref();
    let all = entries.overrides.entries.iter();
    all.filter(|it| it.applies_to(record, group)).collect()
}

fn mark_parts(record: &Record, scheme: &Scheme, by_hand: &ByHand) -> Vec<MarkedPart> {
    let mut names = BTreeSet::new();
    let mut sources = record.files().flat_map(|files| &files.sources);
    let names_repeat = !sources.all(|file| names.insert(&file.name));
    let parts = record
        .parts
        .iter()
        .zip(&scheme.parts)
        .map(|(part, scheme)| {
            let mut marked = MarkedPart::new(part, scheme, by_hand);
            if let Some(name) = &scheme.name {
                marked.label_with(name);
                if names_repeat {
                    marked.move_files_to(name);
                }
            }
            marked
        });
    parts.collect()
}

/// The parts as one marksheet, which has no score and no items yet.
fn gather(record: &Record, scheme: &Scheme, parts: Vec<MarkedPart>) -> Marksheet {
    let group = group_of(record, scheme);
    let result = StudentResult {
        id: record.id.clone(),
        name: record.name.clone(),
        team: record.team.clone(),
        status: status_of(record),
        score: None,
        late_days: 0,
        findings: Vec::new(),
        group: group.as_ref().map(Group::to_string),
        cases: Vec::new(),
        would_score: would_score(&parts),
        faults: parts.iter().flat_map(MarkedPart::faults).collect(),
        one_change: parts
            .iter()
            .filter_map(|part| part.located.one_change())
            .collect(),
        smallest_input: (parts.iter())
            .find_map(|part| Some(part.located.smallest.as_ref()?.text.clone())),
        parts: part_results(&parts, scheme),
        hand_marks: Vec::new(),
        score_so_far: None,
        files: record
            .files()
            .flat_map(|files| files.paths.clone())
            .collect(),
        source_digest: record.source_digest().map(|digest| digest.to_string()),
        lms: record.lms.clone(),
        attention: record.attention.clone(),
        settled: Vec::new(),
        overrides: Vec::new(),
        example: worst_example(&parts),
    };
    let team = record.team.iter();
    let shared = team.map(|team| format!("Your team, {team}, is graded as one."));
    let mut sheet = Marksheet {
        title: scheme.title.clone(),
        max_score: scheme.full_marks().rounded(),
        result,
        group,
        items: Vec::new(),
        comments: Vec::new(),
        notes: shared.chain(record.notes.clone()).collect(),
        findings: Vec::new(),
        located: Vec::new(),
        sources: Vec::new(),
        build: parts
            .iter()
            .filter_map(|part| part.build.clone())
            .reduce(join_builds),
        cases: Vec::new(),
    };
    for part in parts {
        sheet.result.cases.extend(part.results);
        sheet.cases.extend(part.cases);
        sheet.findings.extend(part.findings);
        sheet.located.push(part.located);
        sheet.sources.extend(part.sources);
    }
    for name in sheet.findings.iter().map(|found| found.name.to_string()) {
        if !sheet.result.findings.contains(&name) {
            sheet.result.findings.push(name);
        }
    }
    sheet
}

/// One part without a mark leaves the whole without one. Otherwise the part that got furthest
/// counts.
fn status_of(record: &Record) -> Status {
    let statuses = record.parts.iter().map(PartRecord::status);
    match statuses.clone().any(|status| status == Status::NotGraded) {
        true => Status::NotGraded,
        false => statuses.min().unwrap_or(Status::NoSubmission),
    }
}

fn group_of(record: &Record, scheme: &Scheme) -> Option<Group> {
    let status = status_of(record);
    if status == Status::NotGraded || status == Status::NoSubmission {
        return Some(Group::Status(status));
    }
    let mut failed = Vec::new();
    for (part, scheme) in record.parts.iter().zip(&scheme.parts) {
        let Some(name) = &scheme.name else {
            return Group::of(part);
        };
        failed.extend(Group::of(part).map(|group| (name.clone(), group)));
    }
    (!failed.is_empty()).then_some(Group::Parts(failed))
}

/// From the first part that has worse than a slip of format, if any has.
fn worst_example(parts: &[MarkedPart]) -> Option<Example> {
    let failed = parts.iter().filter(|part| part.example.is_some());
    let worst = failed.min_by_key(|part| {
        let mut verdicts = part.results.iter().map(|case| case.verdict);
        verdicts.all(|verdict| matches!(verdict, Verdict::Pass | Verdict::WrongFormat))
    });
    worst?.example.clone()
}

fn would_score(parts: &[MarkedPart]) -> Option<Score> {
    let supposed = parts
        .iter()
        .map(|part| part.would_score.as_ref().unwrap_or(&part.tally.total));
    let is_different = parts.iter().any(|part| part.would_score.is_some());
    is_different.then(|| supposed.cloned().sum::<Points>().rounded())
}

fn part_results(parts: &[MarkedPart], scheme: &Scheme) -> Vec<PartResult> {
    let results = parts
        .iter()
        .zip(&scheme.parts)
        .filter_map(|(part, scheme)| {
            Some(PartResult {
                name: scheme.name.clone()?,
                status: part.status,
                score: (part.status != Status::NotGraded).then(|| part.tally.total.rounded()),
                max_score: scheme.full_marks().rounded(),
            })
        });
    results.collect()
}

fn join_builds(mut first: Build, second: Build) -> Build {
    first.succeeded &= second.succeeded;
    first.log += &second.log;
    first.diagnostics.extend(second.diagnostics);
    first
}

fn charge_lateness(
    record: &Record,
    rules: &LateRules,
    overrides: &[&Override],
    sheet: &mut Marksheet,
    tally: &mut Tally,
) {
    let is_dealt_with = overrides
        .iter()
        .any(|entry| entry.group.is_none() && !entry.reason.is_empty());
    if record.handed_in == HandedIn::MarkedLate && !is_dealt_with {
        sheet.result.attention.push(
            "The download marks this as late but gives no time, so nothing was taken off."
                .to_owned(),
        );
    }
    let Some(deadline) = &rules.deadline else {
        return;
    };
    let extension = overrides
        .iter()
        .rev()
        .find_map(|entry| entry.extension_days);
    let deadline = deadline.saturating_add(Span::new().days(extension.unwrap_or(0)));
    let days = lateness::late_days(&record.handed_in, &deadline, rules.grace).unwrap_or(0);
    sheet.result.late_days = days;
    if days > 0 {
        let times = lateness::both_times(record.handed_in, &deadline);
        sheet.notes.extend(times);
    }
    let has_earned = match sheet.result.status {
        Status::Graded => true,
        Status::NotGraded => false,
        _ => !tally.total.is_zero(),
    };
    if let Some(penalty) = lateness::penalty(days, rules, &tally.total).filter(|_| has_earned) {
        tally.change("Lateness", &-penalty.cost, &penalty.reason);
    }
}

fn apply_overrides(
    entries: &[&Override],
    earlier: Option<&StudentResult>,
    sheet: &mut Marksheet,
    tally: &mut Tally,
) {
    let result = &mut sheet.result;
    if entries
        .iter()
        .any(|entry| supplies_mark(entry, result.status))
    {
        result.status = Status::Graded;
        result.group = None;
    }
    for entry in entries {
        if result.status != Status::NotGraded {
            overrides::apply(entry, tally);
        }
        sheet.notes.extend(overrides::notes(entry));
        let listed = overrides::listed(entry, result.source_digest.as_ref(), earlier);
        result.overrides.extend(listed);
    }
    for entry in &result.overrides {
        if entry.written_for != result.source_digest {
            result.attention.push(format!(
                "Has resubmitted since this override was written: {} ({})",
                entry.effect, entry.reason
            ));
        }
    }
}

/// Whether an override gives a mark to a student whose work gave none.
fn supplies_mark(entry: &Override, status: Status) -> bool {
    match status {
        Status::NotGraded => entry.score.is_some(),
        Status::NoSubmission => entry.score.is_some() || entry.adjust > Some(Points::zero()),
        Status::Graded | Status::CompileError | Status::MissingFile => false,
    }
}
