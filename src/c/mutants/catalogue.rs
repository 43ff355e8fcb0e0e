//! Every edit and every statement of one program.

use std::collections::HashSet;
use std::ops::Range;

use super::edit::{Edit, Patch, patched, patches_of};
use super::facts::{Facts, Variable, declared};
use super::proposer::Proposer;
use super::wanted::Wanted;
use super::{blocks, calls, declarations, messages, operands, operators, repeats, statements};
use crate::c::tree::{Node, SyntaxTree};
use crate::model::{FileKind, NamedFile};

/// About 700 lines. The edits of a larger program could not be tried in reasonable time.
const MOST_NODES: usize = 12_000;
/// A program that calls one of these would spend its trials asleep.
const SLEEPS: [&str; 3] = ["sleep", "usleep", "nanosleep"];

const READS: [&str; 6] = ["scanf", "getchar", "gets", "fgets", "getline", "fscanf"];

/// A statement whose runs are counted.
#[derive(Debug, Clone)]
pub struct CountedStatement {
    /// Its place among the catalogue's files.
    pub file: usize,
    pub line: u32,
    /// For the body of a loop, the loop's own place among the statements.
    pub repeated_by: Option<usize>,
    pub(super) range: Range<usize>,
    pub(super) is_function_body: bool,
}

/// A call that may print, or one that reads.
#[derive(Debug, Clone)]
pub struct CallSite {
    pub file: usize,
    pub line: u32,
    pub(super) range: Range<usize>,
}

/// Made from a program's own files, for those who look for a fault in it or plant one.
#[derive(Debug, Clone, Default)]
pub struct Catalogue {
    /// All of them, though only `.c` files are edited.
    pub files: Vec<NamedFile>,
    /// The cheapest first.
    pub edits: Vec<Edit>,
    pub statements: Vec<CountedStatement>,
    pub prints: Vec<CallSite>,
    reads: Vec<CallSite>,
    /// Only a file that has statements has its text here.
    pub(super) texts: Vec<Option<String>>,
}

impl Catalogue {
    /// Functions that cannot be parsed are left as they are. A program that is too large has none.
    /// With nothing `wanted`, it has the statements and no edit.
    pub fn of(files: &[NamedFile], wanted: Option<&Wanted>) -> Option<Self> {
        let mut catalogue = Catalogue {
            files: files.to_vec(),
            ..Self::default()
        };
        let mut nodes = 0;
        for file in files {
            if file.kind() != FileKind::C {
                catalogue.texts.push(None);
                continue;
            }
            let text = String::from_utf8_lossy(&file.bytes);
            let text = text.trim_start_matches('\u{feff}');
            let tree = SyntaxTree::parse(text).ok()?;
            nodes += tree.root().descendants().take(MOST_NODES + 1).count();
            if nodes > MOST_NODES || sleeps(&tree) {
                return None;
            }
            catalogue.add_file(&tree, wanted);
        }
        catalogue.edits.sort_by_key(|edit| edit.cost);
        Some(catalogue)
    }

    /// The program's files with these edits made.
    pub fn edited(&self, edits: &[&Edit]) -> Vec<NamedFile> {
        let mut files = self.files.clone();
        for (index, text) in self.texts.iter().enumerate() {
            let mut here = edits.iter().filter(|edit| edit.file == index).peekable();
            if let (Some(text), Some(_)) = (text, here.peek()) {
                let patches = here.flat_map(|edit| &edit.patches);
                files[index].bytes = patched(text, 0..text.len(), patches).into_bytes();
            }
        }
        files
    }

    pub fn without_part(&self, edit: &Edit, part: usize) -> Edit {
        let mut rest = edit.clone();
        rest.parts.remove(part);
        rest.patches = patches_of(&rest.parts);
        let text = self.texts[edit.file].as_deref().unwrap_or_default();
        find_lines(text, std::slice::from_mut(&mut rest));
        rest
    }

    /// What one line of a file becomes with these edits, without its indent.
    pub fn edited_line(&self, edits: &[&Edit], file: usize, line: u32) -> String {
        let text = self.texts[file].as_deref().unwrap_or_default();
        let mut lines = text.split_inclusive('\n');
        let start: usize = lines.by_ref().take(line as usize - 1).map(str::len).sum();
        let end = start + lines.next().unwrap_or_default().trim_end().len();
        let patches: Vec<_> = (edits.iter().filter(|edit| edit.file == file))
            .flat_map(|edit| &edit.patches)
            .filter(|patch| (start..=end).contains(&patch.range.start))
            .collect();
        let end = patches
            .iter()
            .map(|patch| patch.range.end)
            .fold(end, usize::max);
        patched(text, start..end, patches).trim().to_owned()
    }

