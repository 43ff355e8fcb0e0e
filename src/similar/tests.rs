use itertools::Itertools;
use proptest::prelude::*;

use super::model::{Author, Names, SourceText};
use super::reading::ParsedProgram;
use super::search::Search;
use crate::fuzz::{mangled, seeded};

fn listing(text: &str) -> SourceText {
    SourceText {
        name: "a.c".into(),
        text: text.into(),
    }
}

fn traits(text: &str) -> Vec<u64> {
    let steps = ParsedProgram::of(&[&listing(text)]).steps;
    let mut traits: Vec<_> = steps.into_iter().flat_map(|step| step.traits).collect();
    traits.sort_unstable();
    traits
}

fn program(outside: &str, body: &str) -> String {
    format!(
        "{outside}\nint main() {{ int n, s, a[9]; scanf(\"%d%d\", &n, &s); {body} show(a, s); }}"
    )
}

#[test]
fn each_way_of_saying_one_thing_has_one_normal_form() {
    let ways: [&[&str]; 9] = [
        &[
            "for (int i = 0; i < n; i++) s += i;",
            "int k = -1; k = 0; while (n > k) { s = k + s; k += 1; }",
            "int k = 0; for (;;) { if (k >= n) break; s += k; ++k; }",
            "int k = 0; if (k < n) do { s += k; k++; } while (k <= n - 1);",
            "int k = 0; top: if (!(k < n)) goto end; s += k; k++; goto top; end: ;",
        ],
        &[
            "if (n == 1 || n == 2) s = 5; else if (n == 3) s = 6; else s = 7;",
            "switch (n) { case 1: case 2: s = 5; break; case 3: s = 6; break; default: s = 7; }",
            "s = n != 1 && 2 != n ? (n != 3 ? 7 : 6) : 5;",
        ],
        &[
            "if (n > 0 && s) s--;",
            "if (n >= 1) { if (s != 0) s = s - 1; }",
        ],
        &["a[n++] = s; f(n);", "*(a + n) = s; n += 1; f(n);"],
        &[
            "s = n * n + 1;",
            "int t = n * n; const int one = 0x1; s = one + (long)t;",
        ],
        &[
            "puts(\"a\"); s = getchar();",
            "fputs(\"a\", stdout); s = fgetc(stdin);",
        ],
        &["s = 2; a[0] = n;", "a[0] = n; s = 2;"],
        &["if (n) return 1; s++;", "if (!n) s++; else return 1;"],
        &[
            "s++;",
            "s += 4; a[n]++; a[n]--; s -= 3; for (int i = 0; i < 0; i++) f(i);",
            "char *p = malloc(9); s++; free(p); fprintf(stderr, \"here\");",
            "int z = 0; if (z) puts(\"x\"); s++; s = s; n += 0; (void)n;",
            "char b[9]; strcpy(b, \"x\"); for (int i = 0; i < n; i++) b[i] = abs(i); s++;",
            "\n#if 0\nputs(\"x\");\n#endif\n do { s++; } while (0); if (n != n) exit(1);",
        ],
    ];
    let mut forms = Vec::new();
    for alike in ways {
        let first = traits(&program("", alike[0]));
        for other in alike {
            assert!(traits(&program("", other)) == first, "{other}");
        }
        assert!(!forms.contains(&first), "{}", alike[0]);
        forms.push(first);
    }
}

#[test]
fn macros_types_and_small_functions_are_seen_through() {
    let plain = traits(&program("", "s = s + n * 3; printf(\"%d\", s);"));
    for (outside, body) in [
        (
            "#define K 3\n#define SAY(...) printf(__VA_ARGS__)",
            "s += n * K; SAY(\"%d\", s);",
        ),
        (
            "typedef int whole; enum { K = 3 };",
            "whole m = (whole)n * K; s += m; printf(\"%d\", s);",
        ),
        (
            "int thrice(int x) { return 3 * x; } void say(int x) { printf(\"%d\", x); }",
            "s += thrice(n); say(s);",
        ),
        (
            "int calls; void count(void) { calls++; } \
             void unused(void) { puts(\"a\"); puts(\"b\"); }",
            "count(); s += n * 3; printf(\"%d\", s);",
        ),
    ] {
        assert!(traits(&program(outside, body)) == plain, "{outside}");
    }
}

