//! The little that the comparer knows of English.

/// They name nothing, so a label or a message means the same without them.
const FILLERS: [&str; 12] = [
    "a", "an", "the", "is", "are", "was", "of", "to", "by", "for", "and", "in",
];
const REQUESTS: [&str; 6] = ["enter", "please", "type", "input", "give", "choose"];
const NEGATIONS: [&str; 5] = ["not", "non", "never", "neither", "cannot"];
/// No word that anybody misspells is longer, and the distance costs the square of the length.
pub const LONGEST_WORD: usize = 40;
const SHORTEST_STEM: usize = 3;

pub fn is_filler(word: &str) -> bool {
    // A capital A is as likely a grade or a name.
    word != "A" && FILLERS.iter().any(|it| it.eq_ignore_ascii_case(word))
}

/// Whether a phrase that starts with it asks for something.
pub fn is_request(word: &str) -> bool {
    REQUESTS.iter().any(|it| it.eq_ignore_ascii_case(word))
}

pub fn ends_ordinal(word: &str) -> bool {
    ["st", "nd", "rd", "th", "º", "ª"].contains(&word)
}

pub fn is_negation(word: &str) -> bool {
    word.ends_with("n't") || NEGATIONS.iter().any(|it| it.eq_ignore_ascii_case(word))
}

/// Whether it reads as a word of a sentence, and not as a row of a board such as "XOX".
pub fn is_prose(word: &str) -> bool {
    let mut letters: Vec<char> = word.chars().take(LONGEST_WORD).collect();
    letters.sort_unstable();
    letters.dedup();
    letters.len() > 2 || (letters.len() == 2 && word.contains(char::is_lowercase))
}

/// Both in small letters.
pub fn is_misspelling(word: &str, right: &str) -> bool {
    let most = match right.len() {
        4..8 => 1,
        8..LONGEST_WORD => 2,
        _ => return false,
    };
    // "unsorted" and "decreasing" are two letters from their opposites.
    let is_near = word.chars().next() == right.chars().next()
        && word.len().abs_diff(right.len()) <= most
        && strsim::osa_distance(word, right) <= most;
    is_near || word.strip_prefix(right) == Some("ed")
}

/// Whether one is the other misspelt, cut short or written out. Both in small letters.
pub fn is_akin(word: &str, right: &str) -> bool {
    let shares_stem = word.len().min(right.len()) >= SHORTEST_STEM
        && (word.starts_with(right) || right.starts_with(word));
    shares_stem || is_misspelling(word, right)
}
