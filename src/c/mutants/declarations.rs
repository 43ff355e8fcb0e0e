//! Edits to declarations: start values, macros, types and sizes.

use super::calls::{conversions, reads};
use super::edit::{EditSite, Patch, Switch};
use super::facts::{Type, declared};
use super::kind::EditKind;
use super::operands::near;
use super::proposer::{Proposer, after};
use super::wanted::Widening;
use crate::c::tree::Node;

/// A start value for each number and each array that has none.
pub fn start_values<'a>(at: &mut Proposer<'a>, declaration: Node<'a>) {
    for declarator in declaration.fields("declarator") {
        let Some(name) = declarator.declared_name() else {
            continue;
        };
        let is_unset = at.wanted.unset.iter().any(|it| it == name.text());
        let mut start = |cost, value: &str, code: String| {
            let patch = Patch::insert(declarator.range().end, format!(" = {value}"));
            let (kind, cost) = match value {
                "0" | "{0}" if is_unset => (EditKind::NoStartValue, 1),
                _ => (EditKind::StartValue, cost),
            };
            at.propose(kind, cost, vec![patch], vec![after(declaration, code)]);
        };
        let text = name.text();
        if declarator.kind() == "array_declarator" {
            start(
                4,
                "{0}",
                format!("__builtin_memset({text}, 0, sizeof {text});"),
            );
        } else if declarator == name
            && Type::declared(declaration, name).is_some_and(Type::is_number)
        {
            let values: &[_] = match reader_of(name, declaration) {
                Some(_) => &[(6, "0")],
                None => &[(1, "0"), (3, "1"), (5, "2147483647"), (5, "-2147483647")],
            };
            for &(cost, value) in values {
                start(cost, value, format!("{text} = {value};"));
            }
        }
    }
}

/// `int list[n];` below the statement that reads `n`, and not above it.
pub fn sized_too_soon<'a>(at: &mut Proposer<'a>, declaration: Node<'a>) -> Option<()> {
    let declarators = declaration.fields("declarator");
    let (array, reader) = declarators.iter().find_map(|array| {
        let mut size = array.field("size")?.descendants();
        Some((array, size.find_map(|name| reader_of(name, declaration))?))
    })?;
    let whole = match declarators.iter().position(|other| other == array)? {
        _ if declarators.len() == 1 => declaration.range(),
        0 => array.range().start..declarators[1].range().start,
        place => declarators[place - 1].range().end..array.range().end,
    };
    let moved = format!(" {} {};", declaration.field("type")?.text(), array.text());
    let patches = vec![
        Patch::new(whole, ""),
        Patch::insert(reader.range().end, moved),
    ];
    at.propose(EditKind::Placement, 2, patches, Vec::new());
    Some(())
}

/// The first statement below a declaration that takes a variable's address, as `scanf` does.
fn reader_of<'a>(name: Node<'a>, declaration: Node<'a>) -> Option<Node<'a>> {
    let address = format!("&{}", name.text());
    let siblings = declaration.parent()?.children().into_iter();
    let mut below = siblings.skip_while(|sibling| *sibling != declaration);
    below.find(|statement| {
        statement.text().contains(&address)
            && statement.descendants().any(|node| node.text() == address)
    })
}

/// Another number for each macro, wherever it is one of these expressions.
pub fn macro_values<'a>(at: &mut Proposer<'a>, uses: &[Node<'a>]) {
    for (name, body) in &at.facts.number_macros {
        let digits = body.text().trim_end();
        let range = body.range().start..body.range().start + digits.len();
        let slips = digits.trim().parse().map(near).unwrap_or_default();
        let slips = slips
            .into_iter()
            .map(|(it, cost)| (EditKind::Constant, cost, it.to_string()));
        let figures = at.wanted.numbers_for(digits).into_iter();
        for (kind, cost, other) in slips.chain(figures.map(|it| (EditKind::Figure, 3, it))) {
            let switches: Vec<_> = (uses.iter().filter(|node| node.text() == *name))
                .map(|node| Switch {
                    site: EditSite::Value {
                        start: node.range().start,
                        end: node.range().end,
                    },
                    code: other.clone(),
                    skips_through: None,
                })
                .collect();
            if !switches.is_empty() {
                let patch = Patch::new(range.clone(), other);
                at.propose(kind, cost + 1, vec![patch], switches);
            }
        }
    }
}

