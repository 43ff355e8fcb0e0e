//! The keys that only give marks. A change to one of them builds and runs nothing.
//!
//! A key that is not listed here counts as one that can change a run, which is slow but safe.

use toml::{Table, Value};

/// `*` stands for any key of a table. A list of tables counts as each of its tables.
const MARKING_KEYS: &[&[&str]] = &[
    &["title"],
    &["points"],
    &["marks"],
    &["manual"],
    &["late"],
    &["attempts"],
    &["cases", "points"],
    &["cases", "extra"],
    &["findings", "*", "feedback"],
    &["findings", "*", "credit"],
    &["findings", "*", "deduct"],
    &["findings", "*", "cap"],
    &["findings", "*", "floor"],
    &["rule", "deduct"],
    &["rule", "cap"],
];

/// The rubric in one canonical form, without its comments and marking keys.
pub fn without_marking_keys(mut rubric: Table) -> String {
    for path in MARKING_KEYS {
        remove(&mut rubric, path);
    }
    rubric.to_string()
}

fn remove(table: &mut Table, path: &[&str]) {
    let Some((&first, rest)) = path.split_first() else {
        return;
    };
    table.retain(|key, value| (first != "*" && key != first) || is_left_without(value, rest));
}

/// Removes `path` from within a value, and says whether anything of it is left.
fn is_left_without(value: &mut Value, path: &[&str]) -> bool {
    match value {
        _ if path.is_empty() => false,
        Value::Table(table) => {
            remove(table, path);
            !table.is_empty()
        }
        Value::Array(tables) => {
            tables.retain_mut(|table| is_left_without(table, path));
            true
        }
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rest_of(rubric: &str) -> String {
        without_marking_keys(rubric.parse().unwrap())
    }

    #[test]
    fn marks_and_comments_leave_no_trace_and_all_else_does() {
        let plain = rest_of("name = 'a'\n[[cases]]\ndir = 't'");
        let marked = "# Ours.\nname = 'a'\npoints = 5\n[[cases]]\ndir = 't'\npoints = 4\n\
                      [marks]\nno_warnings = 1\n[findings.crashes]\ncap = 2";
        assert_eq!(rest_of(marked), plain);
        assert_ne!(
            rest_of(&marked.replace("cap = 2", "program = 'x.c'")),
            plain
        );
        assert_ne!(
            rest_of(&marked.replace("points = 4", "hidden = false")),
            plain
        );
    }
}
