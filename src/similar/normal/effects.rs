//! What a statement reads, what it changes, and whether that can be seen from outside.

use std::collections::HashSet;

use super::library::{self, Purpose};
use crate::similar::sketch::{
    Action, Expression, ExpressionKind, Sketch, Statement, Storage, walk,
};

/// Made for one statement at a time, and read by the search for dead code.
#[derive(Default)]
pub struct Effects {
    pub reads: Vec<usize>,
    pub writes: Vec<usize>,
    /// It prints, reads input or changes memory that others may see.
    pub is_visible: bool,
}

pub struct EffectAnalysis<'a> {
    storage: Vec<Storage>,
    /// The student's functions that do nothing but work out a value.
    pure: HashSet<&'a str>,
}

impl<'a> EffectAnalysis<'a> {
    pub fn of(sketch: &Sketch<'a>) -> Self {
        let mut analysis = Self {
            storage: sketch.variables.clone(),
            pure: HashSet::new(),
        };
        let mut impure = HashSet::new();
        let mut effects = Effects::default();
        for function in &sketch.functions {
            let mut is_pure = !function.is_implicit;
            walk(&function.body, &mut |statement| {
                if is_pure {
                    analysis.find(statement, &mut effects);
                    is_pure = !effects.is_visible
                        && effects
                            .writes
                            .iter()
                            .all(|variable| function.locals.contains(variable));
                }
            });
            if is_pure && !impure.contains(function.name) {
                analysis.pure.insert(function.name);
            } else {
                analysis.pure.remove(function.name);
                impure.insert(function.name);
            }
        }
        analysis
    }

    /// It looks at the statement's own expression, and not at the statements within it.
    pub fn find(&self, statement: &Statement, effects: &mut Effects) {
        effects.reads.clear();
        effects.writes.clear();
        effects.is_visible = statement.action == Action::Goto;
        self.add(&statement.value, false, effects);
    }

    fn add(&self, value: &Expression, is_assigned: bool, effects: &mut Effects) {
        let mut operands = &value.operands[..];
        match (value.head, operands) {
            (ExpressionKind::Variable(variable), _) => effects.reads.push(variable),
            (ExpressionKind::Operator("="), [target, rest @ ..]) => {
                self.write(target, false, effects);
                if target.operands.is_empty() {
                    operands = rest;
                }
            }
            // A shift whose result is not kept is a stream's operator.
            (ExpressionKind::Operator("<<" | ">>"), _) => effects.is_visible |= !is_assigned,
            (ExpressionKind::Call, [callee, arguments @ ..]) => {
                self.call(callee, arguments, effects)
            }
            _ => {}
        }
        for operand in operands {
            self.add(operand, is_assigned || value.is("="), effects);
        }
    }

    fn call(&self, callee: &Expression, arguments: &[Expression], effects: &mut Effects) {
        match (callee.head, arguments) {
            (ExpressionKind::Name(name), _) if self.pure.contains(name) => {}
            (ExpressionKind::Name(name), _) => match library::purpose(name, arguments) {
                Purpose::None => {}
                Purpose::Fills => self.write(&arguments[0], !arguments[0].is("address"), effects),
                Purpose::Frees => self.free(&arguments[0], effects),
                Purpose::Visible => effects.is_visible = true,
            },
            (ExpressionKind::Member("size" | "length" | "empty"), []) => {}
            (ExpressionKind::Member("push_back"), _) => {
                self.write(&callee.operands[0], false, effects)
            }
            _ => effects.is_visible = true,
        }
    }

    /// To free what came from a caller is the caller's business.
    fn free(&self, pointer: &Expression, effects: &mut Effects) {
        let is_own = pointer
            .root()
            .is_some_and(|it| self.storage[it] == Storage::Plain);
        self.write(pointer, !is_own, effects);
    }

    fn write(&self, target: &Expression, is_through_pointer: bool, effects: &mut Effects) {
        let mut is_indirect = is_through_pointer;
        target.walk(&mut |part| is_indirect |= part.is("at"));
        match target
            .root()
            .map(|variable| (variable, self.storage[variable]))
        {
            Some((variable, Storage::Array)) => effects.writes.push(variable),
            Some((variable, Storage::Plain | Storage::Parameter)) if !is_indirect => {
                effects.writes.push(variable);
            }
            _ => effects.is_visible = true,
        }
    }
}
