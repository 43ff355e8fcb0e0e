//! What `verify` shows a TA of how a lab's outputs are compared.

use crate::compare::{BatchJudge, Preview};
use crate::mark::Costs;
use crate::model::Case;
use crate::rubric::Rubric;
use crate::text::escape;

const INDENT: &str = "        ";

/// Lines that are safe to print. None for a lab whose outputs a checker or an expression judges.
pub fn describe<'c>(rubric: &'c Rubric, cases: impl Iterator<Item = &'c Case> + Clone) -> String {
    let judge = BatchJudge::new(rubric, cases.clone());
    let preview = Preview::new(&judge, cases);
    preview.map_or(String::new(), |it| describe_preview(rubric, &it))
}

fn describe_preview(rubric: &Rubric, preview: &Preview) -> String {
    let mut text = format!(
        "shape of {}: {{prompt}}, <given value>, [computed value], and fixed text\n",
        escape(&preview.case)
    );
    text.extend(
        preview
            .lines
            .iter()
            .map(|line| format!("{INDENT}| {line}\n")),
    );
    if !preview.counted.is_empty() {
        text += &format!(
            "{INDENT}also part of the answer: {}\n",
            preview.counted.join("; ")
        );
    }
    let costs = Costs::of(rubric);
    for (slip, outcome) in &preview.slips {
        let percent = costs.share(outcome).percent().to_string();
        text += &format!("{INDENT}{percent:>5}%  {slip} ({})\n", outcome.verdict);
    }
    text + INDENT + "If this is not what you mean, correct it under [compare.shape]\n"
}
