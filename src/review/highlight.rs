//! Colours for a student's source.

use serde::Serialize;

use crate::c::lexer::{self, LexemeKind};

/// A stretch of one line. The page sets it as text, never as markup.
#[derive(Debug, PartialEq, Serialize)]
pub struct HighlightSpan {
    /// Its class in the style sheet; empty for plain text.
    kind: &'static str,
    text: String,
}

impl HighlightSpan {
    pub fn plain(text: &str) -> Self {
        let text = text.to_owned();
        Self { kind: "", text }
    }
}

/// The spans of each line. A comment may run over several.
pub fn highlight(lines: &[&str]) -> Vec<Vec<HighlightSpan>> {
    let source = lines.join("\n");
    let mut spans = vec![Vec::new()];
    let mut end = 0;
    let tokens = lexer::tokens(&source);
    let head = lexer::head_of(&tokens).len();
    for (place, token) in tokens.into_iter().enumerate() {
        let is_header = place < head && token.kind == LexemeKind::Comment;
        if let Some(kind) = if is_header {
            Some("header")
        } else {
            class_of(token.kind)
        } {
            add(&mut spans, "", &source[end..token.start]);
            add(&mut spans, kind, token.text);
            end = token.start + token.text.len();
        }
    }
    add(&mut spans, "", &source[end..]);
    spans
}

fn class_of(kind: LexemeKind) -> Option<&'static str> {
    match kind {
        LexemeKind::Keyword => Some("keyword"),
        LexemeKind::Number => Some("numeral"),
        LexemeKind::Text | LexemeKind::Character => Some("string"),
        LexemeKind::Comment => Some("comment"),
        LexemeKind::Directive => Some("directive"),
        LexemeKind::Name | LexemeKind::Symbol => None,
    }
}

fn add(lines: &mut Vec<Vec<HighlightSpan>>, kind: &'static str, text: &str) {
    for (index, piece) in text.split('\n').enumerate() {
        if index > 0 {
            lines.push(Vec::new());
        }
        if let Some(line) = lines.last_mut().filter(|_| !piece.is_empty()) {
            let text = piece.to_owned();
            line.push(HighlightSpan { kind, text });
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    #[test]
    fn a_comment_keeps_its_colour_on_every_line() {
        let lines = highlight(&["int a; /* one", "two */ a"]);
        let kinds = lines
            .iter()
            .map(|line| line.iter().map(|it| it.kind).collect_vec());
        assert_eq!(
            kinds.collect_vec(),
            [vec!["keyword", "", "comment"], vec!["comment", ""]]
        );
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_line_keeps_its_text(lines in prop::collection::vec("[a1 é\"'/*#\\\\<]{0,12}", 1..6)) {
            let spans = highlight(&lines.iter().map(String::as_str).collect_vec());
            let texts = spans.iter().map(|line| line.iter().map(|it| &*it.text).collect::<String>());
            prop_assert_eq!(texts.collect_vec(), lines);
        }
    }
}
