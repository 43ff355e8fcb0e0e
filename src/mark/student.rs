//! One student's mark: what the parts earn, then overrides for a group, then lateness, and then
//! overrides for the student or their team.

use std::borrow::Cow;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::attempts::{self, Earnings};
use super::changes::Present;
use super::criteria::Evidence;
use super::entries::Entries;
use super::hand::ByHand;
use super::late_work::charge_lateness;
use super::overrides::Overrides;
use super::part::MarkedPart;
use super::scheme::Scheme;
use super::tally::Tally;
use super::{credits, failings, notices, sent};
use crate::model::*;

const NO_MARK: &str =
    "This submission has no mark yet: a TA has to look at it. That is not a zero.";
const FILES_AWAITED: &str = "The choice of files has yet to be graded. `labgrade regrade` does that, from the download; if that has moved, give it with --submissions.";
const OTHER_REASON: &str = "Some of your answers have wrong values. Mend those before the format.";

pub fn mark(record: &Record, scheme: &Scheme, entries: &Entries) -> Marksheet {
    let worse_attempt =
        attempts::worse_than_earlier(record, scheme, |it| earns(it, scheme, entries));
    let record = &*counted_attempt(record, scheme, entries);
    let group = group_of(record, scheme).map(|group| group.to_string());
    let by_hand = ByHand::new(&entries.hand, &scheme.manual, &record.id, group.as_deref());
    let mut overrides = Overrides::of(entries, record, group.as_deref());

    let (mut sheet, mut tally) = earned(record, scheme, &by_hand, entries);
    let now = Present {
        id: &record.id,
        source: sheet.result.source_digest.clone(),
        uploads: record.uploads.as_ref(),
        group: group.as_deref(),
        team: entries.hand.team_of(&record.id),
    };
    by_hand.write_on(&now, &mut sheet);
    overrides.apply(|it| it.group.is_some(), &mut sheet.result, &mut tally);
    charge_lateness(
        record,
        &scheme.late,
        &overrides,
        entries,
        &mut sheet,
        &mut tally,
    );
    overrides.apply(|it| it.group.is_none(), &mut sheet.result, &mut tally);
    sheet
        .report
        .notes
        .extend(overrides.write_on(&now, sheet.report.max_score, &mut sheet.result));
    sheet
        .disputes
        .extend(overrides.disputes.iter().copied().cloned());
    sheet
        .result
        .notices
        .extend(sheet.disputes.iter().map(Dispute::notice));

    if overrides.excuses() && overrides.disputes.is_empty() {
        (sheet.result.status, sheet.report.is_excused) = (Status::Excused, true);
        tally.items.clear();
    } else if entries.awaiting_files.contains(&record.id) {
        sheet.result.status = Status::NotGraded;
        sheet
            .result
            .notices
            .push(NoticeKind::NotGraded.notice(FILES_AWAITED));
        sheet.report.notes.push(NO_MARK.to_owned());
    } else if sheet.result.status == Status::NotGraded || !overrides.disputes.is_empty() {
        sheet.result.status = Status::NotGraded;
        let failures = record.parts.iter().filter_map(PartRecord::failure);
        sheet
            .result
            .notices
            .extend(failures.map(|why| NoticeKind::NotGraded.notice(why)));
        sheet.report.notes.push(NO_MARK.to_owned());
    } else if !overrides.sets_score() && by_hand.is_awaited(sheet.result.status) {
        by_hand.withhold(tally.total.rounded(), &mut sheet);
    } else {
        sheet.result.score = Some(tally.total.rounded());
    }
    let about_work = notices::about_work(record, &sheet);
    sheet.result.notices.extend(about_work.chain(worse_attempt));
    let strays = entries.strays.iter().filter(|(id, _)| *id == record.id);
    sheet
        .result
        .notices
        .extend(strays.map(|(_, notice)| notice.clone()));
    if sheet
        .result
        .cases
        .iter()
        .any(|it| it.verdict != Verdict::Skipped && it.score < it.max_score)
    {
        sheet
            .result
            .notices
            .extend(credits::unknown_cases(scheme, entries));
    }
    sheet.report.notes.extend(
        entries
            .credits
            .iter()
            .filter_map(|it| Some(format!("From the TA: {}", it.says.comment.as_ref()?))),
    );
    sheet.result.items = tally
        .items
        .iter()
        .map(|it| (it.label.clone(), it.score))
        .collect();
    (sheet.report.score, sheet.report.items) = (sheet.result.score, tally.items);
    if let Some((export, sent)) = entries.sent.get(&record.id) {
        sent::compare_with(export, sent, &mut sheet);
    }
    by_hand.settle(&now, &mut sheet.result);
    notices::sort_out(&mut sheet.result, scheme, &overrides);
    let mut findings = sheet.report.findings.iter();
    if matches!(sheet.group, Some(Group::Output(_)))
        && findings.any(|it| it.category() == Category::Format)
    {
        sheet.report.notes.push(OTHER_REASON.to_owned());
    }
    sheet
}

/// The one answer to which work counts: for the mark, the report and the search for copies.
pub fn counted_attempt<'a>(
    record: &'a Record,
    scheme: &Scheme,
    entries: &Entries,
) -> Cow<'a, Record> {
    attempts::counted(record, scheme, |it| earns(it, scheme, entries))
}

