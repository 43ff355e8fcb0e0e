//! A line that a marker wrote at, kept so that it is found again in a resubmission.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::evidence::{Location, NamedFile};
use crate::text::{decode, shorten};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CodeLine {
    pub file: String,
    /// Counted from 1.
    pub number: u32,
    pub code: String,
    /// Release 0.2 kept none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surroundings: Option<Surroundings>,
}

/// What tells one `return 0;` from another.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Surroundings {
    /// The last line up to it that is not indented, such as its function's first.
    within: String,
    /// The last line before it that is not empty.
    above: String,
    /// Its place among the lines of its file with the same code and `within`, and their number.
    twin: (usize, usize),
}

impl CodeLine {
    pub fn at(file: &NamedFile, number: u32) -> Option<Self> {
        let text = decode(&file.bytes)?.text;
        let code = code_of(text.lines().nth((number as usize).checked_sub(1)?)?);
        let mut alike = lines_with(&code, file).into_iter();
        alike.find(|line| line.number == number)
    }

    /// `None` if it is gone, or if another line could as well be it.
    pub fn locate<'a>(&self, files: impl Iterator<Item = &'a NamedFile>) -> Option<Location> {
        let files = files.collect_vec();
        // A misnamed file gets the right name once it is accepted.
        let is_renamed = files.iter().all(|file| file.name != self.file);
        let files = files.iter().filter(|it| is_renamed || it.name == self.file);
        let alike = files
            .flat_map(|it| lines_with(&self.code, it))
            .collect_vec();
        let only = |test: &dyn Fn(&Surroundings) -> bool| {
            let fitting = alike.iter();
            let fitting = fitting.filter(|it| it.surroundings.as_ref().is_some_and(test));
            fitting.exactly_one().ok()
        };
        let found = match &self.surroundings {
            None => (alike.iter().find(|it| it.number == self.number)).or(only(&|_| true)),
            Some(then) => only(&|now| now == then)
                .or_else(|| only(&|now| now.within == then.within && now.twin == then.twin))
                .or_else(|| only(&|now| now.within == then.within && now.above == then.above))
                .or_else(|| only(&|now| now.above == then.above && says_something(&now.above))),
        };
        found.map(|line| Location {
            file: line.file.clone(),
            line: line.number,
        })
    }
}

fn code_of(text: &str) -> String {
    shorten(text.trim(), 200)
}

fn says_something(code: &str) -> bool {
    code.contains(char::is_alphanumeric)
}

fn lines_with(code: &str, file: &NamedFile) -> Vec<CodeLine> {
    let text = decode(&file.bytes).map_or(String::new(), |it| it.text);
    let (mut within, mut above, mut found) = ("", "", Vec::new());
    for (line, number) in text.lines().zip(1..) {
        if line.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            within = line;
        }
        if code_of(line) == code {
            found.push((number, code_of(within), code_of(above)));
        }
        if !line.trim().is_empty() {
            above = line;
        }
    }
    let counts = found.iter().counts_by(|(_, within, _)| within.clone());
    let mut passed = std::collections::HashMap::<_, usize>::new();
    let lines = found.into_iter().map(|(number, within, above)| {
        let place = passed.entry(within.clone()).or_default();
        *place += 1;
        CodeLine {
            file: file.name.clone(),
            number,
            code: code.to_owned(),
            surroundings: Some(Surroundings {
                twin: (*place, counts[&within]),
                within,
                above,
            }),
        }
    });
    lines.collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    fn file(name: &str, text: &str) -> NamedFile {
        NamedFile {
            name: name.to_owned(),
            bytes: text.into(),
        }
    }

    #[test]
    fn a_line_is_not_taken_for_its_twin() {
        let (f, main) = (
            "int f() {\n  g();\n  return 0;\n}\n",
            "int main() {\n  return 0;\n}\n",
        );
        let line = CodeLine::at(&file("Sum.c", &format!("{f}{main}")), 3).unwrap();
        let place = |text: String| Some(line.locate([file("sum.c", &text)].iter())?.line);
        assert_eq!(place(format!("\n{main}{f}")), Some(7));
        assert_eq!(
            place(format!("{}{main}", f.replace("f()", "f(void)"))),
            Some(3)
        );
        assert_eq!(place(format!("\n{main}")), None);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn in_unchanged_work_every_line_is_where_it_was(lines in prop::collection::vec(" ?[ab}]?", 1..12)) {
            let files = [file("a.c", &(lines.join("\n") + "\n"))];
            for number in 1..=lines.len() as u32 {
                let found = CodeLine::at(&files[0], number).unwrap().locate(files.iter());
                prop_assert_eq!(found.map(|it| it.line), Some(number));
            }
        }
    }
}
