//! Comparing names that different systems, and different typists, wrote.

use unicode_normalization::UnicodeNormalization;

/// Enough to tell any two names apart. The work on a name grows with the square of its length.
const MOST_LETTERS: usize = 100;

/// Text without the differences of letter case and Unicode form.
pub fn folded(text: &str) -> String {
    text.trim().nfkc().flat_map(char::to_lowercase).collect()
}

/// A heading, or a team's name, without its case, spacing and punctuation.
pub fn heading_key(heading: &str) -> String {
    folded(heading)
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect()
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Without accents, which one system keeps and another drops.
pub fn words(name: &str) -> Vec<String> {
    let unaccented = folded(name)
        .nfd()
        .filter(|c| !('\u{300}'..='\u{36f}').contains(c))
        .nfc()
        .collect::<String>();
    unaccented
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

/// The same for `Ann Lee`, `Lee, Ann` and Canvas's `leeann`: the least rotation of the letters.
pub fn name_key(name: &str) -> Option<String> {
    let letters: Vec<char> = words(name).concat().chars().take(MOST_LETTERS).collect();
    (0..letters.len())
        .map(|at| letters[at..].iter().chain(&letters[..at]).collect())
        .min()
}

fn is_same_name(one: &str, other: &str) -> bool {
    name_key(one).is_some_and(|key| name_key(other) == Some(key))
}

/// Whether two names have nothing in common, whatever their order and spacing.
pub fn names_disagree(one: &str, other: &str) -> bool {
    let one_words = words(one);
    let other_words = words(other);
    !one_words.is_empty()
        && !other_words.is_empty()
        && !holds_any(&one_words, &other_words)
        && !holds_any(&other_words, &one_words)
        && !is_same_name(one, other)
}

/// A name whose words were run together holds only those that it starts or ends with. An initial
/// shows nothing.
fn holds_any(name: &[String], words: &[String]) -> bool {
    let mut telling = words.iter().filter(|word| word.len() > 1);
    match name {
        [whole] => telling.any(|word| whole.starts_with(word) || whole.ends_with(word)),
        _ => telling.any(|word| name.contains(word)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_agree_by_a_whole_word() {
        for (one, other) in [
            ("Bob Smith", "Smith, Robert"),
            ("mullerzoe", "Zoë Müller"),
            ("leeann", "Ann Marie Lee"),
            ("张伟", "伟 张"),
            ("", "Ann Lee"),
        ] {
            assert!(!names_disagree(one, other), "{one}");
        }
        for (one, other) in [
            ("Team Red", "Fred Jones"),
            ("Group A", "Ann A. Lee"),
            ("projectgroup1", "Ro Pro1"),
        ] {
            assert!(names_disagree(one, other), "{one}");
        }
    }
}
