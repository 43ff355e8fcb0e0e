//! Reads declarations. All that is left of one is a name in scope, and an assignment if it has a
//! first value.

use super::reader::SketchParser;
use super::tree::{Action, Expression, ExpressionKind, Function, Statement, Storage};
use crate::c::lexer::LexemeKind;

/// In tokens: `const noexcept -> std::vector<int>` and the like.
const LONGEST_TRAILER: usize = 24;

struct Declarator<'a> {
    name: &'a str,
    storage: Storage,
    is_implicit: bool,
}

impl<'a> SketchParser<'a> {
    /// Reads the declaration or the function that starts here, if one does.
    pub fn declaration(&mut self, block: &mut Vec<Statement<'a>>) -> bool {
        let is_typedef = self.eat("typedef");
        if !self.record_body(block) {
            match self.after_type(self.at) {
                Some(end) => self.at = end,
                None if is_typedef || self.is_at_untyped_function() => {}
                None => return false,
            }
        }
        loop {
            let line = self.line();
            let declarator = self.declarator();
            if is_typedef {
                self.sketch.own_names.insert(declarator.name);
            } else if self.peek() == "(" && self.has_body() {
                self.function(&declarator);
                return true;
            } else if self.peek() == "(" && self.is_at_parameters() {
                self.skip_brackets();
                while !matches!(self.peek(), ";" | "," | "{" | "}" | "") {
                    self.at += 1;
                }
            } else if !declarator.name.is_empty() {
                block.extend(self.first_value(&declarator, line));
            }
            if !self.eat(",") {
                self.eat(";");
                return true;
            }
        }
    }

    /// A constructor, or an old `main()`.
    fn is_at_untyped_function(&self) -> bool {
        let path = self.path_at(self.at).filter(|_| !self.in_function);
        path.is_some_and(|(last, end)| {
            self.text_at(last) == "operator"
                || self.text_at(end) == "("
                    && (self.record.is_some() || self.body_after(end).is_some())
        })
    }

    /// Reads `struct name { ... }`, and the like for classes and enumerations.
    fn record_body(&mut self, block: &mut Vec<Statement<'a>>) -> bool {
        let keyword = self.peek();
        if !matches!(keyword, "struct" | "union" | "class" | "enum") {
            return false;
        }
        let is_heading = |at: &usize| {
            self.kind_at(*at) == LexemeKind::Name
                || matches!(self.text_at(*at), ":" | "::" | "<" | ">" | ",")
        };
        let first = self.at + 1;
        let brace = first
            + (first..first + LONGEST_TRAILER)
                .take_while(is_heading)
                .count();
        if self.text_at(brace) != "{" {
            return false;
        }
        let name = self.text_at(first + usize::from(self.text_at(first) == "class"));
        self.sketch.own_names.insert(name);
        self.at = brace + 1;
        if keyword == "enum" {
            self.enumerators(block);
        } else {
            let outer = self.record.replace(name);
            let in_function = std::mem::take(&mut self.in_function);
            self.nested(|reader| reader.rest_of_block(block));
            self.record = outer;
            self.in_function = in_function;
        }
        true
    }

    fn enumerators(&mut self, block: &mut Vec<Statement<'a>>) {
        let mut next = 0.0;
        while self.is_at_name() {
            let line = self.line();
            let name = self.take();
            self.sketch.own_names.insert(name);
            let variable = self.declare(name, Storage::Plain);
            let value = if self.eat("=") {
                self.item()
            } else {
                Expression::number(next)
            };
            next = value.as_number().unwrap_or(next) + 1.0;
            block.push(assignment(ExpressionKind::Variable(variable), value, line));
            self.eat(",");
        }
        self.eat("}");
    }

