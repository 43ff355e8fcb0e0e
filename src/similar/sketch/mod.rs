//! A quick reader of C and C++ that never gives up. It needs no header, and takes code that does
//! not compile, so it yields a sketch of the program rather than its exact tree.

mod declaration;
mod expression;
mod macros;
mod reader;
mod statement;
mod tree;
mod types;

use std::collections::{HashMap, HashSet};

use macros::Preprocessor;
use reader::SketchParser;

use crate::c::lexer::Lexeme;

pub use tree::{
    Action, Expression, ExpressionKind, Function, Sketch, Statement, Storage, walk, walk_mut,
};

/// One file of a program.
pub struct SketchFile<'a> {
    pub tokens: Vec<Lexeme<'a>>,
    /// The number that its first line has in the sketch.
    pub first_line: u32,
}

/// What a file defines holds in those after it, so headers should come first.
pub fn read<'a>(files: &[SketchFile<'a>]) -> Sketch<'a> {
    let mut preprocessor = Preprocessor::default();
    let mut reader = SketchParser::new();
    let mut outside = Vec::new();
    for file in files {
        reader.open(preprocessor.code(&file.tokens), file.first_line);
        while !reader.is_done() {
            reader.rest_of_block(&mut outside);
        }
    }
    let SketchParser {
        mut sketch, fields, ..
    } = reader;
    sketch.functions[0].body = outside;
    if !fields.is_empty() {
        resolve_fields(&mut sketch, &fields);
    }
    sketch
}

/// A field that is only ever named by its own methods is as good as a global.
fn resolve_fields<'a>(sketch: &mut Sketch<'a>, fields: &HashMap<&'a str, usize>) {
    let mut members = HashSet::new();
    for function in &mut sketch.functions {
        walk_mut(&mut function.body, &mut |statement| {
            statement.value.rewrite(&mut |part| match part.head {
                ExpressionKind::Name(name) if fields.contains_key(name) => {
                    part.head = ExpressionKind::Variable(fields[name])
                }
                ExpressionKind::Member(name) => drop(members.insert(name)),
                _ => {}
            });
        });
    }
    for (_, &field) in fields.iter().filter(|(name, _)| !members.contains(*name)) {
        sketch.variables[field] = Storage::Plain;
    }
}
