//! Just enough of a C reader to disguise a program. It shares nothing with the reader under test.

/// Tokens with one space between them. A literal's own spaces are held as [`HELD_SPACE`].
pub type Code = String;

const HELD_SPACE: &str = "\u{1}";
const SYMBOLS: &str = "<<= >>= ... -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ::";

#[derive(Clone)]
pub enum Node {
    Directive(Code),
    /// Without its semicolon.
    Simple(Code),
    Label(Code),
    /// A function, a `switch` or a bare block, by what stands before the brace.
    Block(Code, Vec<Node>),
    If(Code, Vec<Node>, Vec<Node>),
    For([Code; 3], Vec<Node>),
    While(Code, Vec<Node>),
    Do(Vec<Node>, Code),
}

impl Node {
    pub fn bodies(&mut self) -> Vec<&mut Vec<Node>> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::Block(_, body) | Self::For(_, body) => vec![body],
            Self::While(_, body) | Self::Do(body, _) => vec![body],
            _ => Vec::new(),
        }
    }
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

/// Comments are left out. A directive is `#`, its tokens and a newline.
pub fn split(source: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    let mut rest = source;
    let mut in_directive = false;
    while let Some(first) = rest.chars().next() {
        let length = token_length(rest, first);
        let token = &rest[..length];
        in_directive |= first == '#';
        if first == '\n' && in_directive {
            tokens.push("\n".to_owned());
            in_directive = false;
        } else if !(first.is_whitespace() || token.starts_with("//") || token.starts_with("/*")) {
            tokens.push(token.replace(' ', HELD_SPACE));
        }
        rest = &rest[length..];
    }
    tokens
}

fn token_length(rest: &str, first: char) -> usize {
    let line = rest.find('\n').unwrap_or(rest.len());
    if rest.starts_with("//") || rest.starts_with("#include") {
        line
    } else if rest.starts_with("/*") {
        rest.find("*/").map_or(rest.len(), |end| end + 2)
    } else if first == '"' || first == '\'' {
        let bytes = rest.as_bytes();
        let mut end = 1;
        while end < line && bytes[end] != bytes[0] {
            end += 1 + usize::from(bytes[end] == b'\\');
        }
        line.min(end + 1)
    } else if first.is_ascii_alphanumeric() || first == '_' {
        let is_number = first.is_ascii_digit();
        rest.find(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || is_number && c == '.'))
            .unwrap_or(rest.len())
    } else {
        let symbol = SYMBOLS.split(' ').find(|symbol| rest.starts_with(symbol));
        symbol.map_or(first.len_utf8(), str::len)
    }
}

pub fn read(tokens: &[String]) -> Vec<Node> {
    let mut reader = Reader { tokens, at: 0 };
    let mut nodes = Vec::new();
    while reader.at < tokens.len() {
        nodes.extend(reader.rest_of_block());
    }
    nodes
}

struct Reader<'a> {
    tokens: &'a [String],
    at: usize,
}

impl Reader<'_> {
    fn peek(&self) -> &str {
        self.tokens.get(self.at).map_or("}", String::as_str)
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        self.at += usize::from(found);
        found
    }

    /// Up to one of `ends` outside brackets, which is not taken.
    fn until(&mut self, ends: &[&str]) -> Code {
        let mut taken = Vec::new();
        let mut depth = 0;
        while let Some(token) = self.tokens.get(self.at).map(String::as_str) {
            if depth <= 0 && ends.contains(&token) {
                break;
            }
            depth += i32::from(["(", "[", "{"].contains(&token));
            depth -= i32::from([")", "]", "}"].contains(&token));
            taken.push(token);
            self.at += 1;
        }
        taken.join(" ")
    }

    fn through(&mut self, end: &str) -> Code {
        let code = self.until(&[end]);
        self.eat(end);
        code
    }

    fn condition(&mut self) -> Code {
        self.eat("(");
        self.through(")")
    }

    fn rest_of_block(&mut self) -> Vec<Node> {
        let mut nodes = Vec::new();
        while !self.eat("}") {
            nodes.push(self.node());
        }
        nodes
    }

    fn body(&mut self) -> Vec<Node> {
        if self.eat("{") {
            self.rest_of_block()
        } else {
            vec![self.node()]
        }
    }

    fn node(&mut self) -> Node {
        if self.peek().starts_with('#') {
            Node::Directive(self.through("\n"))
        } else if ["case", "default"].contains(&self.peek()) {
            Node::Label(self.through(":"))
        } else if self.eat("if") {
            let condition = self.condition();
            let then = self.body();
            let otherwise = self.eat("else").then(|| self.body());
            Node::If(condition, then, otherwise.unwrap_or_default())
        } else if self.eat("for") {
            self.eat("(");
            Node::For([";", ";", ")"].map(|end| self.through(end)), self.body())
        } else if self.eat("while") {
            Node::While(self.condition(), self.body())
        } else if self.eat("do") {
            let body = self.body();
            self.eat("while");
            let condition = self.condition();
            self.eat(";");
            Node::Do(body, condition)
        } else {
            let head = self.until(&[";", "{", "}"]);
            if (head.is_empty() || head.ends_with(')')) && self.eat("{") {
                return Node::Block(head, self.rest_of_block());
            }
            let tail = self.until(&[";", "}"]);
            self.eat(";");
            Node::Simple(format!("{head} {tail}").trim().to_owned())
        }
    }
}

pub fn write(nodes: &[Node]) -> String {
    lines(nodes).replace(HELD_SPACE, " ")
}

pub fn lines(nodes: &[Node]) -> Code {
    nodes.iter().map(|node| line(node) + "\n").collect()
}

fn braced(body: &[Node]) -> Code {
    let inside: String = lines(body)
        .lines()
        .map(|line| format!("  {line}\n"))
        .collect();
    format!("{{\n{inside}}}")
}

fn line(node: &Node) -> Code {
    match node {
        // A macro's parameters have to touch its name.
        Node::Directive(code) => match code.split(' ').collect::<Vec<_>>()[..] {
            ["#", "define", _, "(", first, ..] if is_word(first) => code.replacen(" (", "(", 1),
            _ => code.clone(),
        },
        Node::Simple(code) => format!("{code} ;"),
        Node::Label(code) => format!("{code} : ;"),
        Node::Block(head, body) => format!("{head} {}", braced(body)),
        Node::If(test, then, otherwise) if otherwise.is_empty() => {
            format!("if ( {test} ) {}", braced(then))
        }
        Node::If(test, then, otherwise) => {
            format!("if ( {test} ) {} else {}", braced(then), braced(otherwise))
        }
        Node::For(head, body) => format!("for ( {} ) {}", head.join(" ; "), braced(body)),
        Node::While(test, body) => format!("while ( {test} ) {}", braced(body)),
        Node::Do(body, test) => format!("do {} while ( {test} ) ;", braced(body)),
    }
}
