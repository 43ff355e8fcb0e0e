//! `[[rule]]`: what a program's source has to have, and may not have.

use schemars::JsonSchema;
use serde::Deserialize;

use super::toml_file::{At, OneOrMany, TomlFile, choose_from};
use crate::c::rules::{Construct, KEYWORDS, SourceRule};
use crate::error::Result;

/// A rule on the source. A program that breaks it gets a finding of the rule's name.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleKeys {
    /// The name of its finding.
    pub name: At<String>,
    /// The rule covers this function, which has to exist, and what it calls. By default it covers
    /// the whole program.
    #[serde(rename = "in")]
    pub within: Option<At<String>>,
    /// Constructs and operators that have to be used, such as "recursion" or "<<".
    #[serde(default)]
    pub require: Vec<At<String>>,
    /// Constructs and operators that may not be used, such as "loops", "globals" or "%".
    #[serde(default)]
    pub forbid: Vec<At<String>>,
    /// Functions that the program has to define.
    pub define: Option<At<OneOrMany<String>>>,
    /// The most lines of code in a function. Blank lines and comments do not count.
    pub max_lines: Option<At<f64>>,
    /// What the student is told, after what broke the rule.
    pub feedback: Option<String>,
    /// Points taken off.
    pub deduct: Option<At<f64>>,
    /// The most points that a program which breaks the rule gets. Without `deduct`, 0.
    pub cap: Option<At<f64>>,
}

/// No library has a function of such a name, though no rule can speak of it either.
const OTHER_KEYWORDS: [&str; 16] = [
    "else", "case", "return", "sizeof", "struct", "union", "enum", "typedef", "const", "int",
    "char", "long", "short", "unsigned", "float", "double",
];

impl RuleKeys {
    pub fn rule(&self, file: &TomlFile) -> Result<SourceRule> {
        let mut define = Vec::new();
        if let Some(at) = &self.define {
            for name in &at.0 {
                define.push(function_name(file, name, at)?);
            }
        }
        let within = self.within.as_ref();
        let rule = SourceRule {
            name: self.name.to_string(),
            within: within.map(|at| function_name(file, at, at)).transpose()?,
            require: constructs(file, &self.require)?,
            forbid: constructs(file, &self.forbid)?,
            define,
            max_lines: file
                .number(&self.max_lines, 1.0, 100_000.0)?
                .map(|lines| lines as usize),
            feedback: self.feedback.clone(),
        };
        let mut forbidden = self.forbid.iter().zip(&rule.forbid);
        if let Some((at, _)) = forbidden.find(|(_, word)| rule.require.contains(word)) {
            return Err(file.fault(at, "this is required too", "keep it in one list"));
        }
        let asks_nothing = rule.within.is_none()
            && rule.require.is_empty()
            && rule.forbid.is_empty()
            && rule.define.is_empty()
            && rule.max_lines.is_none();
        if asks_nothing {
            let fix = "give it `forbid`, `require`, `define` or `max_lines`";
            return Err(file.fault(&self.name, "no program can break this rule", fix));
        }
        Ok(rule)
    }
}

/// The words of `forbid` or `require` under `[build]`, where a construct would never match.
pub fn library_functions(file: &TomlFile, words: &[At<String>]) -> Result<Vec<String>> {
    if let Some(word) = words.iter().find(|word| Construct::named(word).is_some()) {
        let fix = "[build] takes library functions; move this word to a [[rule]], with a `name`";
        return Err(file.fault(word, "this is not a function", fix));
    }
    let names = words.iter().map(|word| function_name(file, word, word));
    names.collect()
}

fn constructs(file: &TomlFile, words: &[At<String>]) -> Result<Vec<Construct>> {
    let known: Vec<_> = Construct::all().map(|(name, _)| name).collect();
    let constructs = words.iter().map(|word| {
        Construct::named(word).ok_or_else(|| {
            let fix = format!(
                "{}\nLibrary functions go in `forbid` and `require` under [build].",
                choose_from(word, &known)
            );
            file.fault(word, "no rule knows this word", &fix)
        })
    });
    constructs.collect()
}

fn function_name<T>(file: &TomlFile, name: &str, at: &At<T>) -> Result<String> {
    let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !KEYWORDS.contains(&name)
        && !OTHER_KEYWORDS.contains(&name);
    if !is_name {
        let fix = "write a function's name alone, with no brackets";
        return Err(file.fault(at, "this is not the name of a function", fix));
    }
    Ok(name.to_owned())
}
