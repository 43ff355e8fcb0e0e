//! GitHub Classroom's `autograding.json`, in a starter repository.

use serde::Deserialize;

use super::draft::{Course, Draft, Test};
use super::starter::{self, only_builds};
use crate::error::{Error, Result};

#[derive(Deserialize)]
struct Autograding {
    tests: Vec<ClassroomTest>,
}

#[derive(Deserialize)]
struct ClassroomTest {
    name: String,
    run: String,
    setup: Option<String>,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<String>,
    points: Option<f64>,
}

pub fn read(course: &Course) -> Result<Option<Draft>> {
    let Some((path, text)) =
        course.text(&[".github/classroom/autograding.json", "autograding.json"])?
    else {
        return Ok(None);
    };
    let Autograding { tests } = serde_json::from_str(&text).map_err(|error| {
        Error::at_line(
            &path,
            &text,
            error.line(),
            &error.to_string(),
            "mend the JSON",
        )
    })?;
    let mut draft = Draft::default();
    let mut program = None;
    for given in &tests {
        let mut test = Test {
            points: given.points,
            is_public: true,
            ..Test::named(&given.name)
        };
        let mut setup = given.setup.as_deref().unwrap_or_default().trim();
        if ["apt", "pip", "sudo", "npm"]
            .iter()
            .any(|it| setup.contains(it))
        {
            draft.leave(format!(
                "`{setup}`, which installs something for {}",
                given.name
            ));
            setup = "";
        }
        let whole = match setup {
            "" => given.run.clone(),
            _ => format!("{{ {setup}\n}} > /dev/null && {}", given.run),
        };
        let input = given
            .input
            .as_deref()
            .unwrap_or_default()
            .replace("\r\n", "\n");
        let output = given
            .output
            .as_deref()
            .unwrap_or_default()
            .replace("\r\n", "\n");
        if output.is_empty() {
            let typed = shlex::try_quote(&input).unwrap_or_default();
            test.command = Some(if input.is_empty() {
                whole
            } else {
                format!("printf %s {typed} | {{ {whole}\n}}")
            });
            draft.tests.push(test);
            continue;
        }
        let (steps, last) = given.run.rsplit_once("&&").unwrap_or(("", &given.run));
        test.run_by(last.trim(), course);
        if test.parts.contains_key("run") || !only_builds(setup) || !only_builds(steps) {
            test.parts.clear();
            test.run_by(&whole, course);
            test.set("run", whole);
        } else {
            program = program.or(starter::program_in(last, course));
        }
        test.set(
            "in",
            if input.is_empty() {
                input
            } else {
                input + "\n"
            },
        );
        test.set("out", &*output);
        match given.comparison.as_deref() {
            Some("regex") => test.expect_to_find(&output),
            Some("exact") => drop(test.compare.insert("ignore", vec!["last-newline"].into())),
            _ => drop(test.compare.insert("contains", true.into())),
        }
        draft.tests.push(test);
    }
    starter::sort_out(&mut draft, course, Vec::new(), program);
    Ok(Some(draft))
}
