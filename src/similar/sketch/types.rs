//! Tells where a type ends, from its look alone: no header is read, so no type is known.

use super::reader::SketchParser;
use crate::c::lexer::{LexemeKind, is_basic_type, is_qualifier};

/// In tokens. It bounds how far the reader looks ahead.
const LONGEST_TYPE: usize = 64;

impl SketchParser<'_> {
    /// The place after the `<...>` at `at`, if that can be a template's arguments.
    pub fn after_template(&self, at: usize) -> Option<usize> {
        let mut depth = 0;
        for next in at..at + LONGEST_TYPE {
            match self.text_at(next) {
                "<" => depth += 1,
                _ if depth == 0 => return None,
                ">" => depth -= 1,
                ">>" => depth -= 2,
                "::" | "," | "*" | "&" | "(" | ")" | "[" | "]" | "..." => {}
                _ if self.kind_at(next) == LexemeKind::Symbol => return None,
                _ => {}
            }
            if depth <= 0 {
                return Some(next + 1);
            }
        }
        None
    }

    /// The last part of a name such as `std::vector<int>::iterator`, and the place after it.
    pub fn path_at(&self, mut at: usize) -> Option<(usize, usize)> {
        at += usize::from(self.text_at(at) == "::");
        for _ in 0..LONGEST_TYPE {
            at += usize::from(self.text_at(at) == "~" && self.text_at(at + 2) == "(");
            if self.kind_at(at) != LexemeKind::Name {
                break;
            }
            let may_be_template =
                self.text_at(at + 1) == "<" && self.variable(self.text_at(at)).is_none();
            let end = may_be_template
                .then(|| self.after_template(at + 1))
                .flatten();
            let end = end.unwrap_or(at + 1);
            if self.text_at(end) != "::" {
                return Some((at, end));
            }
            at = end + 1;
        }
        None
    }

    /// The place after any `*`, `&` and `const`.
    pub fn after_stars(&self, at: usize) -> usize {
        let is_star = |at: &usize| {
            matches!(self.text_at(*at), "*" | "&" | "&&") || is_qualifier(self.text_at(*at))
        };
        at + (at..at + LONGEST_TYPE).take_while(is_star).count()
    }

    /// The place after the type at `start`, if a declaration or a cast starts there.
    pub fn after_type(&self, start: usize) -> Option<usize> {
        let mut at = start;
        let mut has_base = false;
        while at < start + LONGEST_TYPE {
            let word = self.text_at(at);
            if is_basic_type(word) || is_qualifier(word) {
                has_base |= is_basic_type(word);
                at += 1;
            } else if matches!(word, "struct" | "union" | "enum") {
                has_base = true;
                at += 1 + usize::from(self.kind_at(at + 1) == LexemeKind::Name);
            } else if let Some(end) = (!has_base).then(|| self.after_named_type(at)).flatten() {
                has_base = true;
                at = end;
            } else {
                break;
            }
        }
        (at > start).then_some(at)
    }

    /// A name is a type if what follows it makes sense in no expression.
    fn after_named_type(&self, at: usize) -> Option<usize> {
        let (last, mut end) = self.path_at(at)?;
        let name = self.text_at(last);
        if name == "decltype" {
            end = self.after_brackets(end);
        }
        let next = self.after_stars(end);
        let is_type = if matches!(name, "new" | "delete" | "throw" | "operator") {
            false
        } else if self.kind_at(next) == LexemeKind::Name {
            let is_word_operator = matches!(self.text_at(next), "and" | "or");
            let follows = self.text_at(next + 1);
            let ends_declarator = matches!(
                follows,
                "=" | ";" | "," | "[" | "(" | ")" | ":" | "::" | "{"
            );
            !is_word_operator
                && (next == end || ends_declarator || self.text_at(next) == "operator")
        } else {
            matches!(self.text_at(next), ")" | ",")
                && (next > end || self.sketch.own_names.contains(name) || name.ends_with("_t"))
        };
        (is_type && self.variable(name).is_none() && !self.fields.contains_key(name)).then_some(end)
    }
}
