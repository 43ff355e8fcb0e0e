//! The directives of a format of `scanf`.

use regex::regex;

use super::model::ValueKind;

#[derive(Debug, PartialEq)]
pub enum Directive {
    Space,
    Text(String),
    Conversion {
        kind: ValueKind,
        width: Option<i64>,
        is_stored: bool,
        is_unsigned: bool,
    },
}

pub fn directives(format: &str) -> Vec<Directive> {
    let found = regex!(r"(\s+)|%(\*?)([0-9]*)[hlLjzt]*([a-zA-Z]|\[\^?\]?[^\]]*\])|%%|[^\s%]+")
        .captures_iter(format);
    let each = found
        .filter(|it| it.get(4).is_none_or(|it| it.as_str() != "n"))
        .map(|it| match it.get(4) {
            _ if it.get(1).is_some() => Directive::Space,
            None => Directive::Text(it[0].replace("%%", "%")),
            Some(conversion) => Directive::Conversion {
                kind: match conversion.as_str() {
                    "f" | "e" | "g" | "F" | "E" | "G" => ValueKind::Decimal,
                    "c" => ValueKind::Character,
                    "[^\n]" | "[^\r\n]" | "[^\n\r]" => ValueKind::Line,
                    set if set == "s" || set.starts_with('[') => ValueKind::Word,
                    _ => ValueKind::Whole,
                },
                width: it[3].parse().ok(),
                is_stored: it[2].is_empty(),
                is_unsigned: ["u", "x", "X", "o"].contains(&conversion.as_str()),
            },
        });
    each.collect()
}

/// The fewest decimals that a format of `printf` shows.
pub fn decimals(format: &str) -> Option<u32> {
    let found = regex!(r"%%|%[-+ 0#]*[0-9]*(?:\.([0-9]))?[lL]?(f)").captures_iter(format);
    let each = found.filter(|it| it.get(2).is_some()).map(|it| {
        it.get(1)
            .map_or(6, |digit| digit.as_str().parse().unwrap_or(6))
    });
    each.filter(|&places| places > 0).min()
}
