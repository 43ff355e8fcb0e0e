//! A student's report as text, with the colours of a terminal.

use std::fmt::Display;

use super::case::{Cases, ExhibitView, Heading, RunView};
use super::diff::{Diff, DiffRow, RowKind};
use super::safe::Excerpt;
use super::source::Quote;
use super::style::{BAD, GOOD, STRONG, paint};
use super::text_page::{TextPage, pad, widest};
use super::view::{ReportView, item_marks};

const LOG_LINES: usize = 30;
const INPUT_LINES: usize = 20;
const STDERR_LINES: usize = 10;
/// How many differing lines are written for a case, unless it is more of the same.
const DIFFERENCES: usize = 3;
/// The margin that holds "line 3" or the name of an input.
const MARGIN: usize = 12;
const EXPECTED: &str = "expected ";
const YOU_WROTE: &str = "you wrote";
const CORRECT: &str = "correct   ";

impl ReportView {
    /// Plain text, with no terminal escapes.
    pub fn text(&self) -> String {
        anstream::adapter::strip_str(&self.coloured()).collect()
    }

    /// Print it through `anstream`.
    pub fn coloured(&self) -> String {
        report(self)
    }
}

fn report(view: &ReportView) -> String {
    let mut sheet = TextPage::default();
    sheet.line(paint(STRONG, format!("{}: {}", view.title, view.student)));
    let mark = match view.score {
        Some(score) => format!("Mark: {score} of {}", view.max_score),
        None => view.no_mark.to_owned(),
    };
    sheet.line(paint(STRONG, mark));
    for note in &view.notes {
        sheet.paragraph("  ", note);
    }
    write_comments(&mut sheet, view);
    if view.leads_with_findings() {
        write_findings(&mut sheet, view);
    }
    for section in &view.located {
        section.write(&mut sheet, write_excerpt);
    }
    for section in &view.observed {
        section.write(&mut sheet);
    }
    if !view.leads_with_findings() {
        write_findings(&mut sheet, view);
    }
    write_items(&mut sheet, view);
    write_cases(&mut sheet, &view.cases);
    if let Some(log) = &view.log {
        write_heading(&mut sheet, &log.label);
        for line in log.lines.iter().take(LOG_LINES).chain(&log.note(LOG_LINES)) {
            sheet.line(format!("  {line}"));
        }
    }
    if !view.for_ta.is_empty() {
        write_heading(&mut sheet, "For the TA only");
        let width = widest(view.for_ta.iter().map(|(label, _)| label));
        for (label, fact) in &view.for_ta {
            sheet.paragraph(&format!("  {label:width$}   "), fact);
        }
    }
    sheet.finish()
}

fn write_heading(sheet: &mut TextPage, text: impl Display) {
    sheet.heading(paint(STRONG, text));
}

fn write_comments(sheet: &mut TextPage, view: &ReportView) {
    if !view.comments.is_empty() {
        write_heading(sheet, "From the TA");
    }
    for comment in &view.comments {
        sheet.paragraph("  - ", &comment.text);
        write_quote(sheet, comment.quote.as_ref());
    }
}

fn write_quote(sheet: &mut TextPage, quote: Option<&Quote>) {
    if let Some(quote) = quote {
        let code = quote.found.as_ref().map_or("", |(_, code)| code);
        sheet.line(format!("    {}:{}   {code}", quote.file, quote.line));
    }
}

fn write_findings(sheet: &mut TextPage, view: &ReportView) {
    if !view.findings.is_empty() {
        write_heading(sheet, view.findings_heading());
    }
    for finding in &view.findings {
        sheet.paragraph("  - ", &format!("{} [{}]", finding.advice, finding.name));
        write_quote(sheet, finding.quote.as_ref());
    }
}

fn write_items(sheet: &mut TextPage, view: &ReportView) {
    if !view.items.is_empty() {
        write_heading(sheet, "Marks");
    }
    let labels = widest(view.items.iter().map(|item| &item.label));
    let marks = widest(view.items.iter().map(item_marks));
    for item in &view.items {
        sheet.paragraph(
            &format!(
                "  {}   {:>marks$}   ",
                pad(&item.label, labels),
                item_marks(item)
            ),
            &item.reason,
        );
    }
}

fn write_cases(sheet: &mut TextPage, cases: &Cases) {
    let mut seen = AlreadySaid::default();
    let (written, listed) = cases.for_text();
    let mut reason = "";
    for case in written {
        let (heading, is_brief) = (&case.heading, case.is_more_of_the_same);
        write_heading(
            sheet,
            format!(
                "{}   {}   {}",
                heading.name,
                heading.verdict_in_words(),
                heading.marks()
            ),
        );
        if std::mem::replace(&mut reason, &case.reason) != case.reason {
            sheet.paragraph("  ", reason);
        }
        match &case.exhibit {
            ExhibitView::Run(run) => {
                write_run(
                    sheet,
                    &heading.name,
                    run,
                    if is_brief { 1 } else { DIFFERENCES },
                    &mut seen,
                );
            }
            ExhibitView::Game(replay) => {
                replay.write(sheet, is_brief);
                if let Some(stderr) = replay.stderr.as_ref().filter(|_| !is_brief) {
                    write_excerpt(sheet, stderr, STDERR_LINES);
                }
            }
        }
    }
    if !listed.is_empty() {
        write_heading(
            sheet,
            if cases.shown.is_empty() {
                "Cases"
            } else {
                "Other cases"
            },
        );
    }
    let width =
        |column: fn(&Heading) -> String| widest(listed.iter().map(|case| column(&case.heading)));
    let (names, verdicts, marks) = (
        width(|heading| heading.name.clone()),
        width(Heading::verdict_in_words),
        width(Heading::marks),
    );
    for case in &listed {
        let (name, verdict) = (
            pad(&case.heading.name, names),
            case.heading.verdict_in_words(),
        );
        sheet.paragraph(
            &format!(
                "  {name}   {verdict:verdicts$}   {:>marks$}   ",
                case.heading.marks()
            ),
            case.reason(),
        );
    }
    if !cases.passed.is_empty() {
        write_heading(sheet, "Passed");
        sheet.paragraph("  ", &cases.passed_in_words());
    }
}

