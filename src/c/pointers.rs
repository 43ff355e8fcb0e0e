//! Whether a program reaches memory in a way that a check of its indices would not see.

use std::collections::BTreeSet;

use super::tree::{Node, SyntaxTree};
use crate::model::NamedFile;

/// False only if all of its memory is plain variables, and arrays of numbers that it indexes by
/// name. It errs toward true.
pub fn uses_pointers(files: &[NamedFile]) -> bool {
    files.iter().filter(|file| file.is_code()).any(|file| {
        let text = String::from_utf8_lossy(&file.bytes);
        SyntaxTree::parse(&text).map_or(true, |tree| in_file(tree.root()))
    })
}

fn in_file(root: Node) -> bool {
    let declarators = root.descendants().filter(|it| it.kind() == ARRAY);
    let arrays: BTreeSet<_> = declarators
        .filter_map(|it| Some(it.declared_name()?.text()))
        .collect();
    root.has_errors() || root.descendants().any(|it| is_pointer(it, &arrays))
}

const ARRAY: &str = "array_declarator";

fn is_pointer(node: Node, arrays: &BTreeSet<&str>) -> bool {
    let is_array = |it: &Node| it.descendants().any(|part| part.kind() == ARRAY);
    match node.kind() {
        "pointer_declarator" | "abstract_pointer_declarator" | "abstract_array_declarator" => true,
        // Only scanf is known to write no more than the variable.
        "pointer_expression" => {
            let call = node.parent().and_then(Node::parent);
            node.text().starts_with('*') || call.and_then(Node::callee) != Some("scanf")
        }
        "parameter_declaration" | "field_declaration" | "type_definition" => is_array(&node),
        "declaration" => is_array(&node) && node.text().contains("char"),
        "identifier" if arrays.contains(node.text()) => !node
            .parent()
            .is_some_and(|parent| [ARRAY, "subscript_expression"].contains(&parent.kind())),
        "preproc_arg" => node.text().contains(['[', '*', '&']),
        "string_content" => node.text().contains("%s") || node.text().contains("%["),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_variables_and_indexed_numbers_need_no_pointer() {
        for (source, uses) in [
            ("int f() { int n; scanf(\"%d\", &n); return n * 2; }", false),
            ("int g[3][3]; int f() { scanf(\"%d\", &g[1][2]); }", false),
            (
                "#define N 9\nint f(int n) { int v[n]; return v[N]; }",
                false,
            ),
            ("int f(int *p) { return 0; }", true),
            ("int f(int v[]) { return v[9]; }", true),
            ("int f() { int v[3]; memset(v, 0, 99); }", true),
            ("int f() { int n; memset(&n, 0, 99); }", true),
            ("int f() { int n; return (&n)[1]; }", true),
            ("int f() { char s[2][3]; gets(s[0]); }", true),
            ("int f() { char c; scanf(\"%s\", &c); }", true),
            ("int f(long n) { return *(int *)n; }", true),
            ("struct list { int count, items[3]; };", true),
            ("#define AT(p) (*(p))\n", true),
            ("this is not C", true),
        ] {
            let file = NamedFile::new("a.c", source);
            assert_eq!(uses_pointers(&[file]), uses, "{source}");
        }
    }
}
