//! Carries the value of an assignment into the statement that uses it next.

use super::fold::fold;
use crate::similar::sketch::{Action, Expression, ExpressionKind, Statement};

/// How many statements may lie between two assignments that are joined.
const FURTHEST: usize = 4;
/// In operators and operands. A larger value is not carried on.
const LARGEST: usize = 40;

/// Makes `x = a; x = x + b;` into `x = a + b;`, so that steps which undo each other vanish. Says
/// whether it took a statement out of `block` to do so.
pub fn join_to_earlier<'a>(block: &mut Vec<Statement<'a>>, statement: &mut Statement<'a>) -> bool {
    let (ExpressionKind::Operator("="), [target, source]) =
        (statement.value.head, &mut statement.value.operands[..])
    else {
        return false;
    };
    if count(source, target) != 1 {
        return false;
    }
    let mut recent = block
        .iter()
        .rev()
        .take(FURTHEST + 1)
        .take_while(|it| it.action == Action::Evaluate);
    let Some(back) = recent.position(|earlier| count(&earlier.value, target) > 0) else {
        return false;
    };
    let place = block.len() - 1 - back;
    let earlier = &block[place].value;
    if !earlier.is("=") || earlier.operands[0] != *target || earlier.size() > LARGEST {
        return false;
    }
    replace(source, target, &block.remove(place).value.operands[1]);
    true
}

/// Whether a counting loop ends before it begins, as `for (i = 0; i < 0; i++)` does.
pub fn counts_nothing(start: &Statement, repeat: &Statement) -> bool {
    let Some((counter, first)) = start
        .assignment()
        .filter(|(_, it)| it.as_number().is_some())
    else {
        return false;
    };
    // A `do` loop runs once whatever its test, but it is not written with a counter like this.
    let step = repeat.body.last().and_then(Statement::assignment);
    if !repeat.value.is("<")
        || step.is_none_or(|(stepped, value)| stepped != counter || !value.is("+"))
    {
        return false;
    }
    let mut test = repeat.value.clone();
    replace(
        &mut test,
        &Expression::leaf(ExpressionKind::Variable(counter)),
        first,
    );
    test.as_number() == Some(0.0)
}

fn count(whole: &Expression, part: &Expression) -> usize {
    let mut count = 0;
    whole.walk(&mut |inner| count += usize::from(inner == part));
    count
}

fn replace<'a>(whole: &mut Expression<'a>, part: &Expression<'a>, with: &Expression<'a>) {
    whole.rewrite(&mut |inner| {
        if inner == part {
            *inner = with.clone();
        }
    });
    fold(whole);
}
