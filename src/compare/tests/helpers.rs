use itertools::Itertools;

use crate::compare::comparer::{Comparer, OutputPair};
use crate::compare::difference::Difference;
use crate::compare::shape::OutputSample;
use crate::model::Points;
use crate::rubric::CompareRules;

/// Compares one program's outputs with those of the lab's first cases.
pub fn compare_all(
    rules: &CompareRules,
    lab: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)],
    outputs: &[impl AsRef<[u8]>],
) -> Vec<Option<Difference>> {
    let cases = lab.iter().map(|(input, output)| OutputSample {
        input: input.as_ref(),
        output: output.as_ref(),
        ..OutputSample::default()
    });
    let attempts = cases
        .clone()
        .zip(outputs)
        .map(|(expected, output)| OutputPair {
            rules,
            expected,
            actual: OutputSample {
                output: output.as_ref(),
                ..expected
            },
        });
    Comparer::new(cases.collect(), &rules.shape).compare(&attempts.collect_vec())
}

pub fn compare_under(
    rules: &CompareRules,
    lab: &[(&str, &str)],
    actual: impl AsRef<[u8]>,
) -> Option<Difference> {
    compare_all(rules, lab, &[actual]).remove(0)
}

pub fn compare(lab: &[(&str, &str)], actual: impl AsRef<[u8]>) -> Difference {
    compare_under(&CompareRules::default(), lab, actual).expect("the outputs differ")
}

pub fn share(lab: &[(&str, &str)], actual: &str) -> Points {
    compare(lab, actual)
        .credit
        .unwrap_or_else(|| panic!("{actual:?} passed for a slip"))
        .share
}