#[test]
fn cpp_members_may_be_named_and_placed_in_any_way() {
    let inline = "class Stack { std::vector<int> items; int top; public: Stack() : top(0) {} \
                  void push(int x) { items[top++] = x; \
                  if (top > 9) throw std::range_error(\"full\"); } };";
    let outside = "using namespace std; struct P { P(); void add(int); \
                   private: int n; vector<int> v; }; \
                   void P::add(int e) { this->v[n] = e; ++n; \
                   if (n >= 10) throw range_error(\"full\"); } \
                   P::P() { n = 0; }";
    assert!(traits(inline).len() > 30 && traits(inline) == traits(outside));
}

#[test]
fn a_missing_semicolon_or_brace_loses_nothing() {
    let whole = program("", "while (n) { s += n % 10; n /= 10; }");
    for broken in [
        whole.replace("10;", "10"),
        whole[..whole.len() - 1].to_owned(),
    ] {
        assert!(traits(&broken) == traits(&whole), "{broken}");
    }
}

/// Searches a class in which two have `text`, and looks at every pair.
fn search_with(text: &str) {
    let texts = [
        text.to_owned(),
        format!("int z;\n{text}"),
        program("", "s++;"),
    ];
    let authors: Vec<_> = texts
        .iter()
        .zip(1..)
        .map(|(text, number)| Author {
            id: format!("s{number}"),
            files: vec![listing(text)],
            ..Author::default()
        })
        .collect();
    let search = Search::new(&authors, &[]);
    for pair in search.ranking().pairs {
        assert!((0.0..=1.0).contains(&pair.score), "{}", pair.score);
        let evidence = search.evidence(&pair, Names::Hidden);
        let lines = evidence.sides[0][0].lines.len();
        assert_eq!(lines, texts[pair.authors[0]].lines().count());
        assert!(
            evidence
                .passages
                .iter()
                .all(|it| !it.lines[0].is_empty() && it.lines[0].end <= lines)
        );
    }
}

#[test]
fn no_depth_or_growth_exhausts_the_stack_or_the_memory() {
    let pieces = "(|{|x+|x,|x=|-|if(x)|if(x)f();else |x?1:|f(|[](){|x[|x++|struct{|do |a<|\
                  switch(x){case 1:f();case 2:|l:f();goto l;|new |x.y|M(";
    for piece in pieces.split('|') {
        let code = piece.repeat(1500) + "x" + &")".repeat(1500);
        search_with(&format!(
            "#define M(a) a a\nint x; int main() {{ g(&x); {code} }}"
        ));
    }
    let doubling = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1));
    search_with(&(doubling.collect::<String>() + "int main() { M40; }"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_mangled_program_is_compared(text in mangled(&[
        include_str!("../../rubrics/max3/solution.c"),
        "#define AT(v, i) v[(i) % 9]\ntypedef struct node { int n; struct node *next; } node;\n\
         int f(node *p, int v[]) { do { switch (p->n) { case 1: v[0] <<= 2 / 1; break; default: goto end; } } \
         while ((p = p->next)); end: return p ? AT(v, -1) : 'x' + 0x1f % 3; }",
        "template <class T> struct S : B<T> { S(T t) : n{t} {} T operator+(const S &o) const; };\n\
         int main() { std::vector<int> v{1, 2}; for (auto &x : v) std::cout << [&](int y) { return x * y; }(2); }",
    ])) {
        search_with(&text);
    }

    #[test]
    fn any_soup_of_tokens_is_compared(
        picks in prop::collection::vec(any::<prop::sample::Index>(), 0..120)
    ) {
        let tokens = "x x f T int int 0 1 \"s\" 'c ( ( ) ) { } [ ] ; ; , = \
                      += ++ * & < > >> ! ? : :: . -> ~ \
                      if else for while do switch case default return break goto struct enum class \
                      typedef operator new this sizeof template using const \n \n#define \n#if \
                      \n#endif /*é*/ //";
        let tokens: Vec<_> = tokens.split(' ').collect();
        search_with(&picks.iter().map(|pick| *pick.get(&tokens)).join(" "));
    }
}
