//! What the pages show, and what they hold back.

use crate::{flagged, honest_class, risk, search};

#[test]
fn a_pair_has_linked_passages_and_the_rare_things_that_both_did() {
    let desk = honest_class();
    let odd = risk("ada").replace("Successful attacks", "Sucessful attacks")
        + "// my cat wrote this bit\n";
    assert!(odd.contains("Sucessful"));
    desk.write("class/ada/risk.c", &odd)
        .write("class/zed/risk.c", odd.replace("\n", "\n\n"));
    desk.write("class/zoe/risk.c", risk("ada"));
    search(&desk, &[]);
    let page = desk.read("out/pairs/1.html");
    for words in [
        "ada and zed",
        "odd spelling of “Successful”</td><td><code>Sucessful</code></td><td>nobody else",
        "The same comment</td><td><code>my cat wrote this bit",
        "</a></td><td>1 other student</td>",
        r##"id="a1"><a class="badge" href="#b1""##,
        r##"id="b1"><a class="badge" href="#a1""##,
    ] {
        assert!(page.contains(words), "{words}");
    }
    assert!(
        desk.read("out/index.html")
            .contains("3 students: ada, zed, zoe")
    );
}

#[test]
fn hidden_names_are_nowhere_on_a_pairs_page() {
    let desk = honest_class();
    let copied = format!(
        "// By Marguerite Okafor, 20231187, m.o@example.edu\n{}",
        risk("lou")
    );
    desk.write("class/okafor/okafor_lab.c", &copied);
    desk.write(
        "class/lindqvist/risk.c",
        format!("/* Sven, from Uppsala\n */\n{copied}"),
    );
    desk.write(
        "roster.csv",
        "id,name\nokafor,Marguerite Okafor\nlindqvist,Sven Lindqvist\n",
    );
    search(&desk, &["--hide-names", "--roster", "roster.csv"]);
    assert_eq!(flagged(&desk), ["lindqvist+okafor"]);
    let page = desk.read("out/pairs/1.html").to_lowercase();
    assert!(page.contains("student a and student b") && page.contains("srand"));
    for name in [
        "okafor",
        "marguerite",
        "lindqvist",
        "sven",
        "uppsala",
        "20231187",
        "example.edu",
    ] {
        assert!(!page.contains(name), "{name}");
    }
    assert!(desk.read("out/index.html").contains("Marguerite Okafor"));
}

#[test]
fn a_students_text_stays_text() {
    let desk = honest_class();
    let source = risk("lou") + "// </code><script>alert(1)</script> \x1b[2J and so on\n";
    desk.write("class/=1+<img>/<b>.c", &source)
        .write("class/zed/risk.c", &source);
    let said = search(&desk, &[]).stdout;
    let pages = desk.read("out/pairs/1.html") + &desk.read("out/index.html");
    assert!(pages.contains("alert(1)"));
    for raw in ["<script", "<img", "<b>", "\x1b"] {
        assert!(!pages.contains(raw), "{raw}");
    }
    assert!(!said.contains('\x1b'));
    assert_eq!(flagged(&desk), ["'=1+<img>+zed"]);
}

#[test]
fn all_that_is_not_compared_is_listed_with_its_reason() {
    let desk = honest_class();
    desk.write("class/ada/notes.pdf", "%PDF")
        .write("class/binary/risk.c", [0, 1, 2, 0, 0, 255, 0]);
    desk.write("class/bo/table.h", "1,".repeat(300_000))
        .write("class/torn/work.zip", "PK\x03\x04");
    let utf16: Vec<_> = format!("\u{feff}{}", risk("cai"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    desk.write("class/windows/risk.c", utf16);
    search(&desk, &[]).says("Not compared");
    let page = desk.read("out/index.html");
    for words in [
        "ada/notes.pdf",
        "binary/risk.c",
        "not text",
        "bo/table.h",
        "512 KB",
        "torn/work.zip",
    ] {
        assert!(page.contains(words), "{words}");
    }
    assert_eq!(flagged(&desk), ["cai+windows"]);
}

#[test]
fn a_wrong_call_is_refused_with_the_fix() {
    let desk = honest_class();
    desk.write("notes/readme.md", "hello")
        .write("mine/index.html", "mine");
    for (flags, words) in [
        (["--out", "class"], "a folder of its own"),
        (["--out", "mine"], "was not written by labgrade"),
        (["--starter", "notes"], "holds no C or C++ source"),
        (["--starter", "nowhere"], "cannot read nowhere"),
        (["--earlier", "class"], "this class itself"),
    ] {
        desk.run(&[&["similar", "class"], &flags[..]].concat())
            .exits(2)
            .says(words);
    }
}

#[test]
fn passages_line_up_function_by_function_in_any_order() {
    let function = |name: &str, step: &str| {
        let lines =
            (2..8).map(|number| format!("    {}\n", step.replace('N', &number.to_string())));
        format!(
            "int {name}(int a, int max) {{\n{}    return a + max;\n}}\n",
            lines.collect::<String>()
        )
    };
    let one = function("one", "a = a * N + max;");
    let two = function("two", "a = a * 1N + max;");
    let three = function("three", "while (a > N) a /= max;");
    let main = "// Max Planck\nint main(void) { printf(\"Max: %d\", one(1, 2) + two(3, 4) + three(5, 6)); }\n";
    let desk = honest_class();
    desk.write(
        "class/max/lab.c",
        format!("// By Quirin Zoller\n{one}{two}{three}{main}"),
    )
    .write(
        "class/zed/lab.c",
        format!("// By Quirin Zoller\n{three}{two}{one}{main}"),
    );
    search(&desk, &["--hide-names"]);
    let page = desk.read("out/pairs/1.html");
    for (number, a, b) in [
        (1, "2 to 10", "20 to 28"),
        (2, "11 to 19", "11 to 19"),
        (3, "20 to 28", "2 to 10"),
    ] {
        let row = format!("lines {a}</a></td><td><a href=\"#b{number}\">lines {b}<");
        assert!(page.contains(&row), "{row} in {page}");
    }
    assert!(page.contains("int max") && !page.contains("Zoller"));
}
