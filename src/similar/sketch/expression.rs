//! Reads expressions. One thing that C can spell in several ways comes out in one.

use super::reader::SketchParser;
use super::tree::{Expression, ExpressionKind};
use crate::c::lexer::{LexemeKind, is_basic_type};

/// A statement with more is cut there, and its rest is read as another.
const MOST_OPERATORS: usize = 300;
/// Larger targets of `+=` are not copied, since copies of copies would grow without bound.
const LARGEST_TARGET: usize = 24;

const ASSIGNMENT: u8 = 2;
const PREFIX: u8 = 14;

/// The usual spelling of a binary operator, and how tightly it binds.
fn binary(text: &str) -> Option<(&str, u8)> {
    let power = match text {
        "," => 1,
        "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" => ASSIGNMENT,
        "?" => 3,
        "or" => return binary("||"),
        "and" => return binary("&&"),
        "||" => 4,
        "&&" => 5,
        "|" => 6,
        "^" => 7,
        "&" => 8,
        "==" | "!=" => 9,
        "<" | ">" | "<=" | ">=" => 10,
        "<<" | ">>" => 11,
        "+" | "-" => 12,
        "*" | "/" | "%" => 13,
        _ => return None,
    };
    Some((text, power))
}

impl<'a> SketchParser<'a> {
    pub fn expression(&mut self) -> Expression<'a> {
        self.binding(0)
    }

    /// An expression that a comma ends.
    pub fn item(&mut self) -> Expression<'a> {
        self.binding(ASSIGNMENT)
    }

    /// The items after an opening bracket, up to and with `close`.
    pub fn items(&mut self, close: &str) -> Vec<Expression<'a>> {
        let mut items = Vec::new();
        let before = self.operators;
        let mut most = before;
        while self.peek() != close {
            // Items lie side by side, so only the deepest counts.
            self.operators = before;
            items.push(self.item());
            most = most.max(self.operators);
            if !self.eat(",") {
                break;
            }
        }
        self.operators = most;
        self.eat(close);
        items
    }

    fn may_go_on(&mut self) -> bool {
        self.operators += 1;
        self.operators < MOST_OPERATORS
    }

    fn binding(&mut self, least: u8) -> Expression<'a> {
        if self.is_too_deep() {
            return Expression::default();
        }
        self.depth += 1;
        let mut left = self.prefixed();
        while let Some((operator, power)) = binary(self.peek())
            && power >= least
            && self.may_go_on()
        {
            self.at += 1;
            left = match operator {
                "?" => {
                    let then = self.expression();
                    self.eat(":");
                    Expression::apply("?", [left, then, self.item()])
                }
                "=" => Expression::apply("=", [left, self.item()]),
                _ if power == ASSIGNMENT => {
                    update(left, &operator[..operator.len() - 1], self.item())
                }
                _ => Expression::apply(operator, [left, self.binding(power + 1)]),
            };
        }
        self.depth -= 1;
        left
    }

    fn prefixed(&mut self) -> Expression<'a> {
        let first = self.peek();
        let operator = match first {
            "*" => "at",
            "&" => "address",
            "!" | "not" => "!",
            "+" | "-" | "~" | "++" | "--" => first,
            "new" | "delete" if self.variable(first).is_none() => return self.allocation(),
            "(" if self.eat_cast() => return self.binding(PREFIX),
            _ => {
                let primary = self.primary();
                return self.suffixed(primary);
            }
        };
        self.at += 1;
        let operand = self.binding(PREFIX);
        match operator {
            "+" => operand,
            "-" => Expression::apply("-", [Expression::number(0.0), operand]),
            "++" | "--" => update(operand, &operator[1..], Expression::number(1.0)),
            _ => Expression::apply(operator, [operand]),
        }
    }

    fn eat_cast(&mut self) -> bool {
        let end = self
            .after_type(self.at + 1)
            .map(|end| self.after_stars(end));
        let is_cast = end.is_some_and(|end| self.text_at(end) == ")");
        if is_cast {
            self.skip_brackets();
        }
        is_cast
    }

    fn allocation(&mut self) -> Expression<'a> {
        let mut operands = vec![Expression::leaf(ExpressionKind::Name(self.take()))];
        if self.peek() == "[" {
            self.skip_brackets();
        }
        if self.peek() != "(" {
            operands.push(self.binding(PREFIX));
        } else {
            self.at += 1;
            operands.extend(self.items(")"));
        }
        Expression {
            head: ExpressionKind::Call,
            operands,
        }
    }

    fn primary(&mut self) -> Expression<'a> {
        match (self.kind_at(self.at), self.peek()) {
            (LexemeKind::Number, _) => Expression::number(number(self.take())),
            (LexemeKind::Character, _) => Expression::number(character(self.take())),
            (LexemeKind::Text, text) => {
                while self.kind_at(self.at) == LexemeKind::Text {
                    self.at += 1;
                }
                Expression::leaf(ExpressionKind::Text(text))
            }
            (LexemeKind::Name, _) | (_, "::") => self.name(),
            (_, "(") => {
                self.at += 1;
                let inner = self.expression();
                self.eat(")");
                inner
            }
            (_, "{") => {
                self.at += 1;
                Expression::apply("{", self.items("}"))
            }
            (_, "[") => self.lambda(),
            (_, "sizeof") => {
                self.at += 1;
                if self.peek() == "(" {
                    self.skip_brackets();
                } else {
                    self.binding(PREFIX);
                }
                Expression::leaf(ExpressionKind::Name("sizeof"))
            }
            (_, word) if is_basic_type(word) => {
                // `double(x)` is a cast.
                self.at += 1;
                self.binding(PREFIX)
            }
            _ => Expression::default(),
        }
    }

    fn name(&mut self) -> Expression<'a> {
        let Some((last, end)) = self.path_at(self.at) else {
            self.at += 1;
            return Expression::default();
        };
        let is_qualified = last > self.at;
        let name = self.text_at(last);
        self.at = end;
        if let Some(variable) = self.variable(name).filter(|_| !is_qualified) {
            return Expression::leaf(ExpressionKind::Variable(variable));
        }
        match name {
            "true" => Expression::number(1.0),
            "false" | "NULL" | "nullptr" | "EXIT_SUCCESS" => Expression::number(0.0),
            "this" if self.eat("->") => Expression::leaf(ExpressionKind::Name(self.take())),
            _ if name.ends_with("_cast") => self.binding(PREFIX),
            _ => Expression::leaf(ExpressionKind::Name(name)),
        }
    }

    fn suffixed(&mut self, mut value: Expression<'a>) -> Expression<'a> {
        while matches!(self.peek(), "(" | "[" | "." | "->" | "++" | "--") && self.may_go_on() {
            value = match self.take() {
                "(" => {
                    let mut operands = self.items(")");
                    operands.insert(0, value);
                    Expression {
                        head: ExpressionKind::Call,
                        operands,
                    }
                }
                "[" => {
                    let place = Expression::apply("+", [value, self.expression()]);
                    self.eat("]");
                    Expression::apply("at", [place])
                }
                "." => self.member(value),
                "->" => self.member(Expression::apply("at", [value])),
                step => update(value, &step[1..], Expression::number(1.0)),
            };
        }
        value
    }

    fn member(&mut self, owner: Expression<'a>) -> Expression<'a> {
        let name = if self.is_at_name() { self.take() } else { "" };
        Expression {
            head: ExpressionKind::Member(name),
            operands: vec![owner],
        }
    }
}

/// `x = x + 1`, for `x += 1` and `x++`.
fn update<'a>(target: Expression<'a>, operator: &'a str, by: Expression<'a>) -> Expression<'a> {
    let copy = (target.size() <= LARGEST_TARGET).then(|| target.clone());
    let value = Expression::apply(operator, [copy.unwrap_or_default(), by]);
    Expression::apply("=", [target, value])
}

fn number(text: &str) -> f64 {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hex) => u64::from_str_radix(hex, 16).unwrap_or_default() as f64,
        None => digits
            .trim_end_matches(['f', 'F'])
            .parse()
            .unwrap_or_default(),
    }
}

fn character(literal: &str) -> f64 {
    f64::from(match literal.as_bytes() {
        [_, b'\\', b'n', ..] => b'\n',
        [_, b'\\', b't', ..] => b'\t',
        [_, b'\\', b'r', ..] => b'\r',
        [_, b'\\', b'0', ..] => 0,
        [_, b'\\', byte, ..] | [_, byte, ..] => *byte,
        _ => 0,
    })
}
