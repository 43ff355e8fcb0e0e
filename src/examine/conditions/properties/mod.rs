//! Plain things that are true of some of a pattern's inputs, in the pattern's own names.

use itertools::Itertools;

use crate::rubric::{DomainKind, FieldValues, NamedField};
use crate::text::listed;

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
        self.found.push(Property { words, cost, holds });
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

    fn of_number(&mut self, field: &NamedField, decimals: u32) {
        let one = 10i64.saturating_pow(decimals);
        let mut both = |cost, words: [&str; 2], test: &dyn Fn(i64) -> bool| {
            self.both(field, cost, words, |it| {
                it.first().is_some_and(|&it| test(it))
            })
        };
        both(1, ["is 0", "is not 0"], &|it| it == 0);
        both(1, ["is negative", "is 0 or more"], &|it| it < 0);
        both(2, ["is positive", "is 0 or less"], &|it| it > 0);
        both(2, ["is 1", "is not 1"], &|it| it == one);
        if decimals > 0 {
            both(2, ["is a whole number", "is not a whole number"], &|it| {
                it % one == 0
            });
        } else {
            both(2, ["is even", "is odd"], &|it| it % 2 == 0);
            both(2, ["has one digit", "has more than one digit"], &|it| {
                it.unsigned_abs() < 10
            });
            both(3, ["ends in 0", "does not end in 0"], &|it| it % 10 == 0);
            both(4, ["has a 0 among its digits", ""], &|it| {
                it.to_string().contains('0')
            });
            both(4, ["is a square", "is not a square"], &|it| {
                it >= 0 && it.isqrt().pow(2) == it
            });
            both(4, ["is prime", "is not prime"], &|it| {
                (2..1 << 32).contains(&it) && (2..=it.isqrt()).all(|by| it % by != 0)
            });
            for &by in self
                .constants
                .iter()
                .filter(|&&it| it > 2)
                .take(MOST_THRESHOLDS)
            {
                let words = [
                    format!("is a multiple of {by}"),
                    format!("is not a multiple of {by}"),
                ];
                self.both(field, 4, [&words[0], &words[1]], |it| {
                    it.iter().all(|it| it % by == 0)
                });
            }
        }
        for (end, words) in ["as small as it may be", "as large as it may be"]
            .into_iter()
            .enumerate()
        {
            self.add(3, format!("{} is {words}", field.name), |input| {
                let bounds =
                    column(input, field).and_then(|it| Some((it.values.first()?, it.bounds?)));
                bounds.is_some_and(|(&value, (low, high))| value == [low, high][end])
            });
        }
        let seen = self.pool.iter().map(|it| real(it, field)).collect_vec();
        self.thresholds(&seen, |relation, number| {
            format!("{} is {relation}{number}", field.name)
        });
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
        let small = [(3, 1.0), (3, 2.0), (4, 3.0), (4, 10.0), (4, 100.0)];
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
            ];
            if cost < 5 {
                relations.extend([
                    ("", seen.iter().map(|&it| it == limit).collect()),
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
                    cost,
                    holds,
                });
            }
        }
    }

    fn of_numbers(&mut self, fields: &[&NamedField]) {
        for [&a, &b] in fields.iter().array_combinations() {
            let mut add = |cost, relation: &str, test: &dyn Fn(f64, f64) -> bool| {
                self.add(cost, format!("{} {relation} {}", a.name, b.name), |it| {
                    test(real(it, a), real(it, b))
                })
            };
            add(2, "equals", &|a, b| a == b);
            add(3, "differs from", &|a, b| a != b);
            add(2, "is less than", &|a, b| a < b);
            add(2, "is greater than", &|a, b| a > b);
            add(3, "is at most", &|a, b| a <= b);
            add(3, "is at least", &|a, b| a >= b);
            add(4, "is a multiple of", &|a, b| a % b == 0.0);
            add(4, "is not a multiple of", &|a, b| a % b != 0.0);
            add(4, "divides", &|a, b| b % a == 0.0);
        }
        if fields.len() < 2 {
            return;
        }
        let names = match fields.iter().all(|it| it.name.starts_with("the ")) {
            true => "the numbers".to_owned(),
            false => listed(fields.iter().map(|it| &it.name)),
        };
        let mut add = |cost, words: String, test: &dyn Fn(&[f64]) -> bool| {
            self.add(cost, words, |input| {
                test(&fields.iter().map(|it| real(input, it)).collect_vec())
            })
        };
        add(2, format!("one of {names} is negative"), &|all| {
            all.iter().any(|&it| it < 0.0)
        });
        add(2, format!("one of {names} is 0"), &|all| all.contains(&0.0));
        let every = if fields.len() == 2 { "both" } else { "all" };
        add(2, format!("{names} are {every} negative"), &|all| {
            all.iter().all(|&it| it < 0.0)
        });
        add(3, format!("{names} are {every} positive"), &|all| {
            all.iter().all(|&it| it > 0.0)
        });
        if fields.len() < 3 {
            return;
        }
        let count =
            |all: &[f64], value: Option<f64>| all.iter().filter(|&&it| Some(it) == value).count();
        let has_tie = |all: &[f64]| all.iter().any(|&it| count(all, Some(it)) > 1);
        add(2, format!("two of {names} are equal"), &has_tie);
        add(3, format!("no two of {names} are equal"), &|all| {
            !has_tie(all)
        });
        add(2, format!("{names} are all equal"), &|all| {
            all.iter().all_equal()
        });
        add(3, format!("{names} are not all equal"), &|all| {
            !all.iter().all_equal()
        });
        add(3, format!("{names} are in rising order"), &|all| {
            all.is_sorted()
        });
        add(4, format!("{names} are not in rising order"), &|all| {
            !all.is_sorted()
        });
        for (most, than, pick) in [
            ("largest", "greater", f64::max as fn(_, _) -> _),
            ("smallest", "less", f64::min),
        ] {
            let extreme = |all: &[f64]| all.iter().copied().reduce(pick);
            add(
                3,
                format!("the {most} of {names} occurs more than once"),
                &|all| count(all, extreme(all)) > 1,
            );
            for (at, NamedField { name, .. }) in fields.iter().enumerate() {
                let is_extreme = |all: &[f64]| Some(all[at]) == extreme(all);
                let is_alone = |all: &[f64]| is_extreme(all) && count(all, Some(all[at])) == 1;
                add(3, format!("{name} is {than} than the others"), &is_alone);
                add(3, format!("{name} is the {most}"), &is_extreme);
                add(4, format!("{name} is not the {most}"), &|all| {
                    !is_extreme(all)
                });
            }
        }
    }

    fn of_length(&mut self, field: &NamedField, item: &str) {
        let one = [
            format!("has one {item}"),
            format!("has more than one {item}"),
        ];
        self.both(field, 1, ["is empty", "is not empty"], <[i64]>::is_empty);
        self.both(field, 1, [&one[0], ""], |it| it.len() == 1);
        self.both(field, 2, [&one[1], ""], |it| it.len() > 1);
        self.both(
            field,
            3,
            ["has an even length", "has an odd length"],
            |it| it.len() % 2 == 0,
        );
        let words = [
            "reads the same backwards",
            "does not read the same backwards",
        ];
        self.both(field, 3, words, |it| it.iter().eq(it.iter().rev()));
        let words = [
            format!("has the same {item} twice"),
            format!("has no {item} twice"),
        ];
        self.both(field, 3, [&words[0], &words[1]], |it| {
            !it.iter().all_unique()
        });
        let words = format!("has the same {item} twice in a row");
        self.both(field, 3, [&words, ""], |it| {
            it.windows(2).any(|it| it[0] == it[1])
        });
        let words = [
            format!("the {item}s of @ are all equal"),
            format!("the {item}s of @ are not all equal"),
        ];
        self.both(field, 3, [&words[0], &words[1]], |it| it.iter().all_equal());
        let seen = self
            .pool
            .iter()
            .map(|it| values(it, field).len() as f64)
            .collect_vec();
        self.thresholds(&seen, |relation, number| {
            format!("the length of {} is {relation}{number}", field.name)
        });
    }

    /// Where in a list, and how often, its items are of some sort.
    fn of_items(
        &mut self,
        field: &NamedField,
        cost: u32,
        [one, many]: [&str; 2],
        test: impl Fn(i64) -> bool,
    ) {
        let is = |item: Option<&i64>| item.is_some_and(|&it| test(it));
        let words = [format!("has {one}"), format!("has no {many}")];
        self.both(field, cost, [&words[0], &words[1]], |all| {
            all.iter().any(|&it| test(it))
        });
        self.both(field, cost, [&format!("has only {many}"), ""], |all| {
            !all.is_empty() && all.iter().all(|&it| test(it))
        });
        let words = [
            format!("starts with {one}"),
            format!("does not start with {one}"),
        ];
        self.both(field, cost + 1, [&words[0], &words[1]], |all| {
            is(all.first())
        });
        let words = [
            format!("ends with {one}"),
            format!("does not end with {one}"),
        ];
        self.both(
            field,
            cost + 1,
            [&words[0], &words[1]],
            |all| is(all.last()),
        );
        self.both(
            field,
            cost + 2,
            [&format!("has two {many} in a row"), ""],
            |all| all.windows(2).any(|it| test(it[0]) && test(it[1])),
        );
    }

    fn of_list(&mut self, field: &NamedField) {
        self.of_length(field, "item");
        self.of_items(field, 2, ["a negative number", "negative numbers"], |it| {
            it < 0
        });
        self.of_items(field, 2, ["a 0", "zeros"], |it| it == 0);
        self.of_items(field, 3, ["a positive number", "positive numbers"], |it| {
            it > 0
        });
        self.both(
            field,
            3,
            ["is in rising order", "is not in rising order"],
            <[i64]>::is_sorted,
        );
        self.both(
            field,
            3,
            ["is in falling order", "is not in falling order"],
            |it| it.iter().rev().is_sorted(),
        );
        self.both(field, 4, ["adds up to less than 0", ""], |it| {
            it.iter().map(|&it| i128::from(it)).sum::<i128>() < 0
        });
        for (most, pick) in [
            ("largest", i64::max as fn(_, _) -> _),
            ("smallest", i64::min),
        ] {
            let places = |all: &[i64]| {
                let extreme = all.iter().copied().reduce(pick);
                all.iter()
                    .positions(|&it| Some(it) == extreme)
                    .collect_vec()
            };
            let words = [
                "comes first",
                "does not come first",
                "comes last",
                "does not come last",
                "occurs more than once",
                "comes only at the start",
                "comes only at the end",
            ];
            let words = words.map(|it| format!("the {most} item of @ {it}"));
            self.both(field, 3, [&words[0], &words[1]], |it| {
                places(it).contains(&0)
            });
            self.both(field, 3, [&words[2], &words[3]], |it| {
                places(it).last().is_some_and(|last| last + 1 == it.len())
            });
            self.both(field, 3, [&words[4], ""], |it| places(it).len() > 1);
            self.both(field, 4, [&words[5], ""], |it| places(it) == [0]);
            self.both(field, 4, [&words[6], ""], |it| {
                places(it) == [it.len().wrapping_sub(1)]
            });
        }
    }

    fn of_text(&mut self, field: &NamedField) {
        self.of_length(field, "character");
        for (names, test) in CLASSES {
            self.of_items(field, 2, names, |it| test(&(it as u8)));
        }
        for character in self.characters(field) {
            let names = [
                format!("the character '{character}'"),
                format!("'{character}'s"),
            ];
            self.of_items(field, 4, [&names[0], &names[1]], |it| {
                it == character as i64
            });
        }
    }

    fn of_character(&mut self, field: &NamedField) {
        for ([one, _], test) in CLASSES {
            self.both(
                field,
                2,
                [&format!("is {one}"), &format!("is not {one}")],
                |it| it.iter().all(|&it| test(&(it as u8))),
            );
        }
        for character in self.characters(field) {
            self.both(
                field,
                3,
                [
                    &format!("is '{character}'"),
                    &format!("is not '{character}'"),
                ],
                |it| it == [character as i64],
            );
        }
    }

    /// The ends of the alphabets and those that the reference names, or all if there are few.
    fn characters(&self, field: &NamedField) -> Vec<char> {
        let seen = self.pool[..self.fresh]
            .iter()
            .flat_map(|it| values(it, field))
            .copied()
            .unique()
            .sorted()
            .collect_vec();
        let is_special = |it: &i64| {
            seen.len() <= MOST_THRESHOLDS
                || b"azAZ09".contains(&(*it as u8))
                || self.constants.contains(it)
        };
        let special = seen
            .iter()
            .copied()
            .filter(is_special)
            .map(|it| char::from(it as u8));
        special.filter(char::is_ascii_graphic).collect()
    }

    fn of_choice(&mut self, field: &NamedField) {
        for (place, word) in (0..).zip(&field.choices).take(MOST_THRESHOLDS) {
            let words = match field.is_list {
                true => [format!("has \"{word}\""), format!("has no \"{word}\"")],
                false => [format!("is \"{word}\""), format!("is not \"{word}\"")],
            };
            self.both(field, 1, [&words[0], &words[1]], |it| it.contains(&place));
        }
        if field.is_list {
            self.of_length(field, "item");
        }
    }
}

type Class = ([&'static str; 2], fn(&u8) -> bool);

const CLASSES: [Class; 5] = [
    (["a space", "spaces"], |it| *it == b' '),
    (["a capital", "capitals"], u8::is_ascii_uppercase),
    (["a digit", "digits"], u8::is_ascii_digit),
    (["a small letter", "small letters"], u8::is_ascii_lowercase),
    (
        ["a punctuation mark", "punctuation marks"],
        u8::is_ascii_punctuation,
    ),
];
