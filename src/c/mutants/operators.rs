//! Edits to operators, and to how they group their operands.

use super::edit::Patch;
use super::facts::{Type, is_arithmetic, is_comparison, is_logical};
use super::kind::EditKind;
use super::proposer::{Proposer, as_value, chain_of, converter_of, exchange, is_condition, tight};
use crate::c::tree::Node;

/// What may have been meant by each operator, and the cost of supposing so.
fn meant_by(operator: &str) -> &'static [(&'static str, u32)] {
    match operator {
        "<" => &[("<=", 1), (">", 2), (">=", 4), ("!=", 5), ("==", 6)],
        "<=" => &[("<", 1), (">=", 2), (">", 4), ("==", 5), ("!=", 6)],
        ">" => &[(">=", 1), ("<", 2), ("<=", 4), ("!=", 5), ("==", 5)],
        ">=" => &[(">", 1), ("<=", 2), ("<", 4), ("==", 5), ("!=", 6)],
        "==" => &[("!=", 3), ("<=", 4), (">=", 4), ("<", 5), (">", 5)],
        "!=" => &[("==", 3), ("<", 4), (">", 4), ("<=", 5), (">=", 5)],
        "&&" => &[("||", 2)],
        "||" => &[("&&", 2)],
        "+" => &[("-", 3), ("*", 5)],
        "-" => &[("+", 3), ("/", 6), ("%", 6)],
        "*" => &[("/", 4), ("+", 5)],
        "/" => &[("%", 3), ("*", 4), ("-", 6)],
        "%" => &[("/", 3)],
        "&" => &[("%", 3), ("&&", 3)],
        "|" => &[("||", 3)],
        "++" => &[("--", 3)],
        "--" => &[("++", 3)],
        "=" => &[("+=", 4), ("-=", 6), ("*=", 6)],
        "+=" => &[("=", 3), ("-=", 3), ("*=", 5)],
        "-=" => &[("+=", 3), ("=", 4)],
        "*=" => &[("+=", 4), ("=", 4), ("/=", 4)],
        "/=" => &[("%=", 3), ("*=", 4)],
        "%=" => &[("/=", 3)],
        _ => &[],
    }
}

pub fn propose<'a>(at: &mut Proposer<'a>, node: Node<'a>) {
    other_operators(at, node);
    match node.kind() {
        "binary_expression" => binary(at, node),
        "assignment_expression" => assignment(at, node),
        "update_expression" => update(at, node),
        "unary_expression" => unary(at, node),
        _ => None,
    };
    if is_condition(node) {
        condition(at, node);
    }
}

fn kind_of(node: Node) -> EditKind {
    if is_comparison(node) {
        EditKind::Comparison
    } else if is_logical(node) {
        EditKind::Condition
    } else {
        EditKind::Arithmetic
    }
}

fn other_operators<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    if matches!(node.kind(), "unary_expression" | "pointer_expression") {
        return None;
    }
    let token = node.field("operator")?;
    let host = chain_of(node);
    let is_number = at.type_of(host).is_some_and(Type::is_number);
    let is_whole = at.is_whole(host);
    for &(other, cost) in meant_by(token.kind()) {
        let compiles = match other {
            "%" | "%=" => is_whole,
            "*" | "/" | "+" | "-" | "+=" | "-=" | "*=" | "/=" => is_number,
            _ => true,
        };
        if compiles {
            at.within(
                kind_of(node),
                cost,
                host,
                vec![Patch::new(token.range(), other)],
            );
        }
    }
    Some(())
}

