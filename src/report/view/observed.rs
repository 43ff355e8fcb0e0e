//! When a program fails and what it did, as far as one reader may know.

use itertools::Itertools;
use serde_json::json;

use crate::model::*;
use crate::report::safe;
use crate::report::source::{Quote, SourceView};
use crate::report::style::{STRONG, paint};
use crate::report::text_page::{TextPage, pad, widest};

pub const HEADING: &str = "What your program did";
/// Longer code has its words on a line of their own.
const WIDEST_COLUMNS: usize = 56;
const LINES_AROUND: u32 = 4;

/// One section of a report, already cut and escaped.
#[derive(Debug)]
pub struct ObservedView {
    pub heading: String,
    pub fails_when: Option<String>,
    /// Says which input the lines are about.
    pub lead: Option<String>,
    pub lines: Vec<(Quote, String)>,
    /// For the page's script, as JSON.
    pub walk: Option<String>,
}

impl ObservedView {
    pub fn new(
        located: &Located,
        report: &Report,
        sources: &[SourceView],
        disclosure: Disclosure,
    ) -> Option<Self> {
        let fails_when = located.fails_when.as_ref().and_then(|when| {
            let when = when.open(disclosure.of_detail(Origin::Hidden)?);
            (!when.quotes_hidden || disclosure.of_quote(Origin::Hidden).is_some()).then_some(when)
        });
        let mut view = Self {
            heading: safe::name(&located.titled(HEADING)),
            fails_when: fails_when
                .map(|when| safe::prose(&format!("{} {}", when.claim(), when.evidence))),
            lead: None,
            lines: Vec::new(),
            walk: None,
        };
        if let Some(observation) = &located.observation {
            view.tell(observation, report, sources, disclosure);
        }
        (view.fails_when.is_some() || view.lead.is_some()).then_some(view)
    }

    fn tell(
        &mut self,
        observation: &Observation,
        report: &Report,
        sources: &[SourceView],
        disclosure: Disclosure,
    ) -> Option<()> {
        let (clearance, name) = match &observation.case {
            Some(name) => {
                let (place, case) = report.cases.iter().find_position(|it| it.is_named(name))?;
                let clearance = disclosure.of_case(place, case.origin)?;
                (
                    clearance,
                    format!("case {}", case.name.read(Some(clearance))),
                )
            }
            None => (
                disclosure.of_detail(Origin::Hidden)?,
                "the fresh input below".to_owned(),
            ),
        };
        let account = observation.account.open(clearance);
        self.lead = Some(safe::prose(&match &account.input {
            Some(input) => format!("On input {input}:"),
            None => format!("On {name}:"),
        }));
        let quote = |it: &ObservedLine| {
            let file = observation.files.get(it.file).cloned().unwrap_or_default();
            Quote::new(
                &Location {
                    file,
                    line: it.line,
                },
                sources,
            )
        };
        let lines = account.lines.iter();
        self.lines = lines
            .map(|it| (quote(it), safe::prose(&it.words)))
            .collect();
        self.walk = Some(walk_json(&account.walk, &observation.files, sources));
        Some(())
    }

    pub fn write(&self, sheet: &mut TextPage) {
        sheet.heading(paint(STRONG, &self.heading));
        for words in self.fails_when.iter().chain(&self.lead) {
            sheet.paragraph("  ", words);
        }
        let place = |quote: &Quote| format!("{}:{}", quote.file, quote.line);
        let places = widest(self.lines.iter().map(|(quote, _)| place(quote)));
        let leads = self.lines.iter().map(|(quote, _)| {
            let code = quote.found.as_ref().map_or("", |(_, code)| code);
            format!("    {}   {code}   ", pad(&place(quote), places))
        });
        let leads = leads.collect_vec();
        let width = widest(&leads);
        for (lead, (_, words)) in leads.iter().zip(&self.lines) {
            if width <= WIDEST_COLUMNS {
                sheet.paragraph(&pad(lead, width), words);
            } else {
                sheet.line(lead);
                sheet.paragraph(&" ".repeat(places + 9), words);
            }
        }
    }
}

/// It has only the lines of source that lie around a step.
fn walk_json(walk: &Walk, files: &[String], sources: &[SourceView]) -> String {
    let files = files.iter().enumerate().map(|(file, name)| {
        let name = safe::name(name);
        let places = walk
            .steps
            .iter()
            .map(|it| &it.place)
            .filter(|it| it.file == file);
        let visited = places.map(|it| it.line).unique().collect_vec();
        let lines = sources
            .iter()
            .filter(|it| it.name == name)
            .flat_map(|it| &it.lines);
        let near = lines.filter(|line| {
            visited
                .iter()
                .any(|it| it.abs_diff(line.number as u32) <= LINES_AROUND)
        });
        json!({ "name": name, "lines": near.map(|it| (it.number, &it.text)).collect_vec() })
    });
    json!({ "files": files.collect_vec(), "walk": walk }).to_string()
}
