//! Draws toward where programs fail: bounds, zero, ties, thresholds, and lists with a shape.
//!
//! Many faults need several values to be odd in one way at once: all negative, all tiny, all
//! alike. So each input first draws a few moves and a sign, and keeps to them.

use std::collections::BTreeMap;

use super::domain::{Domain, DomainKind};
use super::form::{Pattern, Site};
use super::formula::Extent;
use super::random::SeededRandom;
use super::sample::{Sample, Slot, SlotRole, ValueSource};
use crate::model::Digest;

/// A move that misses the domain this often gives way to an even draw.
const TRIES: usize = 12;
/// A list is at most this much longer than its shortest. The even draws have the longer ones.
const MOST_EXTRA_ITEMS: i64 = 255;
/// How many of the latest values a new one may be related to.
const MEMORY: usize = 16;
/// This many draws come first, and hold the bounds.
pub const BOUNDS: usize = 2;
const AIMED_ONE_IN: usize = 4;
const FAMILIES: [(u8, u8); 4] = [(b'a', b'z'), (b'A', b'Z'), (b'0', b'9'), (b' ', b' ')];

/// The numbers that a lab's reference mentions. Its thresholds are among them.
#[derive(Debug, Clone, Default)]
pub struct Constants(Vec<Extent>);

impl Constants {
    /// From plain decimals, such as `12` and `0.5`. Anything else is passed over.
    pub fn new(numbers: impl IntoIterator<Item = String>) -> Self {
        let numbers = numbers.into_iter();
        Self(numbers.filter_map(|n| Extent::of_number(&n)).collect())
    }

    /// Whether a value, in units of this many decimals, is one of them or next to one.
    pub fn has_near(&self, value: i64, decimals: u32) -> bool {
        let mut all = self.0.iter().filter_map(|c| c.with_decimals(decimals));
        all.any(|constant| constant.low.abs_diff(value) <= 1)
    }

    pub fn whole_numbers(&self) -> impl Iterator<Item = i64> {
        let whole = self.0.iter().filter(|it| it.decimals == 0);
        whole.map(|it| it.low)
    }

    /// Chance alone would miss some of many thresholds, so some draws take them in turn.
    fn aim_of_draw(&self, number: usize) -> Option<Aim> {
        let turn = number
            .is_multiple_of(AIMED_ONE_IN)
            .then_some(number / AIMED_ONE_IN)?;
        Some(Aim {
            constant: self.0[turn.checked_rem(self.0.len())?],
            offset: [0, -1, 1][turn / self.0.len() % 3],
        })
    }
}

/// A value that one draw uses wherever it can.
#[derive(Clone, Copy)]
struct Aim {
    constant: Extent,
    offset: i64,
}

impl Pattern {
    /// Input `number` of an endless series that favours the values on which programs fail.
    /// The first has every lower bound, and the second every upper one.
    pub fn draw(&self, seed: u64, number: usize, constants: &Constants) -> Option<Sample> {
        let ends: [fn(&Domain) -> i64; BOUNDS] = [Domain::low, Domain::high];
        if let Some(&bound) = ends.get(number) {
            return self.sample(&mut BoundValues(bound));
        }
        let mut random = SeededRandom::new(Digest::of(&("edges", seed, number as u64)));
        let moves = match random.one_of([1, 1, 2, 2, 3, MOVES.len()]) {
            all if all == MOVES.len() => MOVES.to_vec(),
            few => (0..few).map(|_| random.one_of(MOVES)).collect(),
        };
        let sign = random.one_of([None, None, None, Some(1), Some(-1)]);
        self.sample(&mut Edges {
            random,
            constants: &constants.0,
            aim: constants.aim_of_draw(number),
            moves,
            sign,
            earlier: BTreeMap::new(),
            last_list: BTreeMap::new(),
            last_count: None,
            columns: BTreeMap::new(),
        })
    }
}

#[derive(Debug, Clone, Copy)]
enum DrawStrategy {
    Even,
    /// An end of the range, or its neighbour.
    Bound,
    /// Close to zero, where ties are common; or one of the first few letters.
    Tiny,
    /// A number of any length, or a character of any family.
    Magnitude,
    /// A power, a square or a multiple of ten; or an end of a family of characters.
    Round,
    Constant,
    /// Equal or next to an earlier value, or worked out from earlier ones.
    Related,
}

const MOVES: [DrawStrategy; 9] = [
    DrawStrategy::Even,
    DrawStrategy::Bound,
    DrawStrategy::Tiny,
    DrawStrategy::Tiny,
    DrawStrategy::Magnitude,
    DrawStrategy::Round,
    DrawStrategy::Constant,
    DrawStrategy::Related,
    DrawStrategy::Related,
];

struct BoundValues(fn(&Domain) -> i64);

