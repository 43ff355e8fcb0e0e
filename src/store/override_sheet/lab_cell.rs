//! Which labs a row of a list is for. A lab is known here by its name and its title.

use itertools::Itertools;
use regex::regex;

use crate::table::{folded, heading_key};

/// Shorter words, such as "of", are in many titles.
const SHORTEST_WORD: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LabMatch {
    Other,
    /// Only a person can tell, as for `lba2`, `second lab` or `all except lab1` in lab2.
    Perhaps,
    This,
}

impl LabMatch {
    pub fn of(cell: &str, lab: [&str; 2]) -> Self {
        let cell = folded(cell);
        if regex!(r"^(|\*|all|(all|every) (labs?|assignments?))$").is_match(&cell)
            || names_lab(&cell, lab)
        {
            return Self::This;
        } else if regex!(r"\b(all|every|except|not|but)\b").is_match(&cell) {
            return Self::Perhaps;
        }
        // "Stacks and queues" may be one lab's title.
        let may_be_title = regex!(r"^\D*( and |&)\D*$").is_match(&cell);
        let matches = labs_in(&cell)
            .into_iter()
            .map(|item| match names_lab(&item, lab) {
                true if !may_be_title => Self::This,
                false if !resembles(&item, lab) => Self::Other,
                _ => Self::Perhaps,
            });
        matches.max().unwrap_or(Self::Other)
    }
}

/// By its name, its title, or the number that one of them ends with.
pub fn names_lab(cell: &str, lab: [&str; 2]) -> bool {
    let (word, number) = word_and_number(cell);
    titles(lab).any(|own| {
        let is_numbered_alike = word.is_empty() || word.strip_suffix('s') == Some(&own.0);
        own.1 == number && (own.0 == word || is_numbered_alike && number.is_some())
    })
}

/// A bare number takes the word before it, so that `Quiz 1, 3` has no third lab in it.
pub fn labs_in(cell: &str) -> Vec<String> {
    let mut word = String::new();
    let items = regex!(r"[,;&]| and ").split(cell).map(|item| {
        match word_and_number(item) {
            (own, Some(number)) if own.is_empty() => {
                return format!("{word}{number}");
            }
            (own, _) => word = own,
        }
        item.trim().to_owned()
    });
    items.collect()
}

/// It has the lab's number, or a range around it; a word of its title; or its name without one.
fn resembles(item: &str, lab: [&str; 2]) -> bool {
    let numbers = numbers(item);
    let span = numbers.iter().min().zip(numbers.iter().max());
    let numbered = titles(lab).filter_map(|(word, number)| Some((word, number?)));
    let (stems, own): (Vec<_>, Vec<_>) = numbered.unzip();
    let has_number = |own| span.is_some_and(|(low, high)| (low..=high).contains(&own));
    let has_stem = |stem: &String| !stem.is_empty() && heading_key(item).contains(stem);
    let telling = (lab.into_iter().flat_map(words))
        .filter(|word| word.len() >= SHORTEST_WORD && !stems.contains(word));
    let is_near = |(own, word): (String, String)| {
        strsim::damerau_levenshtein(&own, &word) <= 1 + own.len() / 8
    };
    own.iter().any(has_number)
        || numbers.is_empty() && stems.iter().any(has_stem)
        || telling.cartesian_product(words(item)).any(is_near)
}

fn titles(lab: [&str; 2]) -> impl Iterator<Item = (String, Option<u32>)> {
    let whole_and_start = |it| [it, str::split(it, ':').next().unwrap_or(it)];
    lab.into_iter()
        .flat_map(whole_and_start)
        .map(word_and_number)
}

fn word_and_number(text: &str) -> (String, Option<u32>) {
    let text = text.trim_end_matches(|c: char| !c.is_alphanumeric());
    let word = text.trim_end_matches(|c: char| c.is_ascii_digit());
    (heading_key(word), text[word.len()..].parse().ok())
}

fn numbers(text: &str) -> Vec<u32> {
    let found = regex!("[0-9]+").find_iter(text);
    found.filter_map(|it| it.as_str().parse().ok()).collect()
}

fn words(text: &str) -> Vec<String> {
    let found = regex!(r"\pL+").find_iter(text);
    found.map(|it| folded(it.as_str())).collect()
}

#[cfg(test)]
mod tests {
    use super::LabMatch::*;
    use super::*;

    #[test]
    fn a_cell_that_may_mean_the_lab_is_neither_applied_nor_passed_over() {
        for (cells, expected) in [
            (
                "|all|All labs|Lab 03|3|2, 3|Labs 2 and 3|lab1; lab3|palindromes",
                This,
            ),
            (
                "lba3|Week 3|Lab III|third lab|labs 1-4|1-4|lab2 to lab4",
                Perhaps,
            ),
            ("Essays 2 and 3|Quiz 1, 3|all except lab1, lab3", Perhaps),
            (
                "Palindroms|Palindrome lab|Palindromes and anagrams",
                Perhaps,
            ),
            ("lab2|lab13|2, 4|labs 4-6|Essay 1|Sliding sums", Other),
        ] {
            for cell in cells.split('|') {
                assert_eq!(
                    LabMatch::of(cell, ["lab3", "Palindromes"]),
                    expected,
                    "{cell}"
                );
            }
        }
        let title = "Stacks and queues";
        assert_eq!(LabMatch::of(title, ["adt", title]), This);
        assert_eq!(LabMatch::of("1-4", ["lab14", "lab14"]), Other);
    }
}
