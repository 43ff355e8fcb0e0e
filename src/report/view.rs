//! What one reader may see of one student's mark.

mod located;
mod observed;

use askama::Template;
use itertools::Itertools;

use self::located::Section;
use self::observed::ObservedView;
use super::case::{Cases, ExhibitView};
use super::diff::RowKind;
use super::safe::{self, Excerpt};
use super::source::{self, Extent, Quote, SourceView};
use crate::model::{Audience, Category, Digest, MarkItem, Marksheet, Report, Reveal, Score};

const LOG_LINES: usize = 200;

/// A report, ready to be written. It copies only what its reader may see, already cut and escaped,
/// so no renderer can leak a hidden case or pass on a terminal escape.
#[derive(Debug, Template)]
#[template(path = "student.html", config = "src/report/askama.toml", blocks = ["findings", "cases"])]
pub struct ReportView {
    pub(super) title: String,
    pub(super) student: String,
    pub(super) score: Option<Score>,
    /// Stands for the mark where there is none.
    pub(super) no_mark: &'static str,
    pub(super) max_score: Score,
    pub(super) items: Vec<MarkItem>,
    pub(super) notes: Vec<String>,
    pub(super) comments: Vec<CommentView>,
    pub(super) findings: Vec<FindingView>,
    pub(super) located: Vec<Section>,
    pub(super) observed: Vec<ObservedView>,
    pub(super) cases: Cases,
    pub(super) log: Option<Excerpt>,
    pub(super) sources: Vec<SourceView>,
    /// Labelled facts that only the TA gets. A student's view has none.
    pub(super) for_ta: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub(super) struct FindingView {
    pub name: String,
    is_of_format: bool,
    pub advice: String,
    pub quote: Option<Quote>,
}

#[derive(Debug)]
pub(super) struct CommentView {
    pub text: String,
    pub quote: Option<Quote>,
}

impl ReportView {
    pub fn for_student(report: &Report, reveal: Reveal) -> Self {
        Self::new(report, reveal, Audience::Student)
    }

    fn new(report: &Report, reveal: Reveal, reader: Audience) -> Self {
        let disclosure = report.disclosure(reveal);
        let open = report.located.iter().filter(|it| it.is_open_to(reader));
        let suspects = open
            .clone()
            .flat_map(|located| &located.suspects)
            .collect_vec();
        let sources = source::annotated(report, &suspects, Extent::Report);
        let findings = report.findings.iter().map(|finding| FindingView {
            name: safe::name(finding.name.as_str()),
            is_of_format: finding.category() == Category::Format,
            advice: safe::prose(finding.advice.read(disclosure.of_quote(finding.origin))),
            quote: finding
                .location
                .as_ref()
                .map(|location| Quote::new(location, &sources)),
        });
        let comments = report.comments.iter().map(|comment| CommentView {
            text: safe::written(&comment.text),
            quote: (comment.location.as_ref()).map(|location| Quote::new(location, &sources)),
        });
        let items = report.items.iter().map(|item| MarkItem {
            label: safe::name(&item.label),
            reason: safe::prose(&item.reason),
            ..*item
        });
        let log = report
            .build
            .as_ref()
            .map_or("", |build| build.log.trim_end());
        Self {
            title: safe::name(&report.title),
            student: super::words::name_and_id(&report.name, &report.id),
            score: report.score,
            no_mark: if report.is_excused {
                "Excused"
            } else {
                "Not graded yet"
            },
            max_score: report.max_score,
            items: items.collect(),
            notes: safe::paragraphs(&report.notes),
            comments: comments.collect(),
            findings: findings.collect(),
            located: (report.located.iter())
                .flat_map(|located| Section::all_of(located, &sources, disclosure, reader))
                .collect(),
            observed: open
                .filter_map(|it| ObservedView::new(it, report, &sources, disclosure))
                .collect(),
            cases: Cases::new(report, disclosure),
            log: Excerpt::unless_empty("Compiler messages", log.as_bytes(), LOG_LINES),
            sources,
            for_ta: Vec::new(),
        }
    }

    pub fn for_ta(marksheet: &Marksheet) -> Self {
        Self {
            for_ta: facts_for_ta(marksheet),
            ..Self::new(&marksheet.report, Reveal::All, Audience::Staff)
        }
    }

    pub fn html(&self) -> String {
        super::page::render(self)
    }

    /// A part of the page, for the review page to show.
    pub fn findings_html(&self) -> String {
        super::page::render(&self.as_findings())
    }

    /// Likewise, with the compiler's messages.
    pub fn cases_html(&self) -> String {
        super::page::render(&self.as_cases())
    }

    /// Every line of every file, for the review page.
    pub fn all_files(report: &Report) -> Vec<SourceView> {
        let suspects = report.located.iter().flat_map(|it| &it.suspects);
        source::annotated(report, &suspects.collect_vec(), Extent::Whole)
    }

    /// Each with its heading.
    pub(super) fn walks(&self) -> Vec<(String, &str)> {
        let walks = self.observed.iter().filter_map(|it| {
            let heading = it.heading.replace(observed::HEADING, "Step through it");
            Some((heading, it.walk.as_deref()?))
        });
        walks.collect()
    }

    /// Lets only our script run. It hashes all of the student's text, so none of that can hold it.
    pub(super) fn nonce(&self) -> Digest {
        Digest::of(&format!("{self:?}"))
    }

    pub(super) fn has_lost_marks(&self) -> bool {
        self.score.is_some_and(|score| score < self.max_score)
    }

    /// Slips of format wait until a wrong value has been explained.
    pub(super) fn leads_with_findings(&self) -> bool {
        self.observed.is_empty() || !self.findings.iter().all(|it| it.is_of_format)
    }

    pub(super) fn findings_heading(&self) -> &'static str {
        if !self.leads_with_findings() {
            "Then the format"
        } else if self.has_lost_marks() {
            "What went wrong"
        } else {
            "Worth a look"
        }
    }
}

/// "9 of 10", or "-5" for an adjustment.
pub(super) fn item_marks(item: &MarkItem) -> String {
    match item.max_score {
        Some(most) => format!("{} of {most}", item.score),
        None if item.score > Score(0) => format!("+{}", item.score),
        None => item.score.to_string(),
    }
}

fn facts_for_ta(
    Marksheet {
        result,
        facts: more,
        ..
    }: &Marksheet,
) -> Vec<(&'static str, String)> {
    let mut facts = vec![("Status", super::words::in_words(result.status))];
    facts.extend(
        result
            .attention
            .iter()
            .map(|reason| ("Attention", reason.clone())),
    );
    facts.extend(
        result
            .would_score
            .map(|score| ("Would score", score.to_string())),
    );
    facts.extend(result.group.clone().map(|group| ("Group", group)));
    facts.extend(
        result
            .overrides
            .iter()
            .map(|word| ("Override", format!("{}: {}", word.effect, word.reason))),
    );
    facts.extend_from_slice(more);
    facts.extend((!result.files.is_empty()).then(|| ("Files", result.files.join(", "))));
    facts.extend(
        result
            .source_digest
            .clone()
            .map(|digest| ("Source digest", digest)),
    );
    facts
        .into_iter()
        .map(|(label, fact)| (label, safe::prose(&fact)))
        .collect()
}
