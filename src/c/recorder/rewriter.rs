//! The text that is put into one file, and the variables in scope on the way through it.

use super::names::Names;
use super::outline::Outline;

const PRELUDE: &str = include_str!("prelude.h");

pub(super) struct Rewriter<'a> {
    pub names: &'a Names,
    pub outline: &'a mut Outline,
    pub file: usize,
    /// Those at one place come out in the order in which they were made.
    pub insertions: Vec<(usize, String)>,
    pub globals: Vec<usize>,
    /// A variable's place here is its slot in the frame.
    pub locals: Vec<usize>,
    pub function: &'a str,
    pub has_result: bool,
}

impl<'a> Rewriter<'a> {
    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.insertions.push((at, text.into()));
    }

    pub fn variable(&self, name: &str) -> Option<usize> {
        let mut in_scope = self.globals.iter().chain(&self.locals).copied();
        in_scope.rfind(|&it| self.outline.variables[it].name == name)
    }

    pub fn finish(mut self, text: &str) -> String {
        self.insertions.sort_by_key(|(at, _)| *at);
        let mut result = format!("{PRELUDE}#line 1\n");
        let mut copied = 0;
        for (at, insertion) in &self.insertions {
            result.extend([&text[copied..*at], insertion]);
            copied = *at;
        }
        result + &text[copied..]
    }
}
