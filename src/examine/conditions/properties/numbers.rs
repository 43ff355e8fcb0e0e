//! Properties of one number, and of several together.

use itertools::Itertools;

use super::{MOST_THRESHOLDS, Properties, column, real};
use crate::rubric::NamedField;
use crate::text::listed;

impl Properties<'_> {
    pub(super) fn of_number(&mut self, field: &NamedField, decimals: u32) {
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

    pub(super) fn of_numbers(&mut self, fields: &[&NamedField]) {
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
}
