//! Who is flagged.

use std::fs;
use std::process::Command;

use crate::common::{Desk, Finished};
use crate::disguise::{DISGUISES, Dice};
use crate::{HONEST, flagged, honest_class, risk, rows, search};

fn disguised(source: &str, seed: u64) -> String {
    DISGUISES.last().unwrap().apply(source, &mut Dice(seed))
}

#[test]
fn independent_work_is_not_flagged_and_no_compiler_is_needed() {
    let desk = honest_class();
    Finished::of(
        desk.command(&["similar", "class", "--out", "out"])
            .env("PATH", ""),
    )
    .exits(0)
    .says("10 students compared: 0 pairs flagged");
    assert_eq!(rows(&desk, "out").len(), 45);
}

#[test]
fn a_copy_is_flagged_under_every_disguise() {
    let desk = honest_class();
    for disguise in &DISGUISES {
        for id in ["ada", "eli", "ivy"] {
            let copy = disguise.apply(&risk(id), &mut Dice(7));
            desk.write(&format!("class/x-{id}/lab.c"), copy);
        }
        search(&desk, &[]);
        assert_eq!(
            flagged(&desk),
            ["ada+x-ada", "eli+x-eli", "ivy+x-ivy"],
            "{}",
            disguise.name
        );
    }
    // The last has every disguise at once, and is still C.
    Finished::of(
        Command::new("gcc")
            .arg("-fsyntax-only")
            .arg(desk.path("class/x-ada/lab.c")),
    )
    .exits(0);
}

#[test]
fn a_copy_is_found_among_drafts_in_pieces_and_when_it_does_not_compile() {
    let desk = honest_class();
    desk.write("class/drafts/new.c", risk("ada"))
        .write("class/drafts/old.c", risk("lou"));
    let whole = risk("eli");
    let (helpers, main) = whole.split_at(whole.find("int main").unwrap());
    desk.write("class/pieces/dice.hpp", helpers)
        .write("class/pieces/main.cpp", main);
    desk.write(
        "class/broken/risk.c",
        risk("ivy").replacen(";\n", "\n", 5) + "} )",
    );
    search(&desk, &[]);
    assert_eq!(flagged(&desk), ["ada+drafts", "broken+ivy", "eli+pieces"]);
}

#[test]
fn starter_code_does_not_count_even_when_it_is_disguised() {
    let desk = honest_class();
    let starter = risk("lou");
    desk.write("handout/risk.c", &starter)
        .write("class/idle/risk.c", &starter);
    desk.write(
        "class/p/risk.c",
        starter.clone() + "int twice(int x) { return 2 * x; }\n",
    );
    desk.write("class/q/risk.c", disguised(&starter, 1));
    desk.write("class/r/risk.c", disguised(&starter, 2));
    search(&desk, &[]);
    assert!(flagged(&desk).contains(&"q+r".to_owned()));
    search(&desk, &["--starter", "handout"]).says("Not compared: idle");
    assert_eq!(flagged(&desk), [""; 0]);
}

#[test]
fn teammates_are_not_compared_with_each_other() {
    let desk = honest_class();
    desk.write("class/mate/risk.c", risk("ada"))
        .write("class/outsider/risk.c", disguised(&risk("ada"), 1));
    desk.write("teams.csv", "id,team\nada,red\nmate,red\n");
    search(&desk, &["--teams", "teams.csv"]);
    assert_eq!(flagged(&desk), ["ada+outsider", "mate+outsider"]);
    assert!(rows(&desk, "out").iter().all(|row| row.pair != "ada+mate"));
}

#[test]
fn earlier_years_are_compared_only_with_this_class() {
    let desk = honest_class();
    desk.write("2023/old/risk.c", disguised(&risk("ada"), 1))
        .write("2023/bo/risk.c", risk("bo"));
    desk.write("2023/one/risk.c", risk("lou"))
        .write("2024/two/risk.c", risk("lou"));
    desk.write("2024/three/risk.c", disguised(&risk("lou"), 1));
    search(&desk, &["--earlier", "2023", "--earlier", "2024"]).says("with 5 of earlier classes");
    assert_eq!(flagged(&desk), ["ada+2023/old"]);
    assert!(
        rows(&desk, "out")
            .iter()
            .all(|row| !row.pair.starts_with("20"))
    );
}