/// One wider type throughout the file, and more room in every array.
pub fn throughout<'a>(at: &mut Proposer<'a>, root: Node<'a>) {
    for widening in &at.wanted.widenings {
        match widening {
            Widening::Arrays => more_room(at, root),
            Widening::FloatToDouble => widen(at, root, "float", "double"),
            Widening::IntToLong => widen(at, root, "int", "long"),
            Widening::IntToDouble => widen(at, root, "int", "double"),
        }
    }
}

fn more_room<'a>(at: &mut Proposer<'a>, root: Node<'a>) {
    let patches = root
        .descendants()
        .filter(|node| node.kind() == "array_declarator")
        // Only the first of several dimensions, which a parameter need not repeat.
        .filter(|node| {
            node.field("declarator")
                .is_some_and(|name| name.kind() == "identifier")
        })
        .filter_map(|node| node.field("size"))
        .map(|size| Patch::new(size.range(), format!("10 * ({})", size.text())));
    at.propose(EditKind::Size, 5, patches.collect(), Vec::new());
}

fn widen<'a>(at: &mut Proposer<'a>, root: Node<'a>, narrow: &str, wide: &str) {
    let stay_whole = if (narrow, wide) == ("int", "double") {
        whole_names(root)
    } else {
        Vec::new()
    };
    let mut parts = Vec::new();
    for owner in root.descendants().filter(|node| may_be_widened(*node)) {
        let Some(written) = owner
            .field("type")
            .filter(|written| written.text() == narrow)
        else {
            continue;
        };
        let names: Vec<_> = declared(owner).map(|(name, _)| name).collect();
        if !names.iter().any(|name| stay_whole.contains(name)) {
            parts.push((names, vec![Patch::new(written.range(), wide)]));
        }
    }
    for call in root
        .descendants()
        .filter(|node| node.kind() == "call_expression")
    {
        for conversion in conversions(call) {
            let letters = match (wide, &at.text[conversion.letters.clone()]) {
                ("long", "d" | "i") => "ld",
                ("double", "d" | "i" | "f") if reads(call) => "lf",
                ("double", "d" | "i") => "f",
                _ => continue,
            };
            for (names, patches) in &mut parts {
                let mut tokens = conversion.argument.into_iter().flat_map(Node::descendants);
                if tokens.any(|token| names.contains(&token.text())) {
                    patches.push(Patch::new(conversion.letters.clone(), letters));
                }
            }
        }
    }
    at.propose_parts(
        EditKind::Type,
        5,
        parts.into_iter().map(|it| it.1).collect(),
    );
}

/// The names in an index, a size or a remainder, which cannot become real numbers.
fn whole_names(root: Node<'_>) -> Vec<&str> {
    let places = root.descendants().filter_map(|node| match node.operator() {
        "%" | "%=" => Some(node),
        _ => node.field("index").or(node.field("size")),
    });
    let names = places
        .flat_map(Node::descendants)
        .filter(|node| node.kind() == "identifier");
    names.map(Node::text).collect()
}

/// `main` keeps its types, and `long int` is wide already.
fn may_be_widened(owner: Node) -> bool {
    let function = match owner.kind() {
        "parameter_declaration" => owner.parent().and_then(Node::parent),
        _ => Some(owner),
    };
    owner.kind() != "sized_type_specifier"
        && function
            .and_then(Node::declared_name)
            .is_none_or(|name| name.text() != "main")
}
