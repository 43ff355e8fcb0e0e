//! Two markers take thousands of random steps on two copies, and a plain model of what they decided
//! says what the page has to show.

use std::collections::BTreeSet;
use std::fs;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use crate::common::Desk;
use crate::marking::*;
use crate::served::Served;
use crate::{ADDER, RIGHT};

const STEPS: usize = 2000;
const STUDENTS: [&str; 4] = ["ann", "ben", "cho", "dev"];
const COPIES: [(&str, &str); 2] = [("out", "mei"), ("laptop", "raj")];

#[derive(Debug, Clone, Copy, PartialEq)]
struct Criterion {
    name: &'static str,
    points: u32,
}

#[derive(Debug)]
enum Said {
    Mark(Criterion, u32),
    Comment,
    Adjust,
    Undo(usize),
}

#[derive(Debug)]
struct Decision {
    said: Said,
    student: usize,
    /// Of the student's work.
    version: usize,
    replaces: Vec<usize>,
}

struct Model {
    desk: Desk,
    servers: [Served; 2],
    decisions: Vec<Decision>,
    /// For each copy, the decisions that it has.
    known: [BTreeSet<usize>; 2],
    /// For each marker, what can be undone, and the undos that can be.
    undoable: [Vec<usize>; 2],
    redoable: [Vec<(usize, usize)>; 2],
    criterion: Criterion,
    versions: [usize; 4],
}

impl Model {
    fn live(&self, copy: usize, student: usize) -> Vec<usize> {
        let (mut undone, mut replaced, mut live) =
            (BTreeSet::new(), BTreeSet::<usize>::new(), Vec::new());
        for &number in self.known[copy].iter().rev() {
            let decision = &self.decisions[number];
            if !undone.contains(&number) || replaced.contains(&number) {
                replaced.extend(&decision.replaces);
            }
            match decision.said {
                _ if undone.contains(&number) || replaced.contains(&number) => {}
                Said::Undo(other) => undone.extend([other]),
                _ => live.extend((decision.student == student).then_some(number)),
            }
        }
        live
    }

    fn note(&mut self, copy: usize, student: usize, said: Said, replaces: Vec<usize>) -> usize {
        let number = self.decisions.len();
        if !matches!(said, Said::Undo(_)) {
            self.undoable[copy].push(number);
            self.redoable[copy].clear();
        }
        self.decisions.push(Decision {
            said,
            student,
            version: self.versions[student],
            replaces,
        });
        self.known[copy].insert(number);
        number
    }

    /// Gives the student whom it was about.
    fn decide(&mut self, copy: usize, mut student: usize, dice: u32) -> usize {
        let (server, id, next) = (&self.servers[copy], STUDENTS[student], self.decisions.len());
        match dice % 12 {
            0..5 => {
                let points = dice / 12 % (self.criterion.points + 1);
                mark(
                    server,
                    id,
                    json!({ "points": [[self.criterion.name, points]] }),
                );
                let mut replaces = self.live(copy, student);
                replaces.retain(|&it| matches!(self.decisions[it].said, Said::Mark(old, _) if old.name == self.criterion.name));
                self.note(copy, student, Said::Mark(self.criterion, points), replaces);
            }
            5 => {
                mark(
                    server,
                    id,
                    json!({ "comment": { "text": format!("<{next}>"), "at": { "file": 0, "line": 3 } } }),
                );
                self.note(copy, student, Said::Comment, Vec::new());
            }
            6 if (dice / 12).is_multiple_of(4) => {
                let entry = json!({ "student": id, "adjust": -0.01 * f64::from(1 + dice / 48 % 30), "reason": format!("<{next}>") });
                let question =
                    json!({ "command": { "override": entry }, "seen": panel(server, id)["seen"] });
                assert_eq!(server.ask(question)["refused"], Value::Null);
                self.note(copy, student, Said::Adjust, Vec::new());
            }
            6..10 => {
                if let Some(last) = self.undoable[copy].pop() {
                    order(server, json!("undo"));
                    student = self.decisions[last].student;
                    let undo = self.note(copy, student, Said::Undo(last), Vec::new());
                    self.redoable[copy].push((undo, last));
                }
            }
            _ => {
                if let Some((undo, step)) = self.redoable[copy].pop() {
                    order(server, json!("redo"));
                    student = self.decisions[step].student;
                    self.note(copy, student, Said::Undo(undo), Vec::new());
                    self.undoable[copy].push(step);
                }
            }
        }
        student
    }

    fn regrade(&self) {
        for (folder, _) in COPIES {
            assert!(self.desk.run(&["regrade", folder]).status < Some(2));
        }
    }

