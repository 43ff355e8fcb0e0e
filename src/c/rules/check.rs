//! From rules and a program to findings that say what broke each rule, and where.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::constructs::RuleScope;
use super::dead_code::is_dead;
use super::expanded::Expanded;
use super::outline::CallGraph;
use super::rule::SourceRule;
use crate::c::tree::{Node, SyntaxTree};
use crate::error::{Error, Result};
use crate::model::{Explanation, Finding, FindingName, Location};
use crate::text::some_of;

const MOST_PLACES_NAMED: usize = 12;

/// One way in which a program breaks a rule.
struct Break {
    sentence: String,
    place: Option<Location>,
}

/// A finding for each broken rule. Where the code that a rule covers cannot be parsed, nothing is
/// known, and that is an error. Unless it `starts_in_main`, the TA's code may call any function.
pub fn broken(
    rules: &[SourceRule],
    source: &Expanded,
    starts_in_main: bool,
) -> Result<Vec<Finding>> {
    let tree = SyntaxTree::parse(&source.text)
        .map_err(|why| Error::cannot_look(format!("the program {why}")))?;
    let outline = CallGraph::of(&tree, source);
    let mut findings = Vec::new();
    for rule in rules {
        let start = rule.within.as_ref().map(|name| outline.named(name));
        let scope = RuleScope {
            source,
            outline: &outline,
            only: start.map(|start| start.map(|start| outline.reach(start)).unwrap_or_default()),
        };
        ensure_parsed(&scope)?;
        let mut breaks = missing_functions(rule, &outline);
        if start != Some(None) {
            breaks.extend(forbidden_uses(rule, &scope));
            breaks.extend(missing_uses(rule, &scope, starts_in_main));
            breaks.extend(long_functions(rule, &scope));
        }
        if breaks.is_empty() {
            continue;
        }
        let sentences = breaks.iter().map(|each| each.sentence.as_str());
        let advice = sentences.chain(rule.feedback.as_deref()).join(" ");
        findings.push(Finding {
            location: breaks.into_iter().find_map(|each| each.place),
            ..Finding::new(
                FindingName::Rule(rule.name.clone()),
                Explanation::public(advice),
            )
        });
    }
    Ok(findings)
}

fn ensure_parsed(scope: &RuleScope) -> Result<()> {
    let covered = scope.functions().map(|(_, function)| function.node);
    // A function may be hiding in whatever else could not be read.
    let mut between = scope.outline.root.children();
    between.retain(|node| node.kind() != "function_definition" && node.text() != ";");
    let Some(unread) = covered.chain(between).find(|node| node.has_errors()) else {
        return Ok(());
    };
    let innermost = unread.descendants().find(|node| node.kind() == "ERROR");
    let place = scope.source.place(innermost.unwrap_or(unread));
    let place = place.map_or("the program".to_owned(), written);
    Err(Error::cannot_look(format!("{place} cannot be parsed")))
}

fn missing_functions(rule: &SourceRule, outline: &CallGraph) -> Vec<Break> {
    let wanted: BTreeSet<_> = rule.within.iter().chain(&rule.define).collect();
    let missing = wanted
        .into_iter()
        .filter(|name| outline.named(name).is_none());
    let breaks = missing.map(|name| Break {
        sentence: format!("Your program has to define a function called {name}."),
        place: None,
    });
    breaks.collect()
}

fn forbidden_uses(rule: &SourceRule, scope: &RuleScope) -> Vec<Break> {
    let breaks = rule.forbid.iter().filter_map(|&construct| {
        let places = places(scope, scope.uses(construct));
        let first = (*places.first()?).clone();
        let listed = some_of(places.into_iter().map(written), MOST_PLACES_NAMED);
        let subject = match &rule.within {
            Some(name) => format!("The function {name}, with what it calls,"),
            None => "Your program".to_owned(),
        };
        Some(Break {
            sentence: format!("{subject} may not use {construct}, and does at {listed}."),
            place: Some(first),
        })
    });
    breaks.collect()
}

fn missing_uses(rule: &SourceRule, scope: &RuleScope, starts_in_main: bool) -> Vec<Break> {
    let start = rule
        .within
        .as_ref()
        .and_then(|name| scope.outline.named(name));
    let entry = start.or(scope.outline.named("main").filter(|_| starts_in_main));
    let live = entry.map(|entry| scope.outline.live_reach(entry));
    let never_called = scope
        .functions()
        .filter(|(at, _)| live.as_ref().is_some_and(|it| !it.contains(at)));
    let never_called = never_called
        .map(|(_, function)| function.node.range())
        .collect_vec();
    let runs = |token: Node| {
        !is_dead(token)
            && !never_called
                .iter()
                .any(|it| it.contains(&token.range().start))
    };
    let start = start.map(|index| &scope.outline.functions[index]);
    let subject = start.map_or("Your program".to_owned(), |function| {
        format!("The function {}, or one that it calls,", function.name)
    });
    let required = rule.require.iter();
    let missing = required.filter(|&&construct| !scope.uses(construct).into_iter().any(runs));
    let breaks = missing.map(|construct| Break {
        sentence: match scope.uses(*construct).is_empty() {
            true => format!("{subject} has to use {construct}."),
            false => {
                format!("{subject} has to use {construct}, and does only in code that never runs.")
            }
        },
        place: start.and_then(|function| scope.source.place(function.node).cloned()),
    });
    breaks.collect()
}

fn long_functions(rule: &SourceRule, scope: &RuleScope) -> Vec<Break> {
    let Some(most) = rule.max_lines else {
        return Vec::new();
    };
    let breaks = scope.functions().filter_map(|(_, function)| {
        let length = scope.length(function);
        let place = scope.source.place(function.node)?;
        (length > most).then(|| Break {
            sentence: format!(
                "The function {} at {} has {length} lines of code, and may have {most}.",
                function.name,
                written(place)
            ),
            place: Some(place.clone()),
        })
    });
    breaks.take(MOST_PLACES_NAMED).collect()
}

fn places<'s>(scope: &RuleScope<'s>, tokens: Vec<Node>) -> BTreeSet<&'s Location> {
    let tokens = tokens.into_iter();
    tokens
        .filter_map(|token| scope.source.place(token))
        .collect()
}

fn written(place: &Location) -> String {
    format!("{}:{}", place.file, place.line)
}
