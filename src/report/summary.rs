//! The class at a glance, for the terminal.

use std::collections::BTreeMap;

use super::class::{ClassStatistics, Cohort, IN_VIEW, worst_verdict};
use super::safe;
use super::style::{BAD, CAUTION, FAINT, GOOD, STRONG, paint};
use super::text_page::{TextPage, pad, widest};
use super::words::{full_name, in_words};
use crate::model::{BY_OUTPUT, PublishedMarks, Results, Score, Status, StudentResult, Verdict};
use crate::text::{plural, some_of};

/// Up to this size, a class is listed student by student.
const SMALL_CLASS: usize = 40;
const CHANGES: usize = 50;

/// Has colours, so print it through `anstream`.
pub fn summary(results: &Results, previous: Option<&PublishedMarks>) -> String {
    let class = ClassStatistics::new(results);
    let mut sheet = TextPage::default();
    if results.students.len() <= SMALL_CLASS {
        write_students(&mut sheet, results);
    }
    write_figures(&mut sheet, &class);

    // A group of one says no more than that student's line above.
    let mut groups = class.groups();
    groups.retain(|group| results.students.len() > SMALL_CLASS || group.students.len() > 1);
    let names = widest(
        groups
            .iter()
            .take(IN_VIEW)
            .map(|group| safe::name(group.key)),
    );
    write_list(
        &mut sheet,
        "Failed in the same way",
        &groups,
        IN_VIEW,
        |group| {
            (
                format!(
                    "{:>4}  {}   ",
                    group.students.len(),
                    pad(&safe::name(group.key), names)
                ),
                ids(group, 4),
            )
        },
    );
    write_list(
        &mut sheet,
        "Needs your attention",
        &class.attention(),
        IN_VIEW,
        |cohort| {
            (
                format!("{}: ", paint(CAUTION, ids(cohort, 3))),
                cohort.key.clone(),
            )
        },
    );
    write_list(
        &mut sheet,
        "Identical sources (marks are not affected)",
        &class.identical_sources(),
        IN_VIEW,
        |cohort| (String::new(), ids_and_teams(cohort)),
    );
    write_list(
        &mut sheet,
        "Ignored in the download",
        &results.intake.ignored,
        IN_VIEW,
        |entry| {
            (
                String::new(),
                format!(
                    "{}: {}",
                    safe::name(&entry.path),
                    safe::prose(&entry.reason)
                ),
            )
        },
    );
    if let Some(previous) = previous {
        write_changes(&mut sheet, previous, results);
    }
    write_moved(&mut sheet, results);
    sheet.gap();
    for warning in &results.warnings {
        sheet.paragraph(&paint(CAUTION.bold(), "warning: "), &safe::prose(warning));
    }
    format!("{}\n", sheet.finish().trim_end())
}

fn write_students(sheet: &mut TextPage, results: &Results) {
    let names = widest(results.students.iter().map(full_name));
    for student in &results.students {
        let style = match student.score {
            Some(score) if score >= results.max_score => GOOD,
            Some(score) if score > Score(0) => anstyle::Style::new(),
            Some(_) => BAD,
            None => CAUTION,
        };
        let mark = paint(
            style,
            format!(
                "{:>6}",
                student
                    .score
                    .map_or("-".to_owned(), |score| score.to_string())
            ),
        );
        sheet.line(format!(
            "  {}  {mark}   {}",
            pad(&full_name(student), names),
            remarks(student, results.max_score)
        ));
    }
}

/// In a few words, what a student's mark comes from.
pub fn remarks(student: &StudentResult, max_score: Score) -> String {
    let mut remarks: Vec<_> = status_remark(student).into_iter().collect();
    let parts = student
        .parts
        .iter()
        .filter(|_| student.status == Status::Graded);
    let unrun = parts.filter(|part| part.status != Status::Graded);
    let unrun =
        unrun.map(|part| format!("{} in {}", in_words(part.status), safe::name(&part.name)));
    let unrun: Vec<_> = unrun.collect();
    // A wrong answer that no finding explains matters more than the slips that they do.
    let is_unexplained = (student.group.as_ref())
        .is_some_and(|group| student.findings.is_empty() || group.contains(BY_OUTPUT));
    if remarks.is_empty() && is_unexplained {
        let verdict = worst_verdict(student).filter(|&it| it != Verdict::Skipped);
        remarks.extend(verdict.map(in_words));
    }
    remarks.extend(unrun);
    remarks.extend(student.findings.iter().map(|finding| safe::name(finding)));
    remarks.extend(
        student
            .would_score
            .map(|score| format!("would score {score}")),
    );
    remarks.extend(
        (student.late_days > 0)
            .then(|| format!("{} late", plural(student.late_days as usize, "day"))),
    );
    remarks.extend((!student.overrides.is_empty()).then(|| "override".to_owned()));
    if remarks.is_empty() && student.score.is_some_and(|score| score < max_score) {
        let mut by_hand = student.hand_marks.iter();
        remarks.push(
            match by_hand.any(|mark| mark.score < Some(mark.max_score)) {
                true => "marked by hand".to_owned(),
                false => "compiler warnings".to_owned(),
            },
        );
    }
    remarks.extend(hand_remark(student));
    remarks.extend(student.held.iter().map(|kind| format!("held for {kind}")));
    remarks.join(", ")
}

