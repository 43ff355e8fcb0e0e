//! What a loop reads: a list, a text, or one value until it is fit.

use itertools::Itertools;

use super::Walker;
use crate::c::reads::facts::{base, call, comparison, literal};
use crate::c::reads::loops;
use crate::c::reads::model::*;
use crate::c::tree::Node;

impl<'a> Walker<'_, 'a> {
    pub(super) fn repeat(&mut self, node: Node<'a>, steps: &mut Vec<ReadStep>) {
        self.walk_field(node, "initializer", steps);
        let counted = loops::counted(node, self.facts, &|name| self.read_as(name));
        let mut body = Vec::new();
        for part in node
            .children()
            .into_iter()
            .filter(|it| Some(*it) != node.field("initializer"))
        {
            self.walk(part, &mut body);
        }
        let Some(first) = ReadStep::values(&body).first().map(|&it| it.clone()) else {
            return;
        };
        // A value is often read before the loop, and again at the end of each round.
        let last_call = |steps: &[ReadStep]| {
            steps
                .iter()
                .rev()
                .skip(1)
                .position(|it| !matches!(it, ReadStep::Value(_) | ReadStep::Text(_)))
                .map_or(0, |length| steps.len() - 1 - length)
        };
        let names = |steps: &[ReadStep]| {
            ReadStep::values(&steps[last_call(steps)..])
                .iter()
                .map(|it| it.name.clone())
                .collect_vec()
        };
        let is_primed = steps.last() == Some(&ReadStep::Break) && names(steps) == names(&body);
        let leader = if is_primed {
            names(&body).first().cloned().unwrap_or_default()
        } else {
            first.name.clone()
        };
        let is_leader = |name: &str| self.resolved(name) == leader;
        let (sentinel, demanded) = (
            loops::sentinel(node, self.facts, is_leader),
            loops::demanded(node, self.facts, is_leader),
        );
        let reads_in_test = node
            .field("condition")
            .is_some_and(|it| it.descendants().any(|it| call(it).is_some()));
        let counted = counted.filter(|count| match &count.names[..] {
            [] => !reads_in_test && sentinel.is_none(),
            names => !names.contains(&leader),
        });
        if let Some(bounds) = demanded.filter(|_| counted.is_none()) {
            self.reads.usage.entry(leader).or_default().demanded = Some(bounds);
            return steps.extend(body.into_iter().filter(|_| !is_primed));
        }
        if is_primed && counted.is_none() {
            let primer = steps.split_off(last_call(steps));
            body.truncate(last_call(&body));
            body.splice(..0, primer);
        }
        match &body[..] {
            [ReadStep::Value(one), ReadStep::Break]
                if one.kind == ValueKind::Character && counted.is_none() =>
            {
                self.text(node, one.clone(), sentinel, steps)
            }
            _ => {
                let is_told = counted.is_some()
                    || sentinel.is_some()
                    || reads_in_test
                    || !loops::exits(node).is_empty() && node.text().contains("EOF");
                if !is_told {
                    self.reads.doubts.push(format!(
                        "How often the loop on line {} goes round could not be told.",
                        node.line()
                    ));
                }
                steps.push(ReadStep::Loop(
                    counted
                        .map(Rounds::Counted)
                        .or(sentinel.map(Rounds::Until))
                        .unwrap_or(Rounds::ToEnd),
                    body,
                ));
            }
        }
    }

    /// A loop that reads one character at a time.
    fn text(
        &mut self,
        node: Node<'a>,
        character: ReadValue,
        sentinel: Option<String>,
        steps: &mut Vec<ReadStep>,
    ) {
        self.is_clear = true;
        if node
            .field("body")
            .is_some_and(|it| it.children().is_empty())
            && character.name.len() < 3
            && character.room.is_none()
        {
            return;
        }
        let stored = node
            .descendants()
            .filter(|it| it.kind() == "assignment_expression")
            .filter_map(|it| it.field("left"));
        let array = stored
            .filter(|it| it.kind() == "subscript_expression")
            .find_map(base);
        let room = array
            .and_then(|it| self.facts.sizes(&self.resolved(it)).pop()?)
            .or(character.room);
        let mut tests = loops::exits(node)
            .into_iter()
            .filter_map(|(it, _)| comparison(it));
        let ends_at_newline = tests.any(|(_, _, right)| literal(right).as_deref() == Some("\n"));
        let line = ReadStep::Value(ReadValue {
            kind: ValueKind::Line,
            length: room.map(|it| it - 2),
            room: None,
            ..character
        });
        match sentinel.filter(|it| it.len() == 1 && it.trim() == it) {
            _ if ends_at_newline => steps.extend([line, ReadStep::Break]),
            Some(end) => steps.extend([line, ReadStep::Text(end), ReadStep::Break]),
            // All of the input may have to fit one array.
            None if room.is_some() => steps.extend([line, ReadStep::Break]),
            None => steps.push(ReadStep::Loop(Rounds::ToEnd, vec![line, ReadStep::Break])),
        }
    }
}
