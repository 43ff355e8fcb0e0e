//! What a pattern's fields are called, for a sentence about an input.

use super::domain::DomainKind;
use super::form::{FieldValue, Pattern, Piece};

const ORDINALS: [&str; 8] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth",
];

/// One field that is drawn.
#[derive(Debug, Clone)]
pub struct NamedField {
    /// As in its values.
    pub field: (usize, usize),
    /// Its own name, or words such as "the second number".
    pub name: String,
    pub kind: DomainKind,
    /// Whether it has any number of values.
    pub is_list: bool,
    /// The words of a choice.
    pub choices: Vec<String>,
}

impl Pattern {
    /// `whole` is what all of the pattern's text is called, such as "the input".
    pub fn named_fields(&self, whole: &str) -> Vec<NamedField> {
        let mut fields = Vec::new();
        for (line, form) in self.0.iter().enumerate() {
            for (piece, content) in form.pieces.iter().enumerate() {
                let Piece::Field(field) = content else {
                    continue;
                };
                let (kind, choices) = match &field.value {
                    FieldValue::Named(_) => continue,
                    FieldValue::Choice(choices) => (DomainKind::Choice, choices.clone()),
                    FieldValue::Characters(..) | FieldValue::Class(_) => {
                        (DomainKind::Character, Vec::new())
                    }
                    &FieldValue::Numbers { decimals, .. }
                    | &FieldValue::Ranges { decimals, .. }
                    | &FieldValue::Between { decimals, .. } => {
                        (DomainKind::Number { decimals }, Vec::new())
                    }
                };
                fields.push(NamedField {
                    field: (line, piece),
                    name: field.name.clone().unwrap_or_default(),
                    kind,
                    is_list: field.times.is_some() || form.repeat.is_some(),
                    choices,
                });
            }
        }
        let nouns: Vec<_> = fields.iter().map(NamedField::noun).collect();
        for (place, field) in fields
            .iter_mut()
            .enumerate()
            .filter(|(_, it)| it.name.is_empty())
        {
            let noun = nouns[place];
            let count = |among: &[&str]| among.iter().filter(|&&it| it == noun).count();
            field.name = match ORDINALS.get(count(&nouns[..place])) {
                _ if nouns.len() == 1 && !field.is_list => whole.to_owned(),
                _ if count(&nouns) == 1 => format!("the {noun}"),
                Some(ordinal) => format!("the {ordinal} {noun}"),
                None => format!("{noun} {}", count(&nouns[..=place])),
            };
        }
        fields
    }
}

impl NamedField {
    fn noun(&self) -> &'static str {
        match (self.kind, self.is_list) {
            (DomainKind::Character, true) => "text",
            (_, true) => "list",
            (DomainKind::Character, false) => "character",
            (DomainKind::Choice, false) => "word",
            (DomainKind::Number { .. }, false) => "number",
        }
    }
}
