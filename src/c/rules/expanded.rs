//! A student's code after the preprocessor: macros are expanded, and comments and dead arms of
//! `#if` are gone. Each line remembers where it was written, and by whom.

use std::sync::LazyLock;

use regex::{Captures, Regex, regex};

use crate::c::tree::Node;
use crate::model::{Location, NamedFile, normalise};

/// For the preprocessor. They take out what the library's macros expand to and the parser lacks.
pub const PARSER_DEFINES: [&str; 4] = [
    "-D_Complex=",
    "-D__builtin_va_arg(list,type)=(list)",
    "-D__builtin_offsetof(type,member)=0",
    "-D__extension__=",
];

/// `<iso646.h>` spells these as words. They come from a library's macro, but the student chose
/// them.
const SPELT_OPERATORS: [&str; 11] = ["&&", "||", "!", "!=", "&", "|", "^", "~", "&=", "|=", "^="];

/// Made from gcc's output by `run`, and read by the rules.
#[derive(Default)]
pub struct Expanded {
    pub(super) text: String,
    /// One for each line of the text.
    origins: Vec<LineOrigin>,
}

#[derive(Clone)]
struct LineOrigin {
    place: Location,
    /// It is the inside of a macro such as `assert` or `isdigit`.
    is_library: bool,
}

impl Expanded {
    /// Keeps what came from the student's files: neither the system's headers nor `provided` ones.
    pub fn read(preprocessed: &str, provided: &[NamedFile]) -> Self {
        let mut expanded = Self::default();
        let (mut depth, mut last) = (0, ';');
        let mut current: Option<LineOrigin> = None;
        for line in preprocessed.lines() {
            if let Some(marked) = line_marker(line) {
                let file = &marked.place.file;
                let is_own =
                    !file.starts_with(['/', '<']) && NamedFile::find(provided, file).is_none();
                current = is_own.then_some(marked);
                continue;
            }
            let Some(origin) = &mut current else {
                continue;
            };
            let code = line.trim();
            if !code.is_empty() && !code.starts_with('#') {
                if depth == 0 && expanded.would_be_untyped_function(code) {
                    expanded.text += "int ";
                }
                let code = &*without_oddities(code, &mut depth, &mut last);
                expanded.text.extend([code, "\n"]);
                expanded.origins.push(LineOrigin {
                    place: origin.place.clone(),
                    is_library: origin.is_library && !SPELT_OPERATORS.contains(&code),
                });
            }
            origin.place.line = origin.place.line.saturating_add(1);
        }
        expanded
    }

    /// Old C lets a function go without a type, and the parser does not.
    fn would_be_untyped_function(&self, next: &str) -> bool {
        let rest = next.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let before = self.text.trim_end();
        rest.len() < next.len()
            && !next.starts_with("__")
            && rest.trim_start().starts_with('(')
            && rest
                .split('{')
                .next()
                .is_some_and(|head| !head.contains(';'))
            && (before.is_empty() || before.ends_with([';', '}']))
    }

    /// Where a node starts, in the files as they were handed in.
    pub(super) fn place(&self, node: Node) -> Option<&Location> {
        self.origin(node).map(|origin| &origin.place)
    }

    /// Whether the student wrote this token, be it in a macro of their own.
    pub(super) fn is_own(&self, token: Node) -> bool {
        self.origin(token).is_some_and(|origin| !origin.is_library)
    }

    fn origin(&self, node: Node) -> Option<&LineOrigin> {
        self.origins.get(node.line() as usize - 1)
    }
}

/// Takes out what gcc accepts and the parser does not: the end of a range of cases, and a
/// semicolon too many outside functions. `last` is the last token that was not white space.
fn without_oddities(line: &str, depth: &mut usize, last: &mut char) -> String {
    let tokens = regex!(
        r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\.\.\.\s*(?:'(?:[^'\\]|\\.)*'|-?\w+)\s*:|\S"#
    );
    let kept = tokens.replace_all(line, |found: &Captures| {
        let first = found[0].chars().next().unwrap_or_default();
        let before = std::mem::replace(last, first);
        match first {
            '{' => *depth += 1,
            '}' => *depth = depth.saturating_sub(1),
            ';' if *depth == 0 && before == ';' => return String::new(),
            '.' if found[0].len() > 1 => return ":".to_owned(),
            _ => {}
        }
        found[0].to_owned()
    });
    kept.into_owned()
}

/// Whether a file could pass its code off as another file's, or as a library's.
pub fn renumbers_lines(file: &NamedFile) -> bool {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
        let start = r"(?m)^(?:[ \t]|/\*.*?\*/)*(?:#|%:)(?:[ \t]|/\*.*?\*/)*";
        Regex::new(&format!(r#"{start}(?:line\b|\d+\s*")|GCC\s+system_header"#))
            .expect("the pattern is valid")
    });
    DIRECTIVE.is_match(&String::from_utf8_lossy(&file.bytes).replace("\\\n", ""))
}

/// `# LINE "FILE" FLAGS`, where the flag 3 marks a system header's text.
fn line_marker(line: &str) -> Option<LineOrigin> {
    let (number, rest) = line.strip_prefix("# ")?.split_once(" \"")?;
    let (file, flags) = rest.rsplit_once('"')?;
    Some(LineOrigin {
        place: Location {
            file: normalise(file).unwrap_or_else(|| file.to_owned()),
            line: number.parse().ok()?,
        },
        is_library: flags.contains('3'),
    })
}
