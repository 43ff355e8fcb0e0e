//! `[compare]`, and a set's own `compare` over it: the keys, and the rules that they give.

use schemars::JsonSchema;
use serde::Deserialize;

use super::staff_program::StaffProgram;
use super::toml_file::{At, OneOrMany, TomlFile};
use crate::error::Result;

const MOST_TOLERANCE: f64 = 1e9;

/// How output is compared. By default, standard output byte for byte.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CompareKeys {
    /// Differences that cost nothing.
    pub ignore: Option<At<Vec<Ignore>>>,
    /// How far a number with decimals may be off: `{ absolute = 0.01 }`, `{ relative = 0.01 }`, or
    /// one figure for both.
    pub tolerance: Option<At<ToleranceKeys>>,
    /// Each expected output is a regular expression for the whole output.
    pub regex: Option<At<bool>>,
    /// The expected output only has to occur in the output, from the start of a word or number to
    /// the end of one.
    pub contains: Option<At<bool>>,
    /// Your program or script, run as `checker INPUT OUTPUT EXPECTED`. It prints `pass`,
    /// `wrong-format`, `wrong-answer` or a share from 0 to 1, and may give a hint on further lines.
    pub checker: Option<At<OneOrMany<String>>>,
    /// An output validator, as Kattis runs it.
    pub validator: Option<At<OneOrMany<String>>>,
    /// Whether the validator talks with the program.
    pub interactive: Option<At<bool>>,
    /// Whether a wrong exit status fails a case.
    pub exit_status: Option<At<bool>>,
    /// Whether standard output is compared. By default true.
    pub stdout: Option<At<bool>>,
    /// Whether standard error is compared, with CASE.err, stderr.txt or the reference's.
    pub stderr: Option<At<bool>>,
    /// By default "exact".
    pub prompts: Option<At<Prompts>>,
    /// Corrections to what is learnt from the cases, which `labgrade verify` shows.
    pub shape: Option<At<ShapeRules>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "this is no number, nor a table such as { absolute = 0.01 } or { relative = 0.01 }"
)]
pub enum ToleranceKeys {
    Both(f64),
    Fractions {
        absolute: Option<f64>,
        relative: Option<f64>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Ignore {
    /// Spaces, tabs and carriage returns at the end of a line.
    TrailingSpaces,
    /// Newlines at the end of the output.
    LastNewline,
    BlankLines,
    /// How much space there is between words, and at either end of a line.
    Spacing,
    /// Whether words are parted by a space or by a newline. It includes the other white space.
    LineBreaks,
    Case,
    LineOrder,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Prompts {
    /// A prompt of one's own costs format marks.
    #[default]
    Exact,
    /// A program may ask for its input in any words, or in none.
    Any,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ShapeRules {
    /// Phrases of the expected output that are fixed text.
    pub fixed: Vec<String>,
    /// Phrases that are values.
    pub values: Vec<String>,
    /// Phrases that are prompts.
    pub prompts: Vec<String>,
    /// Whether line breaks, indents and spaces are part of the answer.
    pub layout: Option<bool>,
    /// Whether the order of labelled lines is part of the answer.
    pub order: Option<bool>,
}

/// How the program that judges an output is run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Checker,
    Validator,
    Interactive,
}

/// A number passes if it is within either.
#[derive(Debug, Clone, Copy)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

#[derive(Debug, Clone)]
pub struct CompareRules {
    pub ignore: Vec<Ignore>,
    pub tolerance: Option<Tolerance>,
    pub regex: bool,
    pub contains: bool,
    /// The checker or the validator.
    pub checker: Option<StaffProgram>,
    pub protocol: Protocol,
    pub exit_status: bool,
    pub stdout: bool,
    pub stderr: bool,
    pub prompts: Prompts,
    pub shape: ShapeRules,
}

impl Default for CompareRules {
    fn default() -> Self {
        Self {
            ignore: Vec::new(),
            tolerance: None,
            regex: false,
            contains: false,
            checker: None,
            protocol: Protocol::Checker,
            exit_status: false,
            stdout: true,
            stderr: false,
            prompts: Prompts::Exact,
            shape: ShapeRules::default(),
        }
    }
}

impl CompareRules {
    pub fn is_interactive(&self) -> bool {
        self.checker.is_some() && self.protocol == Protocol::Interactive
    }

    pub fn ignores(&self, kind: Ignore) -> bool {
        let is_white_space = !matches!(kind, Ignore::Case | Ignore::LineOrder);
        self.ignore.contains(&kind)
            || (is_white_space && self.ignore.contains(&Ignore::LineBreaks))
            || (kind == Ignore::TrailingSpaces && self.ignore.contains(&Ignore::Spacing))
    }
}

impl CompareKeys {
    /// The rules of the lab, and for a set, its own keys over them.
    pub fn rules(
        &self,
        defaults: CompareRules,
        set: Option<&Self>,
        file: &TomlFile,
        writes: bool,
    ) -> Result<CompareRules> {
        let mut rules = self.over(defaults, file)?;
        if let Some(set) = set {
            let whole_lab = [
                set.checker.as_ref().map(At::span),
                set.validator.as_ref().map(At::span),
                set.interactive.as_ref().map(At::span),
                set.shape.as_ref().map(At::span),
            ];
            if let Some(span) = whole_lab.into_iter().flatten().next() {
                let problem = "this key holds for the whole lab";
                return Err(file.fault_at(span, problem, "move it to [compare]"));
            }
            rules = set.over(rules, file)?;
            if let Some(span) = set
                .spans()
                .next()
                .filter(|_| rules.protocol == Protocol::Interactive)
            {
                return Err(file.fault_at(
                    span,
                    "the validator alone judges a conversation",
                    "remove this key",
                ));
            }
        }
        let keys = set.into_iter().chain([self]);
        let is_empty = !(rules.stdout || rules.stderr || rules.exit_status || writes);
        if let Some(at) = keys
            .clone()
            .find_map(|it| it.stdout.as_ref())
            .filter(|_| is_empty)
        {
            let fix = "add `exit_status = true` or `stderr = true`";
            return Err(file.fault(at, "nothing is left to compare, so any program passes", fix));
        }
        let is_unordered = rules.regex && rules.ignores(Ignore::LineOrder);
        if let Some(at) = keys
            .clone()
            .find_map(|it| it.ignore.as_ref())
            .filter(|_| is_unordered)
        {
            let problem = "a regular expression matches its lines in order";
            return Err(file.fault(at, problem, "keep one of `regex` and \"line-order\""));
        }
        Ok(rules)
    }

    pub fn protocol(&self, file: &TomlFile) -> Result<Protocol> {
        match (
            &self.validator,
            self.interactive.as_ref().filter(|at| ***at),
        ) {
            (None, None) => Ok(Protocol::Checker),
            (Some(_), None) => Ok(Protocol::Validator),
            (Some(_), Some(_)) => Ok(Protocol::Interactive),
            (None, Some(at)) => {
                Err(file.fault(at, "nothing talks with the program", "add a `validator`"))
            }
        }
    }

    fn over(&self, mut rules: CompareRules, file: &TomlFile) -> Result<CompareRules> {
        let ways = [
            self.tolerance.as_ref().map(At::span),
            self.regex.as_ref().filter(|at| ***at).map(At::span),
            self.contains.as_ref().filter(|at| ***at).map(At::span),
            self.checker.as_ref().map(At::span),
            self.validator.as_ref().map(At::span),
        ];
        let mut ways = ways.into_iter().flatten();
        if ways.next().is_some() {
            rules.tolerance = self
                .tolerance
                .as_ref()
                .map(|at| tolerance(at, file))
                .transpose()?;
            (rules.regex, rules.contains) = (false, false);
            rules
                .checker
                .take_if(|_| self.checker.is_none() && self.validator.is_none());
        }
        if let Some(second) = ways.next() {
            let fix = "keep one of `tolerance`, `regex`, `contains`, `checker` and `validator`";
            return Err(file.fault_at(second, "this is a second way to compare", fix));
        }
        set(&mut rules.ignore, &self.ignore);
        set(&mut rules.contains, &self.contains);
        set(&mut rules.regex, &self.regex);
        set(&mut rules.exit_status, &self.exit_status);
        set(&mut rules.stdout, &self.stdout);
        set(&mut rules.stderr, &self.stderr);
        set(&mut rules.prompts, &self.prompts);
        set(&mut rules.shape, &self.shape);
        Ok(rules)
    }

    /// Where it has a key that changes how output is compared.
    pub fn spans(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let flags = [&self.exit_status, &self.regex, &self.contains, &self.stderr];
        let flags = flags.map(|flag| flag.as_ref().filter(|at| ***at).map(At::span));
        let others = [
            self.ignore
                .as_ref()
                .filter(|at| !at.is_empty())
                .map(At::span),
            self.tolerance.as_ref().map(At::span),
            self.checker.as_ref().map(At::span),
            self.validator.as_ref().map(At::span),
            self.stdout.as_ref().map(At::span),
            self.prompts.as_ref().map(At::span),
            self.shape.as_ref().map(At::span),
        ];
        flags.into_iter().chain(others).flatten()
    }
}

fn set<T: Clone>(rule: &mut T, key: &Option<At<T>>) {
    if let Some(value) = key.as_deref() {
        rule.clone_from(value);
    }
}

fn tolerance(at: &At<ToleranceKeys>, file: &TomlFile) -> Result<Tolerance> {
    let figures = match **at {
        ToleranceKeys::Both(figure) => [Some(figure); 2],
        ToleranceKeys::Fractions { absolute, relative } => [absolute, relative],
    };
    if figures == [None; 2] {
        return Err(file.fault(
            at,
            "this tolerance is empty",
            "give `absolute` or `relative`",
        ));
    }
    let [absolute, relative] = figures.map(Option::unwrap_or_default);
    if ![absolute, relative]
        .iter()
        .all(|it| (0.0..=MOST_TOLERANCE).contains(it))
    {
        let fix = format!("use one from 0 to {MOST_TOLERANCE}");
        return Err(file.fault(at, "this number is out of range", &fix));
    }
    Ok(Tolerance { absolute, relative })
}
