//! The Risk lab: simulate dice battles for each line of a file, and print how they ended.

mod battle;
mod cases;
mod diagnosis;
mod input;
mod mistakes;
mod output;
mod simulation;

use battle::{BattleRules, total};
use mistakes::Mistake;
use simulation::Simulation;

use crate::lab::{BatchLab, KnownMistake, LineFault, ProbeRun, Rand};

pub struct Risk {
    right: Simulation,
}

impl Risk {
    pub fn new(rand: Rand) -> Self {
        Self {
            right: Simulation::right(rand),
        }
    }
}

impl BatchLab for Risk {
    fn clean_input(&self, text: &str) -> Result<String, LineFault> {
        Ok(input::write(
            input::parse(text)?.into_iter().map(|(_, line)| line),
        ))
    }

    fn answer(&self, input: &str) -> String {
        input::lines(input)
            .into_iter()
            .map(|line| output::block(line, self.right.counts(line)))
            .collect()
    }

    fn generate(&self, seed: u64) -> Vec<String> {
        cases::hidden(self.right, seed)
            .into_iter()
            .map(input::write)
            .collect()
    }

    fn unfair_lines(&self, text: &str) -> Vec<LineFault> {
        let unfair = |(number, line)| {
            let [one, other] = output::disputed_percent(line, self.right.counts(line))?;
            Some(LineFault {
                line: number,
                problem: format!(
                    "right programs print one of this line's percentages as {one} or as {other}"
                ),
                fix: "Change the seed or the number of simulations.".into(),
            })
        };
        input::parse(text)
            .unwrap_or_default()
            .into_iter()
            .filter_map(unfair)
            .collect()
    }

    fn mistakes(&self) -> Vec<KnownMistake> {
        Mistake::ALL.iter().map(|mistake| mistake.known()).collect()
    }

    fn uncaught_mistakes(&self, inputs: &[&str]) -> Vec<&'static str> {
        let files: Vec<_> = inputs.iter().map(|input| input::lines(input)).collect();
        let is_caught = |mistake: &Mistake| {
            files
                .iter()
                .any(|lines| mistake.shows_on(lines, self.right))
        };
        Mistake::ALL
            .iter()
            .filter(|mistake| !is_caught(mistake))
            .map(|mistake| mistake.known().name)
            .collect()
    }

    fn probes(&self) -> Vec<String> {
        cases::probes().into_iter().map(input::write).collect()
    }

    fn diagnose(&self, observations: &[ProbeRun<'_>]) -> Vec<&'static str> {
        diagnosis::diagnose(self.right, observations)
            .into_iter()
            .map(|mistake| mistake.known().name)
            .collect()
    }

    fn notes(&self) -> Vec<String> {
        let odds = BattleRules::RIGHT.odds();
        let rolls = total(odds);
        let [attacks, defences, draws] =
            odds.map(|count| format!("{count} ({:.3}%)", output::percent(count, rolls)));
        let favoured = if odds[0] > odds[1] {
            "attacker"
        } else {
            "defender"
        };
        vec![format!(
            "Is the game fair? No: it favours the {favoured}. Of the {rolls} equally likely rolls \
             of five dice, {attacks} are successful attacks, {defences} are successful defences \
             and {draws} are draws."
        )]
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;
    use proptest::test_runner::Config;

    use super::*;
    use crate::fuzz::seeded;

    proptest! {
        #![proptest_config(Config { cases: 32, ..seeded() })]

        #[test]
        fn generated_cases_are_clean_fair_and_catch_everything(
            seed: u64,
            rand in prop::sample::select(&Rand::ALL[..]),
        ) {
            let lab = Risk::new(rand);
            let cases = lab.generate(seed);
            for case in &cases {
                prop_assert_eq!(&lab.clean_input(case).unwrap(), case);
                prop_assert_eq!(lab.unfair_lines(case), []);
            }
            let inputs: Vec<_> = cases.iter().map(String::as_str).collect();
            prop_assert_eq!(lab.uncaught_mistakes(&inputs), [""; 0]);
            let battles: u32 = input::lines(&cases.concat()).iter().map(|line| line.count).sum();
            prop_assert!((1_150_000..1_450_000).contains(&battles), "{battles} battles");
        }
    }

    #[test]
    fn an_unfair_line_is_found_where_it_was_typed() {
        let faults = Risk::new(Rand::Solaris).unfair_lines("3565 1000\n\n8659\t8000");
        assert_eq!(faults.iter().map(|fault| fault.line).collect_vec(), [3]);
        assert!(faults[0].problem.contains("37.037") && faults[0].problem.contains("37.038"));
    }

    #[test]
    fn the_sample_alone_lets_two_mistakes_through() {
        let uncaught = Risk::new(Rand::Solaris).uncaught_mistakes(&[&input::write(input::SAMPLE)]);
        assert_eq!(uncaught, ["fixed-line-count", "hard-coded-sample"]);
    }

    #[test]
    fn the_closing_question_is_answered() {
        let note = Risk::new(Rand::Solaris).notes().concat();
        assert!(
            note.contains("favours the attacker") && note.contains("2890 (37.166%)"),
            "{note}"
        );
    }
}
