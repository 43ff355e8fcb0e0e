//! The traits of a program's structure: each statement alone, under its tests, and with the
//! statements that give it its values. None hangs on a name, or on the order of independent code.

use std::collections::HashSet;

use super::hash::{mix, of_all, of_bag, of_text};
use super::sketch::{Action, Expression, ExpressionKind, Sketch, Statement};

/// One statement of the normal form. Made here, and read to score and to find passages.
pub struct StructureStep {
    pub line: u32,
    /// The same for two statements that differ only in names and in the wording of messages.
    pub shape: u64,
    pub traits: Vec<u64>,
}

/// What has happened to a variable so far in one function.
#[derive(Clone, Copy, Default)]
struct History {
    /// The function that the rest is about, since the order of functions must not matter.
    function: usize,
    /// The shape of the statement that last set it.
    set_by: u64,
    /// The same, with the statements that set what that one read.
    set_from: u64,
    last_use: u64,
}

/// The two innermost tests around a statement.
#[derive(Clone, Copy, Default)]
struct Context {
    inner: u64,
    outer: u64,
}

/// A variable in one statement.
struct VariableUse {
    variable: usize,
    /// A hash of the places where it stands.
    role: u64,
}

/// What is gathered from one statement's expression.
#[derive(Default)]
struct ExpressionParts {
    mentions: Vec<VariableUse>,
    /// The outlines of its larger subexpressions.
    outlines: Vec<u64>,
    /// A hash of its messages.
    wording: u64,
}

struct Walker<'s, 'a> {
    own_names: &'s HashSet<&'a str>,
    steps: Vec<StructureStep>,
    function: usize,
    histories: Vec<History>,
    /// The shapes of the last two statements that call, test or jump, whose order is no accident.
    recent: [u64; 2],
}

pub fn steps(sketch: &Sketch) -> Vec<StructureStep> {
    let mut walker = Walker {
        own_names: &sketch.own_names,
        steps: Vec::new(),
        function: 0,
        histories: vec![History::default(); sketch.variables.len()],
        recent: [0; 2],
    };
    for function in &sketch.functions {
        let only_calls_another = matches!(&function.body[..], [only]
            if only.value.callee().is_some_and(|name| sketch.own_names.contains(name)));
        if !only_calls_another {
            walker.function += 1;
            walker.recent = [0; 2];
            walker.block(&function.body, Context::default());
        }
    }
    walker.steps
}

impl Walker<'_, '_> {
    /// Returns a hash of the whole block.
    fn block(&mut self, block: &[Statement], context: Context) -> u64 {
        of_bag(
            block
                .iter()
                .map(|statement| self.statement(statement, context)),
        )
    }

    fn statement(&mut self, statement: &Statement, context: Context) -> u64 {
        let step = self.step(statement, context);
        let shape = step.shape;
        let place = self.steps.len();
        self.steps.push(step);
        if statement.body.is_empty() && statement.otherwise.is_empty() {
            return shape;
        }
        let arms = [(0, &statement.body), (1, &statement.otherwise)].map(|(arm, block)| {
            self.block(
                block,
                Context {
                    inner: mix(shape, arm),
                    outer: context.inner,
                },
            )
        });
        let whole = mix(shape, of_all(&arms));
        self.steps[place].traits.push(whole);
        whole
    }

    fn step(&mut self, statement: &Statement, context: Context) -> StructureStep {
        let mut parts = ExpressionParts::default();
        let outline = self.outline(&statement.value, 0, &mut parts);
        let mentions = merged(parts.mentions);
        let roles = of_bag(mentions.iter().map(|mention| mention.role));
        let shape = of_all(&[statement.action as u64, outline, roles]);
        // Only some traits hold the wording, so that new messages hide little of a copy.
        let worded = mix(shape, parts.wording);

        let mut traits = parts.outlines;
        traits.reserve(9 + 2 * mentions.len());
        let mut sources = shape;
        let mut far_sources = worded;
        for VariableUse { variable, role } in mentions {
            let history = &mut self.histories[variable];
            if history.function != self.function {
                *history = History {
                    function: self.function,
                    ..History::default()
                };
            }
            sources = sources.wrapping_add(mix(role, history.set_by));
            far_sources = far_sources.wrapping_add(mix(role, history.set_from));
            traits.push(of_all(&[shape, role, history.set_by]));
            traits.push(of_all(&[role, shape, history.last_use]));
            history.last_use = mix(shape, role);
        }
        traits.extend([
            shape,
            mix(worded, context.inner),
            of_all(&[worded, context.inner, context.outer]),
            mix(sources, 1),
            mix(sources, context.inner),
            mix(far_sources, 2),
        ]);

        let mut is_ordered = statement.action != Action::Evaluate;
        statement.value.walk(&mut |part| {
            is_ordered |= part.head == ExpressionKind::Call || part.is("<<") || part.is(">>");
            if let Some(variable) = part.written() {
                self.histories[variable].set_by = shape;
                self.histories[variable].set_from = sources;
            }
        });
        if is_ordered {
            let [last, before] = self.recent;
            traits.extend([mix(last, shape), of_all(&[before, last, worded])]);
            self.recent = [shape, last];
        }
        StructureStep {
            line: statement.line,
            shape,
            traits,
        }
    }

    /// A hash of an expression in which all variables are alike. `path` says where it stands.
    fn outline(&self, value: &Expression, path: u64, parts: &mut ExpressionParts) -> u64 {
        let head = match value.head {
            ExpressionKind::Variable(variable) => {
                parts.mentions.push(VariableUse {
                    variable,
                    role: mix(path, 1),
                });
                return 1;
            }
            ExpressionKind::Name(name) | ExpressionKind::Member(name)
                if self.own_names.contains(name) =>
            {
                2
            }
            ExpressionKind::Name(text)
            | ExpressionKind::Member(text)
            | ExpressionKind::Operator(text) => of_text(text),
            ExpressionKind::Text(text) => {
                parts.wording = parts.wording.wrapping_add(of_text(text));
                format_of(text)
            }
            ExpressionKind::Number(number) => mix(3, number.to_bits()),
            ExpressionKind::Call => 4,
            ExpressionKind::Nothing => 5,
        };
        let commutes = matches!(
            value.head,
            ExpressionKind::Operator("+" | "*" | "==" | "&&" | "&" | "|" | "^")
        );
        let operands = value.operands.iter().zip(1..).map(|(operand, place)| {
            let place = mix(head, if commutes { 0 } else { place });
            mix(place, self.outline(operand, mix(path, place), parts))
        });
        let outline = mix(head, of_bag(operands));
        if value
            .operands
            .iter()
            .any(|operand| !operand.operands.is_empty())
        {
            parts.outlines.push(outline);
        }
        outline
    }
}

/// One mention for each variable.
fn merged(mut mentions: Vec<VariableUse>) -> Vec<VariableUse> {
    mentions.sort_unstable_by_key(|mention| mention.variable);
    mentions.dedup_by(|next, kept| {
        let is_same = next.variable == kept.variable;
        if is_same {
            kept.role = kept.role.wrapping_add(next.role);
        }
        is_same
    });
    mentions
}

/// A hash of a string's conversions and escapes.
fn format_of(text: &str) -> u64 {
    let marks = text
        .as_bytes()
        .windows(2)
        .filter(|pair| matches!(pair[0], b'%' | b'\\'));
    marks.fold(6, |hash, pair| mix(hash, pair[1].into()))
}
