//! Rewriting a program's statements and declarations so that a run of it is recorded. Text is only
//! put in, and never a newline, so each line keeps its number.

use std::ops::Range;

use itertools::Itertools;

use super::expressions::Use;
use super::names::{Names, layers, rank};
use super::outline::{Outline, Role, Site, SiteKind, Start, Variable};
use super::rewriter::Rewriter;
use crate::c::tree::{Node, SyntaxTree};
use crate::model::{FileKind, NamedFile};

const OUTPUT_FUNCTIONS: [&str; 9] = [
    "printf", "puts", "putchar", "fprintf", "fputs", "fputc", "putc", "fwrite", "write",
];

/// The student's `own` files as they are to be built. A function that cannot be parsed is left as
/// it is, and runs within one step of its caller.
pub fn instrument(own: &[NamedFile], provided: &[NamedFile]) -> (Vec<NamedFile>, Outline) {
    let texts = own.iter().chain(provided).map(|file| {
        let text = String::from_utf8_lossy(&file.bytes);
        let is_c = file.kind() == FileKind::C || file.is_header();
        is_c.then(|| text.trim_start_matches('\u{feff}').to_owned())
    });
    let texts = texts.collect_vec();
    let trees = texts.iter().map(|it| SyntaxTree::parse(it.as_ref()?).ok());
    let trees = trees.collect_vec();
    let mut names = Names::default();
    trees.iter().flatten().for_each(|tree| names.learn(tree));

    let mut files = own.to_vec();
    let rewritten = files.iter_mut().zip(&trees);
    let rewritten = rewritten.filter(|(file, _)| file.kind() == FileKind::C);
    let rewritten = rewritten.filter_map(|(file, tree)| Some((file, tree.as_ref()?)));
    let rewritten = rewritten.collect_vec();
    for (_, tree) in &rewritten {
        let functions = tree.functions().filter(|it| !it.has_errors());
        let functions = functions.filter_map(Node::declared_name);
        (names.functions).extend(functions.map(|it| it.text().to_owned()));
    }
    let mut outline = Outline::default();
    for (file, tree) in rewritten {
        let mut rewriter = Rewriter {
            names: &names,
            file: outline.files.len(),
            outline: &mut outline,
            insertions: Vec::new(),
            globals: Vec::new(),
            locals: Vec::new(),
            function: "",
            has_result: false,
        };
        rewriter.top_level(tree.root());
        file.bytes = rewriter.finish(tree.text()).into_bytes();
        outline.files.push(file.name.clone());
    }
    (files, outline)
}

impl<'a> Rewriter<'a> {
    fn top_level(&mut self, parent: Node<'a>) {
        for node in parent.children() {
            match node.kind() {
                "declaration" if !node.has_errors() => self.global(node),
                "function_definition" if !node.has_errors() => self.function(node),
                kind if kind.starts_with("preproc_") => self.top_level(node),
                _ => {}
            }
        }
    }

    fn global(&mut self, node: Node<'a>) {
        let calls = self.declare(node, "0", Some(Start::Kept));
        self.globals.append(&mut self.locals);
        if !calls.is_empty() {
            let name = format!("labgrade_global_{}", self.outline.variables.len());
            let head = format!("__attribute__((constructor(103))) static void {name}(void)");
            self.insert(node.range().end, format!("{head}{{{};}}", calls.join(";")));
        }
    }

    fn function(&mut self, node: Node<'a>) {
        let Some((name, body)) = node.declared_name().zip(node.field("body")) else {
            return;
        };
        self.function = name.text();
        let entry = self.site(name, SiteKind::Entry);
        let mut outward = name.ancestors();
        let list = outward.find_map(|it| it.field("parameters"));
        let parameters = list.map(Node::children).unwrap_or_default();
        let mut code = vec![format!("LABGRADE_ENTER({entry})")];
        // An old-style definition declares its parameters after the list.
        let old_style = node.children().into_iter();
        let old_style = old_style.filter(|it| it.kind() == "declaration");
        for parameter in parameters.iter().copied().chain(old_style) {
            code.extend(self.declare(parameter, "labgrade_frame", Some(Start::Given)));
        }
        for variable in self.locals.clone() {
            let Variable { name, rank, .. } = self.outline.variables[variable].clone();
            if rank == 0 {
                let probe = self.probe(&name, Role::Read);
                code.push(format!("LABGRADE_NOTE({probe},{name})"));
            }
        }
        let arguments = parameters.iter().filter_map(|it| it.declared_name());
        let arguments = arguments.map(Node::text).collect_vec();
        let is_void = node.field("type").is_some_and(|it| it.text() == "void")
            && node.field("declarator") == name.parent();
        self.has_result = !is_void && !arguments.contains(&self.function);
        if self.has_result {
            let call = format!("{}({})", self.function, arguments.join(","));
            code.push(format!("typedef __typeof__({call}) labgrade_result_type"));
        }
        self.insert(body.range().start + 1, code.join(";") + ";");
        self.statement(body);
        self.locals.clear();
        self.function = "";
    }

