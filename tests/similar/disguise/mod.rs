//! What a student might do to hide a copy of a C program. Every disguise also renames, drops the
//! comments and lays the code out anew.

mod tree;

use std::collections::BTreeSet;

use tree::{Code, Node, is_word};

const TYPES: [&str; 7] = ["int", "char", "float", "double", "long", "short", "void"];
const DEAD_CODE: [&str; 8] = [
    "int @ = 7 ;",
    "int @ = 0 ; @ = @ * 3 + 1 ;",
    "if ( 0 ) { printf ( \"trace\" ) ; }",
    "int @ = 0 ; if ( @ > 5 ) { printf ( \"%d\" , @ ) ; }",
    "int @ ; for ( @ = 0 ; @ < 3 ; @ ++ ) { }",
    "double @ [ 2 ] ; @ [ 0 ] = 1.5 ; ( void ) @ ;",
    "while ( 1 > 2 ) { getchar ( ) ; }",
    "int @ = 9 ; while ( @ > 0 ) { @ -= 2 ; if ( @ == 3 ) break ; }",
];

/// A rewriting of one block, whose own blocks are done already.
type Rewrite = fn(Vec<Node>, &mut Dice) -> Vec<Node>;

pub struct Disguise {
    pub name: &'static str,
    rewrites: &'static [Rewrite],
    /// Applied to the file's top level.
    finish: &'static [Rewrite],
}

const fn disguise(
    name: &'static str,
    rewrites: &'static [Rewrite],
    finish: &'static [Rewrite],
) -> Disguise {
    Disguise {
        name,
        rewrites,
        finish,
    }
}

pub const DISGUISES: [Disguise; 9] = [
    disguise("renamed", &[], &[]),
    disguise("reordered", &[swap_statements], &[reverse_functions]),
    disguise("loops", &[swap_loops], &[]),
    disguise("conditions", &[switch_to_if, flip_conditions], &[]),
    disguise(
        "dead-code",
        &[swap_loops, add_dead_code],
        &[add_dead_function],
    ),
    disguise("respelt", &[split_declarations, spell_out_steps], &[]),
    disguise("macros", &[], &[add_macros]),
    disguise("wrappers", &[], &[wrap_functions]),
    disguise(
        "all",
        &[
            switch_to_if,
            swap_loops,
            split_declarations,
            spell_out_steps,
            swap_statements,
            flip_conditions,
            add_dead_code,
        ],
        &[
            wrap_functions,
            add_dead_function,
            reverse_functions,
            add_macros,
        ],
    ),
];

/// A seeded source of small numbers.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

impl Disguise {
    pub fn apply(&self, source: &str, dice: &mut Dice) -> String {
        let mut nodes = tree::read(&renamed(tree::split(source), dice));
        for &rewrite in self.rewrites {
            rewrite_within(&mut nodes, rewrite, dice);
        }
        for finish in self.finish {
            nodes = finish(nodes, dice);
        }
        tree::write(&nodes)
    }
}

fn rewrite_within(nodes: &mut [Node], rewrite: Rewrite, dice: &mut Dice) {
    for body in nodes.iter_mut().flat_map(Node::bodies) {
        rewrite_within(body, rewrite, dice);
        *body = rewrite(std::mem::take(body), dice);
    }
}

fn parsed(code: &str) -> Vec<Node> {
    tree::read(&tree::split(code))
}

fn words(code: &str) -> Vec<&str> {
    code.split_whitespace().collect()
}

fn renamed(tokens: Vec<String>, dice: &mut Dice) -> Vec<String> {
    let mut own = BTreeSet::new();
    let mut is_declaration = false;
    let mut before = "";
    for token in tokens.iter().filter(|token| *token != "*") {
        let is_type = TYPES.contains(&token.as_str());
        let starts_declarator = TYPES.contains(&before) || is_declaration && before == ",";
        let is_fixed = is_type || ["main", "const", "struct", "unsigned"].contains(&&**token);
        if (starts_declarator || before == "define") && is_word(token) && !is_fixed {
            own.insert(token.clone());
        }
        is_declaration = is_type || is_declaration && ![";", ")", "(", "{"].contains(&&**token);
        before = token;
    }
    let letter = char::from(b'a' + dice.below(26) as u8);
    let first = dice.below(900);
    let rename = |token: String| match own.iter().position(|name| *name == token) {
        Some(number) => format!("{letter}_{}", first + number),
        None => token,
    };
    tokens.into_iter().map(rename).collect()
}