/// What one attempt earns after lateness.
fn earns(attempt: &Record, scheme: &Scheme, entries: &Entries) -> Earnings {
    // Hand marks have no say, or marking one attempt could make another count.
    let none = ByHand::new(&entries.hand, &[], &attempt.id, None);
    let (mut sheet, mut tally) = earned(attempt, scheme, &none, entries);
    charge_lateness(
        attempt,
        &scheme.late,
        &Overrides::of(entries, attempt, None),
        entries,
        &mut sheet,
        &mut tally,
    );
    Earnings {
        points: tally.total,
        is_late: sheet.result.late_days > 0,
    }
}

/// What the parts of one attempt earn together.
fn earned(
    record: &Record,
    scheme: &Scheme,
    by_hand: &ByHand,
    entries: &Entries,
) -> (Marksheet, Tally) {
    let parts = mark_parts(record, scheme, by_hand, entries);
    let mut tally = Tally::new(scheme.ceiling());
    for part in &parts {
        tally.total = tally.total + part.tally.total.clone();
        tally.items.extend_from_slice(&part.tally.items);
    }
    for criterion in &scheme.whole {
        criterion.apply(&Evidence::without_a_run(by_hand), &mut tally);
    }
    (gather(record, scheme, parts), tally)
}

fn mark_parts(
    record: &Record,
    scheme: &Scheme,
    by_hand: &ByHand,
    entries: &Entries,
) -> Vec<MarkedPart> {
    let mut names = BTreeSet::new();
    let mut sources = record.files().flat_map(|files| &files.sources);
    let names_repeat = !sources.all(|file| names.insert(&file.name));
    let parts = record
        .parts
        .iter()
        .zip(&scheme.parts)
        .map(|(part, scheme)| {
            let mut marked = MarkedPart::new(part, scheme, by_hand, &entries.credits);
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
    let findings = parts.iter().flat_map(|part| &part.findings);
    let result = StudentResult {
        id: record.id.clone(),
        name: record.name.clone(),
        team: record.team.clone(),
        status: status_of(record),
        findings: findings
            .clone()
            .map(|it| it.name.to_string())
            .unique()
            .collect(),
        group: group.as_ref().map(Group::to_string),
        cases: parts.iter().flat_map(|part| part.results.clone()).collect(),
        would_score: would_score(&parts),
        faults: parts.iter().flat_map(MarkedPart::faults).collect(),
        one_change: parts
            .iter()
            .filter_map(|part| part.located.one_change())
            .collect(),
        smallest_input: (parts.iter()).find_map(|part| {
            Some(
                part.located
                    .smallest
                    .as_ref()?
                    .open(Clearance::STAFF)
                    .text
                    .clone(),
            )
        }),
        observed: parts.iter().find_map(|part| part.located.observed()),
        fails_when: parts.iter().find_map(|part| {
            let when = part.located.fails_when.as_ref()?.open(Clearance::STAFF);
            Some(part.located.titled(&when.claim()))
        }),
        failings: failings::of(record, scheme),
        parts: part_results(&parts, scheme),
        files: record
            .files()
            .flat_map(|files| files.paths.clone())
            .collect(),
        source_digest: record.source_digest().map(|digest| digest.to_string()),
        lms: record.lms.clone(),
        times: (record.handed_in, record.extended_to),
        notices: record.attention.clone(),
        example: worst_example(&parts),
        ..StudentResult::default()
    };
    let team = record.team.iter();
    let shared = team.map(|team| format!("Your team, {team}, is graded as one."));
    // A general finding's advice may have been made more exact for this student.
    let meanings = findings.map(|it| {
        (
            it.name.to_string(),
            it.cause()
                .map_or(it.advice.read(None), |cause| cause.advice())
                .to_owned(),
        )
    });
    let meanings = meanings.collect();
    let mut report = Report {
        title: scheme.title.clone(),
        id: record.id.clone(),
        name: record.name.clone(),
        max_score: scheme.full_marks().rounded(),
        notes: shared.chain(record.notes.clone()).collect(),
        ..Report::default()
    };
    report
        .other_files
        .extend(record.other_files.iter().filter_map(|it| it.text.clone()));
    for part in parts {
        if let Some(build) = part.build {
            report.build.get_or_insert_with(Build::success).join(build);
        }
        report.cases.extend(part.cases);
        report.findings.extend(
            part.findings
                .into_iter()
                .filter(|it| !part.unlisted.contains(&it.name)),
        );
        report.located.push(part.located);
        report.sources.extend(part.sources);
    }
    // A comment finds its file by name.
    for file in &mut report.other_files {
        if report.sources.iter().any(|source| source.name == file.name) {
            file.name += " (not graded)";
        }
    }
    Marksheet {
        result,
        group,
        disputes: Vec::new(),
        facts: facts(record),
        meanings,
        report,
    }
}

/// How the work was examined, where that was not the usual way.
fn facts(record: &Record) -> Vec<(&'static str, String)> {
    let mut facts = Vec::new();
    for examination in record.parts.iter().filter_map(PartRecord::marked) {
        facts.extend(examination.cases.iter().filter_map(|case| {
            Some((
                "Retry",
                format!(
                    "{} was marked on a run {}.",
                    case.label.name,
                    case.retry?.in_words()
                ),
            ))
        }));
        let why = examination.located.not_searched.iter();
        facts.extend(why.map(|why| ("No search for the line", why.open(Clearance::STAFF).clone())));
        let why = examination.located.not_recorded.iter();
        facts.extend(why.map(|why| ("No recorded run", why.open(Clearance::STAFF).clone())));
    }
    facts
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
fn worst_example(parts: &[MarkedPart]) -> Option<DiffExample> {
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