    /// Brings a declaration's variables into scope, and gives the calls that tell the runtime.
    fn declare(&mut self, node: Node<'a>, frame: &str, start: Option<Start>) -> Vec<String> {
        let is_parameter = start == Some(Start::Given);
        let mut calls = Vec::new();
        for declarator in node.fields("declarator") {
            let is_given = declarator.field("value").is_some();
            let has_no_size = !is_parameter && !is_given && declarator.text().contains("[]");
            let is_function = layers(declarator).next() == Some("function_declarator");
            let Some(name) = declarator.declared_name() else {
                continue;
            };
            if is_function || has_no_size || has_word(node, "extern") {
                continue;
            }
            let start = start.unwrap_or(match is_given {
                _ if has_word(node, "static") => Start::Kept,
                true => Start::Given,
                false => Start::Unset,
            });
            let own_rank = if is_parameter { 0 } else { rank(declarator) };
            let mut parts = vec![(name.text().to_owned(), own_rank)];
            if layers(declarator).next().is_none() {
                let members = self.names.members(node).into_iter();
                parts.extend(members.map(|(it, rank)| (format!("{}.{it}", name.text()), rank)));
            }
            for (whole, rank) in parts {
                let (slot, id) = (self.locals.len(), self.outline.variables.len());
                let [row, item] = [rank.min(1), rank].map(|it| whole.clone() + &"[0]".repeat(it));
                calls.push(format!(
                    "LABGRADE_DECLARE({frame},{slot},{id},{whole},{row},{item})"
                ));
                self.locals.push(id);
                self.outline.variables.push(Variable {
                    name: whole,
                    function: self.function.to_owned(),
                    file: self.file,
                    line: name.line(),
                    rank,
                    start,
                });
            }
        }
        calls
    }

    fn site(&mut self, node: Node, kind: SiteKind) -> usize {
        self.outline.sites.push(Site {
            file: self.file,
            line: node.line(),
            function: self.function.to_owned(),
            kind,
            guards: 0..0,
            prints: false,
            writes: Vec::new(),
            peeks: Vec::new(),
        });
        self.outline.sites.len() - 1
    }

    /// A new site, and the call that begins a step there. `code` is all that the step runs.
    fn step(&mut self, node: Node, code: Option<Node>, kind: SiteKind) -> (usize, String) {
        let site = self.site(node, kind);
        let inside = || code.into_iter().flat_map(Node::descendants);
        let callees = || inside().filter_map(Node::callee);
        self.outline.sites[site].prints = callees().any(|it| OUTPUT_FUNCTIONS.contains(&it));
        let may_print = callees().any(|it| !self.names.functions.contains(it))
            || inside().any(|it| self.names.defines_macro(it.text()));
        let (in_scope, may_print) = (self.locals.len(), u8::from(may_print));
        let call = format!("labgrade_begin(labgrade_frame,{site},{in_scope},{may_print})");
        (site, call)
    }

    fn statement(&mut self, node: Node<'a>) {
        let Range { start, end } = node.range();
        let outer = self.locals.len();
        match node.kind() {
            "declaration" => return self.declaration(node),
            "compound_statement" => self.statements_in(node),
            "expression_statement" if node.children().is_empty() => {}
            "expression_statement"
            | "return_statement"
            | "break_statement"
            | "continue_statement"
            | "goto_statement" => {
                let (_, step) = self.step(node, Some(node), SiteKind::Statement);
                self.insert(start, format!("{{{step};"));
                for value in node.children() {
                    match node.kind() == "return_statement" && self.has_result {
                        true => self.result(value),
                        false => self.expression(value, Use::Discarded),
                    }
                }
                self.insert(end, "}");
            }
            "if_statement" => self.conditional(node, SiteKind::Branch),
            "switch_statement" => self.conditional(node, SiteKind::Switch),
            "while_statement" | "do_statement" => self.conditional(node, SiteKind::Loop),
            "for_statement" => self.for_loop(node),
            "case_statement" | "labeled_statement" | "else_clause" | "preproc_if"
            | "preproc_ifdef" | "preproc_elif" | "preproc_else" => return self.statements_in(node),
            _ => {}
        }
        self.locals.truncate(outer);
    }

