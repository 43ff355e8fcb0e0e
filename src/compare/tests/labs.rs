//! Labs of many shapes, made at random, with programs that have a known slip or a known fault.

use itertools::Itertools;
use proptest::prelude::*;

use super::helpers::compare_all;
use crate::compare::difference::Difference;
use crate::fuzz::seeded;
use crate::model::Points;
use crate::rubric::CompareRules;

const LABELS: [&str; 3] = ["Total", "Largest", "Result"];
const NAMES: [&str; 3] = ["ann", "bo", "cy"];
const SYMBOLS: &[u8] = b"!#%&+,./<@^~Qz";

/// What one part of a lab prints.
#[derive(Debug, Clone, Copy)]
enum PrintedPart {
    Labelled,
    LabelAfter,
    Fraction,
    Word,
    Sentence,
    Symbol,
    List,
    Table,
    Ranking,
    Grid,
    Pyramid,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Slip {
    None,
    Prompt,
    Capitals,
    TrailingSpaces,
    NoLastNewline,
    Decimals,
    Debugging,
}

/// A program, for a lab that is its `parts`.
#[derive(Debug, Clone, Copy)]
struct FakeProgram<'a> {
    parts: &'a [PrintedPart],
    prompts: bool,
    slip: Slip,
    /// The part that it gets wrong.
    fault: Option<usize>,
}

impl FakeProgram<'_> {
    fn run(&self, input: [usize; 3]) -> String {
        let mut output = String::from(match (self.slip, self.prompts) {
            (Slip::Prompt, _) => "Your 3 scores, please? ",
            (_, true) => "Enter the scores: ",
            (_, false) => "",
        });
        for index in 0..self.parts.len() {
            output += &self.part(index, input);
        }
        match self.slip {
            Slip::TrailingSpaces => output.replace('\n', " \n"),
            Slip::NoLastNewline => output.trim_end().to_owned(),
            Slip::Debugging => format!("{output}debug x={}\n", input[0] * 7 + 1),
            _ => output,
        }
    }

    fn part(&self, index: usize, [a, b, c]: [usize; 3]) -> String {
        let off = usize::from(self.fault == Some(index));
        let label = match self.slip {
            Slip::Capitals => LABELS[index].to_uppercase(),
            _ => LABELS[index].to_owned(),
        };
        let decimals = if self.slip == Slip::Decimals { 5 } else { 3 };
        let size = 2 + a % 3;
        match self.parts[index] {
            PrintedPart::Labelled => format!("{label}: {}\n", a * b + c + off),
            PrintedPart::LabelAfter => format!("{} {label}\n", a + b + c + off),
            PrintedPart::Fraction => {
                format!("{label} = {:.decimals$}\n", (a * b + off) as f64 / 7.0)
            }
            PrintedPart::Word => format!("{label}: {}\n", ["even", "odd"][(a + off) % 2]),
            PrintedPart::Sentence => format!("{a} is {}lucky\n", ["", "not "][(a + off) % 2]),
            PrintedPart::Symbol => {
                format!(
                    "{label} is {}\n",
                    SYMBOLS[(a + off) % SYMBOLS.len()] as char
                )
            }
            PrintedPart::List => {
                format!("{label}: {}\n", row((0..size + off).map(|it| b * it + c)))
            }
            PrintedPart::Table => (1..=size)
                .map(|it| format!("{b} x {it} = {}\n", b * it + off))
                .collect::<String>(),
            PrintedPart::Ranking => {
                let mut scores: Vec<_> = [a, b, c].into_iter().zip(NAMES).collect();
                scores.sort_unstable();
                scores.rotate_left(off);
                scores
                    .iter()
                    .map(|(score, name)| format!("{name}: {score}\n"))
                    .collect::<String>()
            }
            PrintedPart::Grid => {
                let cells: Vec<_> = (0..size * (size + 1)).map(|it| it * it + b).collect();
                let rows = cells.chunks(size + off);
                rows.map(|cells| row(cells.iter().copied()) + "\n")
                    .collect::<String>()
            }
            PrintedPart::Pyramid => (1..=size)
                .map(|stars| {
                    format!(
                        "{}{}\n",
                        " ".repeat((size - stars) * (1 - off)),
                        "*".repeat(stars)
                    )
                })
                .collect::<String>(),
        }
    }
}

fn row(numbers: impl Iterator<Item = usize>) -> String {
    numbers.map(|number| number.to_string()).join(" ")
}

fn parts() -> impl Strategy<Value = Vec<PrintedPart>> {
    use PrintedPart::*;
    let all = [
        Labelled, LabelAfter, Fraction, Word, Sentence, Symbol, List, Table, Ranking, Grid, Pyramid,
    ];
    prop::sample::subsequence(all.to_vec(), 1..=LABELS.len()).prop_shuffle()
}

fn slip() -> impl Strategy<Value = Slip> {
    use Slip::*;
    prop::sample::select(vec![
        None,
        Prompt,
        Capitals,
        TrailingSpaces,
        NoLastNewline,
        Decimals,
        Debugging,
    ])
}

/// The first numbers run on, so that the cases show each answer and each size.
fn inputs() -> impl Strategy<Value = Vec<[usize; 3]>> {
    let rest = prop::collection::vec((2..99usize, 2..99usize), 4..8);
    (2..60usize, rest)
        .prop_map(|(first, rest)| (first..).zip(rest).map(|(a, (b, c))| [a, b, c]).collect())
}

/// As the default rubric has it.
fn score(difference: &Option<Difference>) -> Points {
    match difference {
        None => Points::one(),
        Some(Difference { credit: None, .. }) => Points::ratio(9, 10),
        Some(Difference {
            credit: Some(credit),
            ..
        }) => credit.share.clone().min(Points::ratio(9, 10)),
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_wrong_value_is_never_format_and_never_beats_a_slip(
        parts in parts(),
        prompts: bool,
        slip in slip(),
        fault: prop::sample::Index,
        inputs in inputs(),
    ) {
        let right = FakeProgram { parts: &parts, prompts, slip: Slip::None, fault: None };
        let slipping = FakeProgram { slip, ..right };
        let wrong = FakeProgram { fault: Some(fault.index(parts.len())), ..slipping };
        let lab: Vec<_> = inputs.iter().map(|&[a, b, c]| {
            (format!("ann {a} bo {b} cy {c}\n"), right.run([a, b, c]))
        }).collect();
        let outputs = [slipping, wrong].map(|it| inputs.iter().map(|&input| it.run(input)).collect_vec());
        let [slips, faults] = outputs.each_ref().map(|it| compare_all(&CompareRules::default(), &lab, it));
        for (case, (slip, fault)) in slips.iter().zip(&faults).enumerate() {
            let shown = [&lab[case].1, &outputs[0][case], &outputs[1][case]];
            prop_assert!(fault.as_ref().is_some_and(|it| it.credit.is_some()), "format: {shown:?}");
            prop_assert!(score(slip) >= score(fault), "beaten: {shown:?}");
        }
    }
}
