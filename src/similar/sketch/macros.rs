//! A forgiving preprocessor: it expands the student's own macros, and reads no header.

use std::collections::HashMap;

use crate::c::lexer::{self, Lexeme, LexemeKind};

const MOST_NESTED: usize = 16;
/// Expansion may handle this many tokens for each in the file. After that, macros stay as names.
const GROWTH: usize = 16;

#[derive(Clone)]
struct Macro<'a> {
    parameters: Option<Vec<&'a str>>,
    body: Vec<Lexeme<'a>>,
}

/// One `#if` that is still open.
struct Conditional {
    is_on: bool,
    was_on: bool,
}

#[derive(Default)]
pub struct Preprocessor<'a> {
    macros: HashMap<&'a str, Macro<'a>>,
    /// The macros being expanded, which are not expanded within themselves.
    active: Vec<&'a str>,
    allowance: usize,
}

impl<'a> Preprocessor<'a> {
    /// The code of one file, without comments or directives. Its macros stay for the next file.
    pub fn code(&mut self, tokens: &[Lexeme<'a>]) -> Vec<Lexeme<'a>> {
        self.allowance = GROWTH * tokens.len();
        let mut code = Vec::with_capacity(tokens.len());
        let mut open: Vec<Conditional> = Vec::new();
        for stretch in tokens.split_inclusive(|token| token.kind == LexemeKind::Directive) {
            if is_on(&open) {
                self.expand(&only_code(stretch), &mut code);
            }
            if let Some(directive) = stretch
                .last()
                .filter(|last| last.kind == LexemeKind::Directive)
            {
                self.obey(&only_code(&lexer::tokens(&directive.text[1..])), &mut open);
            }
        }
        code
    }

    fn obey(&mut self, directive: &[Lexeme<'a>], open: &mut Vec<Conditional>) {
        let Some((command, rest)) = directive.split_first() else {
            return;
        };
        let is_on = is_on(open);
        match (command.text, rest) {
            ("if" | "ifdef" | "ifndef", _) => {
                let holds = is_on && self.holds(command.text, rest);
                open.push(Conditional {
                    is_on: holds,
                    was_on: holds || !is_on,
                });
            }
            ("else" | "elif", _) => {
                if let Some(conditional) = open.last_mut() {
                    conditional.is_on = !conditional.was_on && self.holds("if", rest);
                    conditional.was_on |= conditional.is_on;
                }
            }
            ("endif", _) => drop(open.pop()),
            ("define", [name, rest @ ..]) if is_on => self.define(name, rest),
            ("undef", [name]) if is_on => drop(self.macros.remove(name.text)),
            _ => {}
        }
    }

    /// A test that is more than a name or a number is taken to hold, as are the compiler's own
    /// names and the guard of a header.
    fn holds(&self, command: &str, test: &[Lexeme<'a>]) -> bool {
        let [only] = test else {
            return true;
        };
        match (command, self.macros.get(only.text)) {
            ("ifndef", _) => true,
            ("if", Some(known)) => known.body.iter().any(|token| token.text != "0"),
            (_, Some(_)) => true,
            (_, None) if only.kind == LexemeKind::Number => only.text != "0",
            (_, None) => only.text.starts_with("__"),
        }
    }

    fn define(&mut self, name: &Lexeme<'a>, rest: &[Lexeme<'a>]) {
        let touches = rest
            .first()
            .is_some_and(|next| next.start == name.start + name.text.len());
        let list = arguments(rest).filter(|_| touches);
        let body = rest[list.as_ref().map_or(0, |list| list.length)..].to_vec();
        let parameters = list.map(|list| {
            let names = list.items.iter().filter_map(|item| item.first());
            names.map(|name| name.text).collect()
        });
        self.macros.insert(name.text, Macro { parameters, body });
    }

    fn expand(&mut self, mut tokens: &[Lexeme<'a>], code: &mut Vec<Lexeme<'a>>) {
        while let Some((token, rest)) = tokens.split_first() {
            tokens = rest;
            match self.replacement(token, &mut tokens) {
                Some(replacement) => {
                    self.active.push(token.text);
                    self.expand(&replacement, code);
                    self.active.pop();
                }
                None => code.push(*token),
            }
        }
    }

    /// What a macro stands for, on the line of its use. Its arguments are taken from `rest`.
    fn replacement(
        &mut self,
        name: &Lexeme<'a>,
        rest: &mut &[Lexeme<'a>],
    ) -> Option<Vec<Lexeme<'a>>> {
        if name.kind == LexemeKind::Symbol
            || self.allowance == 0
            || self.active.len() == MOST_NESTED
        {
            return None;
        }
        let known = self
            .macros
            .get(name.text)
            .filter(|_| !self.active.contains(&name.text))?;
        let Macro { parameters, body } = known.clone();
        let mut given = Vec::new();
        if let Some(parameters) = &parameters {
            if rest.first()?.text != "(" {
                return None;
            }
            let Some(list) = arguments(rest) else {
                self.allowance = self.allowance.saturating_sub(rest.len());
                return None;
            };
            let mut from = 1;
            for (&parameter, item) in parameters.iter().zip(&list.items) {
                let is_rest = parameter == "...";
                let mut expanded = Vec::new();
                // An empty name counts towards the depth, and bars no macro.
                self.active.push("");
                self.expand(
                    if is_rest {
                        &rest[from..list.length - 1]
                    } else {
                        item
                    },
                    &mut expanded,
                );
                self.active.pop();
                given.push((if is_rest { "__VA_ARGS__" } else { parameter }, expanded));
                from += item.len() + 1;
            }
            *rest = &rest[list.length..];
        }
        let mut replacement = Vec::new();
        for token in &body {
            let argument = given.iter().find(|(parameter, _)| *parameter == token.text);
            let tokens = argument.map_or(std::slice::from_ref(token), |(_, tokens)| tokens);
            self.allowance = self.allowance.saturating_sub(tokens.len() + given.len());
            if self.allowance > 0 {
                replacement.extend(tokens.iter().map(|&token| Lexeme {
                    line: name.line,
                    ..token
                }));
            }
        }
        Some(replacement)
    }
}

/// Whether code counts under these open `#if`s.
fn is_on(open: &[Conditional]) -> bool {
    open.last().is_none_or(|conditional| conditional.is_on)
}

fn only_code<'a>(tokens: &[Lexeme<'a>]) -> Vec<Lexeme<'a>> {
    let is_code = |token: &&Lexeme| {
        !matches!(token.kind, LexemeKind::Comment | LexemeKind::Directive) && token.text != "\\"
    };
    tokens.iter().filter(is_code).copied().collect()
}

struct Arguments<'t, 'a> {
    items: Vec<&'t [Lexeme<'a>]>,
    /// In tokens, with both brackets.
    length: usize,
}

/// The list in brackets that `tokens` starts with.
fn arguments<'t, 'a>(tokens: &'t [Lexeme<'a>]) -> Option<Arguments<'t, 'a>> {
    tokens.first().filter(|first| first.text == "(")?;
    let mut items = Vec::new();
    let mut from = 1;
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        if depth == 0 || depth == 1 && token.text == "," {
            items.push(&tokens[from..at]);
            from = at + 1;
        }
        if depth == 0 {
            return Some(Arguments {
                items,
                length: from,
            });
        }
    }
    None
}