fn binary<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    let left = node.field("left")?;
    let right = node.field("right")?;
    if is_comparison(node) {
        return comparison(at, node, left, right);
    }
    if !at.type_of(node).is_some_and(Type::is_number) {
        return None;
    }
    let host = chain_of(node);
    let is_by_one = is_arithmetic(node) && right.text() == "1";
    let without_right = vec![Patch::new(left.range().end..node.range().end, "")];
    if is_by_one {
        at.within(EditKind::OffByOne, 1, host, without_right);
    } else {
        at.within(kind_of(node), 4, host, without_right);
    }
    let without_left = vec![Patch::new(node.range().start..right.range().start, "")];
    at.within(kind_of(node), 5, host, without_left);
    if is_logical(node) {
        whole_chain(at, node);
        return Some(());
    }
    if matches!(node.operator(), "-" | "/" | "%") {
        at.within(EditKind::Order, 4, host, exchange(left, right));
    }
    if node.operator() == "/" && at.is_whole(host) {
        let mut patches = exchange(left, right);
        patches.push(Patch::new(node.field("operator")?.range(), "%"));
        at.within(EditKind::Arithmetic, 7, host, patches);
    }
    if node.operator() == "^" && right.text() == "2" {
        at.retype(
            EditKind::Arithmetic,
            2,
            node,
            format!("({0} * {0})", tight(left)),
        );
    }
    regroup(at, node, left, right);
    widen(at, node, left, right);
    Some(())
}

fn comparison<'a>(
    at: &mut Proposer<'a>,
    node: Node<'a>,
    left: Node<'a>,
    right: Node<'a>,
) -> Option<()> {
    if is_comparison(left) {
        // `a < b < c`
        let middle = left.field("right")?.text();
        let second_half = Patch::insert(left.range().end, format!(" && {middle}"));
        at.within(EditKind::Comparison, 1, node, vec![second_half]);
    }
    if !matches!(node.operator(), "==" | "!=") {
        return None;
    }
    cross_multiply(at, node, left, right);
    if node.parent()?.kind() == "expression_statement" {
        let token = node.field("operator")?.range();
        at.within(EditKind::Comparison, 1, node, vec![Patch::new(token, "=")]);
    }
    if at.type_of(left)?.is_string() {
        let by_content = format!(
            "strcmp({}, {}) {} 0",
            left.text(),
            right.text(),
            node.operator()
        );
        at.replace(EditKind::Comparison, 2, node, by_content);
    }
    Some(())
}

/// `a / b == c / d`, which rounds, as `a * d == c * b`.
fn cross_multiply<'a>(
    at: &mut Proposer<'a>,
    node: Node<'a>,
    left: Node<'a>,
    right: Node<'a>,
) -> Option<()> {
    let [a, b] = quotient(left)?;
    let [c, d] = quotient(right)?;
    at.replace(
        EditKind::Arithmetic,
        3,
        node,
        format!("{a} * {d} {} {c} * {b}", node.operator()),
    );
    Some(())
}

fn quotient(node: Node) -> Option<[String; 2]> {
    match node.operator() {
        "/" => Some([tight(node.field("left")?), tight(node.field("right")?)]),
        "" if node.kind() == "parenthesized_expression" => quotient(*node.children().first()?),
        _ => None,
    }
}

/// Every `&&` of one condition as `||`, or the reverse.
fn whole_chain<'a>(at: &mut Proposer<'a>, node: Node<'a>) {
    let links = std::iter::successors(Some(node), |link| link.field("left"));
    let patches: Vec<_> = links
        .take_while(|link| link.operator() == node.operator())
        .filter_map(|link| link.field("operator"))
        .map(|token| Patch::new(token.range(), meant_by(token.kind())[0].0))
        .collect();
    if patches.len() > 1 && chain_of(node) == node {
        at.within(EditKind::Condition, 2, node, patches);
    }
}

/// Parentheses that were left out: `a + b / 2`, `a / b * c` and `a - b + c`.
fn regroup<'a>(at: &mut Proposer<'a>, node: Node<'a>, left: Node<'a>, right: Node<'a>) {
    let mut groups = Vec::new();
    if is_arithmetic(right) {
        groups.extend(right.field("left").map(|inner| (left, inner)));
    }
    if is_arithmetic(left) && left.operator() != "+" {
        groups.extend(left.field("right").map(|inner| (inner, right)));
    }
    for (first, last) in groups {
        let open = Patch::insert(first.range().start, "(");
        let close = Patch::insert(last.range().end, ")");
        at.within(EditKind::Arithmetic, 3, chain_of(node), vec![open, close]);
    }
}

