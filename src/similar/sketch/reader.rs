//! The reader's place in a file, and the names in scope there.

use std::collections::HashMap;

use super::tree::{Function, Sketch, Storage};
use crate::c::lexer::{Lexeme, LexemeKind};

/// Code nested deeper is read as if it stood at this depth, so that no walk runs out of stack.
const MOST_DEPTH: usize = 120;

pub struct SketchParser<'a> {
    pub sketch: Sketch<'a>,
    tokens: Vec<Lexeme<'a>>,
    /// For each opening bracket, the place after the one that closes it.
    ends: Vec<Option<usize>>,
    pub at: usize,
    /// The lines in the files before this one.
    first_line: u32,
    pub depth: usize,
    /// How many operators the current statement has had.
    pub operators: usize,
    pub in_function: bool,
    /// The class or structure whose members are being read.
    pub record: Option<&'a str>,
    /// A method may name a field before its declaration, so these are looked up at the end.
    pub fields: HashMap<&'a str, usize>,
    visible: HashMap<&'a str, usize>,
    /// Each declared name, with the variable that it hides.
    declared: Vec<(&'a str, Option<usize>)>,
}

impl<'a> SketchParser<'a> {
    pub fn new() -> Self {
        let outside = Function {
            is_implicit: true,
            ..Function::default()
        };
        Self {
            sketch: Sketch {
                functions: vec![outside],
                ..Sketch::default()
            },
            tokens: Vec::new(),
            ends: Vec::new(),
            at: 0,
            first_line: 0,
            depth: 0,
            operators: 0,
            in_function: false,
            record: None,
            fields: HashMap::new(),
            visible: HashMap::new(),
            declared: Vec::new(),
        }
    }

    pub fn open(&mut self, tokens: Vec<Lexeme<'a>>, first_line: u32) {
        self.ends = vec![None; tokens.len()];
        let mut open = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let opener = match token.text {
                "(" | "[" => {
                    open.push(at);
                    continue;
                }
                ")" => "(",
                "]" => "[",
                _ => continue,
            };
            if let Some(start) = open.pop().filter(|&start| tokens[start].text == opener) {
                self.ends[start] = Some(at + 1);
            }
        }
        self.tokens = tokens;
        self.at = 0;
        self.first_line = first_line;
    }

    /// Empty at the end of the file.
    pub fn text_at(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    pub fn kind_at(&self, at: usize) -> LexemeKind {
        self.tokens
            .get(at)
            .map_or(LexemeKind::Symbol, |token| token.kind)
    }

    pub fn peek(&self) -> &'a str {
        self.text_at(self.at)
    }

    pub fn is_at_name(&self) -> bool {
        self.kind_at(self.at) == LexemeKind::Name
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.tokens.len()
    }

    pub fn take(&mut self) -> &'a str {
        self.at += 1;
        self.text_at(self.at - 1)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.at += usize::from(found);
        found
    }

    pub fn line(&self) -> u32 {
        let token = self.tokens.get(self.at).or(self.tokens.last());
        self.first_line + token.map_or(0, |token| token.line)
    }

    /// The place after the round or square bracket at `at` and what it holds.
    pub fn after_brackets(&self, at: usize) -> usize {
        self.ends.get(at).copied().flatten().unwrap_or(at + 1)
    }

    pub fn skip_brackets(&mut self) {
        self.at = self.after_brackets(self.at);
    }

    pub fn is_too_deep(&self) -> bool {
        self.depth >= MOST_DEPTH
    }

    /// Reads one level deeper. The variables declared meanwhile are forgotten afterwards.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let declared = self.declared.len();
        let depth = self.depth;
        self.depth += 1;
        let value = read(self);
        self.depth = depth;
        for (name, hidden) in self.declared.drain(declared..).rev() {
            match hidden {
                Some(variable) => self.visible.insert(name, variable),
                None => self.visible.remove(name),
            };
        }
        value
    }

    pub fn declare(&mut self, name: &'a str, storage: Storage) -> usize {
        // A global may be declared in a header, and again where it is defined.
        if let Some(variable) = self.variable(name).filter(|_| self.depth == 0) {
            return variable;
        }
        let variable = self.sketch.variables.len();
        self.sketch.variables.push(storage);
        self.declared
            .push((name, self.visible.insert(name, variable)));
        variable
    }

    pub fn variable(&self, name: &str) -> Option<usize> {
        self.visible.get(name).copied()
    }
}
