//! What one reader may see of one student's mark.

use askama::Template;

use super::case::{Cases, ExhibitView, Reveal};
use super::diff::Kind;
use super::safe::{self, Excerpt};
use super::source::{self, Quote, Source};
use crate::model::{Detail, MarkItem, Score, StudentResult};

const LOG_LINES: usize = 200;

/// A report, ready to be written. It copies only what its reader may see, already cut and escaped,
/// so no renderer can leak a hidden case or pass on a terminal escape.
#[derive(Debug, Template)]
#[template(path = "student.html", config = "src/report/askama.toml")]
pub struct View {
    pub(super) title: String,
    pub(super) student: String,
    pub(super) score: Option<Score>,
    pub(super) max_score: Score,
    pub(super) items: Vec<MarkItem>,
    pub(super) notes: Vec<String>,
    pub(super) findings: Vec<FindingView>,
    pub(super) cases: Cases,
    pub(super) log: Option<Excerpt>,
    pub(super) sources: Vec<Source>,
    /// Labelled facts that only the TA gets. A student's view has none.
    pub(super) for_ta: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub(super) struct FindingView {
    pub name: String,
    pub advice: String,
    pub quote: Option<Quote>,
}

impl View {
    pub fn for_student(detail: &Detail, reveal: Reveal) -> Self {
        let result = &detail.result;
        let sources = source::annotated(detail);
        let findings = detail.findings.iter().map(|finding| FindingView {
            name: safe::name(&finding.name),
            advice: safe::prose(&finding.advice),
            quote: finding
                .location
                .as_ref()
                .map(|location| Quote::new(location, &sources)),
        });
        let items = detail.items.iter().map(|item| MarkItem {
            label: safe::name(&item.label),
            reason: safe::prose(&item.reason),
            ..*item
        });
        let log = detail
            .build
            .as_ref()
            .map_or("", |build| build.log.trim_end());
        Self {
            title: safe::name(&detail.title),
            student: super::full_name(result),
            score: result.score,
            max_score: detail.max_score,
            items: items.collect(),
            notes: safe::paragraphs(&detail.notes),
            findings: findings.collect(),
            cases: Cases::new(detail, reveal),
            log: Excerpt::unless_empty("Compiler messages", log.as_bytes(), LOG_LINES),
            sources,
            for_ta: Vec::new(),
        }
    }

    pub fn for_ta(detail: &Detail) -> Self {
        Self {
            for_ta: facts_for_ta(&detail.result),
            ..Self::for_student(detail, Reveal::All)
        }
    }

    /// Plain text, with no terminal escapes.
    pub fn text(&self) -> String {
        super::text::report(self)
    }

    pub fn html(&self) -> String {
        super::render(self)
    }

    pub(super) fn has_lost_marks(&self) -> bool {
        self.score.is_some_and(|score| score < self.max_score)
    }

    pub(super) fn findings_heading(&self) -> &'static str {
        if self.has_lost_marks() {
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

fn facts_for_ta(result: &StudentResult) -> Vec<(&'static str, String)> {
    let mut facts = vec![("Status", super::in_words(result.status))];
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
