//! What a program does, without its types, its declarations or its choice of loop.

use std::collections::HashSet;
use std::ops::Range;

/// Made by [`super::read`] from all of a program's files, for the search for copies.
#[derive(Debug, Default)]
pub struct Sketch<'a> {
    /// The first has no name, and holds what stands outside any function.
    pub functions: Vec<Function<'a>>,
    /// By the number in [`ExpressionKind::Variable`].
    pub variables: Vec<Storage>,
    /// The names that the student gave to functions, types and fields.
    pub own_names: HashSet<&'a str>,
}

#[derive(Debug, Default)]
pub struct Function<'a> {
    pub name: &'a str,
    pub parameters: Vec<usize>,
    /// The variables declared in it.
    pub locals: Range<usize>,
    pub body: Vec<Statement<'a>>,
    /// It may run without being named: a constructor, an operator or a lambda.
    pub is_implicit: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Plain,
    Array,
    Parameter,
    /// A field or a reference, which code elsewhere reads and writes under another name.
    Shared,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Evaluate,
    Return,
    Break,
    Continue,
    Goto,
    /// Where a `goto` lands, or a `case` while its `switch` is being read.
    Label,
    If,
    Loop,
}

#[derive(Debug, Clone)]
pub struct Statement<'a> {
    pub action: Action,
    /// What is evaluated, returned or tested.
    pub value: Expression<'a>,
    pub body: Vec<Statement<'a>>,
    pub otherwise: Vec<Statement<'a>>,
    /// Counted from 0 through all of the files, one after another.
    pub line: u32,
}

impl<'a> Statement<'a> {
    pub fn new(action: Action, value: Expression<'a>, line: u32) -> Self {
        Self {
            action,
            value,
            body: Vec::new(),
            otherwise: Vec::new(),
            line,
        }
    }

    /// The variable and the value, if it is `variable = value;`.
    pub fn assignment(&self) -> Option<(usize, &Expression<'a>)> {
        let is_assignment = self.action == Action::Evaluate && self.value.is("=");
        match self.value.operands.first()?.head {
            ExpressionKind::Variable(variable) if is_assignment => {
                Some((variable, &self.value.operands[1]))
            }
            _ => None,
        }
    }

    pub fn is_jump(&self) -> bool {
        matches!(
            self.action,
            Action::Return | Action::Break | Action::Continue | Action::Goto
        )
    }
}

/// Visits each statement, and then those within it.
pub fn walk<'a>(block: &[Statement<'a>], visit: &mut impl FnMut(&Statement<'a>)) {
    for statement in block {
        visit(statement);
        walk(&statement.body, visit);
        walk(&statement.otherwise, visit);
    }
}

pub fn walk_mut<'a>(block: &mut [Statement<'a>], visit: &mut impl FnMut(&mut Statement<'a>)) {
    for statement in block {
        visit(statement);
        walk_mut(&mut statement.body, visit);
        walk_mut(&mut statement.otherwise, visit);
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum ExpressionKind<'a> {
    #[default]
    Nothing,
    Number(f64),
    Text(&'a str),
    Variable(usize),
    /// A function, or anything else that is not declared as a variable.
    Name(&'a str),
    /// It names a member of its one operand.
    Member(&'a str),
    /// It calls its first operand with the others.
    Call,
    /// As C spells it, but `at` reads through a pointer, `address` takes one and `{` is a list.
    Operator(&'a str),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Expression<'a> {
    pub head: ExpressionKind<'a>,
    pub operands: Vec<Expression<'a>>,
}

impl<'a> Expression<'a> {
    pub fn leaf(head: ExpressionKind<'a>) -> Self {
        Self {
            head,
            operands: Vec::new(),
        }
    }

    pub fn number(value: f64) -> Self {
        Self::leaf(ExpressionKind::Number(value))
    }

    pub fn apply(operator: &'a str, operands: impl Into<Vec<Self>>) -> Self {
        Self {
            head: ExpressionKind::Operator(operator),
            operands: operands.into(),
        }
    }

    pub fn is(&self, operator: &str) -> bool {
        matches!(self.head, ExpressionKind::Operator(own) if own == operator)
    }

    pub fn as_number(&self) -> Option<f64> {
        match self.head {
            ExpressionKind::Number(value) => Some(value),
            _ => None,
        }
    }

    /// The name of the function that it calls, unless that is a method.
    pub fn callee(&self) -> Option<&'a str> {
        match (self.head, self.operands.first()?.head) {
            (ExpressionKind::Call, ExpressionKind::Name(name)) => Some(name),
            _ => None,
        }
    }

    /// The variable that a place such as `rows[i].name` lies in.
    pub fn root(&self) -> Option<usize> {
        match self.head {
            ExpressionKind::Variable(variable) => Some(variable),
            ExpressionKind::Member(_) | ExpressionKind::Operator("at" | "+" | "address") => {
                self.operands[0].root()
            }
            _ => None,
        }
    }

    /// The variable that this very operator changes, or hands out to be changed.
    pub fn written(&self) -> Option<usize> {
        match self.head {
            ExpressionKind::Operator("=" | "address") => self.operands[0].root(),
            // As in `cin >> n`. A shift by a variable is rare.
            ExpressionKind::Operator(">>") => self.operands[1].root(),
            _ => None,
        }
    }

    pub fn size(&self) -> usize {
        1 + self.operands.iter().map(Self::size).sum::<usize>()
    }

    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        for operand in &self.operands {
            operand.walk(visit);
        }
    }

    /// Visits the operands first, so that what `visit` puts in is not visited again.
    pub fn rewrite(&mut self, visit: &mut impl FnMut(&mut Self)) {
        for operand in &mut self.operands {
            operand.rewrite(visit);
        }
        visit(self);
    }
}
