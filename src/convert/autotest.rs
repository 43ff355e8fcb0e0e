//! The `tests.txt` of UNSW's autotest.

use std::collections::BTreeMap;

use itertools::Itertools;
use regex::{escape, regex};

use super::draft::{Course, Draft, Test};
use super::starter;
use crate::error::Result;

/// A parameter's words, and whether they were a list.
type Parameters = BTreeMap<String, (Vec<String>, bool)>;

const CARRIED: &str = "files program arguments stdin expected_stdout expected_stderr command description ignore_case \
                       ignore_whitespace ignore_blank_lines ignore_trailing_whitespace ignore_characters \
                       compare_only_characters";

pub fn read(course: &Course) -> Result<Option<Draft>> {
    let Some((_, text)) = course.text(&["tests.txt"])? else {
        return Ok(None);
    };
    let (global, tests) = parse(&text);
    let mut draft = Draft::default();
    for (label, parameters) in &tests {
        for key in parameters
            .keys()
            .filter(|key| !CARRIED.split_whitespace().contains(&key.as_str()))
        {
            draft.leave(format!("`{key}` in {label}"));
        }
        draft.tests.push(test(label, parameters, course));
    }
    let wanted = global.get("files").map_or(Vec::new(), |it| {
        it.0.iter()
            .flat_map(|it| it.split_whitespace())
            .map(String::from)
            .collect()
    });
    starter::sort_out(&mut draft, course, wanted, None);
    Ok((!tests.is_empty()).then_some(draft))
}

/// A line without a label sets parameters for the tests below it.
fn parse(text: &str) -> (Parameters, Vec<(String, Parameters)>) {
    let token = regex!(
        r#"(?s)#[^\n]*|\n|[=\[\],]|r?(?:""".*?"""|\x27\x27\x27.*?\x27\x27\x27|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|[^\s=\[\],#"']+"#
    );
    let mut tokens = token
        .find_iter(text)
        .map(|it| it.as_str())
        .filter(|it| !it.starts_with('#'))
        .peekable();
    let (mut global, mut tests) = (Parameters::new(), Vec::<(String, Parameters)>::new());
    let mut current = None;
    while let Some(word) = tokens.next() {
        if word == "\n" {
            current = None;
        } else if tokens.next_if_eq(&"=").is_none() {
            current = tests.iter().position(|it| it.0 == word).or_else(|| {
                tests.push((word.to_owned(), global.clone()));
                Some(tests.len() - 1)
            });
        } else {
            let value = match tokens.next() {
                Some("[") => (
                    tokens
                        .by_ref()
                        .take_while(|it| *it != "]")
                        .filter(|it| !["\n", ","].contains(it))
                        .map(literal)
                        .collect(),
                    true,
                ),
                word => (word.map(literal).into_iter().collect(), false),
            };
            current
                .map_or(&mut global, |at| &mut tests[at].1)
                .insert(word.to_owned(), value);
        }
    }
    (global, tests)
}

/// The text of a string as Python writes it. Any other word is itself.
pub fn literal(word: &str) -> String {
    let (is_raw, quoted) = (
        word.starts_with('r'),
        word.strip_prefix('r').unwrap_or(word),
    );
    let quotes = ["\"\"\"", "\x27\x27\x27", "\"", "'"].into_iter();
    let Some(text) = quotes
        .filter_map(|it| quoted.strip_prefix(it)?.strip_suffix(it))
        .next()
    else {
        return word.to_owned();
    };
    let unescape = |found: &regex::Captures| match &found[1] {
        _ if is_raw => found[0].to_owned(),
        "n" => "\n".to_owned(),
        "t" => "\t".to_owned(),
        "r" => "\r".to_owned(),
        "\n" => String::new(),
        "\\" | "\"" | "'" => found[1].to_owned(),
        _ => found[0].to_owned(),
    };
    regex!(r"(?s)\\(.)")
        .replace_all(text, unescape)
        .into_owned()
}

fn test(label: &str, parameters: &Parameters, course: &Course) -> Test {
    let mut test = Test {
        is_public: true,
        ..Test::named(label)
    };
    let words = |key: &str| parameters.get(key).map(|it| it.0.join(" "));
    let is_on =
        |key: &str, usually| words(key).map_or(usually, |it| !["False", "0", ""].contains(&&*it));
    for (key, part) in [
        ("stdin", "in"),
        ("expected_stdout", "out"),
        ("expected_stderr", "err"),
        ("description", "desc"),
    ] {
        let of_files = |names: &[String]| {
            names
                .iter()
                .filter_map(|it| course.file(it))
                .flat_map(|it| it.bytes.clone())
                .collect_vec()
        };
        let bytes = match parameters.get(key) {
            Some((names, true)) => Some(of_files(names)),
            Some((text, false)) => Some(text.concat().into_bytes()),
            None => course
                .file(&format!("{label}.{key}"))
                .map(|it| it.bytes.clone()),
        };
        test.parts.extend(bytes.map(|it| (part.to_owned(), it)));
    }
    test.compare.extend(
        test.parts
            .contains_key("err")
            .then(|| ("stderr", true.into())),
    );
    let quoted = |key: &str| {
        let (words, is_list) = parameters.get(key)?;
        if *is_list {
            shlex::try_join(words.iter().map(String::as_str)).ok()
        } else {
            Some(words.concat())
        }
    };
    let arguments = quoted("arguments").unwrap_or_default();
    match quoted("command") {
        Some(command) => test.run_by(&format!("PATH=.:$PATH; {command}"), course),
        None => test.run_by(&format!("./program {arguments}"), course),
    }
    let switches = [
        ("ignore_case", false, "case"),
        ("ignore_blank_lines", false, "blank-lines"),
        ("ignore_trailing_whitespace", true, "trailing-spaces"),
    ];
    let mut ignored = switches
        .iter()
        .filter(|it| is_on(it.0, it.1))
        .map(|it| it.2)
        .collect_vec();
    ignored.push("last-newline");
    let spaces = if is_on("ignore_whitespace", false) {
        " \t"
    } else {
        ""
    };
    let passed_over = words("ignore_characters").unwrap_or_default() + spaces;
    let class = match words("compare_only_characters") {
        Some(kept) => format!("[^{}]*", escape(&kept)),
        None if !passed_over.is_empty() => format!(
            "[{}]*",
            escape(&passed_over)
                .replace(' ', "\\x20")
                .replace('\t', "\\t")
        ),
        None => String::new(),
    };
    if let Some(other) = regex::Regex::new(&format!("^{class}$"))
        .ok()
        .filter(|_| !class.is_empty())
    {
        let expected =
            String::from_utf8_lossy(&test.parts.remove("out").unwrap_or_default()).into_owned();
        let kept = expected
            .trim_end()
            .chars()
            .map(String::from)
            .filter(|it| !other.is_match(it));
        test.set(
            "out",
            format!(
                "{class}{}",
                kept.map(|it| escape(&it).replace(' ', "\\x20") + &class)
                    .collect::<String>()
            ),
        );
        test.compare.insert("regex", true.into());
    }
    test.compare.insert("ignore", ignored.into());
    test
}
