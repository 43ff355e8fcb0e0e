//! Where a program is wrong, as far as one reader may know.

use crate::model::{
    Audience, Clearance, Disclosure, Effect, Hints, Located, Mend, Origin, SmallestFailure, Suspect,
};
use crate::report::safe::{self, Excerpt};
use crate::report::source::{Quote, SourceView};
use crate::report::style::{STRONG, paint};
use crate::report::text_page::TextPage;

const LINES: usize = 12;
const DIFF_LINES: usize = 60;

/// One section of a report, already cut and escaped. It copies only what its reader may see.
#[derive(Debug)]
pub struct Section {
    pub heading: String,
    pub summary: Option<String>,
    pub pointers: Vec<Pointer>,
    pub excerpts: Vec<Excerpt>,
}

/// Some words, and the lines that they are about.
#[derive(Debug)]
pub struct Pointer {
    pub advice: String,
    pub lines: Vec<PointedLine>,
}

#[derive(Debug)]
pub struct PointedLine {
    pub quote: Quote,
    pub change: Option<String>,
}

impl Section {
    pub fn all_of(
        located: &Located,
        sources: &[SourceView],
        disclosure: Disclosure,
        reader: Audience,
    ) -> Vec<Self> {
        let is_staff = reader == Audience::Staff;
        let mut sections: Vec<_> = Self::errors(located, sources).into_iter().collect();
        if located.is_open_to(reader) {
            sections.extend(Self::suspects(located, sources, disclosure, is_staff));
            let smallest = located
                .smallest
                .as_ref()
                .zip(disclosure.of_quote(located.origin))
                .filter(|_| disclosure.of_detail(Origin::Hidden).is_some());
            sections.extend(smallest.map(|(failure, it)| Self::smallest(failure.open(it))));
        }
        for section in &mut sections {
            section.heading = safe::name(&located.titled(&section.heading));
        }
        sections
    }

    fn errors(located: &Located, sources: &[SourceView]) -> Option<Self> {
        let pointers = located.errors.iter().map(|error| Pointer {
            advice: safe::prose(&error.words),
            lines: (error.location.iter())
                .map(|location| PointedLine {
                    quote: Quote::new(location, sources),
                    change: None,
                })
                .collect(),
        });
        (!located.errors.is_empty()).then(|| Self {
            heading: "Why it does not compile".to_owned(),
            summary: (located.errors.len() > 1).then(|| {
                "Mend the first error first: the others may only follow from it.".to_owned()
            }),
            pointers: pointers.collect(),
            excerpts: Vec::new(),
        })
    }

    fn suspects(
        located: &Located,
        sources: &[SourceView],
        disclosure: Disclosure,
        is_staff: bool,
    ) -> Option<Self> {
        let mend = located.mend.as_ref();
        let shows_change = !is_staff
            && located.hints == Hints::Change
            && mend.is_some_and(|mend| !mend.quotes_hidden);
        let clearance = disclosure.of_detail(located.origin);
        let alike = located
            .suspects
            .chunk_by(|first, second| first.advice == second.advice);
        let pointers: Vec<_> = alike
            .map(|alike| pointer(alike, sources, clearance.filter(|_| shows_change)))
            .collect();
        let diff = mend.filter(|_| is_staff || (shows_change && pointers.is_empty()));
        let excerpts: Vec<_> = diff
            .zip(clearance)
            .map(|(mend, it)| Excerpt::new("The change", mend.diff.open(it).as_bytes(), DIFF_LINES))
            .into_iter()
            .collect();
        (!pointers.is_empty() || !excerpts.is_empty()).then(|| Self {
            heading: "Where to look".to_owned(),
            summary: mend.map(|it| summary(it, located.part.is_some())),
            pointers,
            excerpts,
        })
    }

    fn smallest(failure: &SmallestFailure) -> Self {
        let input = &failure.input;
        let mut excerpts: Vec<_> =
            Excerpt::unless_empty("arguments", input.args.join(" ").as_bytes(), 1)
                .into_iter()
                .collect();
        excerpts.extend(Excerpt::unless_empty("input", &input.stdin, LINES));
        excerpts.extend(
            input
                .files
                .iter()
                .map(|file| Excerpt::new(&file.name, &file.bytes, LINES)),
        );
        if failure.expected != failure.actual {
            excerpts.push(Excerpt::new("expected", &failure.expected, LINES));
            excerpts.push(Excerpt::new("you wrote", &failure.actual, LINES));
        }
        for file in &failure.files {
            let [expected, actual] =
                ["expected", "you wrote"].map(|side| format!("{side} in {}", file.name));
            excerpts.push(Excerpt::new(&expected, &file.expected, LINES));
            excerpts.push(Excerpt::new(&actual, &file.actual, LINES));
        }
        Self {
            heading: "The smallest input that we found it to fail on".to_owned(),
            summary: (!failure.ending.is_exit())
                .then(|| format!("Your program {}.", failure.ending)),
            pointers: Vec::new(),
            excerpts,
        }
    }

    /// `write_excerpt` is the report's own, so that the columns agree.
    pub fn write(
        &self,
        sheet: &mut TextPage,
        write_excerpt: impl Fn(&mut TextPage, &Excerpt, usize),
    ) {
        sheet.heading(paint(STRONG, &self.heading));
        if let Some(summary) = &self.summary {
            sheet.paragraph("  ", summary);
        }
        for pointer in &self.pointers {
            sheet.paragraph("  - ", &pointer.advice);
            for PointedLine { quote, change } in &pointer.lines {
                let place = format!("{}:{}", quote.file, quote.line);
                let code = quote.found.as_ref().map_or("", |(_, code)| code);
                sheet.line(format!("    {place}   {code}"));
                if let Some(change) = change {
                    sheet.line(format!(
                        "    {:>1$}   {change}",
                        "try",
                        place.chars().count()
                    ));
                }
            }
        }
        for excerpt in &self.excerpts {
            write_excerpt(sheet, excerpt, DIFF_LINES);
        }
    }
}

/// Suspects with the same advice share one pointer.
fn pointer(suspects: &[Suspect], sources: &[SourceView], for_change: Option<Clearance>) -> Pointer {
    let advice = match suspects {
        [only] => only.advice.clone(),
        _ => suspects[0]
            .advice
            .replace("this line", "each of these lines"),
    };
    let lines = suspects.iter().map(|suspect| PointedLine {
        quote: Quote::new(&suspect.location, sources),
        change: suspect
            .change
            .as_ref()
            .zip(for_change)
            .map(|(line, it)| line.open(it))
            .map(|line| match line.is_empty() {
                true => "(without this line)".to_owned(),
                false => safe::line(line.as_bytes()),
            }),
    });
    Pointer {
        advice: safe::prose(&advice),
        lines: lines.collect(),
    }
}

fn summary(mend: &Mend, is_part: bool) -> String {
    let changes = match mend.changes {
        1 => "one small change",
        2 => "two small changes",
        _ => "three small changes",
    };
    let effect = match mend.effect {
        Effect::PassesEveryCase => "passing every case",
        Effect::GetsEveryValue => "getting every value right",
        Effect::Compiles => "compiling, warnings aside",
    };
    match is_part {
        true => format!(
            "This part is {changes} from {}.",
            effect.replace("every case", "all of its cases")
        ),
        false => format!("Your program is {changes} from {effect}."),
    }
}
