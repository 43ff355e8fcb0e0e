//! The cases of Moodle's Virtual Programming Lab.

use itertools::Itertools;
use regex::{escape, regex};

use super::draft::{Course, Draft, Test};
use super::starter;
use crate::error::Result;

pub fn read(course: &Course) -> Result<Option<Draft>> {
    let Some((_, text)) = course.text(&["vpl_evaluate.cases"])? else {
        return Ok(None);
    };
    let mut draft = Draft::default();
    let statements = statements(&text);
    let mut reductions = Vec::new();
    for case in statements.chunk_by(|_, next| next.0 != "case") {
        let values = |key: &'static str| {
            case.iter()
                .filter(move |it| it.0 == key)
                .map(|it| it.1.as_str())
        };
        let mut test = Test::named(values("case").next().unwrap_or("case").trim());
        test.set(
            "in",
            values("input")
                .map(|it| format!("{it}\n"))
                .collect::<String>(),
        );
        let ways = values("output").map(expression).join("|");
        test.set("out", &*ways);
        test.compare.insert(
            if ways.is_empty() { "stdout" } else { "regex" },
            (!ways.is_empty()).into(),
        );
        for (key, value) in case {
            let number = value.trim().trim_end_matches('%').trim().parse::<f64>();
            match (key.as_str(), number) {
                ("case" | "input" | "output", _) => {}
                ("program arguments", _) => test.set("args", value.trim()),
                ("fail message", _) => test.set("desc", value.trim()),
                ("expected exit code", Ok(status)) => test.expect_status(status),
                ("grade reduction", Ok(points)) => test.points = Some(points),
                _ => draft.leave(format!("`{key}` in {}", test.name)),
            }
        }
        if ways.is_empty() && !test.parts.contains_key("status")
            || values("program to run").next().is_some()
        {
            draft.leave(format!(
                "the case {}, which expects nothing of the student's program",
                test.name
            ));
            continue;
        }
        reductions.extend(test.points);
        draft.tests.push(test);
    }
    if !reductions.is_empty() {
        draft.remarks.push(
            "Each `grade reduction` is now its case's weight, so none takes more than its share."
                .to_owned(),
        );
    }
    starter::sort_out(&mut draft, course, Vec::new(), None);
    Ok(Some(draft))
}

/// Each key in small letters, with its value, which may go on over further lines.
fn statements(text: &str) -> Vec<(String, String)> {
    let key = regex!(
        r"(?i)^\s*(case|input|output|grade\s*reduction|fail\s*message|program\s*(?:to\s*run|arguments)|expected\s*exit\s*code|time\s*limit|variation|multiline\s*end)\s*= ?(.*)$"
    );
    let mut statements: Vec<(String, String)> = Vec::new();
    for line in text.lines() {
        match (key.captures(line), statements.last_mut()) {
            (Some(found), _) => statements.push((
                found[1].to_lowercase().split_whitespace().join(" "),
                found[2].to_owned(),
            )),
            (None, Some((key, value))) if key == "input" || key == "output" => {
                *value += &format!("\n{line}")
            }
            _ => {}
        }
    }
    statements
}

/// VPL tells from the look of an expected output how to compare it.
fn expression(output: &str) -> String {
    let output = output.trim();
    if let Some(found) = regex!(r"(?s)^/(.*)/([im]*)$").captures(output) {
        let flags = if found[2].contains('i') { "i" } else { "" };
        return format!("(?s:.*)(?s{flags}:{})(?s:.*)", &found[1]);
    }
    let (before, output) = output
        .strip_prefix('*')
        .map_or(("", output), |rest| ("(?s:.*)", rest.trim_start()));
    if let Some(exact) = output.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
        return format!("{before}{}\\n?", escape(exact).replace('\n', "\\n"));
    }
    let words = output.split_whitespace().collect_vec();
    if words
        .iter()
        .all(|it| regex!(r"^-?[0-9]+(\.[0-9]+)?$").is_match(it))
    {
        let numbers = words.iter().map(|it| match it.contains('.') {
            true => format!(
                "{}\\.?0*",
                escape(it.trim_end_matches('0').trim_end_matches('.'))
            ),
            false => escape(it),
        });
        let gap = "(?:[^0-9]*[^0-9-])";
        let start = if before.is_empty() {
            gap
        } else {
            "(?s:.*[^0-9.-])"
        };
        return format!("{start}?{}[^0-9]*", numbers.format(gap));
    }
    let words = regex!(r"\w+").find_iter(output).map(|it| it.as_str());
    format!("(?si:.*\\b{}\\W*)", words.format("\\W+"))
}
