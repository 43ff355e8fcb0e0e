//! A pattern's inputs with the value of each field, for saying what sets some of them apart.

use std::collections::HashSet;

use super::source::{InputSource, columns};
use crate::error::Result;
use crate::model::{Case, Digest, Input};
use crate::rubric::{FieldValues, NamedField, Recipe};

const DRAWS_FOR_EACH: usize = 3;
/// Where inputs are long, fewer are made.
pub const MOST_BYTES_DRAWN: usize = 32 << 20;
/// Each is run by every failing program.
const LONGEST_INPUT: usize = 16 << 10;

pub struct FieldInputs {
    pub fields: Vec<NamedField>,
    /// They have no answers yet.
    pub cases: Vec<Case>,
    pub values: Vec<Vec<FieldValues>>,
    /// The whole numbers that the reference names.
    pub constants: Vec<i64>,
}

impl FieldInputs {
    /// `None` for a generator, whose fields are not known.
    pub(super) fn draw(source: &InputSource, count: usize) -> Result<Option<Self>> {
        let Recipe::Pattern { input, args, .. } = source.recipe else {
            return Ok(None);
        };
        let of_args = args
            .named_fields("the argument")
            .into_iter()
            .map(|it| NamedField {
                field: super::source::argument_field(it.field),
                name: match it.name.starts_with("the ") && it.name != "the argument" {
                    true => format!("{} of the arguments", it.name),
                    false => it.name,
                },
                ..it
            });
        let mut all = Self {
            fields: input
                .named_fields("the input")
                .into_iter()
                .chain(of_args)
                .collect(),
            cases: Vec::new(),
            values: Vec::new(),
            constants: source.constants.whole_numbers().collect(),
        };
        let (mut seen, mut bytes) = (HashSet::new(), 0);
        for number in 0..count * DRAWS_FOR_EACH {
            let drawn = source.draw(number)?;
            bytes += drawn.as_ref().map_or(0, |it| it.input.size());
            let drawn = drawn.filter(|it| it.input.size() <= LONGEST_INPUT);
            if let Some(drawn) = drawn.filter(|it| seen.insert(Digest::of(&it.input))) {
                all.cases.push(source.set.case(drawn.input));
                all.values.push(drawn.columns);
            }
            if all.cases.len() == count || bytes > MOST_BYTES_DRAWN {
                break;
            }
        }
        Ok(Some(all))
    }
}

/// `None` for an input that the pattern does not make.
pub(super) fn field_values(source: &InputSource, input: &Input) -> Option<Vec<FieldValues>> {
    let (main, args) = (input.size() <= LONGEST_INPUT).then(|| source.read(input))??;
    Some(columns(&main, &args))
}
