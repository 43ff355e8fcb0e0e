//! How often a loop that reads goes round.

use super::facts::{Facts, base, call, comparison, enclosing_function, literal};
use super::model::Count;
use crate::c::tree::Node;

/// Gives the name that a variable's value was read under, if it was.
type ReadAs<'r> = &'r dyn Fn(&str) -> Option<String>;

/// Every part of the tests that can end it: its own, and those before a `break` or a `return`.
/// Each comes with whether the loop goes on when its test holds.
pub fn exits(the_loop: Node<'_>) -> Vec<(Node<'_>, bool)> {
    let leaves = |it: Node| {
        it.descendants()
            .any(|it| ["break_statement", "return_statement"].contains(&it.kind()))
    };
    let body = the_loop.field("body").map_or(Vec::new(), |it| {
        if it.kind() == "compound_statement" {
            it.children()
        } else {
            vec![it]
        }
    });
    let breaks = body
        .into_iter()
        .filter(|it| it.kind() == "if_statement" && it.field("consequence").is_some_and(leaves));
    let tests = the_loop.field("condition").map(|it| (it, true)).into_iter();
    let tests = tests.chain(breaks.filter_map(|it| Some((it.field("condition")?, false))));
    tests
        .flat_map(|(test, goes_on)| test.descendants().map(move |it| (it, goes_on)))
        .collect()
}

/// The value that ends the loop, of the variable that it reads first.
pub fn sentinel(the_loop: Node, facts: &Facts, is_first: impl Fn(&str) -> bool) -> Option<String> {
    exits(the_loop).into_iter().find_map(|(node, goes_on)| {
        if let Some(("strcmp", args)) = call(node) {
            return args
                .iter()
                .find_map(|it| literal(*it))
                .filter(|_| args.iter().any(|it| base(*it).is_some_and(&is_first)));
        }
        let (_, operator, right) =
            comparison(node).filter(|(left, ..)| base(*left).is_some_and(&is_first))?;
        let step = match (operator, goes_on) {
            ("!=" | ">" | "<", true) | ("==" | "<=" | ">=", false) => 0,
            (">=", true) | ("<", false) => -1,
            _ => return None,
        };
        literal(right).or(facts.constant(right).map(|it| (it + step).to_string()))
    })
}

/// The bounds that `do read while (n < 1 || n > 8)` insists on.
pub fn demanded(the_loop: Node, facts: &Facts, is_it: impl Fn(&str) -> bool) -> Option<(i64, i64)> {
    let test = the_loop.field("condition")?;
    let (mut low, mut high) = (None, None);
    for (left, operator, right) in test.descendants().filter_map(comparison) {
        match (
            operator,
            facts
                .constant(right)
                .filter(|_| base(left).is_some_and(&is_it))?,
        ) {
            ("<", bound) => low = Some(bound),
            ("<=", bound) => low = Some(bound + 1),
            (">", bound) => high = Some(bound),
            (">=", bound) => high = Some(bound - 1),
            _ => return None,
        }
    }
    let low = low?;
    Some((low, high.unwrap_or(low + 20)))
        .filter(|(low, high)| low <= high && !test.text().contains("&&"))
}

pub fn counted(the_loop: Node, facts: &Facts, read_as: ReadAs) -> Option<Count> {
    let count = |node| count(node, facts, read_as);
    let mut tests = the_loop.field("condition")?.descendants();
    tests.find_map(|node| {
        if node.kind() == "update_expression" && node.text().ends_with("--") {
            return count(node.field("argument")?);
        }
        let (left, operator, right) = comparison(node)?;
        let start = |counter| {
            start_of(the_loop, counter)
                .and_then(count)
                .or_else(|| count(counter).filter(|it| !it.names.is_empty()))
        };
        let (from, to) = match operator {
            "<" | "<=" | "!=" => (start(left).unwrap_or_default(), count(right)?),
            ">" | ">=" => match facts.constant(right) {
                Some(_) => (
                    count(right)?,
                    start(left.field("argument").unwrap_or(left))?,
                ),
                None => (start(right).unwrap_or_default(), count(left)?),
            },
            _ => return None,
        };
        let (from, to) = if to.names.is_empty() && !from.names.is_empty() {
            (to, from)
        } else {
            (from, to)
        };
        let offset = to
            .offset
            .checked_sub(from.offset)?
            .checked_add(i64::from(operator.len() == 2 && operator != "!="))?;
        (from.names.is_empty() && call(left).is_none() && (!to.names.is_empty() || offset > 0))
            .then_some(Count { offset, ..to })
    })
}

/// What was last assigned to the counter, up to the loop's own test.
fn start_of<'a>(the_loop: Node<'a>, counter: Node) -> Option<Node<'a>> {
    let (name, end) = (
        base(counter)?,
        the_loop
            .field("condition")?
            .range()
            .start
            .min(the_loop.field("body")?.range().start),
    );
    let values = enclosing_function(the_loop)?
        .descendants()
        .take_while(|it| it.range().start < end)
        .filter_map(|it| match it.kind() {
            "init_declarator" if it.declared_name()?.text() == name => it.field("value"),
            "assignment_expression" if it.field("left")?.text() == name => it.field("right"),
            _ => None,
        });
    values.last()
}

fn count(node: Node, facts: &Facts, read_as: ReadAs) -> Option<Count> {
    let fixed = |offset| Count {
        offset,
        ..Count::default()
    };
    if let Some(offset) = facts.constant(node) {
        return Some(fixed(offset));
    }
    if node.kind() == "parenthesized_expression" {
        return count(*node.children().first()?, facts, read_as);
    }
    if node.kind() != "binary_expression" {
        let name = read_as(base(node)?)?;
        return Some(match name.parse() {
            Ok(offset) => fixed(offset),
            Err(_) => Count {
                names: vec![name],
                factor: 1,
                offset: 0,
            },
        });
    }
    let (left, right) = (
        count(node.field("left")?, facts, read_as)?,
        count(node.field("right")?, facts, read_as)?,
    );
    match (node.operator(), &right.names[..]) {
        ("+", []) => Some(Count {
            offset: left.offset.checked_add(right.offset)?,
            ..left
        }),
        ("-", []) => Some(Count {
            offset: left.offset.checked_sub(right.offset)?,
            ..left
        }),
        ("*", _)
            if [&left, &right]
                .iter()
                .all(|it| it.names.is_empty() || it.offset == 0) =>
        {
            Some(Count {
                factor: (left.factor + left.offset).checked_mul(right.factor + right.offset)?,
                names: [left.names, right.names].concat(),
                offset: 0,
            })
        }
        _ => None,
    }
}