    fn statements_in(&mut self, node: Node<'a>) {
        for child in node.children() {
            self.statement(child);
        }
    }

    fn declaration(&mut self, node: Node<'a>) {
        let declarators = node.fields("declarator");
        let has_code = declarators.iter().any(|it| it.field("value").is_some())
            || declarators.iter().any(|it| self.sized_by(*it).is_some());
        if has_code && !has_word(node, "static") {
            let (_, step) = self.step(node, Some(node), SiteKind::Statement);
            self.insert(node.range().start, format!("{step};"));
            self.initialisers(node);
        }
        let calls = self.declare(node, "labgrade_frame", None);
        self.insert(node.range().end, calls.join(";") + ";");
    }

    /// The size of an array, if a variable is in it.
    fn sized_by(&self, declarator: Node<'a>) -> Option<Node<'a>> {
        let size = declarator.field("size")?;
        let mut words = size.descendants();
        words
            .any(|it| self.variable(it.text()).is_some())
            .then_some(size)
    }

    fn initialisers(&mut self, declaration: Node<'a>) {
        let outer = self.locals.len();
        for declarator in declaration.fields("declarator") {
            // One that hides an outer variable is in scope from here, and is not yet watched.
            let name = declarator.declared_name().map_or("", Node::text);
            self.locals.push(self.outline.variables.len());
            self.outline.variables.push(Variable {
                name: name.to_owned(),
                function: self.function.to_owned(),
                file: self.file,
                line: declarator.line(),
                rank: rank(declarator),
                start: Start::Given,
            });
            if let Some(value) = declarator.field("value").or(self.sized_by(declarator)) {
                self.expression(value, Use::Value);
            }
        }
        self.locals.truncate(outer);
    }

    /// `first` is run before the step begins.
    fn condition(&mut self, node: Node<'a>, kind: SiteKind, first: &str) -> usize {
        let (site, step) = self.step(node, Some(node), kind);
        let (open, close) = match kind {
            SiteKind::Switch => ("", ")"),
            _ => ("labgrade_decide(!!(", ")))"),
        };
        self.insert(node.range().start, format!("({first}{step},{open}"));
        self.expression(node, Use::Value);
        self.insert(node.range().end, close);
        site
    }

    fn conditional(&mut self, node: Node<'a>, kind: SiteKind) {
        let (first, mut site) = (self.outline.sites.len(), None);
        for child in node.children() {
            match Some(child) == node.field("condition") {
                true => site = Some(self.condition(child, kind, "")),
                false => self.statement(child),
            }
        }
        self.guard(site, first);
    }

    fn guard(&mut self, site: Option<usize>, first: usize) {
        if let Some(site) = site {
            self.outline.sites[site].guards = first..self.outline.sites.len();
        }
    }

    fn for_loop(&mut self, node: Node<'a>) {
        let mut declared = String::new();
        self.insert(node.range().start, "{");
        if let Some(start) = node.field("initializer") {
            let (_, step) = self.step(start, Some(start), SiteKind::Statement);
            self.insert(node.range().start, format!("{step};"));
            if start.kind() == "declaration" {
                self.initialisers(start);
                let calls = self.declare(start, "labgrade_frame", None).into_iter();
                declared = calls.map(|call| call + ",").collect();
            } else {
                self.expression(start, Use::Discarded);
            }
        }
        let first = self.outline.sites.len();
        if let Some(condition) = node.field("condition") {
            self.condition(condition, SiteKind::Loop, &declared);
        } else {
            let (_, step) = self.step(node, None, SiteKind::Loop);
            let tokens = node.descendants().filter(|it| it.kind() == ";");
            if let Some(end) = tokens.filter(|it| it.parent() == Some(node)).last() {
                let always = format!("({declared}{step},labgrade_decide(1))");
                self.insert(end.range().start, always);
            }
        }
        if let Some(update) = node.field("update") {
            let (_, step) = self.step(update, Some(update), SiteKind::Statement);
            self.insert(update.range().start, format!("{step},"));
            self.expression(update, Use::Discarded);
        }
        if let Some(body) = node.field("body") {
            self.statement(body);
        }
        self.insert(node.range().end, "}");
        self.guard(Some(first), first);
    }
}

fn has_word(declaration: Node, word: &str) -> bool {
    declaration.children().iter().any(|it| it.text() == word)
}
