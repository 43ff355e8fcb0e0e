//! Properties of lists, text, characters and choices.

use itertools::Itertools;

use super::{MOST_THRESHOLDS, Properties, values};
use crate::rubric::NamedField;

impl Properties<'_> {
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

    pub(super) fn of_list(&mut self, field: &NamedField) {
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

    pub(super) fn of_text(&mut self, field: &NamedField) {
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

    pub(super) fn of_character(&mut self, field: &NamedField) {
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

    pub(super) fn of_choice(&mut self, field: &NamedField) {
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
