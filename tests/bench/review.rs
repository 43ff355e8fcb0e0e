//! How soon the review page shows the next student, in a class of 1,000 and in one of 50.
//! Needs Chromium.

#[allow(dead_code)]
#[path = "../reports/chromium.rs"]
mod chromium;
#[path = "../common/mod.rs"]
mod common;
#[allow(dead_code)]
#[path = "../reports/keyboard.rs"]
mod keyboard;
#[path = "../reports/served.rs"]
mod served;

use std::time::{Duration, Instant};

use chromium::Chromium;
use common::Desk;
use serde_json::json;
use served::Served;

const PRESSES: usize = 20;
/// Students share these programs, so that grading them is quick. Each has a record all the same.
const PROGRAMS: usize = 20;

const RUBRIC: &str = r#"
name = "sum"
file = "sum.c"
cases = { dir = "tests" }
manual = [
    { name = "style", points = 20, remarks = [{ text = "Unclear names", cost = 2 }] },
    { name = "design", points = 10 },
]
"#;

/// From the key's own time stamp to the end of the frame that shows another student.
const STOPWATCH: &str = "
    const heading = document.querySelector('#student');
    addEventListener('keydown', ({ timeStamp }) => {
        const before = heading.textContent;
        window.shown = new Promise((resolve) => new MutationObserver((_, observer) => {
            if (heading.textContent === before) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
        }).observe(heading, { childList: true }));
    }, true)";

/// About 200 lines. Every other one gives wrong answers.
fn program(number: usize) -> String {
    let steps = (0..45)
        .map(|n| format!("/* Step {n}. */\nint step{n}(int x) {{\n    return x + {number};\n}}\n"));
    format!(
        "#include <stdio.h>\n{}int main(void) {{\n    int a;\n    \
         if (scanf(\"%d\", &a) == 1) printf(\"%d\\n\", a + {});\n}}\n",
        String::from_iter(steps),
        number % 2
    )
}

/// Half of the class is already marked, each with a remark and a comment.
fn half_marked(students: usize) -> (Desk, Served) {
    let desk = Desk::new();
    desk.write("lab.toml", RUBRIC);
    for case in 0..10 {
        for ending in ["in", "out"] {
            desk.write(&format!("tests/{case}.{ending}"), format!("{case}\n"));
        }
    }
    for student in 0..students {
        desk.write(
            &format!("class/s{student}/sum.c"),
            program(student % PROGRAMS),
        );
    }
    desk.grade("lab.toml", "class", &[]);
    let server = Served::start(&desk, "out", "mei");
    let mut panel = server.ask(json!({ "show": "s0" }))["panel"].take();
    let remark = panel["remarks"][0]["id"].take();
    for id in (0..students)
        .step_by(2)
        .map(|student| format!("s{student}"))
    {
        panel = server.ask(json!({ "show": id, "since": u32::MAX }))["panel"].take();
        let comment = json!({ "comment": { "text": "Why?", "at": { "file": 0, "line": 3 } } });
        for request in [
            comment,
            json!({ "give": { "remark": remark } }),
            json!("accept"),
        ] {
            let command = json!({ "student": { "id": id, "request": request } });
            let question =
                json!({"command": command, "seen": panel["seen"], "show": id, "since": u32::MAX});
            panel = server.ask(question)["panel"].take();
        }
    }
    server.await_reports();
    (desk, server)
}

/// The median and the slowest, in milliseconds.
fn timed(page: &mut Chromium, key: &str) -> String {
    let mut times = Vec::new();
    for _ in 0..PRESSES {
        page.press(key);
        times.push(page.evaluate("shown").as_f64().unwrap());
        // A quick marker's pace.
        std::thread::sleep(Duration::from_millis(400));
    }
    times.sort_by(f64::total_cmp);
    format!(
        "{:>4.0} ms, slowest {:>4.0} ms",
        times[times.len() / 2],
        times[times.len() - 1]
    )
}

fn main() {
    println!(
        "From a key to the next student on the screen: medians of {} presses",
        PRESSES
    );
    for students in [50, 1000] {
        let (_desk, server) = half_marked(students);
        let mut page = Chromium::start();
        page.review(&server.url);
        page.evaluate(STOPWATCH);
        println!("{students} students");
        println!("  skip (n)              {}", timed(&mut page, "n"));
        println!("  mark and go (Enter)   {}", timed(&mut page, "{Enter}"));
        server.await_reports();
        page.press("{Enter}");
        let start = Instant::now();
        server.await_reports();
        println!(
            "  reports follow after  {:>4} ms",
            start.elapsed().as_millis()
        );
    }
}
