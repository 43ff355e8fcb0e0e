//! Mends braces that do not match, so that one slip does not hide the functions after it.

use crate::c::lexer::{Lexeme, LexemeKind};

pub fn balanced<'a>(text: &str, tokens: Vec<Lexeme<'a>>) -> Vec<Lexeme<'a>> {
    let count = |brace| tokens.iter().filter(|token| token.text == brace).count();
    let (opening, closing) = (count("{"), count("}"));
    if opening == closing {
        return tokens;
    }
    let (mut missing, mut surplus) = (
        opening.saturating_sub(closing),
        closing.saturating_sub(opening),
    );
    let (mut mended, mut depth) = (Vec::<Lexeme>::new(), 0usize);
    for (place, &token) in tokens.iter().enumerate() {
        let starts_line = token.start == 0 || text[..token.start].ends_with('\n');
        if starts_line && depth > 0 && missing > 0 && starts_function(&tokens[place..]) {
            let brace = Lexeme {
                kind: LexemeKind::Symbol,
                text: "}",
                ..mended.last().copied().unwrap_or(token)
            };
            mended.extend(std::iter::repeat_n(brace, depth));
            (missing, depth) = (missing.saturating_sub(depth), 0);
        }
        match token.text {
            "{" => depth += 1,
            "}" if surplus > 0 && (depth == 0 || depth == 1 && !starts_line) => {
                surplus -= 1;
                continue;
            }
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        mended.push(token);
    }
    mended
}

/// As in `int *name(...) {`.
fn starts_function(tokens: &[Lexeme]) -> bool {
    let is_word =
        |it: &&Lexeme| matches!(it.kind, LexemeKind::Name | LexemeKind::Keyword) || it.text == "*";
    let (head, rest) = tokens.split_at(tokens.iter().take(8).take_while(is_word).count());
    let end = rest
        .iter()
        .take(200)
        .find(|it| ["{", "}", ";"].contains(&it.text));
    matches!(head, [_, .., name] if name.kind == LexemeKind::Name)
        && rest.first().is_some_and(|it| it.text == "(")
        && end.is_some_and(|it| it.text == "{")
}
