//! Whether order, line breaks and spaces vary with the input, and so are part of the answer.

use std::collections::{HashMap, HashSet};

use super::forms::Forms;
use super::sample::TokenSample;
use crate::compare::tokens::{TokenKind, TokenRole};

#[derive(Debug, Clone, Copy, Default)]
pub struct ColumnLayout {
    /// Labelled lines do not always come in one order.
    pub order: bool,
    /// Values stand in rows, whose number or length varies.
    pub rows: bool,
    /// The spaces before values vary, and not only to fill a column.
    pub spaces: bool,
}

/// A run of spaces, with the widths of the text on either side.
#[derive(Clone, Copy)]
struct Spacing {
    before: usize,
    spaces: usize,
    after: usize,
}

impl ColumnLayout {
    /// From examples whose tokens have their roles.
    pub fn learn(forms: &Forms, examples: &[TokenSample]) -> Self {
        let mut layout = Self::default();
        let mut orders = HashSet::new();
        let mut grids = HashSet::new();
        let mut gaps = HashMap::<_, Vec<Spacing>>::new();
        for example in examples {
            let text = &example.text;
            let mut order = Vec::new();
            let mut widths = Vec::new();
            let mut last_row = None;
            for line in text.lines() {
                let tokens = &text.tokens[line.clone()];
                let values = tokens.iter().filter(|token| token.is_value()).count();
                if values == 0 {
                    continue;
                }
                let (form, _) = forms.read(example, line.clone());
                layout.order |= !forms.all[form].is_steady;
                if !order.contains(&form) && !layout.order {
                    order.push(form);
                }
                let is_bare = tokens
                    .iter()
                    .all(|it| it.is_value() || it.kind != TokenKind::Word);
                layout.rows |= is_bare && values > 1 && last_row == Some(form);
                last_row = is_bare.then_some(form);
                widths.push(values);
                let is_drawn = tokens.iter().all(|token| token.kind == TokenKind::Symbol);
                layout.spaces |= is_drawn && widths.len() > 1;
                let is_text = tokens.iter().all(|it| it.role != TokenRole::Fixed) && values > 1;
                layout.spaces |= is_text && has_uneven_text(example);
                for (place, gap) in gaps_of(example, line).enumerate() {
                    gaps.entry((form, place)).or_default().push(gap);
                }
            }
            orders.insert(order);
            widths.dedup();
            grids.insert(widths);
        }
        let longest = orders.iter().max_by_key(|order| order.len());
        layout.order |= orders.iter().any(|order| {
            let mut rest = longest.into_iter().flatten();
            !order.iter().all(|form| rest.any(|other| other == form))
        });
        layout.spaces |= gaps.values().any(|gaps| !fills_a_column(gaps));
        layout.rows &= grids.len() > 1;
        layout
    }
}

/// Text with runs of spaces is given to a program to see what it does with them.
fn has_uneven_text(example: &TokenSample) -> bool {
    let mut input = example.sample.input.windows(4);
    example.input_has_words
        && input.any(|it| it[0].is_ascii_alphabetic() && it[1..3] == *b"  " && it[3] != b'\n')
}

fn gaps_of(example: &TokenSample, line: std::ops::Range<usize>) -> impl Iterator<Item = Spacing> {
    let fields = example.text.tokens[line].chunk_by(|_, next| next.space == 0);
    fields.scan(0, |before, field| {
        let after = (field[field.len() - 1].end - field[0].start) as usize;
        Some(Spacing {
            before: std::mem::replace(before, after),
            spaces: field[0].space.into(),
            after,
        })
    })
}

/// Whether `printf` could have made them: by a field of one width on the left, right or both.
fn fills_a_column(gaps: &[Spacing]) -> bool {
    let least = gaps.iter().map(|gap| gap.spaces).min().unwrap_or(0);
    [(1, 0), (0, 1), (1, 1)].into_iter().any(|(left, right)| {
        let width = |gap: &Spacing| left * gap.before + gap.spaces + right * gap.after;
        let Some(field) = gaps.iter().find(|gap| gap.spaces > least).map(width) else {
            return true;
        };
        // A value that is too wide for its field pushes past it.
        let fits =
            |gap: &Spacing| width(gap) == field || (gap.spaces == least && width(gap) > field);
        gaps.iter().all(fits)
    })
}
