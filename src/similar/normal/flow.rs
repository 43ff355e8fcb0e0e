//! One form for each way of branching and looping, and one assignment to a statement.

use std::mem::{swap, take};

use super::chain;
use super::fold::{all, fold, not};
use crate::similar::sketch::{Action, Expression, ExpressionKind, Sketch, Statement, walk_mut};

/// How far a `goto` may lie from its label, in statements, for the two to be seen as a loop.
const LONGEST_GOTO: usize = 60;
/// A larger target is not copied into both arms of a `?`.
const LARGEST_TARGET: usize = 24;

type Block<'a> = Vec<Statement<'a>>;

pub fn tidy(sketch: &mut Sketch) {
    for function in &mut sketch.functions {
        tidy_block(&mut function.body);
        function.body.pop_if(|last| {
            last.action == Action::Return
                && matches!(
                    last.value.head,
                    ExpressionKind::Nothing | ExpressionKind::Number(0.0)
                )
        });
    }
}

fn tidy_block(block: &mut Block) {
    if block.is_empty() {
        return;
    }
    let untidy = std::mem::replace(block, Vec::with_capacity(block.len()));
    for mut statement in untidy {
        fold(&mut statement.value);
        tidy_block(&mut statement.body);
        tidy_block(&mut statement.otherwise);
        add(block, statement);
    }
}

/// Adds a statement whose parts are tidy already.
fn add<'a>(block: &mut Block<'a>, statement: Statement<'a>) {
    let is_unreachable = block.last().is_some_and(Statement::is_jump);
    match statement.action {
        Action::Label => block.push(statement),
        _ if is_unreachable => {}
        Action::If => add_if(block, statement),
        Action::Loop => add_loop(block, statement),
        Action::Goto => add_goto(block, statement),
        _ => add_simple(block, statement),
    }
}

fn add_all<'a>(block: &mut Block<'a>, statements: Block<'a>) {
    for statement in statements {
        add(block, statement);
    }
}

fn add_simple<'a>(block: &mut Block<'a>, statement: Statement<'a>) {
    let Statement {
        action,
        mut value,
        line,
        ..
    } = statement;
    let alone = |value| Statement::new(action, value, line);
    match (value.head, &mut value.operands[..]) {
        (ExpressionKind::Operator(","), _) if action == Action::Evaluate => {
            add_all(block, value.operands.into_iter().map(alone).collect());
        }
        (ExpressionKind::Operator("?"), [test, then, otherwise]) => {
            let mut choice = Statement::new(Action::If, take(test), line);
            add(&mut choice.body, alone(take(then)));
            add(&mut choice.otherwise, alone(take(otherwise)));
            add(block, choice);
        }
        (ExpressionKind::Operator("="), [target, source]) if target == source => {}
        (ExpressionKind::Operator("="), [target, source])
            if source.is("?") && target.size() <= LARGEST_TARGET =>
        {
            for arm in &mut source.operands[1..] {
                *arm = Expression::apply("=", [target.clone(), take(arm)]);
            }
            add(block, alone(take(source)));
        }
        _ if action == Action::Evaluate => {
            // `a[n++] = x` is `a[n] = x; n = n + 1`.
            let inner = take_assignments(&mut value)
                .into_iter()
                .map(alone)
                .collect();
            let mut statement = alone(value);
            if chain::join_to_earlier(block, &mut statement) {
                add(block, statement);
            } else {
                block.push(statement);
            }
            add_all(block, inner);
        }
        _ => block.push(alone(value)),
    }
}

/// Leaves the variable in the place of each assignment within `value`.
fn take_assignments<'a>(value: &mut Expression<'a>) -> Vec<Expression<'a>> {
    let mut taken = Vec::new();
    for operand in &mut value.operands {
        operand.rewrite(&mut |part| {
            if part.is("=") && part.operands[0].operands.is_empty() {
                let target = part.operands[0].clone();
                taken.push(std::mem::replace(part, target));
            }
        });
    }
    taken
}