impl ValueSource for BoundValues {
    fn values(&mut self, slot: &Slot) -> Vec<i64> {
        vec![self.0(&slot.domain); slot.length]
    }
}

struct Edges<'a> {
    random: SeededRandom,
    constants: &'a [Extent],
    aim: Option<Aim>,
    moves: Vec<DrawStrategy>,
    /// That every number has, where its range allows.
    sign: Option<i64>,
    earlier: BTreeMap<DomainKind, Vec<i64>>,
    last_list: BTreeMap<DomainKind, Vec<i64>>,
    last_count: Option<i64>,
    /// A field on a repeated line is a list too, read downwards.
    columns: BTreeMap<Site, Vec<i64>>,
}

impl ValueSource for Edges<'_> {
    fn values(&mut self, slot: &Slot) -> Vec<i64> {
        let domain = &slot.domain;
        match slot.role {
            SlotRole::Count | SlotRole::Single { counts: true, .. } => vec![self.count(domain)],
            SlotRole::List => self.list(domain, slot.length),
            SlotRole::Single { rounds: 1, .. } => vec![self.value(domain)],
            SlotRole::Single { round, rounds, .. } => {
                if round == 0 {
                    let column = self.list(domain, rounds);
                    self.columns.insert(slot.site, column);
                }
                let planned = self.columns[&slot.site][round];
                let fits = domain.contains(planned);
                vec![if fits { planned } else { self.value(domain) }]
            }
        }
    }
}

