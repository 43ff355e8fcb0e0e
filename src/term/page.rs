//! A term's totals as a table, a page and a few lines for the terminal.

use std::path::Path;

use askama::Template;
use itertools::Itertools;

use super::totals::{Standing, Total, Weighting, missed_lately, slipping};
use crate::model::{Points, Score};
use crate::report::gradebook::{text_cell, to_csv};
use crate::report::page::render;
use crate::report::safe;
use crate::report::text_page::TextPage;
use crate::report::words::name_and_id;
use crate::text::{plural, some_of};

const BINS: usize = 10;
const MOST_NAMES: usize = 20;

#[derive(Template)]
#[template(path = "term.html", config = "src/report/askama.toml")]
pub struct Term {
    pub title: String,
    pub labs: Vec<Weighting>,
    /// The labs' places, by deadline.
    pub order: Vec<usize>,
    pub students: Vec<Student>,
    pub warnings: Vec<String>,
}

pub struct Student {
    pub id: String,
    pub name: String,
    /// One for each lab.
    pub marks: Vec<Standing>,
    pub slip_days: u32,
    pub total: Total,
}

/// One lab's marks, as shares of its full marks.
struct Plot {
    counts: [usize; BINS],
    median: Option<Score>,
    absent: usize,
}

impl Standing {
    fn cell(&self) -> String {
        match self {
            Self::Marked(score) => score.to_string(),
            Self::HandedNothingIn => "0".to_owned(),
            Self::Excused => "EX".to_owned(),
            Self::Unknown(_) => String::new(),
        }
    }
}

impl Student {
    fn called(&self) -> String {
        name_and_id(&self.name, &self.id)
    }

    fn total_cell(&self) -> String {
        self.total.points.map_or(String::new(), |it| it.to_string())
    }
}

impl Plot {
    /// As a percentage of the tallest bar.
    fn height(&self, count: usize) -> usize {
        100 * count / self.counts.into_iter().max().unwrap_or(0).max(1)
    }
}

impl Term {
    pub fn page(&self) -> String {
        render(self)
    }

    pub fn csv(&self) -> Vec<u8> {
        let labs = self.labs.iter().map(|lab| text_cell(&lab.name));
        let header = ["id".to_owned()]
            .into_iter()
            .chain(labs)
            .chain(["slip_days_used", "total", "name", "note"].map(String::from));
        let rows = self.students.iter().map(|student| {
            let marks = student.marks.iter().map(Standing::cell);
            let rest = [
                student.slip_days.to_string(),
                student.total_cell(),
                text_cell(&student.name),
                text_cell(&self.note(student)),
            ];
            [text_cell(&student.id)]
                .into_iter()
                .chain(marks)
                .chain(rest)
                .collect()
        });
        to_csv(
            csv::QuoteStyle::Necessary,
            [header.collect()].into_iter().chain(rows),
        )
    }

    pub fn summary(&self, out: &Path) -> String {
        let mut page = TextPage::default();
        let (students, labs) = (
            plural(self.students.len(), "student"),
            plural(self.labs.len(), "lab"),
        );
        page.line(format!(
            "{}: {students} in {labs}, out of {}",
            safe::name(&self.title),
            self.out_of()
        ));
        for (title, list) in self.lists().iter().filter(|(_, list)| !list.is_empty()) {
            let names = list.iter().map(|(student, _)| safe::name(&student.id));
            page.paragraph(&format!("  {title}: "), &some_of(names, MOST_NAMES));
        }
        for warning in &self.warnings {
            page.paragraph("warning: ", &safe::prose(warning));
        }
        let out = safe::prose(&out.to_string_lossy());
        page.line(format!(
            "The totals are in {out}/totals.csv. {out}/index.html says why each student is listed."
        ));
        page.finish()
    }

    fn out_of(&self) -> Points {
        self.labs.iter().map(|it| it.weight.clone()).sum()
    }

    fn why_incomplete(&self, student: &Student) -> Option<String> {
        let mut unknown =
            student
                .marks
                .iter()
                .zip(&self.labs)
                .filter_map(|(mark, lab)| match mark {
                    Standing::Unknown(why) => Some(format!("{}: {why}", lab.name)),
                    _ => None,
                });
        Some(unknown.join(". ")).filter(|it| !it.is_empty())
    }

    fn note(&self, student: &Student) -> String {
        let mut dropped = student
            .total
            .dropped
            .iter()
            .map(|&lab| &self.labs[lab].name)
            .peekable();
        match self.why_incomplete(student) {
            Some(why) => format!("incomplete ({why})"),
            None if student.total.points.is_none() => "excused from every lab".to_owned(),
            None if dropped.peek().is_some() => format!("dropped {}", dropped.join(" and ")),
            None => String::new(),
        }
    }

    /// Those whom the TA should look at, each with the reason.
    fn lists(&self) -> [(&'static str, Vec<(&Student, String)>); 3] {
        let (mut incomplete, mut stopped, mut falling) = (Vec::new(), Vec::new(), Vec::new());
        for student in &self.students {
            incomplete.extend(self.why_incomplete(student).map(|why| (student, why)));
            let in_order = self
                .order
                .iter()
                .map(|&lab| (&student.marks[lab], &self.labs[lab]));
            let shares = in_order
                .clone()
                .filter_map(|(mark, lab)| mark.share(lab))
                .collect_vec();
            match missed_lately(&in_order.map(|(mark, _)| mark).collect_vec()) {
                0 => falling.extend(slipping(&shares).map(|(mean, last)| {
                    (
                        student,
                        format!("{last}% in their last lab, after {mean}% on average"),
                    )
                })),
                1 => stopped.push((student, "nothing for their last lab".to_owned())),
                missed => stopped.push((student, format!("nothing for their last {missed} labs"))),
            }
        }
        [
            ("Incomplete totals", incomplete),
            ("Stopped handing in", stopped),
            ("Falling marks", falling),
        ]
    }

    fn plot(&self, lab: usize) -> Plot {
        let marks = self.students.iter().map(|it| &it.marks[lab]);
        let scores = marks.clone().filter_map(|mark| match mark {
            Standing::Marked(score) => Some(*score),
            _ => None,
        });
        let scores = scores.sorted().collect_vec();
        let mut counts = [0; BINS];
        for score in &scores {
            counts
                [((score.0 * BINS as i64 / self.labs[lab].full_marks.0) as usize).min(BINS - 1)] +=
                1;
        }
        let middle = |last: usize| {
            (Points::from(Score(scores[last / 2].0 + scores[scores.len() / 2].0))
                / Points::whole(2))
            .rounded()
        };
        Plot {
            counts,
            median: scores.len().checked_sub(1).map(middle),
            absent: marks.filter(|it| **it == Standing::HandedNothingIn).count(),
        }
    }
}
