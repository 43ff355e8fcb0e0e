//! The shapes of a lab whose task is one function, `largest`.

use crate::common::{Desk, repo};

/// It is right only if `LIMIT` comes from the shape's own flags or header.
pub const RIGHT: &str = "int largest(const int *values, int count) {
    int best = values[0];
    for (int at = 1; at < count && at < LIMIT; at++)
        if (values[at] > best) best = values[at];
    return best;
}
";

const MAIN: &str = r#"int main(void) {
    int values[9], count = 0;
    while (count < 9 && scanf("%d", &values[count]) == 1) count++;
    printf("Largest: %d\n", largest(values, count));
    return 0;
}
"#;

const HEADERS: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";
const DECLARATION: &str = "int largest(const int *values, int count);\n";

/// It hides leaks and lines from anything that does not follow what it really runs.
const MAKEFILE: &str = "CFLAGS = -O2 -Wall -DLIMIT=SIZE -Iinclude -MMD
work: out/main.o libwork.a
\t$(CC) -s -o $@ out/main.o -L. -lwork
libwork.a: out/work.o
\tar rcs $@ $^
out/main.o: main.c
\tmkdir -p out && cd out && $(CC) -c ../main.c
out/work.o: work.c include/size.h
\tmkdir -p out && $(CC) $(CFLAGS) -include size.h -c $< -o $@
include/size.h:
\tmkdir -p include && echo '#define SIZE 100' > $@
";

const OWN_MAKEFILE: &str =
    "work: work.c\n\t/usr/bin/gcc -O2 -g0 -s -DLIMIT=100 -o a work.c\n\tmv a work\n";

const VALIDATOR: &str = "#!/bin/sh\necho $(cat $1) end; read said\necho \"Not $said.\" > $3/teammessage.txt\n\
                         [ \"$said\" = \"$(cat $2)\" ] && exit 42\nexit 43\n";

const PUBLIC: [[i32; 3]; 3] = [[1, 5, 2], [9, 4, 6], [-7, -3, -1]];

/// No student may read these numbers or words.
pub const HIDDEN: [[i32; 3]; 3] = [
    [731_901, 731_955, 731_927],
    [731_988, 731_913, 731_942],
    [731_904, 731_936, 731_979],
];
pub const MARKERS: [&str; 2] = ["7319", "Quillon"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    Plain,
    Parts,
    Unit,
    Driver,
    Make,
    OwnMakefile,
    MakeAndUnit,
    Cpp,
    Script,
    Conversation,
    Folders,
    Game,
}

/// What a feature adds to a shape's rubric.
#[derive(Default, Clone, Copy)]
pub struct Keys<'a> {
    pub top: &'a str,
    pub build: &'a str,
    pub run: &'a str,
    pub tables: &'a str,
}

/// Makes a test of each shape from a function that takes one.
#[macro_export]
macro_rules! for_every_shape {
    ($test:ident) => {
        $crate::for_every_shape!($test: plain Plain, parts Parts, unit Unit, driver Driver,
            make Make, own_makefile OwnMakefile, make_and_unit MakeAndUnit, cpp Cpp, script Script,
            conversation Conversation, folders Folders, game Game);
    };
    ($test:ident: $($name:ident $shape:ident),*) => {
        mod $test {
            use $crate::shape::Shape;

            // A shape that is not listed above does not compile.
            const _: fn(Shape) = |shape| match shape { $(Shape::$shape)|* => {} };

            $(#[test]
            fn $name() {
                super::$test(Shape::$shape);
            })*
        }
    };
}

impl Shape {
    pub fn may_refuse(self) -> bool {
        matches!(self, Self::Cpp | Self::Game)
    }

    pub fn has_unit_tests(self) -> bool {
        matches!(self, Self::Unit | Self::MakeAndUnit)
    }