impl Edges<'_> {
    /// Mostly short, since most faults show on a list that a student can read.
    fn count(&mut self, domain: &Domain) -> i64 {
        let low = domain.low();
        let high = domain.high().min(low.saturating_add(MOST_EXTRA_ITEMS));
        let count = match (self.random.below(16), self.last_count) {
            (0..3, Some(last)) => last,
            (3, _) => high.saturating_sub(self.random.one_of([0, 0, 1])),
            (4, _) => self.random.between(low, high),
            (5..8, _) => low + self.random.magnitude(high.abs_diff(low)),
            _ => self.random.between(low, high.min(low.saturating_add(6))),
        };
        self.last_count = Some(count);
        count
    }

    fn list(&mut self, domain: &Domain, length: usize) -> Vec<i64> {
        let mut list: Vec<i64> = (0..length).map(|_| self.value(domain)).collect();
        match self.random.below(14) {
            0 => list.sort_unstable(),
            1 => list.sort_unstable_by(|a, b| b.cmp(a)),
            2 => list = vec![list[0]; length],
            3 => list = (0..length).map(|at| list[at / 2]).collect(),
            4 | 5 => {
                list = (0..length)
                    .map(|at| list[at.min(length - 1 - at)])
                    .collect()
            }
            6 => {
                let steps = 0..length as i64;
                list = steps.map(|step| list[0].saturating_add(step)).collect();
            }
            _ => {}
        }
        if self.random.one_in(2) {
            self.echo_last_list(domain.kind, &mut list);
        }
        // A list that all but has its shape is what tells a full check from a partial one.
        if self.random.one_in(3) {
            let anywhere = self.random.below(length);
            let at = self.random.one_of([0, length - 1, length / 2, anywhere]);
            let step = self.random.one_of(MOVES);
            list[at] = self.value_by(step, domain).unwrap_or(list[at]);
        }
        self.last_list.insert(domain.kind, list.clone());
        list
    }

    /// Makes the list start with a stretch of the one before it.
    fn echo_last_list(&mut self, kind: DomainKind, list: &mut [i64]) {
        let Some(last) = self.last_list.get(&kind) else {
            return;
        };
        let length = list.len().min(last.len());
        let spare = last.len() - length;
        let anywhere = self.random.below(spare + 1);
        let start = self.random.one_of([0, spare, anywhere]);
        list[..length].copy_from_slice(&last[start..start + length]);
    }

    fn value(&mut self, domain: &Domain) -> i64 {
        let found = self.aimed(domain).or_else(|| {
            (0..TRIES).find_map(|_| {
                let step = self.random.pick(&self.moves)?;
                self.value_by(step, domain)
            })
        });
        let value = found.unwrap_or_else(|| self.random.member(domain));
        let earlier = self.earlier.entry(domain.kind).or_default();
        if earlier.len() == MEMORY {
            earlier.remove(0);
        }
        earlier.push(value);
        value
    }

    fn aimed(&mut self, domain: &Domain) -> Option<i64> {
        let Aim { constant, offset } = self.aim.filter(|_| self.random.one_in(2))?;
        let decimals = match domain.kind {
            DomainKind::Number { decimals } => decimals,
            DomainKind::Character => 0,
            DomainKind::Choice => return None,
        };
        let value = constant.with_decimals(decimals)?.low.checked_add(offset)?;
        self.signed(value, domain)
    }

    fn value_by(&mut self, step: DrawStrategy, domain: &Domain) -> Option<i64> {
        let value = match (step, domain.kind) {
            (DrawStrategy::Related, DomainKind::Choice) => self.recalled(DomainKind::Choice)?,
            (DrawStrategy::Even, _) | (_, DomainKind::Choice) => self.random.member(domain),
            (DrawStrategy::Bound, _) => {
                let (low, high) = self.random.pick(domain.ranges())?;
                let end = self.random.one_of([low, high]);
                self.nudged(end)?
            }
            (_, DomainKind::Character) => self.character(step, domain)?,
            (_, DomainKind::Number { decimals }) => self.number(step, domain, decimals)?,
        };
        self.signed(value, domain)
    }

    /// The value with this input's sign, or else as it is, if the domain has either.
    fn signed(&self, value: i64, domain: &Domain) -> Option<i64> {
        let signed = self.sign.map(|sign| value.saturating_abs() * sign);
        let mut wishes = signed.into_iter().chain([value]);
        wishes.find(|&wish| domain.contains(wish))
    }

    fn number(&mut self, step: DrawStrategy, domain: &Domain, decimals: u32) -> Option<i64> {
        let one = 10i64.pow(decimals);
        let largest = domain
            .low()
            .unsigned_abs()
            .max(domain.high().unsigned_abs());
        let size = match step {
            DrawStrategy::Related => return self.related_number(domain.kind, one),
            DrawStrategy::Tiny => {
                let most = self.random.one_of([1, 2, 4, 9]);
                let unit = self.random.one_of([one, one, one / 2, 1]).max(1);
                let offset = self.random.between(-most, most).checked_mul(unit)?;
                return domain.nearest(0).checked_add(offset);
            }
            DrawStrategy::Round => {
                let round = self.round_number(largest / one as u64)?;
                self.nudged(round.checked_mul(one)?)?
            }
            DrawStrategy::Constant => {
                let constant = self
                    .random
                    .pick(self.constants)?
                    .with_decimals(decimals)?
                    .low;
                let any = self
                    .random
                    .magnitude(largest / constant.unsigned_abs().max(1));
                let few = self.random.between(2, 9);
                let times = self.random.one_of([1, 1, 1, constant / one, few, any]);
                self.nudged(constant.checked_mul(times)?)?
            }
            _ => self.random.magnitude(largest),
        };
        let is_negative = domain.low() < 0 && self.random.one_in(2);
        size.checked_mul(if is_negative { -1 } else { 1 })
    }

    fn round_number(&mut self, largest: u64) -> Option<i64> {
        let near = self.random.magnitude(largest).max(1);
        let ten_power = 10i64.pow(near.ilog10());
        Some(match self.random.below(5) {
            0 => 1 << near.ilog2(),
            1 => near.isqrt().pow(2),
            2 => ten_power.checked_mul(10)?,
            3 => near / ten_power * ten_power,
            _ => near / 10 * 10,
        })
    }

    fn related_number(&mut self, kind: DomainKind, one: i64) -> Option<i64> {
        let a = self.recalled(kind)?;
        let b = self.recalled(kind)?;
        let few = self.random.between(2, 5);
        match self.random.below(12) {
            0 => a.checked_neg(),
            1 => a.checked_mul(few),
            2 => Some(a / few),
            3 => self.nudged(a.checked_add(b)?),
            4 => self.nudged(a.checked_sub(b)?),
            5 | 6 => a.checked_add(self.random.one_of([-one, -1, 1, one])),
            _ => Some(a),
        }
    }

    fn character(&mut self, step: DrawStrategy, domain: &Domain) -> Option<i64> {
        let (first, last) = self.random.one_of(FAMILIES);
        match step {
            DrawStrategy::Tiny => {
                let letter = domain.simplest() + self.random.between(0, 2);
                Some(self.random.one_of([letter, letter, letter, ' ' as i64]))
            }
            DrawStrategy::Round => {
                let end = self.random.one_of([first, last]);
                self.nudged(end.into())
            }
            DrawStrategy::Constant => {
                let code = self.random.pick(self.constants)?.with_decimals(0)?.low;
                self.nudged(code)
            }
            DrawStrategy::Related => {
                let same = self.recalled(DomainKind::Character)?;
                let other_case = same ^ 0x20;
                Some(self.random.one_of([same, same, same, other_case]))
            }
            _ => Some(self.random.between(first.into(), last.into())),
        }
    }

    fn recalled(&mut self, kind: DomainKind) -> Option<i64> {
        self.random.pick(self.earlier.get(&kind)?)
    }

    /// The value itself half of the time, and otherwise a neighbour.
    fn nudged(&mut self, value: i64) -> Option<i64> {
        value.checked_add(self.random.one_of([-1, 0, 0, 1]))
    }
}