/// The test under which the only arm of an `if` runs, and that arm.
fn only_arm<'s, 'a>(choice: &'s Statement<'a>) -> Option<(Expression<'a>, &'s [Statement<'a>])> {
    match (choice.action, &choice.body[..], &choice.otherwise[..]) {
        (Action::If, arm, []) => Some((choice.value.clone(), arm)),
        (Action::If, [], arm) => Some((not(choice.value.clone()), arm)),
        _ => None,
    }
}

fn take_arms<'a>(choice: &mut Statement<'a>) -> Block<'a> {
    choice.body.append(&mut choice.otherwise);
    take(&mut choice.body)
}

fn add_if<'a>(block: &mut Block<'a>, mut choice: Statement<'a>) {
    if let Some(test) = choice.value.as_number() {
        return add_all(
            block,
            if test == 0.0 {
                choice.otherwise
            } else {
                choice.body
            },
        );
    }
    if choice.body.len() + choice.otherwise.len() == 1
        && let Some((outer, [inner])) = only_arm(&choice)
    {
        if inner.action == Action::Loop && inner.value == outer {
            return block.extend(take_arms(&mut choice));
        }
        if let Some((inner, _)) = only_arm(inner) {
            choice.value = all(vec![outer, inner]);
            choice.body = take_arms(&mut take_arms(&mut choice)[0]);
        }
    }
    if choice.value.is("!") {
        choice.value = not(choice.value);
        swap(&mut choice.body, &mut choice.otherwise);
    }
    // After an arm that jumps away, `else` makes no difference.
    let rest = if choice.body.last().is_some_and(Statement::is_jump) {
        take(&mut choice.otherwise)
    } else if choice.otherwise.last().is_some_and(Statement::is_jump) {
        take(&mut choice.body)
    } else {
        Vec::new()
    };
    block.push(choice);
    block.extend(rest);
}

/// The test that keeps a loop going, if the statement is `if (...) break;`.
fn going_on<'a>(statement: Option<&Statement<'a>>) -> Option<Expression<'a>> {
    match only_arm(statement?)? {
        (test, [only]) if only.action == Action::Break => Some(not(test)),
        _ => None,
    }
}

fn add_loop<'a>(block: &mut Block<'a>, mut repeat: Statement<'a>) {
    repeat.body.pop_if(|last| last.action == Action::Continue);
    match repeat.value.as_number() {
        Some(0.0) => return,
        Some(_) => {
            repeat.value = Expression::number(1.0);
            if let Some(test) = going_on(repeat.body.first()) {
                repeat.value = test;
                repeat.body.remove(0);
            } else if let Some(test) = going_on(repeat.body.last()) {
                repeat.value = test;
                repeat.body.pop();
            }
        }
        None if block
            .last()
            .is_some_and(|start| chain::counts_nothing(start, &repeat)) =>
        {
            return;
        }
        None => {}
    }
    block.push(repeat);
}

/// A `goto` back to a label in its own block makes a loop, which any other `goto` in it leaves.
fn add_goto<'a>(block: &mut Block<'a>, jump: Statement<'a>) {
    let mut recent = block.iter().rev().take(LONGEST_GOTO);
    let back = recent.position(|other| other.action == Action::Label && other.value == jump.value);
    let Some(back) = back.filter(|&back| block[block.len() - back..].iter().all(is_shallow)) else {
        return block.push(jump);
    };
    let mut body = block.split_off(block.len() - back);
    let line = block.pop().map_or(jump.line, |label| label.line);
    walk_mut(&mut body, &mut |inner| {
        if inner.action == Action::Goto {
            let is_back = take(&mut inner.value) == jump.value;
            inner.action = if is_back {
                Action::Continue
            } else {
                Action::Break
            };
        }
    });
    add_loop(
        block,
        Statement {
            body,
            ..Statement::new(Action::Loop, Expression::number(1.0), line)
        },
    );
}

/// Whether it can be put in one more loop without the tree growing too deep to walk.
fn is_shallow(statement: &Statement) -> bool {
    fn depth(statement: &Statement) -> usize {
        1 + statement
            .body
            .iter()
            .chain(&statement.otherwise)
            .map(depth)
            .max()
            .unwrap_or(0)
    }
    depth(statement) < 16
}