    pub fn file(self) -> &'static str {
        if self == Self::Cpp {
            "work.cpp"
        } else if self == Self::Folders {
            "src/work.c"
        } else {
            "work.c"
        }
    }

    /// The file that a student hands in, with this as its `largest`.
    pub fn source(self, function: &str) -> String {
        let rest = match self {
            Self::Unit | Self::Make | Self::MakeAndUnit => String::new(),
            Self::Driver => "int main(void) { return 1; }\n".to_owned(),
            Self::Game => {
                std::fs::read_to_string(repo("submissions/coins/perfect/coins.c")).unwrap()
            }
            _ => MAIN.to_owned(),
        };
        format!("{HEADERS}{function}{rest}")
    }

    pub fn hand_in(self, desk: &Desk, id: &str, function: &str) {
        desk.write(
            &format!("class/{id}/{}", self.file()),
            self.source(function),
        );
        if self == Self::OwnMakefile {
            desk.write(&format!("class/{id}/Makefile"), OWN_MAKEFILE);
        }
        if self == Self::Parts {
            desk.write(
                &format!("class/{id}/other.c"),
                "#include <stdio.h>\nint main(void) { puts(\"Ready\"); return 0; }\n",
            );
        }
    }

    /// A lab out of 10 in `lab/`, whose model solution has this `largest`.
    pub fn lab(self, keys: Keys, function: &str) -> Desk {
        let desk = Desk::new();
        let home = if self == Self::Parts {
            "lab/work"
        } else {
            "lab"
        };
        let write = |name: &str, text: &str| {
            desk.write(&format!("{home}/{name}"), text);
        };
        write(&format!("solution/{}", self.file()), &self.source(function));
        write("solution/Makefile", OWN_MAKEFILE);
        write("Makefile", MAKEFILE);
        write("main.c", &format!("{HEADERS}{DECLARATION}{MAIN}"));
        write("driver.c", MAIN);
        write("talk.sh", VALIDATOR);
        for (set, lists) in [("open", PUBLIC), ("closed", HIDDEN)] {
            let mut tests = format!("#include <assert.h>\n{DECLARATION}");
            for (number, [a, b, c]) in lists.into_iter().enumerate() {
                let word = if set == "open" { "seen" } else { MARKERS[1] };
                let answer = a.max(b).max(c);
                write(
                    &format!("{set}/{word}{number}.in"),
                    &format!("{a} {b} {c}\n"),
                );
                write(
                    &format!("{set}/{word}{number}.out"),
                    &format!("Largest: {answer}\n"),
                );
                write(
                    &format!("{set}/{word}{number}.desc"),
                    &format!("About {word}"),
                );
                tests += &format!(
                    "// About {word}\nvoid test_{word}{number}(void) {{\n\
                     int {word}[] = {{{a}, {b}, {c}}};\nassert(largest({word}, 3) == {answer});\n}}\n"
                );
            }
            write(&format!("{set}.c"), &tests);
            let script = format!(
                "for case in {set}/*.in; do\n./work < $case > got; cmp -s got ${{case%in}}out || printf 'not '\n\
                 echo ok; echo \"# $(cat $case got)\"\ndone\n"
            );
            write(&format!("{set}.sh"), &script);
        }
        write("rubric.toml", &self.rubric(keys));
        if self == Self::Parts {
            desk.edit("lab/work/rubric.toml", "points = 10", "points = 9")
                .write("lab/other/cases/one.out", "Ready\n")
                .write(
                    "lab/other/rubric.toml",
                    "name = 'other'\nfile = 'other.c'\npoints = 1\n[cases]\ndir = 'cases'\nhidden = false\n",
                )
                .write(
                    "lab/rubric.toml",
                    "name = 'sheet'\n[[part]]\nrubric = 'work'\n[[part]]\nrubric = 'other'\n",
                );
        }
        desk
    }

    fn rubric(self, keys: Keys) -> String {
        let Keys {
            top,
            build,
            run,
            tables,
        } = keys;
        let files = match self {
            Self::Game => "file = 'work.c'".to_owned(),
            Self::OwnMakefile => "file = ['Makefile', 'work.c']\n\
                                  reference = ['solution/Makefile', 'solution/work.c']"
                .to_owned(),
            _ => format!("file = '{0}'\nreference = 'solution/{0}'", self.file()),
        };
        let method = match self {
            Self::Make | Self::MakeAndUnit => {
                "command = ['make']\nprogram = 'work'\nprovided = ['Makefile', 'main.c']"
            }
            Self::OwnMakefile => "command = ['make']\nprogram = 'work'",
            _ => "flags = ['-Wall', '-DLIMIT=100', '-s']",
        };
        let set = |name: &str, hidden: bool| {
            let source = match self {
                _ if self.has_unit_tests() => format!("unit = '{name}.c'"),
                Self::Script => {
                    format!("command = ['sh', '{name}.sh']\nfiles = '{name}'\nresults = 'tap'")
                }
                Self::Driver => format!("dir = '{name}'\ndriver = 'driver.c'"),
                _ => format!("dir = '{name}'"),
            };
            format!("[[cases]]\nname = '{name}'\nhidden = {hidden}\n{source}\n")
        };
        let task = match self {
            Self::Game => "[game]\nname = 'coins'\nboard = 'triangle'\nendgames = [8, 10, 12]\n\
                           defender = 'sure-win'\n"
                .to_owned(),
            Self::Conversation => {
                set("open", false)
                    + &set("closed", true)
                    + "[compare]\nvalidator = 'talk.sh'\ninteractive = true\n"
            }
            _ => set("open", false) + &set("closed", true),
        };
        format!(
            "name = 'work'\npoints = 10\n{files}\n{top}\n[build]\n{method}\n{build}\n\
             [run]\n{run}\n{task}{tables}\n"
        )
    }
}
