//! Where a statement stands among the others.

use crate::c::tree::Node;

/// Whether it can be put in braces without changing what it means.
pub fn is_plain_statement(node: Node) -> bool {
    node.kind().ends_with("_statement")
        && !matches!(
            node.kind(),
            "case_statement" | "labeled_statement" | "attributed_statement"
        )
}

pub fn is_in_block(node: Node) -> bool {
    node.parent()
        .is_some_and(|parent| matches!(parent.kind(), "compound_statement" | "case_statement"))
}

/// The statement so many places on in the same block.
pub fn neighbour(node: Node, step: isize) -> Option<Node> {
    let siblings = node.parent().filter(|_| is_in_block(node))?.children();
    let place = siblings.iter().position(|sibling| *sibling == node)?;
    let other = *siblings.get(place.checked_add_signed(step)?)?;
    is_plain_statement(other).then_some(other)
}

pub fn is_in_loop(node: Node) -> bool {
    node.ancestors().any(Node::is_loop)
}