fn swap_statements(mut nodes: Vec<Node>, dice: &mut Dice) -> Vec<Node> {
    for at in 1..nodes.len() {
        if let [Node::Simple(first), Node::Simple(second)] = &nodes[at - 1..=at]
            && are_independent(first, second)
            && dice.below(4) > 0
        {
            nodes.swap(at - 1, at);
        }
    }
    nodes
}

fn are_independent(first: &str, second: &str) -> bool {
    let is_pinned = |code: &str| {
        let pins = [
            "return", "break", "continue", "goto", "*", "[", "struct", "typedef", ":",
        ];
        words(code).iter().any(|word| pins.contains(word))
    };
    let is_shared =
        |word: &&str| is_word(word) && !TYPES.contains(word) && words(second).contains(word);
    !(is_pinned(first)
        || is_pinned(second)
        || first.contains('(') && second.contains('(')
        || words(first).iter().any(is_shared))
}

fn reverse_functions(nodes: Vec<Node>, _: &mut Dice) -> Vec<Node> {
    let mut top = Vec::new();
    let mut functions = Vec::new();
    for node in nodes {
        if let Node::Block(head, _) = &node {
            top.push(Node::Simple(head.clone()));
            functions.insert(0, node);
        } else {
            top.push(node);
        }
    }
    [top, functions].concat()
}

fn swap_loops(nodes: Vec<Node>, dice: &mut Dice) -> Vec<Node> {
    let swap = |node| match node {
        Node::For([start, test, step], mut body) if !tree::lines(&body).contains("continue") => {
            body.push(Node::Simple(step));
            let test = if test.is_empty() { "1".into() } else { test };
            Node::Block(
                Code::new(),
                vec![Node::Simple(start), Node::While(test, body)],
            )
        }
        Node::While(test, body) if dice.below(2) == 0 => {
            Node::For([Code::new(), test, Code::new()], body)
        }
        Node::While(test, body) => {
            let leave = Node::If(format!("! ( {test} )"), parsed("break ;"), Vec::new());
            Node::While("1".into(), [vec![leave], body].concat())
        }
        other => other,
    };
    nodes.into_iter().map(swap).collect()
}

fn mirrored(test: Code) -> Code {
    match words(&test)[..] {
        [left, "<", right] => format!("{right} > {left}"),
        [left, ">", right] => format!("! ( {left} <= {right} )"),
        [left, "<=", right] => format!("{right} >= {left}"),
        [left, "==", right] => format!("{right} == {left}"),
        _ => test,
    }
}

fn flip_conditions(nodes: Vec<Node>, _: &mut Dice) -> Vec<Node> {
    let flip = |node| match node {
        Node::If(test, then, otherwise) if otherwise.is_empty() => {
            Node::If(mirrored(test), then, otherwise)
        }
        Node::If(test, then, otherwise) => Node::If(format!("! ( {test} )"), otherwise, then),
        Node::While(test, body) => Node::While(mirrored(test), body),
        Node::For([start, test, step], body) => Node::For([start, mirrored(test), step], body),
        other => other,
    };
    nodes.into_iter().map(flip).collect()
}

fn switch_to_if(nodes: Vec<Node>, _: &mut Dice) -> Vec<Node> {
    nodes
        .into_iter()
        .flat_map(|node| as_ifs(&node).unwrap_or(vec![node]))
        .collect()
}

/// `None` unless it is a `switch` in which no case falls into the next.
fn as_ifs(node: &Node) -> Option<Vec<Node>> {
    let Node::Block(head, body) = node else {
        return None;
    };
    let subject = head.strip_prefix("switch ")?;
    let is_break = |node: &Node| matches!(node, Node::Simple(code) if code == "break");
    let mut chain = Vec::new();
    for arm in body.split(is_break).filter(|arm| !arm.is_empty()).rev() {
        let labels = arm.iter().map_while(|node| match node {
            Node::Label(label) => Some(label.replacen("case", &format!("{subject} =="), 1)),
            _ => None,
        });
        let labels: Vec<_> = labels.collect();
        let then = arm[labels.len()..].to_vec();
        let code = tree::lines(&then);
        if labels.is_empty()
            || ["break", "case", "default"]
                .iter()
                .any(|w| code.contains(w))
        {
            return None;
        }
        chain = if labels.contains(&"default".into()) {
            chain.is_empty().then_some(then)?
        } else {
            vec![Node::If(labels.join(" || "), then, chain)]
        };
    }
    Some(chain)
}

