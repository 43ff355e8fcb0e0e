//! One form for each expression: constants are worked out, and all tests use `<`, `==`, `&&`, `!`.

use std::mem::take;

use super::library;
use crate::similar::sketch::{Expression, ExpressionKind};

pub fn fold(value: &mut Expression) {
    value.rewrite(&mut |part| {
        if let ExpressionKind::Operator(operator) = part.head
            && !matches!(operator, "=" | "{" | "," | "address")
        {
            *part = folded(operator, take(&mut part.operands));
        } else if part.head == ExpressionKind::Call {
            library::simplify(part);
        }
    });
}

pub fn not(mut value: Expression) -> Expression {
    match value.head {
        ExpressionKind::Number(number) => truth(number == 0.0),
        ExpressionKind::Operator("!") => value.operands.remove(0),
        _ => Expression::apply("!", [value]),
    }
}

pub fn all(tests: Vec<Expression>) -> Expression {
    let mut tests = flattened("&&", tests);
    if tests.iter().any(|test| test.as_number() == Some(0.0)) {
        return truth(false);
    }
    tests.retain(|test| test.as_number().is_none());
    joined("&&", tests, 1.0)
}

fn truth<'a>(holds: bool) -> Expression<'a> {
    Expression::number(f64::from(holds))
}

fn folded<'a>(operator: &'a str, mut operands: Vec<Expression<'a>>) -> Expression<'a> {
    match (operator, &mut operands[..]) {
        ("!", [value]) => not(take(value)),
        ("&&", _) => all(operands),
        ("||", _) => not(all(operands.into_iter().map(not).collect())),
        ("+", _) => gathered("+", operands, 0.0, |a, b| a + b),
        ("*", _) => gathered("*", operands, 1.0, |a, b| a * b),
        ("<", [a, b]) | (">", [b, a]) => less(take(a), take(b)),
        (">=", [a, b]) | ("<=", [b, a]) => not(less(take(a), take(b))),
        ("==", [a, b]) => equal(take(a), take(b)),
        ("!=", [a, b]) => not(equal(take(a), take(b))),
        ("-" | "^", [a, b]) if is_same(a, b) => Expression::number(0.0),
        (
            "-",
            [
                _,
                Expression {
                    head: ExpressionKind::Number(number),
                    ..
                },
            ],
        ) => {
            *number = 0.0 - *number;
            folded("+", operands)
        }
        ("/", [a, b]) if b.as_number() == Some(1.0) => take(a),
        ("|" | "^" | "<<" | ">>", [a, b]) if b.as_number() == Some(0.0) => take(a),
        ("/" | "%", [a, b]) => match (a.as_number(), b.as_number()) {
            (Some(a), Some(b)) if b != 0.0 && operator == "%" => Expression::number(a % b),
            (Some(a), Some(b)) if a % b == 0.0 => Expression::number(a / b),
            _ => Expression::apply(operator, operands),
        },
        ("at", [place]) if place.is("address") => place.operands.remove(0),
        ("?", [test, then, otherwise]) => match test.as_number() {
            Some(0.0) => take(otherwise),
            Some(_) => take(then),
            None if test.is("!") => {
                Expression::apply("?", [not(take(test)), take(otherwise), take(then)])
            }
            None => Expression::apply("?", operands),
        },
        _ => Expression::apply(operator, operands),
    }
}

/// Whether two expressions must have one value.
fn is_same(a: &Expression, b: &Expression) -> bool {
    a == b
        && !matches!(
            a.head,
            ExpressionKind::Call | ExpressionKind::Nothing | ExpressionKind::Name("sizeof")
        )
}

fn flattened<'a>(operator: &str, operands: Vec<Expression<'a>>) -> Vec<Expression<'a>> {
    if !operands.iter().any(|operand| operand.is(operator)) {
        return operands;
    }
    let mut flat = Vec::new();
    for operand in operands {
        if operand.is(operator) {
            flat.extend(operand.operands);
        } else {
            flat.push(operand);
        }
    }
    flat
}

fn joined<'a>(operator: &'a str, mut operands: Vec<Expression<'a>>, unit: f64) -> Expression<'a> {
    match operands.len() {
        0 => Expression::number(unit),
        1 => operands.remove(0),
        _ => Expression::apply(operator, operands),
    }
}

/// A sum or a product, with its constants made one and put last.
fn gathered<'a>(
    operator: &'a str,
    operands: Vec<Expression<'a>>,
    unit: f64,
    combine: fn(f64, f64) -> f64,
) -> Expression<'a> {
    let mut operands = flattened(operator, operands);
    let constant = operands
        .iter()
        .filter_map(Expression::as_number)
        .fold(unit, combine);
    if operator == "*" && constant == 0.0 {
        return Expression::number(0.0);
    }
    operands.retain(|operand| operand.as_number().is_none());
    operands.extend((constant != unit).then(|| Expression::number(constant)));
    joined(operator, operands, unit)
}

/// Takes the sides for whole numbers, so that `i <= n - 1` is `i < n`, and `i <= 9` is `i < 10`.
fn less<'a>(a: Expression<'a>, b: Expression<'a>) -> Expression<'a> {
    match (a.as_number(), b.as_number()) {
        (Some(a), Some(b)) => truth(a < b),
        (Some(a), None) => not(Expression::apply("<", [b, Expression::number(a + 1.0)])),
        _ if is_same(&a, &b) => truth(false),
        _ if adds(&a, -1.0) => not(Expression::apply("<", [b, without_constant(a)])),
        _ if adds(&b, 1.0) => not(Expression::apply("<", [without_constant(b), a])),
        _ => Expression::apply("<", [a, b]),
    }
}

fn adds(value: &Expression, constant: f64) -> bool {
    value.is("+") && value.operands.last().and_then(Expression::as_number) == Some(constant)
}

fn without_constant(mut sum: Expression) -> Expression {
    sum.operands.pop();
    joined("+", sum.operands, 0.0)
}

fn equal<'a>(a: Expression<'a>, b: Expression<'a>) -> Expression<'a> {
    match (a.as_number(), b.as_number()) {
        (Some(a), Some(b)) => truth(a == b),
        (Some(0.0), _) => not(b),
        (_, Some(0.0)) => not(a),
        _ if is_same(&a, &b) => truth(true),
        _ => Expression::apply("==", [a, b]),
    }
}
