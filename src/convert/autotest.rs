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

/// Stands for what only Python could work out.
const UNKNOWN: &str = "\u{fffc}";

pub fn read(course: &Course) -> Result<Option<Draft>> {
    let Some((path, text)) = course.text(&["tests.txt", "autotest/tests.txt"])? else {
        return Ok(None);
    };
    // Its paths start in its own folder.
    let mut files = course.files.clone();
    for file in files
        .iter_mut()
        .filter(|_| path.ends_with("autotest/tests.txt"))
    {
        file.name = file.name.trim_start_matches("autotest/").to_owned();
    }
    let course = &Course { files, ..*course };
    let (global, tests) = parse(&text);
    let mut draft = Draft::default();
    for (label, parameters) in &tests {
        for key in parameters.keys().filter(|key| {
            !key.starts_with('_') && !CARRIED.split_whitespace().contains(&key.as_str())
        }) {
            draft.leave(format!("`{key}` in {label}"));
        }
        match parameters
            .iter()
            .find(|(_, (words, _))| words.iter().any(|it| it.contains(UNKNOWN)))
        {
            Some((key, _)) => draft.leave(format!("the test {label}, as its `{key}` needs Python")),
            None => draft.tests.push(test(label, parameters, course)),
        }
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
        r#"(?s)#[^\n]*|\n|[=\[\],]|\{[^{}]*\}|(?i:[rbf]{0,2})(?:""".*?"""|\x27\x27\x27.*?\x27\x27\x27|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|[^\s=\[\],#"']+"#
    );
    let tokens = token.find_iter(text).map(|it| it.as_str());
    let tokens = tokens.filter(|it| !it.starts_with('#')).collect_vec();
    let (mut global, mut tests) = (Parameters::new(), Vec::<(String, Parameters)>::new());
    let (mut rest, mut current) = (&tokens[..], None);
    while let Some(word) = rest.split_off_first() {
        if *word == "\n" {
            current = None;
        } else if let Some(after) = rest.strip_prefix(&["="]) {
            rest = after;
            let parameters = current.map_or(&mut global, |at: usize| &mut tests[at].1);
            let (words, is_list) = value(&mut rest);
            let words = words.iter().map(|it| evaluated(it, parameters)).collect();
            parameters.insert((*word).to_owned(), (words, is_list));
        } else {
            current = tests.iter().position(|it| it.0 == *word).or_else(|| {
                tests.push(((*word).to_owned(), global.clone()));
                Some(tests.len() - 1)
            });
        }
    }
    (global, tests)
}

/// A list in brackets, or all the words up to the next parameter.
fn value<'t>(rest: &mut &[&'t str]) -> (Vec<&'t str>, bool) {
    let is_bracketed = rest.first() == Some(&"[");
    let end = match is_bracketed {
        true => rest.iter().position(|it| *it == "]").map(|at| at + 1),
        false => (0..rest.len()).find(|&at| rest[at] == "\n" || rest.get(at + 1) == Some(&"=")),
    };
    let words = rest
        .split_off(..end.unwrap_or(rest.len()))
        .unwrap_or_default();
    let words = words
        .iter()
        .copied()
        .filter(|it| !["[", "]", "\n", ","].contains(it));
    let words = words.collect_vec();
    let is_list = is_bracketed || words.len() > 1;
    (words, is_list)
}

/// An f-string may name earlier parameters.
fn evaluated(word: &str, parameters: &Parameters) -> String {
    let Some(found) = regex!(r#"(?s)^((?i:[rbf]{1,2}))(["'].*)"#).captures(word) else {
        return literal(word);
    };
    let prefix = found[1].to_lowercase();
    let raw = if prefix.contains('r') { "r" } else { "" };
    let text = literal(&format!("{raw}{}", &found[2]));
    let filled = |field: &regex::Captures| match (field.get(1), &field[0]) {
        (Some(name), _) => match parameters.get(name.as_str()) {
            Some((words, false)) => words.concat(),
            _ => UNKNOWN.to_owned(),
        },
        (None, brace) => brace[1..].to_owned(),
    };
    match prefix.contains('f') {
        true => regex!(r"\{\{|\}\}|\{([^{}]*)\}")
            .replace_all(&text, filled)
            .into_owned(),
        false if prefix.contains('b') && found[2].contains("\\x") => UNKNOWN.to_owned(),
        false => text,
    }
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
