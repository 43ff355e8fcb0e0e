//! Puts back what was given a name of its own: a constant, a value used once, a small function.

use std::collections::HashMap;

use crate::similar::sketch::{
    Action, Expression, ExpressionKind, Function, Sketch, Statement, Storage, walk, walk_mut,
};

/// In operators and operands. Nothing larger is put anywhere.
const LARGEST: usize = 60;
/// The most calls replaced in one round, which bounds how much a program can grow.
const MOST_CALLS: usize = 2000;

/// Replaces each call of a function of at most one statement. Says whether there was any.
pub fn wrappers(sketch: &mut Sketch) -> bool {
    let mut by_name = HashMap::new();
    for function in &sketch.functions {
        // Which of several overloads a call means is not known.
        by_name
            .entry(function.name)
            .and_modify(|known| *known = None)
            .or_insert_with(|| WrapperFunction::of(function));
    }
    by_name.retain(|_, wrapper| wrapper.is_some());
    let mut replaced = 0;
    for function in sketch.functions.iter_mut().filter(|_| !by_name.is_empty()) {
        walk_mut(&mut function.body, &mut |statement| {
            statement.value.rewrite(&mut |part| {
                if let Some(Some(wrapper)) = part.callee().and_then(|name| by_name.get(name))
                    && replaced < MOST_CALLS
                    && let Some(value) = wrapper.called_with(&part.operands[1..])
                {
                    *part = value;
                    replaced += 1;
                }
            });
        });
    }
    replaced > 0
}

struct WrapperFunction<'a> {
    parameters: Vec<usize>,
    value: Expression<'a>,
}

impl<'a> WrapperFunction<'a> {
    fn of(function: &Function<'a>) -> Option<Self> {
        let value = match &function.body[..] {
            [] => Expression::number(0.0),
            [only] if matches!(only.action, Action::Return | Action::Evaluate) => {
                only.value.clone()
            }
            _ => return None,
        };
        let mut is_recursive = false;
        value.walk(&mut |part| is_recursive |= part.head == ExpressionKind::Name(function.name));
        (!function.is_implicit && !is_recursive && value.size() <= LARGEST).then(|| Self {
            parameters: function.parameters.clone(),
            value,
        })
    }

    fn called_with(&self, arguments: &[Expression<'a>]) -> Option<Expression<'a>> {
        let size: usize = arguments.iter().map(Expression::size).sum();
        if arguments.len() != self.parameters.len() || size > LARGEST {
            return None;
        }
        let mut value = self.value.clone();
        value.rewrite(&mut |part| {
            let is_this = |&parameter: &usize| part.head == ExpressionKind::Variable(parameter);
            if let Some(place) = self.parameters.iter().position(is_this) {
                *part = arguments[place].clone();
            }
        });
        (value.size() <= 2 * LARGEST).then_some(value)
    }
}

#[derive(Clone, Copy, Default)]
struct Uses {
    mentions: usize,
    writes: usize,
}

/// Replaces each variable that is set once, to a constant. Says whether there was any.
pub fn constants(sketch: &mut Sketch) -> bool {
    substitute(sketch, |_, value| {
        matches!(
            value.head,
            ExpressionKind::Number(_) | ExpressionKind::Text(_)
        )
    })
}

/// Replaces each variable that is set once and read once. Says whether there was any.
pub fn temporaries(sketch: &mut Sketch) -> bool {
    substitute(sketch, |uses, value| {
        uses.mentions == 2 && value.size() <= LARGEST
    })
}

fn substitute(sketch: &mut Sketch, qualifies: fn(Uses, &Expression) -> bool) -> bool {
    let mut substitution = Substitution {
        uses: count_uses(sketch),
        values: vec![None; sketch.variables.len()],
        qualifies,
        has_changed: false,
    };
    for (index, function) in sketch.functions.iter_mut().enumerate() {
        // The globals' first values hold in every function.
        substitution.block(&mut function.body, index > 0);
    }
    substitution.has_changed
}

fn count_uses(sketch: &Sketch) -> Vec<Uses> {
    // Any but a plain variable gets values in ways that are not seen here.
    let unseen = |storage: &Storage| Uses {
        mentions: 0,
        writes: 2 * usize::from(*storage != Storage::Plain),
    };
    let mut uses: Vec<_> = sketch.variables.iter().map(unseen).collect();
    for function in &sketch.functions {
        walk(&function.body, &mut |statement| {
            statement.value.walk(&mut |part| {
                let written = match part.head {
                    ExpressionKind::Variable(variable) => return uses[variable].mentions += 1,
                    ExpressionKind::Member(_) => part.root(),
                    _ => part.written(),
                };
                if let Some(variable) = written {
                    uses[variable].writes += 1;
                }
            });
        });
    }
    uses
}

struct Substitution<'a> {
    /// Mentions are counted down as they are replaced.
    uses: Vec<Uses>,
    /// The value of each variable whose one assignment is sure to have run by now.
    values: Vec<Option<Expression<'a>>>,
    qualifies: fn(Uses, &Expression) -> bool,
    has_changed: bool,
}

impl<'a> Substitution<'a> {
    fn block(&mut self, block: &mut Vec<Statement<'a>>, forgets: bool) {
        let mut known = Vec::new();
        for statement in block.iter_mut() {
            statement.value.rewrite(&mut |part| {
                if let ExpressionKind::Variable(variable) = part.head
                    && let Some(value) = &self.values[variable]
                {
                    *part = value.clone();
                    self.uses[variable].mentions -= 1;
                    self.has_changed = true;
                }
            });
            if let Some((variable, value)) = statement.assignment()
                && self.uses[variable].writes == 1
                && (self.qualifies)(self.uses[variable], value)
            {
                self.values[variable] = Some(value.clone());
                known.push(variable);
            }
            self.block(&mut statement.body, true);
            self.block(&mut statement.otherwise, true);
        }
        if forgets && !known.is_empty() {
            block.retain(|statement| {
                !statement
                    .assignment()
                    .is_some_and(|(variable, _)| self.is_spent(variable))
            });
            for variable in known {
                self.values[variable] = None;
            }
        }
    }

    /// Whether nothing but its assignment still mentions it.
    fn is_spent(&self, variable: usize) -> bool {
        self.values[variable].is_some() && self.uses[variable].mentions == 1
    }
}