    fn declarator(&mut self) -> Declarator<'a> {
        // `(*compare)(int, int)` and `(*rows)[3]`.
        let is_bracketed = self.peek() == "(" && self.text_at(self.at + 1) == "*";
        self.at = self.after_stars(self.at + usize::from(is_bracketed));
        let is_reference = self.text_at(self.at.wrapping_sub(1)) == "&";
        let mut storage = if is_reference {
            Storage::Shared
        } else {
            Storage::Plain
        };
        let mut name = "";
        if let Some((last, end)) = self.path_at(self.at) {
            name = self.text_at(last);
            self.at = end;
        }
        let is_operator = name == "operator" && !matches!(self.peek(), ";" | "," | ")");
        if is_operator && (1..4).any(|ahead| self.text_at(self.at + ahead) == "(") {
            self.at += 1;
            while self.peek() != "(" {
                self.at += 1;
            }
        }
        if is_bracketed && self.eat(")") && self.peek() == "(" {
            self.skip_brackets();
        }
        while self.peek() == "[" {
            storage = Storage::Array;
            self.skip_brackets();
        }
        // A constructor has the name of its class.
        let is_implicit = is_operator || self.peek() == "(" && self.is_class(name);
        Declarator {
            name,
            storage,
            is_implicit,
        }
    }

    fn is_class(&self, name: &str) -> bool {
        self.record == Some(name)
            || (3..=4).any(|back| {
                self.text_at(self.at.wrapping_sub(back)) == name
                    && self.text_at(self.at.wrapping_sub(back - 1)) == "::"
            })
    }

    fn first_value(&mut self, declarator: &Declarator<'a>, line: u32) -> Option<Statement<'a>> {
        let variable = if self.record.is_some() && !self.in_function {
            self.field(declarator.name)
        } else {
            self.declare(declarator.name, declarator.storage)
        };
        self.operators = 0;
        let value = match self.peek() {
            "=" => {
                self.at += 1;
                self.item()
            }
            "(" | "{" => self.bracketed_value(),
            // The variable of a loop over a range.
            ":" if self.in_function => {
                self.at += 1;
                Expression::apply("at", [self.item()])
            }
            // A global starts at zero.
            _ if self.depth == 0 && declarator.storage == Storage::Plain => Expression::number(0.0),
            _ => return None,
        };
        Some(assignment(ExpressionKind::Variable(variable), value, line))
    }

    fn field(&mut self, name: &'a str) -> usize {
        self.sketch.own_names.insert(name);
        *self.fields.entry(name).or_insert_with(|| {
            self.sketch.variables.push(Storage::Shared);
            self.sketch.variables.len() - 1
        })
    }

    /// `(1)` and `{1}` are `1`.
    fn bracketed_value(&mut self) -> Expression<'a> {
        let close = if self.take() == "(" { ")" } else { "}" };
        let mut items = self.items(close);
        match items.len() {
            1 => items.remove(0),
            _ => Expression::apply("{", items),
        }
    }

    fn is_at_parameters(&self) -> bool {
        self.text_at(self.at + 1) == ")" || self.after_type(self.at + 1).is_some()
    }

    fn has_body(&self) -> bool {
        self.body_after(self.at).is_some()
    }

    /// Where the body starts, if the bracket at `open` starts the parameters of a definition.
    fn body_after(&self, open: usize) -> Option<usize> {
        let mut at = self.after_brackets(open);
        let end = at + LONGEST_TRAILER;
        while matches!(
            self.text_at(at),
            "const" | "noexcept" | "override" | "final" | "mutable"
        ) && at < end
        {
            at += 1;
        }
        if self.text_at(at) == "->" {
            at = (at..end).find(|&at| matches!(self.text_at(at), "{" | ";"))?;
        }
        matches!(self.text_at(at), "{" | ":").then_some(at)
    }

    fn function(&mut self, declarator: &Declarator<'a>) {
        let mut function = Function {
            name: declarator.name,
            is_implicit: declarator.is_implicit,
            ..Function::default()
        };
        self.sketch.own_names.insert(function.name);
        function.locals.start = self.sketch.variables.len();
        let in_function = std::mem::replace(&mut self.in_function, true);
        self.nested(|reader| {
            if reader.peek() == "(" {
                let body = reader.body_after(reader.at);
                function.parameters = reader.parameters();
                reader.at = body.unwrap_or(0).max(reader.at);
            }
            reader.initialisers(&mut function.body);
            if reader.eat("{") {
                reader.rest_of_block(&mut function.body);
            }
        });
        self.in_function = in_function;
        function.locals.end = self.sketch.variables.len();
        self.sketch.functions.push(function);
    }

    fn parameters(&mut self) -> Vec<usize> {
        let end = self.after_brackets(self.at);
        let mut parameters = Vec::new();
        while self.at + 1 < end {
            self.at += 1;
            self.at = self.after_type(self.at).unwrap_or(self.at);
            let Declarator { name, storage, .. } = self.declarator();
            if !name.is_empty() {
                let storage = if storage == Storage::Shared {
                    storage
                } else {
                    Storage::Parameter
                };
                parameters.push(self.declare(name, storage));
            }
            while self.at + 1 < end && self.peek() != "," {
                self.skip_brackets();
            }
        }
        self.at = end.max(self.at);
        parameters
    }

    /// A constructor's `: size(0), items(nullptr)`.
    fn initialisers(&mut self, body: &mut Vec<Statement<'a>>) {
        while (self.eat(":") || self.eat(","))
            && let Some((last, end)) = self.path_at(self.at)
            && matches!(self.text_at(end), "(" | "{")
        {
            let line = self.line();
            self.at = end;
            body.push(assignment(
                ExpressionKind::Name(self.text_at(last)),
                self.bracketed_value(),
                line,
            ));
        }
    }

    /// A lambda becomes a function of its own.
    pub fn lambda(&mut self) -> Expression<'a> {
        self.skip_brackets();
        let operators = self.operators;
        self.function(&Declarator {
            name: "",
            storage: Storage::Plain,
            is_implicit: true,
        });
        self.operators = operators;
        Expression::leaf(ExpressionKind::Name("lambda"))
    }
}

fn assignment<'a>(target: ExpressionKind<'a>, value: Expression<'a>, line: u32) -> Statement<'a> {
    let value = Expression::apply("=", [Expression::leaf(target), value]);
    Statement::new(Action::Evaluate, value, line)
}