#[test]
fn in_a_lab_where_everyone_writes_the_same_nobody_is_flagged() {
    let tiny = "int main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", a > b ? a : b); }";
    for source in [tiny.to_owned(), risk("ada")] {
        let desk = Desk::new();
        for number in 0..20 {
            let own = DISGUISES[0].apply(&source, &mut Dice(number % 15));
            desk.write(&format!("class/s{number}.c"), own);
        }
        search(&desk, &[]).says("Nobody is flagged: this lab is so small");
        assert_eq!(flagged(&desk), [""; 0]);
    }
}

#[test]
fn two_students_are_enough_and_one_is_no_error() {
    let desk = Desk::new();
    desk.write("class/ada.c", risk("ada"));
    search(&desk, &[]).says("no two students");
    desk.write("class/bo.c", disguised(&risk("ada"), 1));
    search(&desk, &[]);
    assert_eq!(flagged(&desk), ["ada+bo"]);
}

#[test]
fn hundreds_of_copies_make_one_cluster_and_few_rows() {
    let desk = honest_class();
    for number in 0..300 {
        let remark = if number % 2 == 0 {
            format!("// {number}\n")
        } else {
            String::new()
        };
        desk.write(&format!("class/s{number}/risk.c"), remark + &risk("lou"));
    }
    for number in 0..400 {
        let own = format!(
            "{}\nint main() {{ f({number}); }}",
            (0..40)
                .map(|n| format!("f({n}{number});"))
                .collect::<String>()
        );
        desk.write(&format!("class/t{number}/risk.c"), own);
    }
    search(&desk, &["--pages", "3"]).says("in 1 cluster");
    assert!(desk.read("out/index.html").contains("300 students"));
    assert!(rows(&desk, "out").len() < 20 * (700 + HONEST.len()));
    assert_eq!(fs::read_dir(desk.path("out/pairs")).unwrap().count(), 3);
}

#[test]
fn identical_work_is_named_whatever_its_braces_its_attempt_or_its_year() {
    let desk = Desk::new();
    let put = |id: &str, day: u8, source: &str| {
        desk.write(
            &format!("class/Lab_{id}_attempt_2025-03-0{day}-10-00-00_risk.c"),
            source,
        );
    };
    for id in crate::HONEST {
        put(id, 1, &risk(id));
    }
    let unclosed = risk("lou").replacen("\n}\n", "\n", 1);
    put("uma", 1, &unclosed);
    put("vic", 1, &unclosed);
    put("vic", 2, "");
    put("wes", 1, "int main(void) { puts(\"soon\"); return 1; }");
    put("xia", 1, "int main(void) { puts(\"soon\"); return 1; }");
    desk.write("2024/ada/risk.c", risk("ada"))
        .write("2024/old/risk.c", "int main() {}");
    search(&desk, &["--earlier", "2024"]).says("ada = 2024/ada");
    assert_eq!(flagged(&desk), ["uma+vic"]);
    assert!(desk.read("out/index.html").contains("<li>wes, xia</li>"));

    let lab = "name = 'lab'\nfile = 'risk.c'\nattempts = 'best'\nhints = 'off'\ncases = { dir = 't' }\nrun = { time = 0.5 }";
    desk.write("lab.toml", lab)
        .write("t/1.in", "")
        .write("t/1.out", "7\n");
    desk.run(&["grade", "lab.toml", "class", "--out", "graded"])
        .exits(0);
    desk.run(&["similar", "graded"]).exits(0).says("uma = vic");
    assert!(desk.read("graded/index.html").contains("searched on 20"));
    put("yan", 3, "int main() {}");
    desk.run(&["regrade", "graded"]).exits(0);
    assert!(
        desk.read("graded/index.html")
            .contains("lacks new work by 1 student")
    );
}
