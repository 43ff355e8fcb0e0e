//! From what a solution reads to the text of a pattern.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::ranges::{Guesser, Role, Scale};
use crate::c::reads::{Argument, Count, ReadStep, ReadValue, Rounds, ValueKind};

/// A pattern repeats only single lines, so a longer block is written out this often.
const BLOCKS: i64 = 2;
const MOST_BLOCKS: i64 = 10;

pub struct DraftPattern {
    pub input: String,
    pub args: String,
    /// A sentence each.
    pub guesses: Vec<String>,
}

struct PatternWriter<'a> {
    guesser: &'a Guesser<'a>,
    roles: BTreeMap<String, Role>,
    /// The counts of blocks, which are fixed.
    pinned: BTreeSet<String>,
    guesses: Vec<String>,
}

pub fn draft(guesser: &Guesser) -> DraftPattern {
    let mut writer = PatternWriter {
        guesser,
        roles: BTreeMap::new(),
        pinned: BTreeSet::new(),
        guesses: Vec::new(),
    };
    writer.note_roles(&guesser.reads.steps, false);
    let args = guesser.reads.args.values().map(|argument| match argument {
        Argument::Value(value) => writer.field(value, None),
        Argument::File(name) => name.clone(),
    });
    let args = args.collect_vec().join(" ");
    DraftPattern {
        input: writer
            .lines(&guesser.reads.steps)
            .iter()
            .map(|line| format!("{line}\n"))
            .collect(),
        args,
        guesses: writer.guesses.into_iter().unique().collect(),
    }
}

/// Whether a loop's body is too much for one repeated line.
fn is_block(body: &[ReadStep]) -> bool {
    let values = ReadStep::values(body);
    let has_table = body.iter().any(|it| matches!(it, ReadStep::Loop(rounds, inner) if single(inner).is_none() || *rounds == Rounds::ToEnd));
    has_table || values.len() > 1 && values.iter().any(|it| it.kind == ValueKind::Line)
}

/// The one value of a body that makes a list on one line.
fn single(body: &[ReadStep]) -> Option<&ReadValue> {
    match body {
        [ReadStep::Value(value), ReadStep::Break]
            if matches!(
                value.kind,
                ValueKind::Whole | ValueKind::Decimal | ValueKind::Character
            ) =>
        {
            Some(value)
        }
        _ => None,
    }
}

/// A pattern's names start with a letter.
fn name_of(variable: &str) -> String {
    let plain: String = variable
        .chars()
        .filter(|c| c.is_ascii_alphanumeric() || *c == '_')
        .collect();
    if plain.starts_with(|c: char| c.is_ascii_alphabetic()) {
        plain
    } else {
        format!("n{plain}")
    }
}

