//! Plain things that are true of some of a pattern's inputs, in the pattern's own names.

mod lists;
mod numbers;

use itertools::Itertools;

use crate::rubric::{DomainKind, FieldValues, NamedField};

/// Pairs are made of this many numbers at most.
const MOST_COMPARED: usize = 6;
const MOST_FIELDS: usize = 12;
const MOST_THRESHOLDS: usize = 16;

/// A set of inputs, by their places in the pool.
pub type Inputs = ethnum::U256;

#[derive(Debug, Clone)]
pub struct Property {
    pub words: String,
    /// From 1 for what any TA would think of, to about 6.
    pub cost: u32,
    pub holds: Inputs,
    /// Whether it says what a field is. Everybody should think of 0 and 1, so they do not count.
    pub names_value: bool,
}

struct Properties<'a> {
    pool: &'a [Vec<FieldValues>],
    /// This many come first. The others are the lab's cases, whose values no words may quote.
    fresh: usize,
    /// Whole numbers that the lab's reference names.
    constants: &'a [i64],
    found: Vec<Property>,
}

/// The cheapest for each set of inputs, but for those that are true of all or of none.
pub fn properties(
    fields: &[NamedField],
    pool: &[Vec<FieldValues>],
    fresh: usize,
    constants: &[i64],
) -> Vec<Property> {
    let mut all = Properties {
        pool,
        fresh,
        constants,
        found: Vec::new(),
    };
    let fields = &fields[..fields.len().min(MOST_FIELDS)];
    for field in fields {
        match (field.kind, field.is_list) {
            (DomainKind::Number { decimals }, false) => all.of_number(field, decimals),
            (DomainKind::Number { .. }, true) => all.of_list(field),
            (DomainKind::Character, true) => all.of_text(field),
            (DomainKind::Character, false) => all.of_character(field),
            (DomainKind::Choice, _) => all.of_choice(field),
        }
    }
    let numbers = fields
        .iter()
        .filter(|it| !it.is_list && matches!(it.kind, DomainKind::Number { .. }));
    all.of_numbers(&numbers.take(MOST_COMPARED).collect_vec());
    let found = all
        .found
        .into_iter()
        .filter(|it| it.holds != 0 && it.holds.count_ones() < pool.len() as u32);
    found
        .sorted_by_key(|it| it.cost)
        .unique_by(|it| it.holds)
        .collect()
}

fn column<'i>(input: &'i [FieldValues], field: &NamedField) -> Option<&'i FieldValues> {
    input.iter().find(|it| it.field == field.field)
}

fn values<'i>(input: &'i [FieldValues], field: &NamedField) -> &'i [i64] {
    column(input, field).map_or(&[], |it| &it.values)
}

fn real(input: &[FieldValues], field: &NamedField) -> f64 {
    let decimals = match field.kind {
        DomainKind::Number { decimals } => decimals,
        _ => 0,
    };
    values(input, field)
        .first()
        .map_or(0.0, |&it| it as f64 / 10f64.powi(decimals as i32))
}

impl Properties<'_> {
    fn add(&mut self, cost: u32, words: String, test: impl Fn(&[FieldValues]) -> bool) {
        let places = self.pool.iter().positions(|input| test(input));
        let holds = places.fold(Inputs::ZERO, |set, place| set | Inputs::ONE << place);
        self.found.push(Property {
            words,
            cost,
            holds,
            names_value: false,
        });
    }

    /// A property of one field, and its opposite if that has words.
    fn both(
        &mut self,
        field: &NamedField,
        cost: u32,
        [yes, no]: [&str; 2],
        test: impl Fn(&[i64]) -> bool,
    ) {
        let words = |form: &str| match form.contains('@') {
            true => form.replace('@', &field.name),
            false => format!("{} {form}", field.name),
        };
        self.add(cost, words(yes), |it| test(values(it, field)));
        if !no.is_empty() {
            self.add(cost + 1, words(no), |it| !test(values(it, field)));
        }
    }

    /// Comparisons with the reference's constants, and with numbers spread over those that occur.
    fn thresholds(&mut self, seen: &[f64], words: impl Fn(&str, f64) -> String) {
        let sorted = seen[..self.fresh]
            .iter()
            .copied()
            .sorted_by(f64::total_cmp)
            .dedup()
            .collect_vec();
        let spread = sorted
            .iter()
            .step_by(sorted.len().div_ceil(4 * MOST_THRESHOLDS).max(1));
        let named = self
            .constants
            .iter()
            .take(MOST_THRESHOLDS)
            .map(|&it| (3, it as f64));
        let small = [
            (3, 1.0),
            (3, 2.0),
            (4, 3.0),
            (4, 10.0),
            (4, 100.0),
            (4, 1000.0),
        ];
        for (cost, limit) in named
            .chain(small)
            .chain(spread.map(|&it| (5, it)))
            .collect_vec()
        {
            let mut relations = vec![
                (
                    "at least ",
                    seen.iter().map(|&it| it >= limit).collect_vec(),
                ),
                ("at most ", seen.iter().map(|&it| it <= limit).collect()),
                ("", seen.iter().map(|&it| it == limit).collect()),
            ];
            if cost < 5 {
                relations.extend([
                    ("more than ", seen.iter().map(|&it| it > limit).collect()),
                    ("less than ", seen.iter().map(|&it| it < limit).collect()),
                ]);
            }
            for (relation, truths) in relations {
                let holds = truths
                    .iter()
                    .positions(|&it| it)
                    .fold(Inputs::ZERO, |set, place| set | Inputs::ONE << place);
                self.found.push(Property {
                    words: words(relation, limit),
                    // One value that was merely seen is only just plainer than two bounds on it.
                    cost: if relation.is_empty() && cost == 5 {
                        9
                    } else {
                        cost
                    },
                    holds,
                    names_value: relation.is_empty() && limit.abs() > 1.0,
                });
            }
        }
    }
}