    /// Each decision counts or is queued; and it is queued if anything has changed under it.
    fn check(&self, copy: usize, student: usize) {
        let id = STUDENTS[student];
        let answer = self.servers[copy].ask(json!({ "show": id }));
        let (panel, live) = (&answer["panel"], self.live(copy, student));
        let has_dispute = |topic: &str| {
            panel["disputes"]
                .as_array()
                .unwrap()
                .iter()
                .any(|it| it["topic"] == topic)
        };
        let is_queued = |kind: &str| {
            panel["attention"]
                .as_array()
                .unwrap()
                .iter()
                .any(|it| it["kind"] == kind)
        };
        let marks = live.iter().filter(|&&it| matches!(self.decisions[it].said, Said::Mark(old, _) if old.name == self.criterion.name));
        let marks = marks.count();
        assert_eq!(
            marks == 0,
            panel["criteria"][0]["by"].is_null() && !has_dispute(self.criterion.name),
            "{panel:#}"
        );
        for &number in &live {
            let decision = &self.decisions[number];
            let is_outdated = decision.version != self.versions[student];
            let holds = match decision.said {
                Said::Mark(then, _) if then.name != self.criterion.name => is_queued("stranded"),
                Said::Mark(..) if has_dispute(self.criterion.name) => {
                    marks > 1 && panel["score"].is_null()
                }
                Said::Mark(then, points) => {
                    panel["criteria"][0]["points"] == points.min(self.criterion.points)
                        && (marks > 1
                            || (!is_outdated || is_queued("resubmitted"))
                                && (then == self.criterion || is_queued("rescaled")))
                }
                Said::Comment => panel["comments"]
                    .to_string()
                    .contains(&format!("<{number}>")),
                Said::Adjust => {
                    panel["disputes"]
                        .to_string()
                        .contains(&format!("<{number}>"))
                        || panel["items"].to_string().contains(&format!("<{number}>"))
                            && (!is_outdated || is_queued("resubmitted"))
                }
                Said::Undo(_) => unreachable!(),
            };
            assert!(holds, "{number}: {decision:?} in {panel:#}");
        }
        let count = |key: &str| panel[key].as_array().unwrap().len();
        let said = live
            .iter()
            .filter(|&&it| !matches!(self.decisions[it].said, Said::Mark(..)));
        assert_eq!(count("comments") + count("overrides"), said.count());
        assert_eq!(
            answer["rows"][student]["needs_attention"],
            count("attention") + count("disputes") > 0
        );
    }

    fn join_both_ways(&mut self, first: usize) {
        let marks = [first, 1 - first].map(|into| {
            let folder = COPIES[into].0;
            assert!(self.desk.run(&["join", folder, COPIES[1 - into].0]).status < Some(2));
            fs::read_to_string(self.desk.path(folder).join("grades.csv")).unwrap()
        });
        assert_eq!(marks[0], marks[1]);
        self.known = [(); 2].map(|()| (0..self.decisions.len()).collect());
    }
}

#[test]
fn after_every_step_each_decision_counts_or_is_queued() {
    let desk = marked_class();
    desk.write(
        "lab.toml",
        format!("hints = 'off'\n{}", desk.read("lab.toml")),
    );
    desk.run(&["regrade", "out"]).exits(0);
    copy_folder(&desk, "out", "laptop");
    let mut model = Model {
        servers: COPIES.map(|(folder, marker)| Served::start(&desk, folder, marker)),
        desk,
        decisions: Vec::new(),
        known: Default::default(),
        undoable: Default::default(),
        redoable: Default::default(),
        criterion: Criterion {
            name: "style",
            points: 10,
        },
        versions: [0; 4],
    };
    let mut random = ChaCha8Rng::seed_from_u64(2005);
    for step in 1..=STEPS {
        let [kind, copy, student, dice] =
            [100, 2, 4, 1 << 20].map(|sides| (random.next_u32() % sides) as usize);
        match kind {
            0 => {
                model.versions[student] = step;
                let source = format!("{}/* {step} */\n", ADDER.replace("PRINT", RIGHT));
                model
                    .desk
                    .write(&format!("class/{}/sum.c", STUDENTS[student]), source);
                model.regrade();
            }
            1 => {
                let text =
                    |it: Criterion| format!("name = \"{}\"\npoints = {}", it.name, it.points);
                let new = Criterion {
                    name: ["style", "clarity"][copy],
                    points: [8, 10, 12][dice % 3],
                };
                model
                    .desk
                    .edit("lab.toml", &text(model.criterion), &text(new));
                model.criterion = new;
                model.regrade();
            }
            2 => model.join_both_ways(copy),
            3 | 4 => {
                let (folder, marker) = COPIES[copy];
                model.servers[copy] = Served::start(&model.desk, folder, marker);
            }
            _ => {
                let student = model.decide(copy, student, dice as u32);
                model.check(copy, student);
                continue;
            }
        }
        (0..8).for_each(|both| model.check(both % 2, both / 2));
    }
}