/// What earlier cases have already said.
#[derive(Default)]
struct AlreadySaid<'a> {
    rows: Vec<(&'a str, &'a DiffRow)>,
    hints: Vec<&'a String>,
}

fn write_run<'a>(
    sheet: &mut TextPage,
    case: &'a str,
    run: &'a RunView,
    differences: usize,
    seen: &mut AlreadySaid<'a>,
) {
    for input in &run.inputs {
        write_excerpt(sheet, input, INPUT_LINES);
    }
    let is_input_cut = run
        .inputs
        .iter()
        .any(|input| input.note(INPUT_LINES).is_some());
    for output in &run.outputs {
        if let Some(place) = &output.place {
            sheet.line(format!("  {place}:"));
        }
        let row = &output.diff.rows[output.diff.focus];
        // One wrong digit for another, on lines that are otherwise unlike, is no repeat.
        let is_repeat = |first: &DiffRow| row.repeats(first) && !row.is_about_numbers();
        match seen
            .rows
            .iter()
            .find(|(_, first)| row.kind == RowKind::Changed && is_repeat(first))
        {
            Some((first, _)) => write_labelled(
                sheet,
                &line_label(row),
                &format!("the same difference as in {first}"),
            ),
            None => {
                seen.rows.push((case, row));
                write_diff(sheet, &output.diff, differences, is_input_cut);
            }
        }
    }
    if let Some(stderr) = &run.stderr {
        write_excerpt(sheet, stderr, STDERR_LINES);
    }
    for hint in &run.hints {
        if !seen.hints.contains(&hint) {
            seen.hints.push(hint);
            sheet.paragraph("  ", hint);
        }
    }
}

fn write_diff(sheet: &mut TextPage, diff: &Diff, differences: usize, is_input_cut: bool) {
    let (before, rest) = diff.rows.split_at(diff.focus);
    let mut chosen: Vec<&DiffRow> = Vec::new();
    for row in rest.iter().filter(|row| row.kind != RowKind::Same) {
        if chosen.len() < differences && !chosen.iter().any(|earlier| row.repeats(earlier)) {
            chosen.push(row);
        }
    }
    // A slip above the focus costs less, but it costs.
    let slip = before
        .iter()
        .find(|row| row.kind != RowKind::Same && !chosen.iter().any(|other| row.repeats(other)));
    if let Some(row) = slip.filter(|_| differences > 1) {
        write_row(sheet, row);
    }
    // The lines before say how far the program got, and which part of a long input it was at.
    if is_input_cut || rest[0].kind != RowKind::Changed {
        let correct = before
            .iter()
            .rev()
            .take_while(|row| row.kind == RowKind::Same)
            .take(differences)
            .count();
        for row in &before[before.len() - correct..] {
            write_labelled(
                sheet,
                &line_label(row),
                &format!("{CORRECT}{}", row.actual.text()),
            );
        }
    }
    for row in chosen {
        write_row(sheet, row);
    }
    sheet.paragraph("  ", diff.extent.as_deref().unwrap_or_default());
}

fn write_row(sheet: &mut TextPage, row: &DiffRow) {
    write_labelled(
        sheet,
        &line_label(row),
        &(paint(GOOD, EXPECTED) + " " + &row.expected.text()),
    );
    write_labelled(
        sheet,
        "",
        &(paint(BAD, YOU_WROTE) + " " + &row.actual.text()),
    );
    let indent = |columns: usize| " ".repeat(YOU_WROTE.len() + 1 + columns);
    if let Some(caret) = row.caret {
        write_labelled(sheet, "", &(indent(caret) + &paint(BAD.bold(), "^")));
    }
    if !row.notes.is_empty() {
        write_labelled(
            sheet,
            "",
            &format!("{}({})", indent(0), row.notes.join("; ")),
        );
    }
}

fn write_excerpt(sheet: &mut TextPage, excerpt: &Excerpt, most: usize) {
    let mut label = excerpt.label.as_str();
    if widest([label]) > MARGIN - 3 {
        sheet.line(format!("  {}", std::mem::take(&mut label)));
    }
    if excerpt.lines.is_empty() {
        write_labelled(sheet, label, "(empty)");
    }
    for line in excerpt.lines.iter().take(most).chain(&excerpt.note(most)) {
        write_labelled(sheet, std::mem::take(&mut label), line);
    }
}

fn line_label(row: &DiffRow) -> String {
    format!("line {}", row.number())
}

/// A label that is too long for the margin pushes into the indent, so that the columns hold.
fn write_labelled(sheet: &mut TextPage, label: &str, text: &str) {
    let indent = " ".repeat((MARGIN - 1).saturating_sub(widest([label])).min(2));
    sheet.line(format!(
        "{}{text}",
        pad(&format!("{indent}{label} "), MARGIN)
    ));
}
