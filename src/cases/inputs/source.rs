//! Where one set's inputs come from: its pattern, its generator or a built-in lab.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;
use regex::regex;

use crate::c::tree::SyntaxTree;
use crate::cases::references::ReferencePrograms;
use crate::error::{Error, Result};
use crate::model::{Digest, Input, NamedFile};
use crate::rubric::{BOUNDS, CaseSet, Constants, FieldValues, Recipe, Sample};
use crate::run::{Repeat, Runner, Tool};
use crate::text;

/// An endless series of inputs from one seed.
pub struct InputSource<'a> {
    pub set: &'a CaseSet,
    pub recipe: &'a Recipe,
    pub constants: Constants,
    references: &'a ReferencePrograms<'a>,
    generator: Option<Tool>,
    built_in: Vec<String>,
    seed: u64,
}

#[derive(Clone)]
pub struct Drawn {
    pub input: Input,
    /// Empty for a generator's input, whose fields are not known.
    pub columns: Vec<FieldValues>,
    /// Some case should have each number: one that a generator was given, or that of a pattern's
    /// lower or upper bounds.
    pub number: Option<usize>,
}

impl<'a> InputSource<'a> {
    pub fn new(
        references: &'a ReferencePrograms<'a>,
        set: &'a CaseSet,
        recipe: &'a Recipe,
        seed: u64,
    ) -> Result<Self> {
        let mut source = Self {
            set,
            recipe,
            references,
            generator: None,
            built_in: Vec::new(),
            constants: constants(references),
            seed: Digest::of(&(seed, &set.name)).as_seed(),
        };
        match recipe {
            Recipe::Pattern { .. } => {}
            Recipe::Program { generator, .. } => {
                source.generator = Some(Tool::new(references.runner, generator, "generator")?);
            }
            Recipe::BuiltIn => {
                source.built_in = references
                    .lab
                    .iter()
                    .flat_map(|l| l.generate(seed))
                    .collect_vec();
            }
        }
        Ok(source)
    }

    /// How many cases the set asks for.
    pub fn count(&self) -> usize {
        match self.recipe {
            Recipe::Pattern { count, .. } | Recipe::Program { count, .. } => *count,
            Recipe::BuiltIn => self.built_in.len(),
        }
    }

    /// The part of an input that a pattern or a generator writes.
    pub fn main<'i>(&self, input: &'i Input) -> &'i [u8] {
        input.main(self.references.rubric.run.input.as_deref())
    }

    /// Input `number`, from 0. Past the set's count, a draw that goes wrong is only one fewer to
    /// choose from.
    pub fn draw(&self, number: usize) -> Result<Option<Drawn>> {
        let drawn = match self.recipe {
            Recipe::Pattern { input, args, .. } => self.of_samples(
                input.draw(self.seed, number, &self.constants),
                args.draw(!self.seed, number, &self.constants),
                (number < BOUNDS).then_some(number),
            ),
            // A generator may size its input by the number, so that stays within what it expects.
            Recipe::Program { count, .. } => self.generated(number, number % count + 1),
            Recipe::BuiltIn => self
                .built_in
                .get(number)
                .map(|text| self.of_bytes(text.clone().into_bytes()))
                .transpose(),
        };
        match drawn {
            Err(Error::Input(why)) if number >= self.count() => {
                tracing::debug!("draw {number} of \"{}\" is left out: {why}", self.set.name);
                Ok(None)
            }
            drawn => drawn,
        }
    }

    /// The input that a pattern's two texts make.
    pub fn of_texts(&self, main: &str, args: &str) -> Result<Input> {
        let args = shlex::split(args).ok_or_else(|| {
            Error::input(format!(
                "the `args` of \"{}\" gave {args:?}, where a quote has no partner",
                self.set.name
            ))
        })?;
        let input = self.of_bytes(main.into())?.input;
        Ok(Input { args, ..input })
    }

    /// The samples of a pattern's two texts that make this very input.
    pub fn read(&self, given: &Input) -> Option<(Sample, Sample)> {
        let Recipe::Pattern { input, args, .. } = self.recipe else {
            return None;
        };
        let main = input.read(&String::from_utf8_lossy(self.main(given)))?;
        let line = given.args.join(" ") + "\n";
        let line = args.read(&line).or_else(|| args.read(""))?;
        (self.of_texts(&main.text, &line.text).ok()? == *given).then_some((main, line))
    }

    fn of_samples(
        &self,
        main: Option<Sample>,
        args: Option<Sample>,
        number: Option<usize>,
    ) -> Result<Option<Drawn>> {
        let Some((main, args)) = main.zip(args) else {
            return Ok(None);
        };
        Ok(Some(Drawn {
            input: self.of_texts(&main.text, &args.text)?,
            columns: columns(&main, &args),
            number,
        }))
    }

    fn of_bytes(&self, bytes: Vec<u8>) -> Result<Drawn> {
        let input = Input::with_main(self.references.rubric.run.input.as_deref(), bytes);
        let input = self.set.case(input).input;
        Ok(Drawn {
            input: self.references.cleaned(input, Path::new(&self.set.name))?,
            columns: Vec::new(),
            number: None,
        })
    }

    /// Draw number `draw`, as the generator's case `number`.
    fn generated(&self, draw: usize, number: usize) -> Result<Option<Drawn>> {
        let Some(generator) = &self.generator else {
            return Ok(None);
        };
        // It fits an int, so that atoi reads it.
        let seed = Digest::of(&(self.seed, draw as u64)).as_seed() >> 33;
        let call = Input {
            args: vec![seed.to_string(), number.to_string()],
            ..Input::default()
        };
        match steady_output(self.references.runner, generator, &call) {
            Ok(output) => Ok(Some(Drawn {
                number: Some(number),
                ..self.of_bytes(text::cleaned(output))?
            })),
            Err(Error::Input(why)) => Err(Error::input(format!(
                "the generator failed on `{}`: {why}",
                call.args.join(" ")
            ))),
            Err(other) => Err(other),
        }
    }
}

