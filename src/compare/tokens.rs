//! Output as numbers, words and symbols.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Number,
    Word,
    Symbol,
    /// A control character, a terminal's colour code, or a byte that is not UTF-8.
    Stray,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    /// Empty for a stray byte.
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
    /// Counted from 0.
    pub line: usize,
}

/// White space parts tokens and is not one.
pub fn tokens(bytes: &[u8]) -> Vec<Token<'_>> {
    let (mut tokens, mut offset, mut line) = (Vec::<Token>::new(), 0, 0);
    for chunk in bytes.utf8_chunks() {
        let mut rest = chunk.valid();
        while let Some(first) = rest.chars().next() {
            // In "2-5" the minus is not a sign.
            let glued = tokens
                .last()
                .is_some_and(|last| last.end == offset && last.kind != Kind::Symbol);
            let (kind, length) = match number_length(rest, !glued) {
                Some(length) => (Some(Kind::Number), length),
                None if first.is_alphabetic() => (
                    Some(Kind::Word),
                    rest.find(|c: char| !c.is_alphabetic())
                        .unwrap_or(rest.len()),
                ),
                None if first.is_whitespace() => (None, first.len_utf8()),
                None if crate::text::is_unprintable(first) => (
                    Some(Kind::Stray),
                    colour_code_length(rest).unwrap_or(first.len_utf8()),
                ),
                None if ["!=", "<=", ">=", "=="]
                    .iter()
                    .any(|sign| rest.starts_with(sign)) =>
                {
                    (Some(Kind::Symbol), 2)
                }
                None => (Some(Kind::Symbol), first.len_utf8()),
            };
            let text = &rest[..length];
            tokens.extend(kind.map(|kind| Token {
                kind,
                text,
                start: offset,
                end: offset + length,
                line,
            }));
            line += usize::from(first == '\n');
            (offset, rest) = (offset + length, &rest[length..]);
        }
        if !chunk.invalid().is_empty() {
            let end = offset + chunk.invalid().len();
            tokens.push(Token {
                kind: Kind::Stray,
                text: "",
                start: offset,
                end,
                line,
            });
            offset = end;
        }
    }
    tokens
}

/// The digits in a terminal's escape sequence are no values.
fn colour_code_length(text: &str) -> Option<usize> {
    let rest = text
        .strip_prefix("\x1b[")?
        .trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
    rest.strip_prefix(|c: char| c.is_ascii_alphabetic())
        .map(|rest| text.len() - rest.len())
}

fn number_length(text: &str, signed: bool) -> Option<usize> {
    let bytes = text.as_bytes();
    // Where the digits that start at `from` end, if there are any.
    let digits = |from: usize| {
        let count = bytes
            .get(from..)?
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        (count > 0).then_some(from + count)
    };
    let mut end = digits(usize::from(signed && bytes[0] == b'-'))?;
    if bytes.get(end) == Some(&b'.') {
        end = digits(end + 1).unwrap_or(end);
    }
    if let Some([b'e' | b'E', b'+' | b'-']) = bytes.get(end..end + 2) {
        end = digits(end + 2).unwrap_or(end);
    }
    Some(end)
}

/// A number as it was printed.
#[derive(Debug, Clone, Copy)]
pub struct Number<'a> {
    text: &'a str,
    pub value: f64,
    /// The power of ten of its last digit, negated.
    pub decimals: i32,
}

impl<'a> Number<'a> {
    pub fn of(token: &Token<'a>) -> Option<Self> {
        let text = (token.kind == Kind::Number).then_some(token.text)?;
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let places = digits
            .split_once('.')
            .map_or(0, |(_, places)| places.len().min(400) as i32);
        Some(Self {
            text,
            value: text.parse().ok()?,
            decimals: places.saturating_sub(exponent.parse().ok()?),
        })
    }

    pub fn last_digit(self) -> f64 {
        10f64.powi(self.decimals.saturating_neg())
    }

    /// Whole numbers are compared digit by digit: a float holds only the first fifteen.
    pub fn equals(self, other: Self) -> bool {
        let digits = |number: Self| number.text.trim_start_matches(['-', '0']);
        self.value == other.value
            && (self.decimals != 0 || other.decimals != 0 || digits(self) == digits(other))
    }

    /// Whether both could be one value, printed with more and with fewer decimals.
    pub fn rounds_like(self, other: Self) -> bool {
        let slack = (self.last_digit() + other.last_digit()) / 2.0;
        self.decimals != other.decimals && (self.value - other.value).abs() < slack
    }
}
