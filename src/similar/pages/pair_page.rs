//! One pair's page. It needs no other file, so that it can be printed or passed on.

use askama::Template;

use super::survey::Survey;
use crate::report::page::render;
use crate::report::safe;
use crate::similar::model::{AuthorPair, LineSource, Names, OddityKind, PairEvidence};
use crate::text::{plural, some_of};

/// Passages take these many colours in turn.
const COLOURS: usize = 5;
/// The most lines shown of one student's program.
const MOST_LINES: usize = 5000;
const MOST_CASES: usize = 5;

#[derive(Template)]
#[template(path = "pair.html", config = "src/report/askama.toml")]
struct PairPage<'a> {
    survey: &'a Survey<'a>,
    pair: &'a AuthorPair,
    evidence: &'a PairEvidence,
    names: Names,
}

/// Lines in a row that have one source.
struct Stretch {
    source: LineSource,
    /// Whether its passage starts here, so that links lead to it.
    is_start: bool,
    /// Each with its number in the file.
    lines: Vec<(usize, String)>,
}

struct SideColumn {
    /// `a` or `b`, which the anchors begin with.
    key: char,
    other_key: char,
    name: String,
    files: Vec<(String, Vec<Stretch>)>,
    /// How many lines are not shown.
    cut: usize,
}

impl Survey<'_> {
    pub fn pair_page(&self, pair: &AuthorPair, evidence: &PairEvidence, names: Names) -> String {
        render(&PairPage {
            survey: self,
            pair,
            evidence,
            names,
        })
    }
}

impl PairPage<'_> {
    fn name(&self, side: usize) -> String {
        let author = self.pair.authors[side];
        let letter = ['A', 'B'][side];
        match self.names {
            Names::Shown => self.survey.name(author),
            Names::Hidden if self.survey.authors[author].earlier.is_some() => {
                format!("Student {letter}, of an earlier class")
            }
            Names::Hidden => format!("Student {letter}"),
        }
    }

    fn columns(&self) -> [SideColumn; 2] {
        [self.column(0, ['a', 'b']), self.column(1, ['b', 'a'])]
    }

    fn column(&self, side: usize, [key, other_key]: [char; 2]) -> SideColumn {
        let mut files = Vec::new();
        let mut place = 0;
        for file in &self.evidence.sides[side] {
            let mut stretches = Vec::new();
            let mut numbers = 1..;
            let shown = &file.lines[..file.lines.len().min(MOST_LINES.saturating_sub(place))];
            for run in shown.chunk_by(|a, b| a.source == b.source) {
                let source = run[0].source;
                let first = place + numbers.start - 1;
                let texts = run.iter().map(|line| safe::line(line.text.as_bytes()));
                stretches.push(Stretch {
                    source,
                    is_start: matches!(source, LineSource::Passage(number)
                        if self.evidence.passages[number].lines[side].start == first),
                    lines: texts
                        .zip(&mut numbers)
                        .map(|(text, number)| (number, text))
                        .collect(),
                });
            }
            place += file.lines.len();
            files.push((safe::name(&file.name), stretches));
        }
        SideColumn {
            key,
            other_key,
            name: self.name(side),
            files,
            cut: place.saturating_sub(MOST_LINES),
        }
    }

    /// "lines 3 to 20", with the file's name if there are several.
    fn place(&self, side: usize, passage: usize) -> String {
        let lines = &self.evidence.passages[passage].lines[side];
        let [(first_file, first), (last_file, last)] =
            [lines.start, lines.end - 1].map(|line| self.locate(side, line));
        if first_file != last_file {
            format!("{first_file}line {first} to {last_file}line {last}")
        } else if first == last {
            format!("{first_file}line {first}")
        } else {
            format!("{first_file}lines {first} to {last}")
        }
    }

    /// What to say of the file that a line is in, and its number there.
    fn locate(&self, side: usize, mut line: usize) -> (String, usize) {
        let files = &self.evidence.sides[side];
        for file in files.iter().filter(|_| files.len() > 1) {
            if line < file.lines.len() {
                return (format!("{}, ", safe::name(&file.name)), line + 1);
            }
            line -= file.lines.len();
        }
        (String::new(), line + 1)
    }

    fn others(&self, count: usize) -> String {
        match count {
            0 => "nobody else".to_owned(),
            _ => plural(count, "other student"),
        }
    }

    fn cases(&self, cases: &[String]) -> String {
        some_of(cases.iter().map(|case| safe::name(case)), MOST_CASES)
    }
}
