//! A program's functions and global variables, and who uses which.

use std::collections::{BTreeMap, BTreeSet};

use super::dead_code::is_dead;
use super::expanded::Expanded;
use crate::c::tree::{Node, SyntaxTree};

/// Made once for a program, and asked by each rule. Functions are known by their index.
pub struct CallGraph<'t> {
    pub root: Node<'t>,
    pub functions: Vec<DefinedFunction<'t>>,
    /// The name in each definition of a variable outside all functions. Constants are left out.
    pub globals: Vec<Node<'t>>,
}

pub struct DefinedFunction<'t> {
    pub name: &'t str,
    pub node: Node<'t>,
    /// The names in it that stand for something declared outside it.
    pub outer_names: Vec<Node<'t>>,
    /// Those that are the program's functions.
    mentions: Vec<FunctionUse<'t>>,
}

struct FunctionUse<'t> {
    name: Node<'t>,
    function: usize,
    is_call: bool,
}

impl<'t> CallGraph<'t> {
    pub fn of(tree: &'t SyntaxTree, source: &Expanded) -> Self {
        let mut functions: Vec<_> = tree.functions().filter_map(DefinedFunction::of).collect();
        let mut by_name: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for (index, function) in functions.iter().enumerate() {
            let file = source.place(function.node).map(|place| &place.file);
            by_name
                .entry(function.name)
                .or_default()
                .push((index, file));
        }
        for function in &mut functions {
            let home = source.place(function.node).map(|place| &place.file);
            let mentions = function.outer_names.iter().filter_map(|&name| {
                // Two files may each have a static function of one name.
                let namesakes = by_name.get(name.text())?.iter();
                let &(function, _) = namesakes.min_by_key(|(_, file)| *file != home)?;
                Some(FunctionUse {
                    name,
                    function,
                    is_call: is_called(name),
                })
            });
            function.mentions = mentions.collect();
        }
        let globals = global_variables(tree.root(), &functions);
        Self {
            root: tree.root(),
            functions,
            globals,
        }
    }

    pub fn named(&self, name: &str) -> Option<usize> {
        let mut functions = self.functions.iter();
        functions.position(|function| function.name == name)
    }

    /// A function and all that it may call, also through a pointer that it takes.
    pub fn reach(&self, start: usize) -> BTreeSet<usize> {
        self.follow(start, |_| true)
    }

    /// The same, without what only dead code calls.
    pub fn live_reach(&self, start: usize) -> BTreeSet<usize> {
        self.follow(start, |mention| !is_dead(mention.name))
    }

    /// The calls in a function that lead back to it, at once or through others.
    pub fn recursive_calls(&self, caller: usize) -> Vec<Node<'t>> {
        let mentions = self.functions[caller].mentions.iter();
        let calls = mentions.filter(|mention| mention.is_call);
        let mut leads_back = BTreeMap::new();
        let recursive = calls.filter(|call| {
            *leads_back.entry(call.function).or_insert_with(|| {
                self.follow(call.function, |mention| mention.is_call)
                    .contains(&caller)
            })
        });
        recursive.map(|call| call.name).collect()
    }

    fn follow(&self, start: usize, counts: fn(&FunctionUse) -> bool) -> BTreeSet<usize> {
        let mut reached = BTreeSet::from([start]);
        let mut pending = vec![start];
        while let Some(function) = pending.pop() {
            for mention in &self.functions[function].mentions {
                if counts(mention) && reached.insert(mention.function) {
                    pending.push(mention.function);
                }
            }
        }
        reached
    }
}

impl<'t> DefinedFunction<'t> {
    fn of(node: Node<'t>) -> Option<Self> {
        let parameters = node.field("declarator")?.descendants();
        let mut locals: Vec<_> = parameters
            .filter(|part| part.kind() == "parameter_declaration")
            .filter_map(|parameter| Some(parameter.declared_name()?.text()))
            .collect();
        let mut outer_names = Vec::new();
        // In the old style, the parameters are declared between the head and the body.
        for part in node.children() {
            if matches!(part.kind(), "declaration" | "compound_statement") {
                collect_outer_names(part, &mut locals, &mut outer_names);
            }
        }
        Some(Self {
            name: node.declared_name()?.text(),
            node,
            outer_names,
            mentions: Vec::new(),
        })
    }
}

fn collect_outer_names<'t>(node: Node<'t>, locals: &mut Vec<&'t str>, found: &mut Vec<Node<'t>>) {
    let outside = locals.len();
    match node.kind() {
        "identifier" if !locals.contains(&node.text()) => found.push(node),
        "declaration" => locals.extend(defined_variables(node).into_iter().map(Node::text)),
        _ => {}
    }
    for child in node.children() {
        collect_outer_names(child, locals, found);
    }
    if matches!(node.kind(), "compound_statement" | "for_statement") {
        locals.truncate(outside);
    }
}

/// The names that a declaration makes variables of: no prototypes, and nothing that is `extern`.
fn defined_variables(declaration: Node) -> Vec<Node> {
    let is_extern = has_word(declaration, "extern");
    let declarators = declaration.fields("declarator").into_iter();
    declarators
        .filter(|declarator| !is_extern || declarator.kind() == "init_declarator")
        .filter_map(Node::declared_name)
        .filter(|&name| around(name).is_none_or(|outer| outer.kind() != "function_declarator"))
        .collect()
}

fn global_variables<'t>(root: Node<'t>, functions: &[DefinedFunction<'t>]) -> Vec<Node<'t>> {
    let names = functions.iter().flat_map(|function| &function.outer_names);
    let assigned: BTreeSet<_> = names
        .filter(|&&name| is_assigned(name))
        .map(|name| name.text())
        .collect();
    let mut globals = Vec::new();
    for declaration in root.children() {
        if declaration.kind() == "declaration" {
            // `const char *names[]` is a table of constants to its author, until it is assigned to.
            let says_const = has_word(declaration, "const");
            let variables = defined_variables(declaration).into_iter();
            globals.extend(variables.filter(|name| !says_const || assigned.contains(name.text())));
        }
    }
    globals
}

/// Whether a declaration has this keyword before any initial value.
fn has_word(declaration: Node, keyword: &str) -> bool {
    let tokens = declaration.descendants().map(Node::kind);
    let mut head = tokens.take_while(|kind| !["=", "parameter_list"].contains(kind));
    head.any(|kind| kind == keyword)
}

/// What holds a node, brackets aside.
fn around(node: Node) -> Option<Node> {
    node.ancestors()
        .find(|outer| !outer.kind().starts_with("parenthesized_"))
}

fn is_called(name: Node) -> bool {
    around(name).is_some_and(|outer| match outer.kind() {
        "pointer_expression" => is_called(outer),
        // Its arguments lie deeper, in a list.
        kind => kind == "call_expression",
    })
}

fn is_assigned(name: Node) -> bool {
    name.parent().is_some_and(|outer| match outer.kind() {
        "update_expression" => true,
        "assignment_expression" => outer.field("left") == Some(name),
        "subscript_expression" => outer.field("argument") == Some(name) && is_assigned(outer),
        _ => false,
    })
}