/// While a hand mark is awaited, only the group tells that a program did not run.
fn status_remark(student: &StudentResult) -> Option<String> {
    let is_awaited = student.score_so_far.is_some();
    let mut failures = [Status::CompileError, Status::MissingFile].into_iter();
    let status = match is_awaited {
        true => failures.find(|status| student.group == Some(status.to_string()))?,
        false => student.status,
    };
    (status != Status::Graded).then(|| in_words(status))
}

fn hand_remark(student: &StudentResult) -> Option<String> {
    let so_far = student.score_so_far?;
    let unmarked = student.hand_marks.iter().filter(|it| it.score.is_none());
    let names: Vec<_> = unmarked.map(|it| safe::name(&it.name)).collect();
    Some(format!(
        "{so_far} so far, with {} to mark",
        names.join(" and ")
    ))
}

fn write_figures(sheet: &mut TextPage, class: &ClassStatistics<'_>) {
    let results = class.results;
    let shard = results.shard.map_or(String::new(), |shard| {
        format!(", part {} of {}", shard.part, shard.of)
    });
    let students = plural(results.students.len(), "student");
    sheet.heading(paint(
        STRONG,
        format!("{}{shard}: {students}", safe::name(&results.title)),
    ));
    sheet.paragraph("  ", &class.statuses());
    if let Some((mean, median)) = class.mean().zip(class.median()) {
        let (most, full) = (results.max_score, class.full_marks());
        sheet.line(format!(
            "  mean {mean} and median {median} of {most}; {full} with full marks"
        ));
    }
    let layout = results.intake.layout.to_string();
    sheet.paragraph("  layout: ", &safe::prose(&layout));
}

fn write_changes(sheet: &mut TextPage, previous: &PublishedMarks, results: &Results) {
    let mut marks = BTreeMap::<&str, [Option<String>; 2]>::new();
    for (id, mark) in previous {
        marks.entry(id).or_default()[0] = Some(match mark.score {
            Some(score) => score.to_string(),
            None if mark.is_excused => "excused".to_owned(),
            None => "not graded".to_owned(),
        });
    }
    for student in &results.students {
        marks.entry(&student.id).or_default()[1] = Some(student.mark_in_words());
    }
    let changes: Vec<_> = marks
        .into_iter()
        .filter(|(_, [before, after])| before != after)
        .collect();
    if changes.is_empty() {
        sheet.heading("No mark has changed since the last run.");
    }
    let ids = widest(changes.iter().take(CHANGES).map(|(id, _)| safe::name(id)));
    let show = |mark: &Option<String>| mark.clone().unwrap_or("not in the class".to_owned());
    write_list(
        sheet,
        "Marks changed since the last run",
        &changes,
        CHANGES,
        |(id, [before, after])| {
            (
                format!("{}   ", pad(&safe::name(id), ids)),
                format!("{} -> {}", show(before), show(after)),
            )
        },
    );
}

pub fn moved(results: &Results) -> String {
    let mut page = TextPage::default();
    write_moved(&mut page, results);
    page.finish()
}

/// Every one of them, since each has to be told.
fn write_moved(sheet: &mut TextPage, results: &Results) {
    let moved: Vec<_> = results
        .students
        .iter()
        .filter_map(|it| Some((it, it.moved.as_ref()?)))
        .collect();
    let ids = widest(moved.iter().map(|(it, _)| safe::name(&it.id)));
    write_list(
        sheet,
        "Marks changed since they went out",
        &moved,
        usize::MAX,
        |(student, moved)| {
            let from = moved.from.map_or("excused".to_owned(), |it| it.to_string());
            (
                format!("{}   ", pad(&safe::name(&student.id), ids)),
                format!(
                    "{from} -> {}: {}",
                    student.mark_in_words(),
                    safe::prose(&moved.why)
                ),
            )
        },
    );
}

/// `entry` gives an entry's lead, and the text that is wrapped after it.
fn write_list<T>(
    sheet: &mut TextPage,
    title: &str,
    entries: &[T],
    most: usize,
    entry: impl Fn(&T) -> (String, String),
) {
    if !entries.is_empty() {
        sheet.heading(paint(STRONG, title));
    }
    for (lead, text) in entries.iter().take(most).map(entry) {
        sheet.paragraph(&format!("  {lead}"), &text);
    }
    if entries.len() > most {
        sheet.line(paint(FAINT, format!("  and {} more", entries.len() - most)));
    }
}

fn ids<K>(cohort: &Cohort<'_, K>, most: usize) -> String {
    some_of(
        cohort
            .students
            .iter()
            .map(|student| safe::name(&student.id)),
        most,
    )
}

fn ids_and_teams(cohort: &Cohort) -> String {
    let ids = cohort.students.iter().map(|student| match &student.team {
        Some(team) => format!("{} [{}]", safe::name(&student.id), safe::name(team)),
        None => safe::name(&student.id),
    });
    some_of(ids, 8)
}

/// The marks that differ from those that were last published.
pub fn changes(previous: &PublishedMarks, results: &Results) -> String {
    let mut page = TextPage::default();
    write_changes(&mut page, previous, results);
    page.finish()
}