/// A division that loses its fraction, or a product that overflows.
fn widen<'a>(at: &mut Proposer<'a>, node: Node<'a>, left: Node<'a>, right: Node<'a>) {
    let mut outer = node.ancestors();
    let needs_whole = |it: Node| it.kind() == "subscript_expression" || it.operator() == "%";
    let cast = match node.operator() {
        // One edit that does not compile costs a second build of them all.
        "/" if outer.any(needs_whole) => return,
        "/" => "(double)",
        "*" => "(long)",
        _ => return,
    };
    if at.is_whole(left) && at.is_whole(right) {
        let patch = Patch::insert(left.range().start, cast);
        let cost = if node.operator() == "/" { 2 } else { 4 };
        at.within(EditKind::Conversion, cost, converter_of(node), vec![patch]);
    }
}

fn assignment<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    let left = node.field("left")?;
    let right = node.field("right")?;
    if node.operator() != "=" {
        let (token, sign) = (
            node.field("operator")?.range(),
            node.operator().trim_end_matches('='),
        );
        let of = at.type_of(left).filter(|_| matches!(sign, "%" | "/"))?;
        for other in at.variables().iter().filter(|it| it.of == of) {
            let patch = Patch::new(token.clone(), format!("= {} {sign}", other.name));
            at.within(EditKind::Variable, 6, node, vec![patch]);
        }
        return None;
    }
    let outermost = std::iter::successors(Some(node), |inner| {
        inner
            .parent()
            .filter(|outer| outer.kind() == "parenthesized_expression")
    });
    let is_tested = is_condition(node) || outermost.last()?.parent().is_some_and(is_logical);
    if is_tested {
        let token = node.field("operator")?.range();
        at.within(EditKind::Comparison, 1, node, vec![Patch::new(token, "==")]);
    }
    let mut leftmost = std::iter::successors(Some(right), |it| {
        it.field("left").filter(|_| is_logical(*it))
    });
    if let Some(test) = leftmost.find(|it| is_tested && is_comparison(*it)) {
        // `c = getchar() != EOF`
        let open = Patch::insert(node.range().start, "(");
        let close = Patch::insert(test.field("left")?.range().end, ")");
        at.within(EditKind::Condition, 1, node, vec![open, close]);
    }
    let is_variable = right.kind() == "identifier" && !at.facts.macros.contains_key(right.text());
    if is_variable || right.kind() == "subscript_expression" {
        at.within(EditKind::Order, 4, node, exchange(left, right));
    }
    Some(())
}

/// `i++` where its value is used.
fn update<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    if matches!(
        node.parent()?.kind(),
        "expression_statement" | "for_statement" | "comma_expression"
    ) {
        return None;
    }
    let name = node.field("argument")?.text();
    let step = node.operator();
    let other_side = if node.text().starts_with(step) {
        format!("{name}{step}")
    } else {
        format!("{step}{name}")
    };
    at.replace(EditKind::Arithmetic, 3, node, other_side);
    at.replace(
        EditKind::Arithmetic,
        3,
        node,
        format!("({name} {} 1)", &step[..1]),
    );
    at.replace(EditKind::Arithmetic, 4, node, name);
    Some(())
}

fn unary<'a>(at: &mut Proposer<'a>, node: Node<'a>) -> Option<()> {
    let kind = if node.operator() == "!" {
        EditKind::Condition
    } else {
        EditKind::Arithmetic
    };
    let without = Patch::new(node.field("operator")?.range(), "");
    at.within(kind, 3, as_value(node), vec![without]);
    Some(())
}

/// The opposite of a condition, and one more case for it to take in or leave out.
fn condition<'a>(at: &mut Proposer<'a>, node: Node<'a>) {
    if !is_comparison(node) {
        at.replace(EditKind::Condition, 4, node, format!("!{}", tight(node)));
    }
    let narrowed = if node.operator() == "||" {
        tight(node)
    } else {
        node.text().to_owned()
    };
    for variable in at
        .variables()
        .iter()
        .filter(|variable| variable.of.is_whole())
        .take(6)
    {
        let name = variable.name;
        for edge in ["0", "1"] {
            at.replace(
                EditKind::Condition,
                8,
                node,
                format!("{narrowed} && {name} != {edge}"),
            );
            at.replace(
                EditKind::Condition,
                8,
                node,
                format!("{} || {name} == {edge}", node.text()),
            );
        }
    }
}
