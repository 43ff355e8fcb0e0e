//! Exact decimals, and the arithmetic that a bound may do on earlier values, as in `2*n-1`.

use serde::Serialize;

/// It keeps the parser's recursion shallow.
const LONGEST_FORMULA: usize = 100;
const MOST_DECIMALS: u32 = 18;

/// The numbers from `low` to `high`, in units of their last decimal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Extent {
    pub low: i64,
    pub high: i64,
    pub decimals: u32,
}

impl Extent {
    /// One number, such as `-1.50`.
    pub fn of_number(text: &str) -> Option<Self> {
        let decimals = text.split_once('.').map_or(0, |(_, digits)| digits.len());
        let decimals = u32::try_from(decimals).ok()?;
        let units = text.replacen('.', "", 1).parse().ok()?;
        (decimals <= MOST_DECIMALS).then_some(Self {
            low: units,
            high: units,
            decimals,
        })
    }

    /// The same numbers, with at least as many decimals as they had.
    pub fn with_decimals(self, decimals: u32) -> Option<Self> {
        let scale = 10i64.checked_pow(decimals.checked_sub(self.decimals)?)?;
        Some(Self {
            low: self.low.checked_mul(scale)?,
            high: self.high.checked_mul(scale)?,
            decimals,
        })
    }

    /// From the low end of this one to the high end of `other`, unless nothing lies between.
    pub fn up_to(self, other: Self) -> Option<Self> {
        let decimals = self.decimals.max(other.decimals);
        let low = self.with_decimals(decimals)?.low;
        let high = other.with_decimals(decimals)?.high;
        (low <= high).then_some(Self {
            low,
            high,
            decimals,
        })
    }

    /// The least that holds both.
    pub fn joined(self, other: Self) -> Option<Self> {
        let decimals = self.decimals.max(other.decimals);
        let one = self.with_decimals(decimals)?;
        let other = other.with_decimals(decimals)?;
        Some(Self {
            low: one.low.min(other.low),
            high: one.high.max(other.high),
            decimals,
        })
    }

    /// All that an operator can give. A product or a quotient is rounded down.
    fn combined(self, operator: char, other: Self) -> Option<Self> {
        let decimals = self.decimals.max(other.decimals);
        let left = self.with_decimals(decimals)?;
        let right = other.with_decimals(decimals)?;
        if operator == '/' && right.low <= 0 {
            return None;
        }
        let one = 10i128.pow(decimals);
        let mut corners = Vec::new();
        for a in [left.low, left.high].map(i128::from) {
            for b in [right.low, right.high].map(i128::from) {
                let result = match operator {
                    '+' => a + b,
                    '-' => a - b,
                    '*' => (a * b).div_euclid(one),
                    _ => (a * one).div_euclid(b),
                };
                corners.push(i64::try_from(result).ok()?);
            }
        }
        Some(Self {
            low: *corners.iter().min()?,
            high: *corners.iter().max()?,
            decimals,
        })
    }
}

#[derive(Debug, Clone, Serialize)]
pub enum Formula {
    Number(Extent),
    Name(String),
    Operation(Box<Formula>, char, Box<Formula>),
}

impl Formula {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if text.len() > LONGEST_FORMULA {
            return None;
        }
        if let Some(number) = Extent::of_number(text) {
            return Some(Self::Number(number));
        }
        if is_name(text) {
            return Some(Self::Name(text.to_owned()));
        }
        let at = text.rfind(['+', '-']).or_else(|| text.rfind(['*', '/']))?;
        let operator = char::from(text.as_bytes()[at]);
        let left = if at == 0 && operator == '-' {
            "0"
        } else {
            &text[..at]
        };
        Some(Self::Operation(
            Box::new(Self::parse(left)?),
            operator,
            Box::new(Self::parse(&text[at + 1..])?),
        ))
    }

    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Name(name) => vec![name],
            Self::Operation(left, _, right) => [left.names(), right.names()].concat(),
        }
    }

    /// All that it can be, given all that each name can be. `None` where it could overflow.
    pub fn extent(&self, of_name: &impl Fn(&str) -> Option<Extent>) -> Option<Extent> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Name(name) => of_name(name),
            Self::Operation(left, operator, right) => left
                .extent(of_name)?
                .combined(*operator, right.extent(of_name)?),
        }
    }
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