/// Arguments count as lines that follow all of the input's.
pub(super) fn argument_field((line, piece): (usize, usize)) -> (usize, usize) {
    (usize::MAX - line, piece)
}

pub(super) fn columns(main: &Sample, args: &Sample) -> Vec<FieldValues> {
    let of_args = args.columns().into_iter().map(|column| FieldValues {
        field: argument_field(column.field),
        ..column
    });
    main.columns().into_iter().chain(of_args).collect()
}

fn steady_output(runner: &Runner, generator: &Tool, call: &Input) -> Result<Vec<u8>> {
    let first = generator.output(runner, call, Repeat::First, |_| Ok(()))?;
    generator.output(runner, call, Repeat::Later, |again| {
        (again == first).then_some(()).ok_or(Error::input(
            "it is not deterministic. Seed it from its first argument and from nothing else.",
        ))
    })
}

pub fn constants(references: &ReferencePrograms) -> Constants {
    let own = references.solution().into_iter().flat_map(|s| s.sources);
    let numbers: BTreeSet<String> = own
        .chain(&references.rubric.build.provided)
        .filter(|file| file.is_code())
        .flat_map(literals)
        .collect();
    // Every pattern is drawn toward these two anyway.
    Constants::new(numbers.into_iter().filter(|n| n != "0" && n != "1"))
}

/// The numbers that a source spells out, and the codes of its character constants.
fn literals(file: &NamedFile) -> Vec<String> {
    let literal =
        regex!(r"'(?<character>[ -~])'|0[xX](?<hex>[0-9a-fA-F]+)|(?-u:\b)[0-9]+(\.[0-9]+)?");
    let source = String::from_utf8_lossy(&file.bytes);
    let Ok(tree) = SyntaxTree::parse(&source) else {
        return Vec::new();
    };
    let nodes = tree.root().descendants();
    nodes
        .filter(|node| {
            matches!(
                node.kind(),
                "number_literal" | "char_literal" | "preproc_arg"
            )
        })
        .flat_map(|node| literal.captures_iter(node.text()))
        .filter_map(|found| match (found.name("character"), found.name("hex")) {
            (Some(character), _) => Some(character.as_str().as_bytes()[0].to_string()),
            (_, Some(hex)) => Some(i64::from_str_radix(hex.as_str(), 16).ok()?.to_string()),
            _ if found[0].contains('.') => {
                let short = found[0].trim_end_matches('0').trim_end_matches('.');
                Some(short.to_owned())
            }
            _ => Some(found[0].to_owned()),
        })
        .collect()
}
