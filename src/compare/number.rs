//! Numbers as programs print them.

use crate::rubric::Tolerance;

/// These may stand between a minus and its digits.
const CURRENCIES: [char; 4] = ['$', '£', '€', '¥'];

/// The length of the number that `text` starts with. Only one that `stands_free` may start with a
/// minus or a point.
pub fn number_length(text: &str, stands_free: bool) -> Option<usize> {
    let mut rest = text;
    if let Some(unsigned) = text.strip_prefix('-').filter(|_| stands_free) {
        rest = unsigned.strip_prefix(CURRENCIES).unwrap_or(unsigned);
    }
    let whole = after_digits(rest);
    let fraction = whole.or(stands_free.then_some(rest))?.strip_prefix('.');
    rest = fraction.and_then(after_digits).or(whole)?;
    let exponent = rest.strip_prefix(['e', 'E']);
    let exponent = exponent.and_then(|rest| after_digits(rest.strip_prefix(['+', '-'])?));
    Some(text.len() - exponent.unwrap_or(rest).len())
}

fn after_digits(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.len() < text.len()).then_some(rest)
}

#[derive(Debug, Clone, Copy)]
pub struct Number<'a> {
    /// Without its sign.
    digits: &'a str,
    pub value: f64,
    /// The power of ten of its last digit, negated.
    pub decimals: i32,
}

impl<'a> Number<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let digits = text.trim_start_matches('-').trim_start_matches(CURRENCIES);
        let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
        let places = mantissa.split_once('.').map_or(0, |(_, it)| it.len());
        let size: f64 = digits.parse().ok()?;
        Some(Self {
            digits,
            value: if text.starts_with('-') { -size } else { size },
            decimals: (places.min(400) as i32).saturating_sub(exponent.parse().ok()?),
        })
    }

    pub fn last_digit(self) -> f64 {
        10f64.powi(self.decimals.saturating_neg())
    }

    pub fn has_leading_zero(self) -> bool {
        self.decimals == 0 && self.digits.len() > 1 && self.digits.starts_with('0')
    }

    /// It goes by the digits too: a float holds only the first fifteen.
    pub fn equals(self, other: Self) -> bool {
        self.value == other.value && self.significant().eq(other.significant())
    }

    fn significant(self) -> impl Iterator<Item = char> {
        let mantissa = self.digits.split(['e', 'E']).next().unwrap_or_default();
        let digits = mantissa.trim_matches(['0', '.']).chars();
        digits.filter(|&digit| digit != '.')
    }

    /// Whether both could be one value, printed with more and with fewer decimals.
    pub fn rounds_like(self, other: Self) -> bool {
        let (coarse, fine) = match self.decimals < other.decimals {
            true => (self, other),
            false => (other, self),
        };
        let slack = coarse.last_digit() / 2.0 + fine.last_digit() / 4.0;
        self.decimals != other.decimals && (self.value - other.value).abs() <= slack
    }

    /// Whether it has too few digits to show which value it was rounded from.
    pub fn is_coarse(self) -> bool {
        self.decimals == 0 || self.value.abs() < 9.5 * self.last_digit()
    }

    /// Whether it is a rounding of `right` that is too coarse to show that `right` was worked out.
    pub fn hides(self, right: Self) -> bool {
        self.decimals < right.decimals && self.is_coarse() && !self.equals(right)
    }

    /// Whether a program may print `printed` in place of this one.
    pub fn tolerates(self, printed: Self, tolerance: Tolerance) -> bool {
        if self.decimals == 0 {
            return self.equals(printed);
        }
        let allowed = tolerance
            .absolute
            .max(tolerance.relative * self.value.abs());
        // The margin keeps a difference of exactly the tolerance inside it, whatever floats do.
        (self.value - printed.value).abs() <= allowed * (1.0 + 1e-9)
    }
}
