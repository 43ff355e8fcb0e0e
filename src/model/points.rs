//! Marks: exact while they are worked out, and rounded once to be shown.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Sub};

use num_rational::{BigRational, Rational64};
use num_traits::{ToPrimitive, Zero};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An exact number of marks, or an exact share of them.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(BigRational);

impl Points {
    pub fn zero() -> Self {
        Self::whole(0)
    }

    pub fn one() -> Self {
        Self::whole(1)
    }

    pub fn whole(number: i64) -> Self {
        Self(BigRational::from_integer(number.into()))
    }

    /// `part / total`, or zero when `total` is.
    pub fn ratio(part: usize, total: usize) -> Self {
        Self::whole(part as i64) / Self::whole(total as i64)
    }

    /// The decimal that a person wrote, to six places: `0.1` is one tenth.
    pub fn decimal(number: f64) -> Self {
        Self::whole((number * 1e6).round() as i64) / Self::whole(1_000_000)
    }

    /// A share, in hundredths.
    pub fn percent(&self) -> Self {
        self.clone() * Self::whole(100)
    }

    /// "+5" or "-5".
    pub fn signed(&self) -> String {
        format!("{}{self}", if *self < Self::zero() { "" } else { "+" })
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// Nearly all are made of 32-bit numbers. One operation on two of those fits in 64 bits, and is
    /// far quicker there.
    fn small(&self) -> Option<Rational64> {
        let [above, below] = [self.0.numer(), self.0.denom()].map(ToPrimitive::to_i32);
        Some(Rational64::new_raw(above?.into(), below?.into()))
    }

    /// To two decimals, with halves away from zero.
    pub fn rounded(&self) -> Score {
        Score(
            self.percent()
                .0
                .round()
                .to_integer()
                .to_i64()
                .unwrap_or(i64::MAX),
        )
    }
}

macro_rules! forward_operators {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Points {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                let Some((one, two)) = self.small().zip(other.small()) else {
                    return Self(self.0.$method(other.0));
                };
                let (above, below) = one.$method(two).into_raw();
                Self(BigRational::new_raw(above.into(), below.into()))
            }
        }
    )*};
}
forward_operators!(Add add, Sub sub, Mul mul);

impl Div for Points {
    type Output = Self;
    /// A share of nothing is nothing.
    fn div(self, other: Self) -> Self {
        if other.is_zero() {
            other
        } else {
            Self(self.0 / other.0)
        }
    }
}

impl Neg for Points {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::zero(), Add::add)
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rounded().fmt(f)
    }
}

/// As a fraction, such as "7/3".
impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "this is not a number of marks")]
        enum Written {
            Fraction(String),
            Decimal(f64),
        }
        let points = match Written::deserialize(deserializer)? {
            Written::Fraction(fraction) => fraction.parse().ok().map(Self),
            Written::Decimal(number) => number.is_finite().then(|| Self::decimal(number)),
        };
        points.ok_or_else(|| serde::de::Error::custom("this is not a number of marks"))
    }
}

/// A mark as it is published, in hundredths.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub i64);

impl Score {
    pub fn as_f64(self) -> f64 {
        self.0 as f64 / 100.0
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.as_f64().to_string())
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 % 100 == 0 {
            serializer.serialize_i64(self.0 / 100)
        } else {
            serializer.serialize_f64(self.as_f64())
        }
    }
}

impl<'de> Deserialize<'de> for Score {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer).map(|number| Self((number * 100.0).round() as i64))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn equal_shares_add_up_to_the_whole(total in 1..1000i64, parts in 1..200usize) {
            let share = Points::whole(total) * Points::ratio(1, parts);
            prop_assert_eq!(std::iter::repeat_n(share, parts).sum::<Points>(), Points::whole(total));
        }

        #[test]
        fn small_and_large_numbers_are_worked_out_alike(terms in any::<[i32; 4]>(), shift in 0..32) {
            let [a, b, c, d] = terms.map(|it| Points::whole((i64::from(it) * 2) >> shift));
            let (one, two) = (a / b, c / d);
            prop_assert_eq!((one.clone() + two.clone()).0.into_raw(), (&one.0 + &two.0).into_raw());
            prop_assert_eq!((one.clone() - two.clone()).0.into_raw(), (&one.0 - &two.0).into_raw());
            prop_assert_eq!((one.clone() * two.clone()).0.into_raw(), (&one.0 * &two.0).into_raw());
        }

        #[test]
        fn a_score_survives_json(hundredths in -1_000_000..1_000_000i64) {
            let json = serde_json::to_string(&Score(hundredths)).unwrap();
            prop_assert_eq!(&json, &Score(hundredths).to_string());
            prop_assert_eq!(serde_json::from_str::<Score>(&json).unwrap(), Score(hundredths));
        }
    }

    #[test]
    fn a_half_rounds_up() {
        assert_eq!(Points::decimal(1.005).to_string(), "1.01");
    }
}