    /// The read that follows a print, or the start. Source order says so only within one function.
    pub fn read_after(&self, print: Option<usize>) -> Option<&CallSite> {
        let print = print.and_then(|it| self.prints.get(it));
        let mut bodies = self.statements.iter().filter(|it| it.is_function_body);
        bodies.find(|body| {
            let mut calls = self.reads.iter().chain(print);
            calls.all(|it| it.file == body.file && body.range.contains(&it.range.start))
        })?;
        let start = print.map_or(0, |it| it.range.end);
        self.reads.iter().find(|it| it.range.start >= start)
    }

    /// The numbers of several digits that an edit writes, and that its file did not have.
    pub fn new_numbers<'e>(&self, edit: &'e Edit) -> Vec<&'e str> {
        let text = self.texts[edit.file].as_deref().unwrap_or_default();
        let is_apart = |it: char| !it.is_ascii_digit();
        let written = edit.patches.iter().flat_map(|it| it.text.split(is_apart));
        written
            .filter(|it| it.len() > 1 && text.split(is_apart).all(|old| old != *it))
            .collect()
    }

    /// A few words on what an edit does, the same for like edits to different programs.
    pub fn gist(&self, edit: &Edit) -> String {
        let text = self.texts[edit.file].as_deref().unwrap_or_default();
        let Patch { range, text: new } = &edit.patches[0];
        let old = text[range.clone()].trim();
        let is_own = old.chars().chain(new.chars()).any(char::is_alphabetic);
        match edit.kind {
            _ if is_own || old.is_empty() || new.is_empty() => edit.kind.gist().to_owned(),
            _ => format!("{old} should be {new}"),
        }
    }

    fn add_file(&mut self, tree: &SyntaxTree, wanted: Option<&Wanted>) {
        let (proposes, nothing) = (wanted.is_some(), Wanted::default());
        let text = tree.text();
        let facts = Facts::of(tree);
        let first_statement = self.statements.len();
        let at = Proposer {
            text,
            facts: &facts,
            wanted: wanted.unwrap_or(&nothing),
            scope: Vec::new(),
            file: self.texts.len(),
            statement: 0,
            edits: Vec::new(),
        };
        let mut walk = CatalogueBuilder {
            at,
            proposes,
            catalogue: self,
            macro_uses: Vec::new(),
        };
        walk.top_level(tree.root());
        let CatalogueBuilder {
            mut at, macro_uses, ..
        } = walk;
        let local = at.edits.len();
        if proposes {
            declarations::macro_values(&mut at, &macro_uses);
            declarations::throughout(&mut at, tree.root());
        }
        for edit in &mut at.edits[local..] {
            edit.statements = (first_statement..self.statements.len()).collect();
        }
        let mut edits = at.edits;
        find_lines(text, &mut edits);
        edits.extend(repeats::of(text, &edits));
        find_lines(text, &mut edits);
        edits.sort_by_key(|edit| edit.cost);
        let mut seen = HashSet::new();
        edits.retain(|edit| seen.insert(edit.patches.clone()));
        self.edits.extend(edits);
        self.texts.push(Some(text.to_owned()));
    }
}

fn sleeps(tree: &SyntaxTree) -> bool {
    tree.root()
        .descendants()
        .filter_map(Node::callee)
        .any(|name| SLEEPS.contains(&name))
}

fn find_lines(text: &str, edits: &mut [Edit]) {
    let breaks: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    for edit in edits {
        edit.lines.clear();
        for patch in &edit.patches {
            let line = breaks.partition_point(|&at| at < patch.range.start) as u32 + 1;
            if !edit.lines.contains(&line) {
                edit.lines.push(line);
            }
        }
    }
}

/// Goes through one file in order, keeping track of what is in scope.
struct CatalogueBuilder<'a, 'c> {
    at: Proposer<'a>,
    proposes: bool,
    catalogue: &'c mut Catalogue,
    macro_uses: Vec<Node<'a>>,
}

