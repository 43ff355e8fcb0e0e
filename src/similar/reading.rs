//! One program as the search sees it: its tokens, and the statements of its normal form.

use super::braces::balanced;
use super::hash::{mix, of_text};
use super::model::SourceText;
use super::normal::normalise;
use super::sketch::{self, SketchFile};
use super::structure::{self, StructureStep};
use crate::c::lexer::{self, LexemeKind};

/// Made from a program's files each time that it is needed, since it is too large to keep.
pub struct ParsedProgram {
    pub words: Vec<Word>,
    pub steps: Vec<StructureStep>,
    /// In all of the files. Lines are counted from 0 through them, one file after another.
    pub line_count: usize,
    /// For each line, the number of its function. What lies between two goes with the second.
    pub functions: Vec<u32>,
}

/// A token that is not a comment, hashed in three ways.
pub struct Word {
    pub line: u32,
    /// As it was written.
    pub exact: u64,
    /// With all names alike, and all literals of one kind.
    pub form: u64,
    /// Its form, with the gap before it.
    pub spaced: u64,
    pub is_directive: bool,
    /// It is a name or a literal.
    pub is_operand: bool,
}

impl ParsedProgram {
    pub fn of(listings: &[&SourceText]) -> Self {
        let mut files = Vec::new();
        let mut words = Vec::new();
        let mut line_count = 0;
        let mut functions = Vec::new();
        for listing in listings {
            let mut file = SketchFile {
                tokens: lexer::tokens(&listing.text),
                first_line: line_count as u32,
            };
            add_words(&listing.text, &file, &mut words);
            file.tokens = balanced(&listing.text, file.tokens);
            line_count += listing.text.lines().count();
            add_functions(&file, line_count, &mut functions);
            files.push(file);
        }
        let mut sketch = sketch::read(&files);
        normalise(&mut sketch);
        Self {
            words,
            steps: structure::steps(&sketch),
            line_count,
            functions,
        }
    }
}

fn add_functions(file: &SketchFile, line_count: usize, functions: &mut Vec<u32>) {
    let mut end_at = |line: usize| {
        let number = functions.last().map_or(0, |last| last + 1);
        functions.resize(line.min(line_count).max(functions.len()), number);
    };
    // The braces of a namespace or a class hold functions, so only those after `)` count.
    let (mut depth, mut has_parameters) = (0usize, false);
    for token in &file.tokens {
        match token.text {
            "{" if depth > 0 || has_parameters => depth += 1,
            "}" if depth > 0 => {
                depth -= 1;
                if depth == 0 {
                    end_at((file.first_line + token.line + 1) as usize);
                }
            }
            _ => {}
        }
        has_parameters =
            token.text == ")" || has_parameters && ![";", "{", "}"].contains(&token.text);
    }
    end_at(line_count);
}

fn add_words(text: &str, file: &SketchFile, words: &mut Vec<Word>) {
    words.reserve(file.tokens.len());
    let mut end = 0;
    for token in file
        .tokens
        .iter()
        .filter(|token| token.kind != LexemeKind::Comment)
    {
        let exact = of_text(token.text);
        let form = match token.kind {
            LexemeKind::Keyword | LexemeKind::Symbol | LexemeKind::Directive => exact,
            kind => kind as u64,
        };
        // Editors indent by themselves, so indentation says little about who typed a line.
        let gap = &text[end..token.start];
        let gap = if gap.bytes().any(|byte| byte == b'\n') {
            0
        } else {
            of_text(gap)
        };
        words.push(Word {
            line: file.first_line + token.line,
            exact,
            form,
            spaced: mix(form, gap),
            is_directive: token.kind == LexemeKind::Directive,
            is_operand: !matches!(token.kind, LexemeKind::Keyword | LexemeKind::Symbol),
        });
        end = token.start + token.text.len();
    }
}
