//! A student's text stays text, and stays short, wherever it is shown.

use crate::{ADDER, Desk, RIGHT, adding_lab, files_in, hand_in};

/// Sets `window.injected` if a browser takes any of it for markup. It is a valid file name.
pub const MARKUP: &str = "'><img src=x onerror=injected=1><script>injected=1";
/// Retitles a terminal, clears it, and reverses what follows.
const ESCAPES: &str = "\x1b]0;title\x07\x1b[2J\u{9b}1m\u{202e}";

/// A class with each kind of bad text in its output, its source and its names.
pub fn hostile_class() -> Desk {
    let desk = adding_lab();
    let megabyte = "x".repeat(1 << 20);
    let bad = format!("</code></pre></script></style>{MARKUP}{ESCAPES}");
    let literal = String::from_iter(
        bad.bytes()
            .chain([0xff, 0xc3, 0])
            .map(|byte| format!("\\{byte:03o}")),
    );
    let print = |to| format!(r#"fwrite("{literal}", 1, {}, {to});"#, bad.len() + 3);
    hand_in(&desk, "output", &(print("stdout") + &print("stderr")));
    hand_in(
        &desk,
        "long-output",
        r#"printf("Total: %ld", sum); for (int i = 0; i < 1 << 20; i++) putchar('x');"#,
    );
    hand_in(
        &desk,
        "many-lines",
        r#"for (int i = 0; i < 1 << 19; i++) puts("7"); fprintf(stderr, "%999999d", 7);"#,
    );
    hand_in(&desk, "source", &format!("{RIGHT}\n#warning {bad}\n"));
    hand_in(&desk, "long-source", &format!("{RIGHT} /* {megabyte} */"));
    hand_in(
        &desk,
        "long-message",
        &format!("{RIGHT}\n#error {megabyte}\n"),
    );
    desk.write("class/bytes/sum.c", b"int main(void) { \xff\xc3 \x81 }\n");
    hand_in(&desk, MARKUP, r#"puts("\"onclick=injected=1");"#);
    hand_in(&desk, &format!("a{ESCAPES}\nb"), RIGHT);
    hand_in(&desk, "50% #1? é&\"", RIGHT);
    hand_in(&desk, &"w".repeat(250), RIGHT);
    desk.write(
        &format!("class/misnamed/{MARKUP}{ESCAPES}.c"),
        ADDER.replace("PRINT", RIGHT),
    );
    desk.write(&format!("class/{MARKUP}{ESCAPES}.pdf"), "%PDF");
    desk
}

#[track_caller]
fn assert_harmless(name: &str, text: &str) {
    let is_obeyed = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
    assert_eq!(text.chars().find(|&c| is_obeyed(c)), None, "in {name:?}");
    assert!(text.len() < 100_000, "{name:?} has {} bytes", text.len());
    if name.ends_with(".html") {
        assert!(
            !text.contains("<img") && !text.contains("<script>"),
            "markup in {name:?}"
        );
    }
}

#[test]
fn bad_text_is_escaped_and_cut_with_a_note() {
    let desk = hostile_class();
    // Forced colours keep the terminal library from stripping escapes on our behalf.
    let printed = |args: &[&str]| {
        let run =
            crate::common::Finished::of(desk.command(args).env("CLICOLOR_FORCE", "1")).exits(0);
        let ours = regex::Regex::new("\x1b\\[[0-9]+m").unwrap();
        ours.replace_all(&(run.stdout + &run.stderr), "")
            .into_owned()
    };
    assert_harmless(
        "the summary",
        &printed(&["grade", "lab.toml", "class", "--out", "out"]),
    );
    assert_harmless("show", &printed(&["show", "out", "output"]));
    assert_harmless("index.html", &desk.read("out/index.html"));
    for (name, text) in [
        files_in(&desk, "out/students"),
        files_in(&desk, "out/details"),
    ]
    .concat()
    {
        assert_harmless(&name, &text);
    }

    let report = desk.report("output");
    assert!(
        report.contains(MARKUP) && report.contains(r"\x1b[2J") && report.contains(r"\xff\xc3\x00"),
        "{report}"
    );
    for student in ["long-output", "many-lines", "long-source", "long-message"] {
        let page = desk.read(&format!("out/students/{student}/report.html"));
        assert!(page.contains("cut: "), "{student}");
    }
    assert!(desk.report("long-output").contains("cut: "));
}
