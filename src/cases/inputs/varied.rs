//! More inputs for a lab that has only written cases: those cases, with other values.
//!
//! Nothing says that the handout allows them, so they are suggestions and never cases.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::{Captures, Regex, regex};

use super::source::constants;
use crate::cases::references::ReferencePrograms;
use crate::model::{Case, Digest};
use crate::rubric::Pattern;

const DRAWS: usize = 400;
const LONGEST_MODEL: usize = 4 << 10;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"-?[0-9]{1,9}(?<fraction>\.[0-9]{1,6})?").expect("the expression is valid")
});

/// Distinct inputs that are laid out as the written ones are.
pub fn varied(references: &ReferencePrograms, written: &[&Case]) -> Vec<Case> {
    let main_file = references.rubric.run.input.as_deref();
    let texts = written.iter().filter_map(|&case| {
        let text = std::str::from_utf8(case.input.main(main_file)).ok()?;
        (text.len() <= LONGEST_MODEL && !case.input.is_self_judged()).then_some((case, text))
    });
    let (models, texts): (Vec<_>, Vec<_>) = texts.unzip();
    let patterns = patterns_like(&texts).into_iter();
    let patterns: Vec<_> = patterns.map(|text| Pattern::parse(&text).ok()).collect();
    let constants = constants(references);
    let mut seen = HashSet::new();
    let mut inputs = Vec::new();
    let models = models.iter().zip(&patterns).cycle();
    for (number, (&model, pattern)) in models.take(DRAWS).enumerate() {
        let sample = pattern.as_ref().map(|p| p.draw(0, number, &constants));
        let Some(Some(sample)) = sample else {
            continue;
        };
        let mut input = model.input.clone();
        let file = (input.files.iter_mut()).find(|file| Some(file.name.as_str()) == main_file);
        *file.map_or(&mut input.stdin, |file| &mut file.bytes) = sample.text.into_bytes();
        if seen.insert(Digest::of(&input)) {
            inputs.push(Case {
                input,
                ..model.clone()
            });
        }
    }
    inputs
}

/// Numbers vary where there are any, and otherwise words do.
fn patterns_like(texts: &[&str]) -> Vec<String> {
    let numbers = texts.iter().flat_map(|text| NUMBER.find_iter(text));
    let numbers: Vec<f64> = numbers.filter_map(|n| n.as_str().parse().ok()).collect();
    let largest = numbers.iter().map(|n| n.abs()).fold(10.0, f64::max);
    // The next power of ten leaves room for a threshold that the cases stop short of.
    let high = 10f64.powf(largest.log10().ceil());
    let has_negatives = numbers.iter().any(|&number| number < 0.0);
    let low = if has_negatives { -high } else { 0.0 };
    let starts_with_count = texts.iter().all(|text| starts_with_count(text));
    let mut patterns = Vec::new();
    for text in texts {
        let text = text.replace('{', "{{").replace('}', "}}");
        if numbers.is_empty() {
            patterns.push(
                regex!("[a-zA-Z]+")
                    .replace_all(&text, "{[a-zA-Z] * 1..8}")
                    .into_owned(),
            );
            continue;
        }
        let count = NUMBER.find(&text).filter(|_| starts_with_count);
        let (kept, rest) = text.split_at(count.map_or(0, |count| count.end()));
        let rest = NUMBER.replace_all(rest, |number: &Captures| {
            let places = number.name("fraction").map_or(0, |f| f.len() - 1);
            format!("{{{low:.places$}..{high:.places$}}}")
        });
        patterns.push(format!("{kept}{rest}"));
    }
    patterns
}

/// Whether the first number could be how many numbers or lines follow it.
fn starts_with_count(text: &str) -> bool {
    let mut numbers = NUMBER.find_iter(text);
    let Some(Ok(count)) = numbers.next().map(|first| first.as_str().parse::<usize>()) else {
        return false;
    };
    let others = numbers.count();
    let lines = text.trim().lines().count();
    (count..=count + 1).contains(&others) || (count > 0 && count + 1 == lines)
}

#[cfg(test)]
mod tests {
    use super::patterns_like;

    #[test]
    fn a_count_stays_and_the_values_vary() {
        let patterns = patterns_like(&["2\n-3 41.5\n", "1\n7\n"]);
        assert_eq!(patterns[0], "2\n{-100..100} {-100.0..100.0}\n");
        assert_eq!(patterns_like(&["{9} 3"]), ["{{{0..10}}} {0..10}"]);
        assert_eq!(patterns_like(&["ada!"]), ["{[a-zA-Z] * 1..8}!"]);
    }
}
