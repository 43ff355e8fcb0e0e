//! Reads statements. Every loop becomes a `while`, a `switch` becomes `if`s, and bare blocks open.

use super::reader::SketchParser;
use super::tree::{Action, Expression, ExpressionKind, Statement};

/// A larger subject of a `switch` is not copied into each of its tests.
const LARGEST_SUBJECT: usize = 24;
/// A chain of `else if` nests, so only a `switch` of so many arms and so near the top becomes one.
const LONGEST_CHAIN: usize = 40;
const SHALLOW: usize = 8;
/// In operators and operands: more labels than fit start a new arm.
const LONGEST_TEST: usize = 200;

impl<'a> SketchParser<'a> {
    /// Up to and with the closing brace, or to the end of the file.
    pub fn rest_of_block(&mut self, block: &mut Vec<Statement<'a>>) {
        while !self.is_done() && !self.eat("}") {
            let start = self.at;
            self.statement(block);
            // A token that starts nothing is passed over.
            self.at = self.at.max(start + 1);
        }
    }

    fn body(&mut self) -> Vec<Statement<'a>> {
        let mut body = Vec::new();
        self.nested(|reader| {
            if reader.eat("{") {
                reader.rest_of_block(&mut body);
            } else {
                reader.statement(&mut body);
            }
        });
        body
    }

    fn condition(&mut self) -> Expression<'a> {
        self.operators = 0;
        self.eat("(");
        let condition = self.expression();
        self.eat(")");
        condition
    }

    fn statement(&mut self, block: &mut Vec<Statement<'a>>) {
        if self.is_too_deep() {
            return;
        }
        self.operators = 0;
        let line = self.line();
        let first = self.peek();
        let second = self.text_at(self.at + 1);
        match first {
            "{" => block.extend(self.body()),
            "try" if second == "{" => self.at += 1,
            "if" | "while" => {
                let action = if self.take() == "if" {
                    Action::If
                } else {
                    Action::Loop
                };
                let mut statement = Statement::new(action, self.condition(), line);
                statement.body = self.body();
                if action == Action::If && self.eat("else") {
                    statement.otherwise = self.body();
                }
                block.push(statement);
            }
            "do" => self.do_loop(block),
            "for" => self.nested(|reader| reader.for_loop(block)),
            "switch" => self.switch(block),
            "catch" if second == "(" => {
                self.at = self.after_brackets(self.at + 1);
                let caught = Expression::leaf(ExpressionKind::Name(first));
                block.push(Statement {
                    body: self.body(),
                    ..Statement::new(Action::If, caught, line)
                });
            }
            "return" | "throw" => block.push(self.jump(Action::Return)),
            "break" => block.push(self.jump(Action::Break)),
            "continue" => block.push(self.jump(Action::Continue)),
            "goto" => block.push(self.jump(Action::Goto)),
            "case" | "default" => {
                self.at += 1;
                block.push(Statement::new(Action::Label, self.item(), line));
                self.eat(":");
            }
            "public" | "private" | "protected" if second == ":" => self.at += 2,
            "template" if second == "<" => {
                self.at = self.after_template(self.at + 1).unwrap_or(self.at + 1);
            }
            "using" | "namespace" => while !matches!(self.take(), ";" | "{" | "") {},
            _ if second == ":" && self.is_at_name() => {
                self.sketch.own_names.insert(first);
                block.push(Statement::new(
                    Action::Label,
                    Expression::leaf(ExpressionKind::Name(first)),
                    line,
                ));
                self.at += 2;
            }
            _ => self.simple(block),
        }
    }

    fn simple(&mut self, block: &mut Vec<Statement<'a>>) {
        if !self.declaration(block) {
            let line = self.line();
            let value = self.expression();
            if value.head != ExpressionKind::Nothing {
                block.push(Statement::new(Action::Evaluate, value, line));
            }
            self.eat(";");
        }
    }

    fn jump(&mut self, action: Action) -> Statement<'a> {
        let line = self.line();
        self.at += 1;
        let has_value = matches!(action, Action::Return | Action::Goto);
        let value = if has_value {
            self.expression()
        } else {
            Expression::default()
        };
        self.eat(";");
        Statement::new(action, value, line)
    }

    fn do_loop(&mut self, block: &mut Vec<Statement<'a>>) {
        let line = self.line();
        self.at += 1;
        let mut body = self.body();
        let test = if self.eat("while") {
            self.condition()
        } else {
            Expression::number(1.0)
        };
        self.eat(";");
        if test.as_number() == Some(0.0) {
            return block.extend(body);
        }
        let mut leave = Statement::new(Action::If, Expression::apply("!", [test]), line);
        leave
            .body
            .push(Statement::new(Action::Break, Expression::default(), line));
        body.push(leave);
        block.push(Statement {
            body,
            ..Statement::new(Action::Loop, Expression::number(1.0), line)
        });
    }

    fn for_loop(&mut self, block: &mut Vec<Statement<'a>>) {
        let line = self.line();
        self.at += 1;
        self.eat("(");
        self.simple(block);
        let test = match self.peek() {
            ";" => Expression::number(1.0),
            ")" => Expression::leaf(ExpressionKind::Name("each")),
            _ => self.expression(),
        };
        self.eat(";");
        let step = self.expression();
        self.eat(")");
        let mut body = self.body();
        body.push(Statement::new(Action::Evaluate, step, line));
        block.push(Statement {
            body,
            ..Statement::new(Action::Loop, test, line)
        });
    }

    fn switch(&mut self, block: &mut Vec<Statement<'a>>) {
        self.at += 1;
        let subject = Some(self.condition()).filter(|subject| subject.size() <= LARGEST_SUBJECT);
        let subject = subject.unwrap_or_default();
        let mut arms: Vec<Statement> = Vec::new();
        let mut default = Vec::new();
        let mut in_default = false;
        let mut follows_label = false;
        for statement in self.body() {
            let is_label = statement.action == Action::Label;
            if is_label && statement.value.head == ExpressionKind::Nothing {
                in_default = true;
            } else if is_label {
                in_default = false;
                let test = Expression::apply("==", [subject.clone(), statement.value]);
                match arms
                    .last_mut()
                    .filter(|arm| follows_label && arm.value.size() < LONGEST_TEST)
                {
                    Some(arm) => {
                        arm.value = Expression::apply("||", [std::mem::take(&mut arm.value), test]);
                    }
                    None => arms.push(Statement::new(Action::If, test, statement.line)),
                }
            } else if let Some(arm) = arms.last_mut().filter(|_| !in_default) {
                arm.body.push(statement);
            } else {
                default.push(statement);
            }
            follows_label = is_label;
        }
        drop_breaks(&mut default);
        let is_chained = self.depth < SHALLOW && arms.len() <= LONGEST_CHAIN;
        let mut rest = default;
        if is_chained {
            for mut arm in arms.into_iter().rev() {
                drop_breaks(&mut arm.body);
                arm.otherwise = rest;
                rest = vec![arm];
            }
        } else {
            drop_breaks(&mut arms);
            block.extend(arms);
        }
        block.extend(rest);
    }
}

/// Removes each `break` that leaves the `switch` rather than a loop in it.
fn drop_breaks(block: &mut Vec<Statement>) {
    block.retain(|statement| statement.action != Action::Break);
    for statement in block
        .iter_mut()
        .filter(|statement| statement.action == Action::If)
    {
        drop_breaks(&mut statement.body);
        drop_breaks(&mut statement.otherwise);
    }
}
