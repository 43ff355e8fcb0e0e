//! What stays the same from one case's output to the next, and what varies.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::template::{ends_prompt, lines};
use super::tokens::{Kind, Number, Token};

/// Which of a line's tokens stand in brackets at the end of a prompt or a label: "Choice (1-4):".
pub fn notes(line: &[Token]) -> Vec<bool> {
    let (mut is_note, mut opened) = (vec![false; line.len()], None);
    for (at, token) in line.iter().enumerate() {
        match (token.text, opened) {
            ("(" | "[", _) => opened = Some(at),
            (")" | "]", Some(start)) => {
                is_note[start..=at].fill(
                    line.get(at + 1)
                        .is_some_and(|next| ends_prompt(next) || next.text == "-"),
                );
                opened = None;
            }
            _ => {}
        }
    }
    is_note
}

/// Whether every case has the same [`notes`], so that none of them holds a value.
pub fn has_fixed_notes(outputs: &[Vec<Token>]) -> bool {
    let of_cases = outputs.iter().map(|output| {
        let tokens = lines(output).flat_map(|line| line.iter().zip(notes(line)));
        tokens
            .filter(|(_, is_note)| *is_note)
            .map(|(token, _)| token.text)
            .collect::<BTreeSet<_>>()
    });
    let distinct: BTreeSet<_> = of_cases.collect();
    distinct.len() == 1 && (outputs.len() > 2 || distinct.contains(&BTreeSet::new()))
}

/// Symbols that come in runs whose lengths vary between cases, as in a histogram. The lines ruled
/// in a table do so too, and are left out.
pub fn drawn_symbols(outputs: &[Vec<Token>]) -> HashSet<String> {
    let mut lengths = HashMap::<&str, BTreeMap<usize, BTreeSet<usize>>>::new();
    for (case, output) in outputs.iter().enumerate() {
        let has_text = output.iter().any(|token| token.kind != Kind::Symbol);
        let is_ruled =
            |line: &[Token]| has_text && line.iter().all(|token| "-==_+|".contains(token.text));
        let runs = lines(output)
            .filter(|line| !is_ruled(line))
            .flat_map(|line| line.chunk_by(|a, b| a.text == b.text));
        for run in runs.filter(|run| run[0].kind == Kind::Symbol) {
            lengths
                .entry(run[0].text)
                .or_default()
                .entry(case)
                .or_default()
                .insert(run.len());
        }
    }
    let varies = |cases: &BTreeMap<_, _>| cases.values().collect::<BTreeSet<_>>().len() > 1;
    lengths
        .into_iter()
        .filter(|(_, cases)| varies(cases))
        .map(|(symbol, _)| symbol.to_owned())
        .collect()
}

/// Where a word stands in an output.
pub struct Place {
    line: usize,
    lines_below: usize,
    words_before: usize,
    beside_number: bool,
    after_number: bool,
}

/// The `optional` words do not move the others.
pub fn word_places(output: &[Token], optional: &HashSet<String>) -> HashMap<String, Vec<Place>> {
    let (mut places, last) = (
        HashMap::<_, Vec<_>>::new(),
        output.last().map_or(0, |token| token.line),
    );
    for line in lines(output) {
        let number = line.iter().find(|token| token.kind == Kind::Number);
        let is_counted = |token: &&Token| {
            token.kind == Kind::Word && !optional.contains(&token.text.to_lowercase())
        };
        for (words_before, word) in line.iter().filter(is_counted).enumerate() {
            let (beside_number, after_number) = (
                number.is_some(),
                number.is_some_and(|n| n.start < word.start),
            );
            let place = Place {
                line: word.line,
                lines_below: last - word.line,
                words_before,
                beside_number,
                after_number,
            };
            places
                .entry(word.text.to_lowercase())
                .or_default()
                .push(place);
        }
    }
    places
}

/// Whether a word that every case has is fixed text. "even" and "odd" may be in every case too, but
/// at places that vary; "Fizz" keeps its places, but stands again and again instead of a number.
pub fn keeps_its_place(cases: &[&Vec<Place>]) -> bool {
    let Some(longest) = cases.iter().max_by_key(|places| places.len()) else {
        return true;
    };
    let is_once = longest.len() == 1;
    let from_top = |places: &&Vec<Place>| {
        places
            .iter()
            .zip(longest.iter())
            .all(|(a, b)| (a.line, a.words_before) == (b.line, b.words_before))
    };
    let from_bottom = |places: &&Vec<Place>| {
        let mut pairs = places.iter().rev().zip(longest.iter().rev());
        pairs.all(|(a, b)| (a.lines_below, a.words_before) == (b.lines_below, b.words_before))
    };
    let heads_a_line = cases
        .iter()
        .all(|places| places.iter().all(|place| !place.after_number));
    let is_steady = cases.iter().all(from_top) || cases.iter().all(from_bottom);
    if is_once {
        is_steady || heads_a_line
    } else {
        is_steady && longest.iter().any(|place| place.beside_number)
    }
}

/// Whether a slot repeats the same column of the input in every case.
pub fn echoes(column: &[(usize, Vec<Token>)], inputs: &[Vec<Token>]) -> bool {
    let same = |shown: &Token, given: &Token| match Number::of(shown).zip(Number::of(given)) {
        Some((shown, given)) => shown.equals(given),
        None => shown.text == given.text,
    };
    (0..8)
        .flat_map(|first| (1..=8).map(move |step| (first, step)))
        .any(|(first, step)| {
            column.iter().all(|(case, shown)| {
                let given = |index: usize| inputs[*case].get(first + step * index);
                shown
                    .iter()
                    .enumerate()
                    .all(|(index, shown)| given(index).is_some_and(|given| same(shown, given)))
            })
        })
}

/// Whether a slot is the same in the cases that have it, as far as each goes: "Case 1", "Case 2".
pub fn is_constant(column: &[(usize, Vec<Token>)]) -> bool {
    let longest = column
        .iter()
        .map(|(_, shown)| shown)
        .max_by_key(|shown| shown.len());
    let agrees = |shown: &Vec<Token>| {
        longest.is_some_and(|all| shown.iter().zip(all).all(|(a, b)| a.text == b.text))
    };
    column.iter().all(|(_, shown)| agrees(shown))
}