fn add_dead_code(nodes: Vec<Node>, dice: &mut Dice) -> Vec<Node> {
    let mut padded = Vec::new();
    for node in nodes {
        if dice.below(2) == 0 && !matches!(node, Node::Label(_)) {
            let name = format!("spare{}", dice.below(1 << 30));
            padded.extend(parsed(
                &DEAD_CODE[dice.below(DEAD_CODE.len())].replace('@', &name),
            ));
        }
        padded.push(node);
    }
    padded
}

fn add_dead_function(nodes: Vec<Node>, dice: &mut Dice) -> Vec<Node> {
    let base = 2 + dice.below(50);
    let unused = format!(
        "int unused(int n) {{ int s = 0; while (n) {{ s += n % {base}; n /= {base}; }} return s; }}"
    );
    [nodes, parsed(&unused)].concat()
}

fn split_declarations(nodes: Vec<Node>, _: &mut Dice) -> Vec<Node> {
    let mut split = Vec::new();
    for node in nodes {
        match &node {
            Node::Simple(code) if !code.contains(['(', '{', '[', '*', '"', '\'']) => {
                match words(code)[..] {
                    [kind, name, ..] if TYPES.contains(&kind) && !TYPES.contains(&name) => {
                        for declarator in code[kind.len()..].split(',') {
                            let name = declarator.split('=').next().unwrap();
                            split.push(Node::Simple(format!("{kind}{name}")));
                            if declarator.contains('=') {
                                split.push(Node::Simple(declarator.trim().into()));
                            }
                        }
                    }
                    _ => split.push(node),
                }
            }
            _ => split.push(node),
        }
    }
    split
}

fn spelt_out(code: Code) -> Code {
    match words(&code)[..] {
        [name, "++"] | ["++", name] => format!("{name} += 1"),
        [name, "--"] | ["--", name] => format!("{name} = {name} - 1"),
        [name, step @ ("+=" | "-=" | "*=" | "/="), ref rest @ ..] => {
            format!("{name} = {name} {} ( {} )", &step[..1], rest.join(" "))
        }
        _ => code,
    }
}

fn spell_out_steps(nodes: Vec<Node>, _: &mut Dice) -> Vec<Node> {
    let respell = |node| match node {
        Node::Simple(code) => Node::Simple(spelt_out(code)),
        Node::For([start, test, step], body) => Node::For([start, test, spelt_out(step)], body),
        other => other,
    };
    nodes.into_iter().map(respell).collect()
}

fn add_macros(nodes: Vec<Node>, _: &mut Dice) -> Vec<Node> {
    let prelude = "#define ZERO 0\n#define SAY(...) printf(__VA_ARGS__)\n#define WHEN if\n\
                   #define AND &&\ntypedef int whole;\ntypedef double real;\nenum { ONE = 1 };\n";
    let replace = |token: String| match token.as_str() {
        "0" => "ZERO".into(),
        "1" => "ONE".into(),
        "printf" => "SAY".into(),
        "if" => "WHEN".into(),
        "&&" => "AND".into(),
        "int" => "whole".into(),
        "double" => "real".into(),
        _ => token,
    };
    let mut text = prelude.to_owned();
    for line in tree::lines(&nodes).lines() {
        if line.starts_with('#') || line.contains("long") || line.contains("unsigned") {
            text += line;
        } else {
            text += &Vec::from_iter(line.split(' ').map(Into::into).map(replace)).join(" ");
        }
        text.push('\n');
    }
    vec![Node::Directive(text)]
}

/// Each function's body moves to a new one, which the old one calls.
fn wrap_functions(nodes: Vec<Node>, _: &mut Dice) -> Vec<Node> {
    let mut wrapped = Vec::new();
    for node in nodes {
        let Node::Block(head, body) = &node else {
            wrapped.push(node);
            continue;
        };
        let Some((before, parameters)) = head.split_once(" ( ") else {
            wrapped.push(node);
            continue;
        };
        let names = parameters.split(',').filter_map(|parameter| {
            let declarator = words(parameter.split('[').next()?);
            declarator
                .into_iter()
                .rfind(|word| is_word(word) && *word != "void")
        });
        let name = before.rsplit(' ').next().unwrap();
        let lead = if before == format!("void {name}") {
            ""
        } else {
            "return"
        };
        let call = format!(
            "{lead} {name}_inner ( {} )",
            Vec::from_iter(names).join(" , ")
        );
        wrapped.push(Node::Simple(head.clone()));
        wrapped.push(Node::Block(
            format!("{before}_inner ( {parameters}"),
            body.clone(),
        ));
        wrapped.push(Node::Block(head.clone(), vec![Node::Simple(call)]));
    }
    wrapped
}
