//! Removes the code that has no bearing on what a program prints or returns.

use std::collections::HashMap;

use super::effects::{EffectAnalysis, Effects};
use crate::similar::sketch::{Action, ExpressionKind, Function, Sketch, Statement, walk};

/// Below this share of the code, `main` only tries out the functions that are the real work.
const LEAST_REACHED: f64 = 0.4;

/// Which things keep which others alive. They are numbered from 0.
struct Dependencies {
    needs: Vec<Vec<usize>>,
    roots: Vec<usize>,
}

impl Dependencies {
    fn new(count: usize) -> Self {
        Self {
            needs: vec![Vec::new(); count],
            roots: Vec::new(),
        }
    }

    fn alive(mut self) -> Vec<bool> {
        let mut alive = vec![false; self.needs.len()];
        while let Some(next) = self.roots.pop() {
            alive[next] = true;
            self.roots.append(&mut self.needs[next]);
        }
        alive
    }
}

/// Numbers the statements in the order of a walk, after the variables.
struct LivenessWalk<'a> {
    analysis: EffectAnalysis<'a>,
    effects: Effects,
    graph: Dependencies,
}

impl LivenessWalk<'_> {
    fn trace(&mut self, block: &[Statement], parent: Option<usize>, in_loop: Option<usize>) {
        for statement in block {
            let this = self.graph.needs.len();
            self.analysis.find(statement, &mut self.effects);
            self.graph
                .needs
                .push(self.effects.reads.iter().copied().chain(parent).collect());
            for &variable in &self.effects.writes {
                self.graph.needs[variable].push(this);
            }
            if self.effects.is_visible || statement.action == Action::Return {
                self.graph.roots.push(this);
            }
            if let (Action::Break | Action::Continue, Some(repeat)) = (statement.action, in_loop) {
                self.graph.needs[repeat].push(this);
            }
            let in_loop = if statement.action == Action::Loop {
                Some(this)
            } else {
                in_loop
            };
            self.trace(&statement.body, Some(this), in_loop);
            self.trace(&statement.otherwise, Some(this), in_loop);
        }
    }
}

/// A statement stays if it has a visible effect, holds one that stays, or sets a variable that one
/// which stays reads. Says whether any went.
pub fn drop_unused_statements(sketch: &mut Sketch) -> bool {
    let variables = sketch.variables.len();
    let mut tracer = LivenessWalk {
        analysis: EffectAnalysis::of(sketch),
        effects: Effects::default(),
        graph: Dependencies::new(variables),
    };
    for function in &sketch.functions {
        tracer.trace(&function.body, None, None);
    }
    let mut sweeper = DeadCodeRemover {
        alive: tracer.graph.alive(),
        next: variables,
        has_changed: false,
    };
    for function in &mut sketch.functions {
        sweeper.sweep(&mut function.body);
    }
    sweeper.has_changed
}

struct DeadCodeRemover {
    alive: Vec<bool>,
    next: usize,
    has_changed: bool,
}

impl DeadCodeRemover {
    fn sweep(&mut self, block: &mut Vec<Statement>) {
        // What follows a `goto` can be reached only through a label.
        let mut follows_jump = false;
        block.retain_mut(|statement| {
            let stays = self.alive[self.next] || follows_jump && statement.action == Action::Label;
            follows_jump = statement.is_jump();
            self.next += 1;
            self.has_changed |= !stays;
            self.sweep(&mut statement.body);
            self.sweep(&mut statement.otherwise);
            // In `unused = scanf(...)`, only the call matters.
            if statement.value.is("=")
                && let ExpressionKind::Variable(target) = statement.value.operands[0].head
                && !self.alive[target]
                && statement.value.operands[1].head == ExpressionKind::Call
            {
                statement.value = statement.value.operands.remove(1);
            }
            stays
        });
    }
}

/// Removes the functions that `main` never reaches. Says whether any went.
pub fn drop_unused_functions(sketch: &mut Sketch) -> bool {
    // Overloads share a name, and the first of them stands for all.
    let mut first_named = HashMap::new();
    let mut graph = Dependencies::new(sketch.functions.len());
    for (index, function) in sketch.functions.iter().enumerate() {
        graph.needs[*first_named.entry(function.name).or_insert(index)].push(index);
        if function.is_implicit || function.name == "main" {
            graph.roots.push(index);
        }
    }
    for (index, function) in sketch.functions.iter().enumerate() {
        walk(&function.body, &mut |statement| {
            statement.value.walk(&mut |part| {
                if let ExpressionKind::Name(name) | ExpressionKind::Member(name) = part.head {
                    graph.needs[index].extend(first_named.get(name));
                }
            });
        });
    }
    let alive = graph.alive();
    let sizes: Vec<_> = sketch.functions.iter().map(size).collect();
    let reached: usize = sizes
        .iter()
        .zip(&alive)
        .filter(|(_, alive)| **alive)
        .map(|(size, _)| size)
        .sum();
    if (reached as f64) < LEAST_REACHED * sizes.iter().sum::<usize>() as f64 {
        return false;
    }
    let mut stays = alive.iter();
    sketch.functions.retain(|_| stays.next() == Some(&true));
    alive.contains(&false)
}

fn size(function: &Function) -> usize {
    let mut size = 0;
    walk(&function.body, &mut |statement| {
        size += statement.value.size()
    });
    size
}