impl<'a> CatalogueBuilder<'a, '_> {
    fn propose<T>(&mut self, edits_of: fn(&mut Proposer<'a>, Node<'a>) -> T, node: Node<'a>) {
        if self.proposes {
            edits_of(&mut self.at, node);
        }
    }

    fn top_level(&mut self, parent: Node<'a>) {
        for node in parent.children() {
            match node.kind() {
                "declaration" => self.declare(node),
                "function_definition" if !node.has_errors() => self.function(node),
                kind if kind.starts_with("preproc_") => self.top_level(node),
                _ => {}
            }
        }
    }

    fn function(&mut self, node: Node<'a>) {
        let outer = self.at.scope.len();
        let heading = node
            .field("declarator")
            .into_iter()
            .flat_map(Node::descendants);
        for parameter in heading.filter(|node| node.kind() == "parameter_declaration") {
            self.declare(parameter);
        }
        if let Some(body) = node.field("body") {
            self.visit(body);
        }
        self.at.scope.truncate(outer);
    }

    fn declare(&mut self, declaration: Node<'a>) {
        if declaration
            .descendants()
            .any(|node| node.kind() == "function_declarator")
        {
            return;
        }
        let is_constant = has_word(declaration, "const");
        let variables = declared(declaration).map(|(name, of)| Variable {
            name,
            of,
            is_constant,
        });
        self.at.scope.extend(variables);
    }

    fn visit(&mut self, node: Node<'a>) {
        match node.kind() {
            "declaration" => self.declaration(node),
            _ if blocks::is_plain_statement(node) => self.statement(node),
            "case_statement" | "labeled_statement" | "else_clause" => self.parts_of(node),
            kind if kind.starts_with("preproc_") => {}
            _ => self.expression(node),
        }
    }

    fn parts_of(&mut self, node: Node<'a>) {
        let label = node.field("value").or(node.field("label"));
        for child in node
            .children()
            .into_iter()
            .filter(|child| Some(*child) != label)
        {
            self.visit(child);
        }
    }

    fn statement(&mut self, node: Node<'a>) {
        let outer = self.at.statement;
        let outer_scope = self.at.scope.len();
        let parent = node.parent();
        self.at.statement = self.catalogue.statements.len();
        self.catalogue.statements.push(CountedStatement {
            file: self.at.file,
            line: node.line(),
            repeated_by: parent.filter(|parent| parent.is_loop()).map(|_| outer),
            range: node.range(),
            is_function_body: parent.is_some_and(|parent| parent.kind() == "function_definition"),
        });
        self.propose(statements::propose, node);
        self.parts_of(node);
        self.at.scope.truncate(outer_scope);
        self.at.statement = outer;
    }

    fn declaration(&mut self, node: Node<'a>) {
        // What a static variable starts as has to be known to the compiler.
        if !has_word(node, "static") && !has_word(node, "extern") {
            let declarators = node.fields("declarator");
            for value in declarators
                .iter()
                .filter_map(|declarator| declarator.field("value"))
            {
                self.expression(value);
            }
            if node
                .parent()
                .is_some_and(|parent| parent.kind() == "compound_statement")
            {
                self.propose(declarations::start_values, node);
                self.propose(declarations::sized_too_soon, node);
            }
        }
        self.declare(node);
    }

    fn expression(&mut self, node: Node<'a>) {
        match node.kind() {
            "sizeof_expression"
            | "initializer_list"
            | "type_descriptor"
            | "compound_statement"
            | "type_definition"
            | "struct_specifier"
            | "enum_specifier"
            | "function_definition"
            | "string_literal"
            | "concatenated_string" => return,
            "call_expression" => self.call(node),
            "identifier" if self.at.facts.number_macros.contains_key(node.text()) => {
                self.macro_uses.push(node);
            }
            _ => {}
        }
        self.propose(operators::propose, node);
        self.propose(operands::propose, node);
        let function = node.field("function");
        for child in node
            .children()
            .into_iter()
            .filter(|child| Some(*child) != function)
        {
            self.expression(child);
        }
    }

    fn call(&mut self, node: Node<'a>) {
        self.propose(calls::propose, node);
        let site = CallSite {
            file: self.at.file,
            line: node.line(),
            range: node.range(),
        };
        if calls::prints(node) {
            self.propose(messages::reword, node);
            self.catalogue.prints.push(site);
        } else if node.callee().is_some_and(|name| READS.contains(&name)) {
            self.catalogue.reads.push(site);
        }
    }
}

fn has_word(declaration: Node, word: &str) -> bool {
    declaration
        .children()
        .iter()
        .any(|child| child.text() == word)
}