impl PatternWriter<'_> {
    fn note_roles(&mut self, steps: &[ReadStep], is_inner: bool) {
        for step in steps {
            let ReadStep::Loop(rounds, body) = step else {
                continue;
            };
            let values = ReadStep::values(body);
            match rounds {
                Rounds::Counted(count) => {
                    let room = values.iter().filter_map(|it| it.room).min();
                    for name in &count.names {
                        let role = self.roles.entry(name.clone()).or_default();
                        role.counts =
                            Some([room, role.counts.flatten()].into_iter().flatten().min());
                        role.is_nested |= is_inner
                            || count.names.len() > 1
                            || body.iter().any(|it| matches!(it, ReadStep::Loop(..)));
                        self.pinned.extend(is_block(body).then(|| name.clone()));
                    }
                }
                Rounds::Until(end) => {
                    for value in values.iter().take(1) {
                        self.roles.entry(value.name.clone()).or_default().sentinel =
                            end.parse().ok();
                    }
                }
                Rounds::ToEnd => {}
            }
            self.note_roles(body, true);
        }
    }

    fn lines(&mut self, steps: &[ReadStep]) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        // What parts the next piece from the last; `None` for a new line.
        let mut gap = None;
        for step in steps {
            let (piece, joins) = match step {
                ReadStep::Break => {
                    gap = None;
                    continue;
                }
                ReadStep::Text(text) => (text.replace('{', "{{").replace('}', "}}"), gap.is_some()),
                ReadStep::Value(value) => (self.field(value, None), value.joins),
                ReadStep::Loop(rounds, body) => {
                    let own = self.repeated(rounds, body);
                    let joins = single(body).is_some_and(|it| it.joins);
                    match lines.last_mut().filter(|_| joins) {
                        Some(last) => *last += &own.concat(),
                        None => lines.extend(own),
                    }
                    gap = None;
                    continue;
                }
            };
            let is_line = matches!(step, ReadStep::Value(it) if it.kind == ValueKind::Line);
            match (
                lines.last_mut(),
                if joins {
                    Some(if is_line { " " } else { "" })
                } else {
                    gap
                },
            ) {
                (Some(last), Some(gap)) => *last += &format!("{gap}{piece}"),
                _ => lines.push(piece),
            }
            gap = Some(if matches!(step, ReadStep::Text(_)) {
                ""
            } else {
                " "
            });
        }
        lines
    }

    fn repeated(&mut self, rounds: &Rounds, body: &[ReadStep]) -> Vec<String> {
        let room = ReadStep::values(body).iter().filter_map(|it| it.room).min();
        let times = match (rounds, self.guesser.scale) {
            (Rounds::Counted(count), _) => self.formula(count),
            (_, Scale::Full | Scale::Positive) => format!(
                "1..{}",
                room.map_or(if single(body).is_some() { 20 } else { 8 }, |it| (it - 1)
                    .clamp(1, 50))
            ),
            _ => "3..4".to_owned(),
        };
        let mut lines = match (single(body), rounds) {
            (Some(value), _) => vec![self.field(value, Some(&times))],
            (_, Rounds::Counted(_)) if is_block(body) => vec![
                self.lines(body);
                times.parse().unwrap_or(BLOCKS).clamp(0, MOST_BLOCKS)
                    as usize
            ]
            .concat(),
            _ if is_block(body) => vec![self.lines(body); BLOCKS as usize].concat(),
            _ => vec![format!("{{repeat {times}}} {}", self.lines(body).join(" "))],
        };
        match rounds {
            Rounds::Until(end) => {
                let first_call = body
                    .iter()
                    .take_while(|it| matches!(it, ReadStep::Value(_)))
                    .count();
                lines.push(vec![end.as_str(); first_call.max(1)].join(" "));
                self.guesses
                    .push(format!("the list has {times} items, and {end} ends it."));
            }
            Rounds::ToEnd => self.guesses.push(format!(
                "the solution reads to the end of its input, which has {times} items."
            )),
            Rounds::Counted(_) => {}
        }
        lines
    }

    fn formula(&self, count: &Count) -> String {
        let (pinned, free): (Vec<_>, Vec<_>) =
            count.names.iter().partition(|it| self.pinned.contains(*it));
        let factor = count
            .factor
            .saturating_mul(BLOCKS.saturating_pow(pinned.len() as u32));
        let product = Some(factor.to_string())
            .filter(|_| factor != 1)
            .into_iter()
            .chain(free.iter().map(|it| name_of(it)))
            .join("*");
        match count.offset {
            offset if free.is_empty() => factor.saturating_add(offset).to_string(),
            0 => product,
            offset => format!("{product}{offset:+}"),
        }
    }

    fn field(&mut self, value: &ReadValue, times: Option<&str>) -> String {
        let about = format!(
            "{} (line {})",
            if value.name.is_empty() {
                "a character"
            } else {
                &value.name
            },
            value.line
        );
        if self.pinned.contains(&value.name) {
            self.guesses.push(format!("{about} is always {BLOCKS}, since a pattern repeats only single lines. A `generator` can vary it."));
            return BLOCKS.to_string();
        }
        let role = self.roles.get(&value.name).cloned().unwrap_or_default();
        let guess = self.guesser.guess(value, &role);
        self.guesses
            .push(format!("{about} is {}: {}.", guess.values, guess.reason));
        match times {
            Some(times) => format!("{{{} * {times}}}", guess.values),
            None if role.counts.is_some() => {
                format!("{{{} = {}}}", name_of(&value.name), guess.values)
            }
            None => format!("{{{}}}", guess.values),
        }
    }
}
