//! Splits C or C++ into tokens. It takes any text, and passes over nothing but white space.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LexemeKind {
    Keyword,
    Name,
    Number,
    /// A string, with its quotes.
    Text,
    Character,
    Comment,
    /// A whole preprocessor line, with the lines that continue it.
    Directive,
    /// An operator, a bracket, or a character that C has no use for.
    Symbol,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lexeme<'a> {
    pub kind: LexemeKind,
    pub text: &'a str,
    /// The offset of its first byte.
    pub start: usize,
    /// The line on which it starts, counted from 0.
    pub line: u32,
}

pub fn tokens(source: &str) -> Vec<Lexeme<'_>> {
    let bytes = source.as_bytes();
    let mut tokens = Vec::with_capacity(bytes.len() / 4);
    let mut start = 0;
    let mut line = 0;
    let mut starts_line = true;
    while let Some(&first) = bytes.get(start) {
        if first.is_ascii_whitespace() {
            line += u32::from(first == b'\n');
            starts_line |= first == b'\n';
            start += 1;
            continue;
        }
        let (kind, length) = first_token(&source[start..], starts_line);
        let text = &source[start..start + length];
        tokens.push(Lexeme {
            kind,
            text,
            start,
            line,
        });
        line += text.bytes().filter(|&byte| byte == b'\n').count() as u32;
        starts_line &= kind == LexemeKind::Comment;
        start += length;
    }
    tokens
}

/// The kind and length of the token that `rest` starts with.
fn first_token(rest: &str, starts_line: bool) -> (LexemeKind, usize) {
    match rest.as_bytes() {
        [b'/', b'/', ..] => (LexemeKind::Comment, rest.find('\n').unwrap_or(rest.len())),
        [b'/', b'*', ..] => (LexemeKind::Comment, block_comment(rest)),
        [b'#', ..] if starts_line => (LexemeKind::Directive, directive(rest)),
        [b'"', ..] => (LexemeKind::Text, quoted(rest)),
        [b'\'', ..] => (LexemeKind::Character, quoted(rest)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (LexemeKind::Number, number(rest)),
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] | [b'.', b'.', b'.', ..] => {
            (LexemeKind::Symbol, 3)
        }
        [b'-', b'>', ..] => (LexemeKind::Symbol, 2),
        [first, b'=', ..] if b"<>=!+-*/%&|^".contains(first) => (LexemeKind::Symbol, 2),
        [first, second, ..] if first == second && b"<>+-&|:#".contains(first) => {
            (LexemeKind::Symbol, 2)
        }
        _ => match rest
            .find(|c: char| !(c.is_alphanumeric() || c == '_'))
            .unwrap_or(rest.len())
        {
            0 => (
                LexemeKind::Symbol,
                rest.chars().next().map_or(1, char::len_utf8),
            ),
            length if is_keyword(&rest[..length]) => (LexemeKind::Keyword, length),
            length => (LexemeKind::Name, length),
        },
    }
}

fn block_comment(rest: &str) -> usize {
    rest[2..].find("*/").map_or(rest.len(), |end| end + 4)
}

/// A literal that is never closed ends with its line.
fn quoted(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let mut at = 1;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\n' => return at,
            b'\\' => at += 2,
            _ if byte == bytes[0] => return at + 1,
            _ => at += 1,
        }
    }
    bytes.len()
}

fn directive(rest: &str) -> usize {
    let mut at = 1;
    loop {
        at += match rest.as_bytes()[at..] {
            [] | [b'\n', ..] | [b'/', b'/', ..] => return at,
            [b'\\', b'\n', ..] => 2,
            [b'/', b'*', ..] => block_comment(&rest[at..]),
            [b'"', ..] => quoted(&rest[at..]),
            _ => 1,
        };
    }
}

fn number(rest: &str) -> usize {
    let continues = |pair: &[u8]| match pair {
        [b'e' | b'E', b'+' | b'-'] | [_, b'.'] => true,
        _ => pair[1].is_ascii_alphanumeric(),
    };
    1 + rest
        .as_bytes()
        .windows(2)
        .take_while(|pair| continues(pair))
        .count()
}

pub fn is_basic_type(word: &str) -> bool {
    matches!(
        word,
        "int" | "char" | "float" | "double" | "void" | "long" | "short"
    ) || matches!(word, "unsigned" | "signed" | "bool" | "_Bool" | "auto")
}

pub fn is_qualifier(word: &str) -> bool {
    matches!(
        word,
        "const" | "static" | "extern" | "volatile" | "register" | "inline"
    ) || matches!(
        word,
        "constexpr" | "restrict" | "typename" | "virtual" | "explicit"
    ) || matches!(word, "friend" | "mutable")
}

/// The words of C++ that C programs use as names, such as `new` and `class`, are left as names.
fn is_keyword(word: &str) -> bool {
    is_basic_type(word)
        || is_qualifier(word)
        || matches!(
            word,
            "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default"
        )
        || matches!(word, "return" | "break" | "continue" | "goto" | "sizeof")
        || matches!(word, "struct" | "union" | "enum" | "typedef")
}

/// The comments and directives before the first line of code, where people sign their work.
pub fn head_of<'t, 'a>(tokens: &'t [Lexeme<'a>]) -> &'t [Lexeme<'a>] {
    let head = tokens
        .iter()
        .take_while(|it| matches!(it.kind, LexemeKind::Comment | LexemeKind::Directive));
    &tokens[..head.count()]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    #[test]
    fn literals_and_comments_hide_what_is_in_them() {
        let source = "#define A \\\n 1 // one\nx+=\"a\\\"/*\"/* ' */'\\''>>=1.e-3f \"open\ny";
        let texts: Vec<_> = tokens(source).iter().map(|token| token.text).collect();
        let expected =
            "#define A \\\n 1 |// one|x|+=|\"a\\\"/*\"|/* ' */|'\\''|>>=|1.e-3f|\"open|y";
        assert_eq!(texts.join("|"), expected);
        assert_eq!(tokens(source).last().unwrap().line, 3);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn only_white_space_is_passed_over(source in "[a1.eé語“ \n\"'\\\\/*#<=+]{0,60}") {
            let mut end = 0;
            for token in tokens(&source) {
                prop_assert!(source[end..token.start].trim().is_empty());
                prop_assert!(source[token.start..].starts_with(token.text));
                end = token.start + token.text.len();
            }
            prop_assert!(source[end..].trim().is_empty());
        }
    }
}
