//! check50's checks: those in YAML, and the lines of those in Python that only run and compare.

use itertools::Itertools;
use regex::regex;
use yaml_rust2::Yaml;

use super::autotest::literal;
use super::draft::{Course, Draft, Test};
use super::starter::{self, only_builds};
use crate::error::Result;

#[derive(Default)]
struct Step {
    run: String,
    stdin: Vec<String>,
    /// Regular expressions, found in this order.
    stdout: Vec<String>,
    exit: Option<String>,
}

pub fn read(course: &Course) -> Result<Option<Draft>> {
    let Some((text, documents)) = course.yaml(&[".cs50.yml", ".cs50.yaml"])? else {
        return Ok(None);
    };
    let mut draft = Draft::default();
    let checks = match documents
        .first()
        .and_then(|it| it["check50"]["checks"].as_hash())
    {
        Some(checks) => checks
            .iter()
            .map(|(name, steps)| (texts(name).concat(), in_yaml(steps)))
            .collect(),
        None => in_python(course, &mut draft)?,
    };
    let mut program = None;
    for (name, mut steps) in checks {
        steps.retain(|it| !only_builds(&it.run));
        if steps.is_empty() {
            draft.leave(format!("the check {name}, which runs no program"));
        }
        // Each check is worth the same, however many steps it has.
        let points = Some(60.0 / steps.len() as f64);
        for step in steps {
            program = program.or(starter::program_in(&step.run, course).map(String::from));
            draft.tests.push(Test {
                points,
                ..test(&name, step, course)
            });
        }
    }
    let required = regex!(r#"!require +["']?([^\s"']+\.c\w*)"#).captures_iter(&text);
    starter::sort_out(
        &mut draft,
        course,
        required.map(|it| it[1].to_owned()).unique().collect(),
        program.as_deref(),
    );
    Ok(Some(draft))
}

fn test(name: &str, step: Step, course: &Course) -> Test {
    let mut test = Test {
        is_public: true,
        ..Test::named(name)
    };
    test.run_by(&step.run, course);
    test.set(
        "in",
        step.stdin
            .iter()
            .map(|it| format!("{it}\n"))
            .collect::<String>(),
    );
    match &step.stdout[..] {
        [] => drop(test.compare.insert("stdout", false.into())),
        [text] if !regex!(r"(^|[^\\])[\[(|*+?^${]|\\\w").is_match(text) => {
            test.set("out", regex!(r"\\(.)").replace_all(text, "$1").into_owned());
            test.compare.insert("contains", true.into());
        }
        parts => test.expect_to_find(&parts.iter().map(|it| format!("(?:{it})")).join("(?s:.*)")),
    }
    if let Some(status) = step.exit.or(step.stdout.is_empty().then(|| "0".to_owned())) {
        test.expect_status(status);
    }
    test
}

fn texts(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::Array(all) => all.iter().flat_map(texts).collect(),
        Yaml::String(text) | Yaml::Real(text) => vec![text.clone()],
        Yaml::Integer(number) => vec![number.to_string()],
        _ => Vec::new(),
    }
}

fn in_yaml(steps: &Yaml) -> Vec<Step> {
    let steps = steps.as_vec().into_iter().flatten().map(|step| Step {
        run: texts(&step["run"]).concat(),
        stdin: texts(&step["stdin"]),
        stdout: Some(texts(&step["stdout"]).join("\n"))
            .iter()
            .filter(|it| !it.is_empty())
            .map(|it| regex::escape(it))
            .collect(),
        exit: texts(&step["exit"]).pop(),
    });
    steps.collect()
}

fn in_python(course: &Course, draft: &mut Draft) -> Result<Vec<(String, Vec<Step>)>> {
    let (_, text) = course.text(&["__init__.py"])?.unwrap_or_default();
    if text.contains("lcs50=True") {
        draft.set("build", "flags", vec!["-Wall", "-lcs50"]);
        let remark = "Programs are linked with CS50's library. Install it, or put cs50.c and cs50.h in \
                      `provided` and take -lcs50 out of `flags`.";
        draft.remarks.push(remark.to_owned());
    }
    let mut checks = Vec::new();
    for check in text.split("\n@check50.check").skip(1) {
        let name = regex!(r"def (\w+)")
            .captures(check)
            .map_or(String::new(), |it| it[1].to_owned());
        let lines = check
            .lines()
            .skip(2)
            .take_while(|it| it.is_empty() || it.starts_with(' '))
            .map(str::trim);
        let is_preparation = regex!(r#"^($|#|"""|check50\.(include|exists|c\.compile)\()"#);
        let steps = lines
            .filter(|it| !is_preparation.is_match(it))
            .map(|it| python_step(it, course));
        match steps.collect::<Option<Vec<_>>>() {
            Some(steps) => checks.push((name, steps)),
            None => draft.leave(format!(
                "the check {name}, whose Python does more than run and compare"
            )),
        }
    }
    Ok(checks)
}

fn python_step(line: &str, course: &Course) -> Option<Step> {
    let call = regex!(
        r#"^\.(run|stdin|stdout|exit)\((open\()?(r?"(?:[^"\\]|\\.)*"|[0-9]*)\)?(?:, *(?:r?"(?:[^"\\]|\\.)*"|\w+=\w+))*\)"#
    );
    let (mut rest, mut step) = (line.strip_prefix("check50")?, Step::default());
    while !rest.is_empty() {
        let found = call.captures(rest)?;
        let value = literal(&found[3]);
        match &found[1] {
            "run" => step.run = value,
            "stdin" => step.stdin.push(value),
            "exit" => step.exit = Some(value).filter(|it| !it.is_empty()),
            _ if found.get(2).is_some() => step.stdout.push(regex::escape(
                &String::from_utf8_lossy(&course.file(&value)?.bytes),
            )),
            _ if found[0].contains("regex=False") => step.stdout.push(regex::escape(&value)),
            _ => step.stdout.push(value),
        }
        rest = &rest[found[0].len()..];
    }
    Some(step)
}
