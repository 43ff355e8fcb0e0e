//! One output with the input that it answers.

use std::collections::HashSet;

use crate::compare::tokens::{Text, TokenKey, TokenKind};
use crate::model::Read;

/// A shape is learnt from this much of each input and output, so that its cost is bounded.
const LEARNT_BYTES: usize = 16 << 10;

/// Made from a case for the lab's shape, and from a run for a program's own.
#[derive(Debug, Clone, Copy, Default)]
pub struct OutputSample<'a> {
    pub input: &'a [u8],
    pub args: &'a [String],
    pub output: &'a [u8],
    /// Empty where they were not observed.
    pub reads: &'a [Read],
}

/// A sample in tokens.
pub struct TokenSample<'a> {
    pub sample: OutputSample<'a>,
    pub text: Text<'a>,
    /// The words and symbols of the input and the arguments.
    pub input_keys: HashSet<TokenKey>,
    pub input_has_words: bool,
}

impl<'a> OutputSample<'a> {
    /// A shape is learnt in this order, so that no name or place of a case can change it.
    pub fn rank(self) -> impl Ord + 'a {
        (self.input.len(), self.input, self.args, self.output)
    }

    pub fn shortened(self) -> Self {
        Self {
            input: head(self.input),
            output: head(self.output),
            ..self
        }
    }

    /// What is printed before the first read, where that was observed.
    pub fn opening(self) -> Option<&'a [u8]> {
        self.output.get(..self.reads.first()?.printed as usize)
    }

    /// The arguments, and then the input.
    pub fn given(self) -> impl Iterator<Item = Text<'a>> {
        let args = self.args.iter().map(String::as_bytes);
        args.chain([self.input]).map(Text::new)
    }

    pub fn tokenised(self) -> TokenSample<'a> {
        let mut input_keys = HashSet::new();
        let mut input_has_words = false;
        for given in self.given() {
            let others = given.all().filter(|&at| !given.is(at, TokenKind::Number));
            input_keys.extend(others.map(|at| given.key(at)));
            input_has_words |= given.all().any(|at| given.is(at, TokenKind::Word));
        }
        TokenSample {
            sample: self,
            text: Text::new(self.output),
            input_keys,
            input_has_words,
        }
    }
}

impl TokenSample<'_> {
    pub fn is_in_input(&self, index: usize) -> bool {
        !self.text.is(index, TokenKind::Number) && self.input_keys.contains(&self.text.key(index))
    }
}

/// It ends with a whole line, or else a whole word, where it can.
fn head(bytes: &[u8]) -> &[u8] {
    let Some(head) = bytes.get(..LEARNT_BYTES) else {
        return bytes;
    };
    let line_end = head.iter().rposition(|&byte| byte == b'\n');
    let end = line_end.or_else(|| head.iter().rposition(u8::is_ascii_whitespace));
    end.map_or(head, |end| &head[..=end])
}
