//! Edits to declarations: start values, macros, types and sizes.

use super::calls::{conversions, reads};
use super::edit::{Patch, Site, Switch};
use super::facts::Type;
use super::kind::Kind;
use super::operands::near;
use super::proposer::{Proposer, after};
use crate::syntax::tree::Node;

/// A start value for each number that has none. Without one it holds zero.
pub fn start_values<'a>(at: &mut Proposer<'a>, declaration: Node<'a>) {
    for name in declaration.fields("declarator") {
        let is_number = Type::declared(declaration, name).is_some_and(Type::is_number);
        if name.kind() != "identifier" || !is_number {
            continue;
        }
        for (cost, value) in [(3, "1"), (5, "2147483647"), (5, "-2147483647")] {
            let patch = Patch::insert(name.range().end, format!(" = {value}"));
            let switch = after(declaration, format!("{} = {value};", name.text()));
            at.propose(Kind::StartValue, cost, vec![patch], vec![switch]);
        }
    }
}

/// Another number for each macro, wherever it is one of these expressions.
pub fn macro_values<'a>(at: &mut Proposer<'a>, uses: &[Node<'a>]) {
    for (name, body) in &at.facts.macros {
        let digits = body.text().trim_end();
        let range = body.range().start..body.range().start + digits.len();
        for (other, cost) in digits.trim().parse().map(near).unwrap_or_default() {
            let switches: Vec<_> = (uses.iter().filter(|node| node.text() == *name))
                .map(|node| Switch {
                    site: Site::Value {
                        start: node.range().start,
                        end: node.range().end,
                    },
                    code: other.to_string(),
                    skips_through: None,
                })
                .collect();
            if !switches.is_empty() {
                let patch = Patch::new(range.clone(), other.to_string());
                at.propose(Kind::Constant, cost + 1, vec![patch], switches);
            }
        }
    }
}

/// One wider type throughout the file, and more room in every array.
pub fn throughout<'a>(at: &mut Proposer<'a>, root: Node<'a>) {
    more_room(at, root);
    widen(at, root, "float", "double");
    widen(at, root, "int", "long");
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
    at.propose(Kind::Size, 5, patches.collect(), Vec::new());
}

fn widen<'a>(at: &mut Proposer<'a>, root: Node<'a>, narrow: &str, wide: &str) {
    let mut patches: Vec<_> = root
        .descendants()
        .filter(|node| node.kind() == "primitive_type" && node.text() == narrow)
        .filter(|node| node.parent().is_some_and(may_be_widened))
        .map(|node| Patch::new(node.range(), wide))
        .collect();
    if patches.is_empty() {
        return;
    }
    for call in root
        .descendants()
        .filter(|node| node.kind() == "call_expression")
    {
        for conversion in conversions(call) {
            let letters = match (narrow, &at.text[conversion.letters.clone()]) {
                ("int", "d" | "i") => "ld",
                ("float", "f") if reads(call) => "lf",
                _ => continue,
            };
            patches.push(Patch::new(conversion.letters, letters));
        }
    }
    at.propose(Kind::Type, 5, patches, Vec::new());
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
