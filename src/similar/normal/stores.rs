//! Removes first values that are never used, as in `int n = 0; scanf("%d", &n);`.

use std::collections::HashSet;

use crate::similar::sketch::{Expression, ExpressionKind, Function, Sketch, walk};

/// A constant that is set at the top level of a function goes if the variable's next mention sets
/// it too. That may be under a test, where the program would change, but a copy's would as well.
pub fn drop_unused_first_values(sketch: &mut Sketch) {
    // For each variable, the place of a constant that nothing has mentioned since.
    let mut pending = vec![None; sketch.variables.len()];
    for function in &mut sketch.functions {
        let unused = unused_places(function, &mut pending);
        let mut places = 0..;
        function
            .body
            .retain(|_| places.next().is_some_and(|place| !unused.contains(&place)));
    }
}

fn unused_places(function: &Function, pending: &mut [Option<usize>]) -> HashSet<usize> {
    let mut unused = HashSet::new();
    for (place, statement) in function.body.iter().enumerate() {
        walk(std::slice::from_ref(statement), &mut |inner| {
            mentions(&inner.value, &mut |variable, is_set| {
                unused.extend(pending[variable].take().filter(|_| is_set));
            });
        });
        if let Some((variable, value)) = statement.assignment()
            && value.as_number().is_some()
            && function.locals.contains(&variable)
        {
            pending[variable] = Some(place);
        }
    }
    function
        .locals
        .clone()
        .for_each(|variable| pending[variable] = None);
    unused
}

/// Calls `found` with each variable, and whether it is only set there. Reads come first.
fn mentions(value: &Expression, found: &mut impl FnMut(usize, bool)) {
    let written = value.written();
    let mut set = None;
    for operand in &value.operands {
        match operand.head {
            ExpressionKind::Variable(variable) if written == Some(variable) && set.is_none() => {
                set = written
            }
            _ => mentions(operand, found),
        }
    }
    match (value.head, set) {
        (ExpressionKind::Variable(variable), _) => found(variable, false),
        (_, Some(variable)) => found(variable, true),
        _ => {}
    }
}
